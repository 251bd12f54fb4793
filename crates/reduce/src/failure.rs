//! How a command failed, without what changes as its input shrinks.

use std::fmt;
use std::process::ExitStatus;
use std::sync::LazyLock;

use mlir_project::{ErrorLine, is_caret};
use regex::Regex;

/// A message may go on to quote an operation of any size.
const MAX_MESSAGE_CHARACTERS: usize = 300;

/// The notes of an error are read for this many lines.
const MAX_NOTE_LINES: usize = 200;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By itself, or by a signal.
    Status(ExitStatus),
    /// It was stopped at the time limit.
    TimedOut,
}

/// What two runs have in common if they fail in the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// How it ended.
    pub ending: Ending,
    /// Its first error or assertion, without places, addresses and the names of values.
    pub message: Option<String>,
    /// The name of the operation that MLIR quotes for that error. Many operations may share one message.
    pub operation: Option<String>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// What changes from run to run, or from one candidate to the next, and what stands for it.
static INCIDENTALS: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    [
        // An operation that the message quotes, with all that follows.
        (
            r#"(%[\w$.#:-]+(, %[\w$.#:-]+)* = )["\w].*|"\w+\.[\w.]+"\(.*"#,
            "…",
        ),
        (r"\bloc\(.*\)", "loc(…)"),
        (r#"[^\s('"]+:\d+:\d+|[^\s('"]+\.\w+:\d+"#, "…"),
        (r"(^|\W)0x[0-9a-fA-F]{6,}\b", "${1}0x…"),
        (r"([%^])[\w$.#-]+", "${1}…"),
        (r"\b(thread|pid|PID) \w*\d+", "${1} …"),
    ]
    .map(|(text, stand_in)| (pattern(text), stand_in))
});

/// The first line of `output` that reports a failure, from the word that says so.
fn first_message(output: &[u8]) -> Option<String> {
    let (mut lines, mut previous) = (output.split(|&byte| byte == b'\n').peekable(), &b""[..]);
    while let Some(line) = lines.next() {
        // A quoted line of the input stands above its caret, and may look like anything.
        let is_quotation = lines.peek().is_some_and(|it| is_caret(it));
        if let Some(error) = ErrorLine::of(line).filter(|_| !is_quotation) {
            let (before, message) = error.text.split_at(error.start);
            // `llvm_unreachable` gives its reason on the line before.
            if message.starts_with("UNREACHABLE") {
                return Some(format!("{} {message}", String::from_utf8_lossy(previous)));
            }
            // Many assertions have one text, such as that of `cast`, and differ in the function before it.
            if message.starts_with("Assertion")
                && let Some(function) = before.splitn(3, ": ").nth(2)
            {
                return Some(format!("{function}{message}"));
            }
            return Some(message.to_owned());
        }
        previous = line;
    }
    None
}

/// The name in the `see current operation` note of the first error.
fn first_operation(output: &[u8]) -> Option<String> {
    static NOTE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"see current operation:[^"]*"([\w.$]+)"\("#));
    let mut lines = output.split(|&byte| byte == b'\n');
    lines.find(|line| ErrorLine::of(line).is_some())?;
    // The operation starts on the next line if it has several.
    let notes = lines
        .take_while(|line| ErrorLine::of(line).is_none())
        .take(MAX_NOTE_LINES);
    let notes = Vec::from_iter(notes).join(&b'\n');
    Some(NOTE.captures(&String::from_utf8_lossy(&notes))?[1].to_owned())
}

impl Failure {
    /// `output` is what the command wrote, in which `folder` is where its input lay.
    pub(crate) fn of(ending: Ending, output: &[u8], folder: &str) -> Self {
        // How far a run has come at its time limit depends on the timing.
        let found = first_message(output).filter(|_| ending != Ending::TimedOut);
        let message = found.map(|message| {
            let mut message = message.replace(folder, "…");
            for (pattern, stand_in) in &*INCIDENTALS {
                message = pattern.replace_all(&message, *stand_in).into_owned();
            }
            message.trim().to_owned()
        });
        let operation = message.as_ref().and_then(|_| first_operation(output));
        Self {
            ending,
            message,
            operation,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ending {
            Ending::Status(status) => write!(f, "{}", status.to_string().replacen(": ", " ", 1))?,
            Ending::TimedOut => f.write_str("no end within the time limit")?,
        }
        if let Some(operation) = &self.operation {
            write!(f, ", at `{operation}`")?;
        }
        match &self.message {
            Some(message) => write!(f, ", with: {message:.MAX_MESSAGE_CHARACTERS$}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Ending, Failure};

    #[test]
    fn one_message_about_two_operations_is_two_failures() {
        let operation = |note: &str| {
            let output = format!("a:1:1: error: not lowered\n{note}\n");
            Failure::of(
                Ending::Status(Default::default()),
                output.as_bytes(),
                "/run",
            )
            .operation
        };
        let note = "a:1:1: note: see current operation: \n%0 = \"t.loop\"() ({";
        assert_eq!(operation(note).as_deref(), Some("t.loop"));
        assert_eq!(operation(&format!("a:2:1: error: later\n{note}")), None);
    }

    #[test]
    fn a_message_keeps_only_what_names_the_failure() {
        for (output, wanted) in [
            (
                "/run/a.mlir:3:8: error: 'arith.addi' op requires one result\n",
                Some("error: 'arith.addi' op requires one result"),
            ),
            (
                "a.mlir:1:1: warning: error: no\n  t.op {a = \"error: no\"}\n  ^\nLLVM ERROR: out of registers\n",
                Some("ERROR: out of registers"),
            ),
            (
                "opt: /src/Casting.h:566: auto cast(From) [To = A]: Assertion `isa<To>(Val)' failed.\n",
                Some("auto cast(From) [To = A]: Assertion `isa<To>(Val)' failed."),
            ),
            (
                "\x1b[1ma.mlir:2:3: \x1b[31merror: \x1b[0mfailed to legalize 't.op': %3 = \"t.op\"(%a) : (i1) -> i1\n",
                Some("error: failed to legalize 't.op': …"),
            ),
            (
                "==71==ERROR: AddressSanitizer: SEGV on address 0x000000000010 (thread T0)\n",
                Some("ERROR: AddressSanitizer: SEGV on address 0x… (thread …)"),
            ),
            (
                "error: %12 of tensor<0x100000xf32> in /run/a.mlir, from b.py:3:1\n",
                Some("error: %… of tensor<0x100000xf32> in …/a.mlir, from …"),
            ),
            (
                "unknown kind\nUNREACHABLE executed at /src/A.cpp:12!\n",
                Some("unknown kind UNREACHABLE executed at …!"),
            ),
            ("Stack dump:\n0.\tProgram arguments: opt a.mlir\n", None),
        ] {
            let failure = Failure::of(
                Ending::Status(Default::default()),
                output.as_bytes(),
                "/run",
            );
            assert_eq!(failure.message.as_deref(), wanted);
        }
    }
}
