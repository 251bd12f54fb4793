//! Files, and the way back from the preprocessed text to them.
//!
//! An `include` or a directive may stand between any two tokens, so the preprocessor joins the
//! active parts of all files into one text, and later layers see only that.

mod lexical;
mod preprocess;

use std::io;
use std::path::Path;
use std::sync::Arc;

use mlir_source::Files;

pub use preprocess::{Includes, preprocess};

use crate::diagnostic::{Diagnostic, File, Location, Note};
use crate::fault::{Fault, Span};
use crate::limits;

/// Reads a file, or enough of a vast one for the preprocessor to refuse it. A byte that is not UTF-8,
/// as in a Latin-1 comment, becomes U+FFFD.
pub fn read(files: &Files, path: &Path) -> io::Result<String> {
    let bytes = files.read(path, limits::SOURCE_BYTES + 1)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// One reading of a file.
struct Inclusion {
    file: Arc<File>,
    included_at: Option<Span>,
}

/// A run of preprocessed text that was copied from one place.
struct Segment {
    start: u32,
    inclusion: u32,
    file_offset: u32,
}

pub struct Sources {
    inclusions: Vec<Inclusion>,
    segments: Vec<Segment>,
}

impl Sources {
    pub fn new(path: &Path, text: String) -> Self {
        let root = Inclusion {
            file: File::new(path, text),
            included_at: None,
        };
        let first = Segment {
            start: 0,
            inclusion: 0,
            file_offset: 0,
        };
        Self {
            inclusions: vec![root],
            segments: vec![first],
        }
    }

    /// The inclusion and the offset in its file.
    fn origin(&self, offset: u32) -> (usize, usize) {
        let after = self.segments.partition_point(|run| run.start <= offset);
        let run = &self.segments[after - 1];
        let file_offset = run.file_offset + (offset - run.start);
        (run.inclusion as usize, file_offset as usize)
    }

    /// The text of one token as it was written.
    pub fn original(&self, token: Span) -> &str {
        let ((inclusion, start), (_, last)) =
            (self.origin(token.start), self.origin(token.end - 1));
        &self.inclusions[inclusion].file.text[start..=last]
    }

    pub fn locate(&self, span: Span) -> Location {
        let (inclusion, start) = self.origin(span.start);
        let (last_inclusion, last) = self.origin(span.end.saturating_sub(1));
        let file = Arc::clone(&self.inclusions[inclusion].file);
        let is_whole = span.start < span.end && last_inclusion == inclusion;
        let end = if is_whole { last + 1 } else { start };
        let length = file.text.len();
        Location {
            span: start.min(length)..end.min(length),
            file,
        }
    }

    /// The string of each `include`, and the start of its file.
    pub fn includes(&self) -> impl Iterator<Item = (Location, Location)> {
        self.inclusions.iter().filter_map(|inclusion| {
            let (file, span) = (Arc::clone(&inclusion.file), 0..0);
            Some((self.locate(inclusion.included_at?), Location { file, span }))
        })
    }

    pub fn diagnose(&self, fault: &Fault) -> Diagnostic {
        let span = fault.span.unwrap_or_default();
        let includer = |span: &Span| self.inclusions[self.origin(span.start).0].included_at;
        let includes = std::iter::successors(includer(&span), includer)
            .map(|span| ("included from here".to_owned(), span));
        let notes = fault.notes.iter().cloned().chain(includes);
        Diagnostic {
            message: fault.message.clone(),
            is_limit: fault.is_limit,
            location: self.locate(span),
            notes: notes
                .map(|(message, span)| Note {
                    message,
                    location: self.locate(span),
                })
                .collect(),
        }
    }
}
