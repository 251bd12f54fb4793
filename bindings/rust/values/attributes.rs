//! The values of attributes.

use std::borrow::Cow;

use num_bigint::BigInt;

use super::elements::Elements;
use super::literal::WrittenLiteral;
use super::scalars::{Scalar, ScalarType, read_float};
use super::types::alias_value;
use crate::ir;
use crate::nodes::{Attribute, Field, Type, TypedNode, Wrapper};

/// Each of these sees through aliases, and gives `None` for an attribute of another sort or for one
/// that MLIR would reject.
impl<'a> Attribute<'a> {
    /// Itself or, for an alias, the attribute that it stands for. `None` if the alias is not defined.
    pub fn resolve(self) -> Option<Self> {
        match self {
            Self::AttributeAlias(alias) => {
                alias_value(alias).filter(|value| !matches!(value, Self::AttributeAlias(_)))
            }
            _ => Some(self),
        }
    }

    /// The type that is written with it, as in `1 : i32` or `dense<1> : tensor<2xi32>`.
    pub fn ty(self) -> Option<Type<'a>> {
        self.resolve()?.syntax().field(Field::Type)
    }

    /// An integer, as MLIR prints it: a signless one is signed, so `255 : i8` is -1. `true` is 1.
    ///
    /// ```
    /// use tree_sitter_mlir::Document;
    ///
    /// let document = Document::parse("arith.constant 0xFC00 : i32\narith.constant 0xFC00 : f16")?;
    /// let values: Vec<_> = document.operations().filter_map(|op| op.arith()?.value()).collect();
    /// assert_eq!(values[0].integer(), Some(64512.into()));
    /// assert_eq!(values[1].float(), Some(f64::NEG_INFINITY));
    /// # Ok::<(), tree_sitter_mlir::DocumentError>(())
    /// ```
    pub fn integer(self) -> Option<BigInt> {
        match self.literal()?.value().ok()? {
            Scalar::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// A float, rounded to its type. A hexadecimal integer with a float type is a bit pattern. The
    /// patterns of `f80` and `f128` are rounded to `f64`: [`float_bits`](Self::float_bits) is exact.
    pub fn float(self) -> Option<f64> {
        match self.literal()?.value().ok()? {
            Scalar::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The bit pattern of a float in its type.
    pub fn float_bits(self) -> Option<u128> {
        match self.literal()?.number().ok()? {
            (ScalarType::Float(format), literal) => read_float(literal, format).ok(),
            _ => None,
        }
    }

    /// The bytes of a string.
    pub fn string(self) -> Option<Cow<'a, [u8]>> {
        match self.untyped()? {
            Self::StringLiteral(string) => Some(string.value()),
            _ => None,
        }
    }

    /// The elements of `dense<…> : type` or of `array<type: …>`.
    pub fn elements(self) -> Option<Elements<'a>> {
        Elements::of(self.literal()?).ok()
    }

    pub(crate) fn untyped(self) -> Option<Self> {
        match self.resolve()? {
            Self::TypedAttribute(typed) => typed.value(),
            other => Some(other),
        }
    }

    fn literal(self) -> Option<WrittenLiteral<'a>> {
        let document = self.document();
        Some(WrittenLiteral {
            source: document.source(),
            names: document.name_table(),
            row: ir::Literal::of(self.resolve()?)?,
        })
    }
}
