//! The dumps of a pass log.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use mlir_passes::{Log, Row, Timeline};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::analysed::{Analysed, brief, text};
use crate::errors::{self, Error, Place};
use crate::file::File;
use crate::project::Project;
use crate::work;

struct OpenLog {
    path: PathBuf,
    /// A log that came from a pipe has one file position, so it takes one reader at a time.
    log: Mutex<Log>,
    timeline: Timeline,
    project: Project,
}

/// One dump of a pass log: the IR as it was before or after a pass.
#[pyclass(frozen, module = "mlir_syntax")]
pub struct Dump {
    open: Arc<OpenLog>,
    index: usize,
}

/// Reads what a tool printed under `--mlir-print-ir-after-all` or `-before-all`, from a file or from
/// the folder of `--mlir-print-ir-tree-dir`.
#[pyfunction]
#[pyo3(signature = (path, *, project=None))]
pub fn passes(py: Python<'_>, path: PathBuf, project: Option<&Project>) -> PyResult<Vec<Dump>> {
    work::run(py, || {
        let log = Log::open(&path).map_err(|error| errors::of_file(error, &path))?;
        let log = log.with_size_check(|text| Ok(mlir_project::check_memory(text)?));
        let failure = |problem: String| Place::of_file(Some(&path)).error::<Error>(problem);
        let timeline = Timeline::of(&log).map_err(|error| failure(format!("{error:#}")))?;
        if timeline.rows.is_empty() {
            return Err(failure(
                "it has no dump; they come from --mlir-print-ir-after-all".to_owned(),
            ));
        }
        let open = Arc::new(OpenLog {
            project: Project::given_or_near(project, Some(&path))?,
            log: Mutex::new(log),
            path,
            timeline,
        });
        let dump = |index| Dump {
            open: Arc::clone(&open),
            index,
        };
        Ok((0..open.timeline.rows.len()).map(dump).collect())
    })
}

impl Dump {
    fn row(&self) -> &Row {
        &self.open.timeline.rows[self.index]
    }

    fn failure(&self, error: impl std::fmt::Display) -> PyErr {
        Place::of_file(Some(&self.open.path)).error::<Error>(format!("{error:#}"))
    }
}

#[pymethods]
impl Dump {
    /// Its place in the log, from 1, as `mlir-syntax passes` counts.
    #[getter]
    fn number(&self) -> usize {
        self.index + 1
    }

    /// Whether it was printed `before` or `after` its pass.
    #[getter]
    fn when(&self) -> &str {
        self.row().when()
    }

    /// The name of its pass, such as `Canonicalizer`.
    #[getter]
    fn name(&self) -> &str {
        &self.row().header.pass
    }

    /// The flag of its pass, such as `canonicalize`.
    #[getter]
    fn argument(&self) -> Option<&str> {
        self.row().header.argument.as_deref()
    }

    /// The options of its pass, if the log gives them.
    #[getter]
    fn options(&self) -> Option<&str> {
        self.row().header.options.as_deref()
    }

    /// The symbol that its pass ran on, with the `@`.
    #[getter]
    fn function(&self) -> Option<&str> {
        self.row().symbol()
    }

    /// Whether its pass changed anything, or `None` if the log does not show that.
    #[getter]
    fn changed(&self) -> Option<bool> {
        self.row().has_changed()
    }

    #[getter]
    fn failed(&self) -> bool {
        self.row().header.has_failed
    }

    /// The error that the log holds for its pass.
    #[getter]
    fn error(&self) -> Option<&str> {
        self.row().error.as_deref()
    }

    /// The line of its header in the log.
    #[getter]
    fn line(&self) -> u64 {
        self.row().position.line
    }

    /// Its IR, with its header as the first line.
    fn parse(&self, py: Python<'_>) -> PyResult<File> {
        work::run_with(py, &self.open.log, |log| {
            let dump = log.dump_at(self.row().position);
            let source = mlir_passes::as_file(&dump.map_err(|it| self.failure(it))?.text);
            Analysed::new(None, source, self.open.project.clone()).map(File)
        })
    }

    /// What its pass did, as a structural diff.
    fn diff<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        let diffs = work::run_with(py, &self.open.log, |log| {
            mlir_passes::diffs(log, &self.open.timeline, self.index).map_err(|it| self.failure(it))
        })?;
        text(py, &diffs.concat())
    }

    fn __repr__(&self) -> String {
        format!(
            "<Dump {}>",
            brief(self.open.timeline.title(self.index).as_bytes())
        )
    }
}
