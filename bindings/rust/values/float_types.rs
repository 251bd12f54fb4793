//! The one table of MLIR's float types. `cargo xtask generate` gives its names to the grammar and
//! the scanner, so this file imports nothing.

/// Which bit patterns are not numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specials {
    /// The highest exponent holds the infinities and the NaNs.
    Ieee,
    /// No infinity. The pattern of all ones is NaN.
    NanIsAllOnes,
    /// No infinity. The pattern of a negative zero is NaN.
    NanIsNegativeZero,
    /// Every pattern is a number.
    None,
}

/// From the highest bit down: a sign, if `bits` leaves room for one, the exponent, and the fraction.
#[derive(Clone, Copy, Debug)]
pub struct FloatFormat {
    /// Its width.
    pub bits: u32,
    pub(crate) exponent_bits: u32,
    /// Without the leading one, even where that is stored, as in `f80`.
    pub(crate) fraction_bits: u32,
    pub(crate) bias: i32,
    pub(crate) specials: Specials,
}

const fn format(
    bits: u32,
    [exponent_bits, fraction_bits]: [u32; 2],
    bias: i32,
    specials: Specials,
) -> FloatFormat {
    FloatFormat {
        bits,
        exponent_bits,
        fraction_bits,
        bias,
        specials,
    }
}

pub const F64: FloatFormat = format(64, [11, 52], 1023, Specials::Ieee);

/// The most frequent come first.
#[rustfmt::skip]
pub const FLOAT_TYPES: &[(&str, FloatFormat)] = &[
    ("f32", format(32, [8, 23], 127, Specials::Ieee)),
    ("f16", format(16, [5, 10], 15, Specials::Ieee)),
    ("f64", F64),
    ("bf16", format(16, [8, 7], 127, Specials::Ieee)),
    ("tf32", format(19, [8, 10], 127, Specials::Ieee)),
    ("f80", format(80, [15, 63], 16383, Specials::Ieee)),
    ("f128", format(128, [15, 112], 16383, Specials::Ieee)),
    ("f4E2M1FN", format(4, [2, 1], 1, Specials::None)),
    ("f6E2M3FN", format(6, [2, 3], 1, Specials::None)),
    ("f6E3M2FN", format(6, [3, 2], 3, Specials::None)),
    ("f8E3M4", format(8, [3, 4], 3, Specials::Ieee)),
    ("f8E4M3", format(8, [4, 3], 7, Specials::Ieee)),
    ("f8E4M3FN", format(8, [4, 3], 7, Specials::NanIsAllOnes)),
    ("f8E4M3FNUZ", format(8, [4, 3], 8, Specials::NanIsNegativeZero)),
    ("f8E4M3B11FNUZ", format(8, [4, 3], 11, Specials::NanIsNegativeZero)),
    ("f8E5M2", format(8, [5, 2], 15, Specials::Ieee)),
    ("f8E5M2FNUZ", format(8, [5, 2], 16, Specials::NanIsNegativeZero)),
    ("f8E5M3FNU", format(8, [5, 3], 15, Specials::NanIsAllOnes)),
    ("f8E8M0FNU", format(8, [8, 0], 127, Specials::NanIsAllOnes)),
];
