//! Edits to whole tests. In a text, `«old|new»` marks a change and `‹…›` a place that is listed.

mod format;
mod migrate;
mod properties;
mod rename;
mod rewrite;

use mlir_edit::Changes;

/// The text before the edit (side 0) or after it (side 1).
fn side(marked: &str, side: usize) -> String {
    let mut text = String::new();
    for (at, part) in marked.replace(['‹', '›'], "").split(['«', '»']).enumerate() {
        text += if at % 2 == 0 {
            part
        } else {
            part.split('|').nth(side).unwrap()
        };
    }
    text
}

/// Holds an edit to the marks of a text, with both line endings.
#[track_caller]
fn assert_edits(marked: &str, edit: impl Fn(&str) -> Changes) {
    for marked in [marked.to_owned(), marked.replace('\n', "\r\n")] {
        let old = side(&marked, 0);
        let changes = edit(&old);
        assert_eq!(
            String::from_utf8(changes.applied_to(old.as_bytes())).unwrap(),
            side(&marked, 1)
        );
        let (mut wanted, mut start) = (Vec::new(), 0);
        for (at, part) in marked.split(['‹', '›']).enumerate() {
            let end = start + side(part, 0).len();
            if at % 2 == 1 {
                wanted.push((start, &old[start..end]));
            }
            start = end;
        }
        let warnings = changes.all_warnings();
        let listed = Vec::from_iter(
            warnings
                .iter()
                .map(|it| (it.range.start, &old[it.range.clone()])),
        );
        assert_eq!(listed, wanted, "{warnings:?}");
    }
}
