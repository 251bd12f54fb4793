//! Tests that mark each fault in the text itself, with a comment on the line below it:
//!
//! ```text
//! %y = arith.negf %x : f32
//! //              ^^ error[undefined-name]: is not defined
//! ```
//!
//! The text must have those faults and no other. If the variable `MLIR_OPT` names an `mlir-opt`, that
//! must reject the text exactly where an error is marked, unless it uses the tests' own dialect, `reef`.

use std::io::Write;
use std::ops::Range;
use std::process::Command;

use mlir_dialects::Dialects;
use tree_sitter_mlir::{Diagnostic, Document, Severity};

use crate::{Options, verify};

struct Mark<'a> {
    range: Range<usize>,
    /// As in `error[count]`.
    heading: &'a str,
    /// A part of the message.
    words: &'a str,
}

pub fn assert_faults(text: &str) {
    let (marks, faults) = (marks(text), faults(text));
    assert_eq!(faults.len(), marks.len(), "{faults:#?}");
    for (fault, mark) in faults.iter().zip(&marks) {
        let severity = match fault.severity {
            Severity::Error => "error",
            _ => "warning",
        };
        let found = &text[fault.range.clone()];
        assert_eq!(fault.range, mark.range, "it is at `{found}`: {fault:?}");
        assert_eq!(format!("{severity}[{}]", fault.code), mark.heading);
        assert!(fault.message.contains(mark.words), "{}", fault.message);
    }
    if let Some(is_accepted) = mlir_opt_accepts(text) {
        let has_error = marks.iter().any(|it| it.heading.starts_with("error"));
        assert_eq!(is_accepted, !has_error, "mlir-opt disagrees");
    }
}

/// As [`assert_faults`] for a text with one fault, whose fix must write `replacement` and leave none.
pub fn assert_fix(text: &str, replacement: &str) {
    assert_faults(text);
    let edits = faults(text).remove(0).fix.expect("it has a fix").edits;
    assert_eq!(edits[0].text, replacement);
    let mut document = Document::read(text).unwrap();
    document.edit(&edits).unwrap();
    assert_eq!(faults(str::from_utf8(document.source()).unwrap()), []);
}

fn faults(text: &str) -> Vec<Diagnostic> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reef");
    let mut dialects = Dialects::new([folder]);
    dialects.load(format!("{folder}/Reef.td")).unwrap();
    (dialects.load_overlay(format!("{folder}/reef.toml"))).unwrap();
    verify(text.as_bytes(), &dialects, &Options::default())
}

fn marks(text: &str) -> Vec<Mark<'_>> {
    let (mut marks, mut line_start, mut marked_line_start) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("//")
            && let Some((carets, said)) = line.split_once("^ ")
        {
            let first = carets.trim_end_matches('^').len();
            let (heading, words) = said.trim_end().split_once(": ").unwrap();
            marks.push(Mark {
                range: marked_line_start + first..marked_line_start + carets.len() + 1,
                heading,
                words,
            });
        } else {
            marked_line_start = line_start;
        }
        line_start += line.len();
    }
    marks
}

fn mlir_opt_accepts(text: &str) -> Option<bool> {
    if text.contains("reef.") {
        return None;
    }
    let mut command = Command::new(std::env::var_os("MLIR_OPT")?);
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    command.arg("--allow-unregistered-dialect").arg(file.path());
    Some(command.output().unwrap().status.success())
}
