//! What `rewrite` and `migrate` share: a diff first, and a write on request.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use mlir_dialects::Dialects;
use mlir_edit::Changes;
use tree_sitter_mlir::{DocumentError, counted};

use crate::{Outcome, batch, dialects, input, patch, report, terminal};

#[derive(clap::Args)]
#[group(id = "editing")]
pub struct Arguments {
    /// MLIR files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Replace the files instead of printing a diff
    #[arg(long)]
    in_place: bool,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

/// How many things were changed, and how many were left.
#[derive(Default)]
pub struct Totals {
    pub changed: usize,
    pub unchanged: usize,
    pub left: usize,
}

impl Arguments {
    fn edit(&self, path: &Path, text: &[u8], changes: &Changes) -> Result<Vec<u8>> {
        if changes.edits.is_empty() {
            return Ok(Vec::new());
        }
        let (new, name) = (changes.applied_to(text), terminal::printable_path(path));
        if !self.in_place {
            return Ok(patch::of_file(path, text, &new));
        }
        mlir_source::replace_file(path, text, &new)
            .with_context(|| format!("cannot write {name}"))?;
        Ok(Vec::new())
    }

    /// Shows or makes the changes that `plan` gives for each file. `noun` is what they count.
    pub fn run(
        &self,
        noun: &str,
        plan: impl Fn(&[u8], &Dialects) -> Result<Changes, DocumentError> + Sync,
    ) -> Result<(Outcome, Totals)> {
        ensure!(
            !(self.in_place && self.paths.iter().any(|path| input::is_stdin(path))),
            "--in-place needs files, not standard input"
        );
        let (mut totals, mut files) = (Totals::default(), 0);
        let listed = batch::list_to_edit(&self.paths)?;
        let outcome = self
            .dialects
            .with_projects(&self.paths, listed, |listed, projects| {
                let work = |path: &Path| {
                    let text = input::read_mlir_in_sections(path)?;
                    input::admit_sections(path, &text, crate::limits::check_memory)?;
                    let changes = plan(&text, projects.near(path)?.dialects())?;
                    let warnings = report::warnings(path, &text, &changes.all_warnings());
                    Ok((self.edit(path, &text, &changes)?, warnings, changes))
                };
                batch::run_on(listed, work, |(diff, warnings, changes)| {
                    patch::print(&diff)?;
                    terminal::tell(&warnings);
                    totals.changed += changes.count;
                    totals.unchanged += changes.unchanged;
                    totals.left += changes.left.len();
                    files += usize::from(changes.count > 0);
                    Ok(Outcome::Clean)
                })
            })?;
        let verb = if self.in_place {
            "Changed"
        } else {
            "With --in-place, this would change"
        };
        let left = if totals.left > 0 {
            format!("; left {}", totals.left)
        } else {
            String::new()
        };
        terminal::tell(&format!(
            "{verb} {} in {}{left}\n",
            counted(totals.changed, noun),
            counted(files, "file")
        ));
        Ok((outcome, totals))
    }
}
