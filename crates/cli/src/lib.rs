//! The `mlir-syntax` command. It is a library only so that the Python package can hold it too.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![deny(unsafe_code)]

mod batch;
mod check;
mod completions;
mod dialects;
mod diff;
mod editing;
mod explain;
mod extract;
mod find;
mod fmt;
mod help;
mod highlight;
mod init;
mod input;
mod limits;
mod lsp;
mod migrate;
mod ops;
mod parse;
mod passes;
mod patch;
mod query;
mod reduce;
mod rename;
mod report;
mod revision;
mod rewrite;
mod settings;
mod tablegen;
mod terminal;
mod theme;
mod update_checks;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Check, format, search, rewrite and reduce MLIR of any dialect, without building a compiler.
#[derive(Parser)]
#[command(version, after_help = limits::help())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    color: colorchoice_clap::Color,
}

#[derive(Subcommand)]
enum Command {
    /// Print a file in colour, or as an HTML page
    Highlight(highlight::Arguments),
    /// Print a file's syntax tree
    Parse(parse::Arguments),
    /// Find a project's dialects and include folders, and write mlir-syntax.toml
    Init(init::Arguments),
    /// Report the faults in files
    Check(check::Arguments),
    /// Format MLIR and TableGen files, keeping names, comments and line breaks
    Fmt(fmt::Arguments),
    /// Count the operations in files, or list them as JSON
    Ops(ops::Arguments),
    /// Describe an operation or a pass from its TableGen definition, or a fault by its code
    Explain(explain::Arguments),
    /// Rename a value, a block, a symbol or an alias
    Rename(rename::Arguments),
    /// Find the operations that match a pattern
    Find(find::Arguments),
    /// Replace the operations that match a pattern
    Rewrite(rewrite::Arguments),
    /// Rename an operation, a dialect, a type, an attribute or a key, in code and in FileCheck lines
    Migrate(migrate::Arguments),
    /// Make a test's FileCheck lines match what the compiler prints
    UpdateChecks(update_checks::Arguments),
    /// List the dumps of a pass log, and show what a pass did
    Passes(passes::Arguments),
    /// Compare two files by structure
    Diff(diff::Arguments),
    /// Print a function or a value with all that it needs, or draw it
    Extract(extract::Arguments),
    /// Shrink a file for as long as a command still fails on it
    Reduce(reduce::Arguments),
    /// Evaluate a TableGen file
    Tablegen(tablegen::Arguments),
    /// Run the language server, on standard input and output
    Lsp(lsp::Arguments),
    /// Print a script with which a shell completes these commands and their flags
    Completions(completions::Arguments),
}

/// All commands and their flags.
fn program() -> clap::Command {
    help::grouped(Arguments::command())
}

/// How a command went, from best to worst. The numbers are the exit codes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Clean = 0,
    Faults = 1,
    CouldNotRun = 2,
}

impl Outcome {
    fn faults_if(found: bool) -> Self {
        if found { Self::Faults } else { Self::Clean }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs the command, and gives its exit status. The first argument is the name of the program.
pub fn run(arguments: Vec<OsString>) -> u8 {
    let matches = program().get_matches_from(diff::with_files_marked(arguments));
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    arguments.color.write_global();
    let result = match &arguments.command {
        Command::Highlight(arguments) => highlight::run(arguments),
        Command::Parse(arguments) => parse::run(arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Fmt(arguments) => fmt::run(arguments),
        Command::Ops(arguments) => ops::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Rename(arguments) => rename::run(arguments),
        Command::Find(arguments) => find::run(arguments),
        Command::Rewrite(arguments) => rewrite::run(arguments),
        Command::Migrate(arguments) => migrate::run(arguments),
        Command::UpdateChecks(arguments) => update_checks::run(arguments),
        Command::Passes(arguments) => passes::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Extract(arguments) => extract::run(arguments),
        Command::Reduce(arguments) => reduce::run(arguments),
        Command::Tablegen(arguments) => tablegen::run(arguments),
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    };
    let outcome = result.unwrap_or_else(|error| {
        // The reader has all that it wanted, as in `mlir-syntax parse FILE | head`.
        if is_closed_pipe(&error) {
            return Outcome::Clean;
        }
        terminal::tell(&report::failure(&error));
        Outcome::CouldNotRun
    });
    outcome as u8
}
