//! The new text, with the column that the old and the new have reached.

use std::ops::Range;

use crate::context::Column;
use crate::ranges::width;

/// A comment after code.
struct Trailing {
    line: usize,
    /// Where the blanks before it start in the new text.
    at: usize,
    old_column: usize,
    gap: usize,
    code_end: usize,
}

pub struct Page<'a> {
    out: &'a mut Vec<u8>,
    pub column: Column,
    line: usize,
    trailing: Vec<Trailing>,
}

impl<'a> Page<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self {
            out,
            column: Column { old: 0, new: 0 },
            line: 0,
            trailing: Vec::new(),
        }
    }

    /// Text of one line, all ASCII.
    #[inline]
    pub fn copy_plain(&mut self, text: &[u8]) {
        self.out.extend_from_slice(text);
        self.column.old += text.len();
        self.column.new += text.len();
    }

    pub fn copy(&mut self, text: &[u8]) {
        self.out.extend_from_slice(text);
        let last_line = memchr::memrchr(b'\n', text).map(|end| &text[end + 1..]);
        if last_line.is_some() {
            self.line += memchr::memchr_iter(b'\n', text).count();
            self.column = Column { old: 0, new: 0 };
        }
        let added = width(last_line.unwrap_or(text));
        self.column.old += added;
        self.column.new += added;
    }

    /// Writes `new` spaces in place of `old` blanks.
    #[inline]
    pub fn respace(&mut self, old: usize, new: usize) {
        match new {
            1 => self.out.push(b' '),
            _ => self.out.resize(self.out.len() + new, b' '),
        }
        self.column.old += old;
        self.column.new += new;
    }

    /// Ends the line as `old`, which holds only blanks, did.
    pub fn end_line(&mut self, old: &[u8]) {
        let ending: &[u8] = if old.ends_with(b"\r\n") {
            b"\r\n"
        } else {
            b"\n"
        };
        self.out.extend_from_slice(ending);
        self.column = Column { old: 0, new: 0 };
        self.line += 1;
    }

    /// The spaces before a comment that follows code.
    pub fn space_comment(&mut self, old: usize) {
        self.trailing.push(Trailing {
            line: self.line,
            at: self.out.len(),
            old_column: self.column.old + old,
            gap: old.max(1),
            code_end: self.column.new,
        });
        self.respace(old, old.max(1));
    }

    /// Puts back in line the comments that stood one below the other.
    pub fn finish(self) {
        let mut gaps: Vec<(Range<usize>, usize)> = Vec::new();
        let are_in_line =
            |a: &Trailing, b: &Trailing| a.line + 1 == b.line && a.old_column == b.old_column;
        for group in self.trailing.chunk_by(are_in_line) {
            let longest = group.iter().map(|it| it.code_end).max().unwrap_or_default();
            let column = longest + group.iter().map(|it| it.gap).min().unwrap_or_default();
            let moved = group.iter().filter(|it| it.code_end + it.gap != column);
            gaps.extend(moved.map(|it| (it.at..it.at + it.gap, column - it.code_end)));
        }
        let Some(start) = gaps.first().map(|(range, _)| range.start) else {
            return;
        };
        let (tail, mut copied) = (self.out.split_off(start), 0);
        for (range, spaces) in gaps {
            self.out
                .extend_from_slice(&tail[copied..range.start - start]);
            self.out.resize(self.out.len() + spaces, b' ');
            copied = range.end - start;
        }
        self.out.extend_from_slice(&tail[copied..]);
    }
}
