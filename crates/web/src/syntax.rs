//! A tree that follows the edits, and its colours.

use std::cmp::Reverse;
use std::ops::Range;

use mlir_project::{Language, admit};
use tree_sitter::{InputEdit, Parser, Point, Query, QueryCursor, StreamingIterator, Tree};

/// The query engine slows to a crawl on deeper trees.
const MAX_COLOURED_DEPTH: u32 = 2000;

pub struct Syntax {
    language: Language,
    pub grammar: tree_sitter::Language,
    highlights: Option<Query>,
    tree: Option<Tree>,
    is_fresh: bool,
}

fn point_after(start: Point, text: &str) -> Point {
    let rows = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    match text.rfind('\n') {
        Some(last) => Point::new(start.row + rows, text.len() - last - 1),
        None => Point::new(start.row, start.column + text.len()),
    }
}

impl Syntax {
    pub fn new(language: Language) -> Self {
        let grammar = match language {
            Language::Mlir => tree_sitter_mlir::LANGUAGE.into(),
            Language::TableGen => tree_sitter_tablegen::LANGUAGE.into(),
        };
        Self {
            language,
            grammar,
            highlights: None,
            tree: None,
            is_fresh: false,
        }
    }

    /// `old` is the text before the edit.
    pub fn edit(&mut self, old: &str, range: &Range<usize>, new: &str) {
        self.is_fresh = false;
        let Some(tree) = &mut self.tree else { return };
        let start_position = point_after(Point::default(), &old[..range.start]);
        tree.edit(&InputEdit {
            start_byte: range.start,
            old_end_byte: range.end,
            new_end_byte: range.start + new.len(),
            start_position,
            old_end_position: point_after(start_position, &old[range.clone()]),
            new_end_position: point_after(start_position, new),
        });
    }

    /// There is none for a text that `check` would refuse.
    pub fn tree(&mut self, text: &str) -> Option<&Tree> {
        if !std::mem::replace(&mut self.is_fresh, true) {
            let mut parser = Parser::new();
            parser.set_language(&self.grammar).ok()?;
            let admitted = admit(text.as_bytes(), self.language).ok();
            self.tree = admitted.and_then(|()| parser.parse(text, self.tree.as_ref()));
        }
        self.tree.as_ref()
    }

    /// The runs of one capture within `range`. An inner node wins over an outer one, and a later
    /// pattern over an earlier.
    pub fn colours(&mut self, text: &str, range: Range<usize>) -> Vec<(Range<usize>, &str)> {
        let Some(tree) = self.tree(text).cloned() else {
            return Vec::new();
        };
        let query = self.highlights.get_or_insert_with(|| {
            let source = match self.language {
                Language::Mlir => tree_sitter_mlir::HIGHLIGHTS_QUERY,
                Language::TableGen => tree_sitter_tablegen::HIGHLIGHTS_QUERY,
            };
            Query::new(&self.grammar, source).expect("a test compiles it")
        });
        let (mut cursor, mut found) = (QueryCursor::new(), Vec::new());
        cursor.set_byte_range(range.clone());
        cursor.set_max_start_depth(Some(MAX_COLOURED_DEPTH));
        let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
        while let Some(matched) = matches.next() {
            for capture in matched.captures() {
                let name = query.capture_names()[capture.index as usize];
                if !name.starts_with('_') && !name.ends_with("spell") {
                    found.push((capture.node.byte_range(), matched.pattern_index, name));
                }
            }
        }
        found.sort_by_key(|(node, pattern, _)| (node.start, Reverse(node.end), *pattern));
        let mut painted = vec![""; range.len()];
        let within = |offset: usize| offset.clamp(range.start, range.end) - range.start;
        for (node, _, name) in found {
            painted[within(node.start)..within(node.end)].fill(name);
        }
        let mut end = range.start;
        let runs = painted.chunk_by(|one, other| one == other).map(|run| {
            end += run.len();
            (end - run.len()..end, run[0])
        });
        runs.filter(|(_, name)| !name.is_empty()).collect()
    }
}
