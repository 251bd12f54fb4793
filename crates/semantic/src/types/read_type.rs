//! The syntax of builtin types.

use std::ops::Range;
use std::sync::Arc;

use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Code, Diagnostic, Dimension};

use super::attr::AttrKind;
use super::reader::Reader;
use super::store::Aliased;
use super::ty::{Container, Shaped, Ty, TyKind};

impl Reader<'_, '_> {
    pub fn ty(&mut self) -> Option<Ty> {
        self.nested(|reader| {
            if reader.peek()? != b'(' {
                return reader.simple_type();
            }
            let start = reader.at;
            reader.at += 1;
            let inputs = reader.list(b")", Self::ty)?;
            reader.expect(b"->")?;
            let outputs = match reader.eat(b"(") {
                true => reader.list(b")", Self::ty)?,
                false => vec![reader.nested(Self::simple_type)?],
            };
            Some(reader.made(TyKind::Function(inputs, outputs), start))
        })
    }

    pub fn made(&mut self, kind: TyKind, start: usize) -> Ty {
        self.store.try_make(kind).unwrap_or_else(|| {
            self.refuse(start..self.at);
            self.store.unknown.clone()
        })
    }

    fn simple_type(&mut self) -> Option<Ty> {
        let (kind, word) = self.token()?;
        let start = self.at - word.len();
        let word = str::from_utf8(word).ok()?;
        let kind = match (kind, word) {
            (TokenKind::BangName, _) if word.contains('.') || self.rest().starts_with(b"<") => {
                return self.dialect_type(word, start);
            }
            (TokenKind::BangName, _) => {
                return Some(match self.store.alias_at(start) {
                    Some((Aliased::Type(ty), _)) => ty.clone(),
                    _ => self.store.unknown.clone(),
                });
            }
            (_, "vector") => self.shaped(Container::Vector)?,
            (_, "tensor") => self.shaped(Container::Tensor)?,
            (_, "memref") => self.shaped(Container::MemRef)?,
            (_, "tuple") => {
                self.expect(b"<")?;
                TyKind::Tuple(self.list(b">", Self::ty)?)
            }
            (_, "complex") => {
                self.expect(b"<")?;
                let element = self.element("complex")?;
                self.expect(b">")?;
                TyKind::Complex(element)
            }
            (TokenKind::Word, _) => {
                let scalar = self.store.scalar(word);
                return scalar.or_else(|| self.not_a_type(word, start));
            }
            _ => return None,
        };
        Some(self.made(kind, start))
    }

    /// A later MLIR may have more floats, and has `token`.
    fn not_a_type(&mut self, word: &str, start: usize) -> Option<Ty> {
        let may_be_new = word == "token" || (word.starts_with('f') && word.contains('E'));
        if !may_be_new && self.depth > 1 {
            let message = format!("there is no type `{word}`");
            let fault = Diagnostic::error(Code::Literal, start..self.at, message);
            self.store.faults.add(true, fault);
        }
        (may_be_new || self.depth > 1).then(|| self.store.unknown.clone())
    }

    fn element(&mut self, container: &str) -> Option<Ty> {
        self.peek();
        let start = self.at;
        let element = self.ty()?;
        let is_allowed = match element.kind() {
            TyKind::Integer(..) | TyKind::Float(_) | TyKind::Dialect(_) | TyKind::Unknown => true,
            TyKind::Index => container != "complex",
            TyKind::Complex(_) => matches!(container, "tensor" | "memref"),
            TyKind::Shaped(inner) => matches!(
                (container, inner.container),
                ("tensor" | "memref", Container::Vector) | ("memref", Container::MemRef)
            ),
            _ => false,
        };
        if !is_allowed {
            let message = format!("a `{container}` cannot have elements of type `{element}`");
            let fault = Diagnostic::error(Code::Literal, start..self.at, message);
            self.store.faults.add(true, fault);
        }
        Some(element)
    }

    fn size(&mut self) -> Option<u64> {
        self.peek();
        let digits = self.rest().iter().take_while(|it| it.is_ascii_digit());
        let digits = &self.rest()[..digits.count()];
        self.at += digits.len();
        str::from_utf8(digits).ok()?.parse().ok()
    }

