//! A file with its sections and its directives, and what any edit may break in it.

use std::ops::Range;

use memchr::memchr_iter;
use mlir_dialects::Dialects;
use mlir_project::{Commands, Directive, Purpose, Section};
use mlir_project::{check_prefixes, directives_under, sections, spelled_places};
use mlir_rewrite::{added_faults, edited};
use mlir_semantic::{Options, verify};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::Edit;

use crate::changes::{Changes, edits_in, moved};

pub struct TestFile<'t> {
    pub text: &'t [u8],
    pub sections: Vec<Section<'t>>,
    pub directives: Vec<Directive>,
    pub commands: Commands,
}

impl<'t> TestFile<'t> {
    pub fn of(text: &'t [u8]) -> Self {
        Self::under(text, &check_prefixes(text))
    }

    /// The file as FileCheck reads it with these `prefixes`.
    pub fn under(text: &'t [u8], prefixes: &[String]) -> Self {
        Self {
            text,
            sections: sections(text),
            directives: directives_under(text, prefixes),
            commands: Commands::of(text),
        }
    }

    /// The index of the last section that starts at or before `offset`, or else of the first.
    pub fn section_at(&self, offset: usize) -> usize {
        let started = self.sections.partition_point(|it| it.range.start <= offset);
        started.saturating_sub(1)
    }

    pub fn slice(&self, range: &Range<usize>) -> &'t [u8] {
        &self.text[range.clone()]
    }

    pub fn run_lines(&self) -> impl Iterator<Item = &Directive> {
        self.directives
            .iter()
            .filter(|it| it.purpose == Purpose::Run)
    }

    /// Counts each edit as a changed name, and lists what any change of a name may break.
    pub fn finished(&self, mut changes: Changes) -> Changes {
        changes.sort();
        if !changes.edits.is_empty() {
            self.warn_of_other_files(&mut changes);
            self.warn_of_moved_places(&mut changes);
            changes.sort();
        }
        changes.count = changes.edits.len();
        changes
    }

    pub fn warn_of_other_files(&self, changes: &mut Changes) {
        for line in self.run_lines() {
            if Commands::names_other_file(self.slice(&line.body)) {
                let message = "another file that this line names may depend on the change";
                changes.warn(line.body.clone(), message);
            }
        }
    }

    /// Lists the directives that spell a line or a column which the edits, in order, move.
    pub fn warn_of_moved_places(&self, changes: &mut Changes) {
        let line_breaks = |text: &[u8]| memchr_iter(b'\n', text).count();
        let (mut vertical, mut sideways) = (Vec::new(), Vec::new());
        for edit in &changes.edits {
            let (old, new) = (self.slice(&edit.range), edit.text.as_bytes());
            if line_breaks(old) != line_breaks(new) {
                vertical.push(edit.range.start);
            }
            if old.len() != new.len() {
                sideways.push(edit.range.start);
            }
        }
        let has_any = |starts: &[usize], range: &Range<usize>| {
            let next = starts.get(starts.partition_point(|&start| start < range.start));
            next.is_some_and(|start| range.contains(start))
        };
        let ranges = Vec::from_iter(self.sections.iter().map(|it| it.range.clone()));
        for place in spelled_places(self.text, &self.directives, &ranges) {
            if has_any(&vertical, &place.counted) || has_any(&sideways, &place.fixed) {
                changes.warn(
                    place.spelling,
                    "this spells a line or a column that may move",
                );
            }
        }
    }

    /// Lists the faults that the edits, in order, add. Each message is given once.
    pub fn warn_of_added_faults(&self, dialects: &Dialects, changes: &mut Changes) {
        let mut told = FxHashSet::default();
        for section in &self.sections {
            let start = section.range.start;
            let local = |edit: &Edit| Edit {
                range: edit.range.start - start..edit.range.end - start,
                text: edit.text.clone(),
            };
            let edits = Vec::from_iter(
                edits_in(&changes.edits, section.range.clone())
                    .iter()
                    .map(local),
            );
            if edits.is_empty() {
                continue;
            }
            let mut options = Options::default();
            options.is_excerpt = section.dump.is_some();
            options.skips_verifier = section.skips_verifier;
            let after = verify(&edited(&section.text, &edits), dialects, &options);
            if after.is_empty() {
                continue;
            }
            for fault in added_faults(&verify(&section.text, dialects, &options), after, &edits) {
                if told.insert(fault.message.clone()) {
                    let message = format!("the change adds a fault: {}", fault.message);
                    changes.warn(moved(fault.range, start), message);
                }
            }
        }
    }
}
