//! Trying replacements, to find those whose result is certainly right.

use mlir_dialects::Dialects;
use mlir_semantic::{Model, Op, Options, verify};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::{Diagnostic, Document};

use crate::faults::added_faults;
use crate::method::{Choice, Method};
use crate::plan::{Chosen, Plan, Planner};
use crate::text::{Shift, edited};

/// Each trial verifies the whole module, so their number is bounded.
const MAX_TRIALS: usize = 48;

pub struct Judge<'j, 'm> {
    planner: &'j Planner<'j, 'm>,
    source: &'m [u8],
    dialects: &'j Dialects,
    old_faults: Option<Vec<Diagnostic>>,
    trials: usize,
    pub accepted: Vec<Chosen<'j>>,
    /// Each match that stays, with the reason.
    pub refusals: Vec<(usize, String)>,
}

impl<'j, 'm> Judge<'j, 'm> {
    pub fn new(planner: &'j Planner<'j, 'm>, source: &'m [u8], dialects: &'j Dialects) -> Self {
        Self {
            planner,
            source,
            dialects,
            old_faults: None,
            trials: 0,
            accepted: Vec::new(),
            refusals: Vec::new(),
        }
    }

    /// Accepts those of `candidates` that do no harm beside the ones accepted so far.
    pub fn admit(&mut self, mut candidates: Vec<Chosen<'j>>) {
        while !candidates.is_empty() {
            if self.trials == MAX_TRIALS {
                let reason = "too many other rewrites in its module would add a fault";
                let refusals = candidates.iter().map(|it| (it.0, reason.to_owned()));
                return self.refusals.extend(refusals);
            }
            let mut chosen = [&self.accepted[..], &candidates].concat();
            chosen.sort_unstable_by_key(|it| it.0);
            let objections = self.objections(&chosen);
            let Some((_, first)) = objections.first() else {
                self.accepted = chosen;
                return;
            };
            if let [(only, _)] = candidates[..] {
                return self.refusals.push((only, first.clone()));
            }
            let mut blamed: FxHashMap<_, _> = (objections.into_iter().rev())
                .filter_map(|(index, reason)| Some((index?, reason)))
                .collect();
            let before = candidates.len();
            candidates.retain(|&(index, _)| {
                let Some(reason) = blamed.remove(&index) else {
                    return true;
                };
                self.refusals.push((index, reason));
                false
            });
            if candidates.len() == before {
                let later = candidates.split_off(before / 2);
                self.admit(std::mem::replace(&mut candidates, later));
            }
        }
    }

    /// What is wrong with the result, each with the match that it lies in, if there is one.
    fn objections(&mut self, chosen: &[Chosen<'_>]) -> Vec<(Option<usize>, String)> {
        self.trials += 1;
        let plan = self.planner.plan(chosen);
        if plan.edits.is_empty() {
            return Vec::new();
        }
        let text = edited(self.source, &plan.edits);
        let mut objections = self.new_faults(&text, &plan);
        objections.extend(self.misfits(text, &plan, chosen));
        objections
    }

    fn new_faults(&mut self, text: &[u8], plan: &Plan) -> Vec<(Option<usize>, String)> {
        let faults = verify(text, self.dialects, &Options::default());
        if faults.is_empty() {
            return Vec::new();
        }
        let old = (self.old_faults)
            .get_or_insert_with(|| verify(self.source, self.dialects, &Options::default()));
        let range_of = |index: usize| self.planner.matches[index].operation().range();
        let owner_of = |start: usize| {
            let started = plan
                .changed
                .partition_point(|&it| range_of(it).start <= start);
            let last = *plan.changed[..started].last()?;
            range_of(last).contains(&start).then_some(last)
        };
        let added = added_faults(old, faults, &plan.edits).into_iter();
        Vec::from_iter(added.map(|fault| {
            let reason = format!("it would add a fault: {}", fault.message);
            (owner_of(fault.range.start), reason)
        }))
    }

    /// `check` is silent where an operation has no format, or one that may be of another version.
    fn misfits(
        &self,
        text: Vec<u8>,
        plan: &Plan,
        chosen: &[Chosen<'_>],
    ) -> Vec<(Option<usize>, String)> {
        let mut misfits = Vec::new();
        if chosen
            .iter()
            .all(|it| matches!(it.1.method, Method::Remove))
        {
            return misfits;
        }
        let Ok(document) = Document::read(text) else {
            return vec![(None, "the result would be too large".to_owned())];
        };
        let (model, shift) = (Model::of(&document, self.dialects), Shift::of(&plan.edits));
        for &(index, choice) in chosen {
            if plan.changed.binary_search(&index).is_err() {
                continue;
            }
            let old = self.planner.matches[index].operation();
            let Some(new) = model.operation_at(shift.forward(old.name_range().start)) else {
                continue;
            };
            if !fits(old, new, choice) {
                let reason = format!(
                    "the result would not fit a known format of `{}`",
                    new.name()
                );
                misfits.push((Some(index), reason));
            } else if plan.unsure.contains(&index) && (new.is_generic() || !new.is_understood()) {
                let reason =
                    "its types are not certain for the new operands; write them in the replacement";
                misfits.push((Some(index), reason.to_owned()));
            }
        }
        misfits
    }
}

fn fits(old: Op<'_>, new: Op<'_>, choice: &Choice) -> bool {
    // Braces that were meant for a dictionary may be read as a region, and the other way round.
    let keeps_regions = matches!(choice.method, Method::Substitute(_) | Method::ReplaceSpan);
    if keeps_regions && old.regions().len() != new.regions().len() {
        return false;
    }
    if new.is_understood() {
        return choice
            .new_keys
            .iter()
            .all(|key| new.attribute(key).is_some());
    }
    let has_format = new.definition().is_some_and(|it| it.format().is_some());
    let never_fitted = choice.has_same_name && !old.is_understood();
    !choice.needs_format && (!has_format || never_fitted)
}
