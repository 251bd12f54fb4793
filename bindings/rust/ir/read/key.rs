//! The key of a statement's shape: its text, with a mark in place of each stretch that the grammar
//! takes alike however it is spelled.

use std::ops::Range;

use crate::ir::lower::LONG_INTEGER;
use crate::lexer::{self, is_word_byte};

/// The scanner stops looking ahead in a longer statement, so there its length would matter.
const MAX_BYTES: usize = 4000;
/// The scanner reads all of a short string, and takes a long one for data.
const SHORT_STRING: usize = 1000;
const LONG_STRING: usize = 2000;

/// Starts a mark. Outside a string, no text that has a shape holds this byte.
const MARK: u8 = 0xFF;

#[derive(Default)]
pub struct Key {
    pub bytes: Vec<u8>,
    /// The statement's start, and the end of each stretch that has a mark.
    pub anchors: Vec<u32>,
    /// How much text it stands for, not counting long strings.
    length: usize,
    /// Whether a `<` has come, after which two slashes may be text in a dialect's body.
    has_angle: bool,
}

/// What a stretch of text is to the key.
enum Piece {
    /// This many bytes count as they are.
    Same(usize),
    /// These bytes are the same, and the rest up to this length may differ between statements.
    Varying {
        same: usize,
        length: usize,
        sort: u8,
    },
}

impl Key {
    pub fn start(&mut self, start: u32, surroundings: &[u8]) {
        self.bytes.clear();
        self.bytes.extend_from_slice(surroundings);
        self.anchors.clear();
        self.anchors.push(start);
        (self.length, self.has_angle) = (0, false);
    }

    /// Stands for the lines of a region, which end at this offset.
    pub fn add_body(&mut self, end: u32) {
        self.bytes.extend([MARK, b'{']);
        self.anchors.push(end);
    }

    /// Adds some of a statement's text. `None` if the statement can have no shape.
    pub fn add(&mut self, source: &[u8], range: Range<usize>) -> Option<()> {
        let text = &source[..range.end];
        let (mut at, mut copied) = (range.start, range.start);
        let mut limit = range.start + MAX_BYTES.checked_sub(self.length)?;
        while at < text.len() {
            match self.piece_at(text, at)? {
                Piece::Same(length) => at += length,
                Piece::Varying { same, length, sort } => {
                    self.bytes.extend_from_slice(&text[copied..at + same]);
                    self.bytes.extend([MARK, sort]);
                    at += length;
                    copied = at;
                    self.anchors.push(at as u32);
                    if sort == b'L' {
                        limit += length;
                    }
                }
            }
            if at > limit {
                return None;
            }
        }
        self.bytes.extend_from_slice(&text[copied..]);
        self.length = MAX_BYTES - (limit - at);
        Some(())
    }

    #[inline]
    fn piece_at(&mut self, text: &[u8], at: usize) -> Option<Piece> {
        let (before, rest) = text.split_at(at);
        Some(match rest {
            [b' ', ..] => Piece::Same(1),
            [b'%', ..] => name(rest),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let word = word(rest);
                self.has_angle |= matches!(word, Piece::Varying { .. });
                word
            }
            // The count in `%r:2` decides whether the operation names the right number of results.
            [b'0'..=b'9', ..] if self.follows_value(before) => Piece::Same(word_length(rest)),
            [b'0'..=b'9', ..] => number(rest, 0),
            [b'-', b'0'..=b'9', ..] if before.ends_with(b"[") || before.ends_with(b", ") => {
                number(rest, 1)
            }
            [b'^', ..] | [b'@', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => name(rest),
            [b'#' | b'!', ..] => alias(rest),
            [b'"', ..] => string(before, rest),
            [b'/', b'/', ..] => self.comment(rest),
            // Whether this is a comparison depends on how long the rest of its line is.
            [b'<', b' ', ..] | [0x80..=0xFF, ..] => return None,
            [byte, ..] => {
                self.has_angle |= *byte == b'<';
                Piece::Same(1)
            }
            [] => return None,
        })
    }

    /// Whether `before` ends in the last marked name and a colon.
    fn follows_value(&self, before: &[u8]) -> bool {
        let since = self
            .anchors
            .last()
            .map_or(before, |&end| &before[end as usize..]);
        self.bytes.ends_with(&[MARK, b'%']) && since.trim_ascii() == b":"
    }

