//! One spelling for a number, whatever its notation.

use std::io::Write;

use tree_sitter_mlir::FloatFormat;

/// No real shape has more tokens than this before its element type.
pub const MAX_SHAPE_TOKENS: usize = 64;

/// The float type with which the text of a type ends, as in `f32`, `x4xf32` or `vector<4xf32>`.
pub fn float_in(ty: &[u8]) -> Option<FloatFormat> {
    let mut words = ty.rsplit(|byte| b"x<>:".contains(byte));
    FloatFormat::named(words.find(|word| !word.is_empty())?)
}

/// Writes a literal that has no sign. With a `float` type, a hexadecimal literal is a bit pattern.
pub fn write(text: &[u8], float: Option<FloatFormat>, out: &mut Vec<u8>) {
    let written = str::from_utf8(text).unwrap_or_default();
    let bits = (written.strip_prefix("0x")).and_then(|it| u128::from_str_radix(it, 16).ok());
    let normal = match (bits, float) {
        (Some(bits), None) => Some(bits.to_string()),
        (Some(bits), Some(float)) => {
            let Some(decimal) = shortest(bits, float) else {
                _ = write!(out, "0x{bits:X}");
                return;
            };
            Some(decimal)
        }
        (None, _) if written.contains('.') => rounded(written, float),
        (None, _) => None,
    };
    out.extend_from_slice(normal.as_ref().map_or(text, String::as_bytes));
}

fn rounded(decimal: &str, float: Option<FloatFormat>) -> Option<String> {
    let value: f64 = decimal.parse().ok()?;
    if !value.is_finite() {
        return None;
    }
    let narrow = float.and_then(|float| shortest(float.encode(value), float));
    Some(narrow.unwrap_or_else(|| spelled(value)))
}

/// The shortest decimal that gives these bits, if there is one.
fn shortest(bits: u128, float: FloatFormat) -> Option<String> {
    if float.bits > 64 || bits >> float.bits != 0 {
        return None;
    }
    let value = float.decode(bits);
    if !value.is_finite() {
        return None;
    }
    // The standard library is much quicker for the two common types, which weights have.
    if float.bits == 64 {
        return Some(spelled(value));
    }
    if float.bits == 32 {
        return Some(spelled(format!("{:e}", value as f32).parse().ok()?));
    }
    let candidates = (0..17).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok());
    candidates
        .into_iter()
        .find(|&candidate| float.encode(candidate) == bits)
        .map(spelled)
}

/// MLIR takes no float without a point.
fn spelled(value: f64) -> String {
    let text = format!("{value:?}");
    if text.contains('.') {
        return text;
    }
    text.replace('e', ".0e")
}
