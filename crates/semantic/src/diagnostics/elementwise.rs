//! The operands and results of an elementwise operation are not shaped alike.

use mlir_dialects::{Kind, Traits};
use tree_sitter_mlir::Diagnostic;
use tree_sitter_mlir::ir::Answer;

use super::requirement;
use crate::parts::{Item, Parts};
use crate::types::{Container, Ty, compatible_shapes};

pub fn check(parts: Parts<'_>) -> Option<Diagnostic> {
    if !parts.definition.has(Traits::ELEMENTWISE) || requirement::rests_on_a_guess(parts) {
        return None;
    }
    Some(requirement::fault(parts, problem(parts)?))
}

fn is_mapped(ty: &Ty) -> bool {
    ty.shaped()
        .is_some_and(|it| it.container != Container::MemRef)
}

fn problem(parts: Parts<'_>) -> Option<&'static str> {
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

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_vector_from_a_scalar() {
        assert_faults(
            "
            func.func @f(%x: i8) {
              %y = arith.extsi %x : i8 to vector<4xi32>
              //   ^^^^^^^^^^^ error[constraint]: `arith.extsi`
              return
            }
            ",
        );
    }
}
