//! The `tensor` dialect.

use tree_sitter_mlir::Diagnostic;

use super::sizes::{differ, fixed};
use super::subject::{Subject, integer};
use super::{access, reshape, slice};

pub fn check(op: Subject<'_>, mnemonic: &str) -> Option<Diagnostic> {
    match mnemonic {
        "collapse_shape" => reshape::check(op, false),
        "concat" => concat(op),
        "expand_shape" => reshape::check(op, true),
        "extract" => access::one_index_each(op, "tensor"),
        "extract_slice" => slice::check(op, op.operand("source")?, op.result()?),
        "insert" => access::one_index_each(op, "dest"),
        "insert_slice" | "parallel_insert_slice" => {
            slice::check(op, op.operand("dest")?, op.operand("source")?)
        }
        "pad" => pad(op),
        "reshape" => reshape_by_operand(op),
        _ => None,
    }
}

fn pad(op: Subject<'_>) -> Option<Diagnostic> {
    let (source, result) = (op.operand("source")?, op.result()?);
    let (low, high) = (
        op.mixed("static_low", "low")?,
        op.mixed("static_high", "high")?,
    );
    if let Some(fault) = op.expect_rank(result, source.rank()?, "that of its source") {
        return Some(fault);
    }
    (0..source.rank()?).find_map(|position| {
        let (size, found) = (fixed(source.shape()?[position])?, result.shape()?[position]);
        let (low, high) = ((*low.items.get(position)?)?, (*high.items.get(position)?)?);
        let padded = size.checked_add(low)?.checked_add(high)?;
        if !differ(Some(padded), fixed(found)) {
            return None;
        }
        let expected =
            format!("{padded} in dimension {position}, which is {low} + {size} + {high}");
        op.fault(result.span, expected, found)
    })
}

fn concat(op: Subject<'_>) -> Option<Diagnostic> {
    let (inputs, result) = (op.operands("inputs")?, op.result()?);
    let along = usize::try_from(integer(&op.attribute("dim")?.value)?).ok()?;
    let mut sizes: Vec<_> = result.shape()?.iter().map(|it| fixed(*it)).collect();
    let mut total = Some(0_i64);
    for &input in &inputs {
        let misfit = op.expect_rank(input, sizes.len(), "that of its result");
        if let Some(fault) = misfit.or_else(|| op.expect_element(input, result)) {
            return Some(fault);
        }
        for (position, &size) in input.shape()?.iter().enumerate() {
            if position == along {
                total = total.zip(fixed(size)).and_then(|(a, b)| a.checked_add(b));
            } else if differ(sizes[position], fixed(size)) {
                let expected = format!(
                    "{} in dimension {position}, as in the others",
                    sizes[position]?
                );
                return op.fault(input.span, expected, size);
            } else {
                sizes[position] = sizes[position].or(fixed(size));
            }
        }
    }
    let (total, found) = (total?, (*sizes.get(along)?)?);
    let expected = format!("{total} in dimension {along}, the sum over its operands");
    op.fault(result.span, expected, found)
        .filter(|_| total != found)
}

/// Also that of `memref`.
pub fn reshape_by_operand(op: Subject<'_>) -> Option<Diagnostic> {
    let (source, result) = (op.operand("source")?, op.result()?);
    op.expect_element(result, source).or_else(|| {
        let rank = fixed(*op.operand("shape")?.shape()?.first()?)?;
        op.expect_rank(result, rank.try_into().ok()?, "the length of its shape")
    })
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn padding_adds_up() {
        assert_faults(
            "
            func.func @f(%t: tensor<4xf32>, %x: f32) {
              %p = tensor.pad %t low[1] high[2] {
              ^bb0(%i: index):
                tensor.yield %x : f32
              } : tensor<4xf32> to tensor<8xf32>
              //                   ^^^^^^^^^^^^^ error[constraint]: expected 7 in dimension 0
              return
            }
            ",
        );
    }
}
