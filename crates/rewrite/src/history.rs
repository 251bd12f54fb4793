//! What each dump of a pass log changed. Only digests are kept, so memory does not follow the log.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::align::Change;
use crate::canonical::digest;
use crate::diff::{changes_among, position};
use crate::units::Listing;

/// One function, or a module without its functions, in one dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The caller's number for the dump.
    pub dump: usize,
    /// Which function of that dump it is.
    pub scope: usize,
}

/// What is kept of a dump.
#[derive(Clone, Debug)]
pub struct Summary {
    /// How many operations it has.
    pub operations: usize,
    /// The symbol and the digest of each scope.
    scopes: Vec<(String, u64)>,
}

/// A function or a module from one dump to its next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Where it was last seen.
    pub old: Option<Place>,
    /// Where it is now.
    pub new: Place,
    /// Whether the two differ.
    pub differs: bool,
}

/// The last state of each function, by its symbol. Several modules may each have one of a name.
#[derive(Default)]
pub struct History(FxHashMap<String, Vec<(u64, Place)>>);

impl Listing {
    /// The units of a scope, with only the first of each scope inside it.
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
        let scopes = listing.scopes.iter().enumerate().map(|(index, scope)| {
            let units = listing.own_units(index);
            let is_inner = |unit: usize| {
                unit != scope.units.start
                    && listing
                        .scopes
                        .binary_search_by_key(&unit, |it| it.units.start)
                        .is_ok()
            };
            let sum = units.iter().fold(0, |sum, &unit| {
                let targets = listing.targets(unit).iter();
                // A function's signature is the function's own, and may change while the module is not dumped.
                let shape = if is_inner(unit) {
                    symbol_digest(listing, unit)
                } else {
                    listing.units[unit].shape
                };
                targets.fold(digest(&(sum, shape)), |sum, it| {
                    digest(&(sum, position(&units, it), it.ordinal))
                })
            });
            (scope.symbol.clone(), sum)
        });
        Self {
            operations: listing.operations,
            scopes: scopes.collect(),
        }
    }

    /// The symbol of its outermost operation. It is empty if there is none.
    pub fn symbol(&self) -> &str {
        self.scopes.first().map_or("", |(symbol, _)| symbol)
    }
}

fn symbol_digest(listing: &Listing, unit: usize) -> u64 {
    let scope = listing
        .scopes
        .partition_point(|scope| scope.units.start < unit);
    digest(&listing.scopes[scope].symbol)
}

impl History {
    /// Takes in the next dump, and gives a step for each of its scopes.
    pub fn add(&mut self, dump: usize, summary: &Summary) -> Vec<Step> {
        let mut counts = FxHashMap::<&str, usize>::default();
        let steps = summary
            .scopes
            .iter()
            .enumerate()
            .map(|(scope, (symbol, digest))| {
                let (new, count) = (Place { dump, scope }, counts.entry(symbol).or_default());
                let states = self.0.entry(symbol.clone()).or_default();
                // A dump of one function does not say which module it is in.
                let same = (scope == 0).then(|| states.iter().position(|state| state.0 == *digest));
                let index = same.flatten().unwrap_or(*count);
                *count += 1;
                let old = states.get(index).copied();
                match states.get_mut(index) {
                    Some(state) => *state = (*digest, new),
                    None => states.push((*digest, new)),
                }
                Step {
                    old: old.map(|(_, place)| place),
                    new,
                    differs: old.is_none_or(|(old, _)| old != *digest),
                }
            });
        steps.collect()
    }
}
