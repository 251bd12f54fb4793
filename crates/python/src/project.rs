//! Settings, with the dialects that they name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlir_project::{Config, LoadFailure};
use mlir_source::{Cache, Files};
use pyo3::prelude::*;

use crate::errors::{self, Error, Place};
use crate::work;

/// The definitions of dialects, and the other settings of a project.
///
/// `near` is a file or a folder whose nearest `mlir-syntax.toml` is read. `dialects` and `includes` are
/// the command's `--dialect` and `-I`. Load one once, and pass it to `open` for many files.
#[pyclass(frozen, module = "mlir_syntax")]
#[derive(Clone)]
pub struct Project(pub Arc<mlir_project::Project>);

pub fn settings_near(path: Option<&Path>) -> PyResult<Config> {
    let files = Files::default();
    let Some(file) = path.and_then(|path| Config::file_for(path, &files)) else {
        return Ok(Config::default());
    };
    Config::read(&file, &files).map_err(|error| {
        let place = Place {
            line: Some(error.line),
            ..Place::of_file(Some(&error.path))
        };
        place.error::<Error>(error.message)
    })
}

impl Project {
    /// `given` if there is one, or else the project that `path` is in.
    pub fn given_or_near(given: Option<&Self>, path: Option<&Path>) -> PyResult<Self> {
        match given {
            Some(project) => Ok(project.clone()),
            None => Self::load(path, Vec::new(), Vec::new()),
        }
    }

    fn load(near: Option<&Path>, dialects: Vec<PathBuf>, includes: Vec<PathBuf>) -> PyResult<Self> {
        let mut config = settings_near(near)?;
        config.dialects.splice(..0, dialects);
        config.includes.splice(..0, includes);
        let files = Files::default().with_cache(Cache::of_user());
        let (project, failures) = mlir_project::Project::load(config, files);
        match failures.into_iter().next() {
            None => Ok(Self(Arc::new(project))),
            Some(LoadFailure {
                error: mlir_dialects::Error::TableGen(error),
                ..
            }) => Err(errors::of_tablegen(error)),
            Some(LoadFailure { path, error }) => {
                Err(Place::of_file(Some(&path)).error::<Error>(error))
            }
        }
    }

    /// Says what could not be loaded so far.
    pub fn warn_of_unloaded(&self, py: Python<'_>) -> PyResult<()> {
        (self.0.dialects().warnings()).try_for_each(|warning| errors::warn(py, warning))
    }
}

#[pymethods]
impl Project {
    #[new]
    #[pyo3(signature = (near=None, *, dialects=Vec::new(), includes=Vec::new()))]
    fn new(
        py: Python<'_>,
        near: Option<PathBuf>,
        dialects: Vec<PathBuf>,
        includes: Vec<PathBuf>,
    ) -> PyResult<Self> {
        work::run(py, || Self::load(near.as_deref(), dialects, includes))
    }

    /// The folder of its `mlir-syntax.toml`, if it has one.
    #[getter]
    fn root(&self) -> Option<&Path> {
        self.0.config().root.as_deref()
    }

    fn __repr__(&self) -> String {
        match self.root() {
            Some(root) => format!("<Project in {root:?}>"),
            None => "<Project with no settings>".to_owned(),
        }
    }
}
