//! Spacing as MLIR's printer writes it, and for TableGen as MLIR's `.td` files have it.
//! It needs no dialect, no disk and no thread.
//!
//! ```
//! let formatted = mlir_format::format(b"  %c=arith.addi %a,%b:i32\n", &Default::default())?;
//! assert_eq!(formatted.text, b"%c = arith.addi %a, %b : i32\n");
//! # Ok::<(), mlir_format::Error>(())
//! ```
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each module sees only those above it.

mod ranges;
mod words;

mod comments;
mod gaps;
mod outline;
mod seen;

mod context;

mod indent;
mod page;
mod spacing;

mod layout;

mod tablegen;

use std::ops::Range;

use tree_sitter_mlir::{Diagnostic, Document, DocumentError, Edit};

use comments::Comments;
pub use comments::Pins;
use outline::Outline;
pub use tablegen::format_tablegen;

/// Recovery from a syntax error weighs bytes and lines, so new spacing can move what it skips.
const MAX_ROUNDS: usize = 4;

/// The little that can be chosen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Spaces for each level.
    pub indent_width: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { indent_width: 2 }
    }
}

/// Why a text was not formatted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It could not be parsed.
    #[error(transparent)]
    Document(#[from] DocumentError),
    /// The result would differ in more than spacing, on this line from 1.
    #[error("formatting would change a token on line {0}")]
    TokensDiffer(usize),
}

/// A text after formatting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Formatted<'a> {
    original: &'a [u8],
    /// The whole new text.
    pub text: Vec<u8>,
    /// The syntax errors, placed in the original text. Their operations are as they were.
    pub faults: Vec<Diagnostic>,
    find_edits: fn(&[u8], &[u8]) -> Vec<Edit>,
}

impl Formatted<'_> {
    /// Whether the text differs from the original.
    pub fn is_changed(&self) -> bool {
        self.text != self.original
    }

    /// The least edits that make the new text from the original, in order. Each changes only blanks.
    pub fn edits(&self) -> Vec<Edit> {
        (self.find_edits)(self.original, &self.text)
    }

    /// Those of the [`edits`](Self::edits) that lie on the lines of `range`.
    pub fn edits_within(&self, range: Range<usize>) -> Vec<Edit> {
        let lines = ranges::whole_lines(self.original, range);
        let mut edits = self.edits();
        edits.retain(|edit| self.lies_on(edit, &lines));
        edits
    }

    /// Takes back every change outside `runs`, which are runs of whole lines, in order and apart.
    pub fn keep_only(&mut self, runs: &[Range<usize>]) {
        let (mut text, mut copied) = (Vec::with_capacity(self.text.len()), 0);
        for edit in self.edits() {
            let started = runs.partition_point(|run| run.start <= edit.range.start);
            if started > 0 && self.lies_on(&edit, &runs[started - 1]) {
                text.extend_from_slice(&self.original[copied..edit.range.start]);
                text.extend_from_slice(edit.text.as_bytes());
                copied = edit.range.end;
            }
        }
        text.extend_from_slice(&self.original[copied..]);
        self.text = text;
    }

    fn lies_on(&self, edit: &Edit, lines: &Range<usize>) -> bool {
        let is_last_line = lines.end == self.original.len();
        lines.start <= edit.range.start
            && edit.range.end <= lines.end
            && (edit.range.start < lines.end || is_last_line)
    }
}

/// Formats one module, or several that `// -----` lines part.
///
/// # Errors
///
/// See [`Error`].
pub fn format<'a>(text: &'a [u8], options: &Options) -> Result<Formatted<'a>, Error> {
    format_sections(text, ranges::between_markers(text), options, &|_| {
        Pins::default()
    })
}

/// Formats each of `sections`, which are in order and apart, as a module. The rest stays as it is.
/// `pins` says what else of a text must stay.
///
/// # Errors
///
/// See [`Error`].
pub fn format_sections<'a>(
    original: &'a [u8],
    mut sections: Vec<Range<usize>>,
    options: &Options,
    pins: &dyn Fn(&[u8]) -> Pins,
) -> Result<Formatted<'a>, Error> {
    let mut faults = Vec::new();
    let mut text = round(original, &mut sections, options, pins, Some(&mut faults))?;
    if !faults.is_empty() && text != original {
        text = settled(text, sections, options, pins)?.unwrap_or_else(|| original.to_vec());
    }
    if let Some(at) = gaps::first_changed_token(original, &text) {
        let line = memchr::memchr_iter(b'\n', &original[..at]).count() + 1;
        return Err(Error::TokensDiffer(line));
    }
    Ok(Formatted {
        original,
        text,
        faults,
        find_edits: gaps::edits,
    })
}

fn settled(
    mut text: Vec<u8>,
    mut sections: Vec<Range<usize>>,
    options: &Options,
    pins: &dyn Fn(&[u8]) -> Pins,
) -> Result<Option<Vec<u8>>, Error> {
    for _ in 1..MAX_ROUNDS {
        let next = round(&text, &mut sections, options, pins, None)?;
        if next == text {
            return Ok(Some(text));
        }
        text = next;
    }
    Ok(None)
}

/// Formats once, and moves `sections` to their places in the result.
fn round(
    text: &[u8],
    sections: &mut [Range<usize>],
    options: &Options,
    pins: &dyn Fn(&[u8]) -> Pins,
    mut faults: Option<&mut Vec<Diagnostic>>,
) -> Result<Vec<u8>, Error> {
    let comments = Comments::of(text, pins(text));
    let mut out = Vec::with_capacity(text.len() + text.len() / 16);
    let mut copied = 0;
    for section in sections {
        out.extend_from_slice(&text[copied..section.start]);
        let document = Document::parse(&text[section.clone()])?;
        if let Some(faults) = &mut faults {
            faults.extend(syntax_errors(&document, section.start));
        }
        let outline = Outline::of(&document, section.start);
        let start = out.len();
        layout::write(
            text,
            section.clone(),
            &outline,
            &comments,
            options,
            &mut out,
        );
        copied = section.end;
        *section = start..out.len();
    }
    out.extend_from_slice(&text[copied..]);
    Ok(out)
}

fn syntax_errors(document: &Document, offset: usize) -> Vec<Diagnostic> {
    if !document.tree().root_node().has_error() {
        return Vec::new();
    }
    let moved = |fault: Diagnostic| fault.moved(|range| offset + range.start..offset + range.end);
    document.syntax_errors().into_iter().map(moved).collect()
}
