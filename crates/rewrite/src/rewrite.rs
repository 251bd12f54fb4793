//! Replacing the matches that can be replaced without adding a fault.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_semantic::{Model, Options, verify};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::internal::Damage;
use tree_sitter_mlir::{Document, Edit};

use crate::pattern::{Pattern, PatternError};
use crate::plan::{Plan, Planner};
use crate::replacement::Replacement;
use crate::text::edited;
use crate::view::Viewer;

/// Each trial verifies the whole module, so their number is bounded.
const MAX_TRIALS: usize = 48;

/// A pattern, and what is to stand in place of each match.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pattern: Pattern,
    replacement: Replacement,
}

/// What a [`Rewrite`] does to one module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rewritten {
    /// In order, for [`Document::edit`].
    pub edits: Vec<Edit>,
    /// How many operations they replace.
    pub count: usize,
    /// The matches that stay, in order.
    pub skipped: Vec<Skipped>,
}

/// A place that stays as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Its bytes.
    pub range: Range<usize>,
    /// Why it stays.
    pub reason: String,
}

impl Rewrite {
    /// `replacement` is operations with `;` or line breaks between them, of which the last takes
    /// over the results; or it ends with values such as `$x`, to which the uses are redirected; or it is
    /// empty, to remove the operation. An operation with no types gets those of the match.
    ///
    /// # Errors
    ///
    /// The error points into `replacement`.
    pub fn new(pattern: Pattern, replacement: &str) -> Result<Self, PatternError> {
        Ok(Self {
            replacement: Replacement::parse(replacement, &pattern)?,
            pattern,
        })
    }

    /// What it looks for.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Replaces the matches in one module, in one pass. It skips those that would add a fault.
    pub fn apply(&self, document: &Document, dialects: &Dialects) -> Rewritten {
        let model = Model::of(document, dialects);
        let viewer = Viewer::new(&model);
        let matches = self.pattern.find_with(&viewer);
        if matches.is_empty() {
            return Rewritten::default();
        }
        let planner = Planner::new(&viewer, &self.replacement, &matches);
        let damage = Damage::of(document, |_| false);
        let (mut candidates, mut refusals, mut reach) = (Vec::new(), Vec::new(), 0);
        for (index, found) in matches.iter().enumerate() {
            let range = found.operation().range();
            if range.start < reach {
                continue;
            }
            let obstacle = match damage.is_sound(range.start) {
                false => Some("there is a syntax error near it".to_owned()),
                true if str::from_utf8(&document.source()[range.clone()]).is_err() => {
                    Some("it is not UTF-8".to_owned())
                }
                true => planner.obstacle(index),
            };
            match obstacle {
                Some(reason) => refusals.push((index, reason)),
                None => {
                    candidates.push(index);
                    reach = range.end;
                }
            }
        }
        let mut judge = Judge {
            planner: &planner,
            source: document.source(),
            dialects,
            old_faults: None,
            trials: 0,
            accepted: Vec::new(),
            refusals,
        };
        judge.admit(candidates);
        judge.refusals.sort();
        let skipped = judge.refusals.into_iter().map(|(index, reason)| Skipped {
            range: matches[index].operation().name_range(),
            reason,
        });
        Rewritten {
            edits: edits_of(planner.plan(&judge.accepted)),
            count: judge.accepted.len(),
            skipped: skipped.collect(),
        }
    }
}

fn edits_of(plan: Plan) -> Vec<Edit> {
    plan.into_iter().map(|(edit, _)| edit).collect()
}

struct Judge<'j, 'm> {
    planner: &'j Planner<'j, 'm>,
    source: &'m [u8],
    dialects: &'j Dialects,
    /// How many faults of each kind start at each offset.
    old_faults: Option<FxHashMap<(&'static str, usize), usize>>,
    trials: usize,
    accepted: Vec<usize>,
    refusals: Vec<(usize, String)>,
}

impl Judge<'_, '_> {
    /// Accepts those of `candidates` that add no fault to the ones accepted so far.
    fn admit(&mut self, mut candidates: Vec<usize>) {
        while !candidates.is_empty() {
            if self.trials == MAX_TRIALS {
                let reason = "too many other rewrites in its module would add a fault";
                return self.refusals.extend(
                    candidates
                        .into_iter()
                        .map(|index| (index, reason.to_owned())),
                );
            }
            let mut chosen = [&self.accepted[..], &candidates].concat();
            chosen.sort_unstable();
            let faults = self.new_faults(&chosen);
            let Some((_, first)) = faults.first() else {
                self.accepted = chosen;
                return;
            };
            if let [only] = candidates[..] {
                return self.refusals.push((only, first.clone()));
            }
            let mut blamed: FxHashMap<_, _> = (faults.into_iter().rev())
                .filter_map(|(index, reason)| Some((index?, reason)))
                .collect();
            let before = candidates.len();
            candidates.retain(|&index| {
                let refusal = blamed.remove(&index).map(|reason| (index, reason));
                refusal.map(|refusal| self.refusals.push(refusal)).is_none()
            });
            if candidates.len() == before {
                let later = candidates.split_off(before / 2);
                self.admit(std::mem::replace(&mut candidates, later));
            }
        }
    }

    /// Each with the match whose edit it starts in, if there is one.
    fn new_faults(&mut self, chosen: &[usize]) -> Vec<(Option<usize>, String)> {
        self.trials += 1;
        let (edits, owners): (Vec<_>, Vec<_>) = self.planner.plan(chosen).into_iter().unzip();
        let faults = verify(
            &edited(self.source, &edits),
            self.dialects,
            &Options::default(),
        );
        if faults.is_empty() {
            return Vec::new();
        }
        let mut old = (self.old_faults)
            .get_or_insert_with(|| {
                let mut counts = FxHashMap::default();
                for fault in verify(self.source, self.dialects, &Options::default()) {
                    *counts
                        .entry((fault.code.name(), fault.range.start))
                        .or_default() += 1;
                }
                counts
            })
            .clone();
        let mut growth = 0;
        let new_ranges = Vec::from_iter(edits.iter().map(|edit| {
            let start = edit.range.start.wrapping_add_signed(growth);
            growth += edit.text.len().cast_signed() - edit.range.len().cast_signed();
            start..start + edit.text.len()
        }));
        let judge = |start: usize| {
            let Some(last) = new_ranges
                .partition_point(|range| range.start <= start)
                .checked_sub(1)
            else {
                return (None, start);
            };
            match start.checked_sub(new_ranges[last].end) {
                Some(after) => (None, edits[last].range.end + after),
                None => (Some(owners[last]), edits[last].range.start),
            }
        };
        let mut new = Vec::new();
        for fault in faults {
            let (owner, old_start) = judge(fault.range.start);
            match old.get_mut(&(fault.code.name(), old_start)) {
                Some(count @ 1..) => *count -= 1,
                _ => new.push((owner, format!("it would add a fault: {}", fault.message))),
            }
        }
        new
    }
}
