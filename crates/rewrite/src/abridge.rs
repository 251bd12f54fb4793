//! Large constants, shortened for people to read.

use std::borrow::Cow;

use tree_sitter_mlir::lexer::{self, TokenKind};

use crate::canonical::digest;

/// A string or the body of a literal is shown whole up to this length.
pub const MAX_SHOWN_CONSTANT_BYTES: usize = 1024;
const SHOWN_START_BYTES: usize = 48;

/// `text` with only the start of each large constant, then its size and a digest. So two constants that
/// differ still look different. The result is no longer MLIR.
pub fn abridged(text: &[u8]) -> Cow<'_, [u8]> {
    if text.len() <= MAX_SHOWN_CONSTANT_BYTES {
        return text.into();
    }
    let (mut out, mut copied, mut tokens) = (Vec::new(), 0, lexer::tokens(text, 0));
    while let Some(token) = tokens.next() {
        let (start, end) = match &text[token.range.clone()] {
            _ if token.kind == TokenKind::String => (token.range.start, token.range.end),
            b"dense" | b"sparse" | b"array" => match lexer::body_length(&text[token.range.end..]) {
                Some(length) => (token.range.end, token.range.end + length),
                None => continue,
            },
            _ => continue,
        };
        tokens.resume_at(end);
        if end - start > MAX_SHOWN_CONSTANT_BYTES {
            let inside = &text[start + 1..end - 1];
            let is_boundary = |&at: &usize| inside[at] & 0xC0 != 0x80;
            let shown = (0..=SHOWN_START_BYTES).rfind(is_boundary).unwrap_or(0);
            out.extend_from_slice(&text[copied..=start + shown]);
            let summary = format!(
                "… {} bytes, digest {:08x}",
                inside.len(),
                digest(inside) as u32
            );
            out.extend(summary.bytes());
            copied = end - 1;
        }
    }
    out.extend_from_slice(&text[copied..]);
    out.into()
}

#[cfg(test)]
mod tests {
    use super::abridged;

    #[test]
    fn large_constants_shrink_and_stay_apart() {
        let line = |last: u8| {
            let (list, digits) = ("1, ".repeat(500), "é".repeat(900));
            let text = format!("t.op dense<[{list}{last}]> {{a = \"x{digits}\", b = \"kept\"}}");
            String::from_utf8(abridged(text.as_bytes()).into_owned()).unwrap()
        };
        assert!(line(1).len() < 220, "{}", line(1));
        assert!(line(1).contains("… 1503 bytes, digest "));
        assert!(line(1).ends_with("\", b = \"kept\"}"));
        assert_ne!(line(1), line(2));
    }
}
