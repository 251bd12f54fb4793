//! Makes MLIR smaller: [`reduce`] for as long as a test still fails, [`extract`] to what one symbol or
//! value needs. [`graph`] draws the result.
//!
//! Both edit the text, so they need no printer for any dialect. `steps` proposes smaller texts, `search`
//! decides which to try, and a [`Test`] judges them.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod lists;
mod module;

mod function;

mod surgery;

mod aliases;
mod elide;
mod locations;
mod outline;

mod graph;
mod slice;
mod steps;

mod extract;
mod search;

mod failure;
mod process;

mod program;

pub use extract::{Choice, ExtractError, Extracted, Extraction, Note, extract};
pub use failure::{Ending, Failure};
pub use graph::graph;
pub use program::{Criterion, Program, ProgramError, ProgramTest};
pub use search::{Progress, Reduced, Reduction, Test, reduce};
