//! Works out the type of every value and use, one operation at a time.

mod generic;
mod rules;
mod written;

use mlir_dialects::internal::{Form, Kind, Slot, Snippet, Traits};
use mlir_dialects::{Arity, Definition};
use mlir_source::{Code, Diagnostic, counted};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::internal::HeaderRole;

use crate::data::{Data, Id, OpData, Owner, Typed};
use crate::notes::{Note, Notes};
use crate::parts::{Item, Lists, Parts, is_open};
use crate::types::{AttrKind, Store, Ty, TyKind};

/// What each builder makes, by its address.
type Built = FxHashMap<*const Snippet, Option<Ty>>;

/// The state for one operation.
struct Solver<'a, 's> {
    data: &'a Data,
    id: Id,
    op: &'a OpData,
    definition: &'a Definition,
    notes: &'a [Note<'a>],
    lists: &'a mut Lists,
    store: &'a mut Store<'s>,
    built: &'a mut Built,
    /// Nothing that is known so far rests on a guess.
    is_trusted: bool,
    has_changed: bool,
    /// The types of the results, where they are written as one list.
    all_results: Option<Vec<Typed>>,
    /// One fault leads to others, so only the first is kept.
    parser_fault: Option<Diagnostic>,
    verifier_fault: Option<Diagnostic>,
}

/// Calls `inspect` for each trusted operation whose parts agree, while their types are at hand.
pub fn solve<'s>(
    data: &mut Data,
    notes: &Notes<'_>,
    store: &mut Store<'s>,
    mut inspect: impl FnMut(Parts<'_>, &mut Store<'s>),
) {
    let (mut lists, mut built) = (Lists::default(), Built::default());
    // A function may be named before it is defined.
    let (functions, others): (Vec<_>, Vec<_>) = data
        .op_ids()
        .partition(|&op| data.has(op, Traits::FUNCTION));
    for id in functions.into_iter().chain(others) {
        let notes = notes.of(id);
        let is_sound = !data.op(id).is_generic || generic::apply(data, id, notes);
        let Some(definition) = data
            .definition(id)
            .filter(|_| is_sound && is_usable(data.op(id)))
        else {
            adopt(data, id);
            continue;
        };
        lists.reset(definition);
        let mut solver = Solver {
            data,
            id,
            op: data.op(id),
            definition,
            notes,
            lists: &mut lists,
            store,
            built: &mut built,
            is_trusted: data.op(id).is_trusted,
            has_changed: false,
            all_results: None,
            parser_fault: None,
            verifier_fault: None,
        };
        solver.run();
        let is_trusted = solver.op.is_trusted;
        let (all_results, parser_fault, verifier_fault) = (
            solver.all_results,
            solver.parser_fault,
            solver.verifier_fault,
        );
        if is_trusted && parser_fault.is_none() && verifier_fault.is_none() {
            inspect(
                Parts {
                    data,
                    op: id,
                    definition,
                    notes,
                    lists: &lists,
                },
                store,
            );
        }
        let function = function_type(definition, &lists).filter(|_| is_trusted);
        if let Some(all) = all_results
            .as_ref()
            .filter(|_| data.has(id, Traits::DIRECT_CALL))
        {
            data.result_types
                .insert(id, all.iter().map(|it| it.ty.clone()).collect());
        }
        data.functions.extend(function.map(|it| (id, it)));
        if parser_fault.is_some() {
            data.ops[id as usize].is_trusted = false;
        }
        data.verifier_faults
            .certain
            .extend(verifier_fault.filter(|_| is_trusted && parser_fault.is_none()));
        data.parser_faults
            .certain
            .extend(parser_fault.filter(|_| is_trusted));
        if !data.op(id).is_generic {
            write_back(data, id, &mut lists, all_results);
        }
        adopt(data, id);
    }
}

fn is_usable(op: &OpData) -> bool {
    op.fits() || (op.form == Form::Opaque && op.has_certain_name)
}

