//! Bringing the checks of one call of FileCheck up to date, and saying what that costs.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use mlir_project::{FileCheckCall, Purpose, sections};
use mlir_rewrite::edited;

use super::draft::{Draft, Origin, Style};
use super::groups::{Functions, Pairing};
use super::outline::{Outline, UnitKind};
use super::repair::Repair;
use super::{Update, UpdateError, Updated};
use crate::changes::Changes;
use crate::symbols::Symbols;
use crate::test_file::TestFile;

/// The names of some functions.
type Names = BTreeSet<Vec<u8>>;

pub struct Step<'s> {
    pub update: &'s Update<'s>,
    /// The place of `call` among the update's calls.
    pub index: usize,
    pub call: &'s FileCheckCall,
    pub input: &'s [u8],
    /// The functions that had checks before the first step.
    pub checked: &'s OnceCell<Functions>,
}

impl Step<'_> {
    /// The changes to the text of `updated`. `owed` has the functions that each call must cover anew.
    pub fn take(&self, updated: &mut Updated, owed: &mut [Names]) -> Result<Changes, UpdateError> {
        let (update, text) = (self.update, &updated.text[..]);
        let verdict = (update.judge)(self.call, text, self.input)?;
        let due = std::mem::take(&mut owed[self.index]);
        let file = TestFile::under(text, &self.prefixes());
        let source = Outline::of(text, &file.sections, update.dialects)?;
        let output = Outline::of(self.input, &sections(self.input), update.dialects)?;
        match output.broken_line {
            None if !output.definers.is_empty() => {}
            _ if verdict.passes && due.is_empty() => return Ok(Changes::default()),
            Some(line) => return Err(UpdateError::NotMlir(line + 1)),
            None => return Err(UpdateError::EmptyOutput),
        }
        let pairing = Pairing {
            file: &file,
            origins: output.origins(&source),
            source,
            output,
        };
        let style = Style {
            prefix: update.prefix_for(self.index),
            is_exact: self.call.has("match-full-lines") && self.call.has("strict-whitespace"),
        };
        let symbols = Symbols::of(&file, update.dialects)?;
        let calls = update.calls.iter().map(|it| &it.0);
        let checked = (self.checked).get_or_init(|| pairing.checked_functions(&symbols, calls));
        let groups = pairing.groups(&symbols, self.call);
        let mut repair = Repair::new(&pairing, self.call, style, groups, checked);
        let units = &pairing.output.units;
        if verdict.passes && due.is_empty() {
            repair.note_matches(&verdict);
            let missing = repair.missing_functions(&repair.covered_units());
            if missing.is_empty() || !update.adds_missing {
                let names = missing
                    .iter()
                    .map(|&it| String::from_utf8_lossy(&units[it].name));
                updated.unchecked.extend(names.map(String::from));
                return Ok(Changes::default());
            }
        }
        repair.demand((0..units.len()).filter(|&it| due.contains(&units[it].name)));
        let (draft, written) = repair.run(update.judge)?;
        let is_function = |unit: &&usize| units[**unit].kind == UnitKind::Function;
        let mut changes = Changes {
            count: written.iter().filter(is_function).count(),
            ..Changes::default()
        };
        self.settle_shared_lines(&repair, owed, &mut changes);
        warn_of_lost_checks(&repair, &mut changes);
        warn_of_moved_expectations(&pairing, &draft, &mut changes);
        changes.sort();
        if edited(text, &draft.edits) != text {
            changes.edits = draft.edits;
        }
        file.warn_of_moved_places(&mut changes);
        Ok(changes)
    }

    fn prefixes(&self) -> Vec<String> {
        let calls = self.update.calls.iter();
        calls.flat_map(|(call, _)| call.prefixes.clone()).collect()
    }

    /// A line that goes may have been another call's too. That one gets new checks, if its input is known.
    fn settle_shared_lines(&self, repair: &Repair<'_>, owed: &mut [Names], changes: &mut Changes) {
        let (update, pairing) = (self.update, repair.pairing);
        let chosen = BTreeSet::from_iter(update.chosen().map(|it| it.0));
        let unseen = |prefix: &[u8]| {
            update
                .rivals(self.index, prefix)
                .any(|it| !chosen.contains(&it))
        };
        if unseen(repair.style.prefix.as_bytes())
            && let Some(line) = pairing.file.run_lines().next()
        {
            let message = format!(
                "another RUN line reads `{}` too, and the new checks were not tried on its output",
                repair.style.prefix
            );
            changes.warn(line.body.clone(), message);
        }
        for group in repair.failed.iter().map(|&index| &repair.groups[index]) {
            let removed = group
                .directives
                .iter()
                .filter(|it| repair.removed.contains(it));
            for directive in removed.map(|&it| &pairing.file.directives[it]) {
                let prefix = pairing.file.slice(&directive.prefix);
                if prefix == repair.style.prefix.as_bytes() {
                    continue;
                }
                for other in update.rivals(self.index, prefix) {
                    owed[other].extend(group.unit.map(|it| pairing.output.units[it].name.clone()));
                }
                if unseen(prefix) {
                    let message = "this line goes, but another RUN line read it too";
                    changes.warn(directive.body.clone(), message);
                }
            }
        }
    }
}

/// New checks record what the compiler does now. These old ones said that it should do something else.
fn warn_of_lost_checks(repair: &Repair<'_>, changes: &mut Changes) {
    let directives = &repair.pairing.file.directives;
    for &index in &repair.violated {
        let message = "the output has what this line forbids; the line goes";
        changes.warn(directives[index].body.clone(), message);
    }
    for group in repair.failed.iter().map(|&index| &repair.groups[index]) {
        let mut bodies = group
            .directives
            .iter()
            .map(|&it| directives[it].body.clone());
        let has_location = |body: &Range<usize>| {
            let mut words = repair.pairing.file.slice(body).split(|byte| *byte == b' ');
            words.any(|word| word.starts_with(b"loc("))
        };
        if let Some(body) = bodies.find(has_location) {
            changes.warn(body, "this line goes, and new checks leave out locations");
        }
        if group.source.is_some() && group.unit.is_none() {
            let message = "the output has no function of this name; its checks go";
            changes.warn(directives[group.directives[0]].body.clone(), message);
        }
    }
}

/// Lists each `expected-error @+2` whose distance from its line changes.
fn warn_of_moved_expectations(pairing: &Pairing<'_>, draft: &Draft, changes: &mut Changes) {
    let mut new_lines = vec![None; pairing.source.lines.count()];
    for (new, origin) in draft.origins.iter().enumerate() {
        if let Origin::Line(old) = origin {
            new_lines[*old] = Some(new);
        }
    }
    for (index, directive) in pairing.file.directives.iter().enumerate() {
        if directive.purpose != Purpose::Diagnostic {
            continue;
        }
        let Some(distance) = directive.distance(pairing.file.text) else {
            continue;
        };
        let line = pairing.line_of(index);
        let target = line
            .checked_add_signed(distance)
            .and_then(|it| *new_lines.get(it)?);
        if new_lines[line].and_then(|it| it.checked_add_signed(distance)) != target {
            let message = "the line that this counts its way to has moved";
            changes.warn(directive.comment.clone(), message);
        }
    }
}
