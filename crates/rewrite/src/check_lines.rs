//! The comments of a test that spell IR.

use std::ops::Range;

use memchr::{memchr_iter, memmem};
use tree_sitter_mlir::Edit;
use tree_sitter_mlir::lexer::{self, TokenKind, is_word_byte};

const SUFFIXES: [&[u8]; 8] = [
    b"", b"-NEXT", b"-SAME", b"-NOT", b"-DAG", b"-LABEL", b"-EMPTY", b"-COUNT-",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A pattern for FileCheck.
    Check,
    /// What an `expected-error` and its kin expect.
    Diagnostic,
    Run,
}

/// The text of each comment that is not prose, from after its directive.
pub fn directives<'t>(
    text: &'t [u8],
    prefixes: &'t [String],
) -> impl Iterator<Item = (Purpose, Range<usize>)> + 't {
    let comments = lexer::tokens(text, 0).filter(|token| token.kind == TokenKind::Comment);
    comments.filter_map(move |lexer::Token { range, .. }| {
        let comment = &text[range.clone()];
        let found = memchr_iter(b':', comment).find_map(|colon| {
            let head = comment[..colon]
                .strip_suffix(b"{LITERAL}")
                .unwrap_or(&comment[..colon]);
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
            let name = &head[head.len() - head.iter().rev().take_while(is_name).count()..];
            let has_prefix = |prefix: &String| {
                name.strip_prefix(prefix.as_bytes()).is_some_and(|suffix| {
                    let digits = suffix
                        .iter()
                        .rev()
                        .take_while(|byte| byte.is_ascii_digit())
                        .count();
                    SUFFIXES.contains(&suffix) || suffix[..suffix.len() - digits] == *b"-COUNT-"
                })
            };
            match name {
                b"RUN" | b"DEFINE" | b"REDEFINE" => Some(Some((Purpose::Run, colon + 1))),
                b"COM" => Some(None),
                _ => prefixes
                    .iter()
                    .any(has_prefix)
                    .then_some(Some((Purpose::Check, colon + 1))),
            }
        });
        let expected = || Some((Purpose::Diagnostic, memmem::find(comment, b"expected-")?));
        let (purpose, start) = found
            .unwrap_or_else(|| expected().filter(|_| memmem::find(comment, b"{{").is_some()))?;
        Some((purpose, range.start + start..range.end))
    })
}

/// The edits that rename a symbol, written with its `@`, in the FileCheck lines of `text`.
pub fn rename_symbol_in_checks(
    text: &[u8],
    prefixes: &[String],
    old: &str,
    new: &str,
) -> Vec<Edit> {
    let quoted = |symbol: &str| format!("sym_name = \"{}\"", symbol[1..].trim_matches('"'));
    let spellings = [(old.to_owned(), new.to_owned()), (quoted(old), quoted(new))];
    let mut edits = Vec::new();
    for (_, line) in directives(text, prefixes).filter(|(purpose, _)| *purpose == Purpose::Check) {
        for (old, new) in &spellings {
            let places = memmem::find_iter(&text[line.clone()], old)
                .map(|at| line.start + at..line.start + at + old.len());
            // `[[@LINE]]` is FileCheck's own, and `@f{{.*}}` may be the start of a longer name.
            let is_whole = |range: &Range<usize>| {
                let rest = &text[range.end..line.end];
                !rest.first().is_some_and(|byte| is_word_byte(*byte))
                    && !rest.starts_with(b"{{")
                    && !text[..range.start].ends_with(b"[[")
                    || (old.ends_with('"'))
            };
            edits.extend(places.filter(is_whole).map(|range| Edit {
                range,
                text: new.clone(),
            }));
        }
    }
    edits.sort_by_key(|edit| edit.range.start);
    edits
}
