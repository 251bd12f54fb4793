//! The files under `cases`, with no dialect loaded.

use std::io::Write;
use std::process::{Command, Stdio};

use mlir_dialects::Dialects;
use mlir_semantic::{Model, Options, Ty, verify};
use tree_sitter_mlir::Document;

const FAULTS: &str = include_str!("cases/faults.mlir");
const VALID: &str = include_str!("cases/valid.mlir");

fn sections(file: &str) -> impl Iterator<Item = &str> {
    file.split("// -----\n")
}

fn comment_at(text: &str, offset: usize) -> &str {
    let line = text[offset..].lines().next().unwrap();
    line.split_once(" // ").map_or("", |halves| halves.1)
}

#[test]
fn each_fault_is_found_on_its_line_and_nowhere_else() {
    let dialects = Dialects::default();
    for text in sections(FAULTS) {
        let faults = verify(text.as_bytes(), &dialects, &Options::default());
        assert!(!faults.is_empty(), "{text}");
        for fault in faults {
            let expected = comment_at(text, fault.range.start).split_once(": ");
            let is_expected = expected.is_some_and(|(code, part)| {
                fault.code.name() == code && fault.message.contains(part)
            });
            assert!(is_expected, "{text}\n{fault:?}");
        }
    }
}

#[test]
fn valid_text_has_no_fault_however_it_is_saved() {
    let dialects = Dialects::default();
    for text in sections(VALID) {
        for text in [
            text.to_owned(),
            text.replace('\n', "\r\n"),
            text.trim_end().replace("  ", "\t"),
        ] {
            assert_eq!(
                verify(text.as_bytes(), &dialects, &Options::default()),
                [],
                "{text}"
            );
        }
    }
}

#[test]
fn each_result_has_its_type() {
    let dialects = Dialects::default();
    for text in sections(VALID) {
        let document = Document::parse(text).unwrap();
        for op in Model::of(&document, &dialects).operations() {
            let types: Vec<_> = op
                .results()
                .map(|it| it.ty().map_or("?", Ty::text))
                .collect();
            assert_eq!(
                types.join("; "),
                comment_at(text, op.range().start),
                "{text}"
            );
        }
    }
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn mlir_opt_gives_the_same_verdicts() {
    for (file, is_valid) in [(FAULTS, false), (VALID, true)] {
        for text in sections(file) {
            let mut command = Command::new("mlir-opt-22");
            command.arg("--allow-unregistered-dialect");
            let mut child = command
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            child
                .stdin
                .take()
                .unwrap()
                .write_all(text.as_bytes())
                .unwrap();
            assert_eq!(child.wait().unwrap().success(), is_valid, "{text}");
        }
    }
}
