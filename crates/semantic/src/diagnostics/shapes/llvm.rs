//! The `llvm` dialect.

use tree_sitter_mlir::{Diagnostic, counted};

use super::sizes::fixed;
use super::subject::{Subject, Value};
use crate::types::{AttrKind, Ty, TyKind};

pub fn check(op: Subject<'_>, mnemonic: &str) -> Option<Diagnostic> {
    match mnemonic {
        "add" | "and" | "ashr" | "icmp" | "lshr" | "mul" | "or" | "sdiv" | "shl" | "srem"
        | "sub" | "udiv" | "urem" | "xor" => {
            let value = op.nth_operand(0).filter(|it| is_float(it.element()))?;
            op.fault(value.span, "integers", format!("`{}`", value.ty))
        }
        "fadd" | "fcmp" | "fdiv" | "fmul" | "fneg" | "frem" | "fsub" => {
            let value = op.nth_operand(0).filter(|it| is_integer(it.element()))?;
            op.fault(value.span, "floats", format!("`{}`", value.ty))
        }
        "mlir.constant" => constant(op),
        _ => None,
    }
}

fn is_float(ty: &Ty) -> bool {
    matches!(ty.kind(), TyKind::Float(_))
}

fn is_integer(ty: &Ty) -> bool {
    matches!(ty.kind(), TyKind::Integer(..))
}

fn element_count(value: Value<'_>) -> Option<usize> {
    let count = (value.shape()?.iter()).try_fold(1_i64, |count, it| count.checked_mul(fixed(*it)?));
    count?.try_into().ok()
}

fn constant(op: Subject<'_>) -> Option<Diagnostic> {
    let (attribute, result) = (op.attribute("value")?, op.result()?);
    if !matches!(attribute.value.kind(), AttrKind::Elements(_)) {
        return None;
    }
    let (ty, span) = (attribute.value.ty()?, attribute.span);
    let (wanted, found) = (element_count(result)?, element_count(Value { ty, span })?);
    let expected = format!("{} for `{}`", counted(wanted, "element"), result.ty);
    op.fault(span, expected, found).filter(|_| wanted != found)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn floats_for_integers() {
        assert_faults(
            "
            func.func @f(%x: f32) {
              %y = llvm.add %x, %x : f32
              //                     ^^^ error[constraint]: expected integers
              return
            }
            ",
        );
    }
}
