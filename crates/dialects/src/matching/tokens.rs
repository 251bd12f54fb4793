//! A custom operation as the tokens that MLIR's parser would see.
//!
//! They come from the text, not from the tree, which has grouped them without knowing the format: to
//! a format, `(i32) -> i32` may be five tokens, and `{}` a region, a dictionary or two literals.

use std::ops::Range;

use tree_sitter_mlir::lexer::{self, gap_length};

use super::subject::Subject;
use crate::automaton::{starts_attribute, starts_type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// With any `#1`.
    Value,
    Successor,
    Word,
    Number,
    String,
    Symbol,
    /// `!name` or a builtin type's keyword, with any body.
    Type,
    /// `#name`, with any body.
    HashName,
    /// A builtin attribute's keyword, with its body.
    Attribute,
    /// All that a region holds.
    Blocks,
    /// `(`, `[` or `{`
    Open,
    /// `)`, `]` or `}`
    Close,
    Mark,
}

/// How closely an operation's text is looked at.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Inside more brackets than this, only values, successors and regions are kept, so that a long
    /// literal takes no memory.
    pub depth: usize,
    pub takes_regions: bool,
    /// `vector<…>` is one token.
    pub joins_builtins: bool,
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

/// The kind and the length of what a format takes as the first token of `text`.
fn first_token(text: &[u8], joins_builtins: bool) -> Option<(TokenKind, usize)> {
    let (kind, length) = lexer::first_token(text)?;
    let (word, rest) = text.split_at(length);
    let with_body = || length + lexer::body_length(rest).unwrap_or(0);
    Some(match kind {
        lexer::TokenKind::Value => {
            let next = length + gap_length(rest);
            match text[next..] {
                [b'#', b'0'..=b'9', ..] => (
                    TokenKind::Value,
                    next + lexer::first_token(&text[next..])?.1,
                ),
                _ => (TokenKind::Value, length),
            }
        }
        lexer::TokenKind::Word if joins_builtins && rest.first() == Some(&b'<') => {
            let kind = match () {
                () if starts_type(word) => TokenKind::Type,
                () if starts_attribute(word) => TokenKind::Attribute,
                () => return Some((TokenKind::Word, length)),
            };
            // A value or a comment in there calls for a closer look.
            match lexer::body_length(rest) {
                Some(body) if memchr::memchr2(b'%', b'/', &rest[..body]).is_none() => {
                    (kind, length + body)
                }
                _ => (TokenKind::Word, length),
            }
        }
        lexer::TokenKind::BangName => (TokenKind::Type, with_body()),
        lexer::TokenKind::HashName => (TokenKind::HashName, with_body()),
        lexer::TokenKind::Successor => (TokenKind::Successor, length),
        lexer::TokenKind::Word => (TokenKind::Word, length),
        lexer::TokenKind::Number => (TokenKind::Number, length),
        lexer::TokenKind::String => (TokenKind::String, length),
        lexer::TokenKind::Symbol => (TokenKind::Symbol, length),
        lexer::TokenKind::Open => (TokenKind::Open, length),
        lexer::TokenKind::Close => (TokenKind::Close, length),
        lexer::TokenKind::Comment | lexer::TokenKind::Mark => (TokenKind::Mark, length),
    })
}

/// The insides of the regions that are not to be read as tokens.
fn region_insides(subject: Subject<'_>, takes_regions: bool) -> Vec<Range<usize>> {
    let (ir, source) = (subject.document.ir(), subject.source());
    let filled = (ir.regions_of(subject.id))
        .filter(|&id| ir.blocks_of(id).next().is_some() || ir.has_error_in(ir.regions[id].span));
    let insides = filled.map(|id| {
        let Range { start, end } = ir.regions[id].span.range();
        // A region that the end of the input cuts short has no brace to leave out.
        start + 1..end - usize::from(source[end - 1] == b'}')
    });
    // The grammar may take a format's own braces for a region. Reading nested ones again at each
    // level would take quadratic time.
    insides
        .filter(|inside| takes_regions || memchr::memchr(b'{', &source[inside.clone()]).is_some())
        .collect()
}

impl<'a> Tokens<'a> {
    /// What follows the operation's name.
    pub fn of(subject: Subject<'a>, detail: Detail) -> Self {
        let source = &subject.source()[..subject.op().span.end as usize];
        Self::in_text(source, subject.op().name.end as usize, detail, || {
            region_insides(subject, detail.takes_regions)
        })
    }

    /// The tokens of `source` from `at`.
    pub fn in_text(
        source: &'a [u8],
        mut at: usize,
        detail: Detail,
        find_insides: impl Fn() -> Vec<Range<usize>>,
    ) -> Self {
        let mut tokens = Self {
            source,
            list: Vec::with_capacity(16),
        };
        let mut insides = None;
        let (mut open, mut nesting) = (Vec::new(), 0_usize);
        loop {
            at = source.len().min(at);
            at += gap_length(&source[at..]);
            let Some((kind, length)) = first_token(&source[at..], detail.joins_builtins) else {
                return tokens;
            };
            nesting = nesting.saturating_sub(usize::from(kind == TokenKind::Close));
            let is_visible = nesting <= detail.depth;
            nesting += usize::from(kind == TokenKind::Open);
            if is_visible || matches!(kind, TokenKind::Value | TokenKind::Successor) {
                tokens.push(kind, at..at + length);
                tokens.pair_last(&mut open);
            }
            at += length;

            if source[at - length] == b'{' {
                let insides = insides.get_or_insert_with(&find_insides);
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

    /// The bytes from the first of these tokens to the last.
    pub fn span(&self, indices: Range<usize>) -> Range<usize> {
        self.list[indices.start].range.start..self.list[indices.end - 1].range.end
    }

    pub fn is(&self, index: usize, text: &str) -> bool {
        self.text(index) == text.as_bytes()
    }
}
