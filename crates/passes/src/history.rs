//! The last state of each function and module in a log, and which of them a dump shows.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use mlir_rewrite::{ScopeSummary, Summary};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::namesakes::{Namesakes, StateId};
use crate::runs::Run;

/// One function, or a module without its functions, in one dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The dump's index in the log.
    pub dump: usize,
    /// Which function of that dump it is.
    pub scope: usize,
}

/// A function or a module from one dump to its next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Where it was last seen.
    pub old: Option<Place>,
    /// Where it is now.
    pub new: Place,
    /// The dump that last showed it, or for a new function the one that last showed its module.
    pub since: Option<usize>,
    /// Whether the two differ.
    pub differs: bool,
    /// Whether the two are surely of one operation, and not of two with one name.
    pub is_certain: bool,
}

/// A function or a module, among the last states of all that is in one outermost operation.
pub struct Part {
    /// Where it was last seen.
    pub place: Place,
    /// The index of the part that it is directly in.
    pub parent: Option<usize>,
    /// Where it stands in the last dump of that.
    pub place_in_parent: Place,
}

/// A dump, and what is known of it besides its text.
pub struct Sighting<'a> {
    pub dump: usize,
    pub summary: &'a Summary,
    /// Equal headers have equal numbers.
    pub header: usize,
    pub run: Run,
    /// In a folder of dumps, the last dump from the same folder, which is of the same operation.
    pub previous: Option<usize>,
}

/// That an operation is due for a pass weighs as much as this many lines in common, of at most 16.
const WEIGHT_OF_BEING_DUE: usize = 4;

struct State {
    summary: ScopeSummary,
    place: Place,
    /// A digest of it with all that is inside it.
    whole: u64,
    parent: Option<StateId>,
    /// Where the last dump of its parent shows it.
    place_in_parent: Place,
    children: Vec<StateId>,
    /// No dump of a module showed it before its own first dump.
    was_first_alone: bool,
    /// The header of its last own dump, and `whole` before that.
    last_pass: Option<(usize, u64)>,
    /// A digest of its key and of the headers of its own dumps, since a dump of its module showed it.
    course: u64,
    /// Its dumps start over, as a module's do for each of several inputs.
    repeats: bool,
}

#[derive(Default)]
pub struct History {
    states: Vec<State>,
    namesakes: Namesakes,
    /// For each dump, the state of its outermost operation.
    subjects: Vec<Option<StateId>>,
    /// Every `course` so far. Operations of one name mostly go through the same passes.
    courses: FxHashSet<u64>,
    /// Where each function was last seen that a dump of its module no longer has. The caller empties it.
    pub gone: Vec<Place>,
}

/// For each scope, the sum of its digest and of those inside it. A sum can be mended when one changes.
fn wholes(scopes: &[ScopeSummary]) -> Vec<u64> {
    let own = |scope: &ScopeSummary| FxBuildHasher.hash_one(scope.digest);
    let mut wholes: Vec<_> = scopes.iter().map(own).collect();
    for (index, scope) in scopes.iter().enumerate().rev() {
        if let Some(parent) = scope.parent {
            wholes[parent] = wholes[parent].wrapping_add(wholes[index]);
        }
    }
    wholes
}

impl History {
    fn ancestors(&self, id: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(self.states[id].parent, |&id| self.states[id].parent)
    }

    /// Lets later dumps find a state by what it is like now.
    fn file(&mut self, id: StateId) {
        let state = &self.states[id];
        let (has_parent, dump) = (state.parent.is_some(), state.place.dump);
        (self.namesakes).file(id, &state.summary, state.whole, has_parent, dump);
    }

    fn course_after(&self, id: StateId, header: usize) -> u64 {
        FxBuildHasher.hash_one((self.states[id].course, header))
    }

    /// Of several with one name, the one that is most like `scope`. `header` is that of its own dump.
    fn most_alike(
        &self,
        candidates: impl Iterator<Item = StateId> + Clone,
        scope: &ScopeSummary,
        whole: u64,
        header: Option<usize>,
    ) -> Option<StateId> {
        let rank = |&id: &StateId| {
            let state = &self.states[id];
            let [functions, lines] = state.summary.likeness(scope);
            let is_due = header.is_some_and(|it| self.courses.contains(&self.course_after(id, it)));
            let lines = lines + WEIGHT_OF_BEING_DUE * usize::from(is_due);
            (functions, lines, state.place.dump)
        };
        let equal = candidates
            .clone()
            .filter(|&id| self.states[id].whole == whole);
        equal
            .max_by_key(rank)
            .or_else(|| candidates.max_by_key(rank))
    }

