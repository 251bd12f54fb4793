//! Strings and their escapes.

use std::borrow::Cow;

use crate::lexer::unquote;
use crate::nodes::{StringLiteral, TypedNode};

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
