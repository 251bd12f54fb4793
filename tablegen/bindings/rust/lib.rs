//! The TableGen grammar for [tree-sitter](https://tree-sitter.github.io/).
//!
//! ```
//! # #[cfg(feature = "typed")] {
//! let mut parser = tree_sitter::Parser::new();
//! parser.set_language(&tree_sitter_tablegen::language()).unwrap();
//! let tree = parser.parse(r#"def AddOp : Op<"add">;"#, None).unwrap();
//! assert!(!tree.root_node().has_error());
//! # }
//! ```

#![warn(missing_docs)]

#[cfg(feature = "typed")]
mod document;
#[cfg(feature = "typed")]
#[rustfmt::skip]
pub mod nodes;

#[cfg(feature = "typed")]
pub use document::Document;

use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_tablegen() -> *const ();
}

/// The grammar, for any version of the tree-sitter crate that loads ABI 15.
// SAFETY: the function is the one that the tree-sitter CLI generated in `src/parser.c`.
pub const LANGUAGE: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_tablegen) };

/// The grammar, ready for [`tree_sitter::Parser::set_language`].
#[cfg(feature = "typed")]
pub fn language() -> tree_sitter::Language {
    LANGUAGE.into()
}

/// The contents of `node-types.json`, which describes every node kind and its fields.
pub const NODE_TYPES: &str = include_str!("../../src/node-types.json");

/// The syntax highlighting query.
pub const HIGHLIGHTS_QUERY: &str = include_str!("../../queries/highlights.scm");

/// The query that injects C++ into code blocks.
pub const INJECTIONS_QUERY: &str = include_str!("../../queries/injections.scm");

/// The query for scopes, definitions and references.
pub const LOCALS_QUERY: &str = include_str!("../../queries/locals.scm");

/// The query for code navigation.
pub const TAGS_QUERY: &str = include_str!("../../queries/tags.scm");
