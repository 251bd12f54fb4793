//! `mlir-syntax rewrite`

use std::ops::Range;

use anyhow::Result;
use mlir_rewrite::Rewrite;

use crate::editing::{self, Changes};
use crate::{Outcome, input, query};

#[derive(clap::Args)]
pub struct Arguments {
    /// An operation with holes, as for find
    pattern: String,
    /// Operations with ; between them, a value such as '$x' to take over the uses, or '' to remove it
    replacement: String,
    #[command(flatten)]
    editing: editing::Arguments,
    #[command(flatten)]
    filters: query::Filters,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (pattern, replacement) = (
        arguments.filters.apply_to(&arguments.pattern)?,
        &arguments.replacement,
    );
    let rewrite = query::explained(
        Rewrite::new(pattern, replacement),
        "replacement",
        replacement,
    )?;
    let (outcome, totals) = arguments.editing.run("operation", |path, text, dialects| {
        let mut changes = Changes::default();
        for section in mlir_project::sections(text) {
            if !rewrite.pattern().may_match(&section.text) {
                continue;
            }
            let mut done = rewrite.apply(&input::parse_section(path, &section)?, dialects);
            let start = section.range.start;
            let ranges = done.edits.iter_mut().map(|edit| &mut edit.range);
            for range in ranges.chain(done.skipped.iter_mut().map(|it| &mut it.range)) {
                *range = Range {
                    start: start + range.start,
                    end: start + range.end,
                };
            }
            changes.edits.append(&mut done.edits);
            changes.left.append(&mut done.skipped);
            changes.count += done.count;
        }
        Ok(changes)
    })?;
    Ok(outcome.max(Outcome::faults_if(totals.changed == 0 || totals.left > 0)))
}
