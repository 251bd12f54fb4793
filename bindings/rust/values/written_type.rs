//! As much of a type as a literal must know, read from its text.

use super::scalars::ScalarType;
use super::types::Dimension;
use crate::lexer::{self, gap_length};
use crate::names::NameTable;
use crate::nodes::IntegerType;

/// A type that the grammar has accepted, by where it starts.
#[derive(Clone, Copy)]
pub struct WrittenType<'a> {
    source: &'a [u8],
    names: &'a NameTable,
    start: usize,
}

impl<'a> WrittenType<'a> {
    /// The type at this offset, or the one that an alias there stands for. `None` if that is not defined.
    pub fn at(source: &'a [u8], names: &'a NameTable, start: usize) -> Option<Self> {
        let written = Self {
            source,
            names,
            start: start + gap_length(&source[start..]),
        };
        if !written.is_alias() {
            return Some(written);
        }
        let start = names.alias_value(written.start)?.start as usize;
        Some(Self { start, ..written }).filter(|value| !value.is_alias())
    }

    fn first_token(self) -> (&'a [u8], &'a [u8]) {
        let text = &self.source[self.start..];
        text.split_at(lexer::first_token(text).map_or(0, |token| token.1))
    }

    fn is_alias(self) -> bool {
        let (name, rest) = self.first_token();
        name.starts_with(b"!") && !name.contains(&b'.') && !rest.starts_with(b"<")
    }

    /// Whether a dialect defines it, and so may give it any meaning.
    pub fn is_a_dialects(self) -> bool {
        self.source.get(self.start) == Some(&b'!')
    }

    /// Whether it is an integer type that is wider than MLIR allows.
    pub fn is_too_wide(self) -> bool {
        ScalarType::named(self.first_token().0).is_some_and(|it| it.bits() > IntegerType::MAX_WIDTH)
    }

    pub fn scalar(self) -> Option<ScalarType> {
        ScalarType::named(self.first_token().0).filter(|it| it.bits() <= IntegerType::MAX_WIDTH)
    }

    /// Where the parameters start, if it is one of these.
    fn inside(self, keywords: &[&[u8]]) -> Option<usize> {
        let (word, rest) = self.first_token();
        (keywords.contains(&word)).then(|| self.start + word.len() + gap_length(rest) + 1)
    }

    pub fn is_complex(self) -> bool {
        self.inside(&[b"complex"]).is_some()
    }

    /// The type of the two parts of a complex number.
    pub fn complex_part(self) -> Option<Self> {
        Self::at(self.source, self.names, self.inside(&[b"complex"])?)
    }

    /// The sizes and the element type, if it is a vector, a tensor or a memref.
    pub fn shaped(self) -> Option<Shaped<'a>> {
        let mut at = self.inside(&[b"vector", b"tensor", b"memref"])?;
        let (mut shape, mut is_scalable) = (Some(Vec::new()), false);
        loop {
            at += gap_length(self.source.get(at..)?);
            let rest = &self.source[at..];
            let digits = rest.iter().take_while(|it| it.is_ascii_digit()).count();
            let dimension = match rest.first()? {
                b'0'..=b'9' => {
                    let size = str::from_utf8(&rest[..digits]).ok()?.parse().ok();
                    size.map(if is_scalable {
                        Dimension::Scalable
                    } else {
                        Dimension::Fixed
                    })
                }
                b'?' => Some(Dimension::Dynamic),
                b'*' => None,
                mark @ (b'x' | b'[' | b']') => {
                    is_scalable = *mark == b'[' || (is_scalable && *mark == b'x');
                    at += 1;
                    continue;
                }
                _ => {
                    let element = Self::at(self.source, self.names, at);
                    return Some(Shaped { shape, element });
                }
            };
            match (&mut shape, dimension) {
                (Some(shape), Some(dimension)) => shape.push(dimension),
                _ => shape = None,
            }
            at += digits.max(1);
        }
    }
}

pub struct Shaped<'a> {
    /// `None` if it is unranked, or a size is too large.
    pub shape: Option<Vec<Dimension>>,
    pub element: Option<WrittenType<'a>>,
}
