//! The generic form states every type, with or without a definition.

use tree_sitter_mlir::Diagnostic;

use super::{Solution, result_count_fault, type_count_fault};
use crate::data::{Data, OpId, Typed};
use crate::notes::{Notes, Written};
use crate::types::{Ty, TyKind};

pub fn written_signature(notes: Notes<'_>) -> Option<(&Written<'_>, [&[Ty]; 2])> {
    notes
        .written
        .iter()
        .find_map(|written| match written.ty.kind() {
            TyKind::Function(inputs, outputs) => Some((written, [&inputs[..], outputs])),
            _ => None,
        })
}

pub fn part_of(whole: &Written<'_>, ty: &Ty) -> Typed {
    Typed {
        ty: ty.clone(),
        origin: whole.span,
        is_written: false,
        is_trusted: true,
    }
}

/// The types that an operation's signature gives, or why it cannot have that one. `None` if its
/// signature cannot be read.
pub fn stated_types(
    data: &Data,
    id: OpId,
    notes: Notes<'_>,
) -> Option<Result<Solution, Diagnostic>> {
    let (whole, [inputs, outputs]) = written_signature(notes)?;
    let (uses, results) = (data.ops[id].uses, data.ops[id].results);
    if uses.len() != inputs.len() {
        return Some(Err(type_count_fault(
            uses.len(),
            inputs.len(),
            whole.span.range(),
        )));
    }
    if !results.is_empty() && results.len() != outputs.len() {
        return Some(Err(result_count_fault(data, id, outputs.len())));
    }
    let typed = |types: &[Ty]| types.iter().map(|ty| Some(part_of(whole, ty))).collect();
    Some(Ok(Solution {
        uses: typed(inputs),
        results: typed(&outputs[..results.len()]),
        ..Solution::default()
    }))
}
