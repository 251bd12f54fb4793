//! Removing attributes, locations, aliases and resources, and shortening constants.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_rewrite::tokens::cuts_in_list;
use mlir_rewrite::{Dictionary, cuts_for_resources, dictionaries_of, resources};

use super::Targets;
use super::text::without;
use crate::module::Module;
use crate::surgery::Surgery;
use crate::{aliases, elide};

/// A shorter constant reads as well as its splat.
const SHORT_CONSTANT_BYTES: usize = 32;
/// A longer one is worth a try before any operation has gone.
const WEIGHT_BYTES: usize = 4096;
/// A longer alias reads better under its name.
const SHORT_ALIAS_BYTES: usize = 60;

/// A dictionary with the blanks before it, and the word `attributes` that may lead it.
fn with_keyword(source: &[u8], dictionary: &Dictionary) -> Range<usize> {
    let before = source[..dictionary.range.start].trim_ascii_end();
    let before = before.strip_suffix(b" attributes").unwrap_or(before);
    // What stands on the line above may be a comment.
    let line_start = source[before.len()..dictionary.range.start]
        .iter()
        .rposition(|&it| it == b'\n');
    before.len() + line_start.map_or(0, |at| at + 1)..dictionary.range.end
}

pub fn entries<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let all = Vec::from_iter(
        module
            .ops
            .iter()
            .flat_map(|&op| dictionaries_of(module.source, op)),
    );
    let places = all
        .iter()
        .enumerate()
        .flat_map(|(index, it)| (0..it.entries.len()).map(move |at| (index, at)));
    Targets::together(places.collect(), 1, move |places, _| {
        let mut cuts = Vec::new();
        for of_one in places.chunk_by(|a, b| a.0 == b.0) {
            let dictionary = &all[of_one[0].0];
            let gone = of_one[0].1..of_one[0].1 + of_one.len();
            if gone.len() == dictionary.entries.len() {
                cuts.push(with_keyword(module.source, dictionary));
            } else {
                let entries = Vec::from_iter(dictionary.entries.iter().map(|it| it.range.clone()));
                cuts.extend(cuts_in_list(&entries, |at| gone.contains(&at)));
            }
        }
        Some(without(module, &cuts))
    })
}

/// If they cannot all become splats, most of them will go with their operations.
pub fn weights<'a>(module: &'a Module<'a>, dialects: &Dialects) -> Targets<'a> {
    let mut all = elide::larger_than(module, WEIGHT_BYTES, dialects);
    all.retain(|it| it.is_data && it.stand_in.is_some());
    Targets::all_or_none(all, |all| {
        Some(elide::replace(module, &Vec::from_iter(all), WEIGHT_BYTES))
    })
}

pub fn constants<'a>(module: &'a Module<'a>, dialects: &Dialects) -> Targets<'a> {
    let mut all = elide::larger_than(module, SHORT_CONSTANT_BYTES, dialects);
    all.retain(|it| it.stand_in.is_some());
    Targets::together(all, 1, |constants, _| {
        Some(elide::replace(
            module,
            &Vec::from_iter(constants),
            usize::MAX,
        ))
    })
}

pub fn locations<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let all = crate::locations::all(module);
    Targets::together(all, 1, |ranges, _| {
        Some(crate::locations::without(module, ranges))
    })
}

pub fn unused_aliases<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let unused = aliases::unneeded(module, &[], |_| false);
    let statements = Vec::from_iter(unused.iter().map(aliases::statement));
    Targets::together(statements, 1, |ranges, _| Some(without(module, ranges)))
}

/// The short aliases that one operation uses once. They read better in place.
pub fn aliases_used_once<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let mut found = Vec::new();
    for alias in &module.model.document().ir().aliases {
        let value = alias.value.range();
        if let [only] = &aliases::uses(module, alias)[..]
            && value.len() <= SHORT_ALIAS_BYTES
            && !module.source[value].starts_with(b"loc")
            && module.model.operation_at(only.start).is_some()
        {
            found.push((alias, only.clone()));
        }
    }
    Targets::together(found, 1, |found, _| {
        let mut surgery = Surgery::new(module);
        for (alias, only) in found {
            surgery.replace(only.clone(), module.text(alias.value.range()));
            surgery.remove(aliases::statement(alias));
        }
        Some(surgery.finish())
    })
}

pub fn unused_resources<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let mut all = resources(module.model.document());
    if !all.is_empty() {
        let words = elide::words_outside(module, &[]);
        all.retain(|it| it.is_external || !words.contains(&it.name));
    }
    let starts = Vec::from_iter(all.iter().map(|it| it.value.start));
    Targets::together(starts, 1, |starts, _| {
        let cuts = cuts_for_resources(module.model.document(), |it| {
            starts.binary_search(&it.value.start).is_ok()
        });
        Some(without(module, &cuts))
    })
}
