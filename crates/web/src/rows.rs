//! A tree as a list of rows, some of them folded.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Tree;

/// A node that is named or missing.
pub struct Row {
    pub kind: u16,
    pub field: u16,
    pub is_faulty: bool,
    pub is_missing: bool,
    pub depth: usize,
    pub line: usize,
    pub range: Range<usize>,
    /// The index after its last descendant.
    end: usize,
}

#[derive(Default)]
pub struct Rows {
    all: Vec<Row>,
    /// Indices in `all`.
    shown: Vec<usize>,
    /// By start and depth, so that they outlast an edit.
    folded: BTreeSet<(usize, usize)>,
}

impl Rows {
    /// Forgets the rows, and moves the folds with the text.
    pub fn edit(&mut self, range: &Range<usize>, length: usize) {
        self.all.clear();
        self.shown.clear();
        let moved = |&(start, depth): &(usize, usize)| match start >= range.end {
            true => Some((start - range.len() + length, depth)),
            false => (start < range.start).then_some((start, depth)),
        };
        self.folded = self.folded.iter().filter_map(moved).collect();
    }

    /// Reads `tree`, unless that is done.
    pub fn fill(&mut self, tree: &Tree) {
        if !self.all.is_empty() {
            return;
        }
        let mut cursor = tree.walk();
        // For each node around the cursor, and the one at it: its row, and its children's depth.
        let mut open: Vec<(Option<usize>, usize)> = Vec::new();
        loop {
            let (node, depth) = (cursor.node(), open.last().map_or(0, |it| it.1));
            let is_listed = node.is_named() || node.is_missing();
            let row = is_listed.then_some(self.all.len());
            open.push((row, depth + usize::from(is_listed)));
            self.all.extend(is_listed.then(|| Row {
                kind: node.kind_id(),
                field: cursor.field_id().map_or(0, u16::from),
                is_faulty: node.is_error() || node.is_missing(),
                is_missing: node.is_missing(),
                depth,
                line: node.start_position().row + 1,
                range: node.byte_range(),
                end: 0,
            }));
            if cursor.goto_first_child() {
                continue;
            }
            loop {
                if let Some((Some(row), _)) = open.pop() {
                    self.all[row].end = self.all.len();
                }
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return self.list_shown();
                }
            }
        }
    }

    fn key(&self, index: usize) -> (usize, usize) {
        (self.all[index].range.start, self.all[index].depth)
    }

    /// It is `None` for a row with no children.
    fn is_open(&self, index: usize) -> Option<bool> {
        (self.all[index].end > index + 1).then(|| !self.folded.contains(&self.key(index)))
    }

    fn list_shown(&mut self) {
        let next = |&index: &usize| {
            let next = match self.is_open(index) {
                Some(true) => index + 1,
                _ => self.all[index].end,
            };
            (next < self.all.len()).then_some(next)
        };
        self.shown = std::iter::successors(Some(0), next).collect();
    }

    pub fn count(&self) -> usize {
        self.shown.len()
    }

    /// The row at this place among those that are shown, and whether it is open.
    pub fn get(&self, place: usize) -> Option<(&Row, Option<bool>)> {
        let index = *self.shown.get(place)?;
        Some((&self.all[index], self.is_open(index)))
    }

    pub fn toggle(&mut self, place: usize) {
        if let Some(key) = self.shown.get(place).map(|&index| self.key(index)) {
            if !self.folded.remove(&key) {
                self.folded.insert(key);
            }
            self.list_shown();
        }
    }

    pub fn parent(&self, place: usize) -> Option<usize> {
        let depth = self.get(place)?.0.depth;
        (self.shown[..place].iter()).rposition(|&index| self.all[index].depth < depth)
    }

    /// Opens what hides a row, and gives its place.
    fn reveal(&mut self, index: usize) -> Option<usize> {
        if self.shown.binary_search(&index).is_err() {
            self.all.get(index)?;
            for outer in (0..index).filter(|&outer| self.all[outer].end > index) {
                self.folded.remove(&self.key(outer));
            }
            self.list_shown();
        }
        self.shown.binary_search(&index).ok()
    }

    /// Shows the innermost node that holds `offset`, or ends there.
    pub fn reveal_offset(&mut self, offset: usize) -> Option<usize> {
        let started = self.all.partition_point(|row| row.range.start <= offset);
        let holds = |&index: &usize| offset <= self.all[index].range.end;
        self.reveal((0..started).rfind(holds).unwrap_or(0))
    }

    /// Shows the next row after `place` that `fits`, going round the end.
    pub fn find(
        &mut self,
        place: Option<usize>,
        fits: impl Fn(&Row, bool) -> bool,
    ) -> Option<usize> {
        let first = (place.and_then(|place| self.shown.get(place))).map_or(0, |index| index + 1);
        let mut order = (first..self.all.len()).chain(0..first);
        self.reveal(order.find(|&index| fits(&self.all[index], self.is_open(index).is_none()))?)
    }
}
