//! An operation's parts, by name.

use std::borrow::Cow;
use std::fmt;

use tree_sitter_mlir::nodes::{Region, Successor, ValueDef, ValueUse};
use tree_sitter_mlir::{Operation, TypedNode};

use super::division;
use super::reading::{Form, Placed, Reading};
use super::subject::Subject;
use crate::definition::{Definition, Traits};
use crate::signature::Kind;

/// An operation whose parts can be asked for by name, in its custom spelling and its generic one.
///
/// An accessor gives `None` for a name that is not declared, and wherever the answer is not certain:
/// where C++ decides the syntax, and in an operation that does not fit its definition.
pub struct Matched<'a> {
    operation: Operation<'a>,
    subject: Subject<'a>,
    definition: &'a Definition,
    reading: Reading<'a>,
}

fn only<T>(items: Vec<T>) -> Option<T> {
    <[T; 1]>::try_from(items).ok().map(|[item]| item)
}

/// A value before a region may be an argument of that region. It is not if its name is already
/// defined, unless the operation is isolated, which lets it define a name again.
fn are_surely_uses(operation: Operation<'_>, definition: &Definition, values: &[Placed]) -> bool {
    let is_defined_before = |value: &Placed| {
        let name = operation.document().name_at(value.range.start);
        name.and_then(|name| name.definition())
            .is_some_and(|definition| definition.range().start < operation.range().start)
    };
    definition.regions().is_empty()
        || (!definition.has(Traits::ISOLATED) && values.iter().all(is_defined_before))
}

impl<'a> Matched<'a> {
    pub(crate) fn new(operation: Operation<'a>, definition: &'a Definition) -> Option<Self> {
        let subject = Subject::of(operation)?;
        let mut reading = Reading::of(subject, Some(definition));
        let is_in_doubt = reading.form == Form::Opaque
            && !are_surely_uses(operation, definition, &reading.values);
        if is_in_doubt || reading.problem.is_some() {
            reading.values.clear();
            reading.leave_open(definition.signature().slots(Kind::Operand));
        }
        Some(Self {
            operation,
            subject,
            definition,
            reading,
        })
    }

    fn nodes<T: TypedNode<'a>>(
        &self,
        items: &[Placed],
        (kind, name): (Kind, &str),
        mut all: impl Iterator<Item = T>,
    ) -> Option<Vec<T>> {
        let slot = self.definition.signature().find(kind, name);
        let slot = slot.filter(|slot| self.reading.is_complete(*slot))?;
        (items.iter().filter(|item| item.part == Some(slot)))
            .map(|item| all.find(|node| node.range().start == item.range.start))
            .collect()
    }

    /// The operation's definition.
    pub fn definition(&self) -> &'a Definition {
        self.definition
    }

    /// The name of the declared operand that `value`, one of [`Operation::operands`], is or is among.
    pub fn role(&self, value: ValueUse<'_>) -> Option<&'a str> {
        let items = &self.reading.values;
        let found = items.binary_search_by_key(&value.range().start, |item| item.range.start);
        let slot = items[found.ok()?]
            .part
            .filter(|slot| slot.kind == Kind::Operand)?;
        self.definition.signature().part(slot).name()
    }

    /// The operand with this name, if there is exactly one.
    pub fn operand(&self, name: &str) -> Option<ValueUse<'a>> {
        only(self.operands(name)?)
    }

    /// Every operand with this name, in order. An optional one that is certainly absent gives an
    /// empty list, and a list of lists is flattened.
    pub fn operands(&self, name: &str) -> Option<Vec<ValueUse<'a>>> {
        let all = self.operation.operands();
        self.nodes(&self.reading.values, (Kind::Operand, name), all)
    }

    /// The result with this name, if there is exactly one: its group, and its number in the group.
    pub fn result(&self, name: &str) -> Option<(ValueDef<'a>, usize)> {
        let signature = self.definition.signature();
        let index = signature.find(Kind::Result, name)?.index();
        let stated = division::stated(
            self.subject,
            &self.reading.dictionaries,
            signature,
            Kind::Result,
        );
        let sizes = division::sizes(stated, signature, Kind::Result, self.subject.result_count())
            .ok()??;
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
        only(self.nodes(&self.reading.regions, (Kind::Region, name), all)?)
    }

    /// The successor with this name, if there is exactly one.
    pub fn successor(&self, name: &str) -> Option<Successor<'a>> {
        let all = self.operation.successors();
        only(self.nodes(&self.reading.successors, (Kind::Successor, name), all)?)
    }

    /// The source of the attribute with this name, where the format puts it or in a dictionary.
    ///
    /// It is text because a format may shorten it: `#pond.depth<3>` to `<3>`, or a unit attribute to a
    /// keyword. A key without a value gives the key.
    pub fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let slot = self.definition.signature().find(Kind::Attribute, name)?;
        let spelled = self.reading.attributes.iter();
        if let Some(spelled) = only(
            spelled
                .filter(|it| it.slot == slot && it.is_as_declared)
                .collect(),
        ) {
            let source = self.operation.document().source();
            return Some(String::from_utf8_lossy(&source[spelled.range.clone()]));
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
