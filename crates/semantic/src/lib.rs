//! Types and verification for MLIR of any dialect, from its `.td` files and with no LLVM build.
//! Builtin, `func`, `arith` and the most common upstream operations need no `.td` file either.
//!
//! ```
//! use mlir_dialects::Dialects;
//! use mlir_semantic::{Model, Options, verify};
//! use tree_sitter_mlir::Document;
//!
//! let text = "%x = arith.constant 1.5 : f32\n%less = arith.cmpi slt, %x, %x : f32";
//! let (document, dialects) = (Document::parse(text)?, Dialects::default());
//!
//! let model = Model::of(&document, &dialects);
//! let compare = model.operations().last().unwrap();
//! assert_eq!(compare.results().next().unwrap().ty().unwrap().text(), "i1");
//! assert!(compare.traits().any(|name| name == "Pure"));
//!
//! let faults = verify(text.as_bytes(), &dialects, &Options::default());
//! assert_eq!(faults[0].code.name(), "constraint");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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

mod cache;

pub use cache::verify;
#[doc(hidden)]
pub use cache::{Cache, Part, check};
#[doc(hidden)]
pub use fitting::accepts;
pub use model::{Attribute, Block, Model, Op, Operand, Region, Value};
pub use report::Options;
pub use types::{
    Attr, AttrKind, Container, DialectType, ElementsForm, MAX_TYPE_BYTES, MAX_TYPE_DEPTH,
    Parameter, Shaped, Ty, TyKind,
};
