//! An operation's attributes, in its dictionaries and in the spellings of its format.

use std::ops::Range;

use mlir_dialects::internal::{Kind, Spelling};
use mlir_dialects::{Definition, Part};

use super::collect::Collector;
use crate::data::{AttributeData, OpData};
use crate::eval::built_type;
use crate::types::{Attr, AttrKind, TyKind};

impl Collector<'_, '_> {
    pub fn add_attributes(&mut self, op: &mut OpData, definition: Option<&Definition>) {
        let first = self.data.attributes.len();
        op.has_all_attributes = op.fits();
        for index in 0..self.reading.attributes.len() {
            let spelled = self.reading.attributes[index].clone();
            let Some(part) = definition.map(|it| it.signature().part(spelled.slot)) else {
                continue;
            };
            let value = match spelled.is_as_declared {
                true => self.declared_attribute(part, spelled.range.clone()),
                false => self.store.attribute(spelled.range.clone()),
            };
            self.data.attributes.push(AttributeData {
                key: None,
                part: Some(spelled.slot),
                span: spelled.range.into(),
                value,
                is_exact: spelled.is_as_declared,
            });
        }
        for range in &self.reading.dictionaries {
            let entries = self.store.entries(range.clone());
            op.has_all_attributes &= entries.is_some();
            (self.data.attributes).extend(entries.into_iter().flatten().map(|entry| {
                AttributeData {
                    part: definition
                        .and_then(|it| it.signature().find(Kind::Attribute, &entry.key)),
                    key: Some((entry.key, entry.key_range.into())),
                    span: entry.range.into(),
                    value: entry.value,
                    is_exact: true,
                }
            }));
        }
        op.attributes = (first..self.data.attributes.len()).into();
    }

    fn declared_attribute(&mut self, part: &Part, range: Range<usize>) -> Attr {
        let (details, text) = (&part.details, &self.document.source()[range.clone()]);
        let mut read = || self.store.attribute(range.clone());
        match (&details.spelling, text[0], &details.prefix) {
            _ if details.is_property => Attr::unknown(),
            (Spelling::Unit, ..) => Attr::new(AttrKind::Unit, None),
            (Spelling::Full, ..) | (_, b'#', _) | (Spelling::DenseArray, b'a', _) => read(),
            (Spelling::Untyped, ..) if text.contains(&b':') => read(),
            (Spelling::Untyped, ..) => {
                let plain = read();
                let ty = (details.builder.as_ref()).and_then(|it| built_type(it, self.store));
                match (plain.kind(), ty.as_ref().map(|ty| ty.kind())) {
                    (AttrKind::Integer(_), _) if text[0].is_ascii_alphabetic() => plain,
                    (AttrKind::Integer(_), Some(TyKind::Integer(..) | TyKind::Index))
                    | (AttrKind::Float(_), Some(TyKind::Float(_))) => {
                        Attr::new(plain.kind().clone(), ty)
                    }
                    (AttrKind::Integer(_) | AttrKind::Float(_), _) => Attr::unknown(),
                    _ => plain,
                }
            }
            (Spelling::DenseArray, ..) => match read().kind() {
                AttrKind::Array(items) => {
                    let items = items
                        .iter()
                        .map(|item| Attr::new(item.kind().clone(), None));
                    Attr::new(
                        AttrKind::DenseArray(self.store.unknown.clone(), items.collect()),
                        None,
                    )
                }
                _ => Attr::unknown(),
            },
            (Spelling::SymbolName, ..) => match read().kind() {
                AttrKind::Symbol(path) => Attr::new(AttrKind::String(path[0].clone()), None),
                _ => Attr::unknown(),
            },
            (Spelling::Angled | Spelling::Unknown, b'<', Some(name)) => {
                self.store.attribute_with_name(name, range)
            }
            _ => Attr::unknown(),
        }
    }
}
