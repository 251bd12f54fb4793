//! Which units of two listings differ.
//!
//! Units are paired first, by ever looser likeness. A pair is then the same if its text is, and if
//! each name in it refers to units that are paired too. So a change does not spread to its users.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::align::{Change, equal_pairs, gaps};
use crate::units::{Listing, Target};

/// The changes from `old` to `new`, in order.
pub fn changes(old: &Listing, new: &Listing) -> Vec<Change> {
    let all = |listing: &Listing| Vec::from_iter(0..listing.units.len());
    changes_among([old, new], [&all(old), &all(new)])
}

/// A digest of each unit with the digests that `of` gives for the units that it refers to.
fn deepened(listing: &Listing, units: &[usize], of: impl Fn(&[u64], usize) -> u64) -> Vec<u64> {
    let mut digests = Vec::with_capacity(units.len());
    for &unit in units {
        let mut sum = listing.units[unit].shape;
        for target in listing.targets(unit) {
            let there = position(units, target).map(|at| of(&digests, at));
            // A quick hash will do, since these only propose pairs.
            sum = FxBuildHasher.hash_one((sum, there, target.ordinal));
        }
        digests.push(sum);
    }
    digests
}

pub(crate) fn position(units: &[usize], target: &Target) -> Option<usize> {
    let unit = target.unit as usize;
    // A list of all units needs no search.
    if units.get(unit) == Some(&unit) {
        return Some(unit);
    }
    units.binary_search(&unit).ok()
}

/// The place among the [`likenesses`] of the one that goes by a unit's own text.
const SHAPES: usize = 3;

/// From the strictest likeness to the loosest.
fn likenesses(listing: &Listing, units: &[usize]) -> [Vec<u64>; 6] {
    let shapes = Vec::from_iter(units.iter().map(|&unit| listing.units[unit].shape));
    let whole = deepened(listing, units, |done, at| {
        *done.get(at).unwrap_or(&shapes[at])
    });
    let one_deep = deepened(listing, units, |_, at| shapes[at]);
    let two_deep = deepened(listing, units, |_, at| one_deep[at]);
    let heads = units.iter().map(|&unit| listing.units[unit].head).collect();
    [
        whole,
        two_deep,
        one_deep,
        shapes,
        heads,
        vec![0; units.len()],
    ]
}

/// As [`changes`], for some units of each, in order. The ranges are of indices into those lists.
pub(crate) fn changes_among(listings: [&Listing; 2], units: [&[usize]; 2]) -> Vec<Change> {
    let mut partners = vec![None; units[0].len()];
    let whole = (0..units[0].len(), 0..units[1].len());
    let mut open = vec![whole.clone()];
    let [old_keys, new_keys] = [0, 1].map(|side| likenesses(listings[side], units[side]));
    for (old_keys, new_keys) in old_keys.iter().zip(&new_keys) {
        for span in std::mem::take(&mut open) {
            let pairs = equal_pairs(old_keys, new_keys, span.clone());
            for &(old, new) in &pairs {
                partners[old] = Some(new);
            }
            let rest = gaps(pairs, span).into_iter();
            open.extend(rest.filter(|(old, new)| !old.is_empty() && !new.is_empty()));
        }
    }

    let after_moves = with_moves(&partners, [&old_keys, &new_keys]);

    let is_same = |old: usize, new: usize, partners: &[Option<usize>]| {
        let (old, new) = (units[0][old], units[1][new]);
        let mut targets = listings[0]
            .targets(old)
            .iter()
            .zip(listings[1].targets(new));
        listings[0].units[old].shape == listings[1].units[new].shape
            && targets.all(|(old, new)| {
                let moved = position(units[0], old).map(|at| partners[at]);
                old.ordinal == new.ordinal && moved == position(units[1], new).map(Some)
            })
    };
    let pairs = (partners.iter().enumerate()).filter_map(|(old, new)| Some((old, (*new)?)));
    let stays = |&(old, new): &(usize, usize)| {
        is_same(old, new, &partners) || is_same(old, new, &after_moves)
    };
    gaps(pairs.filter(stays), whole)
}

/// `partners`, where a unit that has no equal in its place is paired with an equal elsewhere. Such a
/// unit is shown as a change itself, but its users are not.
fn with_moves(partners: &[Option<usize>], keys: [&[Vec<u64>; 6]; 2]) -> Vec<Option<usize>> {
    let [old_keys, new_keys] = keys;
    let mut moved = partners.to_vec();
    let (mut is_old_settled, mut is_new_settled) =
        (vec![false; partners.len()], vec![false; new_keys[0].len()]);
    for (old, new) in partners.iter().enumerate() {
        if let Some(new) = *new
            && old_keys[SHAPES][old] == new_keys[SHAPES][new]
        {
            (is_old_settled[old], is_new_settled[new]) = (true, true);
        }
    }
    let mut waiting = FxHashMap::<u64, VecDeque<usize>>::default();
    for new in (0..is_new_settled.len()).filter(|&new| !is_new_settled[new]) {
        waiting.entry(new_keys[0][new]).or_default().push_back(new);
    }
    for old in (0..partners.len()).filter(|&old| !is_old_settled[old]) {
        if let Some(new) = waiting
            .get_mut(&old_keys[0][old])
            .and_then(VecDeque::pop_front)
        {
            moved[old] = Some(new);
        }
    }
    moved
}
