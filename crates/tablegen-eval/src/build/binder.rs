//! Folds `!foreach`, `!filter` and `!sort`, whose operands are `variable, sequence, body`, and
//! `!foldl`, whose operands are `initial, list, accumulator, variable, body`.

use super::Builder;
use super::resolve::{Binding, Substitution};
use crate::fault::Result;
use crate::operator::{Operation, Stage};
use crate::value::{Opcode, Shape, Symbol, Value, Values};

/// A body, to be evaluated for one element after another.
struct Function {
    variable: Symbol,
    body: Value,
    substitution: Substitution,
}

impl Builder<'_> {
    fn variable_name(&self, variable: Value) -> Symbol {
        match self.store.heap.shape(variable) {
            Shape::Variable(name) => name,
            _ => unreachable!("a bound variable is never replaced"),
        }
    }

    pub(super) fn resolve_binder(
        &mut self,
        opcode: Opcode,
        operands: &mut [Value],
        with: &mut Substitution,
    ) -> Result<()> {
        let (inputs, variables) = if opcode == Opcode::Foldl {
            (0..2, 2..4)
        } else {
            (1..2, 0..1)
        };
        for input in &mut operands[inputs] {
            *input = self.resolve(*input, with)?;
        }
        let (outer, body) = (with.shadowed.len(), operands.len() - 1);
        with.shadowed.extend(
            operands[variables]
                .iter()
                .map(|&variable| self.variable_name(variable)),
        );
        operands[body] = self.resolve(operands[body], with)?;
        with.shadowed.truncate(outer);
        Ok(())
    }

    pub(super) fn fold_binder(
        &mut self,
        operation: Operation,
        stage: Stage,
    ) -> Result<Option<Value>> {
        let Operation {
            opcode,
            operands,
            result,
            ..
        } = operation;
        let sequence = operands[1];
        let mut function = Function {
            variable: self.variable_name(operands[if opcode == Opcode::Foldl { 3 } else { 0 }]),
            body: operands[operands.len() - 1],
            substitution: Substitution::new(stage),
        };
        if opcode == Opcode::Foreach && self.store.heap.as_dag(sequence).is_some() {
            return self.map_dag(&mut function, sequence).map(Some);
        }
        let Some(items) = self.store.heap.as_list(sequence).map(Values::from_slice) else {
            return Ok(None);
        };
        if opcode == Opcode::Foldl {
            let (mut total, accumulator) = (operands[0], self.variable_name(operands[2]));
            for item in items {
                function
                    .substitution
                    .bind(accumulator, Binding::Known(total));
                total = self.call(&mut function, item)?;
            }
            return Ok(Some(total));
        }
        if opcode == Opcode::Sort {
            let sorted = self.sorted(&mut function, &items)?;
            return Ok(sorted.map(|items| self.store.heap.make(Shape::List, result, &items)));
        }
        let mut elements = Values::new();
        for item in items {
            let value = self.call(&mut function, item)?;
            match (opcode, self.store.heap.as_int(value)) {
                (Opcode::Foreach, _) => elements.push(value),
                (_, None) => return Ok(None),
                (_, Some(0)) => {}
                (_, Some(_)) => elements.push(item),
            }
        }
        Ok(Some(self.store.heap.make(Shape::List, result, &elements)))
    }

    /// Items with equal keys keep their order. There is none while a key is not known.
    fn sorted(&mut self, key: &mut Function, items: &[Value]) -> Result<Option<Values>> {
        let mut keys = Values::new();
        for &item in items {
            keys.push(self.call(key, item)?);
            self.store.heap.spend_on(keys[keys.len() - 1])?;
        }
        let heap = &self.store.heap;
        let keys = keys
            .iter()
            .map(|&key| (heap.as_int(key), heap.as_bytes(key)));
        let mut keyed: Vec<_> = keys.zip(items).collect();
        if keyed.iter().any(|(key, _)| *key == (None, None)) {
            return Ok(None);
        }
        keyed.sort_by_key(|(key, _)| *key);
        Ok(Some(keyed.into_iter().map(|(_, &item)| item).collect()))
    }

    fn call(&mut self, function: &mut Function, item: Value) -> Result<Value> {
        self.store.heap.spend(1)?;
        function
            .substitution
            .bind(function.variable, Binding::Known(item));
        self.resolve(function.body, &mut function.substitution)
    }

    /// Maps the operator and the arguments, and those of the dags among the arguments.
    fn map_dag(&mut self, function: &mut Function, dag: Value) -> Result<Value> {
        let mut parts = Values::from_slice(self.store.heap.parts(dag));
        for (index, part) in parts.iter_mut().enumerate().step_by(2) {
            *part = match self.store.heap.as_dag(*part) {
                Some(_) if index > 0 => self.descend(|this| this.map_dag(function, *part))?,
                _ => self.call(function, *part)?,
            };
        }
        Ok(self.store.heap.dag(&parts))
    }
}
