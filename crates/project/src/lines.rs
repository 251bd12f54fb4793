//! Lines of bytes, by range.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

/// The line around `offset`, without its `\n`.
pub fn line_at(text: &[u8], offset: usize) -> Range<usize> {
    let start = memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
    start..line_end(text, offset)
}

pub fn line_end(text: &[u8], offset: usize) -> usize {
    memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length)
}

/// Each line from `start` on, without its `\n`.
pub fn lines(text: &[u8], mut start: usize) -> impl Iterator<Item = Range<usize>> + '_ {
    std::iter::from_fn(move || {
        let line = (start < text.len()).then(|| start..line_end(text, start))?;
        start = line.end + 1;
        Some(line)
    })
}

/// Each line that holds `word`, once, with the offset of the first.
pub fn lines_with<'a>(
    text: &'a [u8],
    word: &'a [u8],
) -> impl Iterator<Item = (Range<usize>, usize)> + 'a {
    let (finder, mut from) = (memmem::Finder::new(word), 0);
    std::iter::from_fn(move || {
        let at = from + finder.find(text.get(from..)?)?;
        let line = line_at(text, at);
        from = line.end + 1;
        Some((line, at))
    })
}

pub fn contains(text: &[u8], word: &str) -> bool {
    memmem::find(text, word.as_bytes()).is_some()
}

/// Without the byte order mark and the blanks around it.
pub fn trimmed(line: &[u8]) -> &[u8] {
    (line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).trim_ascii()
}

/// Spaces keep every offset, and line breaks every line number.
pub fn blank(text: &mut [u8]) {
    for byte in text.iter_mut().filter(|byte| !b"\r\n".contains(byte)) {
        *byte = b' ';
    }
}
