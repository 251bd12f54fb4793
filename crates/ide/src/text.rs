//! Lines and words around an offset.

use std::ops::Range;

use memchr::{memchr, memrchr};

/// The most of a line or a value that an answer quotes, in characters.
const MAX_QUOTED: usize = 400;

/// Where the next `\n` is, or else the end of the text.
pub fn end_of_line(text: &[u8], offset: usize) -> usize {
    memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length)
}

/// The whole lines that `range` touches, without the last `\n`.
pub fn lines_around(text: &(impl AsRef<[u8]> + ?Sized), range: Range<usize>) -> Range<usize> {
    let bytes = text.as_ref();
    let start = memrchr(b'\n', &bytes[..range.start]).map_or(0, |at| at + 1);
    start..end_of_line(bytes, range.end)
}

pub fn line_at(text: &(impl AsRef<[u8]> + ?Sized), offset: usize) -> Range<usize> {
    lines_around(text, offset..offset)
}

/// It counts from 1.
pub fn line_number(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}

/// The run of such characters that ends at `offset`.
pub fn word_before(text: &str, offset: usize, is_part: impl Fn(char) -> bool) -> Range<usize> {
    text[..offset].trim_end_matches(is_part).len()..offset
}

/// Whether a cursor at `offset` is in `range`, or just after it.
pub fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}

pub fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn quoted(text: &str) -> String {
    clipped(text.trim(), MAX_QUOTED).replace("\r\n", "\n")
}

pub fn on_one_line(text: &str) -> String {
    quoted(text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The words of the `//` comments right above the line of `offset`.
pub fn comment_above(text: &str, offset: usize) -> String {
    let above = text[..line_at(text, offset).start].lines().rev();
    let comments = above.map_while(|line| line.trim().strip_prefix("//"));
    let mut lines: Vec<_> = (comments.map(|line| line.trim_start_matches('/').trim()))
        .take_while(|line| !line.starts_with("===") && !line.starts_with("---"))
        .take(40)
        .collect();
    lines.reverse();
    lines.join("\n")
}
