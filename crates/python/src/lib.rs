//! The Python module `mlir_syntax._native`: thin views of the `Analysis` that the command uses.
//!
//! Each view holds its file and a number, so none can outlive what it refers to.

#![forbid(unsafe_code)]

// The layers, in order. Each sees only those above it.

mod errors;
mod work;

mod project;
mod types;

mod analysed;

mod elements;
mod location;

mod attributes;

mod fault;
mod ir;

mod search;

mod file;

mod passes;
mod tablegen;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command `mlir-syntax` with these arguments, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| mlir_syntax::run(arguments))
}

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    errors::add_to(module)?;
    module.add_class::<attributes::Attribute>()?;
    module.add_class::<elements::Elements>()?;
    module.add_class::<fault::Fault>()?;
    module.add_class::<file::File>()?;
    module.add_class::<ir::Block>()?;
    module.add_class::<ir::Operation>()?;
    module.add_class::<ir::Region>()?;
    module.add_class::<ir::Value>()?;
    module.add_class::<location::Location>()?;
    module.add_class::<passes::Dump>()?;
    module.add_class::<project::Project>()?;
    module.add_class::<search::Match>()?;
    module.add_class::<types::Type>()?;
    module.add_function(wrap_pyfunction!(file::open, module)?)?;
    module.add_function(wrap_pyfunction!(file::parse, module)?)?;
    module.add_function(wrap_pyfunction!(passes::passes, module)?)?;
    module.add_function(wrap_pyfunction!(tablegen::tablegen, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    // The running program is Python itself, which stays the same when this package is upgraded.
    let spec = module
        .py()
        .import("importlib.util")?
        .call_method1("find_spec", ("mlir_syntax._native",))?;
    mlir_source::Cache::name_program(spec.getattr("origin")?.extract()?);
    Ok(())
}
