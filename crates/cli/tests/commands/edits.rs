//! What the commands that edit have in common: their files, their diffs and their statuses.

use std::fs;
use std::process::{Command, Stdio};

use crate::{Folder, Run};

#[test]
fn drop_rest_goes_ahead_where_a_match_would_be_skipped() {
    let arguments = ["rewrite", "t.a", "", "-"];
    Run::with_input(&arguments, "t.a { t.b }\n").assert_fails(1, "its regions would be lost");
    let run = Run::with_input(
        &[&arguments[..], &["--drop-rest"]].concat(),
        "t.a { t.b }\n",
    );
    assert_eq!(
        (run.status, run.stdout.lines().last()),
        (0, Some("-t.a { t.b }"))
    );
}

#[cfg(unix)]
#[test]
fn a_file_is_edited_once_however_it_is_reached() {
    let folder = Folder::with(&[("a.mlir", b"%a = t.a\n%b = t.a\nt.b %a, %b\n")]);
    std::os::unix::fs::symlink("a.mlir", folder.path("z.mlir")).unwrap();
    let run = folder.run(&[
        "rewrite",
        "t.b $x, $y",
        "t.b $y, $x",
        "--in-place",
        ".",
        "a.mlir",
    ]);
    assert_eq!(run.stderr, "Changed 1 operation in 1 file\n");
    assert!(
        fs::read_to_string(folder.path("a.mlir"))
            .unwrap()
            .ends_with("%b, %a\n")
    );
}

#[test]
fn a_diff_names_its_file_as_git_and_patch_want_it() {
    let folder = Folder::with(&[("d/a b.mlir", b" t.a\n"), ("d/c.mlir", b" t.a\n")]);
    let absolute = folder.path("d");
    for path in [".", "./d/../d", absolute.to_str().unwrap()] {
        let diff = folder.run(&["fmt", "--diff", path]).stdout;
        let names = Vec::from_iter(diff.lines().filter(|line| line.starts_with("---")));
        assert_eq!(names, ["--- d/a b.mlir\t", "--- d/c.mlir"]);
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_fault() {
    let folder = Folder::with(&[("a.mlir", b" t.a %x\n")]);
    for arguments in [["check", "--json"], ["fmt", "--check"], ["fmt", "--diff"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlir-syntax"));
        command.args(arguments).arg(folder.path("a.mlir"));
        let status = command
            .stdout(writer)
            .stderr(Stdio::null())
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(1), "{arguments:?}");
    }
}

#[test]
fn diff_takes_whatever_git_gives_a_driver() {
    let folder = Folder::with(&[("-x.mlir", b"t.a\n"), ("old", b"t.b\n")]);
    let as_driver =
        |arguments: &[&str]| Run::of(folder.command(arguments).env("GIT_DIFF_PATH_COUNTER", "1"));
    let run = as_driver(&[
        "diff", "-x.mlir", "old", "0", "100644", "-x.mlir", "0", "100644",
    ]);
    assert_eq!((run.status, run.stdout.lines().last()), (0, Some("+t.a")));
    let run = as_driver(&["diff", "-x.mlir"]);
    assert_eq!((run.status, &*run.stdout), (0, "* Unmerged path -x.mlir\n"));
    folder.run(&["diff", "old"]).assert_fails(2, "two files");
}
