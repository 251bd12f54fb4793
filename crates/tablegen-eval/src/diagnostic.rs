//! Messages and their places, as data.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Why there are no records.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file that was asked for could not be read.
    #[error("cannot read {}", path.display())]
    Read {
        /// The path as it was given.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The input has a fault.
    #[error("{diagnostic}")]
    Invalid {
        /// The first fault.
        diagnostic: Box<Diagnostic>,
        /// The messages of the `dump` statements that ran before it.
        dumps: Vec<Diagnostic>,
    },
}

/// A message about a place in the input. Its text may quote the input, control characters too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, or what a `dump` said.
    pub message: String,
    /// Where.
    pub location: Location,
    /// How evaluation got there: instantiations, then includes, each from the innermost out.
    pub notes: Vec<Note>,
    /// Whether the input was refused as past a limit, so that it may be valid.
    pub is_limit: bool,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)?;
        self.notes
            .iter()
            .try_for_each(|note| write!(f, "\n{}: note: {}", note.location, note.message))
    }
}

/// A further place that explains a [`Diagnostic`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Note {
    /// What this place has to do with it.
    pub message: String,
    /// Where.
    pub location: Location,
}

impl Note {
    /// Makes a note about a place.
    pub fn new(location: Location, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { message, location }
    }
}

#[derive(Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    pub text: String,
    line_ends: OnceLock<Vec<usize>>,
}

impl File {
    pub fn new(path: &Path, text: String) -> Arc<Self> {
        Arc::new(Self {
            path: path.to_owned(),
            text,
            line_ends: OnceLock::new(),
        })
    }
}

/// A range of bytes in a source file. It displays as `path:line`.
#[derive(Clone)]
pub struct Location {
    pub(crate) file: Arc<File>,
    pub(crate) span: Range<usize>,
}

impl Location {
    /// The start of a file that holds `text`.
    pub fn start_of(path: &Path, text: String) -> Self {
        Self {
            file: File::new(path, text),
            span: 0..0,
        }
    }

    /// Another range of the same file.
    #[must_use]
    pub fn with_span(&self, span: Range<usize>) -> Self {
        Self {
            file: Arc::clone(&self.file),
            span,
        }
    }

    /// The file's path, as it was given or found.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The whole text of the file.
    pub fn source(&self) -> &str {
        &self.file.text
    }

    /// The byte range within [`source`](Self::source).
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line on which the range starts, counted from 1.
    pub fn line(&self) -> usize {
        let line_ends = self
            .file
            .line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', self.source().as_bytes()).collect());
        line_ends.partition_point(|&end| end < self.span.start) + 1
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path().display(), self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:?}", self.path().display(), self.span)
    }
}
