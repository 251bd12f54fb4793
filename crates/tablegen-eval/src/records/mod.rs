//! The result: records that no longer change.

mod class;
mod json;
mod value;

use std::{fmt, io};

pub use class::{Class, Member};
pub use value::{Dag, DagArgument, List, Unresolved, Value};

use crate::diagnostic::{Diagnostic, Location};
use crate::source::Sources;
use crate::store::{Def, Field, FieldOrigin, Store};
use crate::value::{ClassId, DefId, Table};

/// All the records that a file defines, anonymous ones too. It is `Send` and `Sync`.
pub struct Records {
    store: Store,
    sources: Sources,
    dumps: Vec<Diagnostic>,
}

impl Records {
    pub(crate) fn new(store: Store, sources: Sources, dumps: Vec<Diagnostic>) -> Self {
        Self {
            store,
            sources,
            dumps,
        }
    }

    fn record(&self, id: DefId) -> Record<'_> {
        Record { records: self, id }
    }

    fn origin(&self, fields: &Table<Field>, name: &str) -> Option<FieldOrigin> {
        let field = fields.get(self.store.heap.symbols.find(name)?)?;
        Some(self.store.origin(*field))
    }

    /// The class with this name.
    pub fn class(&self, name: &str) -> Option<Class<'_>> {
        self.class_id(name).map(|id| Class { records: self, id })
    }

    /// Every class, in no particular order.
    pub fn classes(&self) -> impl Iterator<Item = Class<'_>> {
        self.store
            .class_names
            .values()
            .map(|&id| Class { records: self, id })
    }

    fn class_id(&self, name: &str) -> Option<ClassId> {
        let name = self.store.heap.symbols.find(name)?;
        self.store.class_names.get(&name).copied()
    }

    /// Every record, in the order of definition.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        (0..self.store.defs.len() as u32).map(|index| self.record(DefId(index)))
    }

    /// The record with this name.
    pub fn get(&self, name: &str) -> Option<Record<'_>> {
        let name = self.store.heap.symbols.find(name)?;
        self.store.def_names.get(&name).map(|&id| self.record(id))
    }

    /// The records that inherit from `class`, directly or not, in the order of definition.
    /// There are none if the class is unknown.
    pub fn derived_from<'a>(&'a self, class: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let class = self.class_id(class);
        self.iter().filter(move |record| record.derives(class))
    }

    /// The messages of `dump` statements, in the order in which they ran.
    pub fn dumps(&self) -> &[Diagnostic] {
        &self.dumps
    }

    /// Writes the records as `llvm-tblgen --dump-json` does, on one line. The writes are buffered.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_json(&self, writer: impl io::Write) -> io::Result<()> {
        json::write(self, writer)
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// One `def`, or one anonymous instance of a class. Two are equal if they are the same record.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    records: &'a Records,
    id: DefId,
}

impl<'a> Record<'a> {
    fn def(self) -> &'a Def {
        self.records.store.def(self.id)
    }

    fn derives(self, class: Option<ClassId>) -> bool {
        let types = &self.records.store.heap.types;
        class.is_some_and(|class| types.derives(&self.def().parents, class))
    }

    /// The name, which is `anonymous_` and a number if none was given.
    pub fn name(self) -> &'a str {
        self.records.store.def_name(self.id)
    }

    /// Whether the name was made up.
    pub fn is_anonymous(self) -> bool {
        self.def().is_anonymous
    }

    /// Whether the record inherits from `class`, directly or not.
    pub fn is_a(self, class: &str) -> bool {
        self.derives(self.records.class_id(class))
    }

    /// The classes from which the record inherits, each after its own. As in llvm-tblgen, a class
    /// appears once for each path that leads to it.
    pub fn superclasses(self) -> impl Iterator<Item = &'a str> {
        let store = &self.records.store;
        let classes = store.heap.types.superclasses(&self.def().parents);
        classes.map(|class| store.class_name(class))
    }

    /// The value of a field, or `None` if the record has no such field.
    pub fn field(self, name: &str) -> Option<Value<'a>> {
        let name = self.records.store.heap.symbols.find(name)?;
        let field = self.def().fields.get(name)?;
        Some(Value::new(self.records, field.value))
    }

    /// The names and values of the fields, in the order of declaration.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'a str, Value<'a>)> {
        let records = self.records;
        let entries = self.def().fields.entries().iter();
        entries.map(|(name, field)| {
            (
                records.store.heap.text(*name),
                Value::new(records, field.value),
            )
        })
    }

    /// The fields with their types, in the order of declaration.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        class::members(self.records, &self.def().fields)
    }

    /// The expression that last set the field, in the record or in one of its classes. For a string or
    /// a code block it includes the delimiters.
    pub fn field_location(self, name: &str) -> Option<Location> {
        let origin = self.records.origin(&self.def().fields, name)?;
        Some(self.records.sources.locate(origin.set?))
    }

    /// Whether no fault has touched the record or what it was built from. Only
    /// [`analyze`](crate::analyze) gives records that are not sound.
    pub fn is_sound(self) -> bool {
        self.def().is_sound
    }

    /// Where the record's name is written: for an anonymous one, its `def` or its class's name.
    pub fn location(self) -> Location {
        self.records.sources.locate(self.def().spans[0])
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.def(), other.def())
    }
}

impl Eq for Record<'_> {}

impl std::hash::Hash for Record<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
