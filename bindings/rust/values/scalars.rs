//! One number or string, read as a value of its type.

use std::iter;

use num_bigint::{BigInt, BigUint, Sign};

use super::float_types::{F64, FloatFormat};
use super::strings::unquote;
use super::types::Signedness;
use crate::nodes::{Type, TypedNode};

const INDEX_WIDTH: u32 = 64;
const DIGITS_AT_ONCE: usize = 2000;

/// One of the [`Elements`](crate::Elements) of an attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scalar {
    /// As [`Attribute::integer`](crate::nodes::Attribute::integer) gives it.
    Integer(BigInt),
    /// As [`Attribute::float`](crate::nodes::Attribute::float) gives it.
    Float(f64),
    /// The real part and the imaginary part.
    Complex(Box<[Scalar; 2]>),
    /// The bytes of a string.
    String(Vec<u8>),
}

#[derive(Clone, Copy)]
pub enum ScalarType {
    Integer(u32, Signedness),
    Float(FloatFormat),
    String,
}

/// A number, a boolean or a string, as it is written.
#[derive(Clone, Copy)]
pub struct Literal<'a> {
    pub negative: bool,
    pub text: &'a [u8],
}

pub enum Piece<'a> {
    Literal(Literal<'a>),
    Open,
    Close,
}

/// The literals and square brackets in text that the grammar has accepted. A `number_run` has no
/// nodes inside it, so elements are read from the text.
pub fn pieces(mut rest: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    iter::from_fn(move || {
        let mut negative = false;
        loop {
            let first = *rest.first()?;
            let length = match first {
                b'/' => rest
                    .iter()
                    .take_while(|byte| !b"\r\n".contains(byte))
                    .count(),
                b'"' => quoted_length(rest),
                _ if first.is_ascii_alphanumeric() => rest
                    .iter()
                    .take_while(|byte| byte.is_ascii_alphanumeric() || b".+-".contains(byte))
                    .count(),
                _ => 1,
            };
            let text = rest.split_off(..length)?;
            match first {
                b'-' => negative = true,
                b'[' => return Some(Piece::Open),
                b']' => return Some(Piece::Close),
                _ if first == b'"' || first.is_ascii_alphanumeric() => {
                    return Some(Piece::Literal(Literal { negative, text }));
                }
                _ => {}
            }
        }
    })
}

fn quoted_length(text: &[u8]) -> usize {
    let mut escaped = true;
    let is_closing = |&byte: &u8| {
        let was_escaped = escaped;
        escaped = !was_escaped && byte == b'\\';
        !was_escaped && byte == b'"'
    };
    text.iter()
        .position(is_closing)
        .map_or(text.len(), |last| last + 1)
}

pub fn literals(text: &[u8]) -> impl Iterator<Item = Literal<'_>> {
    pieces(text).filter_map(|piece| {
        if let Piece::Literal(literal) = piece {
            Some(literal)
        } else {
            None
        }
    })
}

/// Reads a long number by halves, because `parse_bytes` takes quadratic time.
fn decimal(digits: &[u8]) -> Option<BigUint> {
    if digits.len() <= DIGITS_AT_ONCE {
        return BigUint::parse_bytes(digits, 10);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    Some(decimal(high)? * BigUint::from(10u8).pow(low.len() as u32) + decimal(low)?)
}

impl Literal<'_> {
    pub fn magnitude(self) -> Option<BigUint> {
        match self.text {
            b"true" => Some(1u8.into()),
            b"false" => Some(0u8.into()),
            [b'0', b'x', digits @ ..] => BigUint::parse_bytes(digits, 16),
            digits => decimal(digits),
        }
    }
}

impl ScalarType {
    pub const I64: Self = Self::Integer(64, Signedness::Signless);
    pub const F64: Self = Self::Float(F64);

    pub fn of(ty: Type<'_>) -> Option<Self> {
        match ty.resolve()? {
            Type::IntegerType(integer) => {
                Some(Self::Integer(integer.width()?, integer.signedness()))
            }
            Type::IndexType(_) => Some(Self::Integer(INDEX_WIDTH, Signedness::Signed)),
            Type::FloatType(float) => FloatFormat::named(float.bytes()).map(Self::Float),
            _ => None,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Integer(width, _) => width,
            Self::Float(format) => format.bits,
            Self::String => 0,
        }
    }

