//! Between bytes and UTF-16's units.

use std::ops::Range;

/// The end of each character outside ASCII, in bytes and in units.
#[derive(Default)]
pub struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    pub fn of(text: &str) -> Self {
        if text.is_ascii() {
            return Self::default();
        }
        let mut saved = 0;
        let wide = text.char_indices().filter(|(_, c)| !c.is_ascii());
        let end = |(at, c): (usize, char)| {
            saved += c.len_utf8() - c.len_utf16();
            (at + c.len_utf8(), at + c.len_utf8() - saved)
        };
        Self(wide.map(end).collect())
    }

    pub fn units(&self, offset: usize) -> usize {
        let before = self.0[..self.0.partition_point(|end| end.0 <= offset)].last();
        before.map_or(offset, |(bytes, units)| offset - bytes + units)
    }

    pub fn span(&self, range: &Range<usize>) -> [usize; 2] {
        [self.units(range.start), self.units(range.end)]
    }

    /// It lies between two characters of `text`, whatever is asked for.
    pub fn bytes(&self, text: &str, offset: usize) -> usize {
        let before = self.0[..self.0.partition_point(|end| end.1 <= offset)].last();
        let offset = before.map_or(offset, |(bytes, units)| offset - units + bytes);
        (0..=offset.min(text.len()))
            .rfind(|&at| text.is_char_boundary(at))
            .unwrap_or(0)
    }
}
