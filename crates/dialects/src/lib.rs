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

// The layers, in order. Each sees only those above it.

mod snippet;
mod spelling;

mod signature;

mod automaton;

mod definition;

mod named_traits;

mod format;

mod load;
mod matching;
mod overlay;

mod dialects;

mod check;

pub use check::{UnknownName, misspelt};
pub use definition::Definition;
pub use definition::{Details, Requirement, Rule, Traits, Yield};
pub use dialects::{Dialects, Error};
pub use format::{Piece, outline};
pub use load::{DefinitionFault, PassFlag, PassOption, check_definitions};
pub use matching::Matched;
pub use matching::{Form, Misfit, Placed, Reading, Spelled, Subject, Types};
pub use matching::{Progress, Wanted};
pub use signature::{Arity, Part};
pub use signature::{Kind, PartDetails, Signature, Slot, Spelling, Target};
pub use snippet::{Call, Class, Classes, Expression, Snippet, bare_name};
pub use spelling::closest;
