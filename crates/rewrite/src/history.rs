//! What is kept of a dump of a pass log, to compare it with later ones: a digest for each function.

use std::ops::Range;

use crate::align::Change;
use crate::canonical::digest;
use crate::diff::{changes_among, position};
use crate::units::Listing;

const SKETCH_LENGTH: usize = 16;

/// The least of some digests, in each of several classes. Alike sets agree in many of these.
#[derive(Clone, Copy, Debug)]
struct Sketch([u16; SKETCH_LENGTH]);

/// One function, or a module without its functions.
#[derive(Clone, Copy, Debug)]
pub struct ScopeSummary {
    /// The scope that it is directly in.
    pub parent: Option<usize>,
    /// A digest of its symbol, or of its operation's name if it has none.
    pub key: u64,
    /// A digest of its operation's name.
    pub kind: u64,
    /// A digest of its text. Of each scope inside it, only the key counts.
    pub digest: u64,
    /// A digest of what `digest` leaves out: the names that only a dump with aliases shows everywhere.
    spelling: u64,
    has_aliases: bool,
    lines: Sketch,
    /// Of the scopes inside it, at any depth.
    inner_keys: Sketch,
}

/// What is kept of a dump.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// How many operations it has.
    pub operations: usize,
    /// The symbol of its outermost operation. It is empty if there is none.
    pub symbol: String,
    /// The full name of its outermost operation.
    pub name: String,
    /// Each before those inside it.
    pub scopes: Vec<ScopeSummary>,
}

impl Listing {
    /// The units of a scope, with only the first of each scope inside it. Scopes have the numbers
    /// that they have in the [`Summary`].
    ///
    /// # Panics
    ///
    /// If there is no such scope.
    pub fn own_units(&self, scope: usize) -> Vec<usize> {
        let Range { mut start, end } = self.scopes[scope].units;
        let (mut units, mut later) = (Vec::new(), &self.scopes[scope + 1..]);
        while let Some(inner) = later.first().filter(|inner| inner.units.start < end) {
            units.extend(start..=inner.units.start);
            start = inner.units.end.max(inner.units.start + 1);
            later = &later[later.partition_point(|other| other.units.start < start)..];
        }
        units.extend(start..end);
        units
    }

    /// The bytes of each scope.
    pub fn scope_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.scopes.iter().map(|scope| scope.range.clone())
    }

    /// The scope that this byte of the file is directly in.
    pub fn scope_at(&self, offset: usize) -> Option<usize> {
        let unit = self.units.partition_point(|unit| unit.range.end <= offset);
        self.scopes
            .iter()
            .rposition(|scope| scope.units.contains(&unit))
    }

    /// The changes from some of these units to some of `new`, as indices into the two lists.
    pub fn changes_to(&self, units: &[usize], new: &Self, new_units: &[usize]) -> Vec<Change> {
        changes_among([self, new], [units, new_units])
    }
}

impl Summary {
    /// Of one dump.
    pub fn of(listing: &Listing) -> Self {
        let (mut scopes, mut around) = (Vec::new(), Vec::<usize>::new());
        for (index, scope) in listing.scopes.iter().enumerate() {
            let has_ended =
                |outer: &mut usize| listing.scopes[*outer].units.end <= scope.units.start;
            while around.pop_if(has_ended).is_some() {}
            scopes.push(ScopeSummary::of(listing, index, around.last().copied()));
            around.push(index);
        }
        for index in (0..scopes.len()).rev() {
            let inner = scopes[index];
            if let Some(parent) = inner.parent {
                scopes[parent].inner_keys.add(inner.key);
                scopes[parent].inner_keys.merge(inner.inner_keys);
            }
        }
        let outermost = listing.scopes.first();
        Self {
            operations: listing.operations,
            symbol: outermost.map(|it| it.symbol.clone()).unwrap_or_default(),
            name: outermost.map(|it| it.name.clone()).unwrap_or_default(),
            scopes,
        }
    }
}

impl Sketch {
    const EMPTY: Self = Self([u16::MAX; SKETCH_LENGTH]);

    fn add(&mut self, digest: u64) {
        let least = &mut self.0[(digest >> 32) as usize % SKETCH_LENGTH];
        *least = (*least).min(digest as u16);
    }

    fn merge(&mut self, other: Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = (*own).min(other);
        }
    }

    fn likeness(&self, other: &Self) -> usize {
        let pairs = self.0.iter().zip(&other.0);
        pairs.filter(|(a, b)| a == b && **a != u16::MAX).count()
    }
}

impl ScopeSummary {
    /// Whether this is its symbol, with the `@`.
    pub fn has_symbol(&self, symbol: &str) -> bool {
        self.key == digest(symbol)
    }

    fn of(listing: &Listing, scope: usize, parent: Option<usize>) -> Self {
        let mut summary = Self {
            parent,
            key: key_of(listing, scope),
            kind: digest(&listing.scopes[scope].name),
            digest: 0,
            spelling: 0,
            has_aliases: listing.has_aliases,
            lines: Sketch::EMPTY,
            inner_keys: Sketch::EMPTY,
        };
        let units = listing.own_units(scope);
        for &unit in &units {
            // A function's signature is the function's own, and may change while the module is not dumped.
            let inner = listing
                .scopes
                .binary_search_by_key(&unit, |it| it.units.start);
            let (line, spelling) = match inner {
                Ok(inner) if inner != scope => (key_of(listing, inner), 0),
                _ => (listing.units[unit].loose_shape, listing.units[unit].shape),
            };
            summary.digest = digest(&(summary.digest, line));
            summary.spelling = digest(&(summary.spelling, spelling));
            summary.lines.add(line);
            for target in listing.targets(unit) {
                let place = position(&units, target);
                // A value from outside has no place among these units, so it goes by its definition's text.
                let outside = match (place, listing.units.get(target.unit as usize)) {
                    (None, Some(definition)) => definition.loose_shape,
                    _ => 0,
                };
                summary.digest = digest(&(summary.digest, place, outside, target.ordinal));
            }
        }
        summary
    }

    /// Whether the two texts differ by more than a dump with aliases does from one without.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.digest != other.digest
            || (self.has_aliases == other.has_aliases && self.spelling != other.spelling)
    }

    /// At most 32 numbers. The greater the [`likeness`](Self::likeness) of two, the more they share.
    pub fn marks(&self) -> impl Iterator<Item = u64> {
        let least = self.lines.0.into_iter().chain(self.inner_keys.0);
        let filled = (0..).zip(least).filter(|(_, least)| *least != u16::MAX);
        filled.map(|(class, least)| class << u16::BITS | u64::from(least))
    }

    /// How alike the two are: first in the functions that they hold, and then in their own lines.
    pub fn likeness(&self, other: &Self) -> [usize; 2] {
        [
            self.inner_keys.likeness(&other.inner_keys),
            self.lines.likeness(&other.lines),
        ]
    }
}

fn key_of(listing: &Listing, scope: usize) -> u64 {
    let scope = &listing.scopes[scope];
    if scope.symbol.is_empty() {
        return digest(&scope.name);
    }
    digest(&scope.symbol)
}
