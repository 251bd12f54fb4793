//! Each use against the type of its value.

use mlir_source::{Code, Diagnostic};
use tree_sitter_mlir::internal::Answer;

use crate::data::Data;

pub fn check(data: &Data, source: &[u8], faults: &mut Vec<Diagnostic>) {
    for operand in &data.uses {
        let (Some(value), Some(stated)) = (operand.value.map(|id| data.value(id)), &operand.typed)
        else {
            continue;
        };
        let Some(actual) = value
            .typed
            .as_ref()
            .filter(|it| it.is_trusted && stated.is_trusted)
        else {
            continue;
        };
        if stated.ty.is_same_as(&actual.ty) != Answer::No
            || !data.damage.is_sound(operand.span.start as usize)
        {
            continue;
        }
        let name = String::from_utf8_lossy(&source[operand.span.range()]);
        let message = format!(
            "`{name}` has the type `{}`, but is used as `{}`",
            actual.ty, stated.ty
        );
        let mut fault = Diagnostic::error(Code::TypeMismatch, operand.span.range(), message)
            .with_related(value.span.range(), "it is defined here");
        if !data
            .op_at(value.span.start as usize)
            .is_some_and(|op| data.op(op).span.contains(actual.origin.start as usize))
        {
            fault = fault.with_related(actual.origin.range(), "its type follows from this");
        }
        faults.push(fault);
    }
}
