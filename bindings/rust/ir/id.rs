//! Places in the text, and places in tables.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

/// A stretch of the source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The same stretch, for slicing.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether it holds this byte.
    #[inline]
    pub fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }

    /// The span with both of its ends put through `place`.
    #[inline]
    #[must_use]
    pub fn moved(self, place: impl Fn(u32) -> u32) -> Self {
        Self {
            start: place(self.start),
            end: place(self.end),
        }
    }
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

/// The place of a `Row` in its table. It also indexes any `Vec` that has an entry for each such row.
///
/// It counts from 1 inside, so that an `Option` of it takes no more room.
pub struct Id<Row>(NonZeroU32, PhantomData<fn() -> Row>);

impl<Row> Id<Row> {
    /// The id of the row at this index.
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    /// The id that the next row of `table` will have.
    #[inline]
    pub fn next_in(table: &[Row]) -> Self {
        Self::new(table.len())
    }

    /// Its index, from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<Row> Clone for Id<Row> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Row> Copy for Id<Row> {}

impl<Row> PartialEq for Id<Row> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<Row> Eq for Id<Row> {}

impl<Row> PartialOrd for Id<Row> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Row> Ord for Id<Row> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<Row> Hash for Id<Row> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<Row> fmt::Debug for Id<Row> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.index())
    }
}

impl<Row, Entry> Index<Id<Row>> for Vec<Entry> {
    type Output = Entry;

    #[inline]
    fn index(&self, id: Id<Row>) -> &Entry {
        &self.as_slice()[id.index()]
    }
}

impl<Row, Entry> IndexMut<Id<Row>> for Vec<Entry> {
    #[inline]
    fn index_mut(&mut self, id: Id<Row>) -> &mut Entry {
        &mut self.as_mut_slice()[id.index()]
    }
}

/// Rows that follow one another in their table.
pub struct Ids<Row> {
    start: u32,
    end: u32,
    row: PhantomData<fn() -> Row>,
}

impl<Row> Ids<Row> {
    /// Every row of `table`.
    #[inline]
    pub fn all_of(table: &[Row]) -> Self {
        (0..table.len()).into()
    }

    /// Their indices, for slicing the table.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// How many there are.
    #[inline]
    pub fn len(self) -> usize {
        self.range().len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Each of them, in order.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Id<Row>> + ExactSizeIterator + Clone {
        self.range().map(Id::new)
    }

    /// The one at this place among them.
    #[inline]
    pub fn get(self, place: usize) -> Option<Id<Row>> {
        (place < self.len()).then(|| Id::new(self.start as usize + place))
    }
}

impl<Row> From<Range<usize>> for Ids<Row> {
    #[inline]
    fn from(indices: Range<usize>) -> Self {
        Self {
            start: indices.start as u32,
            end: indices.end as u32,
            row: PhantomData,
        }
    }
}

impl<Row> Default for Ids<Row> {
    fn default() -> Self {
        (0..0).into()
    }
}

impl<Row> Clone for Ids<Row> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Row> Copy for Ids<Row> {}

impl<Row> PartialEq for Ids<Row> {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range()
    }
}

impl<Row> Eq for Ids<Row> {}

impl<Row> fmt::Debug for Ids<Row> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range().fmt(f)
    }
}