/// An overlay calls the two sides of a signature `inputs` and `outputs`.
fn sides(definition: &Definition) -> Option<[Slot; 2]> {
    let side = |name| definition.signature().find(Kind::Argument, name);
    definition
        .has(Traits::FUNCTION)
        .then(|| Some([side("inputs")?, side("outputs")?]))?
}

fn function_type(definition: &Definition, lists: &Lists) -> Option<crate::data::FunctionType> {
    let [inputs, outputs] = sides(definition)?;
    let types = |slot| {
        Some(
            lists
                .whole(slot)?
                .iter()
                .map(|item| item.ty().cloned())
                .collect(),
        )
    };
    Some([types(inputs)?, types(outputs)?])
}

fn write_back(data: &mut Data, id: Id, lists: &mut Lists, all_results: Option<Vec<Typed>>) {
    let results = data.op(id).results;
    let values = &mut data.values[results.range()];
    match all_results {
        Some(all) if all.len() == values.len() => {
            values
                .iter_mut()
                .zip(all)
                .for_each(|(value, typed)| value.typed = Some(typed));
        }
        _ => {
            let items = lists
                .flat(Kind::Result)
                .filter(|all| all.clone().count() == values.len());
            for (value, item) in values.iter_mut().zip(items.into_iter().flatten()) {
                value.typed = item.typed.clone().or(value.typed.take());
            }
        }
    }
    for kind in [Kind::Operand, Kind::Argument] {
        for item in lists
            .of_kind_mut(kind)
            .iter_mut()
            .flat_map(|list| &mut list.items)
        {
            match (item.id, item.typed.take()) {
                (Some(id), typed @ Some(_)) if kind == Kind::Operand => {
                    data.uses[id as usize].typed = typed
                }
                (Some(id), typed @ Some(_)) => data.values[id as usize].typed = typed,
                _ => {}
            }
        }
    }
}

/// Where a definition does not show its type, a use that states one does.
fn adopt(data: &mut Data, id: Id) {
    for operand in &data.uses[data.op(id).uses.range()] {
        if let (Some(value), Some(stated)) = (operand.value, &operand.typed) {
            let known = &mut data.values[value as usize].typed;
            let is_better =
                |known: &Typed| !known.ty.is_known() || (stated.is_trusted && !known.is_trusted);
            if stated.ty.is_known() && known.as_ref().is_none_or(is_better) {
                *known = Some(stated.clone());
            }
        }
    }
}

