//! The syntax of builtin attributes.

use tree_sitter_mlir::ir::integer_problem;
use tree_sitter_mlir::lexer::{TokenKind, unquote};
use tree_sitter_mlir::{Code, Diagnostic, Dimension};

use super::attr::{Attr, AttrKind, ElementsForm};
use super::reader::{Entry, Reader};
use super::store::{Aliased, MAX_TYPE_DEPTH};
use super::ty::{Ty, TyKind};

impl Reader<'_, '_> {
    pub fn attribute(&mut self) -> Option<Attr> {
        self.peek();
        let start = self.at;
        let mut attribute = self.nested(Self::any_attribute)?;
        if attribute.depth() > MAX_TYPE_DEPTH {
            attribute = Attr::unknown();
        }
        let length = self.text[start..self.at].trim_ascii_end().len();
        Some(attribute.placed(start..start + length))
    }

    /// Takes a `: type`, if there is one.
    pub fn typed(&mut self) -> Option<Option<Ty>> {
        match self.eat(b":") {
            true => self.ty().map(Some),
            false => Some(None),
        }
    }

    fn any_attribute(&mut self) -> Option<Attr> {
        self.peek();
        let start = self.at;
        let kind = match self.token()? {
            (TokenKind::Number, _) | (_, b"-") => {
                self.at = start;
                let literal = self.literal()?;
                let (end, ty) = (self.at, self.typed()?);
                if let Some(&TyKind::Integer(width, signedness)) = ty.as_ref().map(Ty::kind)
                    && let Some(problem) = integer_problem(literal.as_bytes(), width, signedness)
                {
                    let fault = Diagnostic::error(Code::Literal, start..end, problem);
                    self.store.faults.add(true, fault);
                }
                return self.number(literal, ty);
            }
            (_, word @ (b"true" | b"false")) => {
                let value = AttrKind::Integer(Some((word == b"true").into()));
                return Some(Attr::new(value, Some(self.store.integer(1))));
            }
            (TokenKind::String, text) => {
                let ty = self.typed()?.or_else(|| self.store.scalar("none"));
                return Some(Attr::new(AttrKind::String(unquote(text).into()), ty));
            }
            (TokenKind::HashName, name) => return self.hash_name(name),
            (TokenKind::Symbol, first) => {
                let mut path = vec![unquote(&first[1..]).into()];
                while self.eat(b"::") {
                    path.push(unquote(self.token()?.1.strip_prefix(b"@")?).into());
                }
                AttrKind::Symbol(path)
            }
            (_, b"[") => AttrKind::Array(self.list(b"]", Self::attribute)?),
            (_, b"{") => {
                self.at = start;
                let entries = self.entries()?.into_iter();
                AttrKind::Dictionary(entries.map(|entry| (entry.key, entry.value)).collect())
            }
            (_, word @ (b"dense" | b"sparse" | b"dense_resource")) => {
                return Some(self.elements(word)?.with_text(&self.text[start..self.at]));
            }
            (_, b"unit") => AttrKind::Unit,
            (_, b"array") => self.dense_array()?,
            (_, b"affine_map") => {
                let map = Attr::new(self.affine(true)?, None);
                return Some(map.with_text(&self.text[start..self.at]));
            }
            (_, b"affine_set") => self.affine(false)?,
            (_, b"strided") => self.body().map(|_| AttrKind::Strided)?,
            (_, b"loc") => self.group().map(|_| AttrKind::Location)?,
            (_, b"distinct") => self.group().and(self.body()).map(|_| AttrKind::Distinct)?,
            _ => {
                self.at = start;
                // A word that is no type may be an attribute of a later MLIR.
                self.depth -= 1;
                let faults = self.store.faults.certain.len();
                let is_bare = self.token().is_some() && self.peek() != Some(b'<');
                self.at = start;
                let ty = self.ty();
                self.depth += 1;
                match ty? {
                    ty if matches!(ty.kind(), TyKind::Unknown) && is_bare => {
                        self.store.faults.certain.truncate(faults);
                        AttrKind::Unknown
                    }
                    ty => AttrKind::Type(ty),
                }
            }
        };
        Some(Attr::new(kind, None))
    }

    fn hash_name(&mut self, name: &[u8]) -> Option<Attr> {
        if name.contains(&b'.') || self.rest().starts_with(b"<") {
            return self.dialect_attribute(str::from_utf8(name).ok()?);
        }
        Some(match self.store.alias_at(self.at - name.len()) {
            // All aliases of locations share one attribute, which so cannot have a place.
            Some((Aliased::Attr(attribute), _)) if attribute.range().is_none() => {
                Attr::new(attribute.kind().clone(), attribute.ty().cloned())
            }
            Some((Aliased::Attr(attribute), _)) => attribute.clone(),
            _ => Attr::unknown(),
        })
    }

