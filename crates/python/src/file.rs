//! A file, and all that can be asked of it as a whole.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlir_project::Language;
use mlir_rewrite::{Listing, Rewrite};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::analysed::{Analysed, Section, text};
use crate::errors::{self, Error, Place};
use crate::fault::Fault;
use crate::ir::Operations;
use crate::project::Project;
use crate::search::{self, Match};
use crate::work;

/// An MLIR text with its meaning. It never changes: an edit gives a new one.
#[pyclass(frozen, module = "mlir_syntax")]
pub struct File(pub Arc<Analysed>);

/// Reads MLIR from a string or from bytes. Broken text is read too: `File.check` gives its faults.
#[pyfunction]
#[pyo3(signature = (text, *, project=None))]
pub fn parse(py: Python<'_>, text: &Bound<'_, PyAny>, project: Option<&Project>) -> PyResult<File> {
    let bytes = match text.cast::<PyString>() {
        Ok(string) => string.call_method1("encode", ("utf-8", "surrogateescape"))?,
        Err(_) => text.clone(),
    };
    let source = bytes.cast::<PyBytes>()?.as_bytes();
    work::run(py, || {
        let project = Project::given_or_near(project, None)?;
        Analysed::new(None, source.to_vec(), project).map(File)
    })
}

/// Reads an MLIR file, with the dialects that the nearest `mlir-syntax.toml` names.
#[pyfunction]
#[pyo3(signature = (path, *, project=None))]
pub fn open(py: Python<'_>, path: PathBuf, project: Option<&Project>) -> PyResult<File> {
    if Language::of(&path) == Language::TableGen {
        return Err(Place::of_file(Some(&path)).error::<Error>("it is TableGen; use `tablegen`"));
    }
    work::run(py, || {
        let read = std::fs::File::open(&path).and_then(mlir_project::read_file);
        let source = read.map_err(|error| errors::of_file(error, &path))?;
        let project = Project::given_or_near(project, Some(&path))?;
        Analysed::new(Some(path), source, project).map(File)
    })
}

impl File {
    fn failure(&self, problem: impl std::fmt::Display) -> PyErr {
        Place::of_file(self.path()).error::<Error>(problem)
    }

    fn with_source(&self, source: Vec<u8>) -> PyResult<Self> {
        Analysed::new(self.0.path.clone(), source, self.0.project.clone()).map(Self)
    }

    fn warn_if_broken(&self, py: Python<'_>) -> PyResult<()> {
        for section in Section::all_of(&self.0) {
            if let Some(error) = section.model().document().ir().errors.first() {
                let message =
                    "there is a syntax error, so operations may be missing; `check` shows it";
                return self
                    .0
                    .warn(py, section.in_file(error.range().start), message);
            }
        }
        Ok(())
    }

    fn listing(&self) -> PyResult<Listing> {
        self.0.admit_trees()?;
        let mut listing = Listing::default();
        for section in Section::all_of(&self.0) {
            listing.add(section.model().document(), section.in_file(0));
        }
        Ok(listing)
    }
}

#[pymethods]
impl File {
    /// Where it was opened from, if it was.
    #[getter]
    fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    #[getter]
    fn project(&self) -> Project {
        self.0.project.clone()
    }

