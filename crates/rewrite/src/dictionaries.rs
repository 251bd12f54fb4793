//! One spelling for a dictionary, whatever the order and the quoting of its keys.

use std::borrow::Cow;

use tree_sitter_mlir::lexer::{TokenKind, is_word_byte};

use crate::tokens::{self, Token, group_end};

/// Dictionaries that are nested deeper stay as they are, so that time stays linear.
const MAX_DEPTH: usize = 16;

/// `tokens` with each dictionary as MLIR prints it. Those in a dialect's body stay as they are.
pub fn sorted<'t, 'a>(tokens: &'t [Token<'a>]) -> Cow<'t, [Token<'a>]> {
    if !tokens.iter().any(|token| token.is("{")) {
        return tokens.into();
    }
    let mut out = Vec::with_capacity(tokens.len());
    add_sorted(tokens, 0, &mut out);
    out.into()
}

fn add_sorted<'a>(tokens: &[Token<'a>], depth: usize, out: &mut Vec<Token<'a>>) {
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let previous = at.checked_sub(1).map(|at| &tokens[at]);
        let is_body = token.is("<")
            && previous
                .is_some_and(|it| matches!(it.kind, TokenKind::BangName | TokenKind::HashName));
        if !is_body && !token.is("{") {
            out.push(token);
            at += 1;
            continue;
        }
        let Some(end) = group_end(tokens, at) else {
            return out.extend_from_slice(&tokens[at..]);
        };
        let group = &tokens[at..end];
        if is_body || depth == MAX_DEPTH || !add_dictionary(group, previous, depth, out) {
            out.extend_from_slice(group);
        }
        at = end;
    }
}

/// Adds nothing, and says so, if the braces of `group` may hold something else.
fn add_dictionary<'a>(
    group: &[Token<'a>],
    previous: Option<&Token<'a>>,
    depth: usize,
    out: &mut Vec<Token<'a>>,
) -> bool {
    let mut entries = tokens::split(&group[1..group.len() - 1], ",");
    let is_entry = |entry: &&[Token<'_>]| {
        matches!(entry[0].kind, TokenKind::Word | TokenKind::String)
            && entry[0].hole_name().is_none()
            && entry.get(1).is_none_or(|next| next.is("="))
    };
    // After a dialect's keyword, bare names may be a list whose order counts.
    let may_be_list = entries.iter().all(|entry| entry.len() == 1)
        && previous.is_none_or(|it| it.kind == TokenKind::Word && !it.is("attributes"));
    if may_be_list || !entries.iter().all(is_entry) {
        return false;
    }
    entries.sort_by_key(|entry| bare(entry[0]).text);
    out.push(group[0]);
    for (index, entry) in entries.into_iter().enumerate() {
        if index > 0 {
            out.push(Token {
                kind: TokenKind::Mark,
                text: b",",
                start: entry[0].start,
            });
        }
        out.push(bare(entry[0]));
        if !matches!(entry, [_, _, value] if value.is("unit")) {
            add_sorted(&entry[1..], depth + 1, out);
        }
    }
    out.push(group[group.len() - 1]);
    true
}

/// A key without the quotes that it does not need.
fn bare(key: Token<'_>) -> Token<'_> {
    match key.text {
        [b'"', text @ .., b'"']
            if text
                .first()
                .is_some_and(|it| it.is_ascii_alphabetic() || *it == b'_')
                && text.iter().all(|byte| is_word_byte(*byte)) =>
        {
            Token {
                kind: TokenKind::Word,
                text,
                start: key.start,
            }
        }
        _ => key,
    }
}
