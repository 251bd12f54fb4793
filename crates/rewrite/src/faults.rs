//! The faults that edits add to a text.

use rustc_hash::FxHashMap;
use tree_sitter_mlir::{Diagnostic, Edit};

use crate::text::Shift;

/// Those of the faults `after` the edits that were not there `before`, placed in the old text.
pub fn added_faults(
    before: &[Diagnostic],
    after: Vec<Diagnostic>,
    edits: &[Edit],
) -> Vec<Diagnostic> {
    let shift = Shift::of(edits);
    let mut counts = FxHashMap::<_, usize>::default();
    for fault in before {
        let start = shift.back(shift.forward(fault.range.start));
        *counts.entry((fault.code, start)).or_default() += 1;
    }
    let mut added = Vec::new();
    for fault in after {
        let fault = fault.moved(|range| shift.back(range.start)..shift.back(range.end));
        match counts.get_mut(&(fault.code, fault.range.start)) {
            Some(count @ 1..) => *count -= 1,
            _ => added.push(fault),
        }
    }
    added
}
