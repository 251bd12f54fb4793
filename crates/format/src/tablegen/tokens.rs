//! TableGen's tokens. They are found without the tree, whose recovery from an error may take a piece
//! of a string or of a code block for statements.

use std::ops::Range;

use crate::ranges::BYTE_ORDER_MARK;

const DIRECTIVES: [&[u8]; 5] = [b"#define", b"#ifdef", b"#ifndef", b"#else", b"#endif"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword, a number, a string or a code block.
    Word,
    Mark,
    LineComment,
    BlockComment,
    /// A line of the preprocessor, from its `#` to its end.
    Directive,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
    pub start: usize,
    /// The blanks between the previous token and this one.
    pub gap: Range<usize>,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark)
    }
}

pub fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_word_part(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn count(text: &[u8], is_part: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| is_part(byte)).count()
}

/// The last token is empty, and has the blanks that end the text.
pub fn tokens(text: &[u8]) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    if text.starts_with(BYTE_ORDER_MARK) {
        at = BYTE_ORDER_MARK.len();
    }
    // Comments may stand before a directive.
    let mut line_has_code = false;
    loop {
        let gap = at..at + count(&text[at..], |it| b" \t\r\n".contains(it));
        let starts_line = tokens.is_empty() || text[gap.clone()].iter().any(is_line_break);
        line_has_code &= !starts_line;
        let start = gap.end;
        let (kind, length) = first_token(&text[start..], line_has_code);
        line_has_code |= kind != Kind::BlockComment;
        at = start + length;
        tokens.push(Token {
            kind,
            text: &text[start..at],
            start,
            gap,
            starts_line,
        });
        if length == 0 {
            return tokens;
        }
    }
}

fn first_token(text: &[u8], line_has_code: bool) -> (Kind, usize) {
    let line = || count(text, |it| !is_line_break(it));
    let word = || 1 + count(&text[1..], is_word_part);
    match text {
        [] => (Kind::Mark, 0),
        [b'/', b'/', ..] => (Kind::LineComment, line()),
        [b'/', b'*', ..] => (Kind::BlockComment, block_comment_length(text)),
        [b'#', ..] if !line_has_code && DIRECTIVES.contains(&&text[..word()]) => {
            (Kind::Directive, line())
        }
        [b'[', b'{', ..] => (Kind::Word, code_length(text)),
        [b'"', ..] => (Kind::Word, string_length(text)),
        [b'.', b'.', b'.', ..] => (Kind::Mark, 3),
        [b'!' | b'$', ..] | [b'-' | b'+', b'0'..=b'9', ..] => (Kind::Word, word()),
        [first, ..] if is_word_part(first) => (Kind::Word, word()),
        _ => (Kind::Mark, 1),
    }
}

/// Comments nest. One that is not closed takes the rest of the text.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match text[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

/// The character after a `}` is consumed with it, so `}}]` does not end a block.
fn code_length(text: &[u8]) -> usize {
    let mut at = 2;
    while let Some(length) = text.get(at..).and_then(|rest| memchr::memchr(b'}', rest)) {
        at += length + 2;
        if text.get(at - 1) == Some(&b']') {
            return at;
        }
    }
    text.len()
}

/// One that is not closed takes the rest of its line.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match text[at..] {
            [b'"', ..] => return at + 1,
            [] | [b'\n' | b'\r', ..] => return at,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}
