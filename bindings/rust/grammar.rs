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

/// The query for other languages in comments.
pub const INJECTIONS_QUERY: &str = include_str!("../../queries/injections.scm");

/// The query for the scopes, definitions and uses of values.
pub const LOCALS_QUERY: &str = include_str!("../../queries/locals.scm");

/// The query for the definitions and uses of symbols and aliases.
pub const TAGS_QUERY: &str = include_str!("../../queries/tags.scm");

/// The query for folding, with Neovim's capture names.
pub const FOLDS_QUERY: &str = include_str!("../../queries/folds.scm");

/// The query for indentation, with Neovim's capture names.
pub const INDENTS_QUERY: &str = include_str!("../../queries/indents.scm");

/// The query for text objects, with Neovim's capture names.
pub const TEXTOBJECTS_QUERY: &str = include_str!("../../queries/textobjects.scm");
