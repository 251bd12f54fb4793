//! A dialect's own types and attributes.

use std::ops::Range;

use mlir_dialects::{Definition, Spelling, closest};
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Code, Diagnostic};

use super::attr::{Attr, AttrKind};
use super::compare::is_size_or_scalar;
use super::reader::Reader;
use super::store::{Aliased, MAX_TYPE_BYTES, MAX_TYPE_DEPTH, Store};
use super::ty::{DialectType, Parameter, Ty, TyKind};

type Parameters = Vec<(Box<str>, Parameter)>;

fn is_alias(source: &[u8], token: &lexer::Token) -> bool {
    matches!(token.kind, TokenKind::BangName | TokenKind::HashName)
        && !source[token.range.clone()].contains(&b'.')
        && source.get(token.range.end) != Some(&b'<')
}

impl Store<'_> {
    /// Notes whose body is at fault, so that the settings can list that definition as out of date.
    fn blame_body(&mut self, name: &str, is_certain: bool, fault: Diagnostic) {
        self.misfit_bodies.insert(fault.range.start, name.into());
        self.faults.add(is_certain, fault);
    }

    /// A type with no definition may be C++ alone, but not if it is one slip from a type that has one.
    fn doubt_spelling(&mut self, name: &str, range: Range<usize>) {
        const MIN_MNEMONIC_BYTES: usize = 4;
        let Some((dialect, _)) = name[1..]
            .split_once('.')
            .filter(|it| it.1.len() >= MIN_MNEMONIC_BYTES)
        else {
            return;
        };
        let dialects = self.dialects;
        let meant = *self.meant_types.entry(name.into()).or_insert_with(|| {
            let types = dialects
                .names_in(dialect)
                .into_iter()
                .filter(|it| it.starts_with('!'));
            closest(name, 1, types).filter(|it| *it != name)
        });
        if let Some(meant) = meant {
            let message = format!("unknown type `{name}`; did you mean `{meant}`?");
            let fault = Diagnostic::error(Code::Format, range.clone(), message);
            self.blame_body(name, false, fault.with_replacement(range, meant));
        }
    }

    /// C++ reads this body. In a dictionary, a key that is one slip from a missing parameter is likely that.
    fn doubt_keys(&mut self, definition: &Definition, body: Range<usize>) {
        let source = &self.source[..body.end];
        if !source[body.start..].starts_with(b"<{") {
            return;
        }
        let tokens: Vec<_> = lexer::tokens(source, body.start)
            .map(|it| it.range)
            .collect();
        let keys = tokens
            .windows(2)
            .filter(|pair| source[pair[1].clone()] == *b"=");
        let keys: Vec<_> = keys
            .map(|pair| (String::from_utf8_lossy(&source[pair[0].clone()]), &pair[0]))
            .collect();
        let parameters = definition.attributes().iter().filter_map(|it| it.name());
        let missing: Vec<_> = parameters
            .clone()
            .filter(|name| keys.iter().all(|key| key.0 != *name))
            .collect();
        for (key, range) in keys
            .iter()
            .filter(|key| parameters.clone().all(|it| it != key.0))
        {
            if let Some(meant) = closest(key, 1, missing.iter().copied()) {
                let name = definition.name();
                let message = format!("`{name}` has no parameter `{key}`; did you mean `{meant}`?");
                let fault = Diagnostic::error(Code::Format, (*range).clone(), message);
                self.blame_body(name, false, fault.with_replacement((*range).clone(), meant));
            }
        }
    }

    /// Old code gives a pointer the type that it points to. Now its one parameter is an address space.
    fn refuse_pointee(&mut self, pointer: &Definition, body: Range<usize>) {
        let Some(inside) = lexer::tokens(&self.source[..body.end], body.start).nth(1) else {
            return;
        };
        let is_type = matches!(inside.kind, TokenKind::Word | TokenKind::BangName);
        if is_type && pointer.attributes().len() == 1 {
            let message = "expected an address space, found a type: `!llvm.ptr` has no pointee";
            let fault = Diagnostic::error(Code::Format, inside.range.clone(), message);
            self.blame_body(pointer.name(), !pointer.details.is_guessed, fault);
        }
    }

    /// Appends this stretch of the source on one line, with its aliases expanded.
    fn expand(&self, range: Range<usize>, depth: usize, out: &mut Vec<u8>) -> Option<()> {
        let (text, mut end) = (&self.source[..range.end], range.start);
        for token in
            lexer::tokens(text, range.start).filter(|token| token.kind != TokenKind::Comment)
        {
            let gap = &text[end..token.range.start];
            out.extend(if gap.contains(&b'\n') { b" " } else { gap });
            end = token.range.end;
            if is_alias(text, &token) {
                match self.alias_at(token.range.start)? {
                    (Aliased::Type(ty), _) if ty.is_known() => out.extend(ty.text().as_bytes()),
                    (Aliased::Attr(_), row)
                        if depth < MAX_TYPE_DEPTH && row.value.range().len() <= MAX_TYPE_BYTES =>
                    {
                        self.expand(row.value.range(), depth + 1, out)?;
                    }
                    _ => return None,
                }
            } else {
                out.extend(&text[token.range]);
            }
            if out.len() > MAX_TYPE_BYTES.min(self.spare_bytes) {
                return None;
            }
        }
        Some(())
    }
}

