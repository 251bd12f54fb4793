//! The elements of dense attributes.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::{fmt, iter};

use super::literal::WrittenLiteral;
use super::nesting::written_shape;
use super::scalars::{Literal, Scalar, ScalarType, literals, read_float};
use super::types::Dimension;
use super::written_type::{Shaped, WrittenType};
use crate::blobs::hex_digits;
use crate::ir::LiteralKind;
use crate::lexer::{self, TokenKind};
use crate::names::NameTable;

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
    is_array: bool,
    data: Data<'a>,
}

#[derive(Clone)]
enum Data<'a> {
    Text(Cow<'a, [u8]>),
    /// Little-endian, each scalar padded to whole bytes.
    Bytes(Bytes<'a>),
}

/// A string of hex digits, which is decoded only if it is read: a check needs just its length.
#[derive(Clone, Default)]
struct Bytes<'a> {
    string: Cow<'a, [u8]>,
    decoded: OnceLock<Vec<u8>>,
}

impl Bytes<'_> {
    fn digits(&self) -> Option<&[u8]> {
        self.string.strip_prefix(b"\"0x")?.strip_suffix(b"\"")
    }

    fn get(&self) -> &[u8] {
        (self.decoded).get_or_init(|| {
            self.digits()
                .and_then(|it| hex::decode(it).ok())
                .unwrap_or_default()
        })
    }
}

