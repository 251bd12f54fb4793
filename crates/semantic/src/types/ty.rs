//! A type, by its structure.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tree_sitter_mlir::{Dimension, Signedness};

/// A type, with aliases seen through and defaults left out. It is cheap to clone.
///
/// Equal ones are the same type. A dialect may also have several spellings for one type.
#[derive(Clone)]
pub struct Ty(Arc<Data>);

struct Data {
    number: u32,
    text: Box<str>,
    kind: TyKind,
    depth: usize,
    is_known: bool,
}

/// What sort of type it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TyKind {
    /// `i32`, `si8` or `ui1`, with its width.
    Integer(u32, Signedness),
    /// `index`
    Index,
    /// `f32` or `bf16`, with its width.
    Float(u32),
    /// `none`
    None,
    /// `complex<f32>`
    Complex(Ty),
    /// `tuple<i1, f32>`
    Tuple(Vec<Ty>),
    /// `(i1) -> f32`, with its inputs and its outputs.
    Function(Vec<Ty>, Vec<Ty>),
    /// A vector, a tensor or a memref.
    Shaped(Shaped),
    /// `!dialect.name<…>`
    Dialect(DialectType),
    /// It stands for a part that cannot be read. No type that a [`Model`](crate::Model) gives has one.
    Unknown,
}

/// What holds the elements of a [`Shaped`] type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Container {
    /// `vector`
    Vector,
    /// `tensor`
    Tensor,
    /// `memref`
    MemRef,
}

/// A vector, a tensor or a memref.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shaped {
    /// Which of those it is.
    pub container: Container,
    /// Its sizes, unless it is unranked.
    pub shape: Option<Vec<Dimension>>,
    /// The type of its elements.
    pub element: Ty,
    /// A memref's layout, unless that is the identity.
    pub layout: Option<Arc<str>>,
    /// A tensor's encoding, or a memref's memory space unless that is the default.
    pub extra: Option<Arc<str>>,
    /// The name of that attribute, if a definition has it. Two such names are never one attribute.
    pub(crate) declared_extra: Option<Arc<str>>,
}

/// A type that a dialect defines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DialectType {
    /// Such as `!llvm.ptr`.
    pub name: Box<str>,
    /// Those that its `TypeDef` declares and its format certainly spells.
    pub parameters: Vec<(Box<str>, Parameter)>,
    pub(crate) body: Box<str>,
    pub(crate) is_declared: bool,
    /// C++ may read it as a builtin type, as CIRCT does with `!hw.int<8>`.
    pub(crate) may_be_builtin: bool,
}

/// A parameter of a dialect's type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Parameter {
    /// A type.
    Type(Ty),
    /// A whole number.
    Integer(i128),
}

impl Container {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Vector => "vector",
            Self::Tensor => "tensor",
            Self::MemRef => "memref",
        }
    }
}

impl TyKind {
    pub(super) fn inner(&self) -> impl Iterator<Item = &Ty> {
        let (first, second): (&[Ty], &[Ty]) = match self {
            Self::Complex(element) | Self::Shaped(Shaped { element, .. }) => {
                (std::slice::from_ref(element), &[])
            }
            Self::Tuple(items) => (items, &[]),
            Self::Function(inputs, outputs) => (inputs, outputs),
            _ => (&[], &[]),
        };
        let parameters = match self {
            Self::Dialect(dialect) => &dialect.parameters[..],
            _ => &[],
        };
        let parameters = parameters.iter().filter_map(|(_, value)| match value {
            Parameter::Type(ty) => Some(ty),
            Parameter::Integer(_) => None,
        });
        first.iter().chain(second).chain(parameters)
    }

    /// As MLIR prints it. A float's name does not follow from its width, so it has none here.
    pub(super) fn printed(&self) -> String {
        let listed = |types: &[Ty]| types.iter().map(Ty::text).collect::<Vec<_>>().join(", ");
        match self {
            Self::Integer(width, Signedness::Signed) => format!("si{width}"),
            Self::Integer(width, Signedness::Unsigned) => format!("ui{width}"),
            Self::Integer(width, _) => format!("i{width}"),
            Self::Index => "index".to_owned(),
            Self::None => "none".to_owned(),
            Self::Complex(element) => format!("complex<{element}>"),
            Self::Tuple(items) => format!("tuple<{}>", listed(items)),
            Self::Function(inputs, outputs) => match &outputs[..] {
                [only] if !matches!(only.kind(), Self::Function(..)) => {
                    format!("({}) -> {only}", listed(inputs))
                }
                _ => format!("({}) -> ({})", listed(inputs), listed(outputs)),
            },
            Self::Shaped(shaped) => shaped.printed(),
            Self::Dialect(dialect) => format!("{}{}", dialect.name, dialect.body),
            Self::Float(_) | Self::Unknown => "…".to_owned(),
        }
    }
}

impl Shaped {
    fn printed(&self) -> String {
        let mut text = format!("{}<", self.container.keyword());
        match &self.shape {
            Some(shape) => shape.iter().for_each(|size| _ = write!(text, "{size}x")),
            None => text.push_str("*x"),
        }
        text.push_str(self.element.text());
        for more in self.layout.iter().chain(&self.extra) {
            _ = write!(text, ", {more}");
        }
        text + ">"
    }

    pub(crate) fn with_element(&self, element: Ty) -> TyKind {
        TyKind::Shaped(Self {
            element,
            ..self.clone()
        })
    }
}

impl Ty {
    pub(super) fn new(number: u32, text: Box<str>, kind: TyKind) -> Self {
        let depth = 1 + kind.inner().map(Self::depth).max().unwrap_or(0);
        let is_known = !matches!(kind, TyKind::Unknown) && kind.inner().all(Self::is_known);
        Self(Arc::new(Data {
            number,
            text,
            kind,
            depth,
            is_known,
        }))
    }

    /// Its text. A builtin type is spaced as MLIR prints it.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Its structure.
    pub fn kind(&self) -> &TyKind {
        &self.0.kind
    }

    /// Its container, sizes and element type, if it is a vector, a tensor or a memref.
    pub fn shaped(&self) -> Option<&Shaped> {
        match self.kind() {
            TyKind::Shaped(shaped) => Some(shaped),
            _ => None,
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    /// Whether all of it could be read.
    pub(crate) fn is_known(&self) -> bool {
        self.0.is_known
    }

    /// Whether it is certain which class of builtin type it has.
    pub(crate) fn is_builtin(&self) -> bool {
        !matches!(self.kind(), TyKind::Dialect(_) | TyKind::Unknown)
    }

    /// It tells the types of one store apart.
    pub(crate) fn number(&self) -> u32 {
        self.0.number
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.text() == other.text()
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text().hash(state);
    }
}

impl std::borrow::Borrow<str> for Ty {
    fn borrow(&self) -> &str {
        self.text()
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}
