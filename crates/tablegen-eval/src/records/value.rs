//! The values of fields.

use std::fmt;

use super::{Record, Records};
use crate::value::{self, Shape};

/// The value of a field, or a part of one. It displays in TableGen's syntax.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// `?`
    Unset,
    /// An `int` or a `bit`.
    Int(i64),
    /// A `string` or a `code` block.
    String(&'a str),
    /// The bits of a `bits` value, from the least significant.
    Bits(List<'a>),
    /// A `list`.
    List(List<'a>),
    /// A `dag`.
    Dag(Dag<'a>),
    /// A record.
    Record(Record<'a>),
    /// What is left of an expression that depends on an unset field. Only a bit, a field declared
    /// with `field` or a field of an anonymous instance can have one.
    Unresolved(Unresolved<'a>),
}

impl<'a> Value<'a> {
    pub(super) fn new(records: &'a Records, value: value::Value) -> Self {
        let handle = Handle { records, value };
        match records.store.heap.shape(value) {
            Shape::Unset => Self::Unset,
            Shape::Bit(is_set) => Self::Int(is_set.into()),
            Shape::Int(number) => Self::Int(number),
            Shape::String { text, .. } => Self::String(records.store.heap.text(text)),
            Shape::Def { id, .. } => Self::Record(records.record(id)),
            Shape::Bits => Self::Bits(List(handle)),
            Shape::List => Self::List(List(handle)),
            Shape::Dag => Self::Dag(Dag(handle)),
            _ => Self::Unresolved(Unresolved(handle)),
        }
    }

    /// The number in an `int`, a `bit` or `bits` that are all known.
    pub fn as_int(self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(number),
            Self::Bits(List(bits)) => bits.records.store.heap.as_int(bits.value),
            _ => None,
        }
    }

    /// The text of a string or a code block.
    pub fn as_str(self) -> Option<&'a str> {
        if let Self::String(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// The list, if this is one.
    pub fn as_list(self) -> Option<List<'a>> {
        if let Self::List(list) = self {
            Some(list)
        } else {
            None
        }
    }

    /// The dag, if this is one.
    pub fn as_dag(self) -> Option<Dag<'a>> {
        if let Self::Dag(dag) = self {
            Some(dag)
        } else {
            None
        }
    }

    /// The record, if this is one.
    pub fn as_record(self) -> Option<Record<'a>> {
        if let Self::Record(record) = self {
            Some(record)
        } else {
            None
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => f.write_str("?"),
            Self::Int(number) => write!(f, "{number}"),
            Self::String(text) => write!(f, "\"{text}\""),
            Self::Record(record) => f.write_str(record.name()),
            Self::Bits(List(handle))
            | Self::List(List(handle))
            | Self::Dag(Dag(handle))
            | Self::Unresolved(Unresolved(handle)) => write!(f, "{handle:?}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Handle<'a> {
    records: &'a Records,
    value: value::Value,
}

impl<'a> Handle<'a> {
    fn parts(self) -> &'a [value::Value] {
        self.records.store.heap.parts(self.value)
    }
}

impl fmt::Debug for Handle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.records.store.heap.show(self.value))
    }
}

/// The elements of a list, or the bits of a `bits` value.
#[derive(Clone, Copy, Debug)]
pub struct List<'a>(Handle<'a>);

impl<'a> List<'a> {
    /// The elements, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator {
        self.0
            .parts()
            .iter()
            .map(move |&part| Value::new(self.0.records, part))
    }
}

/// `(operator:$name argument:$name, …)`
#[derive(Clone, Copy, Debug)]
pub struct Dag<'a>(Handle<'a>);

/// One argument of a [`Dag`].
#[derive(Clone, Copy, Debug)]
pub struct DagArgument<'a> {
    /// The value, which is unset where only a name is written.
    pub value: Value<'a>,
    /// The name, without its `$`.
    pub name: Option<&'a str>,
}

impl<'a> Dag<'a> {
    fn pair(self, index: usize) -> DagArgument<'a> {
        let [value, name] =
            [0, 1].map(|half| Value::new(self.0.records, self.0.parts()[2 * index + half]));
        DagArgument {
            value,
            name: name.as_str(),
        }
    }

    /// The operator, which is nearly always a record.
    pub fn operator(self) -> Value<'a> {
        self.pair(0).value
    }

    /// The operator's name, without its `$`.
    pub fn name(self) -> Option<&'a str> {
        self.pair(0).name
    }

    /// The arguments, in order.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = DagArgument<'a>> + DoubleEndedIterator {
        (1..self.0.parts().len() / 2).map(move |index| self.pair(index))
    }
}

/// An expression that has no value. The [`Value`] that holds it displays it.
#[derive(Clone, Copy, Debug)]
pub struct Unresolved<'a>(Handle<'a>);
