//! Reading and writing at indices.

use mlir_dialects::Kind;
use tree_sitter_mlir::Diagnostic;
use tree_sitter_mlir::ir::Span;

use super::subject::Subject;
use crate::types::Container;

/// There is one of the part `indices` for each dimension of the operand `container`.
pub fn one_index_each(op: Subject<'_>, container: &str) -> Option<Diagnostic> {
    let container = op.operand(container)?;
    let (indices, rank) = (op.items("indices")?, container.rank()?);
    if indices.len() == rank {
        return None;
    }
    let ends = (indices.first().and_then(|it| it.span)).zip(indices.last().and_then(|it| it.span));
    let span = ends.map_or(op.name_span(), |(first, last)| Span {
        start: first.start,
        end: last.end,
    });
    let noun = if rank == 1 { "index" } else { "indices" };
    op.fault(
        span,
        format!("{rank} {noun} for `{}`", container.ty),
        indices.len(),
    )
}

/// A vector that is loaded or stored has the scalars that the operand `memory` holds.
pub fn same_elements(op: Subject<'_>, memory: &str) -> Option<Diagnostic> {
    let memory = op.operand(memory)?;
    let has_result = !op.parts.lists.of_kind(Kind::Result).is_empty();
    let vector = if has_result {
        op.result()?
    } else {
        op.operand("valueToStore").or(op.operand("value"))?
    };
    if memory.element().shaped().is_some() || vector.ty.shaped()?.container != Container::Vector {
        return None;
    }
    op.expect_element(vector, memory)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn one_index_too_many() {
        assert_faults(
            "
            func.func @f(%m: memref<8xf32>, %i: index) {
              %v = memref.load %m[%i, %i] : memref<8xf32>
              //                  ^^^^^^ error[constraint]: expected 1 index for `memref<8xf32>`, found 2
              return
            }
            ",
        );
    }
}
