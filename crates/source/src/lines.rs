//! From offsets to lines, and back.

use std::ops::Range;

/// Where the lines of a text start. Lines count from 0, and end at `\n`.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
    length: usize,
}

impl LineIndex {
    /// The lines of `text`.
    pub fn new(text: &[u8]) -> Self {
        let later = memchr::memchr_iter(b'\n', text).map(|end| end + 1);
        Self {
            starts: [0].into_iter().chain(later).collect(),
            length: text.len(),
        }
    }

    /// How many lines there are. A final `\n` starts an empty one.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The line that holds `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// A line with its `\n`. Past the last line, it is empty.
    pub fn range(&self, line: usize) -> Range<usize> {
        let start_of = |line| self.starts.get(line).copied().unwrap_or(self.length);
        start_of(line)..start_of(line.saturating_add(1))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_holds_its_ending() {
        let lines = super::LineIndex::new(b"a\r\n\nb");
        assert_eq!([0, 2, 3, 4, 5].map(|at| lines.line_of(at)), [0, 0, 1, 2, 2]);
        assert_eq!([0, 2, 3].map(|line| lines.range(line)), [0..3, 4..5, 5..5]);
    }
}
