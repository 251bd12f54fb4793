//! Files, lines and diagnostics, for MLIR and TableGen alike.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod code;
mod diagnostic;
mod files;
mod lines;

pub use code::Code;
pub use diagnostic::{Diagnostic, Edit, Fix, Related, Severity, counted};
pub use files::Files;
pub use lines::LineIndex;
