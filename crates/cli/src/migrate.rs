//! `mlir-syntax migrate`

use anyhow::Result;
use mlir_rewrite::internal::{Migrated, Migration};
use mlir_semantic::Model;

use crate::editing::{self, Changes};
use crate::{Outcome, input};

#[derive(clap::Args)]
pub struct Arguments {
    /// The present name: dialect, dialect.op, '!dialect.type' or '#dialect.attribute'
    old: String,
    /// The new name, of the same kind
    new: String,
    #[command(flatten)]
    editing: editing::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let migration = Migration::new(&arguments.old, &arguments.new)?;
    let (outcome, _) = arguments.editing.run("name", |path, text, dialects| {
        let mut migrated = Migrated::default();
        if migration.may_apply(text) {
            for section in mlir_project::sections(text) {
                let document = input::parse_section(path, &section)?;
                migration.add_module(
                    &Model::of(&document, dialects),
                    section.range.start,
                    &mut migrated,
                );
            }
            migration.finish(text, &mlir_project::check_prefixes(text), &mut migrated);
        }
        Ok(Changes {
            count: migrated.edits.len(),
            edits: migrated.edits,
            left: migrated.unsure,
        })
    })?;
    Ok(outcome)
}
