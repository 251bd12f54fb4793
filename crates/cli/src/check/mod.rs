//! `mlir-syntax check`

mod output;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use mlir_project::{Language, Tool};
use mlir_source::Files;

use crate::dialects::Projects;
use crate::{Outcome, batch, dialects, input, limits, report, tablegen, terminal};
use output::{Format, Printed, Tally};

const INCLUDE_HELP: &str = "Look for included TableGen files in this folder. Without it, a --dialect folder or an mlir-syntax.toml, a .td file is checked only for syntax";

#[derive(clap::Args)]
#[command(mut_arg("include_dirs", |argument| argument.help(INCLUDE_HELP)))]
pub struct Arguments {
    /// MLIR files, TableGen files (.td), folders of them, or - for MLIR on standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    dialects: dialects::Arguments,
    /// Define this macro in the .td files that are checked
    #[arg(short = 'D', value_name = "NAME", value_parser = tablegen::macro_name)]
    defines: Vec<String>,
    /// Also report any unknown operation of a loaded dialect, and near misses of a dialect's name
    #[arg(long)]
    strict: bool,
    /// Also run this program, such as the project's own mlir-opt, on each module, with no passes
    #[arg(long, value_name = "PROGRAM")]
    tool: Option<PathBuf>,
    /// Stop that program after so many seconds on one module
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "tool")]
    tool_timeout: u64,
    /// Also show the faults that tests expect, and the tests that are passed over
    #[arg(long)]
    show_skipped: bool,
    /// How to print the faults
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    excludes: batch::Excludes,
}

struct Checker<'a> {
    arguments: &'a Arguments,
    /// By their folders.
    projects: Projects,
    tablegen_files: HashSet<PathBuf>,
    tool: Option<Tool>,
}

impl<'a> Checker<'a> {
    fn new(arguments: &'a Arguments, files: &[Result<PathBuf>]) -> Result<Self> {
        let files = files.iter().flatten();
        let tablegen_files = files
            .clone()
            .filter(|path| Language::of(path) == Language::TableGen);
        let projects = Projects::of(files.chain(&arguments.paths), |mut config| {
            config.strict |= arguments.strict;
            config.defines.extend_from_slice(&arguments.defines);
            let project = arguments.dialects.load(config)?;
            Ok(project.with_neighbours(tablegen_files.clone().cloned().collect()))
        })?;
        let tablegen_files = tablegen_files.map(|path| Files::identity(path)).collect();
        Ok(Self {
            arguments,
            projects,
            tablegen_files,
            tool: None,
        })
    }

    fn check(&self, path: &Path) -> Result<Printed> {
        let project = self.projects.near(path)?;
        let mut text = Arc::new(input::read_text(path)?);
        let report = match Language::of(path) {
            Language::Mlir => {
                input::admit_sections(path, &text, limits::check_memory_for_tables)?;
                let mut report = project.check_shared_mlir(&text);
                if let Some(tool) = &self.tool {
                    project.add_faults_of_tool(tool, &text, &mut report);
                }
                report
            }
            Language::TableGen => {
                let source = String::from_utf8_lossy(&text).into_owned();
                let evaluation = (project.evaluates_tablegen())
                    .then(|| project.evaluate_tablegen(path, &source, project.files()));
                let is_checked =
                    |other: &Path| self.tablegen_files.contains(&Files::identity(other));
                let report =
                    project.check_tablegen(path, &source, evaluation.as_ref(), &is_checked);
                text = Arc::new(source.into_bytes());
                report
            }
        };
        let format = if self.arguments.json {
            Format::Json
        } else {
            self.arguments.format
        };
        output::print(path, &text, &report, format, self.arguments.show_skipped)
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let paths = arguments.excludes.apply(&arguments.paths)?;
    let files = batch::list(&paths, &[Language::Mlir, Language::TableGen])?;
    let mut checker = Checker::new(arguments, &files)?;
    if let Some(program) = &arguments.tool {
        let tool = Tool::new(program.clone(), Duration::from_secs(arguments.tool_timeout));
        let tool = tool.with_context(|| format!("cannot run {}", program.display()));
        checker.tool = tool
            .inspect_err(|it| terminal::tell(&report::failure(it)))
            .ok();
    }
    let mut total = Tally::default();
    let outcome = batch::run_on(
        files,
        |path| checker.check(path),
        |printed| {
            terminal::tell(&printed.for_people);
            terminal::print(printed.for_programs.as_bytes())?;
            total.add(&printed.tally);
            Ok(printed.outcome)
        },
    )?;
    checker.projects.tell_warnings();
    // Silence means that there were files, and that all is well with them.
    if total.is_worth_telling() || (total.files == 0 && outcome == Outcome::Clean) {
        terminal::tell(&total.summary(arguments.show_skipped));
    }
    if arguments.tool.is_some() && checker.tool.is_none() {
        return Ok(Outcome::CouldNotRun);
    }
    Ok(outcome)
}
