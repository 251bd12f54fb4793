//! The type of an operand or a result, which the custom form often leaves implied.

use std::fmt;

use crate::nodes::{Field, Type, TypedNode, Wrapper};
use crate::values::Dimension;

/// The type of an operand or a result. It displays as MLIR would print it, and compares by that.
#[derive(Clone, Copy, Debug)]
pub struct ValueType<'a>(Origin<'a>);

#[derive(Clone, Copy, Debug)]
enum Origin<'a> {
    Written(Type<'a>),
    Scalar(&'static str),
    /// `i1`, in the shape of this type.
    BooleansLike(Type<'a>),
}

impl<'a> ValueType<'a> {
    pub(super) fn of(ty: Type<'a>) -> Self {
        Self(Origin::Written(ty))
    }

    pub(super) fn scalar(name: &'static str) -> Self {
        Self(Origin::Scalar(name))
    }

    pub(super) fn booleans_like(ty: Type<'a>) -> Self {
        Self(
            ty.shaped()
                .map_or(Origin::Scalar("i1"), Origin::BooleansLike),
        )
    }

    /// Its node, unless it is implied, as the result of `arith.cmpi` is in custom form.
    pub fn written(self) -> Option<Type<'a>> {
        match self.0 {
            Origin::Written(ty) => Some(ty),
            _ => None,
        }
    }

    /// As [`Type::shape`].
    pub fn shape(self) -> Option<Vec<Dimension>> {
        match self.0 {
            Origin::Written(ty) | Origin::BooleansLike(ty) => ty.shape(),
            Origin::Scalar(_) => None,
        }
    }
}

fn write_shaped(f: &mut fmt::Formatter<'_>, ty: Type<'_>, element: &str) -> fmt::Result {
    let keyword = match ty {
        Type::VectorType(_) => "vector",
        Type::MemrefType(_) => "memref",
        _ => "tensor",
    };
    write!(f, "{keyword}<")?;
    match ty.shape() {
        Some(shape) => shape
            .iter()
            .try_for_each(|dimension| write!(f, "{dimension}x"))?,
        None => write!(f, "*x")?,
    }
    let written_element = ty
        .syntax()
        .field::<Type>(Field::Element)
        .map_or(ty.range().end, |element| element.range().end);
    let parameters = &ty.document().source()[written_element..ty.range().end];
    write!(
        f,
        "{element}{}",
        String::from_utf8_lossy(parameters.trim_ascii_start())
    )
}

impl fmt::Display for ValueType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Origin::Scalar(name) => f.write_str(name),
            Origin::BooleansLike(ty) => write_shaped(f, ty, "i1"),
            Origin::Written(ty) => match ty.shaped().zip(ty.element_type()) {
                Some((shaped, element)) => write_shaped(f, shaped, &element.text()),
                None => f.write_str(&ty.resolve().unwrap_or(ty).text()),
            },
        }
    }
}

impl PartialEq for ValueType<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for ValueType<'_> {}
