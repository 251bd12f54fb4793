//! What an edit does to one file.

use std::ops::Range;

use mlir_rewrite::edited;
use tree_sitter_mlir::Edit;

/// Something that the user must look at. Its range counts bytes in the text before the edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Where it is.
    pub range: Range<usize>,
    /// What may be wrong there.
    pub message: String,
}

/// What an edit does to one file.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// In order and apart.
    pub edits: Vec<Edit>,
    /// How many operations or names they change.
    pub count: usize,
    /// How many matches need no change.
    pub unchanged: usize,
    /// What was asked for, or may have been, and stays as it is. Each message is the reason.
    pub left: Vec<Warning>,
    /// The lines that the edits may break, and the faults that they add.
    pub warnings: Vec<Warning>,
}

impl Warning {
    pub(crate) fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { range, message }
    }
}

impl Changes {
    /// What they make of `text`.
    pub fn applied_to(&self, text: &[u8]) -> Vec<u8> {
        edited(text, &self.edits)
    }

    /// What is left and what may break, in source order, each with a message that stands alone.
    pub fn all_warnings(&self) -> Vec<Warning> {
        let left = self.left.iter();
        let left =
            left.map(|it| Warning::new(it.range.clone(), format!("left as it is: {}", it.message)));
        let mut all = Vec::from_iter(left.chain(self.warnings.iter().cloned()));
        all.sort_by_key(|warning| warning.range.start);
        all
    }

    pub(crate) fn change(&mut self, range: Range<usize>, text: impl Into<String>) {
        let text = text.into();
        self.edits.push(Edit { range, text });
    }

    pub(crate) fn leave(&mut self, range: Range<usize>, reason: impl Into<String>) {
        self.left.push(Warning::new(range, reason));
    }

    pub(crate) fn warn(&mut self, range: Range<usize>, message: impl Into<String>) {
        self.warnings.push(Warning::new(range, message));
    }

    /// Puts each list in order, with one entry for each place.
    pub(crate) fn sort(&mut self) {
        self.edits
            .sort_by_key(|edit| (edit.range.start, edit.range.end));
        (self.edits).dedup_by(|next, kept| next.range.start < kept.range.end);
        for list in [&mut self.left, &mut self.warnings] {
            list.sort_by_key(|warning| warning.range.start);
            list.dedup_by_key(|warning| warning.range.start);
        }
    }
}

pub fn moved(range: Range<usize>, offset: usize) -> Range<usize> {
    offset + range.start..offset + range.end
}

/// Those of `edits`, which are in order, that start in `range`.
pub fn edits_in(edits: &[Edit], range: Range<usize>) -> &[Edit] {
    let first = edits.partition_point(|edit| edit.range.start < range.start);
    let end = edits.partition_point(|edit| edit.range.start < range.end);
    &edits[first..end.max(first)]
}
