//! A misspelt operation in a pattern. Under `-NOT` it can never fail.

use std::collections::{BTreeSet, HashMap};

use mlir_dialects::{Dialects, UnknownName, closest};
use tree_sitter_mlir::Diagnostic;
use tree_sitter_mlir::lexer::{self, TokenKind, is_word_byte};

use super::{Test, warning};
use crate::lit::{CheckKind, Purpose, Word};

/// Each costs a look at every name in the file's code.
const MAX_SUSPECTS: usize = 256;

/// The places where the patterns spell one name.
#[derive(Default)]
struct Spellings {
    wanted: Vec<Word>,
    forbidden: Vec<Word>,
}

pub fn check(test: &Test<'_>, dialects: &Dialects, faults: &mut Vec<Diagnostic>) {
    let mut by_name = HashMap::<&str, Spellings>::new();
    for directive in &test.checks {
        for word in directive.words(test.text) {
            if !word.may_be_operation(test.text) {
                continue;
            }
            let spellings = by_name.entry(test.slice(&word.range)).or_default();
            let before = test.text[directive.body.start..word.range.start].trim_ascii_end();
            let after = test.text[word.range.end..directive.body.end].trim_ascii_start();
            // Anywhere else it may be the key of an attribute, or a file's name.
            let starts_statement = matches!(
                before,
                [] | [.., b'=' | b'}'] | [b'"'] | [.., b'=', b' ', b'"']
            );
            if !starts_statement
                || after.starts_with(b"=")
                || test.text.get(word.range.end) == Some(&b':')
            {
                continue;
            }
            if directive.purpose == Purpose::Check(CheckKind::Not) {
                spellings.forbidden.push(word);
            } else {
                spellings.wanted.push(word);
            }
        }
    }
    let spelled = Vec::from_iter(by_name.keys().copied());
    // A test that passes proves that a name which it wants exists, and a slip is seldom made twice.
    by_name.retain(|_, it| it.wanted.len() <= 1 && it.wanted.is_empty() != it.forbidden.is_empty());
    if by_name.is_empty() {
        return;
    }
    let in_code = dotted_names(test.text);
    let mut suspects = Vec::from_iter(by_name.iter().filter(|it| !in_code.contains(it.0)));
    // A pattern may spell a type or an attribute without its sigil.
    let is_known = |name: &str| {
        (["", "!", "#"].iter()).any(|sigil| dialects.known(&format!("{sigil}{name}")).is_some())
    };
    suspects.retain(|(name, _)| !is_known(name));
    suspects.sort_by_key(|(name, _)| *name);
    for (name, spellings) in suspects.into_iter().take(MAX_SUSPECTS) {
        let Some(meant) = meant_by(name, spellings, &in_code, dialects) else {
            continue;
        };
        let dialect = meant.split('.').next().unwrap_or_default();
        // A pattern may spell just a part of a name.
        let mut names = dialects.names_in(dialect);
        names.extend(in_code.iter().chain(&spelled).filter(|it| *it != name));
        let consequences = [
            (&spellings.wanted, ""),
            (&spellings.forbidden, ", so this line can never fail"),
        ];
        for (words, consequence) in consequences {
            for word in words {
                if names.iter().any(|it| word.fits(test.text, it.as_bytes())) {
                    continue;
                }
                let message =
                    format!("no operation `{name}` is known{consequence}; did you mean `{meant}`?");
                let fault = warning(word.range.clone(), message);
                faults.push(fault.with_replacement(word.range.clone(), meant));
            }
        }
    }
}

/// The words with a dot that the code has, also within strings.
fn dotted_names(text: &[u8]) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for token in lexer::tokens(text, 0) {
        if !matches!(token.kind, TokenKind::Comment | TokenKind::Number) {
            let words = text[token.range].split(|byte| !is_word_byte(*byte));
            let words = words.filter(|word| word.contains(&b'.'));
            names.extend(words.filter_map(|word| str::from_utf8(word).ok()));
        }
    }
    names
}

/// The operation that `name`, which is neither known nor in the code, is a slip away from.
fn meant_by<'a>(
    name: &str,
    spellings: &Spellings,
    in_code: &BTreeSet<&'a str>,
    dialects: &'a Dialects,
) -> Option<&'a str> {
    let is_only_forbidden = spellings.wanted.is_empty();
    match dialects.judge_unknown(name) {
        UnknownName::Misspelt(meant) if !meant.details.is_guessed => return Some(meant.name()),
        UnknownName::Misspelt(meant) if is_only_forbidden => return Some(meant.name()),
        _ => {}
    }
    // Definitions that are missing, or of another version, prove little. Two operations often differ in
    // a letter, as `addi` and `addf` do, but not in the order of their letters or in a doubled one.
    let known = dialects
        .suggestion(name)
        .or_else(|| dialects.with_mended_dialect(name));
    let candidates = in_code.iter().copied().chain(known.map(|it| it.name()));
    closest(name, 1, candidates).filter(|meant| letters(meant) == letters(name))
}

/// The bytes of a name in order of value, with one for each that is doubled.
fn letters(name: &str) -> Vec<u8> {
    let mut bytes = name.as_bytes().to_vec();
    bytes.dedup_by(|a, b| a == b && a.is_ascii_alphabetic());
    bytes.sort_unstable();
    bytes
}
