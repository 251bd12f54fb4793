//! One of the page's two texts.

use mlir_ide::OpenFile;
use mlir_project::Language;
use serde_json::{Value, json};

use crate::offsets::Offsets;
use crate::rows::{Row, Rows};
use crate::syntax::Syntax;

/// The characters of a node that its row shows.
const MAX_QUOTED: usize = 80;

pub struct Tab {
    pub file: OpenFile,
    pub offsets: Offsets,
    syntax: Syntax,
    rows: Rows,
}

impl Tab {
    pub fn new(path: &str, language: Language) -> Self {
        Self {
            file: OpenFile::new(path.into(), language, String::new()),
            offsets: Offsets::default(),
            syntax: Syntax::new(language),
            rows: Rows::default(),
        }
    }

    pub fn bytes(&self, offset: usize) -> usize {
        self.offsets.bytes(self.file.text(), offset)
    }

    /// The changes are in order, and all count in the present text.
    pub fn edit(&mut self, changes: &[(usize, usize, String)]) {
        for (from, to, text) in changes.iter().rev() {
            let range = self.bytes(*from)..self.bytes(*to.max(from));
            self.syntax.edit(self.file.text(), &range, text);
            self.rows.edit(&range, text.len());
            self.file.edit(range, text);
        }
        self.offsets = Offsets::of(self.file.text());
    }

    pub fn colours(&mut self, from: usize, to: usize) -> Value {
        let range = self.bytes(from)..self.bytes(to.max(from));
        let runs = self.syntax.colours(self.file.text(), range).into_iter();
        runs.map(|(range, name)| json!([self.offsets.span(&range), name]))
            .collect()
    }

    pub fn rows(&mut self) -> &mut Rows {
        if let Some(tree) = self.syntax.tree(self.file.text()) {
            self.rows.fill(tree);
        }
        &mut self.rows
    }

    pub fn page_of_rows(&mut self, first: usize, count: usize) -> Value {
        let total = self.rows().count();
        let (grammar, text) = (&self.syntax.grammar, self.file.text());
        let row = |(row, is_open): (&Row, Option<bool>)| {
            let quoted = text.get(row.range.clone()).unwrap_or_default().chars();
            json!({
                "kind": grammar.node_kind_for_id(row.kind),
                "field": grammar.field_name_for_id(row.field),
                "isFaulty": row.is_faulty,
                "isMissing": row.is_missing,
                "isOpen": is_open,
                "depth": row.depth,
                "line": row.line,
                "span": self.offsets.span(&row.range),
                "text": quoted.take_while(|c| *c != '\n').take(MAX_QUOTED).collect::<String>(),
            })
        };
        let rows = (first..).take(count).map_while(|at| self.rows.get(at));
        json!({ "total": total, "rows": rows.map(row).collect::<Value>() })
    }

    /// The next node whose kind holds `query`, or leaf whose text does.
    pub fn find_row(&mut self, query: &str, after: Option<usize>) -> Option<usize> {
        self.rows();
        let (grammar, text) = (&self.syntax.grammar, self.file.text());
        self.rows.find(after, |row, is_leaf| {
            let leaf = text.get(row.range.clone()).filter(|_| is_leaf);
            (grammar.node_kind_for_id(row.kind).into_iter().chain(leaf))
                .any(|text| text.contains(query))
        })
    }
}
