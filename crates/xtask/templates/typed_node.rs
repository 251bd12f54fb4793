//! A wrapper for each kind of node, and an enum for each supertype.
//!
//! An accessor gives `None`, or fewer items, where broken code leaves a part out. [`TypedNode`] has
//! what every wrapper can do.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;
use std::{fmt, iter, ops};

use tree_sitter::{Node, TreeCursor};

use crate::Document;
pub(crate) use sealed::{Syntax, Wrapper};

mod sealed {
    /// A node, with the document that holds its text.
    #[derive(Clone, Copy)]
    pub struct Syntax<'a> {
        pub(crate) node: tree_sitter::Node<'a>,
        pub(crate) document: &'a crate::Document,
    }

    pub trait Wrapper<'a>: Copy {
        fn wrap(syntax: Syntax<'a>) -> Option<Self>;
        fn syntax(self) -> Syntax<'a>;
    }
}

/// What every typed node can do.
pub trait TypedNode<'a>: Wrapper<'a> {
    /// `node`, which must belong to `document`, if it is of this type.
    fn from_raw(node: Node<'a>, document: &'a Document) -> Option<Self> {
        Self::wrap(Syntax { node, document })
    }

    /// The tree-sitter node.
    fn raw(self) -> Node<'a> {
        self.syntax().node
    }

    /// The document that it belongs to.
    fn document(self) -> &'a Document {
        self.syntax().document
    }

    /// Its place in the source, in bytes.
    fn range(self) -> ops::Range<usize> {
        self.raw().byte_range()
    }

    /// Its source, byte for byte.
    fn bytes(self) -> &'a [u8] {
        self.document().source().get(self.range()).unwrap_or_default()
    }

    /// Its source, with U+FFFD for any bytes that are not UTF-8.
    fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// The same node as a `T`, if it is one.
    fn cast<T: TypedNode<'a>>(self) -> Option<T> {
        T::wrap(self.syntax())
    }

    /// Its children of type `T`, in order.
    fn children<T: TypedNode<'a>>(self) -> impl Iterator<Item = T> {
        self.syntax().children().filter_map(|(child, _)| child.present())
    }

    /// Itself and every node below it, if of type `T`, in source order.
    fn descendants<T: TypedNode<'a>>(self) -> impl Iterator<Item = T> {
        self.syntax().walk(|_| true).filter_map(Syntax::present)
    }
}

impl<'a, T: Wrapper<'a>> TypedNode<'a> for T {}

/// A keyword or a punctuation mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token<'a>(Syntax<'a>);

impl<'a> Wrapper<'a> for Token<'a> {
    fn wrap(syntax: Syntax<'a>) -> Option<Self> {
        (syntax.kind() == Kind::Token).then_some(Self(syntax))
    }

    fn syntax(self) -> Syntax<'a> {
        self.0
    }
}

/// Text that the grammar could not fit in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ErrorNode<'a>(Syntax<'a>);

impl<'a> Wrapper<'a> for ErrorNode<'a> {
    fn wrap(syntax: Syntax<'a>) -> Option<Self> {
        syntax.node.is_error().then_some(Self(syntax))
    }

    fn syntax(self) -> Syntax<'a> {
        self.0
    }
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let language = crate::language();
    let kind = |id| match language.node_kind_for_id(id) {
        Some(name) if language.node_kind_is_named(id) => named_kind(name),
        _ => Kind::Token,
    };
    (0..language.node_kind_count() as u16).map(kind).collect()
});

static FIELD_IDS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let language = crate::language();
    let id = |name| language.field_id_for_name(name).map_or(0, Into::into);
    FIELD_NAMES.iter().map(id).collect()
});

impl Field {
    pub(crate) fn id(self) -> u16 {
        FIELD_IDS[self as usize]
    }
}

impl Kind {
    pub(crate) fn of(node: Node<'_>) -> Self {
        KINDS.get(usize::from(node.kind_id())).copied().unwrap_or(Self::ErrorNode)
    }
}

fn step_over(cursor: &mut TreeCursor<'_>) -> bool {
    while !cursor.goto_next_sibling() {
        if !cursor.goto_parent() {
            return false;
        }
    }
    true
}

impl<'a> Syntax<'a> {
    pub(crate) fn kind(self) -> Kind {
        Kind::of(self.node)
    }

    pub(crate) fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    /// As a `T`, unless the parser made it up to get past an error.
    pub(crate) fn present<T: Wrapper<'a>>(self) -> Option<T> {
        T::wrap(self).filter(|_| !self.node.is_missing())
    }

    pub(crate) fn field<T: Wrapper<'a>>(self, field: Field) -> Option<T> {
        self.at(self.node.child_by_field_id(field.id())?).present()
    }

    pub(crate) fn fields<T: Wrapper<'a>>(self, field: Field) -> impl Iterator<Item = T> {
        let id = field.id();
        self.children().filter(move |(_, field)| *field == id).filter_map(|(child, _)| child.present())
    }

    /// Each child with the id of its field, or 0.
    pub(crate) fn children(self) -> impl Iterator<Item = (Self, u16)> {
        let mut cursor = self.node.walk();
        let mut more = cursor.goto_first_child();
        iter::from_fn(move || {
            let child = more.then(|| (self.at(cursor.node()), cursor.field_id().map_or(0, Into::into)))?;
            more = cursor.goto_next_sibling();
            Some(child)
        })
    }

    /// Itself and the nodes below it in source order, but not those below a node that `enter` refuses.
    pub(crate) fn walk(self, mut enter: impl FnMut(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut cursor = self.node.walk();
        let mut more = true;
        iter::from_fn(move || {
            let current = more.then(|| self.at(cursor.node()))?;
            more = (enter(current) && cursor.goto_first_child()) || step_over(&mut cursor);
            Some(current)
        })
    }
}

impl fmt::Debug for Syntax<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.node.byte_range())
    }
}

impl PartialEq for Syntax<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl Eq for Syntax<'_> {}

impl Hash for Syntax<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.node.hash(state);
    }
}