    fn shape(&mut self) -> Option<Option<Vec<Dimension>>> {
        if self.eat(b"*") {
            return self.expect(b"x").map(|()| None);
        }
        let mut shape = Vec::new();
        loop {
            if self.peek()?.is_ascii_digit() {
                shape.push(Dimension::Fixed(self.size()?));
            } else if self.eat(b"?") {
                shape.push(Dimension::Dynamic);
            } else if self.eat(b"[") {
                shape.push(Dimension::Scalable(self.size()?));
                self.expect(b"]")?;
            } else {
                return Some(Some(shape));
            }
            self.expect(b"x")?;
        }
    }

    fn shaped(&mut self, container: Container) -> Option<TyKind> {
        self.expect(b"<")?;
        let mut shaped = Shaped {
            container,
            shape: self.shape()?,
            element: self.element(container.keyword())?,
            layout: None,
            extra: None,
            declared_extra: None,
        };
        let mut is_known = true;
        while self.eat(b",") {
            self.peek();
            let start = self.at;
            let attribute = self.attribute()?;
            let Some(text) = self.expanded(start..self.at) else {
                is_known = false;
                continue;
            };
            let is_memref = container == Container::MemRef;
            match attribute.kind() {
                AttrKind::Unknown => is_known = false,
                AttrKind::Integer(Some(0)) if is_memref => {}
                AttrKind::AffineMap { dimensions, .. } if is_memref => {
                    self.check_layout(&shaped, *dimensions, start..self.at);
                    shaped.layout = (!is_identity(&text)).then(|| text.into());
                }
                AttrKind::Strided if is_memref => {
                    let (text, strides) = strided(&text)?;
                    self.check_layout(&shaped, strides, start..self.at);
                    shaped.layout = Some(text);
                }
                // A dialect's attribute may be a layout, if a memory space follows it.
                _ if is_memref && self.peek() == Some(b',') => shaped.layout = Some(text.into()),
                AttrKind::Integer(Some(value)) => {
                    shaped.extra = Some(match attribute.ty()?.text() {
                        "i64" => value.to_string().into(),
                        "i1" => text.into(),
                        ty => format!("{value} : {ty}").into(),
                    });
                }
                AttrKind::Dialect(name) if self.store.dialects.known(name).is_some() => {
                    shaped.declared_extra = Some((**name).into());
                    shaped.extra = Some(text.into());
                }
                _ => shaped.extra = Some(text.into()),
            }
        }
        self.expect(b">")?;
        Some(match is_known {
            true => TyKind::Shaped(shaped),
            false => TyKind::Unknown,
        })
    }

    fn check_layout(&mut self, shaped: &Shaped, dimensions: usize, range: Range<usize>) {
        if let Some(rank) = (shaped.shape.as_ref().map(Vec::len)).filter(|it| *it != dimensions) {
            let message =
                format!("this layout is for rank {dimensions}, but the memref has rank {rank}");
            let fault = Diagnostic::error(Code::Literal, range, message);
            self.store.faults.add(true, fault);
        }
    }
}

fn words(text: &str) -> Vec<&str> {
    let tokens = lexer::tokens(text.as_bytes(), 0);
    tokens.filter_map(|token| text.get(token.range)).collect()
}

/// `affine_map<(a, b) -> (a, b)>`
fn is_identity(map: &str) -> bool {
    let words = words(map);
    let mut sides = words[2..words.len() - 1].split(|word| *word == "->");
    let inputs = sides.next().unwrap_or(&[]);
    let end = inputs.iter().position(|word| *word == ")");
    end.map(|end| &inputs[..=end]) == sides.next()
}

/// A `strided<…>` as MLIR prints it, and how many strides it has.
fn strided(text: &str) -> Option<(Arc<str>, usize)> {
    let packed = words(text).concat();
    let (strides, offset) = packed.strip_prefix("strided<[")?.split_once(']')?;
    let number = |text: &str| match text {
        "?" => Some(text.to_owned()),
        _ => text.parse::<i64>().ok().map(|it| it.to_string()),
    };
    let strides = strides.split(',').filter(|it| !it.is_empty()).map(number);
    let strides = strides.collect::<Option<Vec<_>>>()?;
    let offset = match offset.strip_suffix('>')?.strip_prefix(",offset:") {
        None | Some("0") => String::new(),
        Some(offset) => format!(", offset: {}", number(offset)?),
    };
    let text = format!("strided<[{}]{offset}>", strides.join(", "));
    Some((text.into(), strides.len()))
}
