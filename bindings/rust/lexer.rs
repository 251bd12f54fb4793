//! MLIR's tokens, read from the text without the grammar.

use std::borrow::Cow;
use std::ops::Range;

use crate::values::ScalarType;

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
pub fn tokens(source: &[u8], at: usize) -> Tokens<'_> {
    Tokens {
        source,
        at,
        searched: at,
        body_end: 0,
        closer: 0,
    }
}

/// See [`tokens`].
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    source: &'a [u8],
    at: usize,
    /// How far dialects' bodies have been looked for, and where the last of them ends.
    searched: usize,
    body_end: usize,
    /// The last bracket that was found to close after a `//` in a body.
    closer: usize,
}

impl Tokens<'_> {
    /// Goes on from a place between two tokens, at or after the start of the last.
    pub fn resume_at(&mut self, at: usize) {
        self.at = at;
    }

    /// Whether the slashes here start no comment. MLIR finds the end of a dialect's body without regard
    /// to comments, as in `!t.link<http://a>`.
    fn are_text(&mut self, slashes: usize) -> bool {
        if slashes >= self.closer
            && let Some(distance) = unopened_closer(&self.source[slashes..])
            && self.is_in_body(slashes)
        {
            self.closer = slashes + distance;
        }
        slashes < self.closer
    }

    /// Whether a dialect's body holds this offset. Few texts make it ask, so only then does it look.
    fn is_in_body(&mut self, offset: usize) -> bool {
        while self.searched < offset {
            let start = self.searched + run_of(&self.source[self.searched..], is_blank);
            let Some((kind, length)) = first_token(&self.source[start..]) else {
                break;
            };
            self.searched = start + length;
            let rest = &self.source[self.searched..];
            if matches!(kind, TokenKind::BangName | TokenKind::HashName) && rest.starts_with(b"<") {
                match body_length(rest) {
                    Some(body) => self.body_end = self.searched + body,
                    // Looking for more would take quadratic time.
                    None => self.searched = usize::MAX,
                }
                self.searched = self.searched.max(self.body_end);
            }
        }
        offset < self.body_end
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let start = self.at + run_of(self.source.get(self.at..)?, is_blank);
        let rest = &self.source[start..];
        let (kind, length) = match rest.starts_with(b"//") && self.are_text(start) {
            true => (TokenKind::Mark, 2),
            false => first_token(rest)?,
        };
        self.at = start + length;
        Some(Token {
            kind,
            range: start..self.at,
        })
    }
}

/// Where the first line closes a bracket that it does not open.
fn unopened_closer(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        at += match text[at..] {
            [] | [b'\n' | b'\r', ..] => return None,
            [b'"', ..] => string_length(&text[at..]),
            [b'-', b'>', ..] => 2,
            [b')' | b']' | b'}' | b'>', ..] if depth == 0 => return Some(at),
            [byte, ..] => {
                depth += usize::from(matches!(byte, b'(' | b'[' | b'{' | b'<'));
                depth -= usize::from(matches!(byte, b')' | b']' | b'}' | b'>'));
                1
            }
        };
    }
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
    const WORD_BYTES: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
            byte += 1;
        }
        table
    };
    WORD_BYTES[usize::from(byte)]
}

/// Whether this word is a whole builtin type, such as `i32`, `bf16` or `index`.
pub fn is_scalar_type(word: &[u8]) -> bool {
    matches!(word, b"none" | b"token") || ScalarType::named(word).is_some()
}

/// The number in the `:2` or `#1` that follows a value's name, which ends at `at`, and where that
/// number ends. One that is too large gives `usize::MAX`.
pub fn number_after_value(source: &[u8], at: usize) -> (usize, usize) {
    let mark = at + gap_length(&source[at..]);
    let after_mark = source.len().min(mark + 1);
    let start = after_mark + gap_length(&source[after_mark..]);
    let length = match source.get(mark) {
        Some(b'#') => run_of(&source[start..], |byte| byte.is_ascii_digit()),
        _ => number_length(&source[start..]),
    };
    let digits = str::from_utf8(&source[start..start + length]).unwrap_or_default();
    let number = match digits.strip_prefix("0x") {
        Some(hex) => usize::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    (number.unwrap_or(usize::MAX), start + length)
}

/// The bytes that a quoted string stands for. Text without quotes is returned as it is.
pub fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    let Some(inner) = text.strip_prefix(b"\"") else {
        return text.into();
    };
    let mut rest = inner.strip_suffix(b"\"").unwrap_or(inner);
    if !rest.contains(&b'\\') {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes.into(),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', quoted @ (b'"' | b'\\'), ..] => (quoted, 2),
            [b'\\', high, low, ..] => digit(high)
                .zip(digit(low))
                .map_or((b'\\', 1), |(high, low)| ((high * 16 + low) as u8, 3)),
            [plain, ..] => (plain, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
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
    fn slashes_in_a_body_are_text_if_their_line_closes_a_bracket() {
        assert_eq!(
            texts("!t<a://b//c>, // d>\n#u<1 // (e)\n> v<//>").join("|"),
            "!t|<|a|:|//|b|//|c|>|,|// d>|#u|<|1|// (e)|>|v|<|//>"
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
