//! How a project's files are set up, run and checked.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod lines;

mod lit;
mod log;

mod sections;

pub use lit::{Excuse, check_prefixes};
pub use log::{Dump, DumpHeader, Dumps, Moment};
pub use sections::{Section, sections};
