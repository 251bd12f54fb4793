//! Widths, shapes and element types.

use std::fmt;

use super::written_type::WrittenType;
use crate::nodes::{Field, IntegerType, Type, TypedNode, Wrapper};

/// How an integer type treats its top bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`
    Signless,
    /// `si32`
    Signed,
    /// `ui32`
    Unsigned,
}

/// One dimension of a shape. It displays as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `4`
    Fixed(u64),
    /// `?`
    Dynamic,
    /// `[4]`: a multiple of this size that is known only at run time.
    Scalable(u64),
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(size) => write!(f, "{size}"),
            Self::Dynamic => write!(f, "?"),
            Self::Scalable(size) => write!(f, "[{size}]"),
        }
    }
}

impl IntegerType<'_> {
    /// The widest that MLIR allows.
    pub(crate) const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// The number of bits, unless that is more than MLIR allows.
    pub fn width(self) -> Option<u32> {
        self.text()
            .trim_start_matches(['s', 'u', 'i'])
            .parse()
            .ok()
            .filter(|width| *width <= Self::MAX_WIDTH)
    }

    /// What its prefix says.
    pub fn signedness(self) -> Signedness {
        match self.bytes().first() {
            Some(b's') => Signedness::Signed,
            Some(b'u') => Signedness::Unsigned,
            _ => Signedness::Signless,
        }
    }
}

/// The value of the alias that is used at `alias`, after following any further aliases.
pub(super) fn alias_value<'a, T: TypedNode<'a>>(alias: impl TypedNode<'a>) -> Option<T> {
    let document = alias.document();
    document.node_at(
        document
            .name_table()
            .alias_value(alias.range().start)?
            .range(),
    )
}

impl<'a> Type<'a> {
    /// Itself or, for an alias, the type that it stands for. `None` if the alias is not defined.
    pub fn resolve(self) -> Option<Self> {
        match self {
            Self::TypeAlias(alias) => {
                alias_value(alias).filter(|value| !matches!(value, Self::TypeAlias(_)))
            }
            _ => Some(self),
        }
    }

    /// The dimensions of a vector, or of a ranked tensor or memref.
    ///
    /// ```
    /// use tree_sitter_mlir::{Dimension, Document, TypedNode};
    ///
    /// let document = Document::parse("!rows = tensor<?x8xf16>\n%b = arith.negf %a : !rows")?;
    /// let negation = document.operations().next().unwrap().arith().unwrap();
    /// let ty = negation.result_types()[0].written().unwrap();
    /// assert_eq!(ty.shape().unwrap(), [Dimension::Dynamic, Dimension::Fixed(8)]);
    /// assert_eq!(ty.element_type().unwrap().text(), "f16");
    /// # Ok::<(), tree_sitter_mlir::DocumentError>(())
    /// ```
    pub fn shape(self) -> Option<Vec<Dimension>> {
        let document = self.document();
        let written = WrittenType::at(document.source(), document.name_table(), self.range().start);
        written?.shaped()?.shape
    }

    /// The [resolved](Self::resolve) element type of a vector, a tensor or a memref.
    pub fn element_type(self) -> Option<Self> {
        self.shaped()?
            .syntax()
            .field::<Self>(Field::Element)?
            .resolve()
    }

    pub(crate) fn shaped(self) -> Option<Self> {
        self.resolve().filter(|ty| {
            matches!(
                ty,
                Self::VectorType(_) | Self::TensorType(_) | Self::MemrefType(_)
            )
        })
    }
}
