//! Finds and rewrites MLIR operations of any dialect, and keeps every other byte. A [`Pattern`] is
//! MLIR with holes.
//!
//! ```
//! use mlir_dialects::Dialects;
//! use mlir_rewrite::{Pattern, Rewrite};
//! use mlir_semantic::Model;
//! use tree_sitter_mlir::Document;
//!
//! let mut document = Document::parse(
//!     "func.func @f(%a: i32) -> i32 {
//!        %zero = arith.constant 0 : i32
//!        %sum = \"arith.addi\"(%a, %zero) : (i32, i32) -> i32
//!        return %sum : i32
//!      }",
//! )?;
//! let dialects = Dialects::default();
//! let pattern = Pattern::parse("arith.addi $x, (arith.constant 0)")?;
//!
//! let model = Model::of(&document, &dialects);
//! assert_eq!(pattern.find(&model)[0].hole("x").unwrap().text(), "%a");
//!
//! let rewritten = Rewrite::new(pattern, "$x")?.apply(&document, &dialects);
//! document.edit(&rewritten.edits)?;
//! assert_eq!(document.operations().count(), 3);
//! assert!(str::from_utf8(document.source())?.contains("return %a : i32"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`changes`] compares two [`Listing`]s, whatever their names, aliases, locations and spacing. A
//! [`Summary`] is small enough to keep for each of many texts. [`extract`] takes one symbol out of a
//! module, with all that it needs.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod align;
mod text;
pub mod tokens;

mod dictionaries;
mod faults;
mod header;
mod metadata;
mod numbers;

mod canonical;
mod wording;
mod written;

mod abridge;
mod pattern;
mod view;

mod matching;
mod replacement;
mod types;

mod fill;
mod rest;

mod carry;

mod method;

mod write;

mod plan;

mod judge;

mod rewrite;

mod extract;
mod units;

mod diff;
mod history;

mod unified;

pub use abridge::{MAX_SHOWN_CONSTANT_BYTES, abridged};
pub use align::{Change, differences};
pub use diff::changes;
pub use extract::{ExtractError, extract, extract_operation};
pub use faults::added_faults;
pub use history::{ScopeSummary, Summary};
pub use matching::{Hole, Match};
pub use metadata::{Resource, cuts_for_resources, resources};
pub use pattern::{Pattern, PatternError};
pub use rewrite::{Rewrite, Rewritten, Skipped};
pub use text::{covers, edited, indent_of, line_ending, own_lines};
pub use unified::{Side, diff_of_units, line_diff, structural_diff};
pub use units::{Listing, Unit};
pub use written::{Dictionary, DictionaryEntry, dictionaries_of, header_tokens};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/chores.md")]
struct ExamplesInTheDocs;
