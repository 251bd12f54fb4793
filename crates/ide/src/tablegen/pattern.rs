//! The `$names` of a rewrite pattern, which its source binds and its results use.

use std::ops::Range;

use tablegen_eval::{Record, Records};

use super::View;
use super::owner::Owner;
use super::syntax::is_word_part;
use crate::answers::{Completion, Kind, Occurrence, Place};
use crate::text::touches;

/// One `$name` of a pattern.
pub struct PatternName<'a> {
    owner: Owner<'a>,
    /// Where the cursor has it. Like the others, it is without the `$` and any `__1`.
    pub range: Range<usize>,
    all: Vec<Range<usize>>,
    pub binding: Range<usize>,
}

/// `pair__1` is the second result of `pair`.
fn without_index(name: &str) -> &str {
    match name.rsplit_once("__") {
        Some((name, index)) if index.parse::<u32>().is_ok() => name,
        _ => name,
    }
}

/// How often each pattern has the name, once all its classes and variables are filled in.
fn counts(records: &Records, name: &str) -> Vec<usize> {
    let count = |pattern: Record<'_>| {
        let text = String::from_iter(pattern.fields().map(|(_, value)| format!("{value} ")));
        let words = text.split('$').skip(1);
        let words = words.filter_map(|it| it.split(|c| !is_word_part(c)).next());
        words.filter(|word| without_index(word) == name).count()
    };
    records.derived_from("Pattern").map(count).collect()
}

impl<'a> View<'a> {
    fn pattern_around(&self, offset: usize) -> Option<Owner<'a>> {
        let is_pattern = |parent: &&str| match self.records().class(parent) {
            Some(class) => class.field_declaration("sourcePattern").is_some(),
            None => matches!(*parent, "Pat" | "Pattern"),
        };
        self.owner(offset)
            .filter(|owner| owner.parents.iter().any(is_pattern))
    }

    /// Each name in it, with the index of its token. `$_` names nothing.
    fn names_in(&self, owner: &Owner<'a>) -> Vec<(usize, Range<usize>)> {
        let name = |(index, token): (usize, &Range<usize>)| {
            let name = without_index(self.word(token).strip_prefix('$')?);
            let start = token.start + 1;
            (!matches!(name, "" | "_")).then_some((index, start..start + name.len()))
        };
        owner.tokens.iter().enumerate().filter_map(name).collect()
    }

    pub(super) fn pattern_name_at(&self, offset: usize) -> Option<PatternName<'a>> {
        let owner = self.pattern_around(offset)?;
        let mut names = self.names_in(&owner);
        let here = names
            .iter()
            .find(|(index, _)| touches(&owner.tokens[*index], offset));
        let range = here?.1.clone();
        names.retain(|(_, other)| self.word(other) == self.word(&range));
        // The source comes first, and binds all its names. A result binds only as `(Op:$name`.
        let word = |index: usize| self.word(&owner.tokens[index]);
        let mut depth = 0;
        let source_end = (0..owner.tokens.len()).find(|&index| {
            depth += i32::from(word(index) == "(") - i32::from(word(index) == ")");
            depth == 0 && word(index) == ")"
        });
        let binds =
            |index: usize| source_end.is_none_or(|end| index < end) || word(index - 1) == ":";
        let binding = names.iter().find(|(index, _)| binds(*index));
        Some(PatternName {
            binding: binding.unwrap_or(&names[0]).1.clone(),
            all: names.into_iter().map(|(_, range)| range).collect(),
            range,
            owner,
        })
    }

    /// The names to offer for the `$name` that is being typed at `typed`, if that is in a pattern.
    pub(super) fn pattern_completions(&self, typed: &Range<usize>) -> Option<Vec<Completion>> {
        let owner = self.pattern_around(typed.start)?;
        let mut others = self.names_in(&owner);
        others.retain(|(_, range)| range.start != typed.start + 1);
        let mut names = Vec::from_iter(others.iter().map(|(_, range)| self.word(range)));
        names.sort_unstable();
        names.dedup();
        let completion = |name| Completion::new(format!("${name}"), Kind::Variable, typed);
        Some(names.into_iter().map(completion).collect())
    }

    pub(super) fn pattern_renaming(
        &self,
        name: &PatternName<'a>,
        new: &str,
    ) -> Result<Vec<(Place, String)>, String> {
        let (old, new) = (self.word(&name.range), new.strip_prefix('$').unwrap_or(new));
        let is_name =
            new.starts_with(|c: char| !c.is_ascii_digit()) && new.chars().all(is_word_part);
        if !is_name || new == "_" || without_index(new) != new {
            return Err(format!("`${new}` cannot be a name in a pattern"));
        }
        if old == new {
            return Ok(Vec::new());
        }
        let written = self.names_in(&name.owner);
        if written.iter().any(|(_, range)| self.word(range) == new) {
            return Err(format!("the pattern already has `${new}`"));
        }
        if name
            .owner
            .tokens
            .iter()
            .any(|token| self.word(token) == "dag")
        {
            return Err(
                "the pattern takes a dag from elsewhere, which may share its names".to_owned(),
            );
        }
        let mut text = self.text.to_owned();
        for range in name.all.iter().rev() {
            text.replace_range(range.clone(), new);
        }
        // A class or a variable may give the pattern more of either name.
        let path = &self.state.evaluation.path;
        let after = self
            .project
            .evaluate_tablegen(path, &text, self.files)
            .analysis
            .records;
        let old_counts = counts(self.records(), old)
            .into_iter()
            .zip(counts(&after, old));
        for ((before, left), taken) in old_counts.zip(counts(self.records(), new)) {
            if left != before && (left > 0 || taken > 0) {
                return Err(format!(
                    "the pattern also gets `${old}` or `${new}` from a class or a variable"
                ));
            }
        }
        let edit = |range: &Range<usize>| (Place::here(range.clone()), new.to_owned());
        Ok(name.all.iter().map(edit).collect())
    }
}

impl PatternName<'_> {
    pub fn occurrences(&self) -> Vec<Occurrence> {
        let occurrence = |range: &Range<usize>| Occurrence {
            place: Place::here(range.clone()),
            is_definition: *range == self.binding,
        };
        self.all.iter().map(occurrence).collect()
    }
}
