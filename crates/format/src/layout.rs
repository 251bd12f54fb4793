//! One pass over the words of a section, which writes each gap anew.

use std::ops::Range;

use memchr::memchr;
use tree_sitter_mlir::lexer::TokenKind;

use crate::comments::Comments;
use crate::context::{Column, Context};
use crate::outline::{Landmark, Outline};
use crate::page::Page;
use crate::ranges::BYTE_ORDER_MARK;
use crate::spacing::{self, Gap, Place};
use crate::words::{Word, Words};
use crate::{Options, indent};

/// Nobody aligns a line with a word further right than this.
const MAX_ALIGNED_COLUMN: usize = 160;

struct Layout<'a> {
    text: &'a [u8],
    outline: &'a Outline,
    comments: &'a Comments,
    context: Context<'a>,
    page: Page<'a>,
    /// The end of what has been written.
    at: usize,
    start: usize,
    /// The comments since the last word.
    pending: Vec<Word<'a>>,
    /// The words of the current line, but for the first.
    columns: Vec<Column>,
    line_indent: usize,
    /// What the last word wants after it.
    wanted: Option<Gap>,
}

/// Appends the formatted `section` of `text` to `out`.
pub fn write(
    text: &[u8],
    section: Range<usize>,
    outline: &Outline,
    comments: &Comments,
    options: &Options,
    out: &mut Vec<u8>,
) {
    let (text, mut start) = (&text[..section.end], section.start);
    if text[start..].starts_with(BYTE_ORDER_MARK) {
        out.extend_from_slice(BYTE_ORDER_MARK);
        start += BYTE_ORDER_MARK.len();
    }
    let layout = Layout {
        text,
        outline,
        comments,
        context: Context::new(options.indent_width),
        page: Page::new(out),
        at: start,
        start,
        pending: Vec::new(),
        columns: Vec::new(),
        line_indent: 0,
        wanted: None,
    };
    layout.run();
}

/// MLIR skips a NUL and a lone carriage return, but they are not ours to remove.
#[inline]
fn has_odd_blank(blanks: &[u8]) -> bool {
    blanks.iter().any(|byte| matches!(byte, 0 | b'\r'))
}

impl<'a> Layout<'a> {
    fn run(mut self) {
        let mut words = Words::new(self.text, self.start);
        let mut landmarks = self.outline.landmarks.as_slice();
        let (mut second_previous, mut previous, mut previous_landmark) =
            (Word::NONE, Word::NONE, None);
        while let Some(mut word) = words.next() {
            // Where the tree and the lexer part ways, the tree is right, and the text stays.
            let (mut landmark, whole_end) = (None, word.end());
            if let Some(&(at, found)) = landmarks.first().filter(|(at, _)| *at < word.end()) {
                landmarks = &landmarks[1..];
                landmark = Some(found);
                let end = match found {
                    Landmark::Broken(end) => end.max(word.start),
                    _ if at > word.start => {
                        (landmarks, landmark) = (self.landmarks_from(at), None);
                        at
                    }
                    _ => word.end(),
                };
                if end != word.end() {
                    (word.kind, word.text) = (TokenKind::String, &self.text[word.start..end]);
                    words.resume_at(end);
                }
            }
            if word.kind == TokenKind::Comment {
                self.pending.push(word);
                continue;
            }
            let next_region = landmarks
                .first()
                .filter(|(_, next)| *next == Landmark::RegionOpen);
            let place = Place {
                next_region: next_region.map(|(at, _)| *at),
                second_previous,
                previous,
                previous_landmark,
                word,
                landmark,
                rest: &words,
            };
            self.write_word(&place);
            if word.end() < whole_end {
                self.wanted = Some(Gap::AsWritten);
            }
            (second_previous, previous, previous_landmark) = (previous, word, landmark);
        }
        self.write_comments(|_| 0);
        let end = self.text.len();
        if self.start_line(end).is_some() || self.is_frozen(end.saturating_sub(1)) {
            self.indent(end, 0);
        }
        self.page.finish();
    }

