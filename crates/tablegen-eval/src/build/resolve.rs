//! Substitution of variables, and the folding that follows from it.

use std::mem;

use smallvec::SmallVec;

use super::Builder;
use crate::fault::{Context, Result, Span, fail, refuse};
use crate::limits;
use crate::operator::{self, Operation, Stage};
use crate::store::{Field, Parameters};
use crate::value::{Mentions, Opcode, Shape, Symbol, Table, Type, Value, Values};

#[derive(Clone, Copy)]
pub enum Binding {
    Known(Value),
    /// A default or a field, which may mention the other variables. It is resolved on first use.
    Pending(Value),
    /// The variable stays: it is an unset field, or is being resolved, or has left its scope.
    Kept,
}

pub struct Substitution {
    bindings: Table<Binding>,
    mentions: Mentions,
    /// The variables of the enclosing `!foreach` and its like.
    pub shadowed: SmallVec<[Symbol; 4]>,
    pub stage: Stage,
    /// The variables are fields, and a bit taken from an unset one stays a reference to it.
    keeps_unset_bits: bool,
}

impl Substitution {
    pub fn new(stage: Stage) -> Self {
        Self::with_bindings(Table::default(), stage)
    }

    fn with_bindings(bindings: Table<Binding>, stage: Stage) -> Self {
        let mut mentions = Mentions::RECORDS;
        for &(name, _) in bindings.entries() {
            mentions.add(Mentions::variable(name));
        }
        Self {
            bindings,
            mentions,
            shadowed: SmallVec::new(),
            stage,
            keeps_unset_bits: false,
        }
    }

    /// Replaces a template's parameters with their defaults.
    pub fn of_defaults(parameters: &Parameters) -> Self {
        Self::with_bindings(
            parameters.map(|&(_, default)| Binding::Pending(default)),
            Stage::Draft,
        )
    }

    /// Replaces the references between a record's fields.
    pub fn of_fields(fields: &Table<Field>, stage: Stage) -> Self {
        let bindings = fields.map(|field| match field.value {
            Value::UNSET => Binding::Kept,
            value => Binding::Pending(value),
        });
        Self {
            keeps_unset_bits: true,
            ..Self::with_bindings(bindings, stage)
        }
    }

    /// Gives the binding that this one replaces.
    pub fn bind(&mut self, name: Symbol, binding: Binding) -> Binding {
        self.mentions.add(Mentions::variable(name));
        if let Some(position) = self.bindings.position(name) {
            return mem::replace(&mut self.bindings[position], binding);
        }
        self.bindings.push(name, binding);
        Binding::Kept
    }
}

