//! Named operands and syntax checks for any MLIR dialect, read from its TableGen definition at run
//! time. It needs no LLVM build.
//!
//! ```
//! use mlir_dialects::Dialects;
//! use tree_sitter_mlir::{Document, TypedNode};
//!
//! # std::env::set_current_dir("../..")?;
//! let mut dialects = Dialects::new(["examples/pond/include"]);
//! dialects.load("examples/pond/Pond.td")?;
//!
//! let document = Document::parse("%v = pond.load %tank[%i] if %open : memref<8xf32> -> f32")?;
//! let load = dialects.matched(document.operations().next().unwrap()).unwrap();
//! assert_eq!(load.operand("mask").unwrap().text(), "%open");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing is guessed. Where C++ decides the syntax, a part has a name only if every reading of the
//! text gives it the same one.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod check;
mod definition;
mod format;
mod load;
mod matching;

pub use definition::{Arity, Definition, Part};
pub use load::{Dialects, Error};
pub use matching::Matched;
