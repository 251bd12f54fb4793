//! The project's own compiler, for the faults that only a dialect's C++ knows.
//!
//! No file of a project can name it, so opening a folder never runs that folder's code.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use tree_sitter_mlir::lexer::first_token;
use tree_sitter_mlir::{Code, Diagnostic};
use wait_timeout::ChildExt;

use crate::lines::{line_at, lines};

const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// A program such as `mlir-opt`, which reads a module from its standard input.
#[derive(Clone, Debug)]
pub struct Tool {
    program: PathBuf,
    time_limit: Duration,
}

impl Tool {
    /// `time_limit` holds for each module.
    ///
    /// # Errors
    ///
    /// If the program cannot be started.
    pub fn new(program: PathBuf, time_limit: Duration) -> io::Result<Self> {
        let tool = Self {
            program,
            time_limit,
        };
        tool.run(b"", false)?;
        Ok(tool)
    }

    /// What it says about one module, with no passes. A crash or a hang is an `unchecked` warning.
    pub(crate) fn faults(&self, text: &[u8], allows_unregistered: bool) -> Vec<Diagnostic> {
        let (mut faults, problem) = match self.run(text, allows_unregistered) {
            Err(error) => (Vec::new(), format!("could not be run: {error}")),
            Ok((None, _)) => (
                Vec::new(),
                format!("was stopped after {} s", self.time_limit.as_secs()),
            ),
            Ok((Some(status), output)) => {
                let faults = diagnostics(text, &output);
                if status.success() || (status.code() == Some(1) && !faults.is_empty()) {
                    return faults;
                }
                let said = output
                    .lines()
                    .next()
                    .map_or(String::new(), |it| format!(": {it}"));
                (faults, format!("failed with {status}{said}"))
            }
        };
        let message = format!("`{}` {problem}", self.program.display());
        faults.push(Diagnostic::error(Code::Unchecked, 0..0, message).certain_if(false));
        faults
    }

    /// Its status, unless it ran out of time, and its standard error. With files, no pipe can fill up.
    fn run(
        &self,
        text: &[u8],
        allows_unregistered: bool,
    ) -> io::Result<(Option<ExitStatus>, String)> {
        let (mut input, output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(text)?;
        input.rewind()?;
        let mut command = Command::new(&self.program);
        if allows_unregistered {
            command.arg("--allow-unregistered-dialect");
        }
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let mut child = (command
            .stdin(input)
            .stdout(Stdio::null())
            .stderr(output.try_clone()?))
        .spawn()?;
        let status = child.wait_timeout(self.time_limit)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok((status, start_of(output)?))
    }
}

fn start_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The errors and warnings in lines such as `<stdin>:3:8: error: …`.
fn diagnostics(text: &[u8], output: &str) -> Vec<Diagnostic> {
    let starts: Vec<_> = lines(text, 0).map(|line| line.start).collect();
    let (mut faults, mut is_quotation) = (Vec::new(), false);
    let mut rest = output.lines().peekable();
    while let Some(line) = rest.next() {
        // A quoted line of the source stands above its caret, and may look like anything.
        let was_caret = std::mem::replace(
            &mut is_quotation,
            rest.peek().is_some_and(|it| it.trim() == "^"),
        );
        if is_quotation || was_caret {
            continue;
        }
        let error = line.split_once(": error: ");
        let Some((place, message)) = error.or_else(|| line.split_once(": warning: ")) else {
            continue;
        };
        // Some versions say this of each `expected-…` comment, although nobody asked them to verify those.
        if message.starts_with("expected ") && message.ends_with(" was not produced") {
            continue;
        }
        let fault = match offset_of(text, &starts, place) {
            Some(start) => {
                let length = first_token(&text[start..]).map_or(0, |token| token.1);
                Diagnostic::error(Code::Tool, start..start + length, message)
            }
            // An operation with a `loc(…)` is reported at that location, in some other file.
            None => Diagnostic::error(Code::Tool, 0..0, format!("{place}: {message}")),
        };
        faults.push(fault.certain_if(error.is_some()));
    }
    faults
}

fn offset_of(text: &[u8], starts: &[usize], place: &str) -> Option<usize> {
    let (line, column) = place.strip_prefix("<stdin>:")?.split_once(':')?;
    let start = *starts.get(line.parse::<usize>().ok()?.checked_sub(1)?)?;
    let offset = start.saturating_add(column.parse::<usize>().ok()?.saturating_sub(1));
    Some(offset.min(line_at(text, start).end))
}
