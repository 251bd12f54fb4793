//! A user's command as the test of a reduction.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use regex::bytes::Regex;

use crate::failure::{Ending, Failure};
use crate::process;
use crate::search::Test;

const PLACEHOLDER: &str = "{}";
/// Where no time limit is given, the first run may take this long.
const FIRST_TIME_LIMIT: Duration = Duration::from_secs(600);
/// Later ones may take this many times as long as the first took, and at least `LEAST_TIME_LIMIT`.
const TIME_FACTOR: u32 = 10;
const LEAST_TIME_LIMIT: Duration = Duration::from_secs(10);
/// How often a failure must repeat, on the input and on the result.
const CONFIRMATIONS: usize = 2;
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

/// What makes a candidate interesting.
#[derive(Clone, Debug)]
pub enum Criterion {
    /// The command fails as it does on the input.
    SameFailure,
    /// Its standard error or its standard output has a match.
    Output(Regex),
    /// It succeeds, as the test of C-Reduce does. It runs in the candidate's folder, and gets its path.
    Success,
}

/// How to run a user's command.
#[derive(Clone, Debug)]
pub struct Program {
    /// The program and its arguments, in which `{}` stands for the candidate's path.
    pub words: Vec<OsString>,
    /// What to look for.
    pub criterion: Criterion,
    /// The name of each candidate's file.
    pub file_name: OsString,
    /// For each run. If it is given, a run that does not end within it is a failure that can be reduced.
    pub time_limit: Option<Duration>,
}

/// Why a command is no test for an input.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    /// The command does not say where the candidate goes.
    #[error("the command has no `{{}}`, so it would not read the candidates")]
    NoPlaceholder,
    /// It could not be started.
    #[error("cannot run `{}`", .0.display())]
    CannotRun(PathBuf, #[source] io::Error),
    /// It did not end on the input.
    #[error("the command did not end within {} s; give --timeout to wait longer, or to reduce a hang", .0.as_secs_f64())]
    TooSlow(Duration),
    /// It succeeds on the input.
    #[error("the command does not fail on the input, so there is nothing to reduce")]
    NoFailure,
    /// Its output has no match on the input.
    #[error("on the input, the command prints nothing that matches; it ends with {0}")]
    NoMatch(Failure),
    /// The test does not accept the input.
    #[error("the test must end with status 0 on the input, and it ends with {0}")]
    NotInteresting(Failure),
    /// Two runs on one text differ.
    #[error(
        "the input fails only sometimes: one run ended with {0}, and another with {1}. Name the failure with --grep, or give a --test that tries several times"
    )]
    Flaky(Failure, Failure),
    /// The failure does not come from the input.
    #[error("an empty file gives the same result, so the input is not its cause: {0}")]
    FailsOnNothing(Failure),
    /// The user has stopped it.
    #[error("interrupted before the first candidate")]
    Stopped,
}

/// A [`Program`] that is known to find one input interesting.
#[derive(Debug)]
pub struct ProgramTest {
    program: Program,
    failure: Failure,
    time_limit: Duration,
    runs: AtomicUsize,
    timeouts: AtomicUsize,
}

struct Run {
    failure: Failure,
    has_match: bool,
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn filled(word: &OsStr, path: &Path) -> OsString {
    let Some(text) = word.to_str() else {
        return word.to_owned();
    };
    let parts = Vec::from_iter(text.split(PLACEHOLDER).map(OsStr::new));
    parts.join(path.as_os_str())
}

impl Program {
    fn command(&self, folder: &Path, file: &Path) -> io::Result<Command> {
        let program = Path::new(&self.words[0]);
        if !matches!(self.criterion, Criterion::Success) {
            let mut command = Command::new(program);
            command.args(self.words[1..].iter().map(|word| filled(word, file)));
            return Ok(command);
        }
        let program = if program.is_file() {
            path::absolute(program)?
        } else {
            program.to_owned()
        };
        let mut command = Command::new(program);
        command.arg(file).current_dir(folder);
        Ok(command)
    }

