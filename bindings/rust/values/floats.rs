//! The builtin floating-point formats.

use rustc_apfloat::ieee::{self, IeeeFloat, Semantics};
use rustc_apfloat::{Float, FloatConvert};

#[derive(Clone, Copy)]
pub struct FloatFormat {
    pub bits: u32,
    /// The value of a bit pattern.
    pub decode: fn(u128) -> f64,
    /// The nearest value that the format has.
    pub round: fn(f64) -> f64,
}

struct TensorFloat32;

impl Semantics for TensorFloat32 {
    const BITS: usize = 19;
    const EXP_BITS: usize = 8;
}

fn widen<F: Float + FloatConvert<ieee::Double>>(value: F) -> f64 {
    f64::from_bits(value.convert(&mut false).value.to_bits() as u64)
}

fn standard<F: Float + FloatConvert<ieee::Double>>() -> FloatFormat
where
    ieee::Double: FloatConvert<F>,
{
    FloatFormat {
        bits: F::BITS as u32,
        decode: |bits| widen(F::from_bits(bits)),
        round: |value| {
            widen::<F>(
                ieee::Double::from_bits(value.to_bits().into())
                    .convert(&mut false)
                    .value,
            )
        },
    }
}

macro_rules! small {
    ($bits:literal, $format:ident) => {
        FloatFormat {
            bits: $bits,
            decode: |bits| microfloat::$format::from_bits(bits as u8).to_f64(),
            round: |value| microfloat::$format::from_f64(value).to_f64(),
        }
    };
}

impl FloatFormat {
    pub const F64: Self = Self {
        bits: 64,
        decode: |bits| f64::from_bits(bits as u64),
        round: |value| value,
    };

    pub fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"f64" => Self::F64,
            b"f32" => standard::<ieee::Single>(),
            b"f16" => standard::<ieee::Half>(),
            b"bf16" => standard::<ieee::BFloat>(),
            b"tf32" => standard::<IeeeFloat<TensorFloat32>>(),
            b"f80" => standard::<ieee::X87DoubleExtended>(),
            b"f128" => standard::<ieee::Quad>(),
            b"f4E2M1FN" => small!(4, f4e2m1fn),
            b"f6E2M3FN" => small!(6, f6e2m3fn),
            b"f6E3M2FN" => small!(6, f6e3m2fn),
            b"f8E3M4" => small!(8, f8e3m4),
            b"f8E4M3" => small!(8, f8e4m3),
            b"f8E4M3FN" => small!(8, f8e4m3fn),
            b"f8E4M3FNUZ" => small!(8, f8e4m3fnuz),
            b"f8E4M3B11FNUZ" => small!(8, f8e4m3b11fnuz),
            b"f8E5M2" => small!(8, f8e5m2),
            b"f8E5M2FNUZ" => small!(8, f8e5m2fnuz),
            b"f8E8M0FNU" => small!(8, f8e8m0fnu),
            _ => return None,
        })
    }
}
