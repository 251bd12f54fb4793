//! Which definition each name refers to.

mod labels;
mod rename;
mod resolve;
mod symbols;
mod table;
mod value_nodes;
mod values;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

pub use rename::RenameError;
pub use table::{NameId, NameTable, Occurrence};

use crate::Document;
use crate::nodes::AnyNode;

/// What sort of thing a [`Name`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NameKind {
    /// `%value`
    Value,
    /// `^block`
    Block,
    /// `@symbol`, or the string in `sym_name = "symbol"`
    Symbol,
    /// `!alias`
    TypeAlias,
    /// `#alias`
    AttributeAlias,
}

impl NameKind {
    /// The character that starts such a name.
    pub fn sigil(self) -> char {
        match self {
            Self::Value => '%',
            Self::Block => '^',
            Self::Symbol => '@',
            Self::TypeAlias => '!',
            Self::AttributeAlias => '#',
        }
    }
}

impl fmt::Display for NameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Value => "value",
            Self::Block => "block",
            Self::Symbol => "symbol",
            Self::TypeAlias => "type alias",
            Self::AttributeAlias => "attribute alias",
        })
    }
}

/// One place where a value, a block, a symbol or an alias is defined or used.
///
/// ```
/// use tree_sitter_mlir::Document;
///
/// let document = Document::parse("%r:2 = a.pair\na.print %r#0, %r#1")?;
/// let definition = document.name_at(22).unwrap().definition().unwrap();
/// assert_eq!(definition.range(), 0..2);
/// assert_eq!(definition.uses().count(), 2);
/// # Ok::<(), tree_sitter_mlir::DocumentError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Name<'a> {
    document: &'a Document,
    id: NameId,
}

impl Document {
    /// Every name, in source order.
    pub fn names(&self) -> impl Iterator<Item = Name<'_>> {
        self.name_table().ids().map(|id| self.name(id))
    }

    /// The name that covers this byte.
    pub fn name_at(&self, offset: usize) -> Option<Name<'_>> {
        self.name_table().at(offset).map(|id| self.name(id))
    }

    pub(crate) fn name(&self, id: NameId) -> Name<'_> {
        Name { document: self, id }
    }
}

impl<'a> Name<'a> {
    fn table(self) -> &'a NameTable {
        self.document.name_table()
    }

    /// What it stands for.
    pub fn kind(self) -> NameKind {
        self.table()[self.id].kind
    }

    /// Its place in the source, with the sigil but without a `#0` or `:2`.
    pub fn range(self) -> Range<usize> {
        self.table()[self.id].range()
    }

    /// Its source.
    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(&self.document.source()[self.range()])
    }

    /// Its node.
    pub fn node(self) -> Option<AnyNode<'a>> {
        self.document.node_at(self.range())
    }

    /// Whether this is where it is defined.
    pub fn is_definition(self) -> bool {
        self.table()[self.id].definition == Some(self.id)
    }

    /// Where it is defined, if that is in the document. A definition gives itself.
    pub fn definition(self) -> Option<Self> {
        self.table()[self.id]
            .definition
            .map(|id| self.document.name(id))
    }

    /// Every use of its definition, in source order.
    pub fn uses(self) -> impl Iterator<Item = Self> {
        let uses = self
            .definition()
            .map(|definition| self.table().uses_of(definition.id));
        uses.into_iter()
            .flatten()
            .map(move |id| self.document.name(id))
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.document, other.document)
    }
}

impl Eq for Name<'_> {}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.text(), self.range())
    }
}
