//! Strings and their escapes.

use std::borrow::Cow;

use crate::nodes::{StringLiteral, TypedNode};

/// The bytes that a quoted string stands for. Text without quotes is returned as it is.
pub(crate) fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    let Some(inner) = text.strip_prefix(b"\"") else {
        return text.into();
    };
    let mut rest = inner.strip_suffix(b"\"").unwrap_or(inner);
    if !rest.contains(&b'\\') {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes.into(),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', quoted @ (b'"' | b'\\'), ..] => (quoted, 2),
            [b'\\', high, low, ..] => digit(high)
                .zip(digit(low))
                .map_or((b'\\', 1), |(high, low)| ((high * 16 + low) as u8, 3)),
            [plain, ..] => (plain, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

pub(crate) fn unquote_text(text: &[u8]) -> Cow<'_, str> {
    match unquote(text) {
        Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

impl<'a> StringLiteral<'a> {
    /// The bytes that it stands for. Escapes can make any byte, so they need not be UTF-8.
    pub fn value(self) -> Cow<'a, [u8]> {
        unquote(self.bytes())
    }
}
