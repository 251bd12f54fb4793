//! What the body of a directive is made of: plain text, regular expressions and variables.

use std::ops::Range;

use memchr::{memchr, memmem};
use tree_sitter_mlir::lexer::is_word_byte;

use super::directives::{Directive, Purpose};

/// What a stretch of a pattern is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// It matches itself.
    Literal,
    /// What `{{…}}` holds, or what follows the colon of `[[NAME:…]]`.
    Regex,
    /// What `[[NAME]]` or `[[#…]]` holds.
    Variable,
}

/// A run of the bytes that a bare name may have, in a directive's body.
#[derive(Clone, Debug)]
pub struct Word {
    /// Its bytes.
    pub range: Range<usize>,
    /// The pattern does not say what comes before it, so it may be the end of a longer name.
    pub is_open_before: bool,
    /// The pattern does not say what comes after it, so it may be the start of a longer name.
    pub is_open_after: bool,
    /// It stands in a regular expression.
    pub is_in_regex: bool,
}

impl Word {
    /// Whether this word of `text` matches `name`, or the part of it that it may stand for.
    pub fn fits(&self, text: &[u8], name: &[u8]) -> bool {
        let word = &text[self.range.clone()];
        match (self.is_open_before, self.is_open_after) {
            (false, false) => name == word,
            (false, true) => name.starts_with(word),
            (true, false) => name.ends_with(word),
            (true, true) => memmem::find(name, word).is_some(),
        }
    }

    /// Whether it is spelled as an operation's full name is, with no sigil before it.
    pub fn may_be_operation(&self, text: &[u8]) -> bool {
        let word = &text[self.range.clone()];
        !self.is_in_regex
            && word[0].is_ascii_alphabetic()
            && word.contains(&b'.')
            && !b"%@^#!-/".contains(&self.previous(text))
    }

    /// The byte before it in `text`, such as a sigil.
    pub fn previous(&self, text: &[u8]) -> u8 {
        text[self.range.start - 1]
    }
}

/// One mention of a FileCheck variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// The bytes of its name, with any `$`.
    pub range: Range<usize>,
    /// Whether it gets a value here.
    pub is_definition: bool,
}

/// A `{{…}}` or a `[[…]]`.
#[derive(Clone, Debug)]
pub struct Hole {
    /// Whether its brackets are braces.
    pub is_regex: bool,
    /// The bytes between its brackets. If it is not closed, they reach to the end of the body.
    pub inside: Range<usize>,
    /// Whether it is closed.
    pub is_closed: bool,
}

impl Hole {
    /// The name in `[[NAME]]` or `[[NAME:…]]`, which may be malformed.
    pub fn name(&self, text: &[u8]) -> Option<Range<usize>> {
        let inside = &text[self.inside.clone()];
        if self.is_regex || matches!(inside, [b'#' | b'@', ..]) {
            return None;
        }
        let length = memchr(b':', inside).unwrap_or(inside.len());
        Some(self.inside.start..self.inside.start + length)
    }

    /// The bytes of its regular expression.
    pub fn regex(&self, text: &[u8]) -> Option<Range<usize>> {
        if self.is_regex {
            return Some(self.inside.clone());
        }
        let name = self.name(text).filter(|name| *name != self.inside)?;
        Some(name.end + 1..self.inside.end)
    }
}

impl Directive {
    /// The holes of its body, in order. `text` is the file.
    pub fn holes(&self, text: &[u8]) -> Vec<Hole> {
        let (mut holes, mut at, end) = (Vec::new(), self.body.start, self.body.end);
        while at < end && !self.is_literal {
            let length = match &text[at..end] {
                [b'{', b'{', inside @ ..] => memmem::find(inside, b"}}"),
                [b'[', b'[', inside @ ..] if self.is_check() && !inside.starts_with(b"[") => {
                    variable_length(inside)
                }
                _ => {
                    at += 1;
                    continue;
                }
            };
            let inside = at + 2..length.map_or(end, |length| at + 2 + length);
            holes.push(Hole {
                is_regex: text[at] == b'{',
                inside: inside.clone(),
                is_closed: length.is_some(),
            });
            at = inside.end + 2;
        }
        holes
    }

