//! How one match is replaced, so that it loses nothing.

use std::ops::Range;

use mlir_dialects::Dialects;

use crate::carry::{Carrier, LOST_REGIONS, is_implied, quoted};
use crate::matching::{Match, is_named};
use crate::pattern::Shape;
use crate::replacement::{Fragment, Replacement, Statement};
use crate::rest::{OldEntry, Rest};
use crate::text::lossy;
use crate::view::{Origin, Viewer};

/// How much of what the pattern does not mention must be carried over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Everything,
    /// The entries of its dictionaries that the new operation can take.
    Entries,
    Nothing,
}

pub enum Method {
    /// The operation goes, and its uses go to other values.
    Remove,
    /// Only the items that differ are written anew: each by its index, with the bytes that it matched.
    Substitute(Vec<(usize, Range<usize>)>),
    /// All that the pattern mentions is written anew, and what is around that stays.
    ReplaceSpan,
    /// The whole operation is written anew, with these of its entries, each with whether it is a property.
    Respell(Vec<(usize, bool)>),
}

/// The way to replace one match.
pub struct Choice {
    pub method: Method,
    pub rest: Rest,
    pub has_same_name: bool,
    /// Something is carried over that is in its right place only if the result fits a known format.
    pub needs_format: bool,
    /// The keys that the replacement writes, which the result must have as attributes.
    pub new_keys: Vec<String>,
}

pub struct Chooser<'c, 'm> {
    pub viewer: &'c Viewer<'m>,
    pub dialects: &'c Dialects,
    pub shape: &'c Shape,
    pub replacement: &'c Replacement,
}

