//! MLIR's tokens, as the formatter sees them: the body of a dialect's type is part of its name.

use tree_sitter_mlir::lexer::{self, TokenKind};

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    pub start: usize,
}

impl Word<'_> {
    /// What stands before the first word, and after the last.
    pub const NONE: Word<'static> = Word {
        kind: TokenKind::Mark,
        text: b"",
        start: 0,
    };

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    /// Whether a type certainly starts here.
    pub fn starts_type(&self) -> bool {
        let digits = |text: &[u8]| text.first().is_some_and(u8::is_ascii_digit);
        match self.text {
            [b'!', ..] | b"index" | b"none" | b"bf16" | b"tf32" => true,
            [b'i' | b'f', rest @ ..] if digits(rest) => true,
            [b's' | b'u', b'i', rest @ ..] => digits(rest),
            _ => self.names_builtin_container(),
        }
    }

    pub fn names_builtin_container(&self) -> bool {
        matches!(
            self.text,
            b"tensor" | b"memref" | b"vector" | b"complex" | b"tuple"
        )
    }
}

#[derive(Clone)]
pub struct Words<'a> {
    text: &'a [u8],
    at: usize,
    /// After a body with no end, looking for more would take quadratic time.
    has_open_body: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self {
            text,
            at,
            has_open_body: false,
        }
    }

    /// Goes on from a place that is known to be between two words.
    pub fn resume_at(&mut self, at: usize) {
        self.at = at;
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline]
    fn next(&mut self) -> Option<Word<'a>> {
        let start = self.at + blanks(&self.text[self.at..]);
        let rest = &self.text[start..];
        let (kind, mut length) = lexer::first_token(rest)?;
        if matches!(kind, TokenKind::BangName | TokenKind::HashName)
            && rest.get(length) == Some(&b'<')
            && !self.has_open_body
        {
            match lexer::body_length(&rest[length..]) {
                Some(body) => length += body,
                None => self.has_open_body = true,
            }
        }
        self.at = start + length;
        Some(Word {
            kind,
            text: &rest[..length],
            start,
        })
    }
}

/// The length of the blanks with which `text` starts.
#[inline]
pub fn blanks(text: &[u8]) -> usize {
    (text.iter().take_while(|&&byte| lexer::is_blank(byte))).count()
}
