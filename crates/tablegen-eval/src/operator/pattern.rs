//! POSIX extended regular expressions, for `!match` and `!instances`.

use std::collections::hash_map::Entry;
use std::iter::Peekable;
use std::str::Chars;

use regex_lite::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use crate::fault::{Result, fail};
use crate::value::{Heap, Symbol};

const COMPILED_BYTES: usize = 1 << 16;
const WORD_START: &str = "[[:<:]]";
const WORD_END: &str = "[[:>:]]";

/// The patterns compiled so far.
#[derive(Default)]
pub struct Patterns(FxHashMap<Symbol, Regex>);

impl Patterns {
    pub fn is_match(&mut self, heap: &mut Heap, pattern: Symbol, text: Symbol) -> Result<bool> {
        let regex = match self.0.entry(pattern) {
            Entry::Occupied(compiled) => compiled.into_mut(),
            Entry::Vacant(place) => {
                heap.spend(COMPILED_BYTES / 8)?;
                place.insert(compile(&bytewise(heap.text(pattern)))?)
            }
        };
        heap.spend(1 + heap.text(text).len().saturating_mul(regex.as_str().len()) / 8)?;
        Ok(regex.is_match(&bytewise(heap.text(text))))
    }
}

/// LLVM matches bytes, so each byte becomes a character.
fn bytewise(text: &str) -> String {
    text.bytes().map(char::from).collect()
}

fn compile(pattern: &str) -> Result<Regex> {
    if pattern.is_empty() {
        fail!("a regular expression cannot be empty");
    }
    // Each of these would mean something else here than in LLVM.
    let plain = pattern
        .replace(r"\\", "__")
        .replace(r"\(", "_")
        .replace(r"\[", "_")
        .replace("[(", "_")
        .replace(WORD_START, "_")
        .replace(WORD_END, "_");
    let mut unsupported = ["[[.", "[[=", "[:<:]", "[:>:]", "(?"].into_iter();
    if let Some(part) = unsupported.find(|part| plain.contains(part)) {
        fail!("`{part}` is not supported in a regular expression");
    }
    let mut builder = RegexBuilder::new(&translate(pattern));
    match builder
        .dot_matches_new_line(true)
        .size_limit(COMPILED_BYTES)
        .build()
    {
        Ok(regex) => Ok(regex),
        Err(error) => fail!("invalid regular expression `{pattern}`: {error}"),
    }
}

fn push_literal(translated: &mut String, character: char) {
    translated.push_str(&regex_lite::escape(character.encode_utf8(&mut [0; 4])));
}

/// Rewrites a pattern in Rust's syntax, which gives a meaning to more characters.
fn translate(pattern: &str) -> String {
    let mut translated = String::new();
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        let starts = |whole: &str| {
            characters
                .clone()
                .take(whole.len() - 1)
                .eq(whole.chars().skip(1))
        };
        match character {
            '[' if starts(WORD_START) || starts(WORD_END) => {
                let boundary = if starts(WORD_START) {
                    r"\b{start}"
                } else {
                    r"\b{end}"
                };
                translated.push_str(boundary);
                characters.nth(WORD_START.len() - 2);
            }
            // A backreference or a final backslash stays, and is refused.
            '\\' => match characters.next_if(|next| !matches!(next, '1'..='9')) {
                Some(escaped) => push_literal(&mut translated, escaped),
                None => translated.push('\\'),
            },
            '{' if !characters.peek().is_some_and(char::is_ascii_digit) => {
                translated.push_str(r"\{")
            }
            '[' => translate_bracket(&mut characters, &mut translated),
            other => translated.push(other),
        }
    }
    translated
}

fn translate_bracket(characters: &mut Peekable<Chars>, translated: &mut String) {
    translated.push('[');
    translated.extend(characters.next_if_eq(&'^'));
    if characters.next_if_eq(&']').is_some() {
        translated.push_str(r"\]");
    }
    while let Some(character) = characters.next() {
        match character {
            ']' => return translated.push(']'),
            '[' if characters.peek() == Some(&':') => {
                translated.push('[');
                translated.extend(characters.by_ref().take_while(|&next| next != ']'));
                translated.push(']');
            }
            '-' => translated.push('-'),
            other => push_literal(translated, other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::compile;

    #[test]
    fn follows_posix_where_rust_differs() {
        for (pattern, hit, miss) in [
            (r"\d", "d", "1"),
            (r"^[\w]$", "\\", "a"),
            ("[]a]", "]", "b"),
            ("[^]a]", "b", "]"),
            ("[a&&b]", "&", "c"),
            ("[[:digit:]x]", "7", "d"),
            ("a{", "a{", "a"),
            ("^a{2}$", "aa", "a{2}"),
            ("a.b", "a\nb", "ab"),
            ("[[:<:]]b", "a b", "ab"),
            ("a[[:>:]]", "a b", "ab"),
        ] {
            let regex = compile(pattern).unwrap();
            assert!(regex.is_match(hit), "{pattern} on {hit}");
            assert!(!regex.is_match(miss), "{pattern} on {miss}");
        }
    }

    #[test]
    fn refuses_what_it_cannot_match() {
        for pattern in [
            "",
            "[[.a.]]",
            "(?i)a",
            "(",
            "[a",
            "a\\",
            r"(a)\1",
            "((a{200}){200}){200}",
        ] {
            assert!(compile(pattern).is_err(), "{pattern}");
        }
    }
}
