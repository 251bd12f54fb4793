//! Between numbers and the bit patterns of the builtin floating-point formats.

use super::float_types::{FLOAT_TYPES, FloatFormat, Specials};

/// The width in bits of the builtin float type with this name.
pub fn float_width(name: &[u8]) -> Option<u32> {
    FloatFormat::named(name).map(|format| format.bits)
}

fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

/// `value * 2^power`, in steps, since the power alone may be out of range.
fn scaled(value: f64, power: i32) -> f64 {
    let two_to = |power: i32| f64::from_bits(((power.clamp(-1022, 1023) + 1023) as u64) << 52);
    value * two_to(power / 2) * two_to(power - power / 2)
}

/// `value / 2^shift`, to the nearest integer and ties to even.
fn shifted_to_nearest(value: u128, shift: i32) -> u128 {
    match shift {
        ..=0 => value << -shift,
        127.. => 0,
        _ => (value + ones(shift as u32 - 1) + ((value >> shift) & 1)) >> shift,
    }
}

impl FloatFormat {
    /// The format of the builtin type with this name.
    pub fn named(name: &[u8]) -> Option<Self> {
        let row = FLOAT_TYPES.iter().find(|row| row.0.as_bytes() == name)?;
        Some(row.1)
    }

    fn magnitude_bits(self) -> u32 {
        self.exponent_bits + self.fraction_bits
    }

    fn stores_leading_one(self) -> bool {
        self.bits == self.magnitude_bits() + 2
    }

    fn sign_bit(self) -> u128 {
        u128::from(self.bits > self.magnitude_bits()) << (self.bits - 1)
    }

    /// With no fraction there is no zero and no subnormal: the lowest exponent is one like the others.
    fn lowest_normal(self) -> i32 {
        i32::from(self.fraction_bits > 0)
    }

    fn infinity(self) -> u128 {
        ones(self.exponent_bits) << self.fraction_bits
    }

    /// The value of a bit pattern, rounded where the format is wider than `f64`.
    pub fn decode(self, pattern: u128) -> f64 {
        let negative = pattern & self.sign_bit() != 0;
        let fraction = pattern & ones(self.fraction_bits);
        let shift = self.fraction_bits + u32::from(self.stores_leading_one());
        let exponent = (pattern >> shift) & ones(self.exponent_bits);
        let magnitude = exponent << self.fraction_bits | fraction;
        let value = match self.specials {
            Specials::Ieee if magnitude == self.infinity() => f64::INFINITY,
            Specials::Ieee if magnitude > self.infinity() => f64::NAN,
            Specials::NanIsAllOnes if magnitude == ones(self.magnitude_bits()) => f64::NAN,
            Specials::NanIsNegativeZero if negative && magnitude == 0 => f64::NAN,
            _ => {
                let is_normal = exponent as i32 >= self.lowest_normal();
                let significand = u128::from(is_normal) << self.fraction_bits | fraction;
                let power = (exponent as i32).max(self.lowest_normal()) - self.bias;
                scaled(significand as f64, power - self.fraction_bits as i32)
            }
        };
        if negative { -value } else { value }
    }

    /// The pattern of the nearest value that the format has. `value` is not NaN.
    pub fn encode(self, value: f64) -> u128 {
        let magnitude = self.nearest_magnitude(value.abs());
        let all = ones(self.magnitude_bits());
        let magnitude = match self.specials {
            Specials::Ieee => magnitude.min(self.infinity()),
            Specials::NanIsAllOnes | Specials::None => magnitude.min(all),
            Specials::NanIsNegativeZero if magnitude > all => return self.sign_bit(),
            Specials::NanIsNegativeZero if magnitude == 0 => return 0,
            Specials::NanIsNegativeZero => magnitude,
        };
        let sign = self.sign_bit() * u128::from(value.is_sign_negative());
        if !self.stores_leading_one() {
            return sign | magnitude;
        }
        let exponent = magnitude >> self.fraction_bits;
        let upper = exponent << 1 | u128::from(exponent > 0);
        sign | upper << self.fraction_bits | (magnitude & ones(self.fraction_bits))
    }

    /// Exponent and fraction as one number, as if there were no highest exponent.
    fn nearest_magnitude(self, value: f64) -> u128 {
        if value == 0.0 || value.is_infinite() {
            return if value == 0.0 { 0 } else { u128::MAX };
        }
        let (stored, fraction) = (
            value.to_bits() >> 52,
            u128::from(value.to_bits()) & ones(52),
        );
        let significand = u128::from(stored > 0) << 52 | fraction;
        let last_place = stored.max(1) as i32 - 1075;
        let exponent = last_place + significand.ilog2() as i32 + self.bias;
        let exponent = exponent.max(self.lowest_normal());
        let new_last_place = exponent - self.bias - self.fraction_bits as i32;
        let rounded = shifted_to_nearest(significand, new_last_place - last_place);
        // The leading one counts towards the exponent, and so does a carry out of the fraction.
        (((exponent as u128) << self.fraction_bits) + rounded)
            .saturating_sub(1 << self.fraction_bits)
    }
}
