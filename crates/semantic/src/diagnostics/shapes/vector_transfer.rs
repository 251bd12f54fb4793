//! The operations that move vectors from and to memory.

use tree_sitter_mlir::{Diagnostic, counted};

use super::access;
use super::affine_map::AffineMap;
use super::subject::{Subject, Value};
use crate::types::AttrKind;

/// `load`, `store` and their masked forms.
pub fn plain(op: Subject<'_>, vector: Value<'_>) -> Option<Diagnostic> {
    let misfit = access::one_index_each(op, "base").or_else(|| access::same_elements(op, "base"));
    misfit.or_else(|| {
        let mask = op
            .operand("mask")
            .filter(|it| it.rank() == Some(1) && vector.rank() == Some(1))?;
        op.expect_shape(mask, vector.shape()?, "the shape of its vector")
    })
}

/// `load` and `store` take no more dimensions than the memory has.
pub fn within_rank(op: Subject<'_>, vector: Value<'_>) -> Option<Diagnostic> {
    let base = op
        .operand("base")
        .filter(|it| it.element().shaped().is_none())?;
    if vector.rank()? <= base.rank()? {
        return None;
    }
    let expected = format!("at most the rank of `{}`", base.ty);
    op.recent(
        op.fault(vector.span, expected, format!("`{}`", vector.ty)),
        "vector.splat",
    )
}

/// `transfer_read` and `transfer_write`.
pub fn transfer(op: Subject<'_>, vector: Value<'_>) -> Option<Diagnostic> {
    let name = if op.items("base").is_some() {
        "base"
    } else {
        "source"
    };
    if let Some(fault) = access::one_index_each(op, name) {
        return Some(fault);
    }
    let base = op
        .operand(name)
        .filter(|it| it.element().is_builtin() && it.element().shaped().is_none())?;
    let rank = vector.rank()?;
    if let Some(bounds) = op.attribute("in_bounds")
        && let AttrKind::Array(flags) = bounds.value.kind()
        && flags.len() != rank
    {
        return op.fault(
            bounds.span,
            format!("{} for `{}`", counted(rank, "flag"), vector.ty),
            flags.len(),
        );
    }
    if op.lacks("permutation_map") {
        // A vector of one element may stand for a memory of rank 0.
        if rank > base.rank()?.max(1) {
            let expected = format!("a `permutation_map`, or at most the rank of `{}`", base.ty);
            return op.fault(vector.span, expected, format!("`{}`", vector.ty));
        }
        let mask = op
            .operand("mask")
            .filter(|_| rank > 0 && base.rank() > Some(0))?;
        return op.expect_shape(mask, vector.shape()?, "the shape of its vector");
    }
    let attribute = op.attribute("permutation_map")?;
    let map = AffineMap::of(&attribute.value)?;
    if map.symbols == 0 && map.dimensions != base.rank()? {
        let expected = format!(
            "a map of {} for `{}`",
            counted(base.rank()?, "dimension"),
            base.ty
        );
        return op.fault(attribute.span, expected, map.dimensions);
    }
    if map.results.len() != rank {
        let expected = format!("a map with {} for `{}`", counted(rank, "result"), vector.ty);
        return op.fault(attribute.span, expected, map.results.len());
    }
    None
}

/// `gather` and `scatter`.
pub fn scattered(op: Subject<'_>, vector: Value<'_>) -> Option<Diagnostic> {
    let (base, offsets) = (op.operand("base")?, op.items("offsets"));
    if let Some(offsets) = offsets.filter(|it| Some(it.len()) != base.rank()) {
        let expected = format!("{} for `{}`", counted(base.rank()?, "offset"), base.ty);
        return op.fault(op.name_span(), expected, offsets.len());
    }
    op.expect_element(vector, base).or_else(|| {
        ["indices", "mask"].into_iter().find_map(|name| {
            let other = op.operand(name).filter(|it| it.shape().is_some())?;
            op.expect_shape(other, vector.shape()?, "the shape of its vector")
        })
    })
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_flag_for_each_dimension() {
        assert_faults(
            "
            func.func @f(%m: memref<8xf32>, %i: index, %x: f32) {
              %v = vector.transfer_read %m[%i], %x {in_bounds = [true, true]} : memref<8xf32>, vector<4xf32>
              //                                                ^^^^^^^^^^^^ error[constraint]: expected 1 flag
              return
            }
            ",
        );
    }
}
