//! Puts the first syntax error into words.
//!
//! A tree shows how the parser recovered, not where it failed or what it wanted. Its log has the
//! place, and trying tokens there tells what would have fitted. Each try reuses the tree.

use std::sync::{Arc, OnceLock};

use tree_sitter::{InputEdit, Node, Parser, Point, Tree};

use crate::fault::{Fault, Span};

const QUOTED_CHARACTERS: usize = 40;

/// Tokens that stand for all that may start something, from the widest such class.
const CLASSES: [(&str, &str); 7] = [
    ("def", "a statement"),
    ("let", "a field, `let`, `defvar`, `assert`, `dump` or `}`"),
    ("true", "a value"),
    ("?", "a record as the dag's operator"),
    ("bit", "a type"),
    ("name", "a name"),
    ("0", "an integer literal"),
];

/// Tokens that may end a construct or continue it.
const PUNCTUATION: [&str; 11] = [";", ",", ":", "=", "(", ")", "]", "}", ">", "then", "in"];

pub fn first_error(parser: &mut Parser, tree: &Tree, text: &str) -> Box<Fault> {
    let point = failure_point(parser, &without_first_error(tree), text).unwrap_or_default();
    let line_start: usize = text
        .split_inclusive('\n')
        .take(point.row)
        .map(str::len)
        .sum();
    let (before, rest) = text
        .split_at_checked(line_start + point.column)
        .unwrap_or(("", text));
    let previous = last_token(before);
    let found = first_token(rest.trim_ascii_start());

    let mut fits = |token: &str| {
        let (text, mut tree) = (format!("{before} {token}"), without_first_error(tree));
        tree.edit(&InputEdit {
            start_byte: before.len(),
            old_end_byte: before.len() + rest.len(),
            new_end_byte: text.len(),
            start_position: point,
            old_end_position: tree.root_node().end_position(),
            new_end_position: Point::new(point.row, point.column + 1 + token.len()),
        });
        failure_point(parser, &tree, &text).is_none_or(|failure| failure > point)
    };
    let message = match common_slip(previous, found) {
        Some(slip) => slip.to_owned(),
        None => mismatch(previous, found, expectation(&mut fits)),
    };
    let end = text.len() - rest.trim_ascii_start().len() + found.len();
    let range = match found {
        "" => before.len() - previous.len()..before.len(),
        _ => end - found.len()..end,
    };
    Fault::new(format!("syntax error: {message}"), Some(Span::new(range)))
}

/// Marks the first error as edited, so that a parse with this tree runs into it again.
fn without_first_error(tree: &Tree) -> Tree {
    let mut cursor = tree.walk();
    let mut error = cursor.node();
    while !error.is_error()
        && let Some(inner) = error.children(&mut cursor).find(Node::has_error)
    {
        error = inner;
    }
    let end = error.end_position();
    let (end_byte, end) = (error.end_byte() + 1, Point::new(end.row, end.column + 1));
    let mut tree = tree.clone();
    tree.edit(&InputEdit {
        start_byte: error.start_byte(),
        old_end_byte: end_byte,
        new_end_byte: end_byte,
        start_position: error.start_position(),
        old_end_position: end,
        new_end_position: end,
    });
    tree
}

/// The end of the last token that the parser accepts before its first failure.
fn failure_point(parser: &mut Parser, old_tree: &Tree, text: &str) -> Option<Point> {
    let failure = Arc::new(OnceLock::new());
    let (found, mut position) = (Arc::clone(&failure), Point::default());
    parser.set_logger(Some(Box::new(move |_, line| {
        if line.starts_with("detect_error") {
            found.get_or_init(|| position);
        } else if line.starts_with("process ")
            && let Some((row, column)) = line
                .split_once("row:")
                .and_then(|(_, at)| at.split_once(", col:"))
        {
            position = Point::new(row.parse().unwrap_or(0), column.parse().unwrap_or(0));
        }
    })));
    parser.parse(text, Some(old_tree));
    parser.set_logger(None);
    failure.get().copied()
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '!')
}

fn first_token(text: &str) -> &str {
    let word = text.len() - text.trim_start_matches(is_word).len();
    &text[..word.max(text.chars().next().map_or(0, char::len_utf8))]
}

fn last_token(text: &str) -> &str {
    let word = text.len() - text.trim_end_matches(is_word).len();
    &text[text.len() - word.max(text.chars().next_back().map_or(0, char::len_utf8))..]
}

fn common_slip(previous: &str, found: &str) -> Option<&'static str> {
    match (previous, found) {
        (",", ")" | ">" | "}") => Some("this list cannot end with a comma"),
        ("}", ";") => Some("no `;` follows a body in braces"),
        ("=" | "," | "(" | "<" | "[", "-" | "+") => {
            Some("a sign must touch the digits of its number")
        }
        ("0", _)
            if found.starts_with(['x', 'b'])
                && found[1..].bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            Some("a hexadecimal or binary number cannot have a sign")
        }
        _ => None,
    }
}

fn expectation(fits: &mut impl FnMut(&str) -> bool) -> Option<String> {
    if let Some((_, class)) = CLASSES.iter().find(|(token, _)| fits(token)) {
        return Some((*class).to_owned());
    }
    let tokens: Vec<_> = PUNCTUATION
        .into_iter()
        .filter(|token| fits(token))
        .map(quote)
        .collect();
    (!tokens.is_empty()).then(|| tokens.join(" or "))
}

fn mismatch(previous: &str, found: &str, expected: Option<String>) -> String {
    let is_reserved = expected.as_deref() == Some("a name")
        && found.starts_with(|first: char| first.is_ascii_lowercase());
    let found = match found {
        "" => "the end of the text".to_owned(),
        "\"" => "a string".to_owned(),
        _ if is_reserved => format!("the keyword {}", quote(found)),
        _ => quote(found),
    };
    let after = match previous {
        "" => String::new(),
        "\"" => " after the string".to_owned(),
        _ => format!(" after {}", quote(previous)),
    };
    match expected {
        Some(expected) => format!("expected {expected}{after}, not {found}"),
        None => format!("did not expect {found}{after}"),
    }
}

fn quote(token: &str) -> String {
    let is_unseen =
        |character: &char| !character.is_ascii_graphic() && !character.is_alphanumeric();
    if let Some(character) = token.chars().next().filter(is_unseen) {
        return format!("the character U+{:04X}", u32::from(character));
    }
    format!(
        "`{}`",
        token.chars().take(QUOTED_CHARACTERS).collect::<String>()
    )
}
