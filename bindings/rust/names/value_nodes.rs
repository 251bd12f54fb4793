//! From a value's node to its definition and its uses.

use std::borrow::Cow;

use super::Name;
use crate::lexer::number_after_value;
use crate::nodes::{
    Attribute, Field, Operation, ResultIndex, Syntax, TypedNode, ValueDef, ValueName, ValueUse,
};
use crate::operation::enclosing_operation;

fn name_of(value: Syntax<'_>) -> Option<Name<'_>> {
    value.document.name_at(value.node.start_byte())
}

fn identifier(value: Syntax<'_>) -> Cow<'_, str> {
    let text = value
        .field::<ValueName>(Field::Name)
        .map_or(ValueUse(value).bytes(), TypedNode::bytes);
    String::from_utf8_lossy(text.get(1..).unwrap_or_default())
}

/// The `value_def` or `value_use` at a name.
fn value_at(name: Name<'_>) -> Option<Syntax<'_>> {
    let node = name.node()?;
    let raw = if node.cast::<ValueName>().is_some() {
        node.raw().parent()?
    } else {
        node.raw()
    };
    Some(Syntax {
        node: raw,
        document: node.document(),
    })
}

impl<'a> ValueUse<'a> {
    /// `r`, for `%r` and for `%r#1`.
    pub fn identifier(self) -> Cow<'a, str> {
        identifier(self.0)
    }

    /// Which result of its group it picks: 1 for `%r#1`, and 0 for `%r`.
    pub fn result_number(self) -> usize {
        let number = |index: ResultIndex<'_>| index.text()[1..].parse().unwrap_or(usize::MAX);
        self.index().map_or(0, number)
    }

    /// Where it is defined.
    pub fn definition(self) -> Option<ValueDef<'a>> {
        value_at(name_of(self.0)?.definition()?).map(ValueDef)
    }

    /// The operation that it is a result of.
    pub fn defining_operation(self) -> Option<Operation<'a>> {
        self.definition()?.operation()
    }

    /// Its value, if it is the result of an `arith.constant`.
    pub fn constant(self) -> Option<Attribute<'a>> {
        self.defining_operation()?.arith()?.value()
    }

    /// The operation that uses it.
    pub fn user(self) -> Option<Operation<'a>> {
        enclosing_operation(self.0)
    }
}

impl<'a> ValueDef<'a> {
    /// `r`, for `%r` and for `%r:2`.
    pub fn identifier(self) -> Cow<'a, str> {
        identifier(self.0)
    }

    /// How many results it names: 2 for `%r:2`, and 1 for `%r`.
    pub fn result_count(self) -> usize {
        if self.count().is_none() {
            return 1;
        }
        let end = self.name().map_or(self.range(), TypedNode::range).end;
        number_after_value(self.document().source(), end).0
    }

    /// Every use of it, in source order.
    pub fn uses(self) -> impl Iterator<Item = ValueUse<'a>> {
        name_of(self.0)
            .into_iter()
            .flat_map(Name::uses)
            .filter_map(value_at)
            .map(ValueUse)
    }

    /// The operation that it is a result of. An argument has none.
    pub fn operation(self) -> Option<Operation<'a>> {
        let operation = enclosing_operation(self.0)?;
        (self.range().end <= operation.name_node()?.range().start).then_some(operation)
    }
}