    /// The state that the outermost operation of a dump had before.
    fn subject_of(&self, sighting: &Sighting<'_>, whole: u64) -> Option<StateId> {
        let scope = &sighting.summary.scopes[0];
        if let Some(id) = sighting.previous.and_then(|dump| self.subjects[dump])
            && self.namesakes.contains(scope.key, id)
        {
            return Some(id);
        }
        // A pass cannot replace the operation that it runs on.
        let like = |whole| {
            let namesakes = self.namesakes.like(scope, whole).into_iter();
            namesakes.filter(|&id| self.states[id].summary.kind == scope.kind)
        };
        let found = self.most_alike(like(whole), scope, whole, Some(sighting.header))?;
        // If this pass has just made the same of an equal operation, it is now the other one's turn.
        if let Some((header, before)) = self.states[found].last_pass
            && header == sighting.header
            && before != whole
            && self.states[found].whole == whole
        {
            let waiting = like(before).find(|&id| self.states[id].whole == before);
            return waiting.or(Some(found));
        }
        Some(found)
    }

    /// Whether a dump that the order of the passes casts doubt on could indeed be of another operation.
    fn may_be_another(&self, id: StateId, run: Run) -> bool {
        let state = &self.states[id];
        let outermost = self.ancestors(id).last();
        match run {
            Run::GoesOn => false,
            Run::MayJoin => outermost.is_none(),
            Run::MayFollow => {
                state.was_first_alone && outermost.is_none_or(|id| self.states[id].repeats)
            }
        }
    }

    /// The earlier states of the scopes directly in one scope: among the children of its `old` state,
    /// or else among those that have only been dumped alone.
    fn pair_children(
        &mut self,
        old: Option<StateId>,
        children: &[(&ScopeSummary, u64)],
        taken: &mut FxHashSet<StateId>,
    ) -> Vec<Option<StateId>> {
        let known = old.map_or(&[][..], |id| &self.states[id].children);
        let mut equal = FxHashMap::<_, VecDeque<StateId>>::default();
        for &id in known {
            let state = &self.states[id];
            equal.entry(state.whole).or_default().push_back(id);
        }
        let take_equal = |(_, whole): &(_, u64)| equal.get_mut(whole)?.pop_front();
        let mut pairs: Vec<_> = children.iter().map(take_equal).collect();

        let mut rest: Vec<StateId> = equal.into_values().flatten().collect();
        rest.sort_by_key(|&id| self.states[id].place.scope);
        let mut named = FxHashMap::<_, VecDeque<StateId>>::default();
        for id in rest {
            let key = self.states[id].summary.key;
            named.entry(key).or_default().push_back(id);
        }
        for (pair, &(scope, whole)) in pairs.iter_mut().zip(children) {
            if pair.is_none() {
                *pair = named.get_mut(&scope.key).and_then(VecDeque::pop_front);
            }
            if pair.is_none() {
                let is_free =
                    |id: &StateId| self.states[*id].parent.is_none() && !taken.contains(id);
                let namesakes = self.namesakes.like(scope, whole).into_iter();
                *pair = self.most_alike(namesakes.filter(is_free), scope, whole, None);
                if let Some(id) = *pair {
                    taken.insert(id);
                    self.namesakes.set_aside(id);
                }
            }
        }
        pairs
    }