    fn landmarks_from(&self, offset: usize) -> &'a [(usize, Landmark)] {
        let all = &self.outline.landmarks;
        &all[all.partition_point(|(at, _)| *at < offset)..]
    }

    #[inline]
    fn is_frozen(&self, at: usize) -> bool {
        self.outline.broken_lines.contains(at) || self.comments.switched_off.contains(at)
    }

    /// The blanks before `end` on its line, if nothing else is there.
    fn indent_before(&self, from: usize, end: usize) -> Option<&'a [u8]> {
        let gap = &self.text[from..end];
        match gap.iter().rposition(|&byte| byte == b'\n') {
            Some(last) => Some(&gap[last + 1..]),
            None => (from == self.start).then_some(gap),
        }
    }

    fn write_word(&mut self, place: &Place<'a, '_>) {
        let word = place.word;
        self.context.arrive(word, place.landmark);
        let around = spacing::around(place, &mut self.context);
        let from = self.pending.last().map_or(self.at, Word::end);
        if let Some(old) = self.indent_before(from, word.start) {
            self.start_code_line(place, old);
        } else {
            self.write_comments(|_| 0);
            let gap = match (self.wanted, around) {
                (Some(Gap::None), Some((Gap::None, _))) => Gap::None,
                (Some(Gap::AtMostOne), Some((gap, _))) => gap,
                (Some(_), _) if place.word.kind == TokenKind::Close => Gap::AtMostOne,
                (Some(gap), _) | (None, Some((gap, _))) => gap,
                (None, None) => spacing::between(place, &self.context),
            };
            self.space(word.start, gap);
            if place.previous.kind == TokenKind::Open || place.previous.is("<") {
                self.context
                    .frame
                    .first_item
                    .get_or_insert(self.page.column);
            }
            if self.page.column.old <= MAX_ALIGNED_COLUMN {
                self.columns.push(self.page.column);
            }
        }
        match word.kind {
            TokenKind::Word | TokenKind::Value | TokenKind::Number => {
                self.page.copy_plain(word.text)
            }
            _ if matches!(word.text, [b' '..=b'~']) => self.page.copy_plain(word.text),
            _ => self.page.copy(word.text),
        }
        self.at = word.end();
        self.wanted = around.map(|(_, after)| after);
        self.context
            .pass(place.previous, word, place.landmark, self.line_indent);
    }

    fn start_code_line(&mut self, place: &Place<'a, '_>, old: &[u8]) {
        let column = (!old.contains(&b'\t')).then_some(old.len());
        let indent = indent::of_code(place, &mut self.context, column, &self.columns);
        if !self.pending.is_empty() {
            let inside = indent::inside(place, &self.context).unwrap_or(indent);
            let is_label = matches!(place.landmark, Some(Landmark::Start(_)));
            self.write_comments(|own| {
                if is_label && own <= old.len() {
                    indent
                } else {
                    inside
                }
            });
        }
        self.start_line(place.word.start);
        self.indent(place.word.start, indent);
        self.line_indent = self.page.column.new;
        self.columns.clear();
    }

    /// `indent` gives a comment's new indent from its old one.
    #[inline]
    fn write_comments(&mut self, indent: impl Fn(usize) -> usize) {
        for index in 0..self.pending.len() {
            let comment = self.pending[index];
            match self.start_line(comment.start) {
                Some(_) if self.comments.aligned.contains(comment.start) => {
                    self.space(comment.start, Gap::AsWritten);
                }
                Some(old) => self.indent(comment.start, indent(old)),
                None => {
                    let gap = &self.text[self.at..comment.start];
                    match self.is_frozen(comment.start) || gap.iter().any(|&byte| byte != b' ') {
                        true => self.page.copy(gap),
                        false => self.page.space_comment(gap.len()),
                    }
                }
            }
            self.page.copy(comment.text);
            self.at = comment.end();
        }
        self.pending.clear();
    }

    /// Writes the line breaks before `end`. Gives the length of its indent, if it starts a line.
    fn start_line(&mut self, end: usize) -> Option<usize> {
        let mut starts_line = self.at == self.start;
        let mut follows_blank_line = false;
        while let Some(length) = memchr(b'\n', &self.text[self.at..end]) {
            let line = &self.text[self.at..=self.at + length];
            if self.is_frozen(self.at + length)
                || has_odd_blank(line.strip_suffix(b"\r\n").unwrap_or(line))
            {
                self.page.copy(line);
            } else if !follows_blank_line || self.comments.counted.contains(self.at) {
                self.page.end_line(line);
            }
            self.at += line.len();
            (follows_blank_line, starts_line) = (starts_line, true);
        }
        starts_line.then_some(end - self.at)
    }

    fn indent(&mut self, end: usize, spaces: usize) {
        let old = &self.text[self.at..end];
        match self.is_frozen(self.at) || has_odd_blank(old) {
            true => self.page.copy(old),
            false => self.page.respace(old.len(), spaces),
        }
        self.at = end;
    }

    #[inline]
    fn space(&mut self, end: usize, gap: Gap) {
        let old = &self.text[self.at..end];
        let spaces = match gap {
            Gap::None => 0,
            Gap::One => 1,
            Gap::AtMostTwo if old == b"  " => 2,
            Gap::AtMostOne | Gap::AtMostTwo => old.len().min(1),
            Gap::AsWritten => return self.page.copy_plain(old),
        };
        self.indent(end, spaces);
    }
}
