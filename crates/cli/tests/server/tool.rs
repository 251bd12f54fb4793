//! The run of a compiler on save, with a shell script in its place.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::editor::{Editor, POND, SETTINGS, each, full_capabilities};

const NAME: &str = "a.mlir";
/// It refuses each line with `bad`, crashes at `t.crash`, hangs at `t.hang`, and at `t.wait` waits for a file.
const SCRIPT: &str = r#"#!/bin/sh
text=$(cat)
touch "$0.ran"
case $text in
  *t.crash*) kill -SEGV $$ ;;
  *t.hang*) exec sleep 60 ;;
  *t.wait*) while [ -e "$0" ] && [ ! -e "$0.go" ]; do sleep 0.05; done ;;
esac
printf '%s\n' "$text" | awk '/bad/ { print "<stdin>:" NR ":1: error: it is bad"; s = 1 } END { exit s }' >&2
"#;

/// The folder that holds the script, and the script's path.
fn script() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script"), SCRIPT).unwrap();
    // Another process writes the program, so that no other test's child inherits it while it is open.
    let mut install = Command::new("install");
    install.current_dir(&folder).args(["script", "opt"]);
    assert!(install.status().unwrap().success());
    let path = folder.path().join("opt").display().to_string();
    (folder, path)
}

fn editor(variable: &str, flags: &[&str]) -> Editor {
    let files = [
        (SETTINGS, "dialects = ['Pond.td']\nincludes = ['include']"),
        ("Pond.td", POND),
    ];
    Editor::launch_with_tool_variable(variable, flags, &files).greeted(full_capabilities())
}

fn after_save(editor: &mut Editor, text: &str) -> Value {
    editor.open(NAME, text);
    editor.save(NAME);
    editor.diagnostics(NAME)
}

#[test]
fn its_faults_join_ours_on_save_and_go_at_the_next_edit() {
    let (_folder, tool) = script();
    let mut editor = editor("outranked", &["--tool", &tool]);
    let found = after_save(
        &mut editor,
        "t.a\n// -----\nt.bad\n%bad = arith.constant 300 : i8\n",
    );
    assert_eq!(each(&found, "/code"), ["tool", "literal"]);
    assert_eq!(editor.places(NAME, &found)[0], "a.mlir:3:t.bad");
    assert_eq!(
        each(&editor.replace(NAME, "t.a", "t.b"), "/code"),
        ["literal"]
    );
}

#[test]
fn the_environment_names_it_and_opening_a_file_does_not_run_it() {
    let (folder, tool) = script();
    let mut editor = editor(&tool, &[]);
    assert_eq!(editor.open(NAME, "t.bad"), json!([]));
    editor.hover(NAME, "t.‸bad");
    assert!(!folder.path().join("opt.ran").exists());
    editor.save(NAME);
    assert_eq!(each(&editor.diagnostics(NAME), "/code"), ["tool"]);
}

#[test]
fn edits_are_answered_during_a_run_whose_result_is_then_dropped() {
    let (folder, tool) = script();
    let mut editor = editor(&tool, &[]);
    editor.open(NAME, "t.bad\nt.wait\n");
    editor.save(NAME);
    assert_eq!(
        editor.replace(NAME, "t.bad\nt.wait", "t.good\nt.bad"),
        json!([])
    );
    editor.save(NAME);
    fs::write(folder.path().join("opt.go"), "").unwrap();
    let found = editor.diagnostics(NAME);
    assert_eq!(editor.places(NAME, &found), ["a.mlir:2:t.bad"]);
}

#[test]
fn a_fault_that_gave_way_to_ours_shows_once_ours_is_gone() {
    let (_folder, tool) = script();
    let mut editor = editor(&tool, &[]);
    let text = "%x, %t = \"t.a\"() : () -> (f32, memref<f32>)\npond.pour %x onto %t[] : memref<f32> // bad\n";
    assert_eq!(each(&after_save(&mut editor, text), "/code"), ["format"]);
    editor.write_and_tell("Pond.td", &POND.replace("`into`", "`onto`"));
    editor.wait_for(|it| it["params"]["diagnostics"][0]["code"] == "tool");
}

#[test]
fn a_tool_that_gives_no_answer_is_reported() {
    let (_folder, tool) = script();
    let missing = format!("{tool}-missing");
    for (program, seconds, text, words) in [
        (&*tool, "60", "t.crash", "failed with signal"),
        (&tool, "1", "t.hang", "was stopped after 1 s"),
        (&missing, "60", "t.a", "cannot run"),
        ("build/opt", "60", "t.a", "absolute path"),
        ("./opt", "60", "t.a", "absolute path"),
    ] {
        let mut editor = editor(program, &["--tool-timeout", seconds]);
        let found = after_save(&mut editor, text);
        assert_eq!(each(&found, "/code"), ["unchecked"]);
        assert!(each(&found, "/message")[0].contains(words), "{found}");
    }
}
