//! What `check` reports.

use std::sync::Arc;

use pyo3::prelude::*;
use tree_sitter_mlir::{Diagnostic, Severity};

use crate::analysed::Analysed;

/// An error or a warning of `File.check`. `str` gives it as a compiler would.
#[pyclass(frozen, module = "mlir_syntax")]
pub struct Fault {
    pub file: Arc<Analysed>,
    pub diagnostic: Diagnostic,
}

#[pymethods]
impl Fault {
    /// Its kind, such as `type-mismatch`. `mlir-syntax explain CODE` describes it.
    #[getter]
    fn code(&self) -> &str {
        self.diagnostic.code.name()
    }

    /// An `error` is certain, and a `warning` is likely.
    #[getter]
    fn severity(&self) -> &str {
        match self.diagnostic.severity {
            Severity::Error => "error",
            _ => "warning",
        }
    }

    #[getter]
    fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// Its first byte in `File.source`.
    #[getter]
    fn start(&self) -> usize {
        self.diagnostic.range.start
    }

    /// The byte after its last.
    #[getter]
    fn end(&self) -> usize {
        self.diagnostic.range.end
    }

    /// From 1.
    #[getter]
    fn line(&self) -> usize {
        self.file.line(self.start())
    }

    /// From 1, in characters.
    #[getter]
    fn column(&self) -> usize {
        self.file.column(self.start())
    }

    fn __str__(&self) -> String {
        let said = format!("{}[{}]: {}", self.severity(), self.code(), self.message());
        mlir_source::printable_line(&self.file.place(self.start()).says(said))
    }

    fn __repr__(&self) -> String {
        format!("<Fault {}>", self.__str__())
    }
}
