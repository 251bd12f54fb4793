//! The answers. Every range counts bytes.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlir_edit::Warning;
use mlir_project::Finding;
use tablegen_eval::Location;
use tree_sitter_mlir::{Code, Fix, Severity};

use crate::markup::Markup;

/// A range in the file that was asked about, or in another.
#[derive(Clone, Debug)]
pub struct Place {
    other: Option<OtherFile>,
    /// Its bytes.
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
enum OtherFile {
    TableGen(Location),
    /// Its path and its text.
    Mlir(Arc<(PathBuf, String)>),
}

impl Place {
    pub(crate) fn here(range: Range<usize>) -> Self {
        Self { other: None, range }
    }

    pub(crate) fn elsewhere(location: &Location) -> Self {
        Self {
            other: Some(OtherFile::TableGen(location.clone())),
            range: location.span(),
        }
    }

    pub(crate) fn in_text(file: Arc<(PathBuf, String)>, range: Range<usize>) -> Self {
        let other = Some(OtherFile::Mlir(file));
        Self { other, range }
    }

    /// If it is in another file, that file's path, and the text in which `range` counts.
    pub fn other_file(&self) -> Option<(&Path, &str)> {
        Some(match self.other.as_ref()? {
            OtherFile::TableGen(location) => (location.path(), location.source()),
            OtherFile::Mlir(file) => (&file.0, &file.1),
        })
    }
}

/// Some edits, with what they may break.
#[derive(Clone, Debug)]
pub struct Edited<E> {
    /// What to write where.
    pub edits: Vec<E>,
    /// The lines of the file that the user must look at, in source order.
    pub warnings: Vec<Warning>,
}

impl<E> From<Vec<E>> for Edited<E> {
    fn from(edits: Vec<E>) -> Self {
        let warnings = Vec::new();
        Self { edits, warnings }
    }
}

/// A fault, as `check` reports it.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Its kind.
    pub code: Code,
    /// How sure it is.
    pub severity: Severity,
    /// Where it is.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// Places that explain it.
    pub related: Vec<(Place, String)>,
    /// Changes that would mend it, the likeliest first.
    pub fixes: Vec<Fix>,
}

impl From<Finding> for Problem {
    fn from(finding: Finding) -> Self {
        let fault = finding.diagnostic;
        let here = fault
            .related
            .into_iter()
            .map(|it| (Place::here(it.range), it.message));
        let notes = finding
            .notes
            .into_iter()
            .map(|it| (Place::elsewhere(&it.location), it.message));
        Self {
            code: fault.code,
            severity: fault.severity,
            range: fault.range,
            message: fault.message,
            related: here.chain(notes).collect(),
            fixes: fault.fix.into_iter().collect(),
        }
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An MLIR operation, or a TableGen operator.
    Operation,
    /// A result, or a TableGen variable.
    Variable,
    /// An argument of a block, or a parameter of a class.
    Parameter,
    /// A block.
    Label,
    /// A symbol.
    Function,
    /// A symbol that holds others.
    Module,
    /// A type, or an alias of one.
    Type,
    /// An attribute, an alias of one, or a record.
    Constant,
    /// A class or a multiclass.
    Class,
    /// A field, or an attribute's name.
    Field,
    /// A case of an enum.
    Case,
    /// A keyword.
    Keyword,
    /// A file to include.
    File,
    /// A regular expression in a FileCheck line.
    Regex,
}

impl Kind {
    /// Whether a search through a project lists it.
    pub fn is_global(self) -> bool {
        !matches!(self, Self::Field | Self::Label)
    }
}

/// What is known of the text under the cursor.
#[derive(Clone, Debug)]
pub struct Hover {
    /// That text.
    pub range: Range<usize>,
    /// What is known.
    pub markup: Markup,
}

/// One mention of a name.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// Where it is.
    pub place: Place,
    /// Whether it defines the name.
    pub is_definition: bool,
}

/// What may be written at the cursor. The editor filters it.
#[derive(Clone, Debug, Default)]
pub struct Completions {
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Whether more typing may bring others.
    pub is_partial: bool,
}

impl Completions {
    /// More would take longer to send than to find.
    const MAX_ITEMS: usize = 500;

    /// Keeps the first of each label. Of a long list it keeps those that hold the typed letters.
    pub(crate) fn of(mut items: Vec<Completion>, text: &str) -> Self {
        let is_partial = items.len() > Self::MAX_ITEMS;
        if is_partial {
            items.retain(|item| holds_in_order(&item.label, &text[item.range.clone()]));
            items.sort_by_key(|item| !item.label.starts_with(&text[item.range.clone()]));
        }
        let mut seen = HashSet::new();
        let unique = items
            .into_iter()
            .filter(|item| seen.insert(item.label.clone()));
        Self {
            items: unique.take(Self::MAX_ITEMS).collect(),
            is_partial,
        }
    }
}

fn holds_in_order(label: &str, typed: &str) -> bool {
    let mut rest = label.chars();
    typed
        .chars()
        .all(|wanted| rest.any(|c| c.eq_ignore_ascii_case(&wanted)))
}

/// Something that may be written at the cursor.
#[derive(Clone, Debug)]
pub struct Completion {
    /// What the menu shows, and what is written if there is no snippet.
    pub label: String,
    /// What it stands for.
    pub kind: Kind,
    /// What it replaces. It ends at the cursor.
    pub range: Range<usize>,
    /// A type or a summary, on one line.
    pub detail: String,
    /// The text with `${1:holes}`, in TextMate's syntax.
    pub snippet: Option<String>,
}

impl Completion {
    pub(crate) fn new(label: impl Into<String>, kind: Kind, range: &Range<usize>) -> Self {
        Self {
            label: label.into(),
            kind,
            range: range.clone(),
            detail: String::new(),
            snippet: None,
        }
    }

    pub(crate) fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = detail.into();
        self
    }
}

/// How the operation or the class at the cursor is written.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// All of it, on one line.
    pub label: String,
    /// Each part's range in `label`, and what it must be.
    pub parameters: Vec<(Range<usize>, String)>,
    /// The part at the cursor.
    pub active: Option<usize>,
    /// What it is for.
    pub summary: Markup,
}

impl Signature {
    pub(crate) fn push_parameter(&mut self, text: &str, about: String) {
        let start = self.label.len();
        self.label += text;
        self.parameters.push((start..self.label.len(), about));
    }
}

/// Text that an editor shows in the line, but that is not in the file.
#[derive(Clone, Debug)]
pub struct Hint {
    /// Where it goes.
    pub offset: usize,
    /// Such as `: f32`.
    pub label: String,
}

/// A name, for colouring.
#[derive(Clone, Debug)]
pub struct Token {
    /// Where it is. It lies on one line.
    pub range: Range<usize>,
    /// What it stands for.
    pub kind: Kind,
    /// Whether it defines the name.
    pub is_definition: bool,
}

/// An entry of an outline. It stands in the nearest earlier entry whose range holds its own.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// Its name, which is never empty.
    pub name: String,
    /// What defines it.
    pub detail: String,
    /// What it stands for.
    pub kind: Kind,
    /// All of its definition.
    pub range: Range<usize>,
    /// Its name.
    pub name_range: Range<usize>,
}

/// Text that can be hidden behind its first line.
#[derive(Clone, Debug)]
pub struct Fold {
    /// It ends on the last line to hide.
    pub range: Range<usize>,
    /// Whether it is a run of comments.
    pub is_comment: bool,
}
