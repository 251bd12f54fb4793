//! An attribute, by its structure.

use std::ops::Range;
use std::sync::Arc;

use tree_sitter_mlir::ir::Span;

use super::ty::Ty;

/// An attribute, with aliases seen through. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Attr(Arc<Data>);

#[derive(Debug)]
struct Data {
    kind: AttrKind,
    ty: Option<Ty>,
    depth: usize,
    short_text: Option<Box<str>>,
    span: Span,
}

/// What sort of attribute it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AttrKind {
    /// A whole number as it is written, unless it needs more than 128 bits. `true` is 1.
    Integer(Option<i128>),
    /// A float, with its literal.
    Float(Box<str>),
    /// A string, without its quotes and escapes.
    String(Box<[u8]>),
    /// `@outer::@inner`, without sigils and quotes.
    Symbol(Vec<Box<[u8]>>),
    /// `unit`, or a key with no value.
    Unit,
    /// A type.
    Type(Ty),
    /// `[…]`
    Array(Vec<Attr>),
    /// `{key = …}`, in source order.
    Dictionary(Vec<(Box<str>, Attr)>),
    /// `array<i64: …>`, with its element type.
    DenseArray(Ty, Vec<Attr>),
    /// A literal of a shaped type.
    Elements(ElementsForm),
    /// `affine_map<…>`
    #[non_exhaustive]
    AffineMap {
        /// How many dimensions it takes.
        dimensions: usize,
        /// How many symbols it takes.
        symbols: usize,
        /// How many results it gives.
        results: usize,
    },
    /// `affine_set<…>`, with how many dimensions and symbols it takes.
    IntegerSet(usize),
    /// `strided<…>`
    Strided,
    /// `loc(…)`
    Location,
    /// `distinct[…]<…>`
    Distinct,
    /// `#dialect.name<…>`, with what stands before the `<`.
    Dialect(Box<str>),
    /// It cannot be read.
    Unknown,
}

/// How a literal of elements is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElementsForm {
    /// `dense<1>`: one value for all.
    Splat,
    /// Any other `dense<…>`.
    Dense,
    /// `sparse<…>`
    Sparse,
    /// `dense_resource<…>`
    Resource,
}

impl Attr {
    pub(crate) fn new(kind: AttrKind, ty: Option<Ty>) -> Self {
        let depth = 1 + children(&kind).map(Self::depth).max().unwrap_or(0);
        Self(Arc::new(Data {
            kind,
            ty,
            depth,
            short_text: None,
            span: Span::default(),
        }))
    }

    /// Keeps the text of a new affine map or literal of elements, whose kind does not say all of it.
    pub(crate) fn with_text(mut self, text: &[u8]) -> Self {
        const MAX_BYTES: usize = 512;
        if let Some(data) = Arc::get_mut(&mut self.0).filter(|_| text.len() <= MAX_BYTES) {
            data.short_text = str::from_utf8(text.trim_ascii()).ok().map(Box::from);
        }
        self
    }

    /// Notes where a new attribute is written. One that an alias stands for keeps its place.
    pub(crate) fn placed(mut self, range: Range<usize>) -> Self {
        if let Some(data) = Arc::get_mut(&mut self.0) {
            data.span = range.into();
        }
        self
    }

    /// The bytes of one place in the module that spells it in full, and not through an alias.
    pub fn range(&self) -> Option<Range<usize>> {
        Some(self.0.span.range()).filter(|range| !range.is_empty())
    }

    pub(crate) fn short_text(&self) -> Option<&str> {
        self.0.short_text.as_deref()
    }

    pub(crate) fn unknown() -> Self {
        Self::new(AttrKind::Unknown, None)
    }

    /// Its structure.
    pub fn kind(&self) -> &AttrKind {
        &self.0.kind
    }

    /// The type of its value, if it has one that is certain.
    pub fn ty(&self) -> Option<&Ty> {
        self.0.ty.as_ref().filter(|ty| ty.is_known())
    }

    /// The items of an array, or the values of a dictionary.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        children(self.kind())
    }

    /// Itself and every attribute in it, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let first = pending.len();
            pending.extend(next.children());
            pending[first..].reverse();
            Some(next)
        })
    }

    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    /// What a message calls it.
    pub(crate) fn described(&self) -> String {
        let noun = match self.kind() {
            AttrKind::Integer(Some(value)) => &format!("the integer {value}"),
            AttrKind::Integer(None) => "an integer",
            AttrKind::Float(_) => "a float",
            AttrKind::String(_) => "a string",
            AttrKind::Symbol(_) => "a symbol",
            AttrKind::Unit => "a unit attribute",
            AttrKind::Type(ty) => &format!("the type `{ty}`"),
            AttrKind::Array(items) => &format!("an array of {}", items.len()),
            AttrKind::DenseArray(ty, items) => &format!("an `array<{ty}>` of {}", items.len()),
            AttrKind::Dictionary(_) => "a dictionary",
            AttrKind::Elements(_) => "a literal of elements",
            AttrKind::AffineMap { .. } => "an affine map",
            AttrKind::IntegerSet(_) => "an affine set",
            AttrKind::Dialect(name) => &format!("a `{name}`"),
            _ => "another attribute",
        };
        match self.ty() {
            Some(ty) => format!("{noun} of type `{ty}`"),
            None => noun.to_owned(),
        }
    }
}

fn children(kind: &AttrKind) -> impl Iterator<Item = &Attr> {
    let (items, entries) = match kind {
        AttrKind::Array(items) | AttrKind::DenseArray(_, items) => (&items[..], &[][..]),
        AttrKind::Dictionary(entries) => (&[][..], &entries[..]),
        _ => (&[][..], &[][..]),
    };
    items.iter().chain(entries.iter().map(|entry| &entry.1))
}