    fn comment(&self, text: &[u8]) -> Piece {
        let (_, length) = lexer::first_token(text).unwrap_or((lexer::TokenKind::Comment, 2));
        let may_be_text = self.has_angle && text[..length].iter().any(|it| b")]}>".contains(it));
        if may_be_text {
            return Piece::Same(length);
        }
        varying(length, b'/')
    }
}

fn varying(length: usize, sort: u8) -> Piece {
    Piece::Varying {
        same: 0,
        length,
        sort,
    }
}

fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_word_byte(byte)).count()
}

fn digit_count(text: &[u8]) -> usize {
    text.iter().take_while(|it| it.is_ascii_digit()).count()
}

fn name(text: &[u8]) -> Piece {
    match lexer::first_token(text) {
        Some((_, length @ 2..)) if !text.get(length).is_some_and(|&it| is_word_byte(it)) => {
            varying(length, text[0])
        }
        _ => Piece::Same(1 + word_length(&text[1..])),
    }
}

/// With a dot or a body it is a dialect's name, and with a digit it may pick a result.
fn alias(text: &[u8]) -> Piece {
    let length = lexer::first_token(text).map_or(1, |token| token.1);
    let is_alias = length > 1
        && !text[1].is_ascii_digit()
        && !text[..length].contains(&b'.')
        && text.get(length) != Some(&b'<');
    if is_alias {
        varying(length, text[0])
    } else {
        Piece::Same(length)
    }
}

/// A sign is left out only before a float, where no format can tell it from the digits.
fn number(text: &[u8], sign: usize) -> Piece {
    let digits = &text[sign..];
    let length = lexer::first_token(digits).map_or(1, |token| token.1);
    let runs_on = word_length(&digits[length..]);
    if digits[..length].contains(&b'.') && runs_on == 0 {
        varying(sign + length, b'.')
    } else if sign > 0 {
        Piece::Same(sign)
    } else if length == digit_count(digits) && length < LONG_INTEGER && runs_on == 0 {
        varying(length, b'0')
    } else {
        Piece::Same(length + runs_on)
    }
}

/// A word, and the inside of a shaped type that has only sizes and a scalar type in it.
#[inline]
fn word(text: &[u8]) -> Piece {
    let length = word_length(text);
    let inside = match text.split_at(length) {
        (b"tensor" | b"memref", [b'<', inside @ ..]) => plain_inside(inside, b"?"),
        (b"vector", [b'<', inside @ ..]) => plain_inside(inside, b""),
        _ => None,
    };
    match inside {
        Some(inside) => Piece::Varying {
            same: length + 1,
            length: length + 1 + inside,
            sort: b'x',
        },
        None => Piece::Same(length),
    }
}

/// The length of the `4x?xf32` with which `text` starts.
fn plain_inside(text: &[u8], dynamic_sizes: &[u8]) -> Option<usize> {
    const LONG_WIDTH: usize = 8;
    let mut at = 0;
    loop {
        let size = match text.get(at) {
            Some(mark) if dynamic_sizes.contains(mark) => 1,
            _ => digit_count(&text[at..]),
        };
        if size == 0 {
            break;
        }
        at += size + 1;
        if text.get(at - 1) != Some(&b'x') {
            return None;
        }
    }
    let element = &text[at..at + word_length(&text[at..])];
    let is_plain = element.len() < LONG_WIDTH && lexer::is_scalar_type(element);
    is_plain.then_some(at + element.len())
}

/// A key, a keyword and an operation's name count as they are. Only data may differ.
fn string(before: &[u8], text: &[u8]) -> Piece {
    let length = lexer::first_token(text).map_or(1, |token| token.1);
    let is_called = text.get(length) == Some(&b'(');
    let is_data = before.ends_with(b"loc(")
        || before.ends_with(b"dense<")
        || (before.ends_with(b"= ") && !is_called);
    // With no early exit, the test takes vector instructions.
    let is_printable = |all, byte: &u8| all & matches!(byte, b' '..=b'~') & (*byte != b'\\');
    let is_plain =
        || length > 1 && text[length - 1] == b'"' && text[..length].iter().fold(true, is_printable);
    match length {
        ..=SHORT_STRING if is_data && is_plain() => varying(length, b'"'),
        LONG_STRING.. if is_data && is_plain() => varying(length, b'L'),
        _ => Piece::Same(length),
    }
}
