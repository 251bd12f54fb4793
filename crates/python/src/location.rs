//! Where an operation came from.

use mlir_semantic::Op;
use pyo3::prelude::*;

use crate::analysed::{Section, brief};

/// One place in a source program. What is not known is `None`.
#[pyclass(frozen, eq, hash, get_all, module = "mlir_syntax")]
#[derive(Default, PartialEq, Hash)]
pub struct Location {
    file: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
    /// The name around it, as in `loc("relu"("model.py":3:1))`.
    name: Option<String>,
    /// It is a call on the way to the code, and not that code itself.
    is_caller: bool,
}

impl Location {
    /// As in MLIR, an operation with no `loc(…)` comes from the place of its name.
    pub fn all_of(section: &Section, op: Op<'_>) -> Vec<Self> {
        let (model, file) = (section.model(), &section.file);
        let Some(written) = model.location_of(op) else {
            let offset = section.in_file(op.name_range().start);
            return vec![Self {
                file: file.path.as_ref().map(|it| it.display().to_string()),
                line: Some(file.line(offset) as u64),
                column: Some(file.column(offset) as u64),
                ..Self::default()
            }];
        };
        let origins = model.origins(written).into_iter();
        let locations = origins.map(|origin| Self {
            file: origin.file,
            line: origin.line,
            column: origin.column,
            name: origin.name,
            is_caller: origin.is_caller,
        });
        locations.collect()
    }

    /// The first that has a line, or else the first.
    pub fn best_of(all: Vec<Self>) -> Self {
        all.into_iter()
            .min_by_key(|it| it.line.is_none())
            .unwrap_or_default()
    }
}

#[pymethods]
impl Location {
    fn __str__(&self) -> String {
        let Some(line) = self.line else {
            return self.name.as_deref().unwrap_or("unknown").to_owned();
        };
        let column = self.column.map_or(String::new(), |it| format!(":{it}"));
        format!(
            "{}:{line}{column}",
            self.file.as_deref().unwrap_or("<text>")
        )
    }

    fn __repr__(&self) -> String {
        format!("<Location {}>", brief(self.__str__().as_bytes()))
    }
}
