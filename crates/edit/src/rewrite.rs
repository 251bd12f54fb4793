//! A rewrite of every section of a file.

use mlir_dialects::Dialects;
use mlir_rewrite::Rewrite;
use tree_sitter_mlir::{Document, DocumentError};

use crate::changes::{Changes, moved};
use crate::stale::warn_of_stale_lines;
use crate::test_file::TestFile;

/// Applies `rewrite` to each section of a file, and lists the RUN and CHECK lines that this may break.
///
/// # Errors
///
/// A section is too large to parse.
pub fn rewrite(
    text: &[u8],
    rewrite: &Rewrite,
    dialects: &Dialects,
) -> Result<Changes, DocumentError> {
    let mut changes = Changes::default();
    if !rewrite.pattern().may_match(text) {
        return Ok(changes);
    }
    let file = TestFile::of(text);
    for section in &file.sections {
        if !rewrite.pattern().may_match(&section.text) {
            continue;
        }
        let (start, done) = (
            section.range.start,
            rewrite.apply(&Document::read(&*section.text)?, dialects),
        );
        for edit in done.edits {
            changes.change(moved(edit.range, start), edit.text);
        }
        for skipped in done.skipped {
            changes.leave(moved(skipped.range, start), skipped.reason);
        }
        changes.count += done.count;
        changes.unchanged += done.unchanged;
    }
    warn_of_stale_lines(&file, dialects, &changes.edits.clone(), &mut changes)?;
    file.warn_of_moved_places(&mut changes);
    changes.sort();
    Ok(changes)
}