impl Builder<'_> {
    #[inline]
    pub(super) fn resolve(&mut self, value: Value, with: &mut Substitution) -> Result<Value> {
        if !self.store.heap.may_mention(value, with.mentions) {
            return Ok(value);
        }
        self.descend(|this| this.resolve_parts(value, with))
    }

    /// Takes one recursive step within the limits.
    pub(super) fn descend(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if self.resolve_depth == limits::RESOLVE_DEPTH {
            refuse!(
                "recursion goes deeper than the limit of {} values",
                limits::RESOLVE_DEPTH
            );
        }
        self.resolve_depth += 1;
        let result = step(self);
        self.resolve_depth -= 1;
        self.store.heap.admit(result?)
    }

    /// The value of the binding at this position, unless its variable stays.
    pub(super) fn resolve_binding(
        &mut self,
        position: usize,
        with: &mut Substitution,
    ) -> Result<Option<Value>> {
        match with.bindings[position] {
            Binding::Known(value) => Ok(Some(value)),
            Binding::Kept => Ok(None),
            Binding::Pending(value) => {
                with.bindings[position] = Binding::Kept;
                let shadowed = mem::take(&mut with.shadowed);
                let value = self.resolve(value, with)?;
                with.shadowed = shadowed;
                with.bindings[position] = Binding::Known(value);
                Ok(Some(value))
            }
        }
    }

    fn resolve_parts(&mut self, value: Value, with: &mut Substitution) -> Result<Value> {
        let shape = self.store.heap.shape(value);
        if let Shape::Variable(name) = shape {
            let position = with
                .bindings
                .position(name)
                .filter(|_| !with.shadowed.contains(&name));
            let Some(position) = position else {
                return Ok(value);
            };
            return Ok(self.resolve_binding(position, with)?.unwrap_or(value));
        }
        let mut parts = Values::from_slice(self.store.heap.parts(value));
        self.store.heap.spend(parts.len())?;
        match shape {
            Shape::Bits => self.resolve_bits(&mut parts, with)?,
            Shape::Operation(
                opcode @ (Opcode::Foreach | Opcode::Filter | Opcode::Sort | Opcode::Foldl),
                _,
            ) => {
                self.resolve_binder(opcode, &mut parts, with)?;
            }
            _ => {
                for index in 0..parts.len() {
                    parts[index] = self.resolve(parts[index], with)?;
                    if let (0, Shape::Operation(opcode, _)) = (index, shape)
                        && let Some(chosen) =
                            operator::short_circuit(&self.store.heap, opcode, &parts)
                    {
                        return self.resolve(chosen, with);
                    }
                }
            }
        }
        let heap = &self.store.heap;
        if heap.parts(value) == &parts[..] && !heap.may_mention(value, Mentions::RECORDS) {
            return Ok(value);
        }
        self.rebuild(
            shape,
            heap.type_of(value),
            &parts,
            heap.span(value),
            with.stage,
        )
    }

    fn resolve_bits(&mut self, bits: &mut [Value], with: &mut Substitution) -> Result<()> {
        // Neighbouring bits mostly come from one value, which is then resolved once.
        let mut latest = (Value::UNSET, Value::UNSET);
        for bit in bits {
            let (source, index) = match self.store.heap.shape(*bit) {
                Shape::BitOf(index) => (self.store.heap.parts(*bit)[0], index as usize),
                _ => (*bit, 0),
            };
            if latest.0 != source {
                latest = (source, self.resolve(source, with)?);
            }
            let resolved = self.store.heap.bit_of(latest.1, index);
            if resolved != Value::UNSET || !with.keeps_unset_bits {
                *bit = resolved;
            }
        }
        Ok(())
    }

    /// The value with this shape and these parts, folded if it can be.
    pub(super) fn rebuild(
        &mut self,
        shape: Shape,
        ty: Type,
        parts: &[Value],
        span: Option<Span>,
        stage: Stage,
    ) -> Result<Value> {
        let folded = match shape {
            Shape::BitOf(index) => Some(self.store.heap.bit_of(parts[0], index as usize)),
            Shape::FieldOf(name) => self.field_of(parts[0], name, stage)?,
            Shape::Operation(opcode, annotation) => {
                let operation = Operation {
                    opcode,
                    annotation,
                    result: ty,
                    operands: parts,
                };
                match opcode {
                    Opcode::Foreach | Opcode::Filter | Opcode::Sort | Opcode::Foldl => {
                        self.fold_binder(operation, stage)
                    }
                    _ => operator::fold(&mut self.store, &mut self.patterns, operation, stage),
                }
                .at(span)?
            }
            _ => None,
        };
        let heap = &mut self.store.heap;
        let value = folded.unwrap_or_else(|| heap.make_at(shape, ty, parts, span));
        match shape {
            Shape::Instance(class) if !heap.may_mention(value, Mentions::VARIABLES) => {
                self.instantiate(class, value, span)
            }
            _ => heap.admit(value).at(span),
        }
    }

    fn field_of(&self, record: Value, name: Symbol, stage: Stage) -> Result<Option<Value>> {
        let Some(id) = self.store.heap.as_def(record) else {
            return Ok(None);
        };
        if stage == Stage::Final(Some(id)) {
            let (record, name) = (self.store.def_name(id), self.text(name));
            fail!("`{record}` cannot read its own field as `{record}.{name}`: write `{name}`");
        }
        let value = self.store.def(id).fields.get(name).map(|field| field.value);
        Ok(value.filter(|&value| self.store.heap.is_resolved(value)))
    }
}
