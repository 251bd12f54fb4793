//! The compiled grammar and its queries.

use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_mlir() -> *const ();
}

/// The grammar, in a form that any version of the `tree-sitter` crate can load.
// SAFETY: the function is the one that tree-sitter generates for this grammar.
pub const LANGUAGE: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_mlir) };

/// The grammar, ready for [`tree_sitter::Parser::set_language`].
///
/// ```
/// let mut parser = tree_sitter::Parser::new();
/// parser.set_language(&tree_sitter_mlir::language())?;
/// let tree = parser.parse("%c = arith.addi %a, %b : i32", None).unwrap();
/// assert!(!tree.root_node().has_error());
/// # Ok::<(), tree_sitter::LanguageError>(())
/// ```
#[cfg(feature = "typed")]
pub fn language() -> tree_sitter::Language {
    LANGUAGE.into()
}

/// Every node kind and its fields, as JSON.
pub const NODE_TYPES: &str = include_str!("../../src/node-types.json");

/// The query for syntax highlighting.
pub const HIGHLIGHTS_QUERY: &str = include_str!("../../queries/highlights.scm");
