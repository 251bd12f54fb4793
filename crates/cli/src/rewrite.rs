//! `mlir-syntax rewrite`

use anyhow::Result;
use mlir_rewrite::Rewrite;

use crate::{Outcome, editing, query};

#[derive(clap::Args)]
pub struct Arguments {
    /// An operation with holes, as for find
    pattern: String,
    /// Operations with ; between them, a value such as '$x' to take over the uses, or '' to remove it
    replacement: String,
    /// Drop the attributes, clauses and regions that cannot be carried over, instead of skipping the match
    #[arg(long)]
    drop_rest: bool,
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
    let mut rewrite = query::explained(
        Rewrite::new(pattern, replacement),
        "replacement",
        replacement,
    )?;
    if arguments.drop_rest {
        rewrite = rewrite.dropping_rest();
    }
    let (outcome, totals) = (arguments.editing).run("operation", |text, dialects| {
        mlir_edit::rewrite(text, &rewrite, dialects)
    })?;
    let has_no_match = totals.changed + totals.unchanged == 0;
    Ok(outcome.max(Outcome::faults_if(has_no_match || totals.left > 0)))
}
