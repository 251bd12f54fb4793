//! The lists of types in an operation's text.

use std::ops::Range;

use mlir_rewrite::tokens::{self, Token, extent, group_end};
use tree_sitter_mlir::lexer::TokenKind;

/// The places of the items between the brackets that open at `open`, and the index after those.
pub fn items_in(tokens: &[Token<'_>], open: usize) -> Option<(Vec<Range<usize>>, usize)> {
    let end = group_end(tokens, open)?;
    let items = tokens::split(tokens.get(open + 1..end - 1)?, ",");
    Some((items.into_iter().map(extent).collect(), end))
}

/// The index after the type that starts at `start`, unless that is a function type.
pub fn type_end(tokens: &[Token<'_>], start: usize) -> Option<usize> {
    if !matches!(
        tokens.get(start)?.kind,
        TokenKind::Word | TokenKind::BangName
    ) {
        return None;
    }
    match tokens.get(start + 1) {
        Some(next) if next.is("<") => group_end(tokens, start + 1),
        _ => Some(start + 1),
    }
}

/// The indices of the tokens that no bracket holds. An opening bracket is among them.
pub fn outermost(tokens: &[Token<'_>]) -> Vec<usize> {
    let (mut indices, mut depth) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        if depth <= 0 {
            indices.push(index);
        }
        depth += token.nesting(tokens.get(index + 1));
    }
    indices
}

/// `-> T` or `-> (T, U)`. Where there is no arrow, it has no items and an empty range.
pub struct Results {
    /// From the end of the token before the arrow.
    pub range: Range<usize>,
    pub items: Vec<Range<usize>>,
}

impl Results {
    /// What stands at the index `at`, which is above 0.
    pub fn at(tokens: &[Token<'_>], at: usize) -> Option<Self> {
        let start = tokens[at - 1].end();
        if !tokens.get(at).is_some_and(|it| it.is("->")) {
            return Some(Self {
                range: start..start,
                items: Vec::new(),
            });
        }
        let (items, end) = if tokens.get(at + 1)?.is("(") {
            items_in(tokens, at + 1)?
        } else {
            let end = type_end(tokens, at + 1)?;
            (Vec::from([extent(&tokens[at + 1..end])]), end)
        };
        Some(Self {
            range: start..tokens[end - 1].end(),
            items,
        })
    }
}

/// ` -> T` or ` -> (T, U)`.
pub fn arrow_to(types: &[String]) -> String {
    match types {
        [only] if !only.starts_with('(') && !only.ends_with(['}', ')']) => format!(" -> {only}"),
        _ => format!(" -> ({})", types.join(", ")),
    }
}

/// `(T, U) -> V`, or the same after a function's name.
pub struct Signature {
    /// With the parentheses.
    pub input_range: Range<usize>,
    pub inputs: Vec<Range<usize>>,
    pub results: Results,
}

impl Signature {
    /// The one whose parenthesis is at the index `open`.
    pub fn at(tokens: &[Token<'_>], open: usize) -> Option<Self> {
        if !tokens.get(open)?.is("(") {
            return None;
        }
        let (inputs, end) = items_in(tokens, open)?;
        Some(Self {
            input_range: extent(&tokens[open..end]),
            inputs,
            results: Results::at(tokens, end)?,
        })
    }

    /// The one after the last `:` of an operation's header, as in the generic form.
    pub fn trailing(header: &[Token<'_>]) -> Option<Self> {
        let colon = outermost(header)
            .into_iter()
            .rfind(|&at| header[at].is(":"))?;
        Self::at(header, colon + 1).filter(|it| !it.results.range.is_empty())
    }

    pub fn range(&self) -> Range<usize> {
        self.input_range.start..self.results.range.end
    }
}
