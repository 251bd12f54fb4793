//! Turns the syntax of a bang operator into a checked operation.

use super::Builder;
use super::expression::Place;
use crate::fault::{Context, Result, Span, fail};
use crate::operator::{Operand, Signature, Stage};
use crate::store::NameKind;
use crate::syntax::{Node, Role};
use crate::value::{Opcode, Shape, Type, Value, Values};

impl Builder<'_> {
    pub(super) fn stage(&self) -> Stage {
        if self.subject.is_some() {
            Stage::Draft
        } else {
            Stage::Statement
        }
    }

    /// Makes and folds an operation that has no type in angle brackets.
    pub(super) fn apply(
        &mut self,
        opcode: Opcode,
        result: Type,
        operands: &[Value],
        span: Span,
    ) -> Result<Value> {
        let shape = Shape::Operation(opcode, Type::UNSET);
        self.rebuild(shape, result, operands, Some(span), self.stage())
    }

    /// Applies an associative operator to one or more operands, nesting to the right.
    pub(super) fn join(
        &mut self,
        opcode: Opcode,
        result: Type,
        operands: &[Value],
        span: Span,
    ) -> Result<Value> {
        // When everything folds the nesting does not show, and halving keeps the work near linear.
        if operands.len() > 2
            && operands
                .iter()
                .all(|&operand| self.store.heap.is_resolved(operand))
        {
            let (left, right) = operands.split_at(operands.len() / 2);
            let halves = [
                self.join(opcode, result, left, span)?,
                self.join(opcode, result, right, span)?,
            ];
            return self.apply(opcode, result, &halves, span);
        }
        let (&last, others) = operands.split_last().expect("there is an operand");
        others.iter().try_rfold(last, |right, &left| {
            self.apply(opcode, result, &[left, right], span)
        })
    }

    pub(super) fn cast(&mut self, value: Value, to: Type, span: Option<Span>) -> Result<Value> {
        self.rebuild(
            Shape::Operation(Opcode::Cast, to),
            to,
            &[value],
            span,
            self.stage(),
        )
    }

    pub(super) fn operation(&mut self, node: Node, place: Place) -> Result<Value> {
        let name = node.required(Role::Operator);
        let opcode = name.text()[1..].parse().ok();
        let Some((opcode, signature)) = opcode.zip(opcode.and_then(Signature::of)) else {
            fail!(at name.span(), "unknown operator `{}`", name.text());
        };
        let annotation = self.annotation(node)?;
        signature.check_form(
            &self.store.heap,
            annotation,
            node.all(Role::Operand).count(),
        )?;

        let joins_lists = matches!(opcode, Opcode::ListConcat | Opcode::ListRemove);
        let is_list = |hint: &Type| self.store.heap.types.element(*hint).is_some();
        let mut hint = place
            .hint
            .filter(is_list)
            .filter(|_| joins_lists || opcode == Opcode::If);
        let mut operands = Values::new();
        for (index, operand) in node.all(Role::Operand).enumerate() {
            let is_test = opcode == Opcode::If && index == 0;
            let value = self.value_in(operand, Place::wanting(hint.filter(|_| !is_test)))?;
            let heap = &mut self.store.heap;
            signature
                .operand(index)
                .check(heap, value, opcode)
                .at(operand.span())?;
            if joins_lists {
                hint = heap
                    .types
                    .common(hint.unwrap_or(Type::UNSET), heap.type_of(value));
            }
            operands.push(value);
        }
        let result = signature.result(&mut self.store.heap, annotation, &operands)?;
        let result = hint.filter(|_| joins_lists).unwrap_or(result);
        if let Some(element) = self.store.heap.types.element(result) {
            self.list_type(element)?;
        }
        self.complete_operands(opcode, &mut operands, node.span())?;

        if signature.is_variadic {
            return self.join(opcode, result, &operands, node.span());
        }
        let shape = Shape::Operation(opcode, annotation);
        self.rebuild(shape, result, &operands, Some(node.span()), self.stage())
    }

    /// Fills in the operands that may be left out.
    fn complete_operands(
        &mut self,
        opcode: Opcode,
        operands: &mut Values,
        span: Span,
    ) -> Result<()> {
        if opcode == Opcode::Range && self.type_of(operands[0]) != Type::INT {
            if operands.len() > 1 {
                fail!("`!range` of a list takes no other operand");
            }
            operands[0] = self.apply(Opcode::Size, Type::INT, operands, span)?;
        }
        let heap = &mut self.store.heap;
        match (opcode, &operands[..]) {
            (Opcode::Range, &[end]) => {
                *operands = Values::from_slice(&[heap.int(0), end, heap.int(1)])
            }
            (Opcode::Range, [_, _]) => operands.push(heap.int(1)),
            (Opcode::Find, [_, _]) => operands.push(heap.int(0)),
            (Opcode::Substr, [_, _]) => operands.push(heap.int(i64::MAX)),
            (Opcode::Instances, []) => operands.push(heap.string(".*", false)),
            (Opcode::Head | Opcode::Tail, &[list]) if heap.as_list(list) == Some(&[]) => {
                fail!("`{opcode}` needs a list that is not empty");
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn cond(&mut self, node: Node, place: Place) -> Result<Value> {
        let (mut operands, mut results) = (Values::new(), Values::new());
        for clause in node.all(Role::Clause) {
            let test = self.operand(
                clause.required(Role::Condition),
                Operand::Integer,
                Opcode::Cond,
            )?;
            let result = self.value_in(clause.required(Role::Value), Place::wanting(place.hint))?;
            operands.extend([test, result]);
            results.push(result);
        }
        let ty = self.store.heap.common_type(&results, Opcode::Cond)?;
        self.apply(Opcode::Cond, ty, &operands, node.span())
    }

    /// A `!switch` is a `!cond` of equalities.
    pub(super) fn switch(&mut self, node: Node, place: Place) -> Result<Value> {
        let (opcode, place) = (Opcode::Switch, Place::wanting(place.hint));
        let key = self.operand(node.required(Role::Value), Operand::Comparable, opcode)?;
        let (mut operands, mut results) = (Values::new(), Values::new());
        for clause in node.all(Role::Clause) {
            let label = clause.required(Role::Condition);
            let pair = [key, self.operand(label, Operand::Comparable, opcode)?];
            if !pair
                .iter()
                .all(|&value| self.store.heap.types.is_integer(self.type_of(value)))
            {
                self.store
                    .heap
                    .common_type(&pair, opcode)
                    .at(label.span())?;
            }
            let result = self.value_in(clause.required(Role::Value), place)?;
            operands.extend([
                self.apply(Opcode::Eq, Type::BIT, &pair, label.span())?,
                result,
            ]);
            results.push(result);
        }
        let default = self.value_in(node.required(Role::Default), place)?;
        operands.extend([self.store.heap.int(1), default]);
        results.push(default);
        let ty = self.store.heap.common_type(&results, opcode)?;
        self.apply(Opcode::Cond, ty, &operands, node.span())
    }

    /// A `!foreach`, a `!filter` or a `!sort`.
    pub(super) fn per_element(
        &mut self,
        node: Node,
        opcode: Opcode,
        place: Place,
    ) -> Result<Value> {
        let is_map = opcode == Opcode::Foreach;
        let name = self.bound_name(node.required(Role::Variable), opcode)?;
        let sort = if is_map {
            Operand::ListOrDag
        } else {
            Operand::List
        };
        let sequence = self.operand(node.required(Role::Sequence), sort, opcode)?;
        let mut ty = self.type_of(sequence);
        let heap = &mut self.store.heap;
        let variable = heap.variable(name, heap.types.element(ty).unwrap_or(ty));
        let hint = place.hint.and_then(|hint| heap.types.element(hint));

        let body_node = node.required(Role::Body);
        let place = Place::wanting(hint.filter(|_| is_map));
        let body = self.scoped([(name, variable)], |this| {
            this.trace_local(node.required(Role::Variable), NameKind::Variable);
            this.value_in(body_node, place)
        })?;
        let check = |sort: Operand| {
            sort.check(&self.store.heap, body, opcode)
                .at(body_node.span())
        };
        if opcode == Opcode::Filter {
            check(Operand::Integer)?;
        } else if opcode == Opcode::Sort {
            check(Operand::Ordered)?;
        } else if ty != Type::DAG {
            check(Operand::Typed)?;
            ty = self.list_type(self.type_of(body))?;
        }
        self.apply(opcode, ty, &[variable, sequence, body], node.span())
    }

    pub(super) fn foldl(&mut self, node: Node) -> Result<Value> {
        let opcode = Opcode::Foldl;
        let initial = self.operand(node.required(Role::Initial), Operand::Typed, opcode)?;
        let list = self.operand(node.required(Role::Sequence), Operand::List, opcode)?;
        let total_name = self.bound_name(node.required(Role::Accumulator), opcode)?;
        let item_name = self.bound_name(node.required(Role::Variable), opcode)?;
        if total_name == item_name {
            fail!(at node.required(Role::Variable).span(), "`!foldl` needs two different variables");
        }
        let heap = &mut self.store.heap;
        let ty = heap.type_of(initial);
        let element = heap
            .types
            .element(heap.type_of(list))
            .unwrap_or(Type::UNSET);
        let (total, item) = (
            heap.variable(total_name, ty),
            heap.variable(item_name, element),
        );

        let body_node = node.required(Role::Body);
        let body = self.scoped([(total_name, total), (item_name, item)], |this| {
            this.trace_local(node.required(Role::Accumulator), NameKind::Variable);
            this.trace_local(node.required(Role::Variable), NameKind::Variable);
            this.value(body_node)
        })?;
        if self.type_of(body) != ty {
            let (ty, body) = (self.store.heap.show(ty), self.describe(body));
            fail!(at body_node.span(), "`!foldl` starts with type `{ty}`, but its body is {body}");
        }
        self.apply(opcode, ty, &[initial, list, total, item, body], node.span())
    }
}
