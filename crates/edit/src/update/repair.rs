//! Finding the checks to take out, by asking FileCheck until it is content.
//!
//! Each round has two steps. First the checks that stay are tried alone, which tells where in the output
//! each of them matches. Then new checks go between them, and the whole is tried. A failure in either
//! step takes out more, so the rounds come to an end.

use std::collections::BTreeSet;

use mlir_project::{CheckKind, FileCheckCall, Verdict};
use mlir_rewrite::edited;
use rustc_hash::FxHashMap;

use super::draft::{Draft, Origin, Style};
use super::groups::{Functions, Group, Pairing, kind_of};
use super::outline::UnitKind;
use super::{Judge, UpdateError};

pub struct Repair<'r> {
    pub pairing: &'r Pairing<'r>,
    pub call: &'r FileCheckCall,
    pub style: Style<'r>,
    pub groups: Vec<Group>,
    /// A command may be meant for a few functions only, so these do not lack checks.
    pub checked: &'r Functions,
    /// The indices of the directives that go.
    pub removed: BTreeSet<usize>,
    /// The indices of the groups that go. The label of one may stay.
    pub failed: BTreeSet<usize>,
    /// The units that get checks whatever else holds.
    pub demanded: BTreeSet<usize>,
    /// The `-NOT` lines whose text the output has.
    pub violated: Vec<usize>,
    /// The line of the output that each directive matches, as far as FileCheck got.
    pub matches: FxHashMap<usize, usize>,
    /// The directive and its group on each line of the test.
    by_line: FxHashMap<usize, (usize, usize)>,
    /// How many neighbours each unit's new checks have driven out.
    evictions: FxHashMap<usize, usize>,
}

impl<'r> Repair<'r> {
    pub fn new(
        pairing: &'r Pairing<'r>,
        call: &'r FileCheckCall,
        style: Style<'r>,
        groups: Vec<Group>,
        checked: &'r Functions,
    ) -> Self {
        let mut by_line = FxHashMap::default();
        for (index, group) in groups.iter().enumerate() {
            by_line.extend(
                group
                    .directives
                    .iter()
                    .map(|&it| (pairing.line_of(it), (it, index))),
            );
        }
        Self {
            pairing,
            call,
            style,
            groups,
            checked,
            removed: BTreeSet::new(),
            failed: BTreeSet::new(),
            demanded: BTreeSet::new(),
            violated: Vec::new(),
            matches: FxHashMap::default(),
            by_line,
            evictions: FxHashMap::default(),
        }
    }

    fn kind(&self, directive: usize) -> CheckKind {
        kind_of(&self.pairing.file.directives[directive])
    }

    /// The directives of a group that stay.
    pub fn kept<'a>(&'a self, group: &'a Group) -> impl DoubleEndedIterator<Item = usize> + 'a {
        group
            .directives
            .iter()
            .copied()
            .filter(|it| !self.removed.contains(it))
    }

    /// Gives up a group, and any other about its function, but for a label at the start of each.
    fn fail(&mut self, index: usize) {
        let unit = self.groups[index].unit;
        for (other, group) in self.groups.iter().enumerate() {
            if (other == index || (unit.is_some() && group.unit == unit))
                && self.failed.insert(other)
            {
                let has_label = self.kind(group.directives[0]) == CheckKind::Label;
                self.removed
                    .extend(&group.directives[usize::from(has_label)..]);
            }
        }
    }

    /// Gives these units new checks, in place of any that they have.
    pub fn demand(&mut self, units: impl Iterator<Item = usize>) {
        self.demanded.extend(units);
        for index in 0..self.groups.len() {
            if self.groups[index]
                .unit
                .is_some_and(|it| self.demanded.contains(&it))
            {
                self.fail(index);
            }
        }
    }

    fn remove(&mut self, directive: usize, group: usize) {
        self.fail(group);
        self.removed.insert(directive);
    }

