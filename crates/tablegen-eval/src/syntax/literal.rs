//! What literals mean.

use std::borrow::Cow;

use super::{Kind, Node};
use crate::fault::{Result, fail};

pub struct Integer {
    pub value: i64,
    /// A binary literal is a `bits` value with this many bits.
    pub width: Option<usize>,
}

impl<'a> Node<'a> {
    /// The value of an `integer`. One from 2^63 up wraps around.
    pub fn integer(self) -> Result<Integer> {
        let text = self.text();
        let unsigned = |digits, radix| u64::from_str_radix(digits, radix).map(u64::cast_signed);
        let (value, width) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (unsigned(digits, 16), None),
            Some(("0b", digits)) => (unsigned(digits, 2), Some(digits.len())),
            _ if text.starts_with('-') => (text.parse(), None),
            _ => (unsigned(text, 10), None),
        };
        match value {
            Ok(value) => Ok(Integer { value, width }),
            Err(_) => fail!(at self.span(), "this number does not fit in 64 bits"),
        }
    }

    /// The text of a `string`, a `concatenated_string` or a `code_block`.
    pub fn string(self) -> Cow<'a, str> {
        if self.kind() == Kind::ConcatenatedString {
            return self.children().map(Self::string).collect::<String>().into();
        }
        let text = self.tree.sources.original(self.span());
        match self.kind() {
            Kind::CodeBlock => match &text[2..text.len() - 2] {
                code if code.contains('\r') => code.replace("\r\n", "\n").into(),
                code => code.into(),
            },
            _ => unescape(&text[1..text.len() - 1]),
        }
    }
}

fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut characters = text.chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        other => Some(other),
    })
    .collect()
}
