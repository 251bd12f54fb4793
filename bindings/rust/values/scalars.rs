//! One number or string, read as a value of its type.

use std::mem;

use num_bigint::{BigInt, BigUint, Sign};

use super::float_types::{F64, FloatFormat};
use super::types::Signedness;
use crate::lexer::{self, TokenKind, unquote};
use crate::nodes::IntegerType;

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

impl Scalar {
    /// The number that `text` starts with, as a value of the type called `ty`. `None` if MLIR would
    /// reject it.
    pub fn read(text: &[u8], ty: &str) -> Option<Self> {
        let ty =
            ScalarType::named(ty.as_bytes()).filter(|it| it.bits() <= IntegerType::MAX_WIDTH)?;
        ty.read(literals(text).next()?).ok()
    }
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
    /// The parenthesis that starts a complex number.
    Pair,
}

/// The literals and brackets in text that the grammar has accepted. A `number_run` has no nodes
/// inside it, so elements are read from the text.
pub fn pieces(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let mut negative = false;
    lexer::tokens(text, 0).filter_map(move |token| {
        let text = &text[token.range];
        match (token.kind, text) {
            (TokenKind::Number | TokenKind::Word | TokenKind::String, _) => {
                let negative = mem::take(&mut negative);
                Some(Piece::Literal(Literal { negative, text }))
            }
            (_, b"[") => Some(Piece::Open),
            (_, b"]") => Some(Piece::Close),
            (_, b"(") => Some(Piece::Pair),
            _ => {
                negative |= text == b"-";
                None
            }
        }
    })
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
    pub fn is_boolean(self) -> bool {
        matches!(self.text, b"true" | b"false")
    }

    pub fn magnitude(self) -> Option<BigUint> {
        match self.text {
            [b'0', b'x', digits @ ..] => BigUint::parse_bytes(digits, 16),
            digits => decimal(digits),
        }
    }
}

impl ScalarType {
    pub const I64: Self = Self::Integer(64, Signedness::Signless);
    pub const F64: Self = Self::Float(F64);

    /// The type that is just this word. An integer type that is too wide has `u32::MAX` bits.
    pub fn named(word: &[u8]) -> Option<Self> {
        let (digits, signedness) = match word {
            b"index" => return Some(Self::Integer(INDEX_WIDTH, Signedness::Signed)),
            [b'i', digits @ ..] => (digits, Signedness::Signless),
            [b's', b'i', digits @ ..] => (digits, Signedness::Signed),
            [b'u', b'i', digits @ ..] => (digits, Signedness::Unsigned),
            _ => return FloatFormat::named(word).map(Self::Float),
        };
        let append = |width: u32, digit: &u8| {
            let digit = char::from(*digit).to_digit(10)?;
            Some(width.saturating_mul(10).saturating_add(digit))
        };
        digits.first()?;
        Some(Self::Integer(
            digits.iter().try_fold(0, append)?,
            signedness,
        ))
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

    /// As [`read`](Self::read), by the rules of `array<…>`: one bit is written as a word, and an
    /// unsigned integer may be negative.
    pub fn read_in_array(self, literal: Literal<'_>) -> Result<Scalar, &'static str> {
        match self {
            Self::Integer(1, _) if !literal.is_boolean() => Err("expected `true` or `false`"),
            Self::Integer(width, Signedness::Unsigned) if literal.negative => {
                let value = read_integer(literal, width, Signedness::Signed)?;
                Ok(Scalar::Integer(value + (BigInt::from(1) << width)))
            }
            _ => self.read(literal),
        }
    }

    /// Whether the literal is sure to fit, which most do, without the cost of reading it.
    pub fn plainly_fits(self, literal: Literal<'_>) -> bool {
        match (self, literal.text) {
            (_, [b'0', b'x', ..]) => false,
            (Self::Float(_), text) => text[0].is_ascii_digit() && text.contains(&b'.'),
            (Self::Integer(width, _), text) => {
                !literal.negative
                    && text.len() * 4 < width as usize
                    && text.iter().all(u8::is_ascii_digit)
            }
            (Self::String, _) => false,
        }
    }

    /// The error says why MLIR would reject the literal.
    pub fn read(self, literal: Literal<'_>) -> Result<Scalar, &'static str> {
        match self {
            Self::Integer(width, _) if width != 1 && literal.is_boolean() => {
                Err("`true` and `false` need a type of one bit")
            }
            Self::Integer(1, _) if literal.is_boolean() => {
                Ok(self.decode(&[u8::from(literal.text == b"true")]))
            }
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

/// Why MLIR refuses the literal that `text` starts with as an integer of this type, if it does.
pub fn integer_problem(text: &[u8], width: u32, signedness: Signedness) -> Option<&'static str> {
    read_integer(literals(text).next()?, width, signedness).err()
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
        > width as usize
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