impl<'m> Chooser<'_, 'm> {
    /// The error is the reason to skip the match.
    pub fn choose(&self, found: &Match<'m>, keep: Keep) -> Result<Choice, String> {
        let (op, source) = (found.operation(), self.viewer.source);
        let mut choice = Choice {
            method: Method::Remove,
            rest: Rest::of(self.viewer, self.shape, found),
            has_same_name: false,
            needs_format: false,
            new_keys: Vec::new(),
        };
        let Some(statement) = self.replacement.heir() else {
            if keep == Keep::Everything {
                self.check_removal(found, &choice.rest)?;
            }
            return Ok(choice);
        };
        choice.has_same_name = is_named(op, &source[op.name_range()], &statement.name);
        let mut carrier = Carrier {
            source,
            old: op,
            dialects: self.dialects,
            name: &statement.name,
            has_same_name: choice.has_same_name,
            is_generic: statement.is_generic,
        };
        choice.method = match keep {
            Keep::Everything => self.lossless(found, statement, &choice.rest, &mut carrier)?,
            Keep::Entries => Method::Respell(carried_entries(statement, &choice.rest, &carrier)),
            Keep::Nothing => Method::Respell(Vec::new()),
        };
        choice.new_keys = Vec::from_iter(statement.entries.iter().map(|it| lossy(&it.key)));
        let rest = &choice.rest;
        let amends_entries = match choice.method {
            Method::ReplaceSpan => true,
            Method::Substitute(_) => self.shape.wording.entries != statement.wording.entries,
            Method::Remove | Method::Respell(_) => false,
        };
        if amends_entries {
            self.check_keys_are_listed(found, statement, rest)?;
        }
        let carries_syntax = keep == Keep::Everything
            && (op.regions().len() > 0 || rest.clauses.iter().any(|it| !it.is_operands));
        let carries_entries = match &choice.method {
            Method::Respell(entries) => !entries.is_empty(),
            _ => rest.own_entries().any(|(_, entry)| !entry.is_mentioned),
        };
        // The replacement shows where a new dictionary goes among what it mentions, but not among the rest.
        let places_dictionary = keep == Keep::Everything
            && !statement.entries.is_empty()
            && rest.dictionaries.is_empty()
            && (op.regions().len() > 0 || !rest.clauses.is_empty());
        // A generic pattern says nothing of how the custom form that it has matched is written. Nor is it
        // known which of a generic form's attributes a custom form writes where.
        let guesses_entries = found
            .mentions
            .iter()
            .any(|it| matches!(it.1, Origin::Entry(_)));
        let is_blind = !statement.is_generic
            && ((self.shape.is_generic && !op.is_generic())
                || (guesses_entries && matches!(choice.method, Method::Respell(_))));
        choice.needs_format = places_dictionary
            || (choice.has_same_name && is_blind)
            || (!choice.has_same_name && (carries_syntax || carries_entries));
        Ok(choice)
    }

    /// An attribute that a format spells in its own way cannot be changed through a dictionary.
    fn check_keys_are_listed(
        &self,
        found: &Match<'m>,
        statement: &Statement,
        rest: &Rest,
    ) -> Result<(), String> {
        let old = self.shape.entries.iter().map(|it| &it.0);
        let new = statement.entries.iter().map(|it| &it.key);
        let replaced = new.filter(|key| found.operation().attribute(&lossy(key)).is_some());
        for key in old.chain(replaced) {
            if rest.own_entries().all(|(_, entry)| entry.key != *key) {
                return Err(format!(
                    "its `{}` is not written in its own dictionary",
                    lossy(key)
                ));
            }
        }
        Ok(())
    }

    /// To remove an operation is to remove its attributes. But a value cannot stand in for them.
    fn check_removal(&self, found: &Match<'m>, rest: &Rest) -> Result<(), String> {
        let source = self.viewer.source;
        if found.operation().regions().len() > 0 || rest.has_doubtful_braces {
            return Err(LOST_REGIONS.to_owned());
        }
        if self.replacement.values.is_empty() {
            return Ok(());
        }
        let entries = rest.own_entries().map(|(_, entry)| entry);
        let entries = entries.filter(|it| !it.is_mentioned && !is_implied(source, it));
        let mut all = (rest.clauses.iter().map(|it| &it.range)).chain(entries.map(|it| &it.range));
        match all.next() {
            Some(range) => Err(lost(source, range.clone())),
            None => Ok(()),
        }
    }

    fn lossless(
        &self,
        found: &Match<'m>,
        statement: &Statement,
        rest: &Rest,
        carrier: &mut Carrier<'_>,
    ) -> Result<Method, String> {
        let (op, source) = (found.operation(), self.viewer.source);
        let keeps_form = op.is_generic() == statement.is_generic;
        let substitutions = self.substitutions(found, statement, rest);
        // Another operation is written as the replacement has it, unless that leaves no room for the rest.
        let substitutes = substitutions.is_some()
            && (carrier.has_same_name
                || statement.wording.skeleton.is_empty()
                || (keeps_form && (rest.has_inner_types || rest.inside_span().is_some())));
        if substitutes {
            carrier.is_generic = op.is_generic();
        }
        let entries = rest.own_entries().map(|(_, entry)| entry);
        let entries = Vec::from_iter(entries.filter(|it| is_carried(it, statement, source)));
        carrier.check_regions()?;
        for clause in &rest.clauses {
            carrier.check_clause(clause)?;
        }
        for entry in &entries {
            carrier.check_entry(entry)?;
        }
        if let Some(substitutions) = substitutions
            && substitutes
        {
            return Ok(Method::Substitute(substitutions));
        }

        let has_syntax = !rest.clauses.is_empty() || op.regions().len() > 0;
        // A custom form may want its dictionary first, so that stays where it is.
        let has_fixed_dictionary =
            keeps_form && !op.is_generic() && !entries.is_empty() && rest.inside_span().is_none();
        if !has_syntax && !has_fixed_dictionary {
            return Ok(Method::Respell(carried_entries(statement, rest, carrier)));
        }
        let first_clause = rest.clauses.first().map(|it| it.range.clone());
        if !keeps_form {
            return Err(first_clause.map_or(LOST_REGIONS.to_owned(), |it| lost(source, it)));
        }
        if let Some(range) = rest.inside_span() {
            return Err(lost(source, range));
        }
        if op.regions().any(|it| rest.span.contains(&it.range().start)) {
            return Err(LOST_REGIONS.to_owned());
        }
        // It is not known where new operands would go among the old ones.
        match first_clause {
            Some(range)
                if rest.span.is_empty()
                    && !statement.head.is_empty()
                    && op.operands().len() > 0 =>
            {
                Err(lost(source, range))
            }
            _ => Ok(Method::ReplaceSpan),
        }
    }

    /// The items that differ, if the replacement is worded like the pattern and the text has each of them.
    fn substitutions(
        &self,
        found: &Match<'m>,
        statement: &Statement,
        rest: &Rest,
    ) -> Option<Vec<(usize, Range<usize>)>> {
        let (op, old, new) = (found.operation(), &self.shape.wording, &statement.wording);
        if self.shape.is_generic != statement.is_generic || old.skeleton != new.skeleton {
            return None;
        }
        let changes_types = !new.types.is_empty() && new.types != old.types;
        if changes_types && (op.is_generic() != statement.is_generic || statement.types.is_empty())
        {
            return None;
        }
        let is_listed = |key: &[u8]| rest.own_entries().any(|(_, entry)| entry.key == key);
        let can_amend_entries = statement.entries.len() == new.entries.len()
            && (old.entries.iter()).all(|entry| is_listed(&entry.0));
        if old.entries != new.entries && !can_amend_entries {
            return None;
        }
        let mut substitutions = Vec::new();
        for index in (0..new.items.len()).filter(|&at| old.items[at] != new.items[at]) {
            let is_text =
                |it: &Fragment| matches!(it, Fragment::Text(text) if !text.starts_with('%'));
            // A `$$rest` that stands for nothing would leave a comma behind.
            let is_empty = |it: &Fragment| matches!(it, Fragment::Hole(name) if found.hole(name).is_some_and(|hole| hole.things.is_empty()));
            let item = &statement.items[index];
            if (op.is_generic() && item.iter().any(is_text)) || item.iter().any(is_empty) {
                return None;
            }
            substitutions.push((index, self.matched_text(found, index)?));
        }
        Some(substitutions)
    }

    /// The bytes that a piece of the pattern has matched, if they are one list with nothing else in it.
    fn matched_text(&self, found: &Match<'m>, index: usize) -> Option<Range<usize>> {
        let mut whole: Option<Range<usize>> = None;
        for (_, origin) in found.mentions.iter().filter(|it| it.0 == index) {
            let Origin::Text(range) = origin else {
                return None;
            };
            let Some(whole) = &mut whole else {
                whole = Some(range.clone());
                continue;
            };
            if self.viewer.source.get(whole.end..range.start)?.trim_ascii() != b"," {
                return None;
            }
            whole.end = range.end;
        }
        whole
    }
}

fn lost(source: &[u8], range: Range<usize>) -> String {
    format!("its {} would be lost", quoted(source, range))
}

/// Whether an entry says something that neither the pattern nor the replacement decides.
fn is_carried(entry: &OldEntry, statement: &Statement, source: &[u8]) -> bool {
    let is_set_anew = (statement.wording.entries.iter()).any(|(key, _)| *key == entry.key);
    !entry.is_mentioned && !is_set_anew && !is_implied(source, entry)
}

/// Those that the new operation can take.
fn carried_entries(
    statement: &Statement,
    rest: &Rest,
    carrier: &Carrier<'_>,
) -> Vec<(usize, bool)> {
    let mut carried = Vec::new();
    for (index, entry) in rest.own_entries() {
        let is_needed = is_carried(entry, statement, carrier.source)
            || (carrier.is_generic
                && carrier.has_same_name
                && !entry.is_mentioned
                && is_implied(carrier.source, entry)
                && statement
                    .wording
                    .entries
                    .iter()
                    .all(|(key, _)| *key != entry.key));
        if is_needed && carrier.check_entry(entry).is_ok() {
            carried.push((index, carrier.is_generic && carrier.is_property(entry)));
        }
    }
    carried
}
