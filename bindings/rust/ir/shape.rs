//! Operations that differ only in their names and numbers.
//!
//! The reader gives such operations one [`Shape`]. What is worked out from the tokens of one of them
//! holds for all, once its offsets are stated as distances from [`Anchors`].

use std::num::NonZeroU32;

use super::{Id, Ir, Op};

/// Within one [`Ir`], operations of the same shape have the same tokens, but for the spelling of values,
/// blocks, symbols, aliases, numbers, strings and the insides of plain shaped types, and but for the
/// contents of their regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape(pub(super) NonZeroU32);

/// The shape of an operation, and where its anchors start in the table of those.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shaped {
    pub shape: Shape,
    pub first_anchor: u32,
}

/// The offsets from which a statement's text is the same as that of any other of its shape: its start,
/// and the end of each stretch that may differ.
#[derive(Clone, Copy, Debug)]
pub struct Anchors<'a>(pub(super) &'a [u32]);

impl Anchors<'_> {
    /// It follows the last anchor of each statement.
    pub(super) const END: u32 = u32::MAX;
    /// A relative offset has the number of an anchor above these bits, and a distance in them.
    const DISTANCE_BITS: u32 = 16;

    /// An offset in this statement, as one that holds for every statement of its shape.
    pub fn relative(self, offset: u32) -> u32 {
        let later = self.0[1..].iter().take_while(|&&anchor| anchor <= offset);
        let number = later.count();
        (number as u32) << Self::DISTANCE_BITS | (offset - self.0[number])
    }

    /// Where a [`relative`](Self::relative) offset is in this statement.
    #[inline]
    pub fn absolute(self, relative: u32) -> u32 {
        let distance = relative & ((1 << Self::DISTANCE_BITS) - 1);
        self.0[(relative >> Self::DISTANCE_BITS) as usize] + distance
    }
}

impl Ir {
    /// The shape of an operation and the anchors of its statement, if the reader has given it one.
    #[inline]
    pub fn shape(&self, op: Id<Op>) -> Option<(Shape, Anchors<'_>)> {
        let shaped = (*self.shapes.get(op.index())?)?;
        let anchors = Anchors(&self.anchors[shaped.first_anchor as usize..]);
        Some((shaped.shape, anchors))
    }
}