    /// The stretches of its body, in order.
    pub fn parts(&self, text: &[u8]) -> Vec<(PartKind, Range<usize>)> {
        let (mut parts, mut start) = (Vec::new(), self.body.start);
        for hole in self.holes(text).iter().filter(|hole| hole.is_closed) {
            parts.push((PartKind::Literal, start..hole.inside.start - 2));
            parts.push(match hole.regex(text) {
                Some(regex) => (PartKind::Regex, regex),
                None => (PartKind::Variable, hole.inside.clone()),
            });
            start = hole.inside.end + 2;
        }
        parts.push((PartKind::Literal, start..self.body.end));
        parts.retain(|(_, range)| !range.is_empty());
        parts
    }

    /// The variables that it mentions, in the order in which FileCheck takes them.
    pub fn variables(&self, text: &[u8]) -> Vec<Variable> {
        let mut variables = Vec::new();
        for hole in self.holes(text) {
            if hole.is_regex || !hole.is_closed {
                continue;
            }
            match hole.name(text) {
                None => variables.extend(numeric_variables(text, hole.inside)),
                Some(range) if is_variable_name(&text[range.clone()]) => {
                    variables.push(Variable {
                        is_definition: range != hole.inside,
                        range,
                    });
                }
                Some(_) => {}
            }
        }
        variables
    }

    /// The words of its body, in order, but for the names of variables.
    pub fn words(&self, text: &[u8]) -> Vec<Word> {
        let mut words = Vec::new();
        for (kind, part) in self.parts(text) {
            if kind == PartKind::Variable {
                continue;
            }
            let (is_in_regex, mut start) = (kind == PartKind::Regex, part.start);
            let is_pattern = self.purpose != Purpose::Run;
            for run in text[part.clone()].chunk_by(|a, b| is_word_byte(*a) == is_word_byte(*b)) {
                let mut range = start..start + run.len();
                start = range.end;
                // The dot of `.*` is no part of the name before it.
                if is_in_regex && run.ends_with(b".") {
                    range.end -= 1;
                }
                if is_word_byte(run[0]) && !range.is_empty() {
                    words.push(Word {
                        is_open_before: (is_in_regex && text[range.start - 1] != b'@')
                            || (is_pattern && range.start == part.start),
                        is_open_after: is_in_regex || (is_pattern && range.end == part.end),
                        is_in_regex,
                        range,
                    });
                }
            }
        }
        words
    }
}

/// The names in what `[[#…]]` holds, such as `%x,NEXT:LAST+1`.
fn numeric_variables(text: &[u8], inside: Range<usize>) -> Vec<Variable> {
    let colon = memchr(b':', &text[inside.clone()]).map(|at| inside.start + at);
    let (mut variables, mut start) = (Vec::new(), inside.start);
    let is_part = |byte: &u8| is_variable_byte(*byte) || b"%@.".contains(byte);
    for run in text[inside].chunk_by(|a, b| is_part(a) == is_part(b)) {
        let range = start..start + run.len();
        start = range.end;
        // The `x` of `%#x` is a format, and a name before a bracket is a function.
        let is_format = text[..range.start].ends_with(b"%#");
        let is_function = text[range.end..].trim_ascii_start().starts_with(b"(");
        if is_variable_name(run) && !is_format && !is_function {
            variables.push(Variable {
                is_definition: colon.is_some_and(|colon| range.start < colon),
                range,
            });
        }
    }
    // The expression is worked out before the name gets its value.
    variables.sort_by_key(|variable| variable.is_definition);
    variables
}

/// Whether a variable's name may have this byte.
pub fn is_variable_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$".contains(&byte)
}

/// Whether FileCheck takes this as a variable's name. With a `$` it outlives a label.
pub fn is_variable_name(name: &[u8]) -> bool {
    let bare = name.strip_prefix(b"$").unwrap_or(name);
    bare.first().is_some_and(|first| !first.is_ascii_digit())
        && bare.iter().all(|it| is_variable_byte(*it) && *it != b'$')
}

/// The length of what a `[[` holds. Its regular expression may have brackets of its own.
fn variable_length(inside: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match inside.get(at..)? {
            [] => return None,
            [b']', b']', ..] if depth == 0 => return Some(at),
            [b'\\', ..] => at += 1,
            [b'[', ..] => depth += 1,
            [b']', ..] => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
}
