//! Lines and columns as the client counts them. A line ends at `\n`, `\r\n` or `\r`.

use std::cell::OnceCell;
use std::ops::Range;

use lsp_types::{Position, Range as Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// The index of one text, which each method is given again.
pub struct Positions {
    encoding: Encoding,
    starts: Vec<usize>,
    /// The end of each character beyond ASCII, and by how much bytes outnumber UTF-16's units up to there.
    surplus: OnceCell<Vec<(usize, usize)>>,
}

/// The starts of the lines whose endings finish within `range`.
fn line_starts(text: &str, range: Range<usize>) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[range.clone()])
        .map(move |at| range.start + at + 1);
    ends.filter(|&end| bytes[end - 1] == b'\n' || bytes.get(end) != Some(&b'\n'))
}

impl Positions {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        let starts = [0]
            .into_iter()
            .chain(line_starts(text, 0..text.len()))
            .collect();
        Self {
            encoding,
            starts,
            surplus: OnceCell::new(),
        }
    }

    /// For a file that the client has not sent. An editor does not count its byte order mark.
    pub fn of_saved(text: &str, encoding: Encoding) -> Self {
        let mut positions = Self::new(text, encoding);
        positions.starts[0] = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        positions
    }

    /// Follows an edit that put `length` bytes in place of `range`, and so gave `text`.
    pub fn edit(&mut self, text: &str, range: Range<usize>, length: usize) {
        let first = self
            .starts
            .partition_point(|&start| start < range.start)
            .max(1);
        let last = self.starts.partition_point(|&start| start <= range.end);
        for start in &mut self.starts[last..] {
            *start = *start + length - range.len();
        }
        self.starts.splice(
            first..last,
            line_starts(text, range.start.saturating_sub(1)..range.start + length),
        );
        self.surplus.take();
    }

    /// A position past the end of a line or of the text means that end, and one in a character its start.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let number = position.line as usize;
        let Some(&start) = self.starts.get(number) else {
            return text.len();
        };
        let end = self.starts.get(number + 1).copied().unwrap_or(text.len());
        let line = text[start..end].trim_end_matches(['\r', '\n']);
        let mut units = 0;
        let found = line.char_indices().find(|&(_, c)| {
            units += if self.encoding == Encoding::Utf8 {
                c.len_utf8()
            } else {
                c.len_utf16()
            };
            units > position.character as usize
        });
        start + found.map_or(line.len(), |(at, _)| at)
    }

    /// With no span, it is the whole text.
    pub fn range(&self, text: &str, span: Option<Span>) -> Range<usize> {
        let Some(span) = span else {
            return 0..text.len();
        };
        let (start, end) = (self.offset(text, span.start), self.offset(text, span.end));
        start.min(end)..start.max(end)
    }

    fn surplus_before(&self, text: &str, offset: usize) -> usize {
        let table = self.surplus.get_or_init(|| {
            if self.encoding == Encoding::Utf8 || text.is_ascii() {
                return Vec::new();
            }
            let mut total = 0;
            let entry = |(at, c): (usize, char)| {
                total += c.len_utf8() - c.len_utf16();
                (at + c.len_utf8(), total)
            };
            text.char_indices()
                .filter(|(_, c)| !c.is_ascii())
                .map(entry)
                .collect()
        });
        table[..table.partition_point(|&(end, _)| end <= offset)]
            .last()
            .map_or(0, |&(_, total)| total)
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let offset = offset.clamp(self.starts[0], text.len());
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let start = self.starts[line];
        let surplus = self.surplus_before(text, offset) - self.surplus_before(text, start);
        Position::new(line as u32, (offset - start - surplus) as u32)
    }

    pub fn span(&self, text: &str, range: &Range<usize>) -> Span {
        Span::new(
            self.position(text, range.start),
            self.position(text, range.end),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::{Encoding, Position, Positions};

    #[test]
    fn columns_count_the_encodings_units() {
        let text = "a\r\né😀b\rc";
        for (encoding, character) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3)] {
            let (positions, at) = (Positions::new(text, encoding), Position::new(1, character));
            assert_eq!(positions.position(text, 9), at);
            assert_eq!(positions.offset(text, at), 9);
            assert_eq!(positions.offset(text, Position::new(0, 9)), 1);
            assert_eq!(positions.position(text, 11), Position::new(2, 0));
        }
    }

    #[test]
    fn an_edited_index_equals_a_new_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = String::new();
        let mut positions = Positions::new(&text, Encoding::Utf16);
        for _ in 0..5000 {
            let start = random.usize(..=text.len());
            let range = start..text.len().min(start + random.usize(..5));
            let new: String = (0..random.usize(..4))
                .map(|_| ['a', '\r', '\n'][random.usize(..3)])
                .collect();
            text.replace_range(range.clone(), &new);
            positions.edit(&text, range, new.len());
            assert_eq!(
                positions.starts,
                Positions::new(&text, Encoding::Utf16).starts,
                "{text:?}"
            );
        }
    }
}
