//! Turns the syntax of a value into a value, folded as far as it can be.

use super::Builder;
use crate::fault::{Context, Result, fail};
use crate::operator::Operand;
use crate::syntax::{Integer, Kind, Node, Role};
use crate::value::{Opcode, Type, Value, Values, check_size};

/// What the place of a value says about it.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The type that is wanted there, from which `[]` takes its own.
    pub hint: Option<Type>,
    /// In a record's name and to the right of `#`, a global or unknown name stands for itself.
    pub is_name: bool,
}

impl Place {
    pub const NAME: Self = Self {
        hint: None,
        is_name: true,
    };

    pub fn wanting(hint: impl Into<Option<Type>>) -> Self {
        Self {
            hint: hint.into(),
            is_name: false,
        }
    }
}

impl Builder<'_> {
    pub(super) fn value(&mut self, node: Node) -> Result<Value> {
        self.value_in(node, Place::default())
    }

    pub(super) fn value_in(&mut self, node: Node, place: Place) -> Result<Value> {
        self.unchecked_value(node, place)
            .and_then(|value| self.store.heap.admit(value))
            .at(node.span())
    }

    /// A value that must be of a certain sort for `user`.
    pub(super) fn operand(
        &mut self,
        node: Node,
        sort: Operand,
        user: impl std::fmt::Display,
    ) -> Result<Value> {
        let value = self.value(node)?;
        sort.check(&self.store.heap, value, user).at(node.span())?;
        Ok(value)
    }

    fn unchecked_value(&mut self, node: Node, place: Place) -> Result<Value> {
        let heap = &mut self.store.heap;
        match node.kind() {
            Kind::Unset => Ok(Value::UNSET),
            Kind::Boolean => Ok(heap.int(node.text() == "true")),
            Kind::Integer => {
                let Integer { value, width } = node.integer()?;
                let value = heap.int(value);
                Ok(width.map_or(value, |width| {
                    let bits = heap.split_bits(value, width);
                    heap.bits(&bits)
                }))
            }
            Kind::String | Kind::ConcatenatedString | Kind::CodeBlock => {
                Ok(heap.string(&*node.string(), node.kind() == Kind::CodeBlock))
            }
            Kind::Identifier => {
                let name = self.symbol(node);
                self.trace_value(node, name, !place.is_name);
                match self.local(name) {
                    Some(value) => Ok(value),
                    None if place.is_name => Ok(self.store.heap.name(name)),
                    None => self.global(name),
                }
            }
            Kind::Bits => self.bits(node),
            Kind::List => self.list(node, place),
            Kind::Dag => self.dag(node),
            Kind::Paste => self.paste(node, place),
            Kind::ClassInstance => self.class_instance(node),
            Kind::Operation => self.operation(node, place),
            Kind::CondOperation => self.cond(node, place),
            Kind::ForeachOperation => self.per_element(node, Opcode::Foreach, place),
            Kind::FilterOperation => self.per_element(node, Opcode::Filter, place),
            Kind::SortOperation => self.per_element(node, Opcode::Sort, place),
            Kind::SwitchOperation => self.switch(node, place),
            Kind::FoldlOperation => self.foldl(node),
            Kind::BitSlice | Kind::ListSlice | Kind::FieldAccess => self.suffixed(node, place),
            other => unreachable!("the grammar has no {other:?} among values"),
        }
    }

    fn bits(&mut self, node: Node) -> Result<Value> {
        let mut bits = Values::new();
        for element in node.children() {
            let value = self.value(element)?;
            let heap = &mut self.store.heap;
            if let Some(width) = heap.types.width(heap.type_of(value)) {
                bits.extend(heap.split_bits(value, width).into_iter().rev());
                check_size(bits.len())?;
            } else if let Some(bit) = heap.coerce(value, Type::BIT) {
                bits.push(bit);
            } else {
                fail!(at element.span(), "expected a bit, not {}", self.describe(value));
            }
        }
        bits.reverse();
        Ok(self.store.heap.bits(&bits))
    }

    fn list(&mut self, node: Node, place: Place) -> Result<Value> {
        let wanted = place
            .hint
            .and_then(|hint| self.store.heap.types.element(hint));
        let declared = Some(self.annotation(node)?).filter(|&ty| ty != Type::UNSET);
        let mut elements = Values::new();
        let mut common = Type::UNSET;
        for element in node.all(Role::Element) {
            let evaluate = |this: &mut Self| this.value_in(element, Place::wanting(wanted));
            let Some(value) = self.forgiving(evaluate)? else {
                continue;
            };
            let heap = &mut self.store.heap;
            let ty = heap.type_of(value);
            let fits = |expected: &Type| ty == Type::UNSET || heap.types.converts(ty, *expected);
            let missed = declared
                .into_iter()
                .chain(wanted)
                .find(|expected| !fits(expected));
            match heap.types.common(common, ty) {
                Some(wider) if missed.is_none() => common = wider,
                _ => {
                    let (expected, found) =
                        (heap.show(missed.unwrap_or(common)), heap.describe(value));
                    fail!(at element.span(), "expected a list element of type `{expected}`, not {found}");
                }
            }
            elements.push(value);
        }
        let inferred = Some(common).filter(|&ty| ty != Type::UNSET);
        let Some(element) = declared.or(inferred).or(wanted) else {
            fail!("this list needs a type, as in `[]<int>`");
        };
        self.list_type(element)?;
        Ok(self.store.heap.list(element, &elements))
    }

    fn dag(&mut self, node: Node) -> Result<Value> {
        let operator = node.required(Role::Operator);
        let text = operator.text();
        if text.starts_with('!') && !text.starts_with("!cast") && !text.starts_with("!getdagop") {
            fail!(at operator.span(), "of the bang operators, only `!cast` and `!getdagop` can be a dag's operator");
        }
        let mut parts = Values::new();
        parts.extend([self.value(operator)?, self.dag_name(node)]);
        for argument in node.all(Role::Argument) {
            let value = match argument.optional(Role::Value) {
                Some(value) => self.dag_argument(value)?,
                None => Value::UNSET,
            };
            parts.extend([value, self.dag_name(argument)]);
        }
        Ok(self.store.heap.dag(&parts))
    }

    /// Where a fault is forgiven, the argument keeps its place, with its text as a string.
    fn dag_argument(&mut self, node: Node) -> Result<Value> {
        let value = self.forgiving(|this| this.value(node))?;
        Ok(value.unwrap_or_else(|| self.store.heap.string(node.text(), false)))
    }

    fn dag_name(&mut self, node: Node) -> Value {
        let name = node.optional(Role::Name);
        name.map_or(Value::UNSET, |name| {
            self.store.heap.string(&name.text()[1..], false)
        })
    }

    fn paste(&mut self, node: Node, place: Place) -> Result<Value> {
        let right = node.optional(Role::Right);
        if right.is_none() && !matches!(node.next_character(), Some(';' | ':' | '{')) {
            fail!("expected a value after `#`");
        }
        let left = self.value_in(node.required(Role::Left), place)?;
        let ty = self.type_of(left);
        if self.store.heap.types.element(ty).is_some() {
            let Some(right) = right else { return Ok(left) };
            let operands = [left, self.value_in(right, Place::wanting(place.hint))?];
            Operand::List
                .check(&self.store.heap, operands[1], "#")
                .at(right.span())?;
            return self.apply(Opcode::ListConcat, ty, &operands, node.span());
        }
        let left = self.stringify(left, node.required(Role::Left))?;
        let Some(right) = right else { return Ok(left) };
        let value = self.value_in(right, Place::NAME)?;
        let operands = [left, self.stringify(value, right)?];
        self.apply(Opcode::StrConcat, Type::STRING, &operands, node.span())
    }

    fn stringify(&mut self, value: Value, node: Node) -> Result<Value> {
        if self.type_of(value) == Type::STRING {
            return Ok(value);
        }
        Operand::Typed
            .check(&self.store.heap, value, "#")
            .at(node.span())?;
        self.cast(value, Type::STRING, Some(node.span()))
    }
}
