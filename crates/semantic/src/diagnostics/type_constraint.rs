//! An operand or a result has a type that its constraint does not allow.

use mlir_dialects::{Kind, Slot};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{KindId, Typed};
use crate::eval::evaluate;
use crate::parts::{Item, Parts, described};
use crate::types::Store;

/// Whether a part refuses the type with this number.
pub type Verdicts = FxHashMap<(KindId, Slot, u32), bool>;

pub fn check(
    parts: Parts<'_>,
    store: &mut Store<'_>,
    verdicts: &mut Verdicts,
) -> Option<Diagnostic> {
    let (signature, kind) = (parts.definition.signature(), parts.data.ops[parts.op].kind);
    for slot in signature
        .slots(Kind::Operand)
        .chain(signature.slots(Kind::Result))
    {
        let Some(predicate) = &signature.part(slot).details.predicate else {
            continue;
        };
        for item in parts.lists.items(slot) {
            let Some(typed) = item.typed.as_ref().filter(|it| it.is_trusted) else {
                continue;
            };
            let refuses =
                || evaluate(predicate, store, None, Some(typed.ty.clone().into())).is_false();
            if *verdicts
                .entry((kind, slot, typed.ty.number()))
                .or_insert_with(refuses)
            {
                return Some(fault(parts, slot, item, typed));
            }
        }
    }
    None
}

fn fault(parts: Parts<'_>, slot: Slot, item: &Item, typed: &Typed) -> Diagnostic {
    let place = if typed.is_written {
        Some(typed.origin)
    } else {
        item.span
    };
    let wanted = match parts.definition.signature().part(slot).constraint() {
        "" => "of another type",
        words => words.strip_prefix("variadic of ").unwrap_or(words),
    };
    let (name, part) = (parts.definition.name(), described(parts.definition, slot));
    let message = format!("{part} of `{name}` must be {wanted}, found `{}`", typed.ty);
    Diagnostic::error(
        Code::Constraint,
        place.map_or(parts.name_range(), |it| it.range()),
        message,
    )
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn floats_for_integers() {
        assert_faults(
            "
            %x = arith.constant 1.0 : f32
            %y = reef.mix %x, %x : f32
            //                     ^^^ error[constraint]: must be an integer, found `f32`
            ",
        );
    }
}
