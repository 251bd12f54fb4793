//! Types and verification for MLIR of any dialect, from its `.td` files and with no LLVM build.
//! Builtin, `func`, `arith` and the most common upstream operations need no `.td` file either.
//!
//! [`Model::of`] gives a module's meaning, and [`verify`] its faults.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod faults;

mod types;

mod data;

mod notes;
mod symbols;

mod parts;

mod eval;

mod build;
mod fitting;
mod solve;
mod verify;

mod model;
mod report;

mod cut;

mod piece;

mod cache;

pub use cache::verify;
#[doc(hidden)]
pub use cache::{Cache, Part, check};
#[doc(hidden)]
pub use fitting::{accepts, read_type};
pub use model::{Attribute, Block, Model, Op, Operand, Region, Value};
pub use report::Options;
pub use types::{
    Attr, AttrKind, Container, DialectType, ElementsForm, MAX_TYPE_BYTES, MAX_TYPE_DEPTH,
    Parameter, Shaped, Ty, TyKind,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/types.md")]
struct ExamplesInTheDocs;
