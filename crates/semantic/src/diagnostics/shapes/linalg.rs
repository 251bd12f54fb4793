//! The `linalg` dialect.

use tree_sitter_mlir::Diagnostic;
use tree_sitter_mlir::ir::Answer;

use super::sizes::{picked, without};
use super::subject::{Subject, or_fault};
use super::{linalg_loops, linalg_pack};
use crate::types::{Store, TyKind};

pub fn check(op: Subject<'_>, mnemonic: &str, store: &mut Store<'_>) -> Option<Diagnostic> {
    let own = match mnemonic {
        "broadcast" => return broadcast(op),
        "map" => return map(op),
        "pack" => return linalg_pack::check(op, op.operand("source")?, op.operand("dest")?, true),
        "reduce" => return reduce(op),
        "transpose" => return transpose(op),
        "unpack" => {
            return linalg_pack::check(op, op.operand("dest")?, op.operand("source")?, false);
        }
        "ceil" | "erf" | "exp" | "floor" | "log" | "powf" | "round" | "rsqrt" | "sqrt" | "tanh" => {
            needs_floats(op)
        }
        "fill" => fill(op),
        _ => None,
    };
    own.or_else(|| linalg_loops::check(op, mnemonic, store))
}

fn needs_floats(op: Subject<'_>) -> Option<Diagnostic> {
    let input = op.nth_operand(0)?;
    // The generic form spells out a body, which may convert them.
    if op.is_generic() || !matches!(input.element().kind(), TyKind::Integer(..)) {
        return None;
    }
    op.fault(input.span, "floats", format!("`{}`", input.ty))
}

fn fill(op: Subject<'_>) -> Option<Diagnostic> {
    let (value, output) = (op.operand("inputs")?, op.operand("outputs")?);
    if value.ty.shaped().is_some() || value.ty.is_same_as(output.element()) != Answer::No {
        return None;
    }
    op.recent(
        op.expect_element(value, output),
        "linalg.matmul_transpose_a",
    )
}

fn transpose(op: Subject<'_>) -> Option<Diagnostic> {
    let (input, init) = (op.operand("input")?, op.operand("init")?);
    let order = or_fault!(op.permutation(&op.numbers("permutation")?, input.rank()?));
    op.expect_shape(init, &picked(input.shape()?, &order), "its input permuted")
}

fn broadcast(op: Subject<'_>) -> Option<Diagnostic> {
    let (input, init) = (op.operand("input")?, op.operand("init")?);
    let added = or_fault!(op.positions(&op.numbers("dimensions")?, init.rank()?));
    let why = "its output without the dimensions that are added";
    op.expect_shape(input, &without(init.shape()?, &added), why)
}

fn reduce(op: Subject<'_>) -> Option<Diagnostic> {
    let (inputs, inits) = (op.operands("inputs")?, op.operands("inits")?);
    let shape = inputs.first()?.shape()?;
    let reduced = or_fault!(op.positions(&op.numbers("dimensions")?, shape.len()));
    let (rest, why) = (
        without(shape, &reduced),
        "its input without the dimensions that are reduced",
    );
    (inputs
        .iter()
        .find_map(|it| op.expect_shape(*it, shape, "as its first input has")))
    .or_else(|| inits.iter().find_map(|it| op.expect_shape(*it, &rest, why)))
}

fn map(op: Subject<'_>) -> Option<Diagnostic> {
    let shape = op.operand("init")?.shape()?;
    let mut inputs = op.operands("inputs")?.into_iter();
    inputs.find_map(|it| op.expect_shape(it, shape, "as its output has"))
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_transposition_permutes_the_shape() {
        assert_faults(
            "
            func.func @f(%a: memref<2x3xf32>, %b: memref<3x2xf32>) {
              linalg.transpose ins(%a : memref<2x3xf32>) outs(%b : memref<3x2xf32>) permutation = [1, 0]
              linalg.transpose ins(%a : memref<2x3xf32>) outs(%b : memref<3x2xf32>) permutation = [0, 1]
              //                                                   ^^^^^^^^^^^^^^^ error[constraint]: expected 2x3
              linalg.transpose ins(%a : memref<2x3xf32>) outs(%b : memref<3x2xf32>) permutation = [1, 1]
              //                                                                                  ^^^^^^ error[constraint]: a permutation
              return
            }
            ",
        );
    }
}