    fn literal(&mut self) -> Option<String> {
        let sign = if self.eat(b"-") { "-" } else { "" };
        Some(format!("{sign}{}", str::from_utf8(self.token()?.1).ok()?))
    }

    fn number(&mut self, literal: String, ty: Option<Ty>) -> Option<Attr> {
        let has_point = literal.contains('.');
        let ty = ty.or_else(|| self.store.scalar(if has_point { "f64" } else { "i64" }))?;
        let kind = match ty.kind() {
            TyKind::Float(_) => AttrKind::Float(literal.into()),
            TyKind::Integer(..) | TyKind::Index => AttrKind::Integer(match &*literal {
                "true" => Some(1),
                "false" => Some(0),
                hex if hex.contains("0x") => i128::from_str_radix(&hex.replace("0x", ""), 16).ok(),
                decimal => decimal.parse().ok(),
            }),
            _ => AttrKind::Unknown,
        };
        Some(Attr::new(kind, Some(ty)))
    }

    fn dense_array(&mut self) -> Option<AttrKind> {
        self.expect(b"<")?;
        let element = self.ty()?;
        self.eat(b":");
        let items = self.list(b">", |reader| {
            let literal = reader.literal()?;
            reader.number(literal, Some(element.clone()))
        })?;
        Some(AttrKind::DenseArray(element, items))
    }

    fn elements(&mut self, keyword: &[u8]) -> Option<Attr> {
        let inside = self.body()?[1..].trim_ascii_start();
        let form = match (keyword, inside.first()) {
            (b"sparse", _) => ElementsForm::Sparse,
            (b"dense_resource", _) => ElementsForm::Resource,
            (_, Some(b'[' | b'"' | b'>')) => ElementsForm::Dense,
            _ => ElementsForm::Splat,
        };
        let ty = self.typed()?;
        let mut sizes = ty
            .iter()
            .flat_map(|ty| ty.shaped()?.shape.as_ref())
            .flatten();
        // A list of equal items is a splat too, and a scalable vector needs one.
        let is_in_doubt = form == ElementsForm::Dense
            && sizes.any(|it| matches!(it, Dimension::Scalable(_)))
            && !is_varied(inside);
        Some(Attr::new(
            if is_in_doubt {
                AttrKind::Unknown
            } else {
                AttrKind::Elements(form)
            },
            ty,
        ))
    }

    fn affine(&mut self, is_map: bool) -> Option<AttrKind> {
        self.expect(b"<")?;
        let dimensions = self.group()?;
        let symbols = match self.peek()? {
            b'[' => self.group()?,
            _ => 0,
        };
        self.expect(if is_map { b"->" } else { b":" })?;
        let results = self.group()?;
        self.expect(b">")?;
        Some(match is_map {
            true => AttrKind::AffineMap {
                dimensions,
                symbols,
                results,
            },
            false => AttrKind::IntegerSet(dimensions + symbols),
        })
    }

    pub fn entries(&mut self) -> Option<Vec<Entry>> {
        self.expect(b"{")?;
        self.list(b"}", |reader| {
            let (kind, key) = reader.token()?;
            matches!(kind, TokenKind::Word | TokenKind::String).then_some(())?;
            let key_range = reader.at - key.len()..reader.at;
            let (value, range) = if reader.eat(b"=") {
                reader.peek();
                let start = reader.at;
                let value = reader.attribute()?;
                let length = reader.text[start..reader.at].trim_ascii_end().len();
                (value, start..start + length)
            } else {
                (Attr::new(AttrKind::Unit, None), key_range.clone())
            };
            Some(Entry {
                key: String::from_utf8_lossy(&unquote(key)).into(),
                value,
                key_range,
                range,
            })
        })
    }
}

/// Whether two items of a list differ even in the narrowest type that could hold them.
fn is_varied(list: &[u8]) -> bool {
    let items = list.split(|byte| b"[],>".contains(byte));
    let numbers = items.filter_map(|item| str::from_utf8(item).ok()?.trim().parse::<f64>().ok());
    let mut small = numbers.filter(|it| (0.0..=4.0).contains(it) && it.fract() == 0.0);
    small
        .next()
        .is_some_and(|first| small.any(|other| (other - first).abs() > 0.5))
}
