//! A cursor in the text of a type or an attribute.

use std::ops::Range;

use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Code, Diagnostic};

use super::attr::{Attr, AttrKind};
use super::store::{Aliased, MAX_TYPE_BYTES, MAX_TYPE_DEPTH, Store};
use super::ty::Ty;

/// Its methods give `None` for text that they cannot follow, and an unknown for what they can skip.
pub struct Reader<'r, 's> {
    pub store: &'r mut Store<'s>,
    /// It ends where the item does.
    pub text: &'r [u8],
    pub at: usize,
    pub depth: usize,
}

impl<'s> Store<'s> {
    /// Reads all of `range` in the source.
    pub(super) fn read<T>(
        &mut self,
        range: Range<usize>,
        read: impl FnOnce(&mut Reader<'_, 's>) -> Option<T>,
    ) -> Option<T> {
        let mut reader = Reader {
            text: &self.source[..range.end],
            store: self,
            at: range.start,
            depth: 0,
        };
        read(&mut reader).filter(|_| reader.peek().is_none())
    }

    pub fn ty(&mut self, range: Range<usize>) -> Ty {
        let text = &self.source[range.clone()];
        if let Some(known) = self.types_by_source.get(text) {
            return known.clone();
        }
        let faults = self.faults.len();
        let ty = self.read(range, |reader| reader.ty());
        let ty = ty.unwrap_or_else(|| self.unknown.clone());
        if self.faults.len() == faults {
            self.types_by_source.insert(text, ty.clone());
        }
        ty
    }

    /// The type that starts at this offset, and its place.
    pub fn leading_type(&mut self, start: usize) -> Option<(Ty, Range<usize>)> {
        let mut reader = Reader {
            text: self.source,
            store: self,
            at: start,
            depth: 0,
        };
        Some((reader.ty()?, start..reader.at))
    }

    /// The attribute that comes next after this offset, and its place.
    pub fn leading_attribute(&mut self, after: usize) -> Option<(Attr, Range<usize>)> {
        let mut reader = Reader {
            text: self.source,
            store: self,
            at: after,
            depth: 0,
        };
        reader.peek();
        let start = reader.at;
        Some((reader.attribute()?, start..reader.at))
    }

    /// The type called `name`, of which only the `<…>` is written.
    pub fn ty_with_name(&mut self, name: &str, body: Range<usize>) -> Ty {
        let start = body.start;
        let ty = self.read(body, |reader| reader.dialect_type(name, start));
        ty.unwrap_or_else(|| self.unknown.clone())
    }

    /// The type called `name`, which has no parameters.
    pub fn bare_dialect_type(&mut self, name: &str) -> Ty {
        self.ty_with_name(name, 0..0)
    }

    /// The attribute called `name`, of which only the `<…>` is written.
    pub fn attribute_with_name(&mut self, name: &str, body: Range<usize>) -> Attr {
        let read = self.read(body, |reader| reader.dialect_attribute(name));
        read.unwrap_or_else(Attr::unknown)
    }

    pub fn attribute(&mut self, range: Range<usize>) -> Attr {
        let text = &self.source[range.clone()];
        let is_short = text.len() <= MAX_TYPE_BYTES;
        if let Some(known) = is_short
            .then(|| self.attributes_by_source.get(text))
            .flatten()
        {
            return known.clone();
        }
        let faults = self.faults.len();
        let read = self.read(range, |reader| reader.attribute());
        let attribute = read.unwrap_or_else(Attr::unknown);
        if is_short && self.faults.len() == faults {
            self.attributes_by_source.insert(text, attribute.clone());
        }
        attribute
    }

