//! The exceptions, each of which names its place, and the warning.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use mlir_source::Positions;
use pyo3::exceptions::{PyException, PyOSError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::{PyTypeInfo, create_exception};

create_exception!(
    mlir_syntax,
    Error,
    PyException,
    "An input cannot be used. `path`, `line` and `column` say where, if that is known."
);
create_exception!(
    mlir_syntax,
    PatternError,
    Error,
    "A pattern or a replacement cannot be read."
);
create_exception!(
    mlir_syntax,
    TableGenError,
    Error,
    "A TableGen file cannot be evaluated."
);
create_exception!(
    mlir_syntax,
    MlirWarning,
    PyUserWarning,
    "Something was left out, left as it is, or not checked."
);

pub fn add_to(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    for field in ["path", "line", "column"] {
        py.get_type::<Error>().setattr(field, py.None())?;
    }
    module.add("Error", py.get_type::<Error>())?;
    module.add("PatternError", py.get_type::<PatternError>())?;
    module.add("TableGenError", py.get_type::<TableGenError>())?;
    module.add("MlirWarning", py.get_type::<MlirWarning>())
}

/// As much as is known of where something is.
#[derive(Clone, Default)]
pub struct Place {
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

impl Place {
    pub fn of_file(path: Option<&Path>) -> Self {
        Self {
            path: path.map(Path::to_owned),
            ..Self::default()
        }
    }

    pub fn in_text(path: Option<&Path>, text: &[u8], offset: usize) -> Self {
        let (line, column) = Positions::new(text).of(offset);
        Self {
            line: Some(line),
            column: Some(column),
            ..Self::of_file(path)
        }
    }

    /// `message`, after this place as a compiler spells it.
    pub fn says(&self, message: impl Display) -> String {
        let mut text =
            (self.path.as_ref()).map_or("<text>".to_owned(), |it| it.display().to_string());
        for number in self.line.iter().chain(&self.column) {
            text += &format!(":{number}");
        }
        format!("{text}: {message}")
    }

    pub fn error<E: PyTypeInfo>(self, message: impl Display) -> PyErr {
        let error = PyErr::new::<E, _>(self.says(message));
        let filled = Python::attach(|py| {
            let value = error.value(py);
            value.setattr("path", self.path)?;
            value.setattr("line", self.line)?;
            value.setattr("column", self.column)
        });
        filled.err().unwrap_or(error)
    }
}

/// With its number, Python picks the subclass, such as `FileNotFoundError`.
pub fn of_file(error: io::Error, path: &Path) -> PyErr {
    match error.raw_os_error().filter(|_| cfg!(unix)) {
        Some(number) => {
            PyOSError::new_err((number, error.to_string(), path.as_os_str().to_owned()))
        }
        None => io::Error::new(error.kind(), format!("{}: {error}", path.display())).into(),
    }
}

pub fn of_tablegen(error: tablegen_eval::Error) -> PyErr {
    match error {
        tablegen_eval::Error::Read { path, source } => of_file(source, &path),
        tablegen_eval::Error::Invalid { diagnostic, .. } => {
            let at = &diagnostic.location;
            Place::in_text(Some(at.path()), at.source().as_bytes(), at.span().start)
                .error::<TableGenError>(&diagnostic.message)
        }
    }
}

/// Python prints a warning as it is, so the input's control characters are spelled out.
pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    let message = mlir_source::printable_line(message);
    let category = py.get_type::<MlirWarning>();
    py.import("warnings")?
        .call_method1("warn", (message, category))?;
    Ok(())
}