    /// The value of a little-endian bit pattern. Bits beyond the type's width do not count.
    pub fn decode(self, bytes: &[u8]) -> Scalar {
        let mut pattern = BigUint::from_bytes_le(bytes);
        (self.bits().into()..pattern.bits()).for_each(|bit| pattern.set_bit(bit, false));
        match self {
            Self::Integer(width, signedness) => {
                Scalar::Integer(from_pattern(pattern, width, signedness))
            }
            Self::Float(format) => {
                Scalar::Float(format.decode(pattern.try_into().unwrap_or_default()))
            }
            Self::String => Scalar::String(bytes.to_vec()),
        }
    }

    /// The error says why MLIR would reject the literal.
    pub fn read(self, literal: Literal<'_>) -> Result<Scalar, &'static str> {
        match self {
            Self::Integer(width, signedness) => {
                read_integer(literal, width, signedness).map(Scalar::Integer)
            }
            Self::Float(format) => {
                read_float(literal, format).map(|bits| Scalar::Float(format.decode(bits)))
            }
            Self::String if literal.text.starts_with(b"\"") => {
                Ok(Scalar::String(unquote(literal.text).into_owned()))
            }
            Self::String => Err("expected a string"),
        }
    }
}

fn from_pattern(pattern: BigUint, width: u32, signedness: Signedness) -> BigInt {
    let is_signed =
        signedness == Signedness::Signed || (signedness == Signedness::Signless && width > 1);
    if is_signed && width > 0 && pattern.bits() == u64::from(width) {
        return BigInt::from(pattern) - (BigInt::from(1) << width);
    }
    pattern.into()
}

fn read_integer(
    literal: Literal<'_>,
    width: u32,
    signedness: Signedness,
) -> Result<BigInt, &'static str> {
    const OUT_OF_RANGE: &str = "the integer is out of range for its type";
    // A number that is far too long is not worth the time that reading it takes.
    if literal
        .text
        .iter()
        .skip_while(|byte| b"0x".contains(byte))
        .count()
        > width as usize + "false".len()
        && !literal.text.contains(&b'.')
    {
        return Err(OUT_OF_RANGE);
    }
    let magnitude = literal.magnitude().ok_or("expected an integer")?;
    let full = u64::from(width);
    if !literal.negative {
        let fits = magnitude.bits()
            + u64::from(signedness == Signedness::Signed && magnitude.bits() > 0)
            <= full;
        return fits
            .then(|| from_pattern(magnitude, width, signedness))
            .ok_or(OUT_OF_RANGE);
    }
    if signedness == Signedness::Unsigned
        || magnitude.bits() == 0
        || (&magnitude - 1u8).bits() >= full
    {
        return Err(OUT_OF_RANGE);
    }
    let is_boolean = width == 1 && signedness == Signedness::Signless;
    Ok(BigInt::from_biguint(
        if is_boolean { Sign::Plus } else { Sign::Minus },
        magnitude,
    ))
}

/// Its bit pattern. As in MLIR, a decimal is first read as an `f64`, whatever its type.
pub fn read_float(literal: Literal<'_>, format: FloatFormat) -> Result<u128, &'static str> {
    if literal.text.starts_with(b"0x") {
        let pattern = literal
            .magnitude()
            .filter(|pattern| pattern.bits() <= format.bits.into());
        return match pattern.and_then(|pattern| pattern.try_into().ok()) {
            _ if literal.negative => Err("a bit pattern takes no sign"),
            Some(pattern) => Ok(pattern),
            None => Err("the bit pattern is too wide for its type"),
        };
    }
    let decimal = str::from_utf8(literal.text)
        .ok()
        .filter(|text| text.contains('.'));
    let value: f64 = decimal
        .and_then(|text| text.parse().ok())
        .ok_or("expected a float, which is written with a dot")?;
    Ok(format.encode(if literal.negative { -value } else { value }))
}