impl<'a> Elements<'a> {
    /// From what stands in `dense<…>`, the shape of its type, and the text of its element type with no alias.
    ///
    /// # Errors
    ///
    /// Why they do not fit together, in words.
    pub fn read(
        text: Cow<'a, [u8]>,
        shape: &[Dimension],
        element: &str,
    ) -> Result<Self, Cow<'static, str>> {
        let names = NameTable::default();
        let element = WrittenType::at(element.as_bytes(), &names, 0).ok_or(Unreadable::Unknown);
        match element.and_then(|element| Self::of_literal(text, shape.to_vec(), element)) {
            Ok(elements) => Ok(elements),
            Err(Unreadable::Invalid(reason)) => Err(reason),
            Err(Unreadable::Unknown) => {
                Err("their type is not one of numbers or strings, or is too large".into())
            }
        }
    }

    /// If they are written as a string of hexadecimal digits, its bytes: little-endian, with each number
    /// padded to whole bytes. A splat has those of one element.
    pub fn bytes(&self) -> Option<&[u8]> {
        match &self.data {
            Data::Bytes(bytes) => Some(bytes.get()),
            Data::Text(_) => None,
        }
    }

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

    /// The bit patterns of floats in row-major order, two for each complex number. They are exact
    /// where [`iter`](Self::iter) must round, as for `f128`. Other elements give none.
    pub fn float_bits(&self) -> impl Iterator<Item = u128> {
        let parts = 1 + usize::from(self.is_complex);
        let written = move || -> Box<dyn Iterator<Item = u128>> {
            match (self.ty, &self.data) {
                (ScalarType::Float(format), Data::Text(text)) => Box::new(
                    literals(text).filter_map(move |literal| read_float(literal, format).ok()),
                ),
                (ScalarType::Float(format), Data::Bytes(bytes)) => {
                    Box::new(bytes.get().chunks(byte_width(self.ty)).map(move |chunk| {
                        let pattern = chunk
                            .iter()
                            .rfold(0, |high, &low| high << 8 | u128::from(low));
                        pattern & (u128::MAX >> (128 - format.bits))
                    }))
                }
                _ => Box::new(iter::empty()),
            }
        };
        let repeats = matches!(self.ty, ScalarType::Float(_)) && self.is_splat;
        (0..if repeats { self.count } else { 1 })
            .flat_map(move |_| written())
            .take(self.count.saturating_mul(parts))
    }

    fn scalar(&self, literal: Literal<'_>) -> Result<Scalar, &'static str> {
        if self.is_array {
            self.ty.read_in_array(literal)
        } else {
            self.ty.read(literal)
        }
    }

    fn written(&self) -> impl Iterator<Item = Result<Scalar, &'static str>> {
        let mut scalars: Box<dyn Iterator<Item = _>> = match &self.data {
            Data::Text(text) => Box::new(literals(text).map(|literal| self.scalar(literal))),
            Data::Bytes(bytes) => Box::new(
                bytes
                    .get()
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

    pub(super) fn of(literal: WrittenLiteral<'a>) -> Result<Self, Unreadable> {
        match literal.row.kind {
            LiteralKind::Dense => {
                let (shape, element) = static_shape(literal.ty()?)?;
                Self::of_literal(literal.text().into(), shape, element)
            }
            // Each element is an attribute with a type of its own, which only a dialect can judge.
            LiteralKind::TypeFirstDense => {
                let (shape, element) = static_shape(literal.ty()?)?;
                let (text, own_type) = without_types(literal).ok_or(Unreadable::Unknown)?;
                let element = own_type
                    .filter(|_| element.is_a_dialects())
                    .unwrap_or(element);
                Self::of_literal(text.into(), shape, element).or(Err(Unreadable::Unknown))
            }
            LiteralKind::Array => Self::of_array(literal),
            _ => Err(Unreadable::Unknown),
        }
    }

    fn checked(self) -> Result<Self, Unreadable> {
        if let Data::Text(text) = &self.data {
            for literal in literals(text).filter(|&literal| !self.ty.plainly_fits(literal)) {
                self.scalar(literal)?;
            }
        }
        Ok(self)
    }

    fn of_array(array: WrittenLiteral<'a>) -> Result<Self, Unreadable> {
        let ty = array.ty()?.scalar().ok_or(Unreadable::Unknown)?;
        if ty.bits() != 1 && !ty.bits().is_multiple_of(8) {
            return Err("the elements of an array take one bit, or whole bytes".into());
        }
        let text = array.text();
        let count = literals(text).count();
        Self {
            shape: vec![Dimension::Fixed(count as u64)],
            count,
            ty,
            is_complex: false,
            is_splat: false,
            is_array: true,
            data: Data::Text(text.into()),
        }
        .checked()
    }

    /// `text` is what stands in `dense<…>`.
    pub(super) fn of_literal(
        text: Cow<'a, [u8]>,
        shape: Vec<Dimension>,
        element: WrittenType<'_>,
    ) -> Result<Self, Unreadable> {
        let sizes = sizes(&shape).ok_or(Unreadable::Unknown)?;
        let count = sizes
            .iter()
            .try_fold(1usize, |count, &size| count.checked_mul(size));
        let is_string = |literal: Literal<'_>| literal.text.starts_with(b"\"");
        let ty = match element.complex_part() {
            Some(part) => part.scalar(),
            None if element.is_a_dialects() && literals(&text).all(is_string) => {
                Some(ScalarType::String)
            }
            None => element.scalar(),
        };
        let mut elements = Self {
            shape,
            count: count.ok_or(Unreadable::Unknown)?,
            ty: ty.ok_or(Unreadable::Unknown)?,
            is_complex: element.is_complex(),
            is_splat: !text.starts_with(b"["),
            is_array: false,
            data: Data::Bytes(Bytes::default()),
        };
        match text.first() {
            None if elements.count > 0 => {
                return Err("the type has elements, but none is written".into());
            }
            None => {}
            Some(b'"') if !matches!(elements.ty, ScalarType::String) => {
                return elements.unpack(text).map(|()| elements);
            }
            _ => {
                let written = written_shape(&text)
                    .filter(|written| elements.is_splat || written.sizes == sizes);
                let written = written
                    .ok_or("the nesting of the elements does not match the shape of the type")?;
                if elements.is_complex && written.has_singles {
                    return Err("expected a complex number, such as `(1, 0)`".into());
                } else if !elements.is_complex && written.has_pairs {
                    // MLIR takes them, but what it makes of them is by chance.
                    return Err(Unreadable::Unknown);
                }
            }
        }
        elements.data = Data::Text(text);
        elements.checked()
    }

    fn unpack(&mut self, string: Cow<'a, [u8]>) -> Result<(), Unreadable> {
        let mut bytes = Bytes {
            string,
            decoded: OnceLock::new(),
        };
        let digits = (bytes.digits())
            .filter(|digits| digits.len().is_multiple_of(2) && hex_digits(digits) == digits.len())
            .ok_or("expected a string of hexadecimal bytes that starts with `0x`")?;
        let mut length = digits.len() / 2;
        let element_bytes = byte_width(self.ty) * (1 + usize::from(self.is_complex));
        // Up to LLVM 22, booleans are packed eight to a byte.
        if self.ty.bits() == 1 && !self.is_complex && length == self.count.div_ceil(8) {
            let packed = bytes.get();
            let bits = match self.count {
                1 => vec![u8::from(packed[0] != 0)],
                count => (0..count)
                    .map(|bit| (packed[bit / 8] >> (bit % 8)) & 1)
                    .collect(),
            };
            (length, bytes.decoded) = (self.count, bits.into());
        }
        self.is_splat = length == element_bytes;
        if !self.is_splat && Some(length) != self.count.checked_mul(element_bytes) {
            let message = format!(
                "{length} bytes do not make {} elements of this type",
                self.count
            );
            return Err(Unreadable::Invalid(message.into()));
        }
        self.data = Data::Bytes(bytes);
        Ok(())
    }
}

fn byte_width(ty: ScalarType) -> usize {
    ty.bits().div_ceil(8).max(1) as usize
}

/// The size of each dimension, a scalable one at its smallest.
pub(super) fn sizes(shape: &[Dimension]) -> Option<Vec<usize>> {
    let smallest = |dimension: &Dimension| match *dimension {
        Dimension::Fixed(size) | Dimension::Scalable(size) => size.try_into().ok(),
        Dimension::Dynamic => None,
    };
    shape.iter().map(smallest).collect()
}

/// Fails for a type that is sure to hold no elements. A dialect's own type may well be shaped.
pub(super) fn shaped(ty: WrittenType<'_>) -> Result<Shaped<'_>, Unreadable> {
    if ty.is_a_dialects() {
        return Err(Unreadable::Unknown);
    }
    Ok(ty
        .shaped()
        .ok_or("elements need a tensor, vector or memref type")?)
}

/// With the type of the elements.
pub(super) fn static_shape(
    ty: WrittenType<'_>,
) -> Result<(Vec<Dimension>, WrittenType<'_>), Unreadable> {
    let Shaped { shape, element } = shaped(ty)?;
    let shape = shape.filter(|shape| !shape.contains(&Dimension::Dynamic));
    let shape = shape.ok_or("dense elements need a static shape")?;
    Ok((shape, element.ok_or(Unreadable::Unknown)?))
}

/// `[1 : i8, 2 : i8]` as `[1,2]`, and the type of its first number.
fn without_types(literal: WrittenLiteral<'_>) -> Option<(Vec<u8>, Option<WrittenType<'_>>)> {
    let (source, value) = (literal.source, literal.row.value.range());
    let (mut text, mut first_type) = (Vec::new(), None);
    let mut tokens = lexer::tokens(&source[..value.end], value.start);
    while let Some(token) = tokens.next() {
        match (token.kind, &source[token.range]) {
            (TokenKind::Comment, _) => {}
            (_, b":") => {
                let ty = tokens.find(|it| it.kind != TokenKind::Comment)?;
                first_type = first_type.or(WrittenType::at(source, literal.names, ty.range.start));
            }
            (TokenKind::Number | TokenKind::String, piece)
            | (_, piece @ (b"[" | b"]" | b"," | b"-" | b"true" | b"false")) => text.extend(piece),
            _ => return None,
        }
    }
    Some((text, first_type))
}

impl fmt::Debug for Elements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Elements")
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}
