//! Lines and edits.

use std::ops::Range;

use tree_sitter_mlir::Edit;

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// `text` after `edits`, which are in order and apart.
pub fn edited(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for edit in edits {
        out.extend_from_slice(&text[copied..edit.range.start]);
        out.extend_from_slice(edit.text.as_bytes());
        copied = edit.range.end;
    }
    out.extend_from_slice(&text[copied..]);
    out
}

pub fn is_space(byte: &&u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The blanks before `at`, if it is the first thing on its line.
pub fn indent_of(text: &[u8], at: usize) -> Option<&[u8]> {
    let start = at - text[..at].iter().rev().take_while(is_space).count();
    matches!(text[..start], [] | [.., b'\n'] | [0xEF, 0xBB, 0xBF]).then(|| &text[start..at])
}

/// `range` with its indent and its line's ending, if nothing else is on its lines.
pub fn own_lines(text: &[u8], range: Range<usize>) -> Option<Range<usize>> {
    let start = range.start - indent_of(text, range.start)?.len();
    let end = range.end + text[range.end..].iter().take_while(is_space).count();
    match text[end..] {
        [] => Some(start..end),
        [b'\n', ..] => Some(start..end + 1),
        [b'\r', b'\n', ..] => Some(start..end + 2),
        _ => None,
    }
}

/// How the first line ends.
pub fn line_ending(text: &[u8]) -> &'static str {
    match memchr::memchr(b'\n', text) {
        Some(end) if text[..end].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}