impl Reader<'_, '_> {
    /// This stretch of the text on one line, with its aliases expanded.
    pub fn expanded(&mut self, range: Range<usize>) -> Option<String> {
        let mut out = Vec::new();
        let done = self.store.expand(range.clone(), 0, &mut out);
        if out.len() > MAX_TYPE_BYTES {
            self.refuse(range);
        }
        self.store.spare_bytes = self.store.spare_bytes.saturating_sub(out.len() / 8);
        done.and_then(|()| String::from_utf8(out).ok())
    }

    fn attached_body(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        if self.rest().starts_with(b"<") {
            self.body()?;
        }
        Some(start..self.at)
    }

    /// Reads what follows the name of a type that starts at `start`.
    pub fn dialect_type(&mut self, name: &str, start: usize) -> Option<Ty> {
        let range = self.attached_body()?;
        let written = &self.text[range.clone()];
        let dialect = name[1..].split('.').next().unwrap_or("");
        let has_alias = || lexer::tokens(written, 0).any(|token| is_alias(written, &token));
        // MLIR keeps the body of a dialect that it does not know as it is, aliases too.
        let body = match self.store.is_loaded(dialect) {
            true => self.expanded(range.clone()),
            false if has_alias() => None,
            false => String::from_utf8(written.to_vec()).ok(),
        };
        let definition = self.store.dialects.known(name);
        if definition.is_none() && range.start >= start + name.len() {
            self.store.doubt_spelling(name, start..range.start);
        }
        if let Some(definition) = definition.filter(|_| name == "!llvm.ptr") {
            self.store.refuse_pointee(definition, range.clone());
        }
        let is_plain =
            matches!(written, [b'<', inside @ .., b'>'] if is_size_or_scalar(inside.trim_ascii()));
        let parameters = self.parameters(name, range)?;
        let Some(body) = body else {
            return Some(self.store.unknown.clone());
        };
        let kind = TyKind::Dialect(DialectType {
            name: name.into(),
            parameters,
            body: body.into(),
            is_declared: definition.is_some(),
            may_be_builtin: !name.contains('.')
                || (is_plain && !definition.is_some_and(|it| it.is_declarative())),
        });
        Some(self.made(kind, start))
    }

    /// Reads what follows the name of an attribute.
    pub fn dialect_attribute(&mut self, name: &str) -> Option<Attr> {
        let body = self.attached_body()?;
        self.parameters(name, body)?;
        // Its dialect may give it another type than one that is written after it.
        self.typed()?;
        Some(Attr::new(AttrKind::Dialect(name.into()), None))
    }

    /// Holds a body to its format.
    fn parameters(&mut self, name: &str, body: Range<usize>) -> Option<Parameters> {
        let (mut found, text) = (Vec::new(), &self.text[body.clone()]);
        let definition = self.store.dialects.known(name);
        let Some(definition) = definition else {
            return Some(found);
        };
        let Some(read) = definition.read_body(text) else {
            self.store.doubt_keys(definition, body);
            return Some(found);
        };
        let placed = |range: Range<usize>| body.start + range.start..body.start + range.end;
        let reading = match read {
            Ok(reading) => reading,
            Err(misfit) => {
                let mut fault = misfit.diagnostic(Code::Format, text).moved(placed);
                fault.message = fault.message.replace("the operation", &format!("`{name}`"));
                (self.store).blame_body(name, !definition.details.is_guessed, fault);
                return Some(found);
            }
        };
        for spelled in &reading.attributes {
            let (part, range) = (
                definition.signature().part(spelled.slot),
                placed(spelled.range.clone()),
            );
            let value = match part.details.spelling {
                Spelling::Type => {
                    let mut inner = Reader {
                        store: self.store,
                        text: &self.text[..range.end],
                        at: range.start,
                        depth: self.depth,
                    };
                    inner.ty().map(Parameter::Type)
                }
                Spelling::Integer => (str::from_utf8(&self.text[range]).ok())
                    .and_then(|digits| digits.parse().ok())
                    .map(Parameter::Integer),
                _ => None,
            };
            found.extend(part.name().map(Into::into).zip(value));
        }
        Some(found)
    }
}
