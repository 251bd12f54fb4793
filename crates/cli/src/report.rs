//! Diagnostics, as a compiler prints them. The text is styled; `terminal::tell` strips that if need be.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use mlir_edit::Warning;
use mlir_source::Positions;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::terminal::{printable, printable_line, printable_path};

/// How much of a long line is quoted on each side of a place, and of the place itself.
const CONTEXT_BYTES: usize = 1000;

/// Only so many faults are printed for people from one file; the rest are counted.
pub const MAX_SHOWN: usize = 1000;

/// Finds lines and columns in one text. It is fastest when asked in order.
pub struct Source<'a> {
    path: &'a Path,
    text: &'a [u8],
    positions: Positions<'a>,
}

/// A message about a range of a [`Source`], with all that is needed to print it.
pub struct Remark {
    code: Option<Code>,
    message: String,
    path: String,
    line: usize,
    column: usize,
    excerpt: String,
    span: Range<usize>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: &'a [u8]) -> Self {
        let positions = Positions::new(text);
        Self {
            path,
            text,
            positions,
        }
    }

    /// The line and the column in characters, both from 1.
    pub fn position(&mut self, offset: usize) -> (usize, usize) {
        self.positions.of(offset)
    }

    pub fn remark(&mut self, range: Range<usize>, message: &str) -> Remark {
        let (line, column) = self.position(range.start.min(self.text.len()));
        let (before, rest) = self.text.split_at(self.positions.offset());
        let before = &before[before.len().saturating_sub(CONTEXT_BYTES)..];
        let before = before
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let rest = &rest[..rest.len().min(2 * CONTEXT_BYTES)];
        let rest = rest
            .split(|byte| b"\r\n".contains(byte))
            .next()
            .unwrap_or_default();
        let (inside, after) = rest.split_at(range.len().min(rest.len()));

        let [before, inside, after] = [before, inside, after]
            .map(|part| printable(&String::from_utf8_lossy(part)).replace('\u{feff}', ""));
        Remark {
            code: None,
            message: printable_line(message),
            path: printable_path(self.path),
            line,
            column,
            span: before.len()..before.len() + inside.len(),
            excerpt: before + &inside + &after,
        }
    }
}

impl Remark {
    pub fn with_code(self, code: Code) -> Self {
        Self {
            code: Some(code),
            ..self
        }
    }

    fn group<'a>(&'a self, level: Level<'a>) -> Group<'a> {
        let title = level.primary_title(&self.message);
        let group = Group::with_title(
            self.code
                .iter()
                .fold(title, |title, code| title.id(code.name())),
        );
        self.shown_in(group)
    }

    fn shown_in<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        let snippet = Snippet::source(&self.excerpt)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.span.clone()));
        if self.excerpt[..self.span.start].chars().count() + 1 == self.column {
            return group.element(snippet.path(&self.path));
        }
        // The library would count the column from the start of the excerpt.
        let origin = Origin::path(&self.path)
            .line(self.line)
            .char_column(self.column);
        group.element(origin).element(snippet)
    }
}

/// `remark` at `level`, then each of `notes`.
pub fn render(level: Level<'_>, remark: &Remark, notes: &[Remark]) -> String {
    let mut groups = vec![remark.group(level)];
    groups.extend(notes.iter().map(|note| note.group(Level::NOTE)));
    Renderer::styled().render(&groups) + "\n\n"
}

/// The first of `faults` in the file at `path`, and a count of the rest.
pub fn diagnostics(level: Level<'_>, path: &Path, text: &[u8], faults: &[Diagnostic]) -> String {
    let (mut source, mut out) = (Source::new(path, text), String::new());
    for fault in faults.iter().take(MAX_SHOWN) {
        let remark = source.remark(fault.range.clone(), &fault.message);
        let notes: Vec<_> = (fault.related.iter())
            .map(|related| source.remark(related.range.clone(), &related.message))
            .collect();
        out += &render(level.clone(), &remark.with_code(fault.code), &notes);
    }
    if faults.len() > MAX_SHOWN {
        out += &placeless(level, &format!("and {} more", faults.len() - MAX_SHOWN));
    }
    out
}

/// The first of an edit's `warnings` for the file at `path`. Neighbours with one message share it.
pub fn warnings(path: &Path, text: &[u8], warnings: &[Warning]) -> String {
    let (mut source, mut out) = (Source::new(path, text), String::new());
    for alike in warnings[..warnings.len().min(MAX_SHOWN)].chunk_by(|a, b| a.message == b.message) {
        let remarks = Vec::from_iter(
            alike
                .iter()
                .map(|it| source.remark(it.range.clone(), &it.message)),
        );
        let mut group = remarks[0].group(Level::WARNING);
        for remark in &remarks[1..] {
            group = remark.shown_in(group);
        }
        out += &(Renderer::styled().render(&[group]) + "\n\n");
    }
    if warnings.len() > MAX_SHOWN {
        out += &warning(&format!("and {} more", warnings.len() - MAX_SHOWN));
    }
    out
}

fn placeless(level: Level<'_>, message: &str) -> String {
    let title = level.primary_title(printable_line(message));
    Renderer::styled().render(&[Group::with_title(title)]) + "\n"
}

/// An error that has no place in a text.
pub fn failure(error: &anyhow::Error) -> String {
    placeless(Level::ERROR, &format!("{error:#}"))
}

pub fn unchecked(message: &str) -> String {
    placeless(Level::WARNING.with_name("warning[unchecked]"), message)
}

pub fn warning(message: &str) -> String {
    placeless(Level::WARNING, message)
}
