//! Where tokens end: just enough lexing to find includes and directives.
//!
//! Each function takes the offset at which a token starts and gives the offset after it.

use std::ops::Range;

use memchr::{memchr, memchr2};

/// A token that is malformed.
pub struct Malformed {
    pub range: Range<usize>,
    pub message: String,
}

pub type Scan<T> = Result<T, Malformed>;

pub fn malformed<T>(range: Range<usize>, message: impl Into<String>) -> Scan<T> {
    Err(Malformed {
        range,
        message: message.into(),
    })
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn end_of(text: &str, start: usize, is_part: impl Fn(u8) -> bool) -> usize {
    let rest = &text.as_bytes()[start..];
    start + rest.iter().take_while(|&&byte| is_part(byte)).count()
}

/// The line break is not part of the line.
pub fn line_end(text: &str, start: usize) -> usize {
    memchr2(b'\n', b'\r', &text.as_bytes()[start..]).map_or(text.len(), |length| start + length)
}

pub fn block_comment_end(text: &str, start: usize) -> Scan<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (start + 2, 1);
    while depth > 0 {
        match bytes[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [_, ..] => at += 1,
            [] => return malformed(start..start + 2, "unterminated comment (comments nest)"),
        }
    }
    Ok(at)
}

/// Skips spaces, tabs and block comments.
pub fn blanks_end(text: &str, mut at: usize) -> Scan<usize> {
    loop {
        at = end_of(text, at, |byte| matches!(byte, b' ' | b'\t'));
        if !text.as_bytes()[at..].starts_with(b"/*") {
            return Ok(at);
        }
        at = block_comment_end(text, at)?;
    }
}

/// The character after a `}` is consumed with it, so `}}]` does not end a block.
pub fn code_block_end(text: &str, start: usize) -> Scan<usize> {
    let bytes = text.as_bytes();
    let mut at = start + 2;
    while let Some(length) = bytes.get(at..).and_then(|rest| memchr(b'}', rest)) {
        at += length + 2;
        if bytes.get(at - 1) == Some(&b']') {
            return Ok(at);
        }
    }
    malformed(start..start + 2, "unterminated code block: expected `}]`")
}

pub fn string_end(text: &str, start: usize) -> Scan<usize> {
    let mut at = start + 1;
    loop {
        at = end_of(text, at, |byte| {
            !matches!(byte, b'"' | b'\\' | b'\n' | b'\r')
        });
        match text.as_bytes()[at..] {
            [b'"', ..] => return Ok(at + 1),
            [b'\\', b'\\' | b'\'' | b'"' | b't' | b'n', ..] => at += 2,
            [b'\\', next, ..] if !matches!(next, b'\n' | b'\r') => {
                let end = at
                    + text[at..]
                        .chars()
                        .take(2)
                        .map(char::len_utf8)
                        .sum::<usize>();
                let escape = &text[at..end];
                let known = r#"`\\`, `\'`, `\"`, `\t` and `\n`"#;
                let message = format!("unknown escape `{escape}`: there are only {known}");
                return malformed(at..end, message);
            }
            _ => return malformed(start..at, "unterminated string: it must end on its line"),
        }
    }
}
