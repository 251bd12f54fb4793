//! Reading a replacement.

use std::ops::Range;

use tree_sitter_mlir::lexer::TokenKind;

use crate::header::{Header, Item, Tokens, starts_operation};
use crate::pattern::{
    HoleName, Pattern, PatternError, error, read_tokens, split_name, split_results,
};
use crate::text::lossy;
use crate::tokens::{self, Token, extent, group_end};

#[derive(Clone, Debug)]
pub enum Fragment {
    Text(String),
    Hole(Box<str>),
    /// A value that the replacement names or nests, by its index in [`Replacement::locals`].
    Local(usize),
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// Without the `=`.
    pub results: Vec<Fragment>,
    pub body: Vec<Fragment>,
    pub is_generic: bool,
    pub has_types: bool,
    pub has_location: bool,
    /// For the generic form.
    pub operands: Vec<Fragment>,
}

#[derive(Clone, Debug, Default)]
pub struct Replacement {
    /// In order, each nested operation before its user.
    pub statements: Vec<Statement>,
    /// What takes the place of the results. If there is none, the last statement gives them.
    pub values: Vec<Fragment>,
    /// The name that each new value would like.
    pub locals: Vec<String>,
}

impl Replacement {
    pub fn parse(text: &str, pattern: &Pattern) -> Result<Self, PatternError> {
        let tokens = read_tokens(text)?;
        for token in &tokens {
            if HoleName::of(token).is_some_and(|hole| !pattern.holes.contains(&hole)) {
                return error(
                    token.range(),
                    format!(
                        "the pattern has no hole `{}` to fill this with",
                        lossy(token.text)
                    ),
                );
            }
        }
        let mut replacement = Self::default();
        let statements = statements(&tokens, text);
        for (at, statement) in statements.iter().enumerate() {
            let is_value = |token: &Token<'_>| {
                token.kind == TokenKind::Value || matches!(token.text, [b'$', ..] | b",")
            };
            if at + 1 == statements.len() && statement.iter().all(is_value) {
                let values = statement.iter().filter(|token| !token.is(","));
                replacement.values = values.map(|token| replacement.fragment(token)).collect();
            } else {
                replacement.add(statement, None, text)?;
            }
        }
        Ok(replacement)
    }

    fn fragment(&self, token: &Token<'_>) -> Fragment {
        let local = self.locals.iter().rposition(|name| token.is(name));
        match (token.hole_name(), local) {
            (Some(name), _) => Fragment::Hole(name.into()),
            (None, Some(index)) => Fragment::Local(index),
            (None, None) => Fragment::Text(lossy(token.text)),
        }
    }

    /// Adds an operation, after those that it nests. One that is nested itself has a `result`.
    fn add(
        &mut self,
        tokens: Tokens<'_, '_>,
        result: Option<usize>,
        text: &str,
    ) -> Result<(), PatternError> {
        let (results, operation) = split_results(tokens);
        let (name, rest) = split_name(operation, extent(tokens).end)?;
        if name.contains(['*', '?']) {
            return error(
                extent(&operation[..operation.len() - rest.len()]),
                "a replacement needs a whole name",
            );
        }
        let mut nested = Vec::new();
        let body = self.fragments(operation, text, &mut nested)?;
        let header = Header::of(rest, true);
        let mut nested = nested.into_iter();
        let operands = header.items.iter().filter_map(|item| match item {
            Item::Hole(token, _) | Item::Value([token, ..]) => Some(self.fragment(token)),
            Item::Nested(_) => nested.next().map(Fragment::Local),
            _ => None,
        });
        let operands = operands.collect();
        let named = results
            .iter()
            .filter(|token| token.kind == TokenKind::Value);
        self.locals.extend(named.map(|token| lossy(token.text)));
        let results = match result {
            Some(local) => vec![Fragment::Local(local)],
            None => self.fragments(results, text, &mut Vec::new())?,
        };
        let is_constant = |item: &Item<'_, '_>| matches!(item, Item::Literal([only]) if only.is("true") || only.is("false"));
        self.statements.push(Statement {
            results,
            body,
            is_generic: operation[0].kind == TokenKind::String,
            has_types: !header.types.is_empty()
                || matches!(&header.items[..], [only] if is_constant(only)),
            has_location: !header.location.is_empty(),
            operands,
        });
        Ok(())
    }

    fn fragments(
        &mut self,
        tokens: Tokens<'_, '_>,
        text: &str,
        nested: &mut Vec<usize>,
    ) -> Result<Vec<Fragment>, PatternError> {
        let (mut fragments, mut at, mut copied) = (Vec::new(), 0, extent(tokens).start);
        while let Some(token) = tokens.get(at) {
            fragments.push(Fragment::Text(text[copied..token.start].to_owned()));
            let is_nested = token.is("(") && starts_operation(&tokens[at + 1..]);
            let end = is_nested.then(|| group_end(tokens, at)).flatten();
            if let Some(end) = end {
                let local = self.locals.len();
                self.locals.push("%new".to_owned());
                self.add(&tokens[at + 1..end - 1], Some(local), text)?;
                nested.push(local);
                // In `@f(arith.constant 1)` the brackets are also the call's.
                let is_list = at > 0
                    && copied == token.start
                    && !matches!(tokens[at - 1].text, b"(" | b"[" | b",");
                let bracket =
                    |text: &str| Fragment::Text(if is_list { text } else { "" }.to_owned());
                fragments.extend([bracket("("), Fragment::Local(local), bracket(")")]);
            } else {
                fragments.push(self.fragment(token));
            }
            at = end.unwrap_or(at + 1);
            copied = tokens[at - 1].end();
        }
        Ok(fragments)
    }
}

/// Operations are parted by `;`, or by a line break outside brackets.
fn statements<'t, 'a>(tokens: Tokens<'t, 'a>, text: &str) -> Vec<Tokens<'t, 'a>> {
    let mut statements = Vec::new();
    for part in tokens::split(tokens, ";") {
        let (mut start, mut depth) = (0, 0);
        for (at, pair) in part.windows(2).enumerate() {
            depth += pair[0].nesting(Some(&pair[1]));
            let gap: Range<usize> = pair[0].end()..pair[1].start;
            let goes_on = matches!(pair[0].text, b"," | b":" | b"=" | b"->")
                || matches!(pair[1].kind, TokenKind::Mark | TokenKind::Open);
            if depth == 0 && text[gap].contains('\n') && !goes_on {
                statements.push(&part[start..=at]);
                start = at + 1;
            }
        }
        statements.push(&part[start..]);
    }
    statements
}
