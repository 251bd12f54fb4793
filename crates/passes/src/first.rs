//! Where in a log a pattern first matches.

use anyhow::Result;
use mlir_dialects::Dialects;
use mlir_rewrite::Pattern;
use mlir_semantic::Model;

use crate::history::Step;
use crate::log::{Log, body};
use crate::timeline::Timeline;

/// The first operation in a log that fits a pattern.
pub struct FirstMatch {
    /// The index of the dump that has it.
    pub dump: usize,
    /// From the last dump of its function to this one, if there is an earlier one.
    pub step: Option<Step>,
    /// Its line in the dump's file, from 1.
    pub line: u64,
    /// Its text on one line, up to its first region.
    pub text: String,
}

/// Searches the dumps in order, and passes over those that show nothing new.
pub fn first_match(
    log: &Log,
    timeline: &Timeline,
    pattern: &Pattern,
    dialects: &Dialects,
) -> Result<Option<FirstMatch>> {
    for (index, row) in timeline.rows.iter().enumerate() {
        if row.news.is_empty() {
            continue;
        }
        let dump = log.dump_at(row.position)?;
        if !pattern.may_match(body(&dump)) {
            continue;
        }
        let document = log.parse(&dump)?;
        let model = Model::of(&document, dialects);
        let matches = pattern.find(&model);
        let Some(start) = matches.first().map(|found| found.operation().range().start) else {
            continue;
        };
        let listing = log.list(&dump)?;
        let scope = listing.scope_at(start);
        let own = row.news.iter().find(|step| Some(step.new.scope) == scope);
        let step = own.or(row.news.first()).filter(|step| step.since.is_some());
        let unit = listing
            .units
            .partition_point(|unit| unit.range.end <= start);
        let text = listing.line(unit, &dump.text);
        return Ok(Some(FirstMatch {
            dump: index,
            step: step.copied(),
            line: dump.line + memchr::memchr_iter(b'\n', &dump.text[..start]).count() as u64,
            text: String::from_utf8_lossy(text.trim_ascii()).into_owned(),
        }));
    }
    Ok(None)
}