impl Solver<'_, '_> {
    fn run(&mut self) {
        self.place_items();
        match self.op.is_generic {
            true => self.take_generic_types(),
            false => self.take_written_types(),
        }
        self.apply_rules();
        self.size_the_rest();
        self.fill_in_built_types();
        if self.has_changed {
            self.apply_rules();
        }
        self.take_actual_types();
        if self.has_changed {
            self.apply_rules();
        }
        self.check_result_count();
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            data: self.data,
            op: self.id,
            definition: self.definition,
            notes: self.notes,
            lists: self.lists,
        }
    }

    fn arity(&self, slot: Slot) -> Arity {
        self.definition.signature().part(slot).arity()
    }

    fn place_items(&mut self) {
        let (data, op, signature) = (self.data, self.op, self.definition.signature());
        let is_plain = op.is_generic || (op.form == Form::Opaque && op.regions.is_empty());
        let uses = op.uses.ids().map(|id| (id, &data.uses[id as usize]));
        let uses = uses.filter(|(_, it)| is_plain || it.role == Some(HeaderRole::Use));
        let uses = uses.filter_map(|(id, it)| {
            Some((
                it.part.filter(|slot| slot.kind == Kind::Operand)?,
                id,
                it.span,
            ))
        });
        let bindings = op
            .bindings
            .ids()
            .filter_map(|id| match data.value(id).owner {
                Owner::Binding(_, Some(slot)) if slot.kind == Kind::Argument => {
                    Some((slot, id, data.value(id).span))
                }
                _ => None,
            });
        for (slot, id, span) in uses.chain(bindings) {
            let item = Item {
                typed: None,
                id: Some(id),
                span: Some(span),
            };
            self.lists
                .get_mut(slot)
                .into_iter()
                .for_each(|list| list.items.push(item.clone()));
        }
        for slot in [Kind::Operand, Kind::Result, Kind::Argument]
            .into_iter()
            .flat_map(|kind| signature.slots(kind))
        {
            let is_single = signature.part(slot).arity() == Arity::Single;
            let is_whole = op.fits() && !is_open(self.notes, slot);
            let Some(list) = self.lists.get_mut(slot) else {
                continue;
            };
            match slot.kind {
                _ if is_single && list.items.len() <= 1 => {
                    list.items.resize_with(1, Item::default);
                    list.is_sized = true;
                }
                Kind::Operand => list.is_sized = is_whole && !is_single,
                // A block's label may name the arguments instead.
                Kind::Argument => list.is_sized = is_whole && !list.items.is_empty(),
                _ => {}
            }
        }
    }

    fn take_generic_types(&mut self) {
        for list in self.lists.of_kind_mut(Kind::Operand) {
            for item in &mut list.items {
                item.typed = item
                    .id
                    .and_then(|id| self.data.uses[id as usize].typed.clone());
            }
        }
        let Some((whole, [_, outputs])) = generic::written_signature(self.notes) else {
            return;
        };
        self.assign_results(
            outputs
                .iter()
                .map(|ty| generic::part_of(whole, ty))
                .collect(),
        );
        let attributes = self.data.attributes_of(self.id).iter();
        let mut stated = attributes.filter(|it| {
            it.key
                .as_ref()
                .is_some_and(|key| &*key.0 == "function_type")
        });
        if let (Some(slots), Some(attribute)) = (sides(self.definition), stated.next_back())
            && let AttrKind::Type(ty) = attribute.value.kind()
            && let TyKind::Function(inputs, outputs) = ty.kind()
        {
            for (slot, types) in slots.into_iter().zip([inputs, outputs]) {
                let typed = |ty: &Ty| Typed {
                    ty: ty.clone(),
                    origin: attribute.span,
                    is_written: false,
                    is_trusted: true,
                };
                self.assign_list(slot, &types.iter().map(typed).collect::<Vec<_>>());
            }
        }
    }

    /// An operand whose type the text leaves out has that of its value.
    fn take_actual_types(&mut self) {
        self.has_changed = false;
        for item in self
            .lists
            .of_kind_mut(Kind::Operand)
            .iter_mut()
            .flat_map(|list| &mut list.items)
        {
            let value = item.id.and_then(|id| self.data.uses[id as usize].value);
            if item.typed.is_none()
                && let Some(typed) = value.and_then(|value| self.data.value(value).typed.as_ref())
            {
                self.is_trusted &= typed.is_trusted;
                self.has_changed = true;
                item.typed = Some(Typed {
                    is_written: false,
                    ..typed.clone()
                });
            }
        }
    }

    fn check_result_count(&mut self) {
        let (named, flat) = (
            self.op.results.len(),
            self.lists.flat(Kind::Result).map(Iterator::count),
        );
        let count = self.all_results.as_ref().map(Vec::len).or(flat);
        if let Some(count) = count.filter(|&count| named > 0 && count != named && self.is_trusted) {
            self.parser_fault
                .get_or_insert(result_count_fault(self.data, self.id, count));
        }
    }
}

fn result_count_fault(data: &Data, id: Id, count: usize) -> Diagnostic {
    let (op, name) = (data.op(id), data.name(id));
    let named = counted(op.results.len(), "name");
    let message = format!(
        "this `{name}` gives {}, but has {named} for them",
        counted(count, "result")
    );
    Diagnostic::error(
        Code::Count,
        op.span.start as usize..op.name.end as usize,
        message,
    )
}

fn type_count_fault(values: usize, types: usize, range: std::ops::Range<usize>) -> Diagnostic {
    let message = format!(
        "expected {}, one for each value, found {types}",
        counted(values, "type")
    );
    Diagnostic::error(Code::Count, range, message)
}