    /// Its text, with its own line endings.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        text(py, &self.0.source)
    }

    /// Its bytes, in which every `start` and `end` counts.
    #[getter]
    fn source(&self) -> &[u8] {
        &self.0.source
    }

    /// For each dialect, how many of its operations have no definition, and so are not verified.
    #[getter]
    fn undefined(&self) -> BTreeMap<String, usize> {
        self.0.analysis.report.coverage.undefined.clone()
    }

    /// Every operation, or those with this name. Each comes before those in its regions.
    #[pyo3(signature = (name=None))]
    fn operations(&self, py: Python<'_>, name: Option<String>) -> PyResult<Operations> {
        self.warn_if_broken(py)?;
        Ok(Operations::of(Section::all_of(&self.0), name))
    }

    /// Its errors and warnings, as `mlir-syntax check` reports them.
    fn check(&self, py: Python<'_>) -> PyResult<Vec<Fault>> {
        let report = &self.0.analysis.report;
        self.0.project.warn_of_unloaded(py)?;
        if let Some(excuse) = report.excuse {
            errors::warn(
                py,
                &Place::of_file(self.path()).says(format!("it is passed over: {excuse}")),
            )?;
        }
        let faults = report.findings.iter().map(|finding| Fault {
            file: Arc::clone(&self.0),
            diagnostic: finding.diagnostic.clone(),
        });
        Ok(faults.collect())
    }

    /// The matches of a pattern, which is an operation with holes such as `$x`.
    #[pyo3(signature = (pattern, *, inside=None, r#type=None, unused=false))]
    fn find(
        &self,
        py: Python<'_>,
        pattern: &str,
        inside: Option<&str>,
        r#type: Option<&str>,
        unused: bool,
    ) -> PyResult<Vec<Match>> {
        self.warn_if_broken(py)?;
        work::run(py, || {
            let pattern = search::pattern(pattern, inside, r#type, unused)?;
            self.0.admit_trees()?;
            let sections = Section::all_of(&self.0);
            Ok(sections
                .flat_map(|it| Match::all_in(&it, &pattern))
                .collect())
        })
    }

    /// A new file, with each match replaced. Each match that is left, and each test line that may break,
    /// gives an `MlirWarning`.
    #[pyo3(signature = (pattern, replacement, *, inside=None, r#type=None, unused=false, drop_rest=false))]
    #[expect(clippy::too_many_arguments, reason = "Python names the last four")]
    fn rewrite(
        &self,
        py: Python<'_>,
        pattern: &str,
        replacement: &str,
        inside: Option<&str>,
        r#type: Option<&str>,
        unused: bool,
        drop_rest: bool,
    ) -> PyResult<Self> {
        let (rewritten, warnings) = work::run(py, || {
            let pattern = search::pattern(pattern, inside, r#type, unused)?;
            let mut rewrite = search::explained(
                Rewrite::new(pattern, replacement),
                "replacement",
                replacement,
            )?;
            if drop_rest {
                rewrite = rewrite.dropping_rest();
            }
            self.0.admit_trees()?;
            let changes = mlir_edit::rewrite(&self.0.source, &rewrite, self.0.project.0.dialects());
            let changes = changes.map_err(|error| self.failure(error))?;
            Ok((
                self.with_source(changes.applied_to(&self.0.source))?,
                changes.all_warnings(),
            ))
        })?;
        for warning in warnings {
            self.0.warn(py, warning.range.start, &warning.message)?;
        }
        Ok(rewritten)
    }

    /// A new file, spaced as `mlir-syntax fmt` does it. A broken statement stays, with an `MlirWarning`.
    fn format(&self, py: Python<'_>) -> PyResult<Self> {
        let (formatted, faults, warnings) = work::run(py, || {
            self.0.admit_trees()?;
            let result = mlir_edit::format(&self.0.source, self.0.project.0.config());
            let (formatted, warnings) = result.map_err(|error| self.failure(error))?;
            Ok((
                self.with_source(formatted.text)?,
                formatted.faults,
                warnings,
            ))
        })?;
        for fault in faults {
            self.0.warn(
                py,
                fault.range.start,
                &format!("left as it is: {}", fault.message),
            )?;
        }
        for warning in warnings {
            self.0.warn(py, warning.range.start, &warning.message)?;
        }
        Ok(formatted)
    }

    /// How `other` differs, whatever the names, aliases, locations and spacing. It is empty if it does not.
    fn diff<'py>(&self, py: Python<'py>, other: &Self) -> PyResult<Bound<'py, PyString>> {
        let diff = work::run(py, || {
            let name = |file: &Self, or: &str| {
                file.path()
                    .map_or(or.to_owned(), |it| it.display().to_string())
            };
            Ok(mlir_rewrite::structural_diff(
                [&name(self, "old"), &name(other, "new")],
                [&self.0.source, &other.0.source],
                [&self.listing()?, &other.listing()?],
            ))
        })?;
        text(py, &diff)
    }

    fn __str__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.text(py)
    }

    fn __repr__(&self) -> String {
        let count: usize = Section::all_of(&self.0)
            .map(|it| it.model().operations().len())
            .sum();
        let name = self
            .path()
            .map_or(String::new(), |path| format!(" {path:?}"));
        format!(
            "<File{name} with {}>",
            tree_sitter_mlir::counted(count, "operation")
        )
    }
}
