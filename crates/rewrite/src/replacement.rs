//! Reading a replacement.

use std::ops::Range;

use tree_sitter_mlir::lexer::TokenKind;

use crate::header::{Header, Item, Tokens, is_operator, starts_operation};
use crate::pattern::{
    HoleName, Pattern, PatternError, error, read_tokens, split_name, split_results,
};
use crate::text::lossy;
use crate::tokens::{self, Token, extent, group_end};
use crate::wording::{Wording, words};

#[derive(Clone, Debug)]
pub enum Fragment {
    Text(String),
    Hole(Box<str>),
    /// A hole beside an operator, where an expression needs parentheses.
    Term(Box<str>),
    /// A value that the replacement names or nests, by its index in [`Replacement::locals`].
    Local(usize),
    /// An operation in brackets that the pattern has too, by its text. The matched one is used again.
    Matched(String),
}

/// One `key = value` of a statement's dictionaries.
#[derive(Clone, Debug)]
pub struct NewEntry {
    pub key: Vec<u8>,
    pub text: Vec<Fragment>,
    pub is_property: bool,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// Without the `=`.
    pub results: Vec<Fragment>,
    pub name: String,
    /// All of it from its name on.
    pub body: Vec<Fragment>,
    /// What follows its name, up to the dictionaries, the types and the location that end it.
    pub head: Vec<Fragment>,
    pub items: Vec<Vec<Fragment>>,
    /// Those of the dictionaries that end it.
    pub entries: Vec<NewEntry>,
    /// With their `:`.
    pub types: Vec<Fragment>,
    pub location: Vec<Fragment>,
    pub is_generic: bool,
    /// It writes them, or needs none.
    pub has_types: bool,
    pub operands: Vec<Fragment>,
    pub wording: Wording,
}

#[derive(Clone, Debug, Default)]
pub struct Replacement {
    /// In order, each nested operation before its user.
    pub statements: Vec<Statement>,
    /// What takes the place of the results. If there is none, the last statement gives them.
    pub values: Vec<Fragment>,
    /// The name that each new value would like.
    pub locals: Vec<String>,
    /// The texts of the operations that the pattern has in brackets.
    matched: Vec<String>,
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
        let nested = pattern.root.nested_texts();
        let mut replacement = Self {
            matched: nested.into_iter().map(str::to_owned).collect(),
            ..Self::default()
        };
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

    /// The statement that takes over the results, unless their uses go to other values.
    pub fn heir(&self) -> Option<&Statement> {
        if !self.values.is_empty() {
            return None;
        }
        self.statements.last()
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
        if name.contains(['*', '?', '"', '\\', '\n']) {
            return error(
                extent(&operation[..operation.len() - rest.len()]),
                "a replacement needs a whole name",
            );
        }
        let body = self.fragments(operation, text)?;
        let within = |range: Range<usize>| -> Vec<Fragment> {
            let inside = body.iter().filter(|(start, _)| range.contains(start));
            inside.map(|(_, fragment)| fragment.clone()).collect()
        };
        let header = Header::of(rest, true);
        let (mut items, mut operands) = (Vec::new(), Vec::new());
        for (item, range) in header.items.iter().zip(&header.item_ranges) {
            let mut fragments = within(range.clone());
            let is_text =
                |it: &Fragment| matches!(it, Fragment::Text(text) if !text.starts_with('%'));
            if matches!(item, Item::Nested(_)) {
                fragments.retain(|it| !is_text(it));
            }
            if !matches!(item, Item::Literal(_)) {
                operands.extend(fragments.iter().filter(|it| !is_text(it)).cloned());
            }
            items.push(fragments);
        }

        let mut head = extent(&operation[..operation.len() - rest.len()]).end..extent(tokens).end;
        let mut endings = Vec::from_iter(header.dictionaries.iter().map(|it| it.range.clone()));
        endings.extend(header.types_range.clone());
        endings.push(extent(header.location));
        while let Some(ending) = endings.iter().find(|it| it.end == head.end) {
            let before = rest.iter().rfind(|token| token.start < ending.start);
            head.end = before.map_or(head.start, Token::end);
        }
        let ending_entries = header
            .entries
            .iter()
            .filter(|it| it.range.start >= head.end);
        let entries = ending_entries.map(|entry| NewEntry {
            key: entry.key.clone(),
            text: within(entry.range.clone()),
            is_property: entry.is_property,
        });
        let ending_types = header.types_range.clone().filter(|it| it.start >= head.end);

        let named = results
            .iter()
            .filter(|token| token.kind == TokenKind::Value);
        self.locals.extend(named.map(|token| lossy(token.text)));
        let results = match result {
            Some(local) => vec![Fragment::Local(local)],
            None => Vec::from_iter(self.fragments(results, text)?.into_iter().map(|it| it.1)),
        };
        let is_constant = |item: &Item<'_, '_>| matches!(item, Item::Literal([only]) if only.is("true") || only.is("false"));
        self.statements.push(Statement {
            results,
            name,
            body: within(extent(operation)),
            head: within(head.clone()),
            items,
            entries: entries.collect(),
            types: within(ending_types.unwrap_or_default()),
            location: within(extent(header.location)),
            is_generic: operation[0].kind == TokenKind::String,
            has_types: !header.types.is_empty()
                || matches!(&header.items[..], [only] if is_constant(only)),
            operands,
            wording: Wording::of(rest, &header),
        });
        Ok(())
    }

    /// Each with the offset in `text` at which it starts.
    fn fragments(
        &mut self,
        tokens: Tokens<'_, '_>,
        text: &str,
    ) -> Result<Vec<(usize, Fragment)>, PatternError> {
        let (mut fragments, mut at, mut copied) = (Vec::new(), 0, extent(tokens).start);
        while let Some(token) = tokens.get(at) {
            if copied < token.start {
                fragments.push((copied, Fragment::Text(text[copied..token.start].to_owned())));
            }
            let is_nested = token.is("(") && starts_operation(&tokens[at + 1..]);
            let end = is_nested.then(|| group_end(tokens, at)).flatten();
            if let Some(end) = end {
                let value = self.nest(&tokens[at + 1..end - 1], text)?;
                // In `@f(arith.constant 1)` the brackets are also the call's.
                let is_list = at > 0
                    && copied == token.start
                    && !matches!(tokens[at - 1].text, b"(" | b"[" | b",");
                let bracket =
                    |text: &str| Fragment::Text(if is_list { text } else { "" }.to_owned());
                fragments.extend([bracket("("), value, bracket(")")].map(|it| (token.start, it)));
            } else {
                let neighbours = &tokens[at.saturating_sub(1)..tokens.len().min(at + 2)];
                let fragment = match self.fragment(token) {
                    Fragment::Hole(name) if neighbours.iter().any(is_operator) => {
                        Fragment::Term(name)
                    }
                    other => other,
                };
                fragments.push((token.start, fragment));
            }
            at = end.unwrap_or(at + 1);
            copied = tokens[at - 1].end();
        }
        Ok(fragments)
    }

    /// The value that an operation in brackets gives.
    fn nest(&mut self, tokens: Tokens<'_, '_>, text: &str) -> Result<Fragment, PatternError> {
        let spelling = words(tokens);
        if self.matched.contains(&spelling) {
            return Ok(Fragment::Matched(spelling));
        }
        let local = self.locals.len();
        self.locals.push("%new".to_owned());
        self.add(tokens, Some(local), text)?;
        Ok(Fragment::Local(local))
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
