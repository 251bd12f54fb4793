//! Files, lines and a cache, for MLIR and TableGen alike.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(not(target_family = "wasm"))]
mod cache;
mod files;
mod includes;
mod lines;
mod positions;
mod printable;
#[cfg(not(target_family = "wasm"))]
mod write;

#[cfg(not(target_family = "wasm"))]
pub use cache::Cache;
pub use files::Files;
pub use includes::{FileId, IncludeGraph, included_names};
pub use lines::LineIndex;
pub use positions::Positions;
pub use printable::{printable, printable_line};
#[cfg(not(target_family = "wasm"))]
pub use write::replace_file;
