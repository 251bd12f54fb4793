//! The `vector` dialect.

use tree_sitter_mlir::{Diagnostic, Dimension, counted};

use super::linalg_loops::Loops;
use super::sizes::{differ, dimension, fixed, least, picked, shown, without};
use super::subject::{Subject, Value, or_fault};
use super::vector_transfer::{plain, scattered, transfer, within_rank};
use crate::types::{Store, TyKind};

pub fn check(op: Subject<'_>, mnemonic: &str, store: &mut Store<'_>) -> Option<Diagnostic> {
    let stored = || op.operand("valueToStore");
    match mnemonic {
        "bitcast" => bitcast(op),
        "broadcast" => broadcast(op),
        "compressstore" | "maskedstore" => plain(op, stored()?),
        "constant_mask" => constant_mask(op),
        "contract" => contract(op, store),
        "deinterleave" => interleaved(op, op.result()?, op.nth_operand(0)?),
        "expandload" | "maskedload" => plain(op, op.result()?),
        "extract" => at_position(op, op.nth_operand(0)?, op.result()),
        "extract_strided_slice" => extract_strided_slice(op),
        "gather" => scattered(op, op.result()?),
        "insert" => at_position(op, op.operand("dest")?, op.nth_operand(0)),
        "insert_strided_slice" => insert_strided_slice(op),
        "interleave" => interleaved(op, op.nth_operand(0)?, op.result()?),
        "load" => plain(op, op.result()?).or_else(|| within_rank(op, op.result()?)),
        "multi_reduction" => multi_reduction(op),
        "outerproduct" | "reduction" => at_most_one_dimension(op),
        "scatter" => scattered(op, stored()?),
        "shuffle" => shuffle(op),
        "store" => plain(op, stored()?).or_else(|| within_rank(op, stored()?)),
        "transfer_read" => transfer(op, op.result()?),
        "transfer_write" => transfer(op, op.nth_operand(0)?),
        "transpose" => transpose(op),
        _ => None,
    }
}

fn at_most_one_dimension(op: Subject<'_>) -> Option<Diagnostic> {
    let vector = op.nth_operand(0).filter(|it| it.rank() > Some(1))?;
    op.fault(
        vector.span,
        "a vector of at most one dimension",
        format!("`{}`", vector.ty),
    )
}

fn broadcast(op: Subject<'_>) -> Option<Diagnostic> {
    let (source, result) = (op.nth_operand(0)?, op.result()?);
    let mut pairs = source
        .shape()?
        .iter()
        .rev()
        .zip(result.shape()?.iter().rev());
    if source.rank()? <= result.rank()?
        && pairs.all(|(from, to)| least(*from) == Some(1) || least(*from) == least(*to))
    {
        return None;
    }
    let expected = format!("sizes that are 1, or the last ones of `{}`", result.ty);
    op.fault(source.span, expected, format!("`{}`", source.ty))
}

fn bitcast(op: Subject<'_>) -> Option<Diagnostic> {
    let (source, result) = (op.nth_operand(0)?, op.result()?);
    let bits = |vector: Value<'_>| match *vector.element().kind() {
        // These are padded in memory, which is what MLIR goes by.
        TyKind::Float(19) => None,
        TyKind::Integer(width, _) | TyKind::Float(width) => {
            least(*vector.shape()?.last()?)?.checked_mul(width.into())
        }
        _ => None,
    };
    let (ours, theirs) = (
        source.shape()?.split_last()?.1,
        result.shape()?.split_last()?.1,
    );
    if !ours
        .iter()
        .map(|it| least(*it))
        .eq(theirs.iter().map(|it| least(*it)))
    {
        return op.fault(
            result.span,
            format!("{} before the last size", shown(ours)),
            shown(theirs),
        );
    }
    let (wanted, found) = (bits(source)?, bits(result)?);
    let expected = format!("{wanted} bits in the last dimension");
    op.fault(result.span, expected, found)
        .filter(|_| wanted != found)
}