    /// Output goes to files, so no pipe can fill up or be held open.
    fn run(
        &self,
        text: &[u8],
        time_limit: Duration,
        is_cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Run> {
        let temporary = tempfile::Builder::new().prefix("mlir-syntax-").tempdir()?;
        let folder = path::absolute(temporary.path())?;
        let file = folder.join(&self.file_name);
        fs::write(&file, text)?;
        let (errors, output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = self.command(&folder, &file)?;
        command
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?);
        // A program that is killed cannot remove its own temporary files.
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, &folder)));
        if matches!(self.criterion, Criterion::SameFailure) {
            // Naming the frames of a crash takes seconds.
            command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        }
        let ending = process::run(command, time_limit, is_cancelled)?;
        let (mut said, mut has_match) = (contents(errors)?, false);
        if let Criterion::Output(pattern) = &self.criterion {
            has_match = pattern.is_match(&said) || pattern.is_match(&contents(output)?);
        } else if said.is_empty() && !succeeded(ending) {
            said = contents(output)?;
        }
        let failure = Failure::of(ending, &said, &folder.to_string_lossy());
        Ok(Run { failure, has_match })
    }

    /// Runs it on `input` to learn how that fails, and makes sure that it does so reliably.
    ///
    /// # Errors
    ///
    /// See [`ProgramError`].
    pub fn learn(self, input: &[u8], stop: &AtomicBool) -> Result<ProgramTest, ProgramError> {
        let has_placeholder = self
            .words
            .iter()
            .skip(1)
            .any(|it| it.to_string_lossy().contains(PLACEHOLDER));
        if self.words.is_empty()
            || !(has_placeholder || matches!(self.criterion, Criterion::Success))
        {
            return Err(ProgramError::NoPlaceholder);
        }
        let (start, first_limit) = (Instant::now(), self.time_limit.unwrap_or(FIRST_TIME_LIMIT));
        let Run { failure, has_match } = self.run_alone(input, first_limit, stop)?;
        let is_success = succeeded(failure.ending);
        match self.criterion {
            _ if failure.ending == Ending::TimedOut && self.time_limit.is_none() => {
                return Err(ProgramError::TooSlow(first_limit));
            }
            Criterion::SameFailure if is_success => return Err(ProgramError::NoFailure),
            Criterion::Output(_) if !has_match => return Err(ProgramError::NoMatch(failure)),
            Criterion::Success if !is_success => return Err(ProgramError::NotInteresting(failure)),
            _ => {}
        }
        let test = ProgramTest {
            time_limit: (self.time_limit)
                .unwrap_or((start.elapsed() * TIME_FACTOR).max(LEAST_TIME_LIMIT)),
            program: self,
            failure,
            runs: AtomicUsize::new(1),
            timeouts: AtomicUsize::new(0),
        };
        let empty = test.run_alone(b"", stop)?;
        if test.accepts(&empty) {
            return Err(ProgramError::FailsOnNothing(empty.failure));
        }
        test.confirm(input, stop)?;
        Ok(test)
    }

    fn run_alone(
        &self,
        text: &[u8],
        time_limit: Duration,
        stop: &AtomicBool,
    ) -> Result<Run, ProgramError> {
        let is_stopped = || stop.load(Ordering::Relaxed);
        let run = self.run(text, time_limit, &is_stopped);
        if is_stopped() {
            return Err(ProgramError::Stopped);
        }
        run.map_err(|error| ProgramError::CannotRun(self.words[0].clone().into(), error))
    }
}

fn succeeded(ending: Ending) -> bool {
    matches!(ending, Ending::Status(status) if status.success())
}

impl ProgramTest {
    /// How the command ended on the input.
    pub fn failure(&self) -> &Failure {
        &self.failure
    }

    /// How often the command has been started.
    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    /// How many candidates were given up at the time limit.
    pub fn timeouts(&self) -> usize {
        self.timeouts.load(Ordering::Relaxed)
    }

    fn accepts(&self, run: &Run) -> bool {
        match self.program.criterion {
            Criterion::SameFailure => run.failure == self.failure,
            Criterion::Output(_) => run.has_match,
            Criterion::Success => succeeded(run.failure.ending),
        }
    }

    fn run_alone(&self, text: &[u8], stop: &AtomicBool) -> Result<Run, ProgramError> {
        self.runs.fetch_add(1, Ordering::Relaxed);
        self.program.run_alone(text, self.time_limit, stop)
    }

    /// Makes sure that a text which was interesting once is so again and again.
    ///
    /// # Errors
    ///
    /// [`ProgramError::Flaky`] if it is not.
    pub fn confirm(&self, text: &[u8], stop: &AtomicBool) -> Result<(), ProgramError> {
        for _ in 0..CONFIRMATIONS {
            let run = self.run_alone(text, stop)?;
            if !self.accepts(&run) {
                return Err(ProgramError::Flaky(self.failure.clone(), run.failure));
            }
        }
        Ok(())
    }
}

impl Test for ProgramTest {
    fn is_interesting(
        &self,
        text: &[u8],
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> io::Result<bool> {
        self.runs.fetch_add(1, Ordering::Relaxed);
        let run = self.program.run(text, self.time_limit, is_cancelled)?;
        let is_late = run.failure.ending == Ending::TimedOut;
        if is_late && is_cancelled() {
            return Ok(false);
        }
        let is_interesting = self.accepts(&run);
        self.timeouts
            .fetch_add(usize::from(is_late && !is_interesting), Ordering::Relaxed);
        Ok(is_interesting)
    }
}
