//! MLIR grammar for tree-sitter.

mod grammar;

pub use grammar::*;
