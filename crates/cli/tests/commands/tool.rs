//! `check --tool`, with a shell script in place of a compiler.
#![cfg(unix)]

use assert_cmd::Command;

use crate::guesses::faults;
use crate::{Folder, Run};

/// It refuses each `t.bad`, quoting its line as MLIR does, crashes at `t.crash` and hangs at `t.hang`.
const TOOL: &str = r#"#!/bin/sh
text=$(cat)
echo '<stdin>:1:1: error: expected remark "late" was not produced' >&2
case $text in *t.crash*) kill -SEGV $$ ;; *t.hang*) exec sleep 60 ;; *t.bad*) ;; *) exit 0 ;; esac
printf '%s\n' "$text" | awk '/t.bad/ { print "<stdin>:" NR ":1: error: it is bad\n" $0 "\n^" }' >&2
exit 1
"#;

fn check(text: &str, flags: &[&str]) -> Run {
    let folder = Folder::with(&[("a.mlir", text.as_bytes()), ("script", TOOL.as_bytes())]);
    // Another process writes the program, so that no other test's child inherits it while it is open.
    let mut install = Command::new("install");
    install
        .current_dir(&folder.0)
        .args(["script", "opt"])
        .assert()
        .success();
    folder.run(&[&["check", "--json", "a.mlir"], flags].concat())
}

#[test]
fn its_faults_join_ours_at_their_places_and_none_comes_twice() {
    let text = "t.bad // a: error: no\n// -----\n%a = arith.constant 300 : i8\nt.bad\n// -----\nt.bad %lost : i1\n";
    let run = check(text, &["--tool", "./opt"]);
    assert_eq!(
        faults(&run),
        [
            "1 error tool",
            "3 error literal",
            "4 error tool",
            "6 error undefined-name"
        ]
    );
}

#[test]
fn a_fault_that_a_test_announces_is_expected() {
    let text = "// RUN: opt %s -verify-diagnostics\n// expected-error@+1 {{it is}}\nt.bad\n";
    let run = check(text, &["--tool", "./opt"]);
    assert_eq!((run.status, &*run.stdout), (0, ""));
    assert!(run.stderr.contains("1 expected fault"), "{}", run.stderr);
}

#[test]
fn a_crash_or_a_hang_is_said_and_the_rest_goes_on() {
    let run = check(
        "t.crash\n// -----\nt.hang\n// -----\nt.bad\n",
        &["--tool", "./opt", "--tool-timeout", "3"],
    );
    assert_eq!(
        faults(&run),
        ["1 warning unchecked", "2 warning unchecked", "5 error tool"]
    );
    assert!(run.stdout.contains("SIGSEGV") && run.stdout.contains("stopped after 3 s"));
}

#[test]
fn a_missing_tool_is_said_and_the_rest_goes_on() {
    let run = check("%a = arith.constant 300 : i8\n", &["--tool", "./lost"]);
    run.assert_fails(2, "cannot run ./lost");
    assert_eq!(faults(&run), ["1 error literal"]);
}

#[test]
fn no_file_of_a_project_can_name_it() {
    let folder = Folder::with(&[("a.mlir", b""), ("mlir-syntax.toml", b"tool = './opt'")]);
    folder
        .run(&["check", "."])
        .assert_fails(2, "unknown key `tool`");
}

#[test]
fn init_points_one_out_and_does_not_write_it_down() {
    let folder = Folder::with(&[("build/CMakeCache.txt", b""), ("build/bin/pond-opt", b"")]);
    let said = folder.run(&["init"]).stdout;
    assert!(
        said.contains("check --tool ") && said.contains("build/bin/pond-opt"),
        "{said}"
    );
    let settings = std::fs::read_to_string(folder.path("mlir-syntax.toml")).unwrap();
    assert!(!settings.contains("pond-opt"));
}
