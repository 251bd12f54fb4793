//! The variables of FileCheck lines, as in `[[SUM:.+]]`.

use std::collections::BTreeSet;
use std::ops::Range;

use mlir_project::{
    FileCheckCall, Mention, directives, filecheck_calls, is_variable_name, mentions,
};
use tree_sitter_mlir::Edit;

use super::sections::File;
use crate::answers::{Edited, Hover, Occurrence, Place};
use crate::markup::Markup;
use crate::text::{line_at, line_number, quoted};

/// The mentions that each call of FileCheck reads, one call after another.
fn all_mentions(text: &str) -> Vec<Mention> {
    let (text, mut calls) = (text.as_bytes(), filecheck_calls(text.as_bytes()));
    if calls.is_empty() {
        calls.push(FileCheckCall::of(&[]));
    }
    let directives = directives(text);
    Vec::from_iter(
        calls
            .iter()
            .flat_map(|call| mentions(text, &directives, call)),
    )
}

/// The mention of a variable under the cursor.
pub struct CheckVariable<'a> {
    text: &'a str,
    pub range: Range<usize>,
    /// Those of the whole file.
    mentions: Vec<Mention>,
}

impl<'a> File<'a> {
    pub fn check_variable_at(self, offset: usize) -> Option<CheckVariable<'a>> {
        let variables = self.directive_at(offset)?.variables(self.text.as_bytes());
        let mut ranges = variables.into_iter().map(|it| it.range);
        Some(CheckVariable {
            text: self.text,
            range: ranges.find(|it| (it.start..=it.end).contains(&offset))?,
            mentions: all_mentions(self.text),
        })
    }
}

impl CheckVariable<'_> {
    fn name_at(&self, start: usize) -> Range<usize> {
        start..start + self.range.len()
    }

    /// A line that several calls read may have a definition for each.
    pub fn definitions(&self) -> Vec<Place> {
        let here = self.mentions.iter().filter(|it| it.range == self.range);
        let starts = BTreeSet::from_iter(here.filter_map(|it| Some(it.definition.as_ref()?.start)));
        Vec::from_iter(starts.into_iter().map(|it| Place::here(self.name_at(it))))
    }

    pub fn hover(&self) -> Option<Hover> {
        let start = self.definitions().first()?.range.start;
        let markup = Markup::default()
            .text(format!(
                "Captured on line {}:",
                line_number(self.text, start)
            ))
            .code("mlir", quoted(&self.text[line_at(self.text, start)]));
        let range = self.range.clone();
        Some(Hover { range, markup })
    }

    /// Every mention that a chain of uses and definitions ties to this one.
    pub fn occurrences(&self) -> Vec<Occurrence> {
        let name = &self.text[self.range.clone()];
        let namesakes = self
            .mentions
            .iter()
            .filter(|it| &self.text[it.range.clone()] == name);
        let links =
            namesakes.filter_map(|it| Some([it.range.start, it.definition.as_ref()?.start]));
        let (links, mut found) = (Vec::from_iter(links), BTreeSet::from([self.range.start]));
        loop {
            let before = found.len();
            for link in &links {
                if link.iter().any(|start| found.contains(start)) {
                    found.extend(link);
                }
            }
            if found.len() == before {
                break;
            }
        }
        let definitions = BTreeSet::from_iter(links.iter().map(|link| link[1]));
        let occurrence = |start: usize| Occurrence {
            place: Place::here(self.name_at(start)),
            is_definition: definitions.contains(&start),
        };
        found.into_iter().map(occurrence).collect()
    }

    pub fn rename(&self, new: &str) -> Result<Edited<(Place, String)>, String> {
        if !is_variable_name(new.as_bytes()) {
            return Err(format!(
                "`{new}` is not a name that FileCheck takes for a variable"
            ));
        }
        let places = Vec::from_iter(self.occurrences().into_iter().map(|it| it.place));
        let is_given = |it: &Mention| it.is_defined && it.definition.is_none();
        let mut given = self.mentions.iter().filter(|it| is_given(it));
        if given.any(|it| places.iter().any(|place| place.range == it.range)) {
            return Err("a RUN line defines this variable, with `-D`".to_owned());
        }
        let edit = |place: &Place| Edit {
            range: place.range.clone(),
            text: new.to_owned(),
        };
        let changes = mlir_edit::Changes {
            edits: places.iter().map(edit).collect(),
            ..Default::default()
        };
        let renamed = changes.applied_to(self.text.as_bytes());
        let after = all_mentions(&String::from_utf8_lossy(&renamed));
        if bindings(&after) != bindings(&self.mentions) {
            return Err(format!(
                "as `{new}`, a use would refer to another definition, or to none"
            ));
        }
        Ok(Vec::from_iter(places.into_iter().map(|it| (it, new.to_owned()))).into())
    }
}

/// For each mention, which of the definitions it refers to. That holds when offsets change.
fn bindings(mentions: &[Mention]) -> Vec<(bool, Option<usize>)> {
    let starts = BTreeSet::from_iter(mentions.iter().map(|it| it.range.start));
    let starts = Vec::from_iter(starts);
    let rank = |it: &Range<usize>| starts.partition_point(|&start| start < it.start);
    Vec::from_iter(
        mentions
            .iter()
            .map(|it| (it.is_defined, it.definition.as_ref().map(rank))),
    )
}
