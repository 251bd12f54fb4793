//! The conditions that a definition sets on types.

use mlir_dialects::internal::{Kind, Traits};
use mlir_source::{Code, Diagnostic};
use tree_sitter_mlir::internal::Answer;

use super::Verifier;
use crate::eval::evaluate;
use crate::parts::{Item, Parts, described};
use crate::types::{Container, Store, Ty, compatible_shapes};

fn trusted_type(item: &Item) -> Option<&Ty> {
    item.typed
        .as_ref()
        .filter(|it| it.is_trusted)
        .map(|it| &it.ty)
}

fn all_items<'a>(parts: Parts<'a>) -> impl Iterator<Item = &'a Item> {
    let lists = [Kind::Operand, Kind::Result]
        .into_iter()
        .flat_map(move |kind| parts.lists.of_kind(kind));
    lists.flat_map(|list| &list.items)
}

impl Verifier {
    pub(super) fn check_constraints(&mut self, parts: Parts<'_>, store: &mut Store<'_>) {
        let signature = parts.definition.signature();
        for slot in signature
            .slots(Kind::Operand)
            .chain(signature.slots(Kind::Result))
        {
            let part = signature.part(slot);
            let Some(predicate) = &part.details.predicate else {
                continue;
            };
            for item in parts.lists.items(slot) {
                if let Some(typed) = item.typed.as_ref().filter(|it| it.is_trusted)
                    && self.fails(
                        predicate,
                        typed.ty.address(),
                        || typed.ty.clone().into(),
                        store,
                    )
                {
                    let place = if typed.is_written {
                        Some(typed.origin)
                    } else {
                        item.span
                    };
                    let place = place.map_or(parts.name_range(), |span| span.range());
                    let wanted = match part.constraint() {
                        "" => "of another type",
                        words => words.strip_prefix("variadic of ").unwrap_or(words),
                    };
                    let (name, part) = (parts.definition.name(), described(parts.definition, slot));
                    let message =
                        format!("{part} of `{name}` must be {wanted}, found `{}`", typed.ty);
                    return self
                        .faults
                        .push(Diagnostic::error(Code::Constraint, place, message));
                }
            }
        }
    }

    pub(super) fn check_requirements(&mut self, parts: Parts<'_>, store: &mut Store<'_>) {
        if all_items(parts).any(|item| item.typed.as_ref().is_some_and(|it| !it.is_trusted)) {
            return;
        }
        let mut requirements = parts.definition.details.requirements.iter();
        let failed =
            requirements.find(|it| evaluate(&it.condition, store, Some(parts), None).is_false());
        let Some(problem) = failed
            .map(|it| &*it.message)
            .or_else(|| elementwise_problem(parts))
        else {
            return;
        };
        let mut types = Vec::new();
        for ty in all_items(parts)
            .filter_map(trusted_type)
            .take(MAX_LISTED_TYPES)
        {
            let quoted = format!("`{ty}`");
            types.extend((!types.contains(&quoted)).then_some(quoted));
        }
        let found = if types.is_empty() {
            String::new()
        } else {
            format!(" (it has {})", types.join(", "))
        };
        let message = format!("`{}`: {problem}{found}", parts.definition.name());
        self.faults.push(Diagnostic::error(
            Code::Constraint,
            parts.name_range(),
            message,
        ));
    }
}

const MAX_LISTED_TYPES: usize = 6;

fn is_mapped(ty: &Ty) -> bool {
    ty.shaped()
        .is_some_and(|it| it.container != Container::MemRef)
}

fn elementwise_problem(parts: Parts<'_>) -> Option<&'static str> {
    if !parts.definition.has(Traits::ELEMENTWISE) {
        return None;
    }
    let (operands, results) = (
        parts.lists.flat(Kind::Operand)?,
        parts.lists.flat(Kind::Result)?,
    );
    if !operands
        .clone()
        .chain(results.clone())
        .all(|item| item.ty().is_some_and(Ty::is_builtin))
    {
        return None;
    }
    let (operands, results) = (operands.filter_map(Item::ty), results.filter_map(Item::ty));
    let Some(first) = operands.clone().find(|ty| is_mapped(ty)) else {
        return results
            .clone()
            .any(is_mapped)
            .then_some("a vector or a tensor result needs such an operand");
    };
    if !results.clone().all(is_mapped) {
        return Some("with a vector or a tensor operand, every result must be one too");
    }
    let sort = |ty: &Ty| ty.shaped().map(|it| (it.container, it.shape.is_some()));
    let differs = |ty: &Ty| {
        is_mapped(ty) && (sort(ty) != sort(first) || compatible_shapes(ty, first) == Answer::No)
    };
    operands
        .chain(results)
        .any(differs)
        .then_some("its vectors or tensors must all have the same shape")
}
