//! The type that a stretch of an operation's text stands for.

use std::ops::Range;

use mlir_dialects::{Arity, Definition, Snippet, Spelling, Target, Types};
use tree_sitter_mlir::ir::Answer;

use crate::eval::evaluate;
use crate::types::{Store, Ty};

/// A format leaves out the name of a type whose class it knows.
pub fn written_type(
    store: &mut Store<'_>,
    place: &Types<'_>,
    range: Range<usize>,
    definition: Option<&Definition>,
) -> Ty {
    let part = match (place, definition) {
        (Types::Next(Target::Part(slot)), Some(definition)) => definition.signature().part(*slot),
        _ => return store.ty(range),
    };
    let details = &part.details;
    match (store.source()[range.start], &details.prefix) {
        (b'<', Some(name)) => store.ty_with_name(name, range),
        (b'!', _) => store.ty(range),
        _ if details.spelling == Spelling::Full || part.arity() != Arity::Single => store.ty(range),
        _ if part
            .name()
            .zip(definition)
            .is_some_and(|(name, it)| it.qualifies(name)) =>
        {
            store.ty(range)
        }
        (_, Some(_)) => store.unknown.clone(),
        // The class may have a parser that makes a type of its own from `i32`.
        (_, None) => {
            let faults = std::mem::take(&mut store.faults);
            let ty = store.ty(range);
            store.faults = faults;
            let holds = |it: &Snippet| {
                evaluate(it, store, None, Some(ty.clone().into())).truth() == Answer::Yes
            };
            if details.predicate.as_deref().is_none_or(holds) {
                ty
            } else {
                store.unknown.clone()
            }
        }
    }
}
