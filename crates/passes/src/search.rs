//! Where in a log a pattern first matches, and where it last does.

use std::sync::Arc;

use anyhow::Result;
use mlir_dialects::Dialects;
use mlir_rewrite::{Listing, Pattern};
use mlir_semantic::Model;
use rustc_hash::FxHashSet;

use crate::history::{Place, Step};
use crate::log::{Log, body};
use crate::timeline::Timeline;

/// An operation in a log that fits a pattern.
pub struct Found {
    /// The index of the dump that has it.
    pub dump: usize,
    /// The step in which it appears or disappears, if the log has a dump on the other side.
    pub step: Option<Step>,
    /// Its line in the dump's file, from 1.
    pub line: u64,
    /// Its text on one line, up to its first region.
    pub text: String,
}

/// The first match in one dump, and the scope that it is directly in.
fn match_in(
    log: &Log,
    timeline: &Timeline,
    index: usize,
    pattern: &Pattern,
    dialects: &Dialects,
) -> Result<Option<(Found, Option<usize>)>> {
    let dump = log.dump_at(timeline.rows[index].position)?;
    if !pattern.may_match(body(&dump)) {
        return Ok(None);
    }
    let document = log.parse(&dump)?;
    let model = Model::of(&document, dialects);
    let matches = pattern.find(&model);
    let Some(start) = matches.first().map(|found| found.operation().range().start) else {
        return Ok(None);
    };
    let mut listing = Listing::default();
    listing.add(&document, 0);
    let unit = (listing.units).partition_point(|unit| unit.range.end <= start);
    let found = Found {
        dump: index,
        step: None,
        line: dump.line + memchr::memchr_iter(b'\n', &dump.text[..start]).count() as u64,
        text: String::from_utf8_lossy(listing.line(unit, &dump.text).trim_ascii()).into_owned(),
    };
    Ok(Some((found, listing.scope_at(start))))
}

/// Searches the dumps in order, and passes over those that show nothing new.
pub fn first_match(
    log: &Log,
    timeline: &Timeline,
    pattern: &Pattern,
    dialects: &Dialects,
) -> Result<Option<Found>> {
    for (index, row) in timeline.rows.iter().enumerate() {
        if !row.news.is_empty()
            && let Some((found, scope)) = match_in(log, timeline, index, pattern, dialects)?
        {
            let own = row.news.iter().find(|step| Some(step.new.scope) == scope);
            let step = own.or(row.news.first()).filter(|step| step.since.is_some());
            return Ok(Some(Found {
                step: step.copied(),
                ..found
            }));
        }
    }
    Ok(None)
}

/// The step that changes or removes what was last seen at `place`.
fn step_from(timeline: &Timeline, place: Place) -> Option<Step> {
    let mut later = timeline.rows.iter().enumerate().skip(place.dump + 1);
    later.find_map(|(dump, row)| {
        if row.gone.contains(&place) {
            return Some(Step {
                old: Some(place),
                new: Place { dump, scope: 0 },
                since: Some(place.dump),
                differs: true,
                is_certain: row.news.iter().all(|step| step.is_certain),
            });
        }
        row.news
            .iter()
            .find(|step| step.old == Some(place))
            .copied()
    })
}

/// Searches the dumps from the end, and passes over those that equal a later one.
pub fn last_match(
    log: &Log,
    timeline: &Timeline,
    pattern: &Pattern,
    dialects: &Dialects,
) -> Result<Option<Found>> {
    let mut searched = FxHashSet::default();
    for (dump, row) in timeline.rows.iter().enumerate().rev() {
        if searched.insert(Arc::as_ptr(&row.summary))
            && let Some((found, scope)) = match_in(log, timeline, dump, pattern, dialects)?
        {
            let step = scope.and_then(|scope| step_from(timeline, Place { dump, scope }));
            return Ok(Some(Found { step, ..found }));
        }
    }
    Ok(None)
}
