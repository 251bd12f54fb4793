//! Lines and columns, as messages give them.

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A cursor in a text. Asking for offsets in ascending order takes one pass over it.
#[derive(Clone, Debug)]
pub struct Positions<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Positions<'a> {
    /// A byte order mark takes no column.
    pub fn new(text: &'a [u8]) -> Self {
        let rest = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        Self {
            text,
            offset: text.len() - rest.len(),
            line: 1,
            column: 1,
        }
    }

    /// The line and the column in characters, both from 1.
    pub fn of(&mut self, offset: usize) -> (usize, usize) {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        let mut passed = self.text.get(self.offset..offset).unwrap_or_default();
        self.offset += passed.len();
        if let Some(last) = memchr::memrchr(b'\n', passed) {
            self.line += memchr::memchr_iter(b'\n', passed).count();
            self.column = 1;
            passed = &passed[last + 1..];
        }
        let starts_character = |byte: &&u8| **byte & 0xC0 != 0x80;
        self.column += passed.iter().filter(starts_character).count();
        (self.line, self.column)
    }

    /// The offset that was last asked for, or the end of the byte order mark if that is later.
    pub fn offset(&self) -> usize {
        self.offset
    }
}
