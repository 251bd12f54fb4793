//! `mlir-syntax update-checks`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use mlir_dialects::Dialects;
use mlir_edit::{Update, UpdateError, Updated, Warning};
use mlir_project::{FileCheck, FileCheckCall, Ran, RunError, run_up_to_filecheck};
use tree_sitter_mlir::counted;

use crate::{Outcome, batch, dialects, input, patch, report, terminal};

const MAX_NAMED_FUNCTIONS: usize = 3;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("output").required(true))]
pub struct Arguments {
    /// The test; with --run, any number of tests and folders of them
    #[arg(required = true, value_name = "TEST")]
    paths: Vec<PathBuf>,
    /// What the compiler printed for the test, or - for standard input
    #[arg(long, value_name = "OUTPUT", group = "output")]
    from: Option<PathBuf>,
    /// Get the output by running the test's own RUN lines in Bash, up to FileCheck
    #[arg(long, group = "output")]
    run: bool,
    /// Update only for the RUN lines that read this prefix, and write new checks under it
    #[arg(long)]
    prefix: Option<String>,
    /// Also in a test that passes, write checks for the functions that have none
    #[arg(long)]
    add_missing: bool,
    /// Replace the files instead of printing a diff
    #[arg(long)]
    in_place: bool,
    /// The program that decides what passes
    #[arg(long, value_name = "PROGRAM", default_value = "FileCheck")]
    filecheck: PathBuf,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

/// What became of one test.
#[derive(Default)]
struct Done {
    diff: Vec<u8>,
    messages: String,
    functions: usize,
    is_changed: bool,
    has_failed: bool,
    /// Whether FileCheck was asked about it at all.
    is_judged: bool,
}

impl Arguments {
    fn update(&self, path: &Path, filecheck: &FileCheck, dialects: &Dialects) -> Result<Done> {
        let (text, name) = (input::read_mlir(path)?, terminal::printable_path(path));
        let mut done = Done::default();
        let ran = match &self.from {
            Some(output) => Ran::given(&text, self.prefix.as_deref(), input::read(output)?)
                .map_err(|error| anyhow!("{name}: {error}")),
            None => match run_up_to_filecheck(path, &text) {
                Err(RunError::Failed(said)) => {
                    let error = anyhow!("{name}: a RUN line failed before FileCheck, and said:");
                    done.messages = report::failure(&error) + &terminal::printable(&said) + "\n";
                    done.has_failed = true;
                    return Ok(done);
                }
                ran => ran.with_context(|| name.clone()),
            },
        }?;
        let passed_over = ran.passed_over.iter().map(|(at, reason)| Warning {
            range: *at..at + "RUN".len(),
            message: format!("the checks of this line are not updated: {reason}"),
        });
        done.messages += &report::warnings(path, &text, &Vec::from_iter(passed_over));
        let judge = |call: &FileCheckCall, checks: &[u8], input: &[u8]| {
            filecheck.judge(call, checks, input)
        };
        let update = Update {
            calls: &ran.calls,
            prefix: self.prefix.as_deref(),
            adds_missing: self.add_missing,
            dialects,
            judge: &judge,
        };
        done.is_judged = update.has_work();
        let updated = match update.apply(&text) {
            Ok(updated) => updated,
            Err(error @ (UpdateError::Run(_) | UpdateError::Document(_))) => {
                bail!("{name}: {error}")
            }
            Err(error) => {
                done.messages += &report::failure(&anyhow!("{name} stays as it is: {error}"));
                done.has_failed = true;
                return Ok(done);
            }
        };
        done.messages += &messages(path, &updated);
        (done.functions, done.is_changed) = (updated.functions, updated.text != text);
        if !self.in_place {
            done.diff = patch::of_file(path, &text, &updated.text);
        } else if done.is_changed {
            mlir_source::replace_file(path, &text, &updated.text)
                .with_context(|| format!("cannot write {name}"))?;
        }
        Ok(done)
    }
}

fn messages(path: &Path, updated: &Updated) -> String {
    let warnings = updated.warnings.iter();
    let mut messages =
        String::from_iter(warnings.map(|(text, list)| report::warnings(path, text, list)));
    if !updated.unchecked.is_empty() {
        let names = updated.unchecked.iter().take(MAX_NAMED_FUNCTIONS);
        let mut names = Vec::from_iter(names.map(|name| format!("@{name}")));
        if updated.unchecked.len() > names.len() {
            names.push(format!(
                "and {} more",
                updated.unchecked.len() - names.len()
            ));
        }
        messages += &report::warning(&format!(
            "{} passes, but has no checks for {}; --add-missing writes them",
            path.display(),
            names.join(", ")
        ));
    }
    messages
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let paths = &arguments.paths;
    ensure!(
        !paths.iter().any(|path| input::is_stdin(path)),
        "a test must be a file; to read the compiler's output from standard input, give --from -"
    );
    ensure!(
        arguments.run || matches!(&paths[..], [path] if !path.is_dir()),
        "--from takes one test; --run takes many"
    );
    let filecheck = FileCheck::new(arguments.filecheck.clone()).context(
        "FileCheck decides which checks pass; put LLVM's on PATH, or name it with --filecheck",
    )?;
    let (mut functions, mut changed, mut judged, mut failed) = (0, 0, 0, 0);
    let listed = batch::list_to_edit(paths)?;
    let outcome = (arguments.dialects).with_projects(paths, listed, |listed, projects| {
        let work =
            |path: &Path| arguments.update(path, &filecheck, projects.near(path)?.dialects());
        batch::run_on(listed, work, |done| {
            patch::print(&done.diff)?;
            terminal::tell(&done.messages);
            functions += done.functions;
            changed += usize::from(done.is_changed);
            failed += usize::from(done.has_failed);
            judged += usize::from(done.is_judged || done.has_failed);
            Ok(Outcome::faults_if(done.has_failed))
        })
    })?;
    if outcome == Outcome::CouldNotRun && judged == 0 {
        return Ok(outcome);
    }
    if judged == 0 {
        let prefix = arguments
            .prefix
            .as_ref()
            .map(|it| format!(" with the prefix `{it}`"));
        bail!(
            "found no call of FileCheck{} to update for",
            prefix.unwrap_or_default()
        );
    }
    let verb = if arguments.in_place {
        "Updated"
    } else {
        "With --in-place, this would update"
    };
    let mut summary = format!(
        "{verb} {} in {}",
        counted(functions, "function"),
        counted(changed, "test")
    );
    if judged > changed + failed {
        summary += &format!("; {} passed already", judged - changed - failed);
    }
    if failed > 0 {
        summary += &format!("; {failed} could not be updated");
    }
    terminal::tell(&(summary + "\n"));
    Ok(outcome)
}
