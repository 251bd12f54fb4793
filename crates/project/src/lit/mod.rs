//! What a test's `RUN` lines say about how the file is read.

mod commands;
mod directives;
mod expected;
mod filecheck;
#[cfg(not(target_family = "wasm"))]
mod judge;
mod pattern;
mod places;
#[cfg(not(target_family = "wasm"))]
mod running;
mod script;
mod variables;

use std::fmt;

pub use commands::Commands;
pub use directives::{CheckKind, Directive, Purpose};
pub use directives::{
    comments, directive_in, directives, directives_on, directives_under, is_name_byte,
};
pub use expected::announced_lines;
pub use filecheck::{FileCheckCall, check_prefixes, filecheck_calls, may_hide_filecheck};
#[cfg(not(target_family = "wasm"))]
pub use judge::{FileCheck, RunError, Verdict};
pub use pattern::{Hole, PartKind, Variable, Word, is_variable_byte, is_variable_name};
pub use places::{SpelledPlace, spelled_places};
#[cfg(not(target_family = "wasm"))]
pub use running::{FedCall, Ran, run_up_to_filecheck};
pub use script::Script;
pub use variables::{Mention, mentions};

pub const DEFAULT_MARKER: &str = "// -----";

/// Programs that pass text on without reading it as MLIR.
const COPIERS: [&str; 3] = ["cat", "cp", "tee"];
const REWRITERS: [&str; 12] = [
    "sed", "awk", "grep", "tr", "head", "tail", "cut", "cpp", "m4", "perl", "envsubst", "jinja2",
];
/// Programs that run a script, which may make anything of the file.
const INTERPRETERS: [&str; 5] = ["sh", "bash", "python", "python3", "ruby"];
const SCRIPT_ENDINGS: [&str; 5] = [".sh", ".bash", ".py", ".pl", ".rb"];
/// Programs that only compare or list text.
const BYSTANDERS: [&str; 7] = ["filecheck", "diff", "cmp", "echo", "ls", "rm", "split-file"];

/// Why a section's faults are not to be reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Excuse {
    /// The file has an `XFAIL` line that holds on every system.
    ExpectedToFail,
    /// A `RUN` line wants the tool that reads it to fail.
    RunWithNot,
    /// `UNSUPPORTED: true` or `REQUIRES: false` turns the test off.
    Disabled,
    /// A script, or a program such as `sed`, rewrites the text before MLIR reads it.
    Template,
    /// With `-verify-diagnostics=only-expected`, an error that is not announced fails no test.
    OnlyExpected,
    /// The dump shows what a failed pass left behind.
    FailedPass,
    /// The dump has `{...}` for its regions.
    SkippedRegions,
}

impl fmt::Display for Excuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ExpectedToFail => "the test is marked XFAIL",
            Self::RunWithNot => "a RUN line expects it to fail",
            Self::Disabled => "the test is turned off",
            Self::Template => "a RUN line rewrites it before it is read",
            Self::OnlyExpected => "a RUN line allows errors that are not announced",
            Self::FailedPass => "its pass failed",
            Self::SkippedRegions => "its dump leaves out the regions",
        })
    }
}

/// How the tools of a test read one file.
#[derive(Default)]
pub struct Reading {
    pub marker: Option<String>,
    pub verifies_diagnostics: bool,
    pub skips_verifier: bool,
    pub excuse: Option<Excuse>,
    /// A tool such as `mlir-opt` takes it, whatever its name.
    pub is_fed_to_opt: bool,
}

/// One program of a pipeline, without the wrappers before it.
struct Invocation<'a> {
    program: String,
    arguments: &'a [String],
    is_negated: bool,
}

impl<'a> Invocation<'a> {
    fn of(words: &'a [String]) -> Option<Self> {
        let is_wrapper = |word: &str| {
            matches!(word, "not" | "!" | "env" | "time")
                || word.starts_with('-')
                || word.contains('=')
        };
        let at = words.iter().position(|word| !is_wrapper(word))?;
        let name = words[at].rsplit(['/', '\\']).next()?.to_lowercase();
        Some(Self {
            program: name.trim_end_matches(".exe").to_owned(),
            arguments: &words[at + 1..],
            is_negated: words[..at].iter().any(|word| word == "not" || word == "!"),
        })
    }

    fn is_one_of(&self, programs: &[&str]) -> bool {
        programs.contains(&self.program.trim_start_matches('%'))
    }

