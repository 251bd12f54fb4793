//! Finds, among any number of operations with one name, a few that are worth comparing with a dump.
//!
//! While a name has few operations, those are all of them. The others are filed under their marks. A
//! rare mark leads straight to the right one. Of those that share a common mark, the ones that were
//! seen first and last are taken, since passes work through a module in order.

use std::collections::BTreeSet;

use mlir_rewrite::ScopeSummary;
use rustc_hash::FxHashMap;

/// This many operations of a name are always compared.
const FEW: usize = 32;
/// This many more are compared from each end of those that have a mark.
const FROM_EACH_END: usize = 4;
/// Every operation has this mark, so that one with nothing in common is still found.
const ANY: u64 = u64::MAX;

pub type StateId = usize;

/// Where some operations are filed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shelf {
    key: u64,
    mark: u64,
    has_parent: bool,
}

#[derive(Default)]
pub struct Namesakes {
    /// The operations that no pass has deleted, by their keys.
    live: FxHashMap<u64, BTreeSet<StateId>>,
    /// Each operation comes after the number of its last dump.
    shelves: FxHashMap<Shelf, BTreeSet<(usize, StateId)>>,
    /// The dump and the shelves under which an operation is filed.
    filed: FxHashMap<StateId, (usize, Vec<Shelf>)>,
}

fn shelves(scope: &ScopeSummary, whole: u64, has_parent: bool) -> impl Iterator<Item = Shelf> {
    scope.marks().chain([whole, ANY]).map(move |mark| Shelf {
        key: scope.key,
        mark,
        has_parent,
    })
}

impl Namesakes {
    pub fn contains(&self, key: u64, id: StateId) -> bool {
        self.live.get(&key).is_some_and(|live| live.contains(&id))
    }

    /// Notes what an operation is like now. Ids must rise with each new operation.
    pub fn file(
        &mut self,
        id: StateId,
        scope: &ScopeSummary,
        whole: u64,
        has_parent: bool,
        dump: usize,
    ) {
        self.set_aside(id);
        let live = self.live.entry(scope.key).or_default();
        live.insert(id);
        if live.len() <= FEW {
            return;
        }
        let shelves = Vec::from_iter(shelves(scope, whole, has_parent));
        for &shelf in &shelves {
            self.shelves.entry(shelf).or_default().insert((dump, id));
        }
        self.filed.insert(id, (dump, shelves));
    }

    /// Takes an operation off its shelves, so that it hides no other there.
    pub fn set_aside(&mut self, id: StateId) {
        let (dump, shelves) = self.filed.remove(&id).unwrap_or_default();
        for shelf in shelves {
            let ids = self.shelves.entry(shelf).or_default();
            ids.remove(&(dump, id));
            if ids.is_empty() {
                self.shelves.remove(&shelf);
            }
        }
    }

    pub fn delete(&mut self, key: u64, id: StateId) {
        self.set_aside(id);
        self.live.entry(key).or_default().remove(&id);
    }

    /// Some operations with the name of `scope`, in the order of their ids.
    pub fn like(&self, scope: &ScopeSummary, whole: u64) -> Vec<StateId> {
        let live = self.live.get(&scope.key).into_iter().flatten();
        let mut found = Vec::from_iter(live.take(FEW).copied());
        for shelf in shelves(scope, whole, false).chain(shelves(scope, whole, true)) {
            let Some(ids) = self.shelves.get(&shelf) else {
                continue;
            };
            let (first, last) = (ids.iter(), ids.iter().rev());
            let ends = first.take(FROM_EACH_END).chain(last.take(FROM_EACH_END));
            found.extend(ends.map(|&(_, id)| id));
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
