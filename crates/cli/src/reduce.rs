//! `mlir-syntax reduce`

use std::cell::Cell;
use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use mlir_project::Project;
use mlir_reducer::{Criterion, Program, ProgramError, ProgramTest, Progress, Reduced, Reduction};
use regex::bytes::RegexBuilder;
use tree_sitter_mlir::counted;

use crate::terminal::{self, printable_line, printable_path};
use crate::{Outcome, dialects, input, limits, patch, report};

/// Without a terminal, progress takes a line of its own no more often than this.
const LINE_INTERVAL: Duration = Duration::from_secs(5);
/// A compiler has threads of its own, and may need much memory.
const MOST_JOBS_BY_DEFAULT: usize = 8;

static STOP: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Arguments {
    /// An MLIR file, or - for standard input. It is never changed
    file: PathBuf,
    /// The command that fails, in which {} stands for the file
    #[arg(last = true, required_unless_present = "test")]
    command: Vec<OsString>,
    /// Keep what makes the command print a match, instead of what makes it fail in the same way
    #[arg(long, value_name = "REGEX")]
    grep: Option<String>,
    /// Instead of a command, keep what makes this program end with status 0. It gets the file's path
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["command", "grep"])]
    test: Option<OsString>,
    /// Write the result here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many candidates may run at once [default: the number of cores, up to 8]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The time limit of each run. If the input exceeds it, that hang is the failure [default: ten times the first run, and at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

fn seconds(text: &str) -> Result<Duration> {
    let limit = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!limit.is_zero(), "it must be above 0");
    Ok(limit)
}

fn program(arguments: &Arguments) -> Result<Program> {
    let (words, criterion) = match (&arguments.test, &arguments.grep) {
        (Some(test), _) => (Vec::from([test.clone()]), Criterion::Success),
        (None, Some(pattern)) => {
            let pattern = RegexBuilder::new(pattern).multi_line(true).build();
            (
                arguments.command.clone(),
                Criterion::Output(pattern.context("cannot read the pattern of --grep")?),
            )
        }
        (None, None) => (arguments.command.clone(), Criterion::SameFailure),
    };
    let name = arguments
        .file
        .file_name()
        .filter(|_| !input::is_stdin(&arguments.file));
    Ok(Program {
        words,
        criterion,
        file_name: name.unwrap_or("input.mlir".as_ref()).to_owned(),
        time_limit: arguments.timeout,
    })
}

/// Finds out before the work, and not after it, that the result would have nowhere to go.
fn check_output(output: &Path, input: &Path) -> Result<()> {
    let name = printable_path(output);
    let is_input = output.is_file() && same_file::is_same_file(output, input).unwrap_or(false);
    ensure!(!is_input, "{name} is the input, which is never changed");
    let folder = output.parent().filter(|it| !it.as_os_str().is_empty());
    ensure!(
        folder.is_none_or(Path::is_dir),
        "cannot write {name}: its folder does not exist"
    );
    ensure!(!output.is_dir(), "cannot write {name}: it is a folder");
    Ok(())
}

fn size(progress: Progress) -> String {
    format!(
        "{} ({})",
        counted(progress.operations, "operation"),
        HumanBytes(progress.bytes as u64)
    )
}

fn reduce_with_progress(
    text: &[u8],
    test: &ProgramTest,
    jobs: usize,
    project: &Project,
) -> Result<Reduced> {
    let bar = ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{elapsed:>4}  {wide_msg}")?);
    bar.enable_steady_tick(Duration::from_millis(500));
    let last_line = Cell::new(Instant::now());
    let report = |progress: Progress| {
        let line = format!(
            "{} after {}; trying {}",
            size(progress),
            counted(test.runs(), "run"),
            progress.step
        );
        if io::stderr().is_terminal() {
            bar.set_message(line);
        } else if last_line.get().elapsed() >= LINE_INTERVAL {
            terminal::tell(&(line + "\n"));
            last_line.set(Instant::now());
        }
    };
    let reduction = Reduction {
        project,
        test,
        jobs,
        stop: &STOP,
        report: &report,
    };
    let reduced = mlir_reducer::reduce(text, &reduction);
    bar.finish_and_clear();
    Ok(reduced?)
}

fn write(text: &[u8], output: Option<&Path>) -> Result<()> {
    let Some(path) = output else {
        return Ok(patch::print_source(text)?);
    };
    fs::write(path, text).or_else(|error| {
        patch::print_source(text)?;
        Err(error).context(format!(
            "cannot write {}, so the result is on standard output",
            printable_path(path)
        ))
    })
}

fn reduce(
    arguments: &Arguments,
    program: Program,
    text: &[u8],
    project: &Project,
) -> Result<Outcome> {
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?;
    // Each crash of the command would leave a core dump.
    #[cfg(unix)]
    let _ = rlimit::Resource::CORE
        .get_hard()
        .and_then(|hard| rlimit::Resource::CORE.set(0, hard));

    let is_learnt = matches!(program.criterion, Criterion::SameFailure);
    let test = program.learn(text, &STOP)?;
    if is_learnt {
        terminal::tell(&format!(
            "Keeping this failure: {}\n",
            printable_line(&test.failure().to_string())
        ));
    }
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let jobs = arguments
        .jobs
        .map_or(cores.min(MOST_JOBS_BY_DEFAULT), NonZeroUsize::get);
    let reduced = reduce_with_progress(text, &test, jobs, project)?;
    write(&reduced.text, arguments.output.as_deref())?;

    let was_stopped = STOP.load(Ordering::Relaxed);
    let doubt = match reduced.error {
        Some(error) => Some(format!(
            "the command could no longer be run, so this is the best so far: {error}"
        )),
        None if was_stopped => Some("interrupted, so this is the best so far".to_owned()),
        None => match test.confirm(&reduced.text, &STOP) {
            Err(ProgramError::Flaky(_, other)) => Some(format!(
                "the result fails only sometimes; one run ended with {other}"
            )),
            _ => None,
        },
    };
    terminal::tell(&format!(
        "Reduced {} to {} in {}\n",
        size(reduced.before),
        size(reduced.after),
        counted(test.runs(), "run")
    ));
    if test.timeouts() > 0 {
        let count = counted(test.timeouts(), "candidate");
        terminal::tell(&report::warning(&format!(
            "{count} ran out of time; with a longer --timeout the result may be smaller"
        )));
    }
    if let Some(doubt) = &doubt {
        terminal::tell(&report::warning(doubt));
    }
    Ok(Outcome::faults_if(doubt.is_some()))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (file, program) = (&arguments.file, program(arguments)?);
    let text = input::read_mlir_in_sections(file)?;
    limits::check_memory_for_tables(&text).with_context(|| input::cannot_read(file))?;
    if let Some(output) = &arguments.output {
        check_output(output, file)?;
    }
    (arguments.dialects)
        .with_project_near(file, |project| reduce(arguments, program, &text, project))
}