    fn is_script(&self) -> bool {
        let program = self.program.trim_matches(['%', '{', '}']);
        INTERPRETERS.contains(&program) || SCRIPT_ENDINGS.iter().any(|it| program.ends_with(it))
    }

    fn may_rewrite(&self) -> bool {
        self.is_one_of(&REWRITERS) || self.is_script()
    }

    /// The value of `-name` or `--name`, which is empty without `=`. A driver may pass it on, as in
    /// `--Xcompiler,--name`.
    fn flag(&self, name: &str) -> Option<&'a str> {
        self.arguments.iter().find_map(|word| {
            let (before, after) = word.split_once(name)?;
            let value = after.strip_prefix('=').or(after.is_empty().then_some(""))?;
            (before.ends_with('-') && !matches!(value, "0" | "false")).then_some(value)
        })
    }
}

impl Reading {
    /// `names_file` tells whether a word of a command is the file.
    pub fn of(script: &Script, names_file: impl Fn(&str) -> bool) -> Self {
        let mut reading = Self {
            excuse: script.excuse,
            ..Self::default()
        };
        let (mut is_read, mut is_read_as_written, mut must_be_valid) = (false, false, false);
        for pipeline in &script.pipelines {
            let invocations = pipeline.iter().filter_map(|words| Invocation::of(words));
            let mut invocations = invocations.skip_while(|invocation| {
                invocation.is_one_of(&BYSTANDERS)
                    || !invocation.arguments.iter().any(|word| names_file(word))
            });
            let (mut is_rewritten, mut is_scripted) = (false, false);
            let tool = invocations.find(|invocation| {
                is_rewritten |= invocation.may_rewrite();
                is_scripted |= invocation.is_script();
                !invocation.may_rewrite() && !invocation.is_one_of(&COPIERS)
            });
            match tool {
                _ if is_scripted => reading.add_all(script),
                Some(tool) if tool.is_one_of(&BYSTANDERS) => continue,
                Some(tool) => {
                    must_be_valid |=
                        !tool.is_negated && !is_rewritten && tool.program.ends_with("opt");
                    reading.add(&tool);
                }
                // It goes to a temporary file, so any later command may be the reader.
                None if is_rewritten => reading.add_all(script),
                None => continue,
            }
            is_read = true;
            is_read_as_written |= !is_rewritten;
        }
        // One command may fail for another cause, but the one that must succeed reads the same text.
        reading
            .excuse
            .take_if(|it| must_be_valid && *it == Excuse::RunWithNot);
        if !is_read {
            reading.add_all(script);
            reading.marker.get_or_insert_with(|| DEFAULT_MARKER.into());
        } else if !is_read_as_written {
            reading.excuse.get_or_insert(Excuse::Template);
        }
        reading
    }

    fn add_all(&mut self, script: &Script) {
        let commands = script.pipelines.iter().flatten();
        let tools = commands.filter_map(|words| Invocation::of(words));
        let is_fed_to_opt = self.is_fed_to_opt;
        for tool in tools.filter(|tool| !tool.is_one_of(&BYSTANDERS) && !tool.is_one_of(&REWRITERS))
        {
            self.add(&tool);
        }
        self.is_fed_to_opt = is_fed_to_opt;
    }

    fn add(&mut self, tool: &Invocation<'_>) {
        // A substitution from lit's configuration may stand for any flags.
        let hides_flags = tool.program.starts_with('%');
        let marker = tool
            .flag("input-split-marker")
            .or(tool.flag("split-input-file"));
        match marker.or(hides_flags.then_some("")) {
            Some("" | "1" | "true") if self.marker.is_some() => {}
            Some("" | "1" | "true") => self.marker = Some(DEFAULT_MARKER.to_owned()),
            Some(marker) => self.marker = Some(marker.to_owned()),
            None => {}
        }
        self.verifies_diagnostics |= hides_flags
            || tool
                .flag("verify-diagnostics")
                .or(tool.flag("verify"))
                .is_some();
        self.is_fed_to_opt |= tool.program.ends_with("opt");
        if tool.is_negated {
            self.excuse.get_or_insert(Excuse::RunWithNot);
        }
        if tool.flag("verify-diagnostics") == Some("only-expected") {
            self.excuse.get_or_insert(Excuse::OnlyExpected);
        }
        self.skips_verifier |= tool.flag("disable-verifier-on-parsing").is_some();
    }
}
