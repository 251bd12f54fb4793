//! Gives every value and use its type, and checks each operation on the way.
//!
//! Most operations repeat an earlier one but for their names. What is worked out for the first is kept
//! under all that it depends on: the reading, the text of the types and attributes, and the types of
//! the operands.

use mlir_dialects::Traits;
use rustc_hash::FxHashMap;
use tree_sitter_mlir::ir::{Anchors, Id};

use crate::data::{Data, OpId, Typed};
use crate::diagnostics::{Demands, Inspector};
use crate::notes::{Notes, Written};
use crate::parts::Parts;
use crate::readings::{OpReading, Readings};
use crate::solve::{Solution, Verdict, Workspace, solve, types_in_directives, written_type};
use crate::types::Store;

/// An operation with more text in its types and attributes than this is seldom written twice.
const MAX_KEY_BYTES: usize = 2048;

/// What operations demand of the blocks, terminators and functions that they refer to.
#[derive(Default)]
pub struct Demanded {
    distinct: Vec<Demands>,
    by_op: Vec<(OpId, Id<Demands>)>,
}

impl Demanded {
    pub fn iter(&self) -> impl Iterator<Item = (OpId, &Demands)> {
        self.by_op.iter().map(|&(op, id)| (op, &self.distinct[id]))
    }
}

struct Outcome {
    solution: Solution,
    demands: Option<Id<Demands>>,
}

struct Typer<'a, 's> {
    data: &'a mut Data,
    store: &'a mut Store<'s>,
    workspace: Workspace,
    inspector: Inspector,
    key: Vec<u8>,
    /// Those without a fault. Their origins are relative.
    known: FxHashMap<Box<[u8]>, Outcome>,
    demands: Demanded,
}

pub fn assign_types(data: &mut Data, readings: &Readings<'_>, store: &mut Store<'_>) -> Demanded {
    let is_function: Vec<_> = (data.kinds.iter())
        .map(|kind| {
            kind.definition
                .as_ref()
                .is_some_and(|it| it.has(Traits::FUNCTION))
        })
        .collect();
    let mut typer = Typer {
        data,
        store,
        workspace: Workspace::default(),
        inspector: Inspector::default(),
        key: Vec::new(),
        known: FxHashMap::default(),
        demands: Demanded::default(),
    };
    // A function may be named before it is defined, so the functions go first.
    for wants_functions in [true, false] {
        for id in typer.data.op_ids() {
            if is_function[typer.data.ops[id].kind] == wants_functions {
                typer.visit(id, readings.of(id));
            }
        }
    }
    typer.demands
}

impl Typer<'_, '_> {
    fn visit(&mut self, id: OpId, read: OpReading<'_, '_>) {
        let anchors = self.make_key(id, read);
        if let Some(anchors) = anchors
            && let Some(known) = self.known.get(&self.key[..])
        {
            apply(self.data, id, &known.solution, |it| anchors.absolute(it));
            self.demands.by_op.extend(known.demands.map(|it| (id, it)));
            return;
        }
        let (faults_before, was_trusted) = (self.fault_count(), self.data.ops[id].is_trusted);
        self.store.has_looked_up = false;
        let mut outcome = self.work_out(id, read);
        apply(self.data, id, &outcome.solution, |offset| offset);
        self.demands
            .by_op
            .extend(outcome.demands.map(|it| (id, it)));
        let is_at_fault =
            self.fault_count() > faults_before || self.data.ops[id].is_trusted != was_trusted;
        if let Some(anchors) = anchors
            && !is_at_fault
            && !self.store.has_looked_up
        {
            let Solution {
                uses,
                results,
                bindings,
                ..
            } = &mut outcome.solution;
            for typed in uses.iter_mut().chain(results).chain(bindings).flatten() {
                typed.origin = typed.origin.moved(|it| anchors.relative(it));
            }
            self.known.insert(self.key[..].into(), outcome);
        }
    }

    fn fault_count(&self) -> usize {
        self.data.parser_faults.len() + self.data.verifier_faults.len()
    }

