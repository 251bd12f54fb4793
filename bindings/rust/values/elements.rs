//! The elements of dense attributes.

use std::borrow::Cow;
use std::{fmt, iter};

use super::scalars::{Piece, Scalar, ScalarType, literals, pieces};
use super::types::Dimension;
use crate::nodes::{AnyNode, Attribute, DenseArray, DenseElements, Type, TypedNode};

/// Why an attribute has no value.
pub(crate) enum Unreadable {
    /// It is of a sort, or has a type, that we cannot read. It may well be valid.
    Unknown,
    /// MLIR rejects it, for this reason.
    Invalid(Cow<'static, str>),
}

impl From<&'static str> for Unreadable {
    fn from(reason: &'static str) -> Self {
        Self::Invalid(reason.into())
    }
}

/// The elements of a dense attribute, however they are written. They are read as they are asked for.
///
/// ```
/// use tree_sitter_mlir::{Document, Scalar};
///
/// let document = Document::parse(r#"arith.constant dense<"0x010002000301"> : tensor<3xi16>"#)?;
/// let value = document.operations().next().unwrap().arith().unwrap().value().unwrap();
/// let elements: Vec<_> = value.elements().unwrap().iter().collect();
/// assert_eq!(elements, [1, 2, 259].map(|n| Scalar::Integer(n.into())));
/// # Ok::<(), tree_sitter_mlir::DocumentError>(())
/// ```
#[derive(Clone)]
pub struct Elements<'a> {
    shape: Vec<Dimension>,
    count: usize,
    ty: ScalarType,
    is_complex: bool,
    is_splat: bool,
    data: Data<'a>,
}

#[derive(Clone)]
enum Data<'a> {
    Text(&'a [u8]),
    /// Little-endian, each scalar padded to whole bytes.
    Bytes(Vec<u8>),
}

impl<'a> Elements<'a> {
    /// The shape of its type.
    pub fn shape(&self) -> &[Dimension] {
        &self.shape
    }

    /// How many elements there are. A scalable dimension counts at its smallest.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The one value that is written for all elements, as in `dense<0> : tensor<8xi32>`.
    pub fn splat(&self) -> Option<Scalar> {
        self.is_splat.then(|| self.written().next()?.ok())?
    }

