//! The tokens of MLIR, and of patterns, which also have holes.

use std::ops::Range;

use tree_sitter_mlir::lexer::{self, TokenKind};

/// A token with its text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// Its bytes.
    pub text: &'a [u8],
    /// Its offset in the source.
    pub start: usize,
}

impl<'a> Token<'a> {
    /// The offset after it.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its place in the source.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Whether it is spelled so.
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    /// The `x` of `$x` or `$$x`.
    pub(crate) fn hole_name(&self) -> Option<&'a str> {
        let (TokenKind::Word, [b'$', name @ ..]) = (self.kind, self.text) else {
            return None;
        };
        str::from_utf8(name.strip_prefix(b"$").unwrap_or(name)).ok()
    }

    pub(crate) fn is_rest(&self) -> bool {
        self.text.starts_with(b"$$")
    }

    /// How it changes the depth of brackets, with `next` after it. `>=` and `<=` compare.
    pub fn nesting(&self, next: Option<&Self>) -> isize {
        let compares = || next.is_some_and(|next| next.is("=") && next.start == self.end());
        match self.text {
            b"(" | b"[" | b"{" => 1,
            b")" | b"]" | b"}" => -1,
            b"<" if !compares() => 1,
            b">" if !compares() => -1,
            _ => 0,
        }
    }
}

/// The tokens in `range`, without comments.
pub fn code(source: &[u8], range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut tokens = lexer::tokens(&source[..range.end], range.start);
    std::iter::from_fn(move || next_code(source, &mut tokens))
}

fn next_code<'a>(source: &'a [u8], tokens: &mut lexer::Tokens<'_>) -> Option<Token<'a>> {
    let token = tokens.find(|token| token.kind != TokenKind::Comment)?;
    Some(Token {
        kind: token.kind,
        start: token.range.start,
        text: &source[token.range],
    })
}

/// What stands for all the elements of a long literal. No other token here has this kind.
pub const ELEMENTS: TokenKind = TokenKind::Comment;
const LONG_LITERAL_BYTES: usize = 4096;

/// As [`code`], for a list that is kept: the weights in a long `dense<…>` are one token.
pub fn compact(source: &[u8], range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let (source, mut at) = (&source[..range.end], range.start);
    let mut tokens = lexer::tokens(source, at);
    let (mut previous, mut is_in_literal) = (&b""[..], false);
    std::iter::from_fn(move || {
        let is_number = |byte: &&u8| byte.is_ascii_hexdigit() || b"[](),.+-x \t\r\n".contains(byte);
        let rest = if is_in_literal { &source[at..] } else { &[] };
        let length = rest.iter().take_while(is_number).count();
        let token = if length > LONG_LITERAL_BYTES && rest.get(length) == Some(&b'>') {
            Token {
                kind: ELEMENTS,
                text: &rest[..length],
                start: at,
            }
        } else {
            next_code(source, &mut tokens)?
        };
        is_in_literal = token.is("<") && matches!(previous, b"dense" | b"sparse");
        (previous, at) = (token.text, token.end());
        tokens.resume_at(at);
        Some(token)
    })
}

/// As [`code`], with each hole as a word of its own.
pub(crate) fn with_holes(text: &str) -> Vec<Token<'_>> {
    let (source, mut tokens) = (text.as_bytes(), Vec::new());
    let mut lexer = lexer::tokens(source, 0);
    while let Some(token) = next_code(source, &mut lexer) {
        let (mut kind, mut length, at) = (token.kind, token.text.len(), token.start);
        let rest = &source[at..];
        if rest[0] == b'$' {
            let sigils = 1 + usize::from(rest.starts_with(b"$$"));
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
            let name = match rest[sigils..] {
                // So that `$_xf32` is a size and a type.
                [b'_', ..] => 1,
                _ => rest[sigils..].iter().take_while(is_name).count(),
            };
            (kind, length) = (TokenKind::Word, sigils + name);
        } else if kind == TokenKind::Word {
            length = memchr::memchr(b'$', &rest[..length]).unwrap_or(length);
        }
        tokens.push(Token {
            kind,
            text: &rest[..length],
            start: at,
        });
        lexer.resume_at(at + length);
    }
    tokens
}

/// The index after the bracket that closes the one at `open`.
pub fn group_end(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let counts_angles = tokens[open].is("<");
    let (mut depth, mut others) = (0, 0);
    for (at, token) in tokens.iter().enumerate().skip(open) {
        let step = token.nesting(tokens.get(at + 1));
        match (token.kind == TokenKind::Mark, counts_angles) {
            (true, true) if others == 0 => depth += step,
            (false, true) => others += step,
            (false, false) => depth += step,
            _ => {}
        }
        if others < 0 {
            return None;
        }
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// The stretches between the `mark`s that no bracket holds.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], mark: &str) -> Vec<&'t [Token<'a>]> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += token.nesting(tokens.get(at + 1));
        if depth <= 0 && token.is(mark) {
            parts.push(&tokens[start..at]);
            start = at + 1;
        }
    }
    parts.push(&tokens[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

/// The bytes from the first token through the last.
pub fn extent(tokens: &[Token<'_>]) -> Range<usize> {
    (tokens.first().zip(tokens.last())).map_or(0..0, |(first, last)| first.start..last.end())
}

/// What to cut out of a list with these `items`, so that those that `is_gone` names go with their commas.
pub fn cuts_in_list(items: &[Range<usize>], is_gone: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let last_kept = (0..items.len()).rfind(|&index| !is_gone(index));
    let mut cuts = Vec::new();
    for index in (0..last_kept.unwrap_or(0)).filter(|&index| is_gone(index)) {
        cuts.push(items[index].start..items[index + 1].start);
    }
    if let (Some(first), Some(last)) = (items.first(), items.last()) {
        let start = last_kept.map_or(first.start, |kept| items[kept].end);
        cuts.extend((start < last.end).then_some(start..last.end));
    }
    cuts
}
