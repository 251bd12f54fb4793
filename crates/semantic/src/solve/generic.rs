//! The generic form states every type, with or without a definition.

use super::{result_count_fault, type_count_fault};
use crate::data::{Data, Id, Typed};
use crate::notes::{Note, Written};
use crate::types::{Ty, TyKind};

pub fn written_signature<'a>(notes: &'a [Note<'a>]) -> Option<(&'a Written<'a>, [&'a [Ty]; 2])> {
    notes.iter().find_map(|note| match note {
        Note::Written(written) => match written.ty.kind() {
            TyKind::Function(inputs, outputs) => Some((written, [&inputs[..], outputs])),
            _ => None,
        },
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

/// Returns whether there is a type for each operand and result.
pub fn apply(data: &mut Data, id: Id, notes: &[Note<'_>]) -> bool {
    let Some((whole, [inputs, outputs])) = written_signature(notes) else {
        return false;
    };
    let (uses, results) = (data.op(id).uses, data.op(id).results);
    let fault = if uses.len() != inputs.len() {
        type_count_fault(uses.len(), inputs.len(), whole.span.range())
    } else if results.len() != 0 && results.len() != outputs.len() {
        result_count_fault(data, id, outputs.len())
    } else {
        let uses = data.uses[uses.range()]
            .iter_mut()
            .map(|it| &mut it.typed)
            .zip(inputs);
        let results = data.values[results.range()]
            .iter_mut()
            .map(|it| &mut it.typed)
            .zip(outputs);
        uses.chain(results)
            .for_each(|(typed, ty)| *typed = Some(part_of(whole, ty)));
        return true;
    };
    data.parser_faults.certain.push(fault);
    data.ops[id as usize].is_trusted = false;
    false
}
