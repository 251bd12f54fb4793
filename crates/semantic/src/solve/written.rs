//! Gives the types in a custom form to the parts that they belong to.

use mlir_dialects::{Arity, Form, Kind, Slot, Target, Types};
use smallvec::SmallVec;
use tree_sitter_mlir::{Code, Diagnostic, counted};

use super::{Solver, type_count_fault};
use crate::data::Typed;
use crate::notes::Written;
use crate::parts::Item;
use crate::types::{Ty, TyKind};

impl Solver<'_, '_> {
    fn typed(&self, written: &Written<'_>, ty: &Ty) -> Typed {
        Typed {
            ty: ty.clone(),
            origin: written.span,
            is_written: *ty == written.ty,
            is_trusted: self.is_trusted,
        }
    }

    pub fn take_written_types(&mut self) {
        let mut done = SmallVec::<[Target; 4]>::new();
        for written in self.notes.written {
            match written.place {
                Types::Next(target) if done.contains(&target) => {}
                Types::Next(target) => {
                    done.push(target);
                    let all = self
                        .notes
                        .written
                        .iter()
                        .filter(|it| matches!(it.place, Types::Next(other) if other == target));
                    let types: SmallVec<[_; 2]> = all.map(|it| self.typed(it, &it.ty)).collect();
                    if !self.may_lack_types(target) {
                        self.assign(target, &types, written);
                    }
                }
                Types::Each(targets) => {
                    let typed = self.typed(written, &written.ty);
                    targets
                        .iter()
                        .for_each(|target| self.assign_each(*target, &typed));
                }
                Types::Function(targets) => self.assign_function(targets, written),
                Types::InDirective(targets) => self.assign_in_directive(targets, written),
            }
        }
        if self.definition.is_declarative() {
            self.size_unwritten();
        }
    }

    fn slots(&self, target: Target) -> impl Iterator<Item = Slot> + use<> {
        self.definition
            .signature()
            .slots(target.kind())
            .filter(move |slot| target.covers(*slot))
    }

    fn may_lack_types(&self, target: Target) -> bool {
        let is_one = matches!(target, Target::Part(slot) if self.arity(slot) == Arity::Single);
        !is_one
            && self
                .slots(target)
                .any(|slot| self.notes.has_open_type(slot))
    }

    /// A list of types that a format has a place for, and the text leaves out, is empty.
    pub fn size_unwritten(&mut self) {
        let signature = self.definition.signature();
        let is_declarative = self.definition.is_declarative();
        for slot in [Kind::Operand, Kind::Result, Kind::Argument]
            .into_iter()
            .flat_map(|kind| signature.slots(kind))
        {
            let is_sized = self.lists.whole(slot).is_some();
            let is_open_to_it = match slot.kind {
                Kind::Operand => is_declarative && is_sized && !self.lists.items(slot).is_empty(),
                _ => {
                    !is_sized
                        && self.lists.items(slot).is_empty()
                        && signature.part(slot).details.region.is_none()
                }
            };
            if !is_open_to_it
                || self.op.form != Form::Format
                || self.arity(slot) == Arity::Single
                || self.all_results.is_some() && slot.kind == Kind::Result
            {
                continue;
            }
            let is_written = self
                .notes
                .written
                .iter()
                .any(|written| match &written.place {
                    Types::Next(target) => target.covers(slot),
                    Types::Function(targets) => targets.iter().any(|it| it.covers(slot)),
                    Types::Each(targets) | Types::InDirective(targets) => {
                        targets.iter().any(|it| it.covers(slot))
                    }
                });
            if !is_written
                && !self.notes.has_open_type(slot)
                && self.definition.writes_type_of(slot)
            {
                self.assign_list(slot, &[]);
            }
        }
    }

    fn assign_each(&mut self, target: Target, typed: &Typed) {
        for slot in self.slots(target) {
            (0..self.lists.items(slot).len()).for_each(|index| self.unify(slot, index, typed));
        }
    }

    fn assign_function(&mut self, targets: [Target; 2], written: &Written<'_>) {
        match written.ty.kind() {
            TyKind::Function(inputs, outputs) => {
                for (target, types) in targets.into_iter().zip([inputs, outputs]) {
                    let types: Vec<_> = types.iter().map(|ty| self.typed(written, ty)).collect();
                    self.assign(target, &types, written);
                }
            }
            _ if written.ty.is_builtin() => {
                let message = format!("expected a function type, found `{}`", written.ty);
                self.parser_fault.get_or_insert(Diagnostic::error(
                    Code::Format,
                    written.span.range(),
                    message,
                ));
            }
            _ => {}
        }
    }