    /// The draft that passes, and the units that it has new checks for.
    pub fn run(&mut self, judge: Judge<'_>) -> Result<(Draft, BTreeSet<usize>), UpdateError> {
        let (text, output) = (self.pairing.file.text, self.pairing.output.text);
        loop {
            self.settle_old_checks(judge)?;
            let wanted = self.wanted_units();
            let removed = Vec::from_iter(self.removed.iter().copied());
            let draft = Draft::of(
                self.pairing,
                &removed,
                &self.insertions(&wanted),
                self.style,
            );
            let verdict = judge(self.call, &edited(text, &draft.edits), output)?;
            let before = self.progress();
            if verdict.passes {
                // These come last, since a new label would end the reach of a `-NOT` that ought to fail.
                let missing = self.missing_functions(&self.covered_units()).into_iter();
                self.demanded
                    .extend(missing.filter(|it| !wanted.contains(it)));
                if self.progress() == before {
                    return Ok((draft, wanted));
                }
                continue;
            }
            let origins = Vec::from_iter(
                verdict
                    .failures
                    .iter()
                    .filter_map(|&it| draft.origins.get(it)),
            );
            // A new check may fail only because an old one before it went astray.
            for origin in &origins {
                if let Origin::Line(line) = origin
                    && let Some(&(directive, group)) = self.by_line.get(line)
                {
                    if self.kind(directive) == CheckKind::Not {
                        self.violated.push(directive);
                    }
                    self.remove(directive, group);
                }
            }
            if let (true, Some(Origin::Unit(unit))) = (self.progress() == before, origins.first()) {
                self.make_room_for(*unit, &wanted);
            }
            if self.progress() == before {
                return Err(UpdateError::StillFails(verdict.complaint));
            }
        }
    }

    fn progress(&self) -> usize {
        self.removed.len() + self.failed.len() + self.demanded.len()
    }

    /// Takes out old checks until the rest is found in the output, and notes where.
    fn settle_old_checks(&mut self, judge: Judge<'_>) -> Result<(), UpdateError> {
        // What is forbidden reaches further while a neighbour's checks are out, so that waits for the whole.
        let call = self.call.clone().without("implicit-check-not");
        while let Some(checks) = self.positive_checks() {
            let verdict = judge(&call, &checks, self.pairing.output.text)?;
            self.note_matches(&verdict);
            let before = self.progress();
            for line in &verdict.failures {
                if let Some(&(directive, group)) = self.by_line.get(line) {
                    let (directive, group) = self.stray_before(group).unwrap_or((directive, group));
                    self.remove(directive, group);
                }
            }
            if verdict.passes {
                self.remove_useless_labels();
            }
            if self.progress() == before && verdict.passes {
                return Ok(());
            } else if self.progress() == before {
                return Err(UpdateError::StillFails(verdict.complaint));
            }
        }
        self.matches.clear();
        Ok(())
    }

    /// The checks that stay, less those with `-NOT`, each on its own line. `None` if there are none.
    fn positive_checks(&self) -> Option<Vec<u8>> {
        let (mut checks, mut line) = (Vec::new(), 0);
        for directive in self.groups.iter().flat_map(|group| self.kept(group)) {
            if self.kind(directive) != CheckKind::Not {
                let next = self.pairing.line_of(directive);
                checks.resize(checks.len() + next - line, b'\n');
                checks.extend(
                    self.pairing
                        .file
                        .slice(&self.pairing.file.directives[directive].comment),
                );
                line = next;
            }
        }
        (!checks.is_empty()).then_some(checks)
    }

    pub fn note_matches(&mut self, verdict: &Verdict) {
        self.matches.clear();
        for (line, found) in &verdict.matches {
            if let Some(&(directive, _)) = self.by_line.get(line) {
                self.matches.insert(directive, *found);
            }
        }
    }

