//! Lines and edits.

use std::ops::Range;

use tree_sitter_mlir::Edit;

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// `text` after `edits`.
///
/// # Panics
///
/// Unless the edits are in order, apart and within the text.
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

/// Whether one of `ranges`, which are in order and apart, holds `at`.
pub fn covers(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end <= at));
    next.is_some_and(|range| range.start <= at)
}

pub fn edit(range: Range<usize>, text: impl Into<String>) -> Edit {
    let text = text.into();
    Edit { range, text }
}

/// Carries offsets between a text and what some edits make of it.
pub struct Shift {
    /// The old and the new bytes of each edit.
    ranges: Vec<[Range<usize>; 2]>,
}

impl Shift {
    /// `edits` are in order and apart.
    pub fn of(edits: &[Edit]) -> Self {
        let (mut ranges, mut growth) = (Vec::with_capacity(edits.len()), 0);
        for edit in edits {
            let start = edit.range.start.wrapping_add_signed(growth);
            growth += edit.text.len().cast_signed() - edit.range.len().cast_signed();
            ranges.push([edit.range.clone(), start..start + edit.text.len()]);
        }
        Self { ranges }
    }

    /// Where an offset of the old text is afterwards. One in an edit goes to that edit's start.
    pub fn forward(&self, offset: usize) -> usize {
        self.carry(offset, 0, 1)
    }

    /// Where an offset of the new text was before. One in an edit goes to that edit's start.
    pub fn back(&self, offset: usize) -> usize {
        self.carry(offset, 1, 0)
    }

    fn carry(&self, offset: usize, from: usize, to: usize) -> usize {
        let started = self.ranges.partition_point(|it| it[from].start <= offset);
        let Some(last) = self.ranges[..started].last() else {
            return offset;
        };
        match offset.checked_sub(last[from].end) {
            Some(after) => last[to].end + after,
            None => last[to].start,
        }
    }
}
