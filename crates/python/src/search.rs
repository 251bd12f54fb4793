//! Patterns and their matches.

use std::collections::BTreeMap;
use std::path::Path;

use mlir_rewrite::Pattern;
use pyo3::prelude::*;

use crate::analysed::Section;
use crate::errors::{PatternError, Place};
use crate::ir::Operation;

/// An operation that a pattern matches.
#[pyclass(frozen, get_all, module = "mlir_syntax")]
pub struct Match {
    operation: Operation,
    /// The text that each hole stands for, by the hole's name without its `$`.
    holes: BTreeMap<String, String>,
}

impl Match {
    pub fn all_in(section: &Section, pattern: &Pattern) -> Vec<Self> {
        let model = section.model();
        let matches = pattern.find(&model).into_iter().map(|found| Self {
            operation: Operation::of(section, found.operation()),
            holes: (found
                .holes()
                .iter()
                .map(|it| (it.name().to_owned(), it.text())))
            .collect(),
        });
        matches.collect()
    }
}

#[pymethods]
impl Match {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!(
            "<Match of {}>",
            self.operation.clone().into_pyobject(py)?.repr()?
        ))
    }
}

/// Says where in `text`, which is the argument called `what`, the error is.
pub fn explained<T>(
    result: Result<T, mlir_rewrite::PatternError>,
    what: &str,
    text: &str,
) -> PyResult<T> {
    result.map_err(|error| {
        let name = format!("<{what}>");
        Place::in_text(Some(Path::new(&name)), text.as_bytes(), error.range.start)
            .error::<PatternError>(error.message)
    })
}

/// A pattern with the command's `--inside`, `--type` and `--unused`.
pub fn pattern(
    text: &str,
    inside: Option<&str>,
    ty: Option<&str>,
    unused: bool,
) -> PyResult<Pattern> {
    let mut pattern = explained(Pattern::parse(text), "pattern", text)?;
    if let Some(outer) = inside {
        pattern = pattern.inside(explained(Pattern::parse(outer), "inside", outer)?);
    }
    if let Some(ty) = ty {
        pattern = explained(pattern.of_type(ty), "type", ty)?;
    }
    Ok(if unused { pattern.unused() } else { pattern })
}
