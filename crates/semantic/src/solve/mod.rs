//! Works out the types of one operation's operands, results and bindings.

mod generic;
mod likely;
mod rules;
mod spelling;
mod written;

use std::sync::Arc;

use mlir_dialects::{Arity, Definition, Form, Kind, Slot, Traits};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::ir::HeaderRole;
use tree_sitter_mlir::{Code, Diagnostic, counted};

pub use likely::types_in_directives;
pub use spelling::written_type;

use crate::data::{Data, FunctionType, KindId, OpData, OpId, Owner, Typed};
use crate::notes::Notes;
use crate::parts::{Item, Lists, Parts};
use crate::types::{AttrKind, Store, Ty, TyKind};

/// The types that one operation gives. Each origin lies in its own text.
#[derive(Default)]
pub struct Solution {
    /// In the order of its uses, its results and its bindings. A list may be shorter than those.
    pub uses: Vec<Option<Typed>>,
    pub results: Vec<Option<Typed>>,
    pub bindings: Vec<Option<Typed>>,
    pub function: Option<Arc<FunctionType>>,
    pub likely_signature: Option<Ty>,
    /// The types of the results where they are written as one list, as a call need not name them.
    pub listed_results: Option<Vec<Ty>>,
}

pub enum Verdict {
    /// It is trusted, and the lists of its parts agree.
    Agrees,
    /// No trusted definition says what its parts are.
    Unchecked,
    /// MLIR's parser would refuse it. The fault is left out if it rests on a guess.
    Unparsable(Option<Diagnostic>),
    Invalid(Diagnostic),
}

/// What is used again from one operation to the next.
#[derive(Default)]
pub struct Workspace {
    /// The parts of the last operation.
    pub lists: Lists,
    /// The type that a part's builder makes.
    built: FxHashMap<(KindId, Slot), Option<Ty>>,
}

/// The state for one operation.
struct Solver<'a, 's> {
    data: &'a Data,
    id: OpId,
    op: &'a OpData,
    definition: &'a Definition,
    notes: Notes<'a>,
    lists: &'a mut Lists,
    store: &'a mut Store<'s>,
    built: &'a mut FxHashMap<(KindId, Slot), Option<Ty>>,
    /// Nothing that is known so far rests on a guess.
    is_trusted: bool,
    has_changed: bool,
    /// The types of the results, where they are written as one list.
    all_results: Option<Vec<Typed>>,
    /// One fault leads to others, so only the first is kept.
    parser_fault: Option<Diagnostic>,
    verifier_fault: Option<Diagnostic>,
}

pub fn solve(
    data: &Data,
    id: OpId,
    notes: Notes<'_>,
    store: &mut Store<'_>,
    workspace: &mut Workspace,
) -> (Solution, Verdict) {
    let (op, mut solution) = (&data.ops[id], Solution::default());
    if op.is_generic {
        match generic::stated_types(data, id, notes) {
            Some(Ok(stated)) => solution = stated,
            Some(Err(fault)) => return (solution, Verdict::Unparsable(Some(fault))),
            None => return (solution, Verdict::Unchecked),
        }
    }
    if !op.is_generic && op.form != Form::Unreadable && data.definition(id).is_none() {
        solution = likely::likely_types(data, id, store).unwrap_or_default();
        store.faults = Default::default();
    }
    let Some(definition) = data.definition(id).filter(|_| is_usable(op)) else {
        return (solution, Verdict::Unchecked);
    };
    workspace.lists.reset(definition);
    let mut solver = Solver {
        data,
        id,
        op,
        definition,
        notes,
        lists: &mut workspace.lists,
        store,
        built: &mut workspace.built,
        is_trusted: op.is_trusted,
        has_changed: false,
        all_results: None,
        parser_fault: None,
        verifier_fault: None,
    };
    solver.run();
    if !op.is_generic {
        solution = solver.solution();
    }
    if op.is_trusted {
        solution.function = function_type(definition, solver.lists).map(Arc::new);
    }
    solution.listed_results =
        (solver.all_results).map(|all| all.into_iter().map(|it| it.ty).collect());
    let verdict = match (solver.parser_fault, solver.verifier_fault) {
        (Some(fault), _) => Verdict::Unparsable(op.is_trusted.then_some(fault)),
        _ if !op.is_trusted => Verdict::Unchecked,
        (None, Some(fault)) => Verdict::Invalid(fault),
        (None, None) => Verdict::Agrees,
    };
    (solution, verdict)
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

fn function_type(definition: &Definition, lists: &Lists) -> Option<FunctionType> {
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

impl Solver<'_, '_> {
    fn solution(&self) -> Solution {
        let named = self.op.results.len();
        let results = match (&self.all_results, self.lists.flat(Kind::Result)) {
            (Some(all), _) if all.len() == named => all.iter().cloned().map(Some).collect(),
            (_, Some(items)) if items.clone().count() == named => {
                items.map(|it| it.typed.clone()).collect()
            }
            _ => Vec::new(),
        };
        let placed = |kind: Kind, count: usize| {
            let mut types = vec![None; count];
            for item in self.lists.of_kind(kind).iter().flat_map(|list| &list.items) {
                if let Some(place) = item.place {
                    types[place].clone_from(&item.typed);
                }
            }
            types
        };
        Solution {
            uses: placed(Kind::Operand, self.op.uses.len()),
            results,
            bindings: placed(Kind::Argument, self.op.bindings.len()),
            ..Solution::default()
        }
    }

    fn run(&mut self) {
        self.place_items();
        if self.op.is_generic {
            self.take_generic_types();
        } else {
            self.take_written_types();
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
        self.take_likely_types();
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
        let mut add = |slot: Slot, place: usize, span| {
            if let Some(list) = self.lists.get_mut(slot) {
                list.items.push(Item {
                    typed: None,
                    place: Some(place),
                    span: Some(span),
                });
            }
        };
        for (place, operand) in data.uses_in(self.id).iter().enumerate() {
            if let Some(slot) = operand.part.filter(|slot| slot.kind == Kind::Operand)
                && (is_plain || operand.role == Some(HeaderRole::Use))
            {
                add(slot, place, operand.span);
            }
        }
        for (place, value) in op.bindings.iter().enumerate() {
            if let Owner::Binding(_, Some(slot)) = data.values[value].owner
                && slot.kind == Kind::Argument
            {
                add(slot, place, data.span_of(value));
            }
        }
        for slot in [Kind::Operand, Kind::Result, Kind::Argument]
            .into_iter()
            .flat_map(|kind| signature.slots(kind))
        {
            let is_single = signature.part(slot).arity() == Arity::Single;
            let is_whole = op.fits() && !self.notes.is_open(slot);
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
        let Some((whole, [inputs, outputs])) = generic::written_signature(self.notes) else {
            return;
        };
        for list in self.lists.of_kind_mut(Kind::Operand) {
            for item in &mut list.items {
                item.typed = item
                    .place
                    .map(|place| generic::part_of(whole, &inputs[place]));
            }
        }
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
            let Some(operand) = item.place.map(|place| &self.data.uses_in(self.id)[place]) else {
                continue;
            };
            if item.typed.is_none()
                && let Some(typed) = operand
                    .value
                    .and_then(|it| self.data.values[it].typed.as_ref())
            {
                self.is_trusted &= typed.is_trusted;
                self.has_changed = true;
                item.typed = Some(Typed {
                    origin: operand.span,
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

fn result_count_fault(data: &Data, id: OpId, count: usize) -> Diagnostic {
    let (op, name) = (&data.ops[id], data.name(id));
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
