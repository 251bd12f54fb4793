//! Classes, as an editor shows them.

use std::fmt;

use super::{Records, Value};
use crate::diagnostic::Location;
use crate::store;
use crate::value::{ClassId, Table};

/// A class.
#[derive(Clone, Copy)]
pub struct Class<'a> {
    pub(super) records: &'a Records,
    pub(super) id: ClassId,
}

/// A field of a class or a record, or a class's parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its type, in TableGen's syntax.
    pub type_name: String,
    /// Its value, or a parameter's default.
    pub value: Value<'a>,
}

pub(super) fn members<'a>(
    records: &'a Records,
    fields: &'a Table<store::Field>,
) -> impl Iterator<Item = Member<'a>> {
    let heap = &records.store.heap;
    fields.entries().iter().map(move |(name, field)| Member {
        name: heap.text(*name),
        type_name: heap.show(field.ty).to_string(),
        value: Value::new(records, field.value),
    })
}

impl<'a> Class<'a> {
    fn class(self) -> &'a store::Class {
        self.records.store.class(self.id)
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        self.records.store.class_name(self.id)
    }

    /// Where its name is written.
    pub fn location(self) -> Location {
        self.records.sources.locate(self.class().span)
    }

    /// Its parameters, in order.
    pub fn parameters(self) -> impl Iterator<Item = Member<'a>> {
        let heap = &self.records.store.heap;
        let parameters = self.class().parameters.entries().iter();
        parameters.map(move |&(name, (ty, default))| Member {
            name: heap.text(name).rsplit(':').next().unwrap_or_default(),
            type_name: heap.show(ty).to_string(),
            value: Value::new(self.records, default),
        })
    }

    /// Its fields, the inherited ones too, in the order of declaration.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        members(self.records, &self.class().body.fields)
    }

    /// Where the field's name is written in its first declaration.
    pub fn field_declaration(self, name: &str) -> Option<Location> {
        let origin = self.records.origin(&self.class().body.fields, name)?;
        Some(self.records.sources.locate(origin.declared))
    }
}

impl fmt::Debug for Class<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
