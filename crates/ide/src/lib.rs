//! What an editor asks about MLIR and TableGen files, as plain data by byte offset.
//!
//! It knows no protocol, starts no thread, and reads only through [`mlir_source::Files`].
//!
//! ```
//! use mlir_ide::OpenFile;
//! use mlir_project::{Config, Language, Project};
//! use mlir_source::Files;
//!
//! let (project, _) = Project::load(Config::default(), Files::default());
//! let mut file = OpenFile::new("a.td".into(), Language::TableGen, "class A; def B : A;".into());
//! let places = file.analyze(&project, project.files()).definition(17);
//! assert_eq!(places[0].range, 6..7);
//! ```
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod markup;

mod answers;

mod features;
mod text;
mod tree;

mod mlir;
mod tablegen;

mod open_file;

pub use answers::{
    Completion, Completions, Edited, Fold, Hint, Hover, Kind, Occurrence, Place, Problem,
    Signature, Symbol, Token,
};
pub use features::Features;
pub use markup::Markup;
pub use mlir::Difference;
pub use open_file::OpenFile;