fn at_position(op: Subject<'_>, whole: Value<'_>, part: Option<Value<'_>>) -> Option<Diagnostic> {
    let (position, shape) = (
        op.mixed("static_position", "dynamic_position")?,
        whole.shape()?,
    );
    let rest = shape.get(position.items.len()..)?;
    for (number, (index, size)) in position.items.iter().zip(shape).enumerate() {
        // A position of -1 asks for poison.
        if let Some(index) = index.filter(|it| *it < -1 || Some(*it) >= least(*size)) {
            let expected = format!("a position below {} in dimension {number}", least(*size)?);
            return op.fault(position.span, expected, index);
        }
    }
    // MLIR takes a scalar and a vector of one element for one another.
    let is_one = |shape: &[Dimension]| matches!(shape, [] | [Dimension::Fixed(1)]);
    let part = part.filter(|it| !is_one(rest) || !it.shape_or_scalar().is_some_and(is_one))?;
    let why = format!("what is left of `{}` at this position", whole.ty);
    let fault = op.expect_shape(part, rest, &why)?;
    // Of what is inserted, MLIR checks only the rank.
    let is_inserted = op.parts.definition.name() == "vector.insert";
    Some(fault.certain_if(!is_inserted || part.shape_or_scalar()?.len() != rest.len()))
}

fn transpose(op: Subject<'_>) -> Option<Diagnostic> {
    let source = op.nth_operand(0)?;
    let order = or_fault!(op.permutation(&op.numbers("permutation")?, source.rank()?));
    op.expect_shape(
        op.result()?,
        &picked(source.shape()?, &order),
        "its operand permuted",
    )
}

fn multi_reduction(op: Subject<'_>) -> Option<Diagnostic> {
    let (source, mut listed) = (op.nth_operand(0)?, op.numbers("reduction_dims")?);
    // MLIR passes over a dimension that comes twice or is not there.
    listed
        .items
        .retain(|it| (0..source.rank().unwrap_or(0) as i64).contains(it));
    let reduced: Vec<_> = listed.items.iter().map(|it| *it as usize).collect();
    let why = "its source without the dimensions that are reduced";
    op.expect_shape(op.result()?, &without(source.shape()?, &reduced), why)
}

fn interleaved(op: Subject<'_>, half: Value<'_>, whole: Value<'_>) -> Option<Diagnostic> {
    let mut shape = half.shape()?.to_vec();
    let (Dimension::Fixed(last) | Dimension::Scalable(last)) = shape.last_mut()? else {
        return None;
    };
    *last = last.checked_mul(2)?;
    op.expect_shape(whole, &shape, &format!("twice `{}`", half.ty))
}

fn constant_mask(op: Subject<'_>) -> Option<Diagnostic> {
    let (sizes, result) = (op.numbers("mask_dim_sizes")?, op.result()?);
    let shape = result.shape().filter(|it| !it.is_empty())?;
    let mut pairs = sizes.items.iter().zip(shape);
    let is_within = pairs.all(|(size, limit)| *size >= 0 && Some(*size) <= least(*limit));
    let is_empty_in_part = sizes.items.contains(&0) && sizes.items.iter().any(|it| *it != 0);
    let expected = if sizes.items.len() != shape.len() || !is_within {
        format!("a size within each dimension of `{}`", result.ty)
    } else if is_empty_in_part {
        "sizes that are all 0, or of which none is".to_owned()
    } else {
        return None;
    };
    op.fault(sizes.span, expected, format!("{:?}", sizes.items))
}

fn shuffle(op: Subject<'_>) -> Option<Diagnostic> {
    let (first, second, mask) = (op.operand("v1")?, op.operand("v2")?, op.numbers("mask")?);
    let (ours, theirs) = (
        first.shape()?.split_first()?,
        second.shape()?.split_first()?,
    );
    if ours.1 != theirs.1 {
        return op.fault(
            second.span,
            format!("{} after the first size", shown(ours.1)),
            shown(theirs.1),
        );
    }
    let limit = fixed(*ours.0)?.checked_add(fixed(*theirs.0)?)?;
    let outside = mask.items.iter().find(|it| !(-1..limit).contains(*it))?;
    op.fault(mask.span, format!("positions below {limit}"), outside)
}

