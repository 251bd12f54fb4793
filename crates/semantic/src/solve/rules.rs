//! Types that follow from other types.

use mlir_dialects::{Arity, Form, Kind, Rule, Slot, Snippet};
use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::{Code, Diagnostic, counted};

use super::Solver;
use crate::data::Typed;
use crate::eval::{Val, built_type, evaluate};
use crate::parts::{Item, Parts, described};
use crate::types::{Ty, compatible};

impl Solver<'_, '_> {
    pub fn apply_rules(&mut self) {
        let rules = &self.definition.details.rules;
        for _ in 0..rules.len() {
            self.has_changed = false;
            for rule in rules {
                match rule {
                    Rule::Same(slots) => self.make_same(slots),
                    Rule::Uniform(kinds) => self.make_uniform(kinds),
                    Rule::Computed {
                        target,
                        value,
                        is_default: false,
                    } => self.compute(*target, value),
                    Rule::Computed { .. } => {}
                }
            }
            if !self.has_changed {
                break;
            }
        }
        self.has_changed = false;
    }

    fn derived(&self, ty: &Ty) -> Typed {
        Typed {
            ty: ty.clone(),
            origin: self.op.name,
            is_written: false,
            is_trusted: self.is_trusted,
        }
    }

    /// Gives an item this type, or reports that it has another.
    pub fn unify(&mut self, slot: Slot, index: usize, typed: &Typed) {
        let Some(item) = self
            .lists
            .get_mut(slot)
            .and_then(|list| list.items.get_mut(index))
        else {
            return;
        };
        match &item.typed {
            None => {
                item.typed = Some(Typed {
                    is_trusted: typed.is_trusted && self.is_trusted,
                    ..typed.clone()
                });
                self.has_changed = true;
            }
            Some(known) if known.ty.is_same_as(&typed.ty) == Answer::No => {
                self.conflict(slot, index, typed)
            }
            Some(_) => {}
        }
    }

    fn conflict(&mut self, slot: Slot, index: usize, expected: &Typed) {
        let item = &self.lists.items(slot)[index];
        let Some(found) = item
            .typed
            .as_ref()
            .filter(|it| it.is_trusted && expected.is_trusted)
        else {
            return;
        };
        let place = if found.is_written {
            found.origin
        } else {
            item.span.unwrap_or(self.op.name)
        };
        let part = described(self.definition, slot);
        let message = format!(
            "`{}` needs `{}` for {part}, found `{}`",
            self.definition.name(),
            expected.ty,
            found.ty
        );
        let mut fault = Diagnostic::error(Code::TypeMismatch, place.range(), message);
        for typed in [expected, found] {
            if typed.origin != place && typed.origin != self.op.name {
                fault = fault.with_related(
                    typed.origin.range(),
                    format!("`{}` follows from this", typed.ty),
                );
            }
        }
        self.verifier_fault.get_or_insert(fault);
    }

    fn first_type(&self, slot: Slot) -> Option<Typed> {
        if slot.kind != Kind::Attribute {
            return self
                .lists
                .items(slot)
                .iter()
                .find_map(|item| item.typed.clone());
        }
        let attribute = self.parts().attribute(slot).filter(|it| it.is_exact)?;
        Some(Typed {
            origin: attribute.span,
            ..self.derived(attribute.value.ty()?)
        })
    }

    /// Returns whether the part has `count` items.
    fn make_sized(&mut self, slot: Slot, count: usize) -> bool {
        let Some(list) = self.lists.get_mut(slot) else {
            return false;
        };
        if !list.is_sized && list.items.is_empty() && slot.kind != Kind::Operand {
            list.items.resize_with(count, Item::default);
            (list.is_sized, self.has_changed) = (true, true);
        }
        let found = list.items.len();
        if list.is_sized && found != count && self.is_trusted {
            let (name, part) = (self.definition.name(), described(self.definition, slot));
            let message = format!(
                "`{name}` needs {} for {part}, found {found}",
                counted(count, "value")
            );
            self.verifier_fault.get_or_insert(Diagnostic::error(
                Code::Count,
                self.op.name.range(),
                message,
            ));
        }
        self.lists.whole(slot).is_some() && found == count
    }

    fn make_same(&mut self, slots: &[Slot]) {
        if !slots
            .iter()
            .all(|slot| self.arity(*slot) == Arity::Variadic)
        {
            if let Some(typed) = slots.iter().find_map(|slot| self.first_type(*slot)) {
                for &slot in slots {
                    (0..self.lists.items(slot).len())
                        .for_each(|index| self.unify(slot, index, &typed));
                }
            }
            return;
        }
        let Some(count) = slots
            .iter()
            .find_map(|slot| Some(self.lists.whole(*slot)?.len()))
        else {
            return;
        };
        let fitting: Vec<_> = slots
            .iter()
            .copied()
            .filter(|slot| self.make_sized(*slot, count))
            .collect();
        for index in 0..count {
            if let Some(typed) = fitting
                .iter()
                .find_map(|slot| self.lists.items(*slot)[index].typed.clone())
            {
                fitting
                    .iter()
                    .for_each(|slot| self.unify(*slot, index, &typed));
            }
        }
    }

