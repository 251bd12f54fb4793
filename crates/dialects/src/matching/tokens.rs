//! A custom operation as the tokens that MLIR's parser would see.
//!
//! They come from the text, not from the tree, which has grouped them without knowing the format: to
//! a format, `(i32) -> i32` may be five tokens, and `{}` a region, a dictionary or two literals.

use std::ops::Range;

use tree_sitter_mlir::{Operation, TypedNode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// With any `#1`.
    Value,
    Successor,
    Word,
    Number,
    String,
    Symbol,
    /// `!name`, with any body.
    BangName,
    /// `#name`, with any body.
    HashName,
    /// All that a region holds.
    Blocks,
    /// `(`, `[` or `{`
    Open,
    /// `)`, `]` or `}`
    Close,
    Mark,
}

#[derive(Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
    /// For an opening bracket, `<` too, the index after its partner.
    pub group_end: Option<usize>,
}

pub struct Tokens<'a> {
    source: &'a [u8],
    pub list: Vec<Token>,
}

fn run_of(text: &[u8], is_part: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| is_part(byte)).count()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

/// Blanks and comments.
fn gap_length(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += run_of(&text[at..], |byte| byte.is_ascii_whitespace() || byte == 0);
        if !text[at..].starts_with(b"//") {
            return at;
        }
        at += run_of(&text[at..], |byte| !matches!(byte, b'\n' | b'\r'));
    }
}

/// A sigil and what follows it.
fn name_length(text: &[u8]) -> usize {
    1 + match run_of(&text[1..], |byte| byte.is_ascii_digit()) {
        0 => run_of(&text[1..], |byte| is_word_byte(byte) || byte == b'-'),
        digits => digits,
    }
}

fn value_length(text: &[u8]) -> usize {
    let name = name_length(text);
    let next = name + gap_length(&text[name..]);
    match text[next..] {
        [b'#', b'0'..=b'9', ..] => next + name_length(&text[next..]),
        _ => name,
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = (text.get(at..)).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += found + 1;
        if text[at - 1] == b'"' {
            return at;
        }
        at += 1;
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

/// A dialect's type or attribute. Its body is any text whose brackets balance.
fn dialect_symbol_length(text: &[u8]) -> usize {
    let mut at = name_length(text);
    if text.get(at) != Some(&b'<') {
        return at;
    }
    let mut depth = 0;
    while at < text.len() {
        match text[at..] {
            [b'"', ..] => at += string_length(&text[at..]) - 1,
            [b'-', b'>', ..] => at += 1,
            [b'<', ..] => depth += 1,
            [b'>', ..] if depth == 1 => return at + 1,
            [b'>', ..] => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// The kind and the length of the token with which `text`, which is not empty, starts.
fn first_token(text: &[u8]) -> (TokenKind, usize) {
    match text {
        [b'%', ..] => (TokenKind::Value, value_length(text)),
        [b'^', ..] => (TokenKind::Successor, name_length(text)),
        [b'!', ..] => (TokenKind::BangName, dialect_symbol_length(text)),
        [b'#', ..] => (TokenKind::HashName, dialect_symbol_length(text)),
        [b'"', ..] => (TokenKind::String, string_length(text)),
        [b'@', b'"', ..] => (TokenKind::Symbol, 1 + string_length(&text[1..])),
        [b'@', rest @ ..] => (TokenKind::Symbol, 1 + run_of(rest, is_word_byte)),
        [b'0'..=b'9', ..] => (TokenKind::Number, number_length(text)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (TokenKind::Word, run_of(text, is_word_byte)),
        [b'(' | b'[' | b'{', ..] => (TokenKind::Open, 1),
        [b')' | b']' | b'}', ..] => (TokenKind::Close, 1),
        [b'-', b'>', ..] => (TokenKind::Mark, 2),
        [b'.', b'.', b'.', ..] => (TokenKind::Mark, 3),
        _ => (
            TokenKind::Mark,
            run_of(text, |byte| !byte.is_ascii()).max(1),
        ),
    }
}

/// The insides of the regions that are not to be read as tokens.
fn region_insides(operation: Operation<'_>, takes_regions: bool) -> Vec<Range<usize>> {
    let source = operation.document().source();
    let regions = operation.regions();
    let filled = regions.filter(|region| region.blocks().next().is_some());
    let insides = filled.map(|region| region.range().start + 1..region.range().end - 1);
    // The grammar may take a format's own braces for a region. Reading nested ones again at each
    // level would take quadratic time.
    insides
        .filter(|inside| takes_regions || memchr::memchr(b'{', &source[inside.clone()]).is_some())
        .collect()
}

impl<'a> Tokens<'a> {
    /// What follows the operation's name. Inside more than `depth` brackets, only values, successors
    /// and regions are kept, so that a long literal takes no memory.
    pub fn of(operation: Operation<'a>, depth: usize, takes_regions: bool) -> Self {
        let end = operation.range().end;
        let source = &operation.document().source()[..end];
        let mut tokens = Self {
            source,
            list: Vec::with_capacity(16),
        };
        let mut at = operation.name_node().map_or(end, |name| name.range().end);
        let mut insides = None;
        let (mut open, mut nesting) = (Vec::new(), 0_usize);
        loop {
            at += gap_length(&source[at..]);
            if at == end {
                return tokens;
            }
            let (kind, length) = first_token(&source[at..]);
            nesting = nesting.saturating_sub(usize::from(kind == TokenKind::Close));
            let is_visible = nesting <= depth;
            nesting += usize::from(kind == TokenKind::Open);
            if is_visible || matches!(kind, TokenKind::Value | TokenKind::Successor) {
                tokens.push(kind, at..at + length);
                tokens.pair_last(&mut open);
            }
            at += length;

            if source[at - length] == b'{' {
                let insides =
                    insides.get_or_insert_with(|| region_insides(operation, takes_regions));
                if let Ok(found) = insides.binary_search_by_key(&at, |inside| inside.start) {
                    tokens.push(TokenKind::Blocks, insides[found].clone());
                    at = insides[found].end;
                }
            }
        }
    }

    fn push(&mut self, kind: TokenKind, range: Range<usize>) {
        self.list.push(Token {
            kind,
            range,
            group_end: None,
        });
    }

    /// `open` holds the brackets that wait for a partner. A `<` or a `>` may have none.
    fn pair_last(&mut self, open: &mut Vec<usize>) {
        let last = self.list.len() - 1;
        let is_angle = |index: &mut usize| self.is(*index, "<");
        let partner = match self.text(last) {
            b"(" | b"[" | b"{" | b"<" => return open.push(last),
            b">" => open.pop_if(is_angle),
            b")" | b"]" | b"}" => {
                while open.pop_if(is_angle).is_some() {}
                open.pop()
            }
            _ => None,
        };
        if let Some(partner) = partner {
            self.list[partner].group_end = Some(last + 1);
        }
    }

    pub fn kind(&self, index: usize) -> Option<TokenKind> {
        self.list.get(index).map(|token| token.kind)
    }

    /// It is empty past the end.
    pub fn text(&self, index: usize) -> &'a [u8] {
        (self.list.get(index)).map_or(&[], |token| &self.source[token.range.clone()])
    }

    pub fn is(&self, index: usize, text: &str) -> bool {
        self.text(index) == text.as_bytes()
    }
}
