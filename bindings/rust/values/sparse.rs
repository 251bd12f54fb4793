//! Whether the indices and the values of `sparse<…>` fit its type.

use super::elements::{Elements, Unreadable, sizes, static_shape};
use super::literal::WrittenLiteral;
use super::nesting::written_shape;
use super::scalars::literals;
use super::types::Dimension;
use crate::lexer::{self, TokenKind, gap_length};

/// The text before the comma that is in no brackets, and the text after it.
fn halves(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut depth = 0_usize;
    let comma = lexer::tokens(text, 0).find(|token| {
        depth += usize::from(token.kind == TokenKind::Open);
        depth = depth.saturating_sub(usize::from(token.kind == TokenKind::Close));
        depth == 0 && &text[token.range.clone()] == b","
    })?;
    let after = &text[comma.range.end..];
    Some((&text[..comma.range.start], &after[gap_length(after)..]))
}

pub(super) fn check_sparse(sparse: WrittenLiteral<'_>) -> Result<(), Unreadable> {
    let (shape, element) = static_shape(sparse.ty()?)?;
    let bounds = sizes(&shape).ok_or(Unreadable::Unknown)?;
    let (indices, values) = halves(sparse.text())
        .filter(|(indices, _)| !indices.starts_with(b"\""))
        .ok_or(Unreadable::Unknown)?;

    let count = match written_shape(indices)
        .as_ref()
        .map(|shape| &shape.sizes[..])
    {
        Some([]) => 1,
        Some(&[count]) if bounds.len() == 1 => count,
        Some(&[count, rank]) if rank == bounds.len() => count,
        _ => return Err("each sparse index needs one number for each dimension".into()),
    };
    // One number alone stands for every coordinate.
    let repeats = if indices.starts_with(b"[") {
        1
    } else {
        bounds.len()
    };
    let coordinates = (0..repeats).flat_map(|_| literals(indices));
    for (coordinate, &bound) in coordinates.zip(bounds.iter().cycle()) {
        if coordinate.negative || coordinate.magnitude().is_none_or(|at| at >= bound.into()) {
            return Err("a sparse index lies outside the shape of the type".into());
        }
    }

    let written = written_shape(values);
    if written.is_none_or(|shape| !shape.sizes.is_empty() && shape.sizes != [count]) {
        return Err("expected one value for each sparse index".into());
    }
    Elements::of_literal(values.into(), vec![Dimension::Fixed(count as u64)], element).map(drop)
}
