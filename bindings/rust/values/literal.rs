//! A literal of the IR, read with its type. The typed nodes and the check both read literals so.

use super::elements::{Elements, Unreadable, static_shape};
use super::scalars::{Literal, Scalar, ScalarType, literals};
use super::sparse::check_sparse;
use super::types::Signedness;
use super::written_type::WrittenType;
use crate::ir::{self, LiteralKind};
use crate::names::NameTable;

#[derive(Clone, Copy)]
pub struct WrittenLiteral<'a> {
    pub source: &'a [u8],
    pub names: &'a NameTable,
    pub row: ir::Literal,
}

impl<'a> WrittenLiteral<'a> {
    pub fn text(self) -> &'a [u8] {
        &self.source[self.row.value.range()]
    }

    pub fn ty(self) -> Result<WrittenType<'a>, Unreadable> {
        WrittenType::at(self.source, self.names, self.row.ty.start as usize)
            .ok_or(Unreadable::Unknown)
    }

    /// The number that it is, and the type that that has.
    pub fn number(self) -> Result<(ScalarType, Literal<'a>), Unreadable> {
        let literal = literals(self.text()).next();
        let Some(literal) = literal.filter(|_| self.row.kind == LiteralKind::Number) else {
            return Err(Unreadable::Unknown);
        };
        if self.row.ty.range().is_empty() {
            let implied = if literal.is_boolean() {
                ScalarType::Integer(1, Signedness::Signless)
            } else if literal.text.contains(&b'.') {
                ScalarType::F64
            } else {
                ScalarType::I64
            };
            return Ok((implied, literal));
        }
        let ty = self.ty()?;
        match ty.scalar() {
            Some(scalar) => Ok((scalar, literal)),
            None if ty.is_a_dialects() || ty.is_too_wide() => Err(Unreadable::Unknown),
            None => Err("a number needs an integer, index or float type".into()),
        }
    }

    pub fn value(self) -> Result<Scalar, Unreadable> {
        let (ty, literal) = self.number()?;
        Ok(ty.read(literal)?)
    }

    /// Fails if MLIR would reject it, or we cannot tell.
    pub fn check(self) -> Result<(), Unreadable> {
        match self.row.kind {
            LiteralKind::Number => match self.number()? {
                (ty, literal) if ty.plainly_fits(literal) => Ok(()),
                (ty, literal) => Ok(ty.read(literal).map(drop)?),
            },
            LiteralKind::Dense | LiteralKind::Array => Elements::of(self).map(drop),
            LiteralKind::TypeFirstDense => static_shape(self.ty()?).map(drop),
            LiteralKind::Sparse => check_sparse(self),
            LiteralKind::Resource => super::elements::shaped(self.ty()?).map(drop),
        }
    }
}
