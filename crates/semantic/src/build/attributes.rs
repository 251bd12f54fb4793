//! An operation's attributes, in its dictionaries and in the spellings of its format.

use std::ops::Range;
use std::sync::Arc;

use mlir_dialects::{Definition, Kind, Part, Slot, Spelled, Spelling};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::ir::{Ids, Span};

use crate::data::{AttributeData, Data, KindId, OpId};
use crate::eval::built_type;
use crate::faults::Faults;
use crate::readings::Readings;
use crate::types::{Attr, AttrKind, Store, TyKind};

/// Longer text is seldom written twice, and hashing it would cost as much as reading it.
const MAX_REMEMBERED: usize = 1024;

/// What has been read without a fault, by the kind of operation and the text.
#[derive(Default)]
struct Known<'s> {
    spelled: FxHashMap<(KindId, Slot, &'s [u8]), Attr>,
    /// Their spans count from the start of the dictionary.
    dictionaries: FxHashMap<(KindId, &'s [u8]), Vec<AttributeData>>,
}

/// The attributes of a module. They are kept apart, so that other steps can read its tables meanwhile.
#[derive(Default)]
pub struct Attributes {
    rows: Vec<AttributeData>,
    /// For each operation that spells any, its rows, and whether all could be read.
    owners: Vec<(OpId, Ids<AttributeData>, bool)>,
    faults: Faults,
}

impl Attributes {
    pub fn add_to(mut self, data: &mut Data) {
        for (id, rows, has_all) in self.owners {
            data.ops[id].attributes = rows;
            data.ops[id].has_all_attributes &= has_all;
        }
        data.attributes = self.rows;
        data.parser_faults.take(true, &mut self.faults);
    }
}

pub fn read_attributes<'s>(
    data: &Data,
    readings: &Readings<'_>,
    store: &mut Store<'s>,
) -> Attributes {
    let (mut found, mut known) = (Attributes::default(), Known::default());
    for id in data.op_ids() {
        let read = readings.of(id);
        if read.reading.attributes.is_empty() && read.reading.dictionaries.is_empty() {
            continue;
        }
        let (op, definition) = (&data.ops[id], data.definition(id));
        let (first, mut has_all) = (found.rows.len(), true);
        for spelled in &read.reading.attributes {
            let Some(definition) = definition else { break };
            let span = read.span(&spelled.range);
            found.rows.push(AttributeData {
                key: None,
                part: Some(spelled.slot),
                span,
                value: known.spelled(store, (op.kind, definition), spelled, span),
                is_exact: spelled.is_as_declared,
            });
        }
        for range in &read.reading.dictionaries {
            let added = known.add_entries(
                store,
                (op.kind, definition),
                read.span(range),
                &mut found.rows,
            );
            has_all &= added.is_some();
        }
        found
            .owners
            .push((id, (first..found.rows.len()).into(), has_all));
        (found.faults).take(op.is_trusted || op.is_generic, &mut store.faults);
    }
    found
}

fn moved(entry: &AttributeData, place: impl Fn(u32) -> u32 + Copy) -> AttributeData {
    AttributeData {
        key: (entry.key.as_ref()).map(|(key, span)| (Arc::clone(key), span.moved(place))),
        span: entry.span.moved(place),
        value: entry.value.clone(),
        ..*entry
    }
}

impl<'s> Known<'s> {
    fn spelled(
        &mut self,
        store: &mut Store<'s>,
        (kind, definition): (KindId, &Definition),
        spelled: &Spelled,
        span: Span,
    ) -> Attr {
        let (part, text) = (
            definition.signature().part(spelled.slot),
            &store.source()[span.range()],
        );
        if !spelled.is_as_declared {
            return store.attribute(span.range());
        } else if text.len() > MAX_REMEMBERED {
            return declared_attribute(store, part, span.range());
        } else if let Some(known) = self.spelled.get(&(kind, spelled.slot, text)) {
            return known.clone();
        }
        let value = declared_attribute(store, part, span.range());
        if store.faults.is_empty() {
            self.spelled
                .insert((kind, spelled.slot, text), value.clone());
        }
        value
    }

    /// `None` if the dictionary cannot be read.
    fn add_entries(
        &mut self,
        store: &mut Store<'s>,
        (kind, definition): (KindId, Option<&Definition>),
        span: Span,
        attributes: &mut Vec<AttributeData>,
    ) -> Option<()> {
        let (text, first) = (&store.source()[span.range()], attributes.len());
        let is_short = text.len() <= MAX_REMEMBERED;
        if is_short && let Some(known) = self.dictionaries.get(&(kind, text)) {
            attributes.extend(
                known
                    .iter()
                    .map(|it| moved(it, |offset| offset + span.start)),
            );
            return Some(());
        }
        for entry in store.entries(span.range())? {
            attributes.push(AttributeData {
                part: definition.and_then(|it| it.signature().find(Kind::Attribute, &entry.key)),
                key: Some((entry.key.into(), entry.key_range.into())),
                span: entry.range.into(),
                value: entry.value,
                is_exact: true,
            });
        }
        if is_short && store.faults.is_empty() {
            let entries = attributes[first..]
                .iter()
                .map(|it| moved(it, |offset| offset - span.start));
            self.dictionaries.insert((kind, text), entries.collect());
        }
        Some(())
    }
}

fn declared_attribute(store: &mut Store<'_>, part: &Part, range: Range<usize>) -> Attr {
    let (details, text) = (&part.details, &store.source()[range.clone()]);
    let mut read = || store.attribute(range.clone());
    match (&details.spelling, text[0], &details.prefix) {
        _ if details.is_property => Attr::unknown(),
        (Spelling::Unit, ..) => Attr::new(AttrKind::Unit, None),
        (Spelling::Full, ..) | (_, b'#', _) | (Spelling::DenseArray, b'a', _) => read(),
        (Spelling::Untyped, ..) if text.contains(&b':') => read(),
        (Spelling::Untyped, ..) => {
            let plain = read();
            let ty = (details.builder.as_ref()).and_then(|it| built_type(it, store));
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
                    AttrKind::DenseArray(store.unknown.clone(), items.collect()),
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
            store.attribute_with_name(name, range)
        }
        _ => Attr::unknown(),
    }
}
