//! The token at which parsing went wrong, and how to speak of it.

use std::ops::Range;

use crate::lexer::{self, TokenKind};

const MAX_QUOTED: usize = 32;

/// The start of the first token at or after `offset`, or the end of the source.
pub fn next_token(source: &[u8], offset: usize) -> usize {
    offset + lexer::gap_length(&source[offset..])
}

/// Whether only blanks and a comment follow `offset` on its line.
pub fn ends_line(source: &[u8], offset: usize) -> bool {
    memchr::memchr2(b'\n', b'\r', &source[offset..next_token(source, offset)]).is_some()
}

/// What stands at `offset`, where something else was expected.
pub fn found_at(source: &[u8], offset: usize) -> (Range<usize>, String) {
    let start = next_token(source, offset);
    // A token that cannot start a statement is at fault itself, even on a later line.
    let starts_statement = |byte: &u8| byte.is_ascii_alphabetic() || b"%\"}^#!_".contains(byte);
    if ends_line(source, offset) && source.get(start).is_none_or(starts_statement) {
        return (offset..offset, "the end of the line".to_owned());
    }
    let rest = &source[start..];
    let (length, remark) = match rest {
        [] => return (offset..offset, "the end of the input".to_owned()),
        [b'/', b'*', ..] => (2, ": MLIR has only `//` comments".to_owned()),
        [b'\x0c', ..] => return (start..start + 1, "a form feed (U+000C)".to_owned()),
        [control, ..] if control.is_ascii_control() => {
            return (
                start..start + 1,
                format!("a control character (U+{control:04X})"),
            );
        }
        // It may be invisible, or look like another character.
        [first, ..] if !first.is_ascii() => {
            let valid = rest[..rest.len().min(4)]
                .utf8_chunks()
                .next()
                .map(|chunk| chunk.valid());
            match valid.and_then(|valid| valid.chars().next()) {
                Some(other) => (other.len_utf8(), format!(" (U+{:04X})", u32::from(other))),
                None => (1, ", a byte that is not UTF-8".to_owned()),
            }
        }
        _ => (quoted_length(rest), String::new()),
    };
    let text = String::from_utf8_lossy(&rest[..length]);
    (start..start + length, format!("`{text}`{remark}"))
}

/// How much of the token with which `text` starts is worth quoting.
fn quoted_length(text: &[u8]) -> usize {
    let is_name_part = |byte: &&u8| lexer::is_word_byte(**byte) || !byte.is_ascii();
    let length = match lexer::first_token(text) {
        None | Some((TokenKind::String, _)) => return 1,
        Some((TokenKind::Open | TokenKind::Close, length)) => return length,
        Some((TokenKind::Mark, length)) if !b"\\$.".contains(&text[0]) => return length,
        Some((_, length)) => length,
    };
    // What a reader takes for one word may be several tokens, as in `4xf32` or `%größe`.
    let rest = text[length..]
        .iter()
        .take(MAX_QUOTED)
        .take_while(is_name_part);
    (length + rest.count()).min(MAX_QUOTED + 1)
}
