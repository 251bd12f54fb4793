//! Source text with its tree.

use tree_sitter::{Parser, Tree};

use crate::nodes::{SourceFile, Syntax};

/// A parsed TableGen file, and the way in to its [typed nodes](crate::nodes). Broken code parses too.
///
/// ```
/// use tree_sitter_tablegen::nodes::{DefDefinition, TypedNode};
///
/// let document = tree_sitter_tablegen::Document::parse("class Op; def Add : Op;").unwrap();
/// let def = document.root().descendants::<DefDefinition>().next().unwrap();
/// assert_eq!(def.name().unwrap().text(), "Add");
/// ```
#[derive(Debug)]
pub struct Document {
    source: Vec<u8>,
    tree: Tree,
}

impl Document {
    /// Parses `source`. `None` if it is 4 GiB or more, which tree-sitter cannot address.
    pub fn parse(source: impl Into<Vec<u8>>) -> Option<Self> {
        let source = source.into();
        u32::try_from(source.len()).ok()?;
        let mut parser = Parser::new();
        parser.set_language(&crate::language()).ok()?;
        let tree = parser.parse(&source, None)?;
        Some(Self { source, tree })
    }

    /// The source, byte for byte.
    pub fn source(&self) -> &[u8] {
        &self.source
    }

    /// The tree-sitter tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The root of the tree. Its raw node may be an `ERROR` if the whole file is broken.
    pub fn root(&self) -> SourceFile<'_> {
        SourceFile(Syntax {
            node: self.tree.root_node(),
            document: self,
        })
    }
}
