//! The comments of a test that a tool reads: FileCheck's patterns, expected diagnostics and RUN lines.

use std::ops::Range;

use memchr::{memchr_iter, memmem};
use tree_sitter_mlir::lexer::{self, TokenKind};

use super::{check_prefixes, expected};
use crate::lines::lines_with;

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

impl CheckKind {
    /// Each kind with what spells it after the prefix. A number follows `-COUNT-`.
    pub const SUFFIXES: [(Self, &'static str); 8] = [
        (Self::Plain, ""),
        (Self::Next, "-NEXT"),
        (Self::Same, "-SAME"),
        (Self::Label, "-LABEL"),
        (Self::Not, "-NOT"),
        (Self::Dag, "-DAG"),
        (Self::Empty, "-EMPTY"),
        (Self::Count, "-COUNT-"),
    ];

    /// The kind that `suffix` spells.
    pub(crate) fn of(suffix: &[u8]) -> Option<Self> {
        if let Some(count) = suffix.strip_prefix(b"-COUNT-") {
            return count.iter().all(u8::is_ascii_digit).then_some(Self::Count);
        }
        let mut kinds = Self::SUFFIXES.into_iter();
        Some(kinds.find(|(_, it)| it.as_bytes() == suffix)?.0)
    }

    /// Whether it matches only at a place that the line before it fixes.
    pub fn follows_on(self) -> bool {
        matches!(self, Self::Next | Self::Same | Self::Empty)
    }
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
    /// The bytes of its comment, from the `//`.
    pub comment: Range<usize>,
    /// The bytes of its prefix, such as `CHECK`, `RUN` or `expected`.
    pub prefix: Range<usize>,
    /// The bytes of its pattern, its message or its command, without the blanks around them.
    pub body: Range<usize>,
    /// `{{` and `[[` in its body are plain text.
    pub(super) is_literal: bool,
}

impl Directive {
    /// Whether it is a FileCheck line of any kind.
    pub fn is_check(&self) -> bool {
        matches!(self.purpose, Purpose::Check(_))
    }

    /// The number in `expected-error @+2`.
    pub fn distance(&self, text: &[u8]) -> Option<isize> {
        expected::distance(&text[self.prefix.end + 1..self.comment.end])
    }

    /// The bytes of its prefix and its suffix, such as `CHECK-NEXT`.
    pub fn name(&self, text: &[u8]) -> Range<usize> {
        let rest = text[self.prefix.end..].iter();
        self.prefix.start..self.prefix.end + rest.take_while(|it| is_name_byte(**it)).count()
    }
}

/// Every directive of a file, in order. FileCheck lines count only under the prefixes that it runs with.
pub fn directives(text: &[u8]) -> Vec<Directive> {
    directives_under(text, &check_prefixes(text))
}

/// As [`directives`], where FileCheck runs with these `prefixes`.
pub fn directives_under(text: &[u8], prefixes: &[String]) -> Vec<Directive> {
    if memmem::find(text, b"//").is_none() {
        return Vec::new();
    }
    Vec::from_iter(comments(text).filter_map(|comment| directive_in(text, comment, prefixes)))
}

/// The directives on some whole `lines` of a file.
pub fn directives_on(text: &[u8], lines: Range<usize>) -> Vec<Directive> {
    let prefixes = check_prefixes(text);
    let mut found = Vec::new();
    for (line, _) in lines_with(&text[lines.clone()], b"//") {
        let start = lines.start + line.start;
        for comment in comments(&text[start..lines.start + line.end]) {
            found.extend(directive_in(
                text,
                start + comment.start..start + comment.end,
                &prefixes,
            ));
        }
    }
    found
}

/// The bytes of each comment of a file.
pub fn comments(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let tokens = lexer::tokens(text, 0).filter(|token| token.kind == TokenKind::Comment);
    tokens.map(|token| token.range)
}

/// Whether the name of a directive may have this byte.
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_".contains(&byte)
}

/// The directive in one comment of `text`, where FileCheck runs with these `prefixes`.
pub fn directive_in(text: &[u8], comment: Range<usize>, prefixes: &[String]) -> Option<Directive> {
    for colon in memchr_iter(b':', &text[comment.clone()]).map(|at| comment.start + at) {
        let before = &text[comment.start..colon];
        let head = before.strip_suffix(b"{LITERAL}").unwrap_or(before);
        let is_name = |byte: &&u8| is_name_byte(**byte);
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
            comment: comment.clone(),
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
        comment,
        prefix: start..start + "expected".len(),
        body: open + 2..close,
        is_literal: memmem::find(&text[start..open], b"-re ").is_none()
            && memmem::find(&text[start..open + 1], b"-re@").is_none()
            && !text[..open].ends_with(b"-re"),
    })
}

/// What a line with this `name` is under `prefix`, and the length of the prefix.
fn check_named(name: &[u8], prefix: &str) -> Option<(Purpose, usize)> {
    let kind = CheckKind::of(name.strip_prefix(prefix.as_bytes())?)?;
    Some((Purpose::Check(kind), prefix.len()))
}

fn trimmed(text: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_ascii_start().len();
    start..start + text[start..range.end].trim_ascii_end().len()
}
