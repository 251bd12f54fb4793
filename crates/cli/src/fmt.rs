//! `mlir-syntax fmt`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::Level;
use anyhow::{Context, Result, ensure};
use mlir_project::{Config, Language};

use crate::revision::{self, Revision};
use crate::{Outcome, batch, input, patch, report, settings, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// MLIR files, TableGen files (.td), folders, or - to take MLIR from standard input to standard output
    #[arg(required_unless_present = "changed", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Write nothing; show the changes as a diff, and exit with 1 if there are any
    #[arg(long)]
    diff: bool,
    /// Format only the lines that differ from this git revision, or from HEAD. The path defaults to .
    #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = revision::HEAD)]
    changed: Option<String>,
    #[command(flatten)]
    excludes: batch::Excludes,
}

struct Done {
    output: Vec<u8>,
    faults: String,
    outcome: Outcome,
}

fn format(path: &Path, revision: Option<&Revision>, arguments: &Arguments) -> Result<Done> {
    let text = input::read(path)?;
    let name = terminal::printable_path(path);
    let runs = revision.map(|it| it.changed_lines(path, &text)).transpose();
    let runs = runs.with_context(|| format!("cannot compare {name}"))?;
    if runs.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Done {
            output: Vec::new(),
            faults: String::new(),
            outcome: Outcome::Clean,
        });
    }
    let config = settings::nearest(path)?;
    let (mut formatted, warnings) =
        mlir_edit::format_lines(&text, Language::of(path), runs.as_deref(), &config)
            .with_context(|| format!("left {name} as it was"))?;
    // A fault on a line that the user has not touched must not hold up a commit.
    let (errors, elsewhere): (Vec<_>, Vec<_>) = formatted.faults.drain(..).partition(|fault| {
        let place = &fault.range;
        (runs.as_ref()).is_none_or(|runs| {
            (runs.iter()).any(|run| run.start <= place.end && place.start < run.end)
        })
    });
    let is_changed = formatted.is_changed();
    let outcome = Outcome::faults_if(
        !errors.is_empty() || (is_changed && (arguments.check || arguments.diff)),
    );
    let faults = report::diagnostics(Level::ERROR, path, &text, &errors)
        + &report::diagnostics(Level::WARNING, path, &text, &elsewhere)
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

/// The files to format, with the revision of each if only changed lines are wanted.
#[derive(Default)]
struct Chosen {
    files: Vec<Result<PathBuf>>,
    revisions: HashMap<PathBuf, Arc<Revision>>,
}

fn whole_files(arguments: &Arguments) -> Result<Chosen> {
    let takes = |language, config: &Config| {
        language == Language::Mlir || config.formats_tablegen == Some(true)
    };
    Ok(Chosen {
        files: batch::list_taken(&arguments.excludes.apply(&arguments.paths)?, &takes)?,
        revisions: HashMap::new(),
    })
}

fn changed_files(mut name: &str, arguments: &Arguments) -> Result<Chosen> {
    let mut paths = arguments.paths.clone();
    // In `--changed test`, the word may be a path.
    if name != revision::HEAD && Path::new(name).exists() {
        ensure!(
            revision::commit(Path::new("."), name).is_none(),
            "`{name}` is both a path and a revision; write `./{name}` or `{name}^0`"
        );
        paths.insert(0, name.into());
        name = revision::HEAD;
    }
    if paths.is_empty() {
        paths.push(".".into());
    }
    let takes = |language, config: &Config| {
        language == Language::Mlir || config.formats_tablegen != Some(false)
    };
    let (mut chosen, mut by_top) = (Chosen::default(), HashMap::new());
    for path in arguments.excludes.apply(&paths)? {
        ensure!(!input::is_stdin(&path), "standard input has no revision");
        let top = revision::top_of(&path)?;
        if !by_top.contains_key(&top) {
            by_top.insert(top.clone(), Arc::new(Revision::read(&top, name)?));
        }
        let revision = &by_top[&top];
        for file in batch::list_taken(std::slice::from_ref(&path), &takes)? {
            if let Ok(file) = &file {
                if *file != path && !revision.knows(file) {
                    continue;
                }
                chosen.revisions.insert(file.clone(), Arc::clone(revision));
            }
            chosen.files.push(file);
        }
    }
    Ok(chosen)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let Chosen { files, revisions } = match &arguments.changed {
        Some(name) => changed_files(name, arguments)?,
        None => whole_files(arguments)?,
    };
    batch::run_on(
        batch::each_once(files),
        |path| format(path, revisions.get(path).map(Arc::as_ref), arguments),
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
