//! Types and verification for MLIR of any dialect, from its `.td` files and with no LLVM build.
//! Builtin, `func`, `arith` and the most common upstream operations need no `.td` file either.
//!
//! [`Model::of`] gives a module's meaning, and [`verify`] its faults.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod faults;
mod options;

mod types;

mod data;

mod notes;
mod readings;
mod symbols;

mod parts;

mod eval;

mod build;
mod fitting;
mod solve;

mod diagnostics;

mod typing;

mod model;
mod report;

mod location;

mod analysis;
mod guesses;

pub use analysis::{Checked, verify};
pub use fitting::{accepts, read_type};
pub use location::{Origin, trailing_locations};
pub use model::{Attribute, Block, Model, Op, Operand, Region, Value};
pub use options::Options;
pub use types::{
    Attr, AttrKind, Container, DialectType, ElementsForm, MAX_TYPE_BYTES, MAX_TYPE_DEPTH,
    Parameter, Shaped, Ty, TyKind,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/types.md")]
struct ExamplesInTheDocs;
