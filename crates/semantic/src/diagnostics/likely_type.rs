//! An operation with no definition ends in a function type that does not fit its values. That type is
//! only likely its signature, so these are warnings.

use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{Data, OpId, Owner, UseData, ValueId};
use crate::types::{Ty, TyKind};

pub fn check(data: &Data, source: &[u8], faults: &mut Vec<Diagnostic>) {
    if data.likely_signatures.is_empty() {
        return;
    }
    for operand in &data.uses {
        faults.extend(check_use(data, source, operand).map(|it| it.certain_if(false)));
    }
}

fn check_use(data: &Data, source: &[u8], operand: &UseData) -> Option<Diagnostic> {
    let value = operand.value?;
    let (actual, wanted) = match (likely_type(data, value), signature(data, operand.op)) {
        (Some(likely), Some([inputs, _])) => (likely, inputs),
        (Some(likely), None) => {
            let stated = operand.typed.as_ref()?.trusted()?;
            (likely, std::slice::from_ref(stated))
        }
        (None, Some([inputs, _])) => (data.values[value].typed.as_ref()?.trusted()?, inputs),
        (None, None) => return None,
    };
    // Operands need not be written in the order of their types, so any of those will do. And where a
    // function is wanted, the `() -> i32` of a constant was the value's own type.
    let may_fit =
        |ty: &Ty| ty.is_same_as(actual) != Answer::No || matches!(ty.kind(), TyKind::Function(..));
    if wanted.iter().any(may_fit) {
        return None;
    }
    let name = String::from_utf8_lossy(&source[operand.span.range()]);
    let message = match wanted {
        [only] => format!("`{name}` seems to have the type `{actual}`, but is used as `{only}`"),
        _ => format!(
            "`{name}` seems to have the type `{actual}`, which this operation does not list"
        ),
    };
    let fault = Diagnostic::error(Code::TypeMismatch, operand.span.range(), message);
    Some(fault.with_related(data.span_of(value).range(), "it is defined here"))
}

fn signature(data: &Data, op: OpId) -> Option<[&[Ty]; 2]> {
    match data.likely_signatures.get(&op)?.kind() {
        TyKind::Function(inputs, outputs) => Some([inputs, outputs]),
        _ => None,
    }
}

fn likely_type(data: &Data, value: ValueId) -> Option<&Ty> {
    let Owner::Result(op) = data.values[value].owner else {
        return None;
    };
    let [_, outputs] = signature(data, op)?;
    outputs.get(value.index() - data.ops[op].results.range().start)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_signature_against_the_values_around_it() {
        assert_faults(
            "
            func.func @f(%x: f32, %i: index) {
              %a = reef.unknown %x[%i] : (index, f32) -> i32
              %b = arith.negf %a : f32
              //              ^^ warning[type-mismatch]: seems to have the type `i32`, but is used as `f32`
              %c = reef.unknown %x, %a : (f64, i32) -> i32
              //                ^^ warning[type-mismatch]: `f32`, which this operation does not list
              return
            }
            ",
        );
    }

    #[test]
    fn the_type_of_a_function_constant_is_no_signature() {
        assert_faults(
            r#"
            %f = reef.address @f : () -> i32
            "t.use"(%f) : (() -> i32) -> ()
            "#,
        );
    }
}
