//! MLIR's tokens, read from the text without the grammar.
//!
//! It serves this project's other crates, and is no part of the stable API.

use std::ops::Range;

/// What sort of token it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// `%name`. A `#1` after it is a [`HashName`](Self::HashName).
    Value,
    /// `^name`
    Successor,
    /// A bare name, which may hold dots.
    Word,
    /// Without a sign.
    Number,
    /// One that is not closed stops at the end of its line.
    String,
    /// `@name` or `@"name"`
    Symbol,
    /// `!name`, without any body.
    BangName,
    /// `#name`, without any body.
    HashName,
    /// `(`, `[` or `{`
    Open,
    /// `)`, `]` or `}`
    Close,
    /// `//` and the rest of its line.
    Comment,
    /// `->`, `...`, any other ASCII character, or a run of bytes outside ASCII.
    Mark,
}

/// A token and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Its bytes in the source.
    pub range: Range<usize>,
}

/// The tokens of `source` from the offset `at`, comments included.
pub fn tokens(source: &[u8], mut at: usize) -> impl Iterator<Item = Token> {
    std::iter::from_fn(move || {
        let start = at + run_of(source.get(at..)?, is_blank);
        let (kind, length) = first_token(&source[start..])?;
        at = start + length;
        Some(Token {
            kind,
            range: start..at,
        })
    })
}

fn run_of(text: &[u8], is_part: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| is_part(byte)).count()
}

/// Whether MLIR skips this byte between tokens.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | 0)
}

/// Whether a bare name may go on with this byte.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

fn comment_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The length of the blanks and comments with which `text` starts.
#[inline]
pub fn gap_length(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += run_of(&text[at..], is_blank);
        if !text[at..].starts_with(b"//") {
            return at;
        }
        at += comment_length(&text[at..]);
    }
}

/// A sigil and what follows it.
fn name_length(text: &[u8]) -> usize {
    1 + match run_of(&text[1..], |byte| byte.is_ascii_digit()) {
        0 => run_of(&text[1..], |byte| is_word_byte(byte) || byte == b'-'),
        digits => digits,
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = memchr::memchr3(b'"', b'\\', b'\n', &text[at..]) {
        at += found;
        match text[at..] {
            [b'"', ..] => return at + 1,
            [b'\n', ..] => return at,
            [_, b'\n', ..] | [_] => return at + 1,
            _ => at += 2,
        }
    }
    text.len()
}

fn number_length(text: &[u8]) -> usize {
    let digits_from = |at: usize| at + run_of(&text[at..], |byte| byte.is_ascii_digit());
    if matches!(text, [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
        return 2 + run_of(&text[2..], |byte| byte.is_ascii_hexdigit());
    }
    let whole = digits_from(0);
    if text.get(whole) != Some(&b'.') {
        return whole;
    }
    let fraction = digits_from(whole + 1);
    match text[fraction..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_from(fraction + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(fraction + 2),
        _ => fraction,
    }
}

/// The length of the `<…>` with which `text` starts, read as the body of a dialect's type or
/// attribute: any text whose angle brackets balance. `None` if there is none, or it is not closed.
pub fn body_length(text: &[u8]) -> Option<usize> {
    if text.first() != Some(&b'<') {
        return None;
    }
    let (mut at, mut depth) = (0, 0_usize);
    // Inside parentheses, as in an affine set, `<=` and `>=` compare.
    let (mut counted, mut parentheses) = (0, 0_isize);
    loop {
        at += memchr::memchr3(b'"', b'<', b'>', &text[at..])?;
        let compares = text.get(at + 1) == Some(&b'=') && {
            let step = |byte: &u8| isize::from(*byte == b'(') - isize::from(*byte == b')');
            parentheses += text[counted..at].iter().map(step).sum::<isize>();
            counted = at;
            parentheses > 0
        };
        match text[at] {
            b'"' => at += string_length(&text[at..]) - 1,
            _ if compares => {}
            b'<' => (depth, counted, parentheses) = (depth + 1, at, 0),
            _ if text[at - 1] == b'-' => {}
            _ if depth == 1 => return Some(at + 1),
            _ => depth -= 1,
        }
        at += 1;
    }
}

/// The kind and the length of the token with which `text` starts, or `None` if it is empty.
#[inline]
pub fn first_token(text: &[u8]) -> Option<(TokenKind, usize)> {
    Some(match text {
        [] => return None,
        [b'%', ..] => (TokenKind::Value, name_length(text)),
        [b'^', ..] => (TokenKind::Successor, name_length(text)),
        [b'!', ..] => (TokenKind::BangName, name_length(text)),
        [b'#', ..] => (TokenKind::HashName, name_length(text)),
        [b'"', ..] => (TokenKind::String, string_length(text)),
        [b'@', b'"', ..] => (TokenKind::Symbol, 1 + string_length(&text[1..])),
        [b'@', rest @ ..] => (TokenKind::Symbol, 1 + run_of(rest, is_word_byte)),
        [b'0'..=b'9', ..] => (TokenKind::Number, number_length(text)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (TokenKind::Word, run_of(text, is_word_byte)),
        [b'(' | b'[' | b'{', ..] => (TokenKind::Open, 1),
        [b')' | b']' | b'}', ..] => (TokenKind::Close, 1),
        [b'/', b'/', ..] => (TokenKind::Comment, comment_length(text)),
        [b'-', b'>', ..] => (TokenKind::Mark, 2),
        [b'.', b'.', b'.', ..] => (TokenKind::Mark, 3),
        _ => (
            TokenKind::Mark,
            run_of(text, |byte| !byte.is_ascii()).max(1),
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::{body_length, tokens};

    fn texts(source: &str) -> Vec<&str> {
        (tokens(source.as_bytes(), 0).map(|token| &source[token.range])).collect()
    }

    #[test]
    fn tokens_end_where_mlir_ends_them() {
        assert_eq!(
            texts("%0-1 %a-1#2 @\"a\\\"b\" 1.5e-3x -> // c\r\n\"open\né"),
            [
                "%0",
                "-",
                "1",
                "%a-1",
                "#2",
                "@\"a\\\"b\"",
                "1.5e-3",
                "x",
                "->",
                "// c",
                "\"open",
                "é"
            ]
        );
    }

    #[test]
    fn a_body_ends_at_its_own_bracket() {
        for body in [
            "<>",
            "<(a) -> b<c>>",
            "<\">\">",
            "<set<(d) : (d >= 0, d <= 1)>>",
            "<(d) : ((d)>=0, d<=1)>",
        ] {
            assert_eq!(body_length(format!("{body}>").as_bytes()), Some(body.len()));
        }
        assert_eq!(body_length(b"<a<b>"), None);
    }
}
