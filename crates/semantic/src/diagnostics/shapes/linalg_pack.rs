//! `linalg.pack` and `linalg.unpack`.

use tree_sitter_mlir::{Diagnostic, Dimension};

use super::sizes::{differ, fixed};
use super::subject::{Subject, Value, or_fault};

pub fn check(
    op: Subject<'_>,
    plain: Value<'_>,
    packed: Value<'_>,
    packs: bool,
) -> Option<Diagnostic> {
    let (shape, packed_shape) = (plain.shape()?, packed.shape()?);
    let tiled = or_fault!(op.positions(&op.numbers("inner_dims_pos")?, shape.len()));
    let order = match op.numbers("outer_dims_perm") {
        Some(list) if !list.items.is_empty() => or_fault!(op.permutation(&list, shape.len())),
        None if !op.lacks("outer_dims_perm") => return None,
        _ => (0..shape.len()).collect(),
    };
    let why = format!("that of `{}` and one for each tile", plain.ty);
    if let Some(fault) = op.expect_rank(packed, shape.len() + tiled.len(), &why) {
        return Some(fault);
    }
    let tiles = op.mixed("static_inner_tiles", "inner_tiles")?;
    if tiles.items.len() != tiled.len() {
        return None;
    }
    let mut outer: Vec<_> = shape.iter().map(|it| fixed(*it)).collect();
    for (number, (&position, &tile)) in tiled.iter().zip(&tiles.items).enumerate() {
        let (size, inner) = (outer[position], packed_shape[shape.len() + number]);
        if tile.is_some_and(|it| it <= 0) {
            return op.fault(tiles.span, "a tile of at least 1", tile?);
        }
        if differ(tile, fixed(inner)) {
            return op.fault(
                packed.span,
                format!("{} as the size of tile {number}", tile?),
                inner,
            );
        }
        let is_ragged = size.zip(tile).is_some_and(|(size, tile)| size % tile != 0);
        if is_ragged && packs && op.items("padding_value")?.is_empty() {
            let expected = format!("a `padding_value`, or a tile that divides {}", size?);
            return op.fault(tiles.span, expected, tile?);
        }
        outer[position] = size
            .zip(tile)
            .map(|(size, tile)| size / tile + i64::from(is_ragged));
    }
    let mut places = order.iter().enumerate();
    let misfit = places.find_map(|(place, &position)| {
        outer_misfit(op, packed, place, outer[position]?, packed_shape[place])
    });
    misfit.or_else(|| op.expect_element(op.operand("padding_value")?, plain))
}

fn outer_misfit(
    op: Subject<'_>,
    packed: Value<'_>,
    place: usize,
    needed: i64,
    found: Dimension,
) -> Option<Diagnostic> {
    let found = fixed(found).filter(|it| *it != needed)?;
    let fault = op.fault(packed.span, format!("{needed} in dimension {place}"), found);
    if found < needed {
        return fault;
    }
    op.recent(fault, "linalg.matmul_transpose_a")
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn the_tiles_must_cover_the_source() {
        assert_faults(
            "
            func.func @f(%a: tensor<16xf32>, %b: tensor<2x4xf32>) {
              %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<16xf32> -> tensor<2x4xf32>
              //                                                                                     ^^^^^^^^^^^^^^^ error[constraint]: 4 in dimension 0
              return
            }
            ",
        );
    }
}
