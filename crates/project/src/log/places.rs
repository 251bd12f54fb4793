//! The locations that `--mlir-pretty-debuginfo` prints, such as `in.mlir:3:5`. MLIR cannot read them back.
//!
//! Nothing marks where one starts, but the printer puts one at the end of every operation and every
//! argument. So they are read backwards from those ends.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use tree_sitter_mlir::lexer::{self, Token, TokenKind};

use crate::lines::{blank, lines};

/// How far back a place may start. It keeps the time linear on a long line.
const MAX_PLACE_BYTES: usize = 1 << 14;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A place without brackets or quotes. Only a path from the root is taken to have blanks in it.
static PLAIN_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u) ((/[^"%<>(){}=,:\n]*|[^ "\n]+):\d+(:\d+( to \d*:\d+)?)?|#loc\d*|\[unknown\])$"#,
    )
});
static PLACE_INSIDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\S:\d|#loc|\[unknown\]|""#));
/// An attribute whose value is a place.
static PLACE_AS_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)"(?:[^"\\]|\\.)*"|( = (?:[^ "]+:\d+:\d+|#loc\d*|\[unknown\]))[,}]"#)
});

/// Where the bracket opens that `text` ends by closing.
fn opening(text: &[u8], open: u8) -> Option<usize> {
    let (close, mut depth) = (*text.last()?, 0);
    text.iter().rposition(|&byte| {
        depth += i32::from(byte == close) - i32::from(byte == open);
        depth == 0
    })
}

fn string_start(text: &[u8]) -> Option<usize> {
    let inside = text.strip_suffix(b"\"")?;
    inside.iter().rposition(|&byte| byte == b'"')
}

/// Where the place starts that `text` ends with, if that is no chain of callers.
fn single_place(text: &[u8]) -> Option<usize> {
    if let Some(found) = PLAIN_PLACE.find(text) {
        return Some(found.start() + 1);
    }
    let start = match text.last()? {
        b'"' => string_start(text)?,
        b')' => string_start(&text[..opening(text, b'(')?])?,
        b']' => {
            let list = opening(text, b'[')?;
            if !PLACE_INSIDE.is_match(&text[list..]) {
                return None;
            }
            if text[..list].ends_with(b">") {
                opening(&text[..list], b'<')?
            } else {
                list
            }
        }
        _ => return None,
    };
    text[..start].ends_with(b" ").then_some(start)
}

/// The place that `text[range]` ends with.
fn last_place(text: &[u8], range: Range<usize>) -> Option<Range<usize>> {
    let from = range.start.max(range.end.saturating_sub(MAX_PLACE_BYTES));
    let tail = text[from..range.end].trim_ascii_end();
    let mut start = single_place(tail)?;
    while let Some(before) = tail[..start].strip_suffix(b" at ") {
        start = single_place(before.trim_ascii_end()).unwrap_or(before.len());
    }
    Some(from + start..range.end)
}

/// Whether the outermost operation ends in a place.
fn has_pretty_places(text: &[u8]) -> bool {
    lines(text, 0).any(|line| {
        let code = text[line.clone()].trim_ascii_end();
        match code {
            [] | [b' ' | b'\t' | b'/' | b'#' | b'!', ..] => false,
            [b'}', ..] if last_place(code, 0..code.len()).is_some_and(|it| it.start == 2) => true,
            _ => PLAIN_PLACE.is_match(code),
        }
    })
}

/// The stretches of a line that may end in a place: each `%name: type`, each `%name` before a `=`, and
/// the line up to its comment.
fn items(text: &[u8], line: Range<usize>) -> Vec<Range<usize>> {
    let tokens: Vec<Token> = lexer::tokens(&text[..line.end], line.start).collect();
    let mut items = Vec::new();
    // For the line and each open bracket, where its current item's value ends, if it has one.
    let mut values = vec![None];
    let mut end = line.end;
    for token in &tokens {
        let word = &text[token.range.clone()];
        let is_close = token.kind == TokenKind::Close || word == b">";
        if is_close || word == b"," || word == b"=" {
            let value = values.last_mut().and_then(Option::take);
            if let Some(start) = value
                && (word == b"=") != (text[start] == b':')
            {
                items.push(start..token.range.start);
            }
        }
        if is_close && values.len() > 1 {
            values.pop();
        } else if token.kind == TokenKind::Open || word == b"<" {
            values.push(None);
        } else if token.kind == TokenKind::Value {
            values.pop();
            values.push(Some(token.range.end));
        } else if token.kind == TokenKind::Comment && text[..token.range.start].ends_with(b" ") {
            end = token.range.start;
        }
    }
    items.push(line.start..end);
    items
}

/// Blanks the places in one dump, if it was printed with pretty ones.
pub fn blank_pretty_places(text: &mut [u8]) {
    if !has_pretty_places(text) {
        return;
    }
    let mut places = Vec::new();
    let mut lines = lines(text, 0).peekable();
    while let Some(mut line) = lines.next() {
        // A caller may get a line of its own, even in the middle of a list of arguments.
        while let Some(next) = lines.next_if(|next| text[next.clone()].starts_with(b" at ")) {
            line.end = next.end;
        }
        let code = &text[line.clone()];
        if code.starts_with(b"#loc") {
            places.push(line);
            continue;
        }
        if matches!(code, [b'#' | b'!' | b'/', ..]) {
            continue;
        }
        for found in PLACE_AS_VALUE.captures_iter(code) {
            let value = found.get(1);
            places.extend(value.map(|it| line.start + it.start()..line.start + it.end()));
        }
        let items = items(text, line).into_iter();
        places.extend(items.filter_map(|item| last_place(text, item)));
    }
    drop(lines);
    for place in places {
        blank(&mut text[place]);
    }
}
