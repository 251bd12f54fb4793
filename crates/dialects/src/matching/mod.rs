//! An operation, seen through its definition.

pub mod division;
mod items;
mod reading;
mod search;
mod tokens;

use std::borrow::Cow;
use std::fmt;

use tree_sitter_mlir::nodes::{Region, Successor, ValueDef, ValueUse};
use tree_sitter_mlir::{Operation, TypedNode};

use reading::Placement;
pub use reading::Reading;
pub use search::DeadEnd;
pub use tokens::{TokenKind, Tokens};

use crate::definition::{Definition, Kind};

/// An operation whose parts can be asked for by name, in its custom spelling and its generic one.
///
/// An accessor gives `None` for a name that is not declared, and wherever the answer is not certain:
/// where C++ decides the syntax, and in an operation that does not fit its definition.
pub struct Matched<'a> {
    operation: Operation<'a>,
    definition: &'a Definition,
    reading: Reading<'a, 'a>,
    operands: Placement,
}

pub(crate) fn result_count(operation: Operation<'_>) -> usize {
    let counts = operation.results().map(ValueDef::result_count);
    counts.fold(0, usize::saturating_add)
}

fn only<T>(items: Vec<T>) -> Option<T> {
    <[T; 1]>::try_from(items).ok().map(|[item]| item)
}

impl<'a> Matched<'a> {
    pub(crate) fn new(operation: Operation<'a>, definition: &'a Definition) -> Self {
        let mut matched = Self {
            operation,
            definition,
            reading: Reading::of(operation, definition),
            operands: Placement::default(),
        };
        matched.operands = matched.place(Kind::Operand);
        matched
    }

    fn place(&self, kind: Kind) -> Placement {
        (self.reading.place(self.operation, self.definition, kind))
            .unwrap_or_else(|_| Placement::unknown(self.definition, kind))
    }

    fn nodes<T: TypedNode<'a>>(
        &self,
        placement: &Placement,
        (kind, name): (Kind, &str),
        mut all: impl Iterator<Item = T>,
    ) -> Option<Vec<T>> {
        let slot = self.definition.signature.find(kind, name)?;
        (placement.starts_of(slot.index)?)
            .map(|start| all.find(|node| node.range().start == start))
            .collect()
    }

    /// The operation's definition.
    pub fn definition(&self) -> &'a Definition {
        self.definition
    }

    /// The name of the declared operand that `value`, one of [`Operation::operands`], is or is among.
    pub fn role(&self, value: ValueUse<'_>) -> Option<&'a str> {
        let items = &self.operands.items;
        let found = items.binary_search_by_key(&value.range().start, |item| item.0);
        self.definition.operands()[items[found.ok()?].1].name()
    }

    /// The operand with this name, if there is exactly one.
    pub fn operand(&self, name: &str) -> Option<ValueUse<'a>> {
        only(self.operands(name)?)
    }

    /// Every operand with this name, in order. An optional one that is certainly absent gives an
    /// empty list, and a list of lists is flattened.
    pub fn operands(&self, name: &str) -> Option<Vec<ValueUse<'a>>> {
        let all = self.operation.operands();
        self.nodes(&self.operands, (Kind::Operand, name), all)
    }

    /// The result with this name, if there is exactly one: its group, and its number in the group.
    pub fn result(&self, name: &str) -> Option<(ValueDef<'a>, usize)> {
        let signature = &self.definition.signature;
        let index = signature.find(Kind::Result, name)?.index;
        let count = result_count(self.operation);
        let sizes = division::sizes(self.operation, signature, Kind::Result, count).ok()??;
        let mut number: usize = sizes[..index].iter().sum();
        for group in self.operation.results().filter(|_| sizes[index] == 1) {
            match number.checked_sub(group.result_count()) {
                Some(rest) => number = rest,
                None => return Some((group, number)),
            }
        }
        None
    }

    /// The region with this name, if there is exactly one.
    pub fn region(&self, name: &str) -> Option<Region<'a>> {
        let all = self.operation.regions();
        only(self.nodes(&self.place(Kind::Region), (Kind::Region, name), all)?)
    }

    /// The successor with this name, if there is exactly one.
    pub fn successor(&self, name: &str) -> Option<Successor<'a>> {
        let all = self.operation.successors();
        only(self.nodes(&self.place(Kind::Successor), (Kind::Successor, name), all)?)
    }

    /// The source of the attribute with this name, where the format puts it or in a dictionary.
    ///
    /// It is text because a format may shorten it: `#pond.depth<3>` to `<3>`, or a unit attribute to a
    /// keyword. A key without a value gives the key.
    pub fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let slot = self.definition.signature.find(Kind::Attribute, name)?;
        if let Reading::Format(fit) = &self.reading
            && let Some(range) = fit.attribute(slot)
        {
            return Some(String::from_utf8_lossy(
                &self.operation.document().source()[range],
            ));
        }
        let entry = self.operation.attribute(name)?;
        Some(entry.value().map_or_else(|| entry.text(), TypedNode::text))
    }
}

impl fmt::Debug for Matched<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matched")
            .field("name", &self.definition.name())
            .field("operation", &self.operation)
            .finish_non_exhaustive()
    }
}
