//! Stretches of text.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Ranges in order and apart.
#[derive(Debug, Default)]
pub struct RangeSet(Vec<Range<usize>>);

impl RangeSet {
    pub fn of(mut ranges: Vec<Range<usize>>) -> Self {
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self(ranges)
    }

    #[inline]
    pub fn contains(&self, at: usize) -> bool {
        let next = self.0.get(self.0.partition_point(|range| range.end <= at));
        next.is_some_and(|range| range.start <= at)
    }
}

pub fn line_start(text: &[u8], at: usize) -> usize {
    memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)
}

/// Where the line after the one that holds `at` starts.
pub fn next_line(text: &[u8], at: usize) -> usize {
    memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end + 1)
}

/// The lines that `range` touches, with their endings.
pub fn whole_lines(text: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.start.min(text.len());
    let last = range.end.saturating_sub(1).clamp(start, text.len());
    line_start(text, start)..next_line(text, last)
}

/// The text, cut before each `// -----` line.
pub fn between_markers(text: &[u8]) -> Vec<Range<usize>> {
    const MARKER: &[u8] = b"\n// -----";
    let is_alone = |at: &usize| {
        let rest = at + MARKER.len();
        text[rest..next_line(text, rest)].trim_ascii().is_empty()
    };
    let cuts = memmem::find_iter(text, MARKER).filter(is_alone);
    let mut start = 0;
    (cuts.map(|at| at + 1).chain([text.len()]))
        .map(|end| std::mem::replace(&mut start, end)..end)
        .collect()
}

/// How many characters there are.
#[inline]
pub fn width(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
