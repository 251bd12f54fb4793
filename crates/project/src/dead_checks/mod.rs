//! FileCheck lines that check nothing, or that cannot hold. Nothing is run to find them.

mod operations;
mod patterns;
mod skipped;

use std::ops::Range;

use mlir_dialects::Dialects;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::lines::contains;
use crate::lit::{Directive, FileCheckCall, Script, comments, directive_in, may_hide_filecheck};

/// The comments of a test, sorted by whether a tool reads them.
struct Test<'t> {
    text: &'t [u8],
    calls: Vec<FileCheckCall>,
    /// The prefixes of all the calls.
    prefixes: Vec<String>,
    /// Whether there may be other calls or flags than those that the `RUN` lines show.
    is_opaque: bool,
    has_commands: bool,
    checks: Vec<Directive>,
    other_comments: Vec<Range<usize>>,
}

impl Test<'_> {
    fn is_read(&self, prefix: &str) -> bool {
        self.prefixes.iter().any(|it| it == prefix)
    }

    fn slice(&self, range: &Range<usize>) -> &str {
        str::from_utf8(&self.text[range.clone()]).unwrap_or_default()
    }
}

/// Only a run of the test could make one certain, since lit's configuration may add flags.
fn warning(range: Range<usize>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::FileCheck, range, message).certain_if(false)
}

/// The faults in the FileCheck lines of a file.
pub fn dead_checks(text: &[u8], dialects: &Dialects) -> Vec<Diagnostic> {
    // Without a `RUN` line it is no test, or some other file says how it is read.
    if !contains(text, "RUN") {
        return Vec::new();
    }
    let script = Script::of(text);
    if script.excuse.is_some() {
        return Vec::new();
    }
    let calls = script.filecheck_calls();
    let mut prefixes = Vec::from_iter(calls.iter().flat_map(|it| it.prefixes.clone()));
    prefixes.sort();
    prefixes.dedup();
    let (mut checks, mut other_comments) = (Vec::new(), Vec::new());
    for comment in comments(text) {
        match directive_in(text, comment.clone(), &prefixes) {
            Some(directive) if directive.is_check() => checks.push(directive),
            Some(_) => {}
            None => other_comments.push(comment),
        }
    }
    let test = Test {
        text,
        calls,
        prefixes,
        is_opaque: may_hide_filecheck(&script),
        has_commands: !script.commands.is_empty(),
        checks,
        other_comments,
    };
    let mut faults = Vec::new();
    skipped::check(&test, &mut faults);
    patterns::check(&test, &mut faults);
    operations::check(&test, dialects, &mut faults);
    // Two calls may read one line.
    faults.sort_by_key(|fault| fault.range.start);
    faults.dedup_by_key(|fault| fault.range.start);
    faults
}