    /// Gives the operation's anchors, unless it is one of a kind.
    #[inline]
    fn make_key<'d>(&mut self, id: OpId, read: OpReading<'_, 'd>) -> Option<Anchors<'d>> {
        const SEPARATOR: u8 = b'\n';
        let (reading, anchors) = read.shared?;
        let (data, source, key) = (&*self.data, self.store.source(), &mut self.key);
        let op = &data.ops[id];
        key.clear();
        key.extend([op.is_trusted, op.has_certain_name].map(u8::from));
        for number in [reading, op.results.len(), op.bindings.len()] {
            key.extend((number as u32).to_le_bytes());
        }
        for binding in op.bindings.iter() {
            key.extend(anchors.relative(data.span_of(binding).start).to_le_bytes());
        }
        for operand in data.uses_in(id) {
            let typed = operand.value.and_then(|it| data.values[it].typed.as_ref());
            let number = typed.map_or(u32::MAX, |it| {
                it.ty.number() << 1 | u32::from(it.is_trusted)
            });
            key.extend(number.to_le_bytes());
        }
        let types = (read.reading.types.iter().map(|it| &it.1))
            .chain(read.reading.likely_types.iter().map(|it| &it.1));
        let attributes = read.reading.attributes.iter().map(|it| &it.range);
        for range in types.chain(attributes).chain(&read.reading.dictionaries) {
            let text = &source[read.span(range).range()];
            if key.len() + text.len() > MAX_KEY_BYTES {
                return None;
            }
            // Which symbol it is matters only to a look-up, and what follows from one is not kept.
            if !text.starts_with(b"@") {
                key.extend_from_slice(text);
            }
            key.push(SEPARATOR);
        }
        Some(anchors)
    }

    fn work_out(&mut self, id: OpId, read: OpReading<'_, '_>) -> Outcome {
        let (data, store) = (&mut *self.data, &mut *self.store);
        let mut written = Vec::with_capacity(read.reading.types.len());
        for (place, range) in &read.reading.types {
            let span = read.span(range);
            let ty = written_type(store, place, span.range(), data.definition(id));
            written.push(Written {
                place: place.clone(),
                ty,
                span,
            });
        }
        let op = &data.ops[id];
        (data.parser_faults).take(op.is_trusted || op.is_generic, &mut store.faults);

        let notes = Notes {
            written: &written,
            likely: &types_in_directives(read, store),
            reading: read.reading,
        };
        let (solution, verdict) = solve(data, id, notes, store, &mut self.workspace);
        let mut demands = None;
        match (verdict, data.definition(id)) {
            (Verdict::Agrees, Some(definition)) => {
                let parts = Parts {
                    data,
                    op: id,
                    definition,
                    notes,
                    lists: &self.workspace.lists,
                };
                let faults = self.inspector.inspect(parts, store);
                if let Some(made) = Demands::of(parts, &solution, store) {
                    demands = Some(Id::next_in(&self.demands.distinct));
                    self.demands.distinct.push(made);
                }
                data.verifier_faults.certain.extend(faults);
            }
            (Verdict::Unparsable(fault), _) => {
                data.ops[id].is_trusted = false;
                data.parser_faults.certain.extend(fault);
            }
            (Verdict::Invalid(fault), _) => data.verifier_faults.certain.push(fault),
            _ => {}
        }
        // What an evaluation has read is no text of the operation's.
        store.faults = Default::default();
        Outcome { solution, demands }
    }
}

#[inline]
fn apply(data: &mut Data, id: OpId, solution: &Solution, place: impl Fn(u32) -> u32 + Copy) {
    let placed = |typed: &Typed| Typed {
        origin: typed.origin.moved(place),
        ..typed.clone()
    };
    let op = &data.ops[id];
    for (values, types) in [
        (op.results, &solution.results),
        (op.bindings, &solution.bindings),
    ] {
        for (value, typed) in data.values[values.range()].iter_mut().zip(types) {
            if let Some(typed) = typed {
                value.typed = Some(placed(typed));
            }
        }
    }
    for (operand, stated) in data.uses[op.uses.range()].iter_mut().zip(&solution.uses) {
        operand.typed = stated.as_ref().map(placed);
        if let (Some(value), Some(stated)) = (operand.value, &operand.typed) {
            adopt(&mut data.values[value].typed, stated);
        }
    }
    if let Some(function) = &solution.function {
        data.functions.insert(id, function.clone());
    }
    if let Some(signature) = &solution.likely_signature {
        data.likely_signatures.insert(id, signature.clone());
    }
}

/// Where a definition does not show its type, a use that states one does.
#[inline]
fn adopt(known: &mut Option<Typed>, stated: &Typed) {
    let is_better =
        |known: &Typed| !known.ty.is_known() || (stated.is_trusted && !known.is_trusted);
    if known.as_ref().is_none_or(is_better) && stated.ty.is_known() {
        *known = Some(stated.clone());
    }
}