    /// The keys and the values of `{…}` or `<{…}>`. An alias has no places of its own.
    pub fn entries(&mut self, range: Range<usize>) -> Option<Vec<Entry>> {
        self.read(range.clone(), |reader| {
            let is_wrapped = reader.eat(b"<");
            let entries = match reader.peek()? {
                b'{' => reader.entries()?,
                _ => match reader.attribute()?.kind() {
                    AttrKind::Dictionary(entries) => (entries.iter().cloned())
                        .map(|(key, value)| Entry {
                            key,
                            value,
                            key_range: range.clone(),
                            range: range.clone(),
                        })
                        .collect(),
                    _ => return None,
                },
            };
            (!is_wrapped || reader.eat(b">")).then_some(entries)
        })
    }

    pub fn define_next_alias(&mut self) {
        let row = self.alias_rows[self.aliases.len()];
        let aliased = if self.source[row.name.range()].starts_with(b"!") {
            Aliased::Type(self.ty(row.value.range()))
        } else if self.source[row.value.range()].starts_with(b"loc(") {
            // A dump has one of these for each operation, and nothing asks what they hold.
            Aliased::Attr(self.location.clone())
        } else {
            Aliased::Attr(self.attribute(row.value.range()))
        };
        self.aliases.to_mut().push(aliased);
    }
}

/// One `key = value` of a dictionary.
pub struct Entry {
    pub key: Box<str>,
    pub value: Attr,
    pub key_range: Range<usize>,
    /// That of the value, or of the key if there is none.
    pub range: Range<usize>,
}

impl<'r> Reader<'r, '_> {
    pub fn rest(&self) -> &'r [u8] {
        &self.text[self.at..]
    }

    /// Skips blanks and comments.
    pub fn peek(&mut self) -> Option<u8> {
        self.at += lexer::gap_length(self.rest());
        self.rest().first().copied()
    }

    pub fn eat(&mut self, mark: &[u8]) -> bool {
        self.peek();
        let found = self.rest().starts_with(mark);
        self.at += if found { mark.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, mark: &[u8]) -> Option<()> {
        self.eat(mark).then_some(())
    }

    pub fn token(&mut self) -> Option<(TokenKind, &'r [u8])> {
        self.peek();
        let (kind, length) = lexer::first_token(self.rest())?;
        self.at += length;
        Some((kind, &self.text[self.at - length..self.at]))
    }

    /// Items with commas between, up to and with `close`.
    pub fn list<T>(
        &mut self,
        close: &[u8],
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b",") {
                let (_, word) = self.token().filter(|it| lexer::is_scalar_type(it.1))?;
                let message = format!("expected `,`, found `{}`", String::from_utf8_lossy(word));
                let fault = Diagnostic::error(Code::Syntax, self.at - word.len()..self.at, message);
                self.store.faults.add(true, fault);
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    /// Takes a `<…>` as it stands.
    pub fn body(&mut self) -> Option<&'r [u8]> {
        self.peek();
        let body = &self.rest()[..lexer::body_length(self.rest())?];
        self.at += body.len();
        Some(body)
    }

    /// Takes a group in brackets, and counts the items in it.
    pub fn group(&mut self) -> Option<usize> {
        let (mut depth, mut commas, mut tokens) = (0_usize, 0, 0);
        loop {
            match self.token()? {
                (TokenKind::Open, _) => depth += 1,
                (TokenKind::Close, _) if depth == 1 => return Some(commas + tokens.min(1)),
                (TokenKind::Close, _) => depth = depth.checked_sub(1)?,
                _ if depth == 0 => return None,
                (_, b",") if depth == 1 => commas += 1,
                _ => tokens += 1,
            }
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_TYPE_DEPTH {
            self.refuse(self.at..self.at);
            return None;
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }

    pub fn refuse(&mut self, range: Range<usize>) {
        let message = format!(
            "this is not checked: with its aliases expanded, it is past the limit of \
             {MAX_TYPE_DEPTH} levels or {} KiB",
            MAX_TYPE_BYTES >> 10
        );
        let fault = Diagnostic::error(Code::Limit, range, message).certain_if(false);
        self.store.faults.add(true, fault);
    }
}
