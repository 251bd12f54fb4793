//! The shape in which the elements of a literal are written.

use super::scalars::{Piece, pieces};

#[derive(Default)]
pub struct WrittenShape {
    /// The length of the lists at each depth. It is empty for one element outside any list.
    pub sizes: Vec<usize>,
    pub has_pairs: bool,
    pub has_singles: bool,
}

/// `None` if lists at one depth differ in length, or elements stand at several depths.
pub fn written_shape(text: &[u8]) -> Option<WrittenShape> {
    let mut shape = WrittenShape::default();
    let mut sizes: Vec<Option<usize>> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let (mut element_depth, mut parts_left) = (None, 0);
    for piece in pieces(text) {
        match piece {
            Piece::Literal(_) if parts_left > 0 => {
                parts_left -= 1;
                continue;
            }
            Piece::Open => {
                open.push(0);
                sizes.resize(sizes.len().max(open.len()), None);
                continue;
            }
            Piece::Close => {
                let length = open.pop()?;
                if *sizes[open.len()].get_or_insert(length) != length {
                    return None;
                }
            }
            _ if *element_depth.get_or_insert(open.len()) != open.len() => return None,
            Piece::Pair => (shape.has_pairs, parts_left) = (true, 2),
            Piece::Literal(_) => shape.has_singles = true,
        }
        if let Some(length) = open.last_mut() {
            *length += 1;
        }
    }
    shape.sizes = sizes.into_iter().collect::<Option<_>>()?;
    element_depth
        .is_none_or(|depth| depth == shape.sizes.len())
        .then_some(shape)
}
