//! `mlir-syntax migrate`

use anyhow::Result;
use mlir_edit::Migration;

use crate::{Outcome, editing};

#[derive(clap::Args)]
pub struct Arguments {
    /// The present name: dialect, dialect.op, '!dialect.type' or '#dialect.attribute'; or a key, as in 'dialect.op{key}' and '#dialect.attribute<key>'
    old: String,
    /// The new name, of the same kind
    new: String,
    #[command(flatten)]
    editing: editing::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let migration = Migration::new(&arguments.old, &arguments.new)?;
    let (outcome, _) =
        (arguments.editing).run("name", |text, dialects| migration.apply(text, dialects))?;
    Ok(outcome)
}
