//! `mlir-syntax fmt`

use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::{Context, Result};

use crate::{Outcome, batch, input, patch, report, settings, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// MLIR files, folders of them, or - to go from standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Write nothing; show the changes as a diff, and exit with 1 if there are any
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    excludes: batch::Excludes,
}

struct Done {
    output: Vec<u8>,
    faults: String,
    outcome: Outcome,
}

fn format(path: &Path, arguments: &Arguments) -> Result<Done> {
    let text = input::read_mlir(path)?;
    let name = terminal::printable_path(path);
    let (formatted, warnings) = mlir_edit::format(&text, &*settings::nearest(path)?)
        .with_context(|| format!("left {name} as it was"))?;
    let is_changed = formatted.is_changed();
    let outcome = Outcome::faults_if(
        !formatted.faults.is_empty() || (is_changed && (arguments.check || arguments.diff)),
    );
    let faults = report::diagnostics(Level::ERROR, path, &text, &formatted.faults)
        + &report::warnings(path, &text, &warnings);
    let output = if arguments.diff {
        patch::of_file(path, &text, &formatted.text)
    } else if arguments.check {
        Vec::from(if is_changed {
            name + "\n"
        } else {
            String::new()
        })
    } else if input::is_stdin(path) {
        formatted.text
    } else {
        if is_changed {
            mlir_source::replace_file(path, &text, &formatted.text)
                .with_context(|| format!("cannot write {name}"))?;
        }
        Vec::new()
    };
    Ok(Done {
        output,
        faults,
        outcome,
    })
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    batch::run_on(
        batch::list_to_edit(&arguments.excludes.apply(&arguments.paths)?)?,
        |path| format(path, arguments),
        |done| {
            terminal::tell(&done.faults);
            if arguments.diff {
                patch::print(&done.output)?;
            } else {
                patch::print_source(&done.output)?;
            }
            Ok(done.outcome)
        },
    )
}
