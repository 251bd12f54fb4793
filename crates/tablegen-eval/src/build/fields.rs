//! Declaring fields and giving them values.

use super::Builder;
use super::expression::Place;
use crate::fault::{Context, Result, Span, fail};
use crate::store::{Body, Field, NameKind};
use crate::syntax::{Node, Role};
use crate::value::{Opcode, Shape, Symbol, Table, Type, Value, Values};

/// What a `let` does with the field's old value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Replace,
    Append,
    Prepend,
}

/// One binding of a `let`.
#[derive(Clone)]
pub struct Override {
    name: Symbol,
    /// From the least significant.
    bits: Option<Vec<usize>>,
    value: Value,
    mode: Mode,
    span: Span,
    value_span: Span,
}

impl Builder<'_> {
    pub(super) fn assign(
        &mut self,
        fields: &mut Table<Field>,
        position: usize,
        value: Value,
    ) -> Result<()> {
        let (name, field) = fields.entries()[position];
        let Some(value) = self.store.heap.coerce_for_field(value, field.ty) else {
            let (name, ty, value) = (
                self.text(name),
                self.store.heap.show(field.ty),
                self.describe(value),
            );
            fail!("the field `{name}` of type `{ty}` cannot hold {value}");
        };
        fields[position].value = self.store.heap.admit(value)?;
        Ok(())
    }

    /// Adds a field. One that is there already keeps its type and takes the new value.
    pub(super) fn merge_field(
        &mut self,
        body: &mut Body,
        name: Symbol,
        field: Field,
    ) -> Result<()> {
        match body.fields.position(name) {
            Some(position) => {
                let (old, new) = (
                    self.store.origin(body.fields[position]),
                    self.store.origin(field),
                );
                body.fields[position].origin = field.origin;
                if old.declared != new.declared {
                    self.trace_name(new.declared, old.declared, NameKind::Field);
                    body.fields[position].origin = self.store.add_origin(old.declared, new.set);
                }
                self.assign(&mut body.fields, position, field.value)
            }
            None => {
                body.fields.push(name, field);
                Ok(())
            }
        }
    }

    pub(super) fn field_definition(&mut self, node: Node) -> Result<()> {
        let (type_node, identifier) = (node.required(Role::Type), node.required(Role::Name));
        let (ty, name) = (self.ty(type_node)?, self.symbol(identifier));
        if identifier.text() == "NAME" {
            fail!(at identifier.span(), "`NAME` is reserved");
        }
        if self.is_in_innermost_scope(name) {
            fail!(at identifier.span(), "`{}` is already a variable", identifier.text());
        }
        let field = Field {
            ty,
            value: self
                .store
                .heap
                .coerce_for_field(Value::UNSET, ty)
                .unwrap_or(Value::UNSET),
            is_open: type_node.span().start > node.span().start,
            origin: self.store.add_origin(identifier.span(), None),
        };
        self.trace_field(identifier.span(), field);
        self.edit_subject(|this, body| this.merge_field(body, name, field))
            .at(identifier.span())?;
        match node.optional(Role::Value) {
            Some(_) => self.field_override(node),
            None => Ok(()),
        }
    }

    /// A `let` in a body, or the value in a field's definition.
    pub(super) fn field_override(&mut self, node: Node) -> Result<()> {
        let binding = self.read_override(node)?;
        self.edit_subject(|this, body| this.apply_override(body, &binding))
    }

    pub(super) fn read_override(&mut self, node: Node) -> Result<Override> {
        let identifier = node.required(Role::Name);
        let name = self.symbol(identifier);
        let bits = node
            .optional(Role::Bits)
            .map(|ranges| self.bit_indices(ranges))
            .transpose()?;
        let hint = self
            .subject_body()
            .and_then(|body| Some(body.fields.get(name)?.ty));
        if self.subject.is_some() && hint.is_none() {
            fail!(at identifier.span(), "there is no field `{}` to set", identifier.text());
        }
        if let Some(&field) = self.subject_body().and_then(|body| body.fields.get(name)) {
            self.trace_field(identifier.span(), field);
        }
        let mode = match node.optional(Role::Mode) {
            None => Mode::Replace,
            Some(mode) if bits.is_some() => {
                fail!(at mode.span(), "`{}` cannot set a range of bits", mode.text())
            }
            Some(mode) if mode.text() == "append" => Mode::Append,
            Some(_) => Mode::Prepend,
        };
        let value = self.value_in(node.required(Role::Value), Place::wanting(hint))?;
        Ok(Override {
            mode,
            value_span: node.required(Role::Value).span(),
            name,
            bits,
            value,
            span: identifier.span(),
        })
    }

    /// Applies the enclosing `let` statements, from the outside in.
    pub(super) fn apply_lets(&mut self, body: &mut Body, record: Span) -> Result<()> {
        self.store.heap.spend(self.lets.len())?;
        let lets = std::mem::take(&mut self.lets);
        let result = lets
            .iter()
            .try_for_each(|binding| self.apply_override(body, binding));
        self.lets = lets;
        result.note(record, || "while applying it to this record".to_owned())
    }

    fn apply_override(&mut self, body: &mut Body, binding: &Override) -> Result<()> {
        let Override {
            name,
            mut value,
            span,
            ..
        } = *binding;
        let Some(position) = body.fields.position(name) else {
            fail!(at span, "there is no field `{}` to set", self.text(name));
        };
        let field = body.fields[position];
        self.trace_field(span, field);
        let declared = self.store.origin(field).declared;
        body.fields[position].origin = self.store.add_origin(declared, Some(binding.value_span));
        if binding.mode != Mode::Replace {
            value = self.extended(field, binding).at(span)?;
        } else if let Some(indices) = &binding.bits {
            value = self
                .replace_bits(body.fields[position].value, indices, value)
                .at(span)?;
        } else if self.store.heap.shape(value) == Shape::Variable(name) {
            fail!(at span, "`{}` cannot be set to itself", self.text(name));
        }
        self.assign(&mut body.fields, position, value).at(span)
    }

    /// The field's value after a `let append` or a `let prepend`.
    fn extended(&mut self, field: Field, binding: &Override) -> Result<Value> {
        let heap = &mut self.store.heap;
        let opcode = match field.ty {
            Type::STRING => Opcode::StrConcat,
            Type::DAG => Opcode::Con,
            ty if heap.types.element(ty).is_some() => Opcode::ListConcat,
            ty => fail!(
                "only a list, a string or a dag can be extended, not a field of type `{}`",
                heap.show(ty)
            ),
        };
        let more = heap.coerce_for_field(binding.value, field.ty);
        // The assignment says what is wrong with a value that does not fit.
        let Some(more) = more.filter(|_| field.value != Value::UNSET) else {
            return Ok(binding.value);
        };
        let operands = if binding.mode == Mode::Append {
            [field.value, more]
        } else {
            [more, field.value]
        };
        self.apply(opcode, field.ty, &operands, binding.value_span)
    }

    fn replace_bits(&mut self, old: Value, indices: &[usize], new: Value) -> Result<Value> {
        let heap = &mut self.store.heap;
        if heap.shape(old) != Shape::Bits {
            fail!("only a `bits` field has bits to set");
        }
        let ty = heap.types.bits(indices.len());
        let Some(new) = heap.coerce(new, ty) else {
            fail!(
                "a range of type `{}` cannot hold {}",
                heap.show(ty),
                heap.describe(new)
            );
        };
        let mut bits = Values::from_slice(heap.parts(old));
        let mut is_replaced = vec![false; bits.len()];
        for (from, &to) in indices.iter().enumerate() {
            match is_replaced
                .get_mut(to)
                .map(|flag| std::mem::replace(flag, true))
            {
                None => fail!("there is no bit {to} among {} bits", bits.len()),
                Some(true) => fail!("bit {to} is set twice"),
                Some(false) => bits[to] = heap.bit_of(new, from),
            }
        }
        Ok(heap.bits(&bits))
    }
}
