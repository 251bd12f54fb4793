//! Faults, and finding the text that each is about.

use std::ops::Range;

use tablegen_eval::{Location, Record};

use crate::format::FormatError;

/// A fault in the record of an operation, a type, an attribute, an enum, an interface, a pass or a
/// rewrite pattern.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DefinitionFault {
    /// The file, and the field or the record in it.
    pub location: Location,
    /// The bytes at fault in that file. In a format, they are inside the string.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// The name of the record. A fault in a class that it inherits lies elsewhere.
    pub record: Location,
    /// Whether `mlir-tblgen` is certain to refuse it. Otherwise it is likely to fail in the C++
    /// compiler or at run time, or only some versions refuse it.
    pub is_refused: bool,
}

/// Where in a record a fault is.
#[derive(Clone, Copy)]
pub enum At<'a> {
    Record,
    Field(&'a str),
    /// A word in the value of a field, after so many others like it. `$` may start the word.
    Word(&'a str, &'a str, usize),
}

/// The faults of one record.
pub struct Report<'a> {
    pub record: Record<'a>,
    pub faults: Vec<DefinitionFault>,
}

fn spelling(location: &Location) -> &str {
    location.source().get(location.span()).unwrap_or("")
}

fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Where `word` stands in the text from `start`, outside comments and code, before the statement ends.
/// A string counts as a word with its quotes.
fn find(source: &str, start: usize, word: &str, mut skipped: usize) -> Option<Range<usize>> {
    let (mut at, mut depth) = (start, 0);
    loop {
        let rest = source.get(at..)?;
        let through = |end: &str| Some(1 + rest[1..].find(end)? + end.len());
        let length = match rest.as_bytes() {
            [] | [b';', ..] => return None,
            [b'}', ..] if depth <= 1 => return None,
            [b'/', b'/', ..] => through("\n")?,
            [b'/', b'*', ..] => through("*/")?,
            [b'[', b'{', ..] => through("}]")?,
            [b'"', ..] => {
                let mut is_escaped = false;
                2 + rest[1..].find(|c| {
                    let closes = c == '"' && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    closes
                })?
            }
            _ if rest.starts_with(|c| c == '$' || is_word_part(c)) => {
                rest.len() - rest[1..].trim_start_matches(is_word_part).len()
            }
            [first, ..] => {
                depth += i32::from(*first == b'{') - i32::from(*first == b'}');
                rest.chars().next()?.len_utf8()
            }
        };
        if rest[..length] == *word {
            if skipped == 0 {
                return Some(at..at + length);
            }
            skipped -= 1;
        }
        at += length;
    }
}

impl Report<'_> {
    fn locate(&self, at: At<'_>) -> Location {
        let own = self.record.location();
        let of_field = |field| self.record.field_location(field);
        match at {
            At::Record => own,
            At::Field(field) => of_field(field).unwrap_or(own),
            At::Word(field, word, skipped) => {
                // A value that is passed to a class is written in the record's header.
                let field = of_field(field).unwrap_or_else(|| own.clone());
                let in_field = find(field.source(), field.span().start, word, skipped)
                    .filter(|found| found.end <= field.span().end);
                let in_header = || find(own.source(), own.span().start, word, skipped);
                (in_field.map(|span| field.with_span(span)))
                    .or_else(|| Some(own.with_span(in_header()?)))
                    .unwrap_or(field)
            }
        }
    }

    fn add(&mut self, location: Location, message: String, is_refused: bool) {
        self.faults.push(DefinitionFault {
            range: location.span(),
            location,
            message,
            record: self.record.location(),
            is_refused,
        });
    }

    /// Notes what `mlir-tblgen` refuses.
    pub fn error(&mut self, at: At<'_>, message: impl Into<String>) {
        self.add(self.locate(at), message.into(), true);
    }

    /// Notes what is likely to fail later.
    pub fn warning(&mut self, at: At<'_>, message: impl Into<String>) {
        self.add(self.locate(at), message.into(), false);
    }

    pub fn has_error(&self) -> bool {
        self.faults.iter().any(|fault| fault.is_refused)
    }

    pub fn format_errors(&mut self, format: &str, errors: Vec<FormatError>) {
        let holds_format = |it: &Location| spelling(it).contains(format);
        let mut field = self.locate(At::Field("assemblyFormat"));
        if !errors.is_empty() && !holds_format(&field) {
            // It may be passed to a class, in the record's header.
            let quoted = format!("\"{format}\"");
            field = self.locate(At::Word("assemblyFormat", &quoted, 0));
        }
        // A format that is put together from pieces has no one place.
        let start = spelling(&field)
            .find(format)
            .map(|at| field.span().start + at);
        for error in errors {
            self.add(field.clone(), error.message, true);
            if let (Some(start), Some(fault)) = (start, self.faults.last_mut()) {
                fault.range = start + error.range.start..start + error.range.end;
            }
        }
    }
}
