//! Faults as data. Every range counts bytes in the text that was checked.

use std::ops::Range;

use super::Code;
use crate::Edit;

/// How sure and how grave a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// It may be a fault.
    Warning,
    /// It is certainly a fault.
    Error,
}

/// A fault. Its texts may quote the source, control characters too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its kind.
    pub code: Code,
    /// How sure it is.
    pub severity: Severity,
    /// Where it is. It is empty where something is missing.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// Other places in the same text that explain it.
    pub related: Vec<Related>,
    /// A change that would mend it.
    pub fix: Option<Fix>,
}

/// A place that explains a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// Where it is.
    pub range: Range<usize>,
    /// What it has to do with the fault.
    pub message: String,
}

/// A change that mends a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as a menu would say it.
    pub title: String,
    /// In source order.
    pub edits: Vec<Edit>,
}

impl Diagnostic {
    /// A fault that is certain.
    pub fn error(code: Code, range: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Error,
            range,
            message: message.into(),
            related: Vec::new(),
            fix: None,
        }
    }

    /// The same, as a warning unless `is_certain`.
    #[must_use]
    pub fn certain_if(mut self, is_certain: bool) -> Self {
        if !is_certain {
            self.severity = Severity::Warning;
        }
        self
    }

    /// Adds a place that explains it.
    #[must_use]
    pub fn with_related(mut self, range: Range<usize>, message: impl Into<String>) -> Self {
        self.related.push(Related {
            range,
            message: message.into(),
        });
        self
    }

    /// Offers to put `text` in place of `range`.
    #[must_use]
    pub fn with_replacement(mut self, range: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        self.fix = Some(Fix {
            title: format!("Change to `{text}`"),
            edits: vec![Edit { range, text }],
        });
        self
    }

    /// The same fault, with `place` applied to each of its ranges.
    #[must_use]
    pub fn moved(mut self, place: impl Fn(Range<usize>) -> Range<usize>) -> Self {
        let related = self.related.iter_mut().map(|related| &mut related.range);
        let edits = self.fix.iter_mut().flat_map(|fix| &mut fix.edits);
        let ranges = related.chain(edits.map(|edit| &mut edit.range));
        for range in ranges.chain([&mut self.range]) {
            *range = place(range.clone());
        }
        self
    }
}

/// `1 fault`, `2 faults`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