    /// An earlier check that matched beyond the start of a group's function, and so is the one at fault.
    fn stray_before(&self, index: usize) -> Option<(usize, usize)> {
        let unit = self.groups[index]
            .unit
            .filter(|&it| self.pairing.origins[it].is_some())?;
        let start = self.pairing.output.units[unit].lines.start;
        let mut earlier = self.groups[..index].iter().enumerate();
        earlier.find_map(|(at, group)| {
            let is_astray = |it: &usize| self.matches.get(it).is_some_and(|&line| line >= start);
            let stray = self
                .kept(group)
                .find(is_astray)
                .filter(|_| group.unit != Some(unit))?;
            Some((stray, at))
        })
    }

    /// The label of a group that failed stays only if new checks can go on from it.
    fn remove_useless_labels(&mut self) {
        let mut labelled = BTreeSet::new();
        for &index in &self.failed {
            let (group, pairing) = (&self.groups[index], self.pairing);
            let label = group.directives[0];
            let is_useful = group.unit.is_some_and(|unit| {
                self.matches.get(&label) == Some(&pairing.output.units[unit].lines.start)
                    && pairing
                        .end_of_label(&pairing.file.directives[label], unit)
                        .is_some()
                    && !self.call.has("match-full-lines")
                    && labelled.insert(unit)
            });
            if !is_useful {
                self.removed.insert(label);
            }
        }
    }

    /// The new checks of `unit` fail, although they were made from it. Each try changes one thing more.
    fn make_room_for(&mut self, unit: usize, wanted: &BTreeSet<usize>) {
        let (output, before) = (&self.pairing.output, self.progress());
        if let Some(label) = self.label_of(unit) {
            self.removed.insert(label);
            return;
        }
        // They may have matched something like it that has no checks, and comes first.
        let covered = self.covered_units();
        let bare = (0..unit).rev().take_while(|it| !covered.contains(it));
        let bare = bare.filter(|it| !wanted.contains(it));
        self.demanded
            .extend(bare.filter(|&it| output.units[it].kind != UnitKind::Alias));
        if self.progress() > before {
            return;
        }
        let aliases = output.aliases_in(unit);
        let (mut culprits, mut neighbours) = (Vec::new(), [None, None]);
        for (index, group) in self.groups.iter().enumerate() {
            let Some(line) = self
                .first_match(group)
                .filter(|_| !self.failed.contains(&index))
            else {
                continue;
            };
            if output.unit_at(line).is_some_and(|it| aliases.contains(&it)) {
                culprits.push(index);
            } else if line < output.units[unit].lines.start {
                neighbours[0] = Some(index);
            } else {
                neighbours[1].get_or_insert(index);
            }
        }
        if culprits.is_empty() {
            let evictions = self.evictions.entry(unit).or_default();
            culprits.extend(neighbours.into_iter().skip(*evictions).flatten().next());
            *evictions += 1;
        }
        culprits.into_iter().for_each(|index| self.fail(index));
    }

    /// The label that stays for a unit which gets new checks.
    pub fn label_of(&self, unit: usize) -> Option<usize> {
        let groups = self.failed.iter().map(|&index| &self.groups[index]);
        groups
            .filter(|it| it.unit == Some(unit))
            .find_map(|it| self.kept(it).next())
    }

    /// The first line of the output that a group matches.
    pub fn first_match(&self, group: &Group) -> Option<usize> {
        self.kept(group)
            .filter_map(|it| self.matches.get(&it).copied())
            .min()
    }

    /// The units that the checks which stay are about, or pass over on their way.
    pub fn covered_units(&self) -> BTreeSet<usize> {
        let (mut covered, units) = (BTreeSet::new(), &self.pairing.output.units);
        for group in &self.groups {
            let lines = self
                .kept(group)
                .filter_map(|it| self.matches.get(&it).copied());
            if let (Some(first), Some(last)) = (self.first_match(group), lines.max()) {
                let start = units.partition_point(|unit| unit.lines.end <= first);
                covered.extend(start..units.partition_point(|unit| unit.lines.start <= last));
            }
            if self.kept(group).next().is_some() {
                covered.extend(group.unit);
            }
        }
        covered
    }
}
