//! The comments of a test that a tool reads: FileCheck's patterns, expected diagnostics and RUN lines.

use std::ops::Range;

use memchr::{memchr_iter, memmem};
use tree_sitter_mlir::lexer::{self, TokenKind, is_word_byte};

use super::check_prefixes;

/// What follows the prefix of a FileCheck line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckKind {
    /// Nothing does.
    Plain,
    /// `-NEXT`
    Next,
    /// `-SAME`
    Same,
    /// `-NOT`
    Not,
    /// `-DAG`
    Dag,
    /// `-LABEL`
    Label,
    /// `-EMPTY`
    Empty,
    /// `-COUNT-3`
    Count,
}

/// Who reads a [`Directive`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// FileCheck, as a pattern.
    Check(CheckKind),
    /// `-verify-diagnostics`, as an `expected-error` or one of its kin.
    Diagnostic,
    /// lit, as a `RUN`, `DEFINE` or `REDEFINE` line.
    Run,
}

/// One comment that is not prose.
#[derive(Clone, Debug)]
pub struct Directive {
    /// Who reads it.
    pub purpose: Purpose,
    /// The bytes of its prefix, such as `CHECK`, `RUN` or `expected`.
    pub prefix: Range<usize>,
    /// The bytes of its pattern, its message or its command, without the blanks around them.
    pub body: Range<usize>,
    /// `{{` and `[[` in its body are plain text.
    is_literal: bool,
}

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

    /// The byte before it in `text`, such as a sigil.
    pub fn previous(&self, text: &[u8]) -> u8 {
        text[self.range.start - 1]
    }
}

impl Directive {
    /// Whether it is a FileCheck line of any kind.
    pub fn is_check(&self) -> bool {
        matches!(self.purpose, Purpose::Check(_))
    }

    /// The stretches of its body, in order. `text` is the file.
    pub fn parts(&self, text: &[u8]) -> Vec<(PartKind, Range<usize>)> {
        let (mut parts, end) = (Vec::new(), self.body.end);
        let (mut start, mut at) = (self.body.start, self.body.start);
        while at < end && !self.is_literal {
            let rest = &text[at..end];
            let found = match rest {
                [b'{', b'{', inside @ ..] => memmem::find(inside, b"}}"),
                [b'[', b'[', b'[', ..] => {
                    at += 1;
                    continue;
                }
                [b'[', b'[', inside @ ..] if self.is_check() => variable_length(inside),
                _ => {
                    at += 1;
                    continue;
                }
            };
            let Some(length) = found else {
                break;
            };
            parts.push((PartKind::Literal, start..at));
            let inside = at + 2..at + 2 + length;
            let colon = memchr::memchr(b':', &text[inside.clone()]);
            parts.push(match colon {
                _ if rest[0] == b'{' => (PartKind::Regex, inside.clone()),
                Some(colon) if rest[2] != b'#' => {
                    (PartKind::Regex, inside.start + colon + 1..inside.end)
                }
                _ => (PartKind::Variable, inside.clone()),
            });
            (start, at) = (inside.end + 2, inside.end + 2);
        }
        parts.push((PartKind::Literal, start..end));
        parts.retain(|(_, range)| !range.is_empty());
        parts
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

/// Every directive of a file, in order. FileCheck lines count only under the prefixes that it runs with.
pub fn directives(text: &[u8]) -> Vec<Directive> {
    if memmem::find(text, b"//").is_none() {
        return Vec::new();
    }
    let prefixes = check_prefixes(text);
    let comments = lexer::tokens(text, 0).filter(|token| token.kind == TokenKind::Comment);
    Vec::from_iter(comments.filter_map(|comment| directive_in(text, comment.range, &prefixes)))
}

fn directive_in(text: &[u8], comment: Range<usize>, prefixes: &[String]) -> Option<Directive> {
    for colon in memchr_iter(b':', &text[comment.clone()]).map(|at| comment.start + at) {
        let before = &text[comment.start..colon];
        let head = before.strip_suffix(b"{LITERAL}").unwrap_or(before);
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
        let name = &head[head.len() - head.iter().rev().take_while(is_name).count()..];
        let (purpose, prefix_length) = match name {
            b"RUN" | b"DEFINE" | b"REDEFINE" => (Purpose::Run, name.len()),
            b"COM" => return None,
            _ => match prefixes.iter().find_map(|prefix| check_named(name, prefix)) {
                Some(found) => found,
                None => continue,
            },
        };
        let start = comment.start + head.len() - name.len();
        return Some(Directive {
            purpose,
            prefix: start..start + prefix_length,
            body: trimmed(text, colon + 1..comment.end),
            is_literal: purpose == Purpose::Run || head.len() < before.len(),
        });
    }
    let start = comment.start + memmem::find(&text[comment.clone()], b"expected-")?;
    let open = start + memmem::find(&text[start..comment.end], b"{{")?;
    let close =
        memmem::rfind(&text[open + 2..comment.end], b"}}").map_or(comment.end, |at| open + 2 + at);
    Some(Directive {
        purpose: Purpose::Diagnostic,
        prefix: start..start + "expected".len(),
        body: open + 2..close,
        is_literal: memmem::find(&text[start..open], b"-re ").is_none()
            && memmem::find(&text[start..open + 1], b"-re@").is_none()
            && !text[..open].ends_with(b"-re"),
    })
}

/// What a line with this `name` is under `prefix`, and the length of the prefix.
fn check_named(name: &[u8], prefix: &str) -> Option<(Purpose, usize)> {
    let kind = match name.strip_prefix(prefix.as_bytes())? {
        b"" => CheckKind::Plain,
        b"-NEXT" => CheckKind::Next,
        b"-SAME" => CheckKind::Same,
        b"-NOT" => CheckKind::Not,
        b"-DAG" => CheckKind::Dag,
        b"-LABEL" => CheckKind::Label,
        b"-EMPTY" => CheckKind::Empty,
        suffix
            if suffix
                .strip_prefix(b"-COUNT-")?
                .iter()
                .all(u8::is_ascii_digit) =>
        {
            CheckKind::Count
        }
        _ => return None,
    };
    Some((Purpose::Check(kind), prefix.len()))
}

fn trimmed(text: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_ascii_start().len();
    start..start + text[start..range.end].trim_ascii_end().len()
}