    /// A size that one type leaves open may be known in another, unless a format infers the type.
    fn make_uniform(&mut self, kinds: &[Kind]) {
        let signature = self.definition.signature();
        let slots = || kinds.iter().flat_map(|kind| signature.slots(*kind));
        let Some(typed) = slots()
            .find_map(|slot| self.first_type(slot))
            .or_else(|| self.any_operands_type())
        else {
            return;
        };
        let is_scalar = typed.ty.is_builtin() && typed.ty.shaped().is_none();
        for slot in slots() {
            let is_inferred = self.op.form == Form::Format && !self.notes.has_open_type(slot);
            for index in 0..self.lists.items(slot).len() {
                match self.lists.items(slot)[index].ty() {
                    None if is_inferred || is_scalar => self.unify(slot, index, &typed),
                    Some(ty) if *ty != typed.ty && compatible(ty, &typed.ty) == Answer::No => {
                        self.conflict(slot, index, &typed)
                    }
                    _ => {}
                }
            }
        }
    }

    /// Where C++ decides the order of the operands.
    fn any_operands_type(&self) -> Option<Typed> {
        let is_plain = self.op.form == Form::Opaque && self.op.regions.is_empty();
        if !is_plain {
            return None;
        }
        let mut uses = self.data.uses_in(self.id).iter();
        let (operand, typed) = uses.find_map(|it| Some((it, self.data.type_of(it)?)))?;
        Some(Typed {
            origin: operand.span,
            is_written: false,
            is_trusted: false,
            ..typed.clone()
        })
    }

    fn evaluate(&mut self, value: &Snippet) -> Val {
        let parts = Parts {
            data: self.data,
            op: self.id,
            definition: self.definition,
            notes: self.notes,
            lists: self.lists,
        };
        evaluate(value, self.store, Some(parts), None)
    }

    fn compute(&mut self, target: Slot, value: &Snippet) {
        if self
            .lists
            .whole(target)
            .is_some_and(|items| items.is_empty())
            && self.arity(target) == Arity::Optional
        {
            return;
        }
        let ty = match self.evaluate(value) {
            Val::Type(ty) => ty,
            Val::Attr(attribute) if attribute.ty().is_some() => {
                attribute.ty().cloned().expect("it has one")
            }
            Val::List(items) if self.make_sized(target, items.len()) => {
                for (index, ty) in items
                    .iter()
                    .enumerate()
                    .filter_map(|(index, it)| Some((index, it.ty()?)))
                {
                    self.unify(target, index, &self.derived(ty));
                }
                return;
            }
            _ => return,
        };
        let typed = self.derived(&ty);
        (0..self.lists.items(target).len()).for_each(|index| self.unify(target, index, &typed));
    }

    fn fill(&mut self, slot: Slot, ty: &Ty) {
        let typed = self.derived(ty);
        for item in self
            .lists
            .get_mut(slot)
            .into_iter()
            .flat_map(|list| &mut list.items)
        {
            self.has_changed |= item.typed.is_none();
            item.typed.get_or_insert_with(|| typed.clone());
        }
    }

    fn lacks_types(&self, slot: Slot) -> bool {
        self.lists
            .items(slot)
            .iter()
            .any(|item| item.typed.is_none())
    }

    pub fn fill_in_built_types(&mut self) {
        let (signature, is_format) = (self.definition.signature(), self.op.form == Form::Format);
        for rule in &self.definition.details.rules {
            if let Rule::Computed {
                target,
                value,
                is_default: true,
            } = rule
                && is_format
                && self
                    .lists
                    .items(*target)
                    .iter()
                    .all(|item| item.typed.is_none())
            {
                self.compute(*target, value);
            }
        }
        for slot in signature
            .slots(Kind::Operand)
            .chain(signature.slots(Kind::Result))
        {
            let details = &signature.part(slot).details;
            let Some(builder) = details.builder.as_ref().filter(|_| self.lacks_types(slot)) else {
                continue;
            };
            let is_inferred = || {
                self.definition.assembly_format().is_some() && !self.definition.writes_type_of(slot)
            };
            if details.has_one_type
                || (is_format && !self.notes.has_open_type(slot) && is_inferred())
            {
                let made = self
                    .built
                    .entry((self.op.kind, slot))
                    .or_insert_with(|| built_type(builder, self.store));
                made.clone().into_iter().for_each(|ty| self.fill(slot, &ty));
            }
        }
    }
}