    /// C++ reads it, so it says nothing unless it has a type for each operand and result.
    fn assign_in_directive(&mut self, targets: &[Target], written: &Written<'_>) {
        let TyKind::Function(inputs, outputs) = written.ty.kind() else {
            return;
        };
        let covers_all = |kind| {
            self.slots(Target::All(kind))
                .all(|slot| targets.iter().any(|it| it.covers(slot)))
        };
        let has = |kind, types: &[Ty]| {
            self.lists
                .flat(kind)
                .is_some_and(|all| all.count() == types.len())
        };
        let has_results = has(Kind::Result, outputs) || self.op.results.len() == outputs.len();
        if covers_all(Kind::Operand)
            && covers_all(Kind::Result)
            && has(Kind::Operand, inputs)
            && has_results
        {
            self.assign_function(
                [Target::All(Kind::Operand), Target::All(Kind::Result)],
                written,
            );
        }
    }

    fn assign(&mut self, target: Target, types: &[Typed], written: &Written<'_>) {
        match target {
            Target::Part(slot) if types.is_empty() => {
                self.assign_list_at(slot, types, written.span.range())
            }
            Target::Part(slot) => self.assign_list(slot, types),
            Target::All(Kind::Result) => self.assign_results(types.to_vec()),
            Target::All(kind) => match self.lists.flat(kind).map(Iterator::count) {
                Some(count) if count == types.len() => {
                    let mut types = types.iter();
                    for slot in self.slots(target) {
                        for (index, typed) in (0..self.lists.items(slot).len()).zip(&mut types) {
                            self.unify(slot, index, typed);
                        }
                    }
                }
                Some(count) => {
                    _ = self.parser_fault.get_or_insert(type_count_fault(
                        count,
                        types.len(),
                        written.span.range(),
                    ))
                }
                None => {}
            },
        }
    }

    pub fn assign_list(&mut self, slot: Slot, types: &[Typed]) {
        let ends = types.first().zip(types.last());
        let range = ends.map_or(self.op.name.range(), |(first, last)| {
            first.origin.start as usize..last.origin.end as usize
        });
        self.assign_list_at(slot, types, range);
    }

    fn assign_list_at(&mut self, slot: Slot, types: &[Typed], range: std::ops::Range<usize>) {
        let arity = self.arity(slot);
        let Some(list) = self.lists.get_mut(slot) else {
            return;
        };
        if !list.is_sized && list.items.is_empty() && slot.kind != Kind::Operand {
            if arity == Arity::Optional && types.len() > 1 {
                self.parser_fault
                    .get_or_insert(type_count_fault(1, types.len(), range));
                return;
            }
            list.items.resize_with(types.len(), Item::default);
            (list.is_sized, self.has_changed) = (true, true);
        }
        match list.items.len() {
            _ if !list.is_sized => {}
            count if count == types.len() => (0..)
                .zip(types)
                .for_each(|(index, typed)| self.unify(slot, index, typed)),
            // MLIR reads the type of an optional operand that is not there, and drops it.
            0 if arity == Arity::Optional => {}
            count => {
                _ = self
                    .parser_fault
                    .get_or_insert(type_count_fault(count, types.len(), range))
            }
        }
    }

    pub fn assign_results(&mut self, types: Vec<Typed>) {
        let parts = self.definition.results();
        let singles = parts
            .iter()
            .filter(|part| part.arity() == Arity::Single)
            .count();
        let is_bounded = parts
            .iter()
            .all(|part| matches!(part.arity(), Arity::Single | Arity::Optional));
        if types.len() < singles || (is_bounded && types.len() > parts.len()) {
            let expected = counted(
                if types.len() < singles {
                    singles
                } else {
                    parts.len()
                },
                "result",
            );
            let message = format!(
                "`{}`: expected {expected}, found {}",
                self.definition.name(),
                types.len()
            );
            self.verifier_fault.get_or_insert(Diagnostic::error(
                Code::Count,
                self.op.name.range(),
                message,
            ));
        } else if self.divide_results(types.len()) {
            let mut rest = types.iter();
            for slot in self.slots(Target::All(Kind::Result)) {
                for (index, typed) in (0..self.lists.items(slot).len()).zip(&mut rest) {
                    self.unify(slot, index, typed);
                }
            }
        }
        self.all_results = Some(types);
    }

    /// Sizes the results so that there are `count`, if there is just one way to.
    pub fn divide_results(&mut self, count: usize) -> bool {
        let lists = self.lists.of_kind_mut(Kind::Result);
        let taken: usize = lists.iter().map(|list| list.items.len()).sum();
        let open = lists.iter().filter(|list| !list.is_sized).count();
        let Some(spare) = count
            .checked_sub(taken)
            .filter(|&spare| spare == 0 || open == 1)
        else {
            return false;
        };
        for list in lists.iter_mut().filter(|list| !list.is_sized) {
            list.items.resize_with(spare, Item::default);
            (list.is_sized, self.has_changed) = (true, true);
        }
        true
    }

    pub fn size_the_rest(&mut self) {
        if !self.definition.is_declarative() {
            self.size_unwritten();
        }
        if !self.op.results.is_empty() && self.all_results.is_none() {
            self.divide_results(self.op.results.len());
            for written in self.notes.written {
                if let Types::Each(targets) = written.place {
                    let typed = self.typed(written, &written.ty);
                    targets
                        .iter()
                        .for_each(|target| self.assign_each(*target, &typed));
                }
            }
        }
    }
}
