//! `reduce`, with small shell scripts for compilers.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::{Folder, Run};

const INPUT: &str = "t.a\nt.other\nt.b\nt.culprit\nt.c\n";

fn folder(script: &str) -> Folder {
    let script = format!("#!/bin/sh\n{script}\n");
    let folder = Folder::with(&[
        ("in.mlir", INPUT.as_bytes()),
        ("tool", script.as_bytes()),
        ("tmp/.keep", b""),
    ]);
    fs::set_permissions(folder.path("tool"), fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

fn reduce(script: &str, arguments: &[&str]) -> Run {
    folder(script).run(&[&["reduce", "in.mlir"], arguments].concat())
}

const COMMAND: &[&str] = &["--", "sh", "tool", "{}"];

#[test]
fn only_the_same_failure_counts() {
    let script = r#"line=$(grep -n culprit "$1") && { echo "$1:${line%%:*}:1: error: bad" >&2; exit 1; }
        grep -q other "$1" && { echo "$1:1:1: error: worse" >&2; exit 1; }; exit 0"#;
    let run = reduce(script, COMMAND);
    assert_eq!((run.status, &*run.stdout), (0, "t.culprit\n"));
    assert!(
        run.stderr
            .starts_with("Keeping this failure: exit status 1, with: error: bad\n"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_signal_a_hang_a_pattern_or_a_test_names_the_failure() {
    for (action, flags) in [
        ("kill -SEGV $$", COMMAND),
        ("sleep 60", &["--timeout", "1", "--", "sh", "tool", "{}"]),
        (
            "echo found it",
            &["--grep", "^fou.d", "--", "sh", "tool", "{}"],
        ),
    ] {
        let run = reduce(
            &format!("if grep -q culprit \"$1\"; then {action}; fi"),
            flags,
        );
        assert_eq!(
            (run.status, &*run.stdout),
            (0, "t.culprit\n"),
            "{}",
            run.stderr
        );
    }
    let folder = folder("grep -q culprit in.mlir");
    let run = folder.run(&["reduce", "in.mlir", "--test", "tool", "-o", "out.mlir"]);
    assert_eq!((run.status, &*run.stdout), (0, ""));
    assert_eq!(
        fs::read_to_string(folder.path("out.mlir")).unwrap(),
        "t.culprit\n"
    );
    assert_eq!(fs::read_to_string(folder.path("in.mlir")).unwrap(), INPUT);
}

#[test]
fn a_command_that_is_no_test_gets_a_clear_message() {
    reduce("exit 0", COMMAND).assert_fails(2, "does not fail on the input");
    reduce("exit 3", COMMAND).assert_fails(2, "an empty file gives the same result");
    reduce("exit 3", &["--", "sh", "tool", "in.mlir"]).assert_fails(2, "has no `{}`");
    reduce("", &["--", "./absent", "{}"]).assert_fails(2, "cannot run `./absent`");
    reduce("exit 3", &["--test", "tool"]).assert_fails(2, "must end with status 0");
    reduce("", &["--grep", "x", "--", "sh", "tool", "{}"])
        .assert_fails(2, "prints nothing that matches");
    reduce("[ -e once ] || { touch once; exit 1; }", COMMAND)
        .assert_fails(2, "fails only sometimes");
    reduce("", &["--test", "tool", "-o", "./in.mlir"]).assert_fails(2, "is the input");
}

#[test]
fn an_interrupt_leaves_the_best_so_far_and_nothing_else() {
    // It hangs, in a process of its own, on a candidate that has the culprit and lacks `t.b`.
    let folder = folder(
        r#"grep -q culprit "$1" || exit 0
        grep -q t.b "$1" && exit 1
        touch "$TMPDIR/litter"; sleep 60 & echo $! >pid.new; mv pid.new pid; wait"#,
    );
    let mut command = Command::new(env!("CARGO_BIN_EXE_mlir-syntax"));
    command
        .current_dir(folder.path(""))
        .env("TMPDIR", folder.path("tmp"));
    command
        .args(["reduce", "in.mlir", "--jobs", "1", "--timeout", "100"])
        .args(COMMAND);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !folder.path("pid").exists() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    let shell = |script: String| Command::new("sh").args(["-c", &script]).output().unwrap();
    shell(format!("kill -INT {}", child.id()));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let best = String::from_utf8(output.stdout).unwrap();
    assert!(
        best.contains("t.b\nt.culprit") && best.len() < INPUT.len(),
        "{best}"
    );
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 1);
    // A process that has been killed may take a moment to go, and nobody may be left to reap it.
    let pid = fs::read_to_string(folder.path("pid")).unwrap();
    let is_alive = || {
        let state = fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
        state.is_ok_and(|it| !it.contains(") Z"))
    };
    let waits = (0..500)
        .take_while(|_| is_alive())
        .map(|_| sleep(Duration::from_millis(10)));
    assert!(waits.count() < 500);
}
