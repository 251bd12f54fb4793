//! Lines up two sequences, in time that grows with their length and not with their differences.
//!
//! Myers' algorithm takes the product of both, so it never sees more than a window.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHashMap;

const WINDOW: usize = 2048;

/// Some items that go, and those that come in their place.
pub type Change = (Range<usize>, Range<usize>);

/// The index of an old item, and that of a new one.
pub(crate) type Pair = (usize, usize);

/// The changes from `old` to `new`, in order.
pub fn differences<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Change> {
    let whole = (0..old.len(), 0..new.len());
    gaps(equal_pairs(old, new, whole.clone()), whole)
}

/// What `pairs`, which rise on both sides, leave of `span`.
pub(crate) fn gaps(pairs: impl IntoIterator<Item = Pair>, span: Change) -> Vec<Change> {
    let (mut gaps, mut reached) = (Vec::new(), (span.0.start, span.1.start));
    for (old, new) in pairs.into_iter().chain([(span.0.end, span.1.end)]) {
        if (old, new) != reached {
            gaps.push((reached.0..old, reached.1..new));
        }
        reached = (old + 1, new + 1);
    }
    gaps
}

/// Equal items within `span`, rising on both sides.
pub(crate) fn equal_pairs<T: Hash + Eq>(old: &[T], new: &[T], span: Change) -> Vec<Pair> {
    let shifted = shifted_pairs(old, new, span.clone());
    if span.0.len() != span.1.len() {
        return shifted;
    }
    // Where an item is replaced next to its equal, the equal is taken to have stayed in its place.
    let in_place = Vec::from_iter(span.0.zip(span.1).filter(|&(a, b)| old[a] == new[b]));
    std::cmp::max_by_key(shifted, in_place, Vec::len)
}

fn shifted_pairs<T: Hash + Eq>(old: &[T], new: &[T], span: Change) -> Vec<Pair> {
    if fits_window(&span) {
        return by_myers(old, new, span);
    }
    // A window loses track after a long insertion, and an anchor that has moved misleads.
    let mut anchored = anchors(old, new, span.clone());
    for gap in gaps(anchored.clone(), span.clone()) {
        anchored.extend(by_windows(old, new, gap));
    }
    anchored.sort_unstable();
    std::cmp::max_by_key(by_windows(old, new, span), anchored, Vec::len)
}

fn fits_window(span: &Change) -> bool {
    span.0.len().max(span.1.len()) <= WINDOW
}

fn by_myers<T: Hash + Eq>(old: &[T], new: &[T], (from, to): Change) -> Vec<Pair> {
    // The library wants items that have a default.
    let mut input = InternedInput::default();
    input.update_before(old[from.clone()].iter().map(Some));
    input.update_after(new[to.clone()].iter().map(Some));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let stay = (from.clone()).filter(|at| !diff.is_removed((at - from.start) as u32));
    let were = (to.clone()).filter(|at| !diff.is_added((at - to.start) as u32));
    stay.zip(were).collect()
}

fn by_windows<T: Hash + Eq>(old: &[T], new: &[T], (mut from, mut to): Change) -> Vec<Pair> {
    let is_equal = |&(a, b): &Pair| old[a] == new[b];
    let suffix = Vec::from_iter((from.clone().rev().zip(to.clone().rev())).take_while(is_equal));
    from.end -= suffix.len();
    to.end -= suffix.len();

    let mut pairs = Vec::new();
    while !from.is_empty() && !to.is_empty() {
        if fits_window(&(from.clone(), to.clone())) {
            pairs.extend(by_myers(old, new, (from, to)));
            break;
        }
        let window = |rest: &Range<usize>| rest.start..rest.end.min(rest.start + WINDOW);
        let mut found = by_myers(old, new, (window(&from), window(&to)));
        // The far half of a window may pair better once more is in view.
        let is_far = |&(a, b): &Pair| (a - from.start).max(b - to.start) >= WINDOW / 2;
        let first_far = found.iter().position(is_far);
        found.truncate(first_far.map_or(found.len(), |at| at + 1));

        let longest = from.len().max(to.len());
        let after = found.last().map_or((0, 0), |(a, b)| (a + 1, b + 1));
        for (rest, after) in [(&mut from, after.0), (&mut to, after.1)] {
            let share = (rest.len() as u64 * (WINDOW as u64 / 2) / longest as u64) as usize;
            rest.start = after.max(rest.start + if first_far.is_some() { 0 } else { share });
        }
        pairs.append(&mut found);
    }
    pairs.extend(suffix.into_iter().rev());
    pairs
}

/// The longest rising series of the items that each side has once.
fn anchors<T: Hash + Eq>(old: &[T], new: &[T], (from, to): Change) -> Vec<Pair> {
    let sole_places = |items, range: Range<usize>| {
        let items: &[T] = items;
        let mut places = FxHashMap::<&T, Option<usize>>::default();
        for at in range {
            (places.entry(&items[at]).and_modify(|place| *place = None)).or_insert(Some(at));
        }
        places
    };
    let (in_old, in_new) = (sole_places(old, from.clone()), sole_places(new, to));
    let unique = Vec::from_iter(from.filter_map(|at| in_old[&old[at]].zip(*in_new.get(&old[at])?)));

    // For each length, the series that ends lowest, as the index of its last pair.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(unique.len());
    for (index, pair) in unique.iter().enumerate() {
        let length = ends.partition_point(|&end| unique[end].1 < pair.1);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut series = Vec::from_iter(backwards.map(|index| unique[index]));
    series.reverse();
    series
}
