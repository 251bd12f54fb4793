//! Whether the indices and the values of `sparse<…>` fit its type.

use super::elements::{Elements, Unreadable, sizes, static_shape};
use super::nesting::written_shape;
use super::scalars::literals;
use super::types::Dimension;
use crate::nodes::{SparseElements, TypedNode};

pub(crate) fn check_sparse(sparse: SparseElements<'_>) -> Result<(), Unreadable> {
    let ty = sparse.ty().ok_or(Unreadable::Unknown)?;
    let bounds = sizes(&static_shape(ty)?).ok_or(Unreadable::Unknown)?;
    let (indices, values) = (sparse.indices().zip(sparse.values()))
        .filter(|(indices, _)| !indices.bytes().starts_with(b"\""))
        .ok_or(Unreadable::Unknown)?;

    let count = match written_shape(indices.bytes())
        .as_ref()
        .map(|shape| &shape.sizes[..])
    {
        Some([]) => 1,
        Some(&[count]) if bounds.len() == 1 => count,
        Some(&[count, rank]) if rank == bounds.len() => count,
        _ => return Err("each sparse index needs one number for each dimension".into()),
    };
    // One number alone stands for every coordinate.
    let repeats = if indices.bytes().starts_with(b"[") {
        1
    } else {
        bounds.len()
    };
    let coordinates = (0..repeats).flat_map(|_| literals(indices.bytes()));
    for (coordinate, &bound) in coordinates.zip(bounds.iter().cycle()) {
        if coordinate.negative || coordinate.magnitude().is_none_or(|at| at >= bound.into()) {
            return Err("a sparse index lies outside the shape of the type".into());
        }
    }

    let written = written_shape(values.bytes());
    if written.is_none_or(|shape| !shape.sizes.is_empty() && shape.sizes != [count]) {
        return Err("expected one value for each sparse index".into());
    }
    let element = ty.element_type().ok_or(Unreadable::Unknown)?;
    Elements::of_literal(
        values.bytes().into(),
        vec![Dimension::Fixed(count as u64)],
        element,
    )
    .map(drop)
}
