//! Lists of sizes, and of positions among them.

use tree_sitter_mlir::Dimension;

/// A number that is written in the text, or `None` for one that is known only at run time.
pub type Entry = Option<i64>;

pub fn fixed(size: Dimension) -> Entry {
    match size {
        Dimension::Fixed(size) => size.try_into().ok(),
        _ => None,
    }
}

/// As [`fixed`], but a scalable size counts as its least.
pub fn least(size: Dimension) -> Entry {
    match size {
        Dimension::Fixed(size) | Dimension::Scalable(size) => size.try_into().ok(),
        _ => None,
    }
}

pub fn dimension(entry: Entry) -> Dimension {
    let size = entry.and_then(|it| it.try_into().ok());
    size.map_or(Dimension::Dynamic, Dimension::Fixed)
}

/// Whether both are known, and are not equal.
pub fn differ(ours: Entry, theirs: Entry) -> bool {
    ours.zip(theirs).is_some_and(|(a, b)| a != b)
}

/// `4x?x8`, for a message.
pub fn shown(shape: &[Dimension]) -> String {
    if shape.is_empty() {
        return "no dimensions".to_owned();
    }
    let sizes: Vec<_> = shape.iter().map(Dimension::to_string).collect();
    sizes.join("x")
}

/// The numbers as positions, if each is below `rank` and none comes twice.
pub fn positions(numbers: &[i64], rank: usize) -> Option<Vec<usize>> {
    let mut is_taken = vec![false; rank];
    let take = |&number: &i64| {
        let position = usize::try_from(number).ok()?;
        let was_taken = std::mem::replace(is_taken.get_mut(position)?, true);
        (!was_taken).then_some(position)
    };
    numbers.iter().map(take).collect()
}

pub fn without(shape: &[Dimension], dropped: &[usize]) -> Vec<Dimension> {
    let mut sizes: Vec<_> = shape.iter().map(Some).collect();
    for &position in dropped {
        sizes[position] = None;
    }
    sizes.into_iter().flatten().copied().collect()
}

pub fn picked(shape: &[Dimension], order: &[usize]) -> Vec<Dimension> {
    order.iter().map(|&position| shape[position]).collect()
}
