//! Whether a value could be given for an operand.

use mlir_dialects::{Dialects, Part};
use tree_sitter_mlir::ir::Answer;

use crate::eval::{built_type, evaluate};
use crate::types::{Store, Ty};

/// Whether the constraint of `part` allows `ty`.
pub fn accepts(part: &Part, ty: &Ty, dialects: &Dialects) -> Answer {
    let (details, mut store) = (&part.details, Store::new(&[], dialects));
    let built = (details.builder.as_ref()).and_then(|builder| built_type(builder, &mut store));
    match (built, &details.predicate) {
        (Some(built), _) if built.text() == ty.text() => Answer::Yes,
        (Some(_), _) if details.has_one_type => Answer::No,
        (_, Some(test)) => evaluate(test, &mut store, None, Some(ty.clone().into())).truth(),
        _ => Answer::Unknown,
    }
}

/// The type that `text` spells, which has no alias. It is `None` if some of it cannot be read.
pub fn read_type(text: &[u8], dialects: &Dialects) -> Option<Ty> {
    let ty = Store::new(text, dialects).ty(0..text.len());
    ty.is_known().then_some(ty)
}
