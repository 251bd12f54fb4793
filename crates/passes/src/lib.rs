//! What each pass in a log of `--mlir-print-ir-after-all` changed.
//!
//! A dump shows one function or module, and does not say which of several of one name it is. So `runs`
//! looks at the order of the passes for signs of several, `history` pairs each dump with the last one
//! of the same thing, and `timeline` gives each difference to a pass.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod log;
mod namesakes;
mod runs;

mod errors;
mod history;

mod timeline;

mod diffs;
mod filter;
mod reproduce;
mod search;

pub use diffs::diffs;
pub use filter::Filter;
pub use history::{Place, Step};
pub use log::{Log, Position, as_file, body};
pub use reproduce::{Reproducer, reproduce};
pub use search::{Found, first_match, last_match};
pub use timeline::{Effect, Row, Timeline};
