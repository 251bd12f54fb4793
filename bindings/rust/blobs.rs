//! Keeps the parser away from the middle of long hex strings, which are most of an exported model.

use memchr::memmem;
use tree_sitter::{Point, Range};

/// The parser sees this much of each, which is more than the scanner ever looks ahead.
const SEEN_DIGITS: usize = 8192;
/// Checked with no branch, so that the compiler uses vector instructions.
const STRIDE: usize = 128;

pub fn point_after(start: Point, text: &[u8]) -> Point {
    match memchr::memrchr(b'\n', text) {
        Some(last) => Point::new(
            start.row + memchr::memchr_iter(b'\n', text).count(),
            text.len() - last - 1,
        ),
        None => Point::new(start.row, start.column + text.len()),
    }
}

/// How many hex digits `text` starts with.
pub fn hex_digits(text: &[u8]) -> usize {
    let is_digit =
        |byte: u8| (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6);
    let is_full = |stride: &&[u8]| stride.iter().fold(true, |all, &byte| all & is_digit(byte));
    let checked = STRIDE * text.chunks_exact(STRIDE).take_while(is_full).count();
    checked
        + text[checked..]
            .iter()
            .take_while(|&&byte| is_digit(byte))
            .count()
}

/// What the parser needs to read, or nothing if that is all. A token reaches over a gap between two
/// ranges, so the tree is the same as that of the whole text.
pub fn ranges_to_parse(source: &[u8]) -> Vec<Range> {
    let (finder, mut ranges) = (memmem::Finder::new(b"\"0x"), Vec::new());
    let (mut start_byte, mut start_point, mut at) = (0, Point::default(), 0);
    while let Some(found) = finder.find(&source[at..]) {
        let first = at + found + finder.needle().len();
        at = first + hex_digits(&source[first..]);
        if at - first > 2 * SEEN_DIGITS && source.get(at) == Some(&b'"') {
            let end_byte = first + SEEN_DIGITS;
            let end_point = point_after(start_point, &source[start_byte..end_byte]);
            ranges.push(Range {
                start_byte,
                end_byte,
                start_point,
                end_point,
            });
            // One digit stays, so that no token ends at the gap.
            start_byte = at - 1;
            start_point = Point::new(end_point.row, end_point.column + start_byte - end_byte);
        }
    }
    if !ranges.is_empty() {
        let end_point = point_after(start_point, &source[start_byte..]);
        ranges.push(Range {
            start_byte,
            end_byte: source.len(),
            start_point,
            end_point,
        });
    }
    ranges
}
