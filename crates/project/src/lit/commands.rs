//! What a test's commands do with its code, which decides what an edit may break.

use super::{BYSTANDERS, COPIERS, Invocation, REWRITERS, Script};
use crate::lines::contains;

/// With no other flags than these, a tool such as `mlir-opt` prints what it has read.
const PRINTING_FLAGS: [&str; 14] = [
    "",
    "allow-unregistered-dialect",
    "emit-bytecode",
    "input-split-marker",
    "mlir-disable-threading",
    "mlir-print-debuginfo",
    "mlir-print-local-scope",
    "mlir-print-op-on-diagnostic",
    "no-implicit-module",
    "o",
    "split-input-file",
    "verify-diagnostics",
    "verify-each",
    "verify-roundtrip",
];

/// What the commands of a file do, taken together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Commands {
    /// One runs a pass or another tool, so its output need not look like the file.
    pub transforms: bool,
    /// One is not MLIR's own `mlir-opt`, so it may have conventions of its own.
    pub has_other_tool: bool,
    /// One executes the code.
    pub executes: bool,
    /// One passes its errors on, and they quote the file's own lines.
    pub shows_errors: bool,
}

impl Commands {
    /// Reads the `RUN` lines of a file.
    pub fn of(text: &[u8]) -> Self {
        let mut commands = Self::default();
        for words in Script::of(text).pipelines.iter().flatten() {
            commands.shows_errors |= words
                .iter()
                .any(|word| word.starts_with("2>") || word == "&");
            let Some(tool) = Invocation::of(words) else {
                continue;
            };
            if tool.is_one_of(&BYSTANDERS) || tool.is_one_of(&COPIERS) || tool.is_one_of(&["count"])
            {
                continue;
            }
            let is_pass = |word: &String| {
                let name = word
                    .trim_start_matches('-')
                    .split('=')
                    .next()
                    .unwrap_or_default();
                word.starts_with("%{") || (word.starts_with('-') && !PRINTING_FLAGS.contains(&name))
            };
            commands.transforms |=
                !tool.program.ends_with("opt") || tool.arguments.iter().any(is_pass);
            commands.has_other_tool |= tool.program != "mlir-opt";
            commands.executes |= tool.program.contains("run") || tool.program.ends_with("lli");
        }
        commands
    }

    /// Whether a program in this `RUN` line, such as `sed` or `diff`, reads the file as plain text.
    pub fn reads_as_text(line: &[u8]) -> bool {
        let is_copy = |command: &[u8]| runs_one_of(command, &COPIERS) && contains(command, "%s");
        let mut is_piped = false;
        for command in line.split(|byte| *byte == b'|') {
            let is_reader =
                runs_one_of(command, &REWRITERS) || runs_one_of(command, &["diff", "cmp"]);
            let is_input = runs_one_of(command, &["filecheck"])
                && ["input-file=%s", "input-file %s", "< %s", "<%s"]
                    .iter()
                    .any(|it| contains(command, it));
            if is_input || (is_reader && (is_piped || contains(command, "%s"))) {
                return true;
            }
            is_piped = is_copy(command);
        }
        false
    }

    /// Whether this `RUN` line judges the output by other means than FileCheck.
    pub fn judges_output(line: &[u8]) -> bool {
        let mut commands = line.split(|byte| b"|;&".contains(byte));
        commands.any(|command| runs_one_of(command, &["grep", "diff", "cmp", "count"]))
    }

    /// Whether this `RUN` line names another file beside the test.
    pub fn names_other_file(line: &[u8]) -> bool {
        ["%S/", "%p/", "%s."]
            .iter()
            .any(|path| contains(line, path))
    }
}

fn runs_one_of(command: &[u8], programs: &[&str]) -> bool {
    let command = String::from_utf8_lossy(command);
    let words = Vec::from_iter(command.split_whitespace().map(str::to_owned));
    Invocation::of(&words).is_some_and(|tool| tool.is_one_of(programs))
}
