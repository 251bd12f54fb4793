//! The symbols of a whole file, as plain data.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_semantic::Model;
use rustc_hash::FxHashMap;
use tree_sitter_mlir::lexer::unquote;
use tree_sitter_mlir::{Document, DocumentError, NameKind};

use crate::changes::moved;
use crate::test_file::TestFile;

pub struct Symbol {
    /// Without its sigil and its quotes.
    pub name: Vec<u8>,
    /// Where that name stands.
    pub start: usize,
    /// The bytes of the operation that defines it.
    pub extent: Range<usize>,
    pub section: usize,
    /// The symbol around it, by its index.
    pub parent: Option<usize>,
    pub has_body: bool,
}

/// A place that defines a symbol or refers to one.
pub struct Mention {
    pub name: Vec<u8>,
    pub range: Range<usize>,
    /// What it refers to, by its index, if that is known.
    pub symbol: Option<usize>,
}

/// Each list is in source order.
#[derive(Default)]
pub struct Symbols {
    pub defined: Vec<Symbol>,
    pub mentions: Vec<Mention>,
}

/// `f` for `@f`, `@"f"` and `"f"`.
pub fn bare_symbol(text: &[u8]) -> Vec<u8> {
    unquote(text.strip_prefix(b"@").unwrap_or(text)).into_owned()
}

impl Symbols {
    pub fn of(file: &TestFile<'_>, dialects: &Dialects) -> Result<Self, DocumentError> {
        let mut symbols = Self::default();
        for (index, section) in file.sections.iter().enumerate() {
            let document = Document::read(&*section.text)?;
            symbols.add(&Model::of(&document, dialects), index, section.range.start);
        }
        Ok(symbols)
    }

    fn add(&mut self, model: &Model<'_>, section: usize, offset: usize) {
        let (names, source) = (model.names(), model.document().source());
        let ids = || names.ids().filter(|&id| names[id].kind == NameKind::Symbol);
        let mut indices = FxHashMap::default();
        let first = self.defined.len();
        for id in ids().filter(|&id| names[id].definition == Some(id)) {
            let range = names[id].range();
            let Some(op) = model.operation_at(range.start) else {
                continue;
            };
            indices.insert(id, self.defined.len());
            let previous = self.defined.len().checked_sub(1).filter(|&it| it >= first);
            self.defined.push(Symbol {
                name: bare_symbol(&source[range.clone()]),
                start: offset + range.start,
                extent: moved(op.range(), offset),
                section,
                parent: self.around(previous, offset + range.start),
                has_body: op.regions().any(|it| it.blocks().len() > 0),
            });
        }
        self.mentions.extend(ids().map(|id| {
            Mention {
                name: bare_symbol(&source[names[id].range()]),
                range: moved(names[id].range(), offset),
                symbol: names[id]
                    .definition
                    .and_then(|it| indices.get(&it).copied()),
            }
        }));
    }

    /// The first that holds `offset`, of the symbol `from` and those around it.
    fn around(&self, from: Option<usize>, offset: usize) -> Option<usize> {
        let mut outward = std::iter::successors(from, |&index| self.defined[index].parent);
        outward.find(|&index| self.defined[index].extent.contains(&offset))
    }

    /// How many symbols are defined before `offset`.
    pub fn count_before(&self, offset: usize) -> usize {
        self.defined.partition_point(|symbol| symbol.start < offset)
    }

    /// The innermost symbol whose operation holds `offset`.
    pub fn holder_of(&self, offset: usize) -> Option<usize> {
        let before = self.count_before(offset);
        // An operation starts before its symbol does.
        if self
            .defined
            .get(before)
            .is_some_and(|next| next.extent.contains(&offset))
        {
            return Some(before);
        }
        self.around(before.checked_sub(1), offset)
    }

    pub fn mentions_in(&self, range: &Range<usize>) -> &[Mention] {
        let first = self
            .mentions
            .partition_point(|it| it.range.start < range.start);
        let end = self
            .mentions
            .partition_point(|it| it.range.start < range.end);
        &self.mentions[first..end]
    }
}
