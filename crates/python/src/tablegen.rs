//! TableGen's records.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tablegen_eval::{Options, evaluate_file};

use crate::{errors, project, work};

/// Evaluates a TableGen file, and gives its records by name, as `llvm-tblgen --dump-json` does.
///
/// `includes` and `defines` come before those of the nearest `mlir-syntax.toml`.
#[pyfunction]
#[pyo3(signature = (path, *, includes=Vec::new(), defines=Vec::new()))]
pub fn tablegen(
    py: Python<'_>,
    path: PathBuf,
    includes: Vec<PathBuf>,
    defines: Vec<String>,
) -> PyResult<Bound<'_, PyAny>> {
    let json = work::run(py, || {
        let config = project::settings_near(Some(&path))?;
        let options = Options::new()
            .include_dirs(includes.iter().chain(&config.includes))
            .defines(defines.iter().chain(&config.defines));
        let mut json = Vec::new();
        evaluate_file(&path, &options)
            .map_err(errors::of_tablegen)?
            .write_json(&mut json)?;
        Ok(json)
    })?;
    py.import("json")?
        .call_method1("loads", (PyBytes::new(py, &json),))
}
