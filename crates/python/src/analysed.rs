//! A text with its analysis, which every view of it shares.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mlir_project::{Analysis, Language, Refusal};
use mlir_semantic::Model;
use mlir_source::{LineIndex, Positions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::errors::{self, Error, Place};
use crate::project::Project;

/// A `repr` quotes no more of the text.
const BRIEF_BYTES: usize = 100;

pub struct Analysed {
    pub path: Option<PathBuf>,
    pub source: Vec<u8>,
    pub project: Project,
    pub analysis: Analysis,
    lines: OnceLock<LineIndex>,
    /// An offset and its column. Counting on from there keeps a walk along one huge line linear.
    last_column: Mutex<(usize, usize)>,
    /// For each section, its resources.
    resources: Vec<OnceLock<Vec<mlir_rewrite::Resource>>>,
}

/// One section of a file. Its model's offsets count from the section's start.
#[derive(Clone)]
pub struct Section {
    pub file: Arc<Analysed>,
    pub index: usize,
}

impl Analysed {
    pub fn new(path: Option<PathBuf>, source: Vec<u8>, project: Project) -> PyResult<Arc<Self>> {
        let admitted = mlir_project::check_size(source.len() as u64)
            .and_then(|()| mlir_project::admit(&source, Language::Mlir))
            .and_then(|()| mlir_project::check_memory_for_tables(&source));
        admitted.map_err(|refusal| refused(Place::of_file(path.as_deref()), refusal))?;
        let analysis = project.0.analyse(&source, Analysis::default());
        Ok(Arc::new(Self {
            resources: analysis.modules.iter().map(|_| OnceLock::new()).collect(),
            lines: OnceLock::new(),
            last_column: Mutex::new((0, 1)),
            path,
            source,
            project,
            analysis,
        }))
    }

    /// Refuses the work that needs a tree of each section, if one would not fit in memory.
    pub fn admit_trees(&self) -> PyResult<()> {
        let mut sections = self.analysis.modules.iter();
        (sections.try_for_each(|it| mlir_project::check_memory(it.checked.document().source())))
            .map_err(|refusal| refused(Place::of_file(self.path.as_deref()), refusal))
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.source))
    }

    /// From 1.
    pub fn line(&self, offset: usize) -> usize {
        self.lines().line_of(offset) + 1
    }

    /// From 1, in characters.
    pub fn column(&self, offset: usize) -> usize {
        let line_start = self.lines().range(self.line(offset) - 1).start;
        let mut last = self
            .last_column
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let is_on_the_way = (line_start..=offset).contains(&last.0);
        let (start, column) = if is_on_the_way {
            *last
        } else {
            (line_start, 1)
        };
        let more = Positions::new(&self.source[start..]).of(offset - start).1 - 1;
        *last = (offset, column + more);
        column + more
    }

    pub fn place(&self, offset: usize) -> Place {
        Place {
            path: self.path.clone(),
            line: Some(self.line(offset)),
            column: Some(self.column(offset)),
        }
    }

    pub fn warn(&self, py: Python<'_>, offset: usize, message: &str) -> PyResult<()> {
        errors::warn(py, &self.place(offset).says(message))
    }
}

pub fn refused(place: Place, refusal: Refusal) -> PyErr {
    let line = match refusal {
        Refusal::TooDeep(line) => Some(line),
        _ => None,
    };
    Place { line, ..place }.error::<Error>(refusal)
}

impl Section {
    pub fn all_of(file: &Arc<Analysed>) -> impl Iterator<Item = Self> {
        (0..file.analysis.modules.len()).map(|index| Self {
            file: Arc::clone(file),
            index,
        })
    }

    pub fn model(&self) -> Model<'_> {
        self.file.analysis.modules[self.index].checked.model()
    }

    /// Where an offset of the model is in the file.
    pub fn in_file(&self, offset: usize) -> usize {
        self.file.analysis.modules[self.index].range.start + offset
    }

    pub fn bytes(&self, range: Range<usize>) -> &[u8] {
        &self.file.source[self.in_file(range.start)..self.in_file(range.end)]
    }

    /// The quoted string of the resource with this name.
    pub fn resource(&self, name: &[u8]) -> Option<&[u8]> {
        let document = self.file.analysis.modules[self.index].checked.document();
        let all = self.file.resources[self.index].get_or_init(|| {
            let mut all = mlir_rewrite::resources(document);
            all.retain(|it| !it.is_external);
            all.sort_by(|a, b| a.name.cmp(&b.name));
            all
        });
        let found = all.binary_search_by(|it| it.name[..].cmp(name)).ok()?;
        Some(self.bytes(all[found].value.clone()))
    }
}

impl PartialEq for Section {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.index == other.index
    }
}

impl Hash for Section {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.file), self.index).hash(state);
    }
}

/// Bytes that are not UTF-8 become lone surrogates, as in Python's file names, so nothing is lost.
pub fn text<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyString>> {
    let bytes = PyBytes::new(py, bytes);
    PyString::from_encoded_object(&bytes, Some(c"utf-8"), Some(c"surrogateescape"))
}

/// The start of a text's first line, for a `repr`.
pub fn brief(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(BRIEF_BYTES)];
    let line = start
        .split(|byte| b"\r\n".contains(byte))
        .next()
        .unwrap_or(start);
    let more = if line.len() < bytes.len() { " …" } else { "" };
    mlir_source::printable_line(&String::from_utf8_lossy(line)) + more
}
