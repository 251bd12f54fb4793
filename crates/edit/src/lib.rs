//! Edits to a whole file, for the command and the server alike. An edit changes what was asked for and
//! nothing else. It changes or lists every RUN or CHECK line that it may break, and each fault that it adds.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod changes;
mod test_file;

mod symbols;

mod labels;

mod stale;

mod format;
mod migrate;
mod rename;
mod rewrite;
#[cfg(not(target_family = "wasm"))]
mod update;

pub use changes::{Changes, Warning};
pub use format::{format, format_lines};
pub use migrate::{Migration, MigrationError};
pub use rename::{Refusal, Renamed, find_definitions, follow_rename, rename};
pub use rewrite::rewrite;
#[cfg(not(target_family = "wasm"))]
pub use update::{Judge, Update, UpdateError, Updated};
