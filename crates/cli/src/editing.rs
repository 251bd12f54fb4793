//! What `rewrite` and `migrate` share: a diff first, and a write on request.

use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::{Context, Result, ensure};
use mlir_dialects::Dialects;
use mlir_project::Language;
use mlir_rewrite::Skipped;
use mlir_rewrite::internal::edited;
use mlir_source::counted;
use tree_sitter_mlir::Edit;

use crate::report::{self, MAX_SHOWN, Source};
use crate::{Outcome, batch, dialects, input, patch, terminal};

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

/// What is to happen to one file.
#[derive(Default)]
pub struct Changes {
    pub edits: Vec<Edit>,
    pub count: usize,
    pub left: Vec<Skipped>,
}

/// How many things were changed, and how many were left.
#[derive(Default)]
pub struct Totals {
    pub changed: usize,
    pub left: usize,
}

impl Arguments {
    fn edit(&self, path: &Path, text: &[u8], changes: &Changes) -> Result<Vec<u8>> {
        if changes.edits.is_empty() {
            return Ok(Vec::new());
        }
        let (new, name) = (edited(text, &changes.edits), terminal::printable_path(path));
        if !self.in_place {
            return Ok(patch::of_file(&name, text, &new));
        }
        mlir_source::replace_file(path, &new).with_context(|| format!("cannot write {name}"))?;
        Ok(Vec::new())
    }

    /// Shows or makes the changes that `plan` gives for each file. `noun` is what they count.
    pub fn run(
        &self,
        noun: &str,
        plan: impl Fn(&Path, &[u8], &Dialects) -> Result<Changes> + Sync,
    ) -> Result<(Outcome, Totals)> {
        ensure!(
            !(self.in_place && self.paths.iter().any(|path| input::is_stdin(path))),
            "--in-place needs files, not standard input"
        );
        let (mut totals, mut files) = (Totals::default(), 0);
        let outcome = self.dialects.with_near(&self.paths, |dialects| {
            let work = |path: &Path| {
                let text = input::read_mlir_in_sections(path)?;
                let changes = plan(path, &text, dialects)?;
                let mut source = Source::new(path, &text);
                let warnings = changes.left.iter().take(MAX_SHOWN).map(|left| {
                    let remark = source.remark(
                        left.range.clone(),
                        &format!("left as it is: {}", left.reason),
                    );
                    report::render(Level::WARNING, &remark, &[])
                });
                let warnings: String = warnings.collect();
                Ok((
                    self.edit(path, &text, &changes)?,
                    warnings,
                    changes.count,
                    changes.left.len(),
                ))
            };
            batch::run(
                &self.paths,
                &[Language::Mlir],
                work,
                |(diff, warnings, changed, left)| {
                    patch::print(&diff)?;
                    terminal::tell(&warnings);
                    totals.changed += changed;
                    totals.left += left;
                    files += usize::from(changed > 0);
                    Ok(Outcome::Clean)
                },
            )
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
