//! Where each [`Item`] ends among the tokens.

use tree_sitter_mlir::lexer::is_scalar_type;

use super::tokens::{TokenKind, Tokens};
use crate::automaton::{Item, starts_attribute, starts_type};

impl Tokens<'_> {
    /// The index after `item`, if it starts at `at`.
    pub fn end_of(&self, item: &Item, at: usize) -> Option<usize> {
        let token = self.list.get(at)?;
        let one = |kind| (token.kind == kind).then_some(at + 1);
        let holds = |end: usize, kind| self.list[at..end].iter().filter(move |t| t.kind == kind);
        let values = |end: usize| holds(end, TokenKind::Value).count();
        match item {
            Item::Literal(text) => self.is(at, text).then_some(at + 1),
            Item::Value => one(TokenKind::Value),
            Item::Successor => one(TokenKind::Successor),
            Item::HashName => one(TokenKind::HashName),
            Item::String => one(TokenKind::String),
            Item::Word => one(TokenKind::Word),
            Item::Symbol => one(TokenKind::Symbol).map(|_| self.symbol_path(at)),
            Item::Integer => {
                let digits = at + usize::from(self.is(at, "-"));
                let is_whole =
                    self.kind(digits)? == TokenKind::Number && !self.text(digits).contains(&b'.');
                is_whole.then_some(digits + 1)
            }
            Item::Expression => Some(self.next_comma(at)).filter(|&end| end > at),
            Item::Region => self.group(at, b'{'),
            Item::Dictionary => self.group(at, b'{').filter(|&end| values(end) == 0),
            Item::Group(open) => self.group(at, *open),
            Item::Type => self.simple_type(at).or_else(|| self.function_type(at)),
            Item::FunctionType if self.text(at).starts_with(b"!") => Some(at + 1),
            Item::FunctionType => self.function_type(at),
            Item::Attribute => self.attribute(at).filter(|&end| values(end) == 0),
            Item::Plain => self.anything(at).filter(|&end| {
                [TokenKind::Value, TokenKind::Successor, TokenKind::Blocks]
                    .into_iter()
                    .all(|kind| holds(end, kind).next().is_none())
            }),
            Item::WithValues(count) => self.anything(at).filter(|&end| values(end) == *count),
            Item::Anything => self.anything(at),
        }
    }

    /// The next comma or closing bracket outside the groups that start here, or the end.
    pub fn next_comma(&self, mut at: usize) -> usize {
        while self.kind(at).is_some_and(|kind| kind != TokenKind::Close) && !self.is(at, ",") {
            at = self.list[at].group_end.unwrap_or(at + 1);
        }
        at
    }

    fn group(&self, at: usize, open: u8) -> Option<usize> {
        let end = self.list.get(at)?.group_end?;
        (self.text(at) == [open]).then_some(end)
    }

    /// C++ may take `<` and `>` for comparisons, so they count as tokens of their own.
    fn anything(&self, at: usize) -> Option<usize> {
        match self.kind(at)? {
            TokenKind::Open => self.list[at].group_end,
            TokenKind::Close => None,
            _ => Some(at + 1),
        }
    }

    fn simple_type(&self, at: usize) -> Option<usize> {
        match self.text(at) {
            word if self.kind(at)? == TokenKind::Type || is_scalar_type(word) => Some(at + 1),
            word if starts_type(word) => self.group(at + 1, b'<'),
            _ => None,
        }
    }

    fn function_type(&self, at: usize) -> Option<usize> {
        let arrow = self.group(at, b'(').filter(|&end| self.is(end, "->"))?;
        (self.group(arrow + 1, b'(')).or_else(|| self.simple_type(arrow + 1))
    }

    fn attribute(&self, at: usize) -> Option<usize> {
        match (self.kind(at)?, self.text(at)) {
            (
                TokenKind::Number | TokenKind::String | TokenKind::HashName | TokenKind::Attribute,
                _,
            ) => Some(at + 1),
            (TokenKind::Symbol, _) => Some(self.symbol_path(at)),
            (_, b"true" | b"false" | b"unit") => Some(at + 1),
            (_, b"-") => (self.kind(at + 1)? == TokenKind::Number).then_some(at + 2),
            (_, b"[" | b"{") => self.list[at].group_end,
            (_, b"loc") => self.group(at + 1, b'('),
            (_, b"distinct") => self.group(self.group(at + 1, b'[')?, b'<'),
            (_, word) if starts_attribute(word) => self.group(at + 1, b'<'),
            _ => self.end_of(&Item::Type, at),
        }
    }

    fn symbol_path(&self, at: usize) -> usize {
        let mut end = at + 1;
        while self.is(end, ":")
            && self.is(end + 1, ":")
            && self.kind(end + 2) == Some(TokenKind::Symbol)
        {
            end += 3;
        }
        end
    }
}