    /// Every element, in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = Scalar> {
        let splat = self.splat();
        let mut written = self.written();
        iter::from_fn(move || splat.clone().or_else(|| written.next()?.ok())).take(self.count)
    }

    fn written(&self) -> impl Iterator<Item = Result<Scalar, &'static str>> {
        let mut scalars: Box<dyn Iterator<Item = _>> = match &self.data {
            Data::Text(text) => Box::new(literals(text).map(|literal| self.ty.read(literal))),
            Data::Bytes(bytes) => Box::new(
                bytes
                    .chunks(byte_width(self.ty))
                    .map(|chunk| Ok(self.ty.decode(chunk))),
            ),
        };
        iter::from_fn(move || {
            let first = scalars.next()?;
            if !self.is_complex {
                return Some(first);
            }
            let second = scalars
                .next()
                .unwrap_or(Err("expected a complex number, such as `(1, 0)`"));
            Some(first.and_then(|first| Ok(Scalar::Complex(Box::new([first, second?])))))
        })
    }

    pub(crate) fn of(attribute: Attribute<'a>) -> Result<Self, Unreadable> {
        let elements = match attribute {
            _ if attribute.raw().has_error() => None,
            Attribute::DenseElements(dense) => Self::of_dense(dense).transpose()?,
            Attribute::DenseArray(array) => Self::of_array(array),
            _ => None,
        };
        let elements = elements.ok_or(Unreadable::Unknown)?;
        if matches!(elements.data, Data::Text(_)) {
            elements
                .written()
                .try_for_each(|element| element.map(drop))?;
        }
        Ok(elements)
    }

    fn of_array(array: DenseArray<'a>) -> Option<Self> {
        let ty = array.ty()?;
        let text = &array.document().source()[ty.range().end..array.range().end];
        let count = literals(text).count();
        let shape = vec![Dimension::Fixed(count as u64)];
        Some(Self {
            shape,
            count,
            ty: ScalarType::of(ty)?,
            is_complex: false,
            is_splat: false,
            data: Data::Text(text),
        })
    }

    fn of_dense(dense: DenseElements<'a>) -> Option<Result<Self, Unreadable>> {
        let (ty, value) = (dense.ty()?, dense.value());
        // In `dense<type : value>` the elements are attributes, each with a type of its own.
        if value.is_some_and(|value| value.range().start > ty.range().start) {
            return None;
        }
        let shape = ty.shape()?;
        let sizes: Option<Vec<_>> = shape.iter().map(|dimension| dimension.smallest()).collect();
        let Some(sizes) = sizes else {
            return Some(Err("dense elements need a static shape".into()));
        };
        let count = sizes
            .iter()
            .try_fold(1usize, |count, &size| count.checked_mul(size))?;

        let text = value.map_or(&[][..], TypedNode::bytes);
        let is_list = matches!(value, Some(AnyNode::ElementList(_)));
        let (ty, is_complex) = match ty.element_type()? {
            Type::ComplexType(complex) => (ScalarType::of(complex.element()?)?, true),
            Type::DialectType(_)
                if literals(text).all(|literal| literal.text.starts_with(b"\"")) =>
            {
                (ScalarType::String, false)
            }
            element => (ScalarType::of(element)?, false),
        };
        let mut elements = Self {
            shape,
            count,
            ty,
            is_complex,
            is_splat: !is_list,
            data: Data::Text(text),
        };
        Some(match value {
            None if count > 0 => Err("the type has elements, but none is written".into()),
            Some(AnyNode::StringLiteral(_)) if !matches!(ty, ScalarType::String) => {
                elements.unpack(text).map(|()| elements)
            }
            _ if is_list => check_nesting(text, &sizes, is_complex).map(|()| elements),
            _ => Ok(elements),
        })
    }

    fn unpack(&mut self, string: &[u8]) -> Result<(), Unreadable> {
        let digits = string
            .strip_prefix(b"\"0x")
            .and_then(|rest| rest.strip_suffix(b"\""));
        let mut bytes = digits
            .and_then(|digits| hex::decode(digits).ok())
            .ok_or("expected a string of hexadecimal bytes that starts with `0x`")?;
        let element_bytes = byte_width(self.ty) * (1 + usize::from(self.is_complex));
        // Up to LLVM 22, booleans are packed eight to a byte.
        let is_packed =
            self.ty.bits() == 1 && !self.is_complex && bytes.len() == self.count.div_ceil(8);
        if is_packed {
            bytes = (0..self.count)
                .map(|bit| (bytes[bit / 8] >> (bit % 8)) & 1)
                .collect();
        }
        self.is_splat = bytes.len() == element_bytes;
        if !self.is_splat && Some(bytes.len()) != self.count.checked_mul(element_bytes) {
            return Err(Unreadable::Invalid(
                format!(
                    "{} bytes do not make {} elements of this type",
                    bytes.len(),
                    self.count
                )
                .into(),
            ));
        }
        self.data = Data::Bytes(bytes);
        Ok(())
    }
}

fn byte_width(ty: ScalarType) -> usize {
    ty.bits().div_ceil(8).max(1) as usize
}

impl Dimension {
    fn smallest(self) -> Option<usize> {
        match self {
            Self::Fixed(size) | Self::Scalable(size) => size.try_into().ok(),
            Self::Dynamic => None,
        }
    }
}

/// Each list must be as long as the dimension at its depth.
fn check_nesting(text: &[u8], sizes: &[usize], is_complex: bool) -> Result<(), Unreadable> {
    let mismatch =
        || Err("the nesting of the elements does not match the shape of the type".into());
    let mut lengths: Vec<usize> = Vec::new();
    for piece in pieces(text) {
        let is_innermost = lengths.len() == sizes.len();
        match piece {
            Piece::Open if !is_innermost => lengths.push(0),
            Piece::Literal(_) if is_innermost => lengths
                .last_mut()
                .into_iter()
                .for_each(|length| *length += 1),
            Piece::Close => {
                let length = lengths.pop();
                let parts = if is_innermost && is_complex { 2 } else { 1 };
                if length
                    != sizes
                        .get(lengths.len())
                        .and_then(|size| size.checked_mul(parts))
                {
                    return mismatch();
                }
                lengths
                    .last_mut()
                    .into_iter()
                    .for_each(|length| *length += 1);
            }
            _ => return mismatch(),
        }
    }
    Ok(())
}

impl fmt::Debug for Elements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Elements")
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}
