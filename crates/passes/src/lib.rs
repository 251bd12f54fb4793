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

mod history;
mod timeline;

mod first;

pub use first::{FirstMatch, first_match};
pub use history::{Place, Step};
pub use log::{Log, Position, body};
pub use timeline::{Effect, Row, Timeline};
