//! Field access, slices and ranges.

use super::Builder;
use super::expression::Place;
use crate::fault::{Context, Result, fail};
use crate::operator::Operand;
use crate::syntax::{Kind, Node, Role};
use crate::value::{Opcode, Shape, Type, Value, Values, check_length};

impl Builder<'_> {
    pub(super) fn suffixed(&mut self, node: Node, place: Place) -> Result<Value> {
        let base_node = node.required(Role::Value);
        let hint = place.hint.filter(|_| node.kind() == Kind::ListSlice);
        let base = self.value_in(base_node, Place { hint, ..place })?;
        let result = match node.kind() {
            Kind::FieldAccess => self.field_access(base, node.required(Role::Field)),
            Kind::BitSlice => self.bit_slice(base, node.required(Role::Bits)),
            _ => self.list_slice(base, node),
        };
        if place.is_name
            && base_node.kind() == Kind::Identifier
            && self.store.heap.as_symbol(base).is_some()
        {
            let note = "after `#` and in a record's name, a global name stands for itself";
            return result.note(base_node.span(), || note.to_owned());
        }
        result
    }

    fn field_access(&mut self, record: Value, field: Node) -> Result<Value> {
        let name = self.symbol(field);
        let Some(found) = self.store.field(record, name) else {
            fail!(at field.span(), "{} has no field `{}`", self.describe(record), field.text());
        };
        self.trace_field(field.span(), found);
        self.rebuild(
            Shape::FieldOf(name),
            found.ty,
            &[record],
            None,
            self.stage(),
        )
    }

    fn bit_slice(&mut self, value: Value, ranges: Node) -> Result<Value> {
        let indices = self.bit_indices(ranges)?;
        let heap = &mut self.store.heap;
        let width = match (heap.shape(value), heap.types.width(heap.type_of(value))) {
            (Shape::Int(_), _) => 64,
            (_, Some(width)) => width,
            _ => fail!(
                "only bits and known integers have bits to take, not {}",
                heap.describe(value)
            ),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= width) {
            fail!(at ranges.span(), "there is no bit {index} among {width} bits");
        }
        let bits: Values = indices
            .iter()
            .map(|&index| heap.bit_of(value, index))
            .collect();
        Ok(heap.bits(&bits))
    }

    /// The bits that a range list names, from the least significant.
    pub(super) fn bit_indices(&mut self, ranges: Node) -> Result<Vec<usize>> {
        let numbers = self.expand_ranges(ranges.children())?;
        Ok(numbers
            .into_iter()
            .rev()
            .map(|number| number as usize)
            .collect())
    }

    /// The numbers in ranges whose bounds are known now.
    pub(super) fn expand_ranges<'t>(
        &mut self,
        items: impl Iterator<Item = Node<'t>>,
    ) -> Result<Vec<i64>> {
        let mut numbers = Vec::new();
        for item in items {
            if item.kind() != Kind::Range {
                let value = self.value(item)?;
                numbers.push(self.known_index(value).at(item.span())?);
                continue;
            }
            let [start, end] = [Role::Start, Role::End].map(|role| {
                let bound = item.required(role);
                self.value(bound)
                    .and_then(|value| self.known_index(value))
                    .at(bound.span())
            });
            let (start, end) = (start?, end?);
            let length = i128::from(start.abs_diff(end)) + 1;
            check_length(length + numbers.len() as i128).at(item.span())?;
            self.store.heap.spend(length as usize)?;
            let step = if end < start { -1 } else { 1 };
            numbers.extend((0..length as i64).map(|index| start + step * index));
        }
        Ok(numbers)
    }

    pub(super) fn known_index(&self, value: Value) -> Result<i64> {
        match self.store.heap.shape(value) {
            Shape::Int(number) if number < 0 => {
                fail!("a range cannot hold the negative number {number}")
            }
            Shape::Int(number) => Ok(number),
            _ => fail!(
                "a range needs an int that is known here, not {}",
                self.describe(value)
            ),
        }
    }

    fn list_slice(&mut self, list: Value, node: Node) -> Result<Value> {
        let ty = self.type_of(list);
        let Some(element) = self.store.heap.types.element(ty) else {
            fail!(
                "only a list can be indexed with `[…]`, not {}",
                self.describe(list)
            );
        };
        let mut indices = Values::new();
        for item in node.all(Role::Index) {
            let mut more = self.slice_item(item)?;
            if self.type_of(more) != Type::INT_LIST {
                if indices.is_empty() && item.next_character() == Some(']') {
                    return self.apply(Opcode::Element, element, &[list, more], node.span());
                }
                more = self.store.heap.list(Type::INT, &[more]);
            }
            indices.push(more);
        }
        let indices = self.join(Opcode::ListConcat, Type::INT_LIST, &indices, node.span())?;
        self.apply(Opcode::Slice, ty, &[list, indices], node.span())
    }

    /// An index or a list of them.
    fn slice_item(&mut self, item: Node) -> Result<Value> {
        if item.kind() == Kind::Range {
            let start = self.operand(item.required(Role::Start), Operand::Int, "...")?;
            let end = self.operand(item.required(Role::End), Operand::Int, "...")?;
            return self.apply(Opcode::Interval, Type::INT_LIST, &[start, end], item.span());
        }
        let value = self.value(item)?;
        if !matches!(self.type_of(value), Type::INT | Type::INT_LIST) {
            fail!(at item.span(), "an index is an int or a list of ints, not {}", self.describe(value));
        }
        Ok(value)
    }
}