fn extract_strided_slice(op: Subject<'_>) -> Option<Diagnostic> {
    let (source, offsets, sizes) = (
        op.nth_operand(0)?,
        op.numbers("offsets")?,
        op.numbers("sizes")?,
    );
    let mut shape = source.shape()?.to_vec();
    if let Some(fault) = unit_strides(op) {
        return Some(fault);
    }
    for (position, (&offset, &size)) in offsets.items.iter().zip(&sizes.items).enumerate() {
        let whole = *shape.get(position)?;
        if let Some(fault) = within(op, position, offset.checked_add(size)?, whole) {
            return Some(fault);
        }
        if least(whole) != Some(size) {
            shape[position] = dimension(Some(size));
        }
    }
    op.expect_shape(op.result()?, &shape, "as its sizes say")
}

fn insert_strided_slice(op: Subject<'_>) -> Option<Diagnostic> {
    let (source, dest) = (op.nth_operand(0)?, op.operand("dest")?);
    let (offsets, strides) = (op.numbers("offsets")?, op.numbers("strides")?);
    let misfit = (op.expect_rank(dest, offsets.items.len(), "one for each offset"))
        .or_else(|| op.expect_rank(source, strides.items.len(), "one for each stride"))
        .or_else(|| unit_strides(op));
    misfit.or_else(|| {
        let skipped = dest.rank()?.checked_sub(source.rank()?)?;
        (0..dest.rank()?).find_map(|position| {
            let size = match position.checked_sub(skipped) {
                Some(own) => least(source.shape()?[own])?,
                None => 1,
            };
            within(
                op,
                position,
                offsets.items[position].checked_add(size)?,
                dest.shape()?[position],
            )
        })
    })
}

fn unit_strides(op: Subject<'_>) -> Option<Diagnostic> {
    let strides = op.numbers("strides")?;
    op.fault(
        strides.span,
        "strides of 1",
        strides.items.iter().find(|it| **it != 1)?,
    )
}

fn within(op: Subject<'_>, position: usize, end: i64, size: Dimension) -> Option<Diagnostic> {
    let limit = least(size).filter(|it| end > *it)?;
    let expected = format!("a slice that ends by {limit} in dimension {position}");
    op.fault(
        op.attribute("offsets")?.span,
        expected,
        format!("one that ends at {end}"),
    )
}

fn contract(op: Subject<'_>, store: &mut Store<'_>) -> Option<Diagnostic> {
    let loops = Loops::leading(op, store)?;
    let mut operands = Vec::new();
    for operand in [op.operand("lhs")?, op.operand("rhs")?, op.operand("acc")?] {
        operands.push((operand, operand.shape_or_scalar()?));
    }
    if let Some(fault) = loops.misfit(op, &operands) {
        return Some(fault);
    }
    let mut lengths = vec![None; loops.count];
    for (map, (operand, shape)) in loops.maps.iter().zip(&operands) {
        for (position, (counter, size)) in
            map.picked_dimensions()?.into_iter().zip(*shape).enumerate()
        {
            let (length, first) = *lengths[counter].get_or_insert((*size, operand));
            if differ(least(length), least(*size)) {
                let expected = format!(
                    "{} in dimension {position}, to match `{}`",
                    counted(least(length)? as usize, "element"),
                    first.ty
                );
                return op.fault(operand.span, expected, size);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_position_past_the_end() {
        assert_faults(
            "
            func.func @f(%v: vector<4xf32>) {
              %a = vector.extract %v[3] : f32 from vector<4xf32>
              %b = vector.extract %v[7] : f32 from vector<4xf32>
              //                     ^ error[constraint]: below 4
              return
            }
            ",
        );
    }

    #[test]
    fn a_scalar_may_stand_for_a_vector_of_one() {
        assert_faults(
            "
            func.func @f(%v: vector<4x1xf32>) {
              %a = vector.extract %v[3] : f32 from vector<4x1xf32>
              return
            }
            ",
        );
    }

    #[test]
    fn a_broadcast_stretches_only_ones() {
        assert_faults(
            "
            func.func @f(%v: vector<2xf32>) {
              %a = vector.broadcast %v : vector<2xf32> to vector<3x2xf32>
              %b = vector.broadcast %v : vector<2xf32> to vector<2x3xf32>
              //                         ^^^^^^^^^^^^^ error[constraint]: sizes that are 1
              return
            }
            ",
        );
    }
}
