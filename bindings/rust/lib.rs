//! MLIR for [tree-sitter](https://tree-sitter.github.io/), with a typed view of the program. It needs
//! no LLVM, and works on dialects that it has never seen.
//!
//! Start from a [`Document`]. This finds every `x + 0`:
//!
//! ```
//! # #[cfg(feature = "typed")] {
//! use tree_sitter_mlir::{Document, TypedNode, arith::Kind};
//!
//! let document = Document::parse("
//!     pond.kernel @ripple(%x: i32) {
//!       %zero = arith.constant 0 : i32
//!       %same = arith.addi %x, %zero : i32
//!     }").unwrap();
//!
//! let useless: Vec<_> = document
//!     .operations()
//!     .filter_map(|operation| operation.arith())
//!     .filter(|add| add.kind() == Kind::AddI)
//!     .filter(|add| add.rhs().and_then(|rhs| rhs.constant()?.integer()) == Some(0.into()))
//!     .map(|add| add.operation().text())
//!     .collect();
//! assert_eq!(useless, ["%same = arith.addi %x, %zero : i32"]);
//! # }
//! ```
//!
//! Without the default feature `typed`, the crate is just [`LANGUAGE`] and the queries, and does not
//! depend on `tree-sitter`.

#![warn(missing_docs)]

mod grammar;
pub use grammar::*;

#[cfg(feature = "typed")]
pub mod arith;
#[cfg(feature = "typed")]
mod blobs;
#[cfg(feature = "typed")]
mod check;
#[cfg(feature = "typed")]
mod default_dialect;
#[cfg(feature = "typed")]
mod document;
#[cfg(feature = "typed")]
mod facts;
#[cfg(feature = "typed")]
mod guess;
#[cfg(feature = "typed")]
pub mod ir;
#[cfg(feature = "typed")]
pub mod lexer;
#[cfg(feature = "typed")]
mod names;
#[cfg(feature = "typed")]
#[rustfmt::skip]
pub mod nodes;
#[cfg(feature = "typed")]
mod operation;
#[cfg(feature = "typed")]
mod values;

#[cfg(feature = "typed")]
pub use {
    check::{Code, Diagnostic, Fix, Related, Severity, counted},
    document::{Document, DocumentError, Edit},
    names::{Name, NameKind, RenameError},
    nodes::{Operation, TypedNode},
    num_bigint::BigInt,
    tree_sitter,
    values::{Dimension, Elements, FloatFormat, Scalar, Signedness, float_width},
};

#[cfg(all(doctest, feature = "typed"))]
#[doc = concat!(include_str!("../../README.md"), include_str!("../../docs/rust.md"))]
struct ExamplesInTheDocs;