    /// The earlier state of each scope of a dump whose outermost operation had the state `subject`.
    fn pair(
        &mut self,
        scopes: &[ScopeSummary],
        wholes: &[u64],
        subject: Option<StateId>,
    ) -> Vec<Option<StateId>> {
        let mut inside = vec![Vec::new(); scopes.len()];
        for (index, scope) in scopes.iter().enumerate() {
            if let Some(parent) = scope.parent {
                inside[parent].push(index);
            }
        }
        let mut olds = vec![None; scopes.len()];
        olds[0] = subject;
        // Nothing may come to be inside itself.
        let mut taken = FxHashSet::from_iter(subject);
        taken.extend(subject.and_then(|id| self.ancestors(id).last()));
        for (index, inside) in inside.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let children: Vec<_> = inside.iter().map(|&it| (&scopes[it], wholes[it])).collect();
            let pairs = self.pair_children(olds[index], &children, &mut taken);
            for (&child, old) in inside.iter().zip(pairs) {
                olds[child] = old;
            }
        }
        olds
    }

    fn create(&mut self, summary: ScopeSummary, place: Place) -> StateId {
        let id = self.states.len();
        self.states.push(State {
            summary,
            place,
            whole: 0,
            parent: None,
            place_in_parent: place,
            children: Vec::new(),
            was_first_alone: summary.parent.is_none(),
            last_pass: None,
            course: summary.key,
            repeats: false,
        });
        id
    }

    /// Forgets these states, and all that is inside them.
    fn delete(&mut self, mut pending: Vec<StateId>) {
        while let Some(id) = pending.pop() {
            pending.append(&mut self.states[id].children);
            self.gone.push(self.states[id].place);
            self.namesakes.delete(self.states[id].summary.key, id);
        }
    }

    /// Makes the scopes of a dump the last states, and gives the outermost one's.
    fn record(
        &mut self,
        sighting: &Sighting<'_>,
        wholes: &[u64],
        olds: &[Option<StateId>],
    ) -> StateId {
        let (mut ids, mut former_children) = (Vec::new(), Vec::new());
        let before = olds[0].map(|id| self.states[id].whole);
        for (scope, &summary) in sighting.summary.scopes.iter().enumerate() {
            let dump = sighting.dump;
            let place = Place { dump, scope };
            let id = olds[scope].unwrap_or_else(|| self.create(summary, place));
            let state = &mut self.states[id];
            (state.summary, state.place, state.whole) = (summary, place, wholes[scope]);
            former_children.append(&mut state.children);
            if let Some(parent) = summary.parent.map(|parent| ids[parent]) {
                (state.parent, state.course) = (Some(parent), summary.key);
                state.place_in_parent = place;
                self.states[parent].children.push(id);
            }
            self.file(id);
            ids.push(id);
        }
        former_children.retain(|&id| self.states[id].place.dump != sighting.dump);
        self.delete(former_children);

        if let Some(before) = before {
            self.states[ids[0]].last_pass = Some((sighting.header, before));
            let change = wholes[0].wrapping_sub(before);
            for id in self.ancestors(ids[0]).collect::<Vec<_>>() {
                self.states[id].whole = self.states[id].whole.wrapping_add(change);
                self.file(id);
            }
        }
        ids[0]
    }

    /// The last state of all that is in one outermost operation with the subject of a dump, in source
    /// order, and which of them that subject is. The dump may be the last one added, or the next.
    pub fn parts_around(&self, sighting: &Sighting<'_>) -> Option<(Vec<Part>, usize)> {
        let subject = match self.subjects.get(sighting.dump) {
            Some(&subject) => subject?,
            None => self.subject_of(sighting, *wholes(&sighting.summary.scopes).first()?)?,
        };
        let root = self.ancestors(subject).last().unwrap_or(subject);
        let (mut parts, mut index, mut pending) = (Vec::new(), 0, Vec::from([(root, None)]));
        while let Some((id, parent)) = pending.pop() {
            let state = &self.states[id];
            if id == subject {
                index = parts.len();
            }
            pending.extend(
                state
                    .children
                    .iter()
                    .rev()
                    .map(|&it| (it, Some(parts.len()))),
            );
            parts.push(Part {
                place: state.place,
                parent,
                place_in_parent: if parent.is_some() {
                    state.place_in_parent
                } else {
                    state.place
                },
            });
        }
        Some((parts, index))
    }

    /// Takes in the next dump, and gives a step for each of its scopes. `repeating` tells, of the key of
    /// an outermost operation, whether the dumps of that name start over anywhere in the log.
    pub fn add(&mut self, sighting: &Sighting<'_>, repeating: impl Fn(u64) -> bool) -> Vec<Step> {
        let scopes = &sighting.summary.scopes;
        if scopes.is_empty() {
            self.subjects.push(None);
            return Vec::new();
        }
        let wholes = wholes(scopes);
        let subject = self.subject_of(sighting, wholes[0]);
        let is_in_doubt = subject.is_some_and(|id| self.may_be_another(id, sighting.run));
        let mut olds = self.pair(scopes, &wholes, subject);

        let mut steps: Vec<Step> = Vec::new();
        for (scope, summary) in scopes.iter().enumerate() {
            let old = olds[scope].map(|id| &self.states[id]);
            let since_parent = summary.parent.and_then(|parent| steps[parent].since);
            steps.push(Step {
                old: old.map(|state| state.place),
                new: Place {
                    dump: sighting.dump,
                    scope,
                },
                since: old.map(|state| state.place.dump).or(since_parent),
                differs: old.is_none_or(|state| state.summary.differs_from(summary)),
                is_certain: !is_in_doubt,
            });
        }

        if is_in_doubt && sighting.run == Run::MayJoin {
            // They stay as they were, and `pair` may have set some aside.
            for id in olds.iter_mut().filter_map(Option::take) {
                self.file(id);
            }
        }
        let id = self.record(sighting, &wholes, &olds);
        self.states[id].course = self.course_after(id, sighting.header);
        self.courses.insert(self.states[id].course);
        self.states[id].repeats = repeating(scopes[0].key);
        self.subjects.push(Some(id));
        steps
    }
}
