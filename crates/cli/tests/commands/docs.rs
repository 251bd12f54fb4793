//! The docs' `console` blocks show what the command really prints.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;

use crate::{ROOT, Run};

/// Runs each `$ mlir-syntax …` of a page, and counts them. A line `…` ends the output that is shown.
fn replay(page: &str) -> usize {
    let page = fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
    let sessions = page.split("\n$ mlir-syntax ").skip(1);
    let replayed = sessions.inspect(|session| {
        let (arguments, shown) = session.split_once('\n').unwrap();
        let shown = shown.split("```").next().unwrap();
        let mut command = cargo_bin_cmd!("mlir-syntax");
        command.current_dir(ROOT).arg("--color=never");
        let run = Run::of(command.args(shlex::split(arguments).unwrap()));
        let printed = run.stdout + &run.stderr;
        match shown.split_once("\n…") {
            Some((start, _)) => assert!(printed.starts_with(start), "{arguments}\n{printed}"),
            None => assert_eq!(printed.trim_end(), shown.trim_end(), "{arguments}"),
        }
    });
    replayed.count()
}

#[test]
fn the_command_page_is_true() {
    assert!(replay("docs/command.md") > 0);
}

#[test]
fn the_dialects_page_is_true() {
    assert!(replay("docs/dialects.md") > 0);
}

#[test]
fn the_types_page_is_true() {
    assert!(replay("docs/types.md") > 0);
}

#[test]
#[ignore = "needs FileCheck"]
fn the_page_of_update_checks_is_true() {
    assert!(replay("docs/lit.md") > 0);
}

#[test]
fn the_chores_page_is_true() {
    assert!(replay("docs/chores.md") > 0);
}
