use std::fs;

use crate::{Folder, Run};

const UNTIDY: &[u8] = b"module {\n%a=t.a\n}\n";
const TIDY: &str = "module {\n  %a = t.a\n}\n";

#[test]
fn it_writes_only_what_changes() {
    let folder = Folder::with(&[("a.mlir", UNTIDY), ("b.mlir", TIDY.as_bytes())]);
    let modified = || {
        fs::metadata(folder.path("b.mlir"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    let check = folder.run(&["fmt", "--check", "."]);
    assert_eq!((check.status, &*check.stdout), (1, "./a.mlir\n"));
    let diff = folder.run(&["fmt", "--diff", "a.mlir"]);
    assert_eq!(
        diff.stdout,
        "--- a.mlir\n+++ a.mlir\n@@ -1,3 +1,3 @@\n module {\n-%a=t.a\n+  %a = t.a\n }\n"
    );
    assert_eq!(fs::read(folder.path("a.mlir")).unwrap(), UNTIDY);

    assert_eq!(folder.run(&["fmt", "."]).status, 0);
    assert_eq!(fs::read_to_string(folder.path("a.mlir")).unwrap(), TIDY);
    assert_eq!(modified(), before);
    assert_eq!(folder.run(&["fmt", "--check", "."]).status, 0);
}

#[test]
fn it_obeys_the_project() {
    let settings = b"excludes = [\"old\"]\n[format]\nindent-width = 4\n";
    let folder = Folder::with(&[
        ("mlir-syntax.toml", settings),
        ("a.mlir", UNTIDY),
        ("old/b.mlir", UNTIDY),
    ]);
    assert_eq!(folder.run(&["fmt", "."]).status, 0);
    assert_eq!(
        folder.run(&["fmt", "--force-exclude", "old/b.mlir"]).status,
        0
    );
    assert_eq!(
        fs::read(folder.path("a.mlir")).unwrap(),
        b"module {\n    %a = t.a\n}\n"
    );
    assert_eq!(fs::read(folder.path("old/b.mlir")).unwrap(), UNTIDY);
}

#[test]
fn a_syntax_error_is_reported_unless_its_test_expects_it() {
    let broken = "%a=t.a\n// expected-error @+1 {{x}}\n%b=arith.addi %a %a:i32\n";
    let run = Run::with_input(&["fmt", "-"], broken);
    run.assert_fails(1, "expected `,`");
    assert_eq!(run.stdout, broken.replace("%a=", "%a = "));
    let test = format!("// RUN: mlir-opt %s -verify-diagnostics\n{broken}");
    assert_eq!(Run::with_input(&["fmt", "-"], &test).status, 0);
}

#[test]
fn the_other_parts_of_a_split_file_test_stay() {
    let test = "// RUN: split-file %s %t\n//--- a.py\nif x:\n    f(a,b)\n//--- b.mlir\n%a=t.a\n";
    assert_eq!(
        Run::with_input(&["fmt", "-"], test).stdout,
        test.replace("%a=", "%a = ")
    );
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
fn a_folders_tablegen_is_formatted_only_on_request() {
    let folder = Folder::with(&[("a.td", b"def  A;\n"), ("b.td", b"def  B;\n")]);
    assert_eq!(folder.run(&["fmt", "--check", "."]).status, 0);
    assert_eq!(folder.run(&["fmt", "a.td"]).status, 0);
    assert_eq!(read(&folder, "a.td"), "def A;\n");
    fs::write(folder.path("mlir-syntax.toml"), "format.tablegen = true").unwrap();
    assert_eq!(folder.run(&["fmt", "--check", "."]).stdout, "./b.td\n");
    fs::write(folder.path("b.td"), "def B : ;\n").unwrap();
    folder.run(&["fmt", "b.td"]).assert_fails(1, "syntax error");
}

fn git(folder: &Folder, line: &str) {
    let mut command = std::process::Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@localhost"]);
    let command = command.args(line.split(' ')).current_dir(folder.path(""));
    assert!(command.output().unwrap().status.success(), "{line}");
}

fn repository(files: &[(&str, &[u8])]) -> Folder {
    let folder = Folder::with(files);
    for line in ["init", "add --all", "commit --message=First"] {
        git(&folder, line);
    }
    folder
}

#[test]
fn only_changed_lines_are_formatted() {
    let folder = repository(&[
        ("a.mlir", b"%a=t.a\n%b=t.b\n"),
        (
            "b.td",
            b"def  B {\n     let b = [1,\n              2];\n}\n",
        ),
        ("c.td", b"def  C;\n"),
        (".gitignore", b"built.td\n"),
    ]);
    git(&folder, "mv c.td moved.td");
    for (name, text) in [
        ("a.mlir", "%a=t.a\r\n%c=t.c\r\n%b=t.b\r\n"),
        (
            "b.td",
            "def  B {\n     let b = [1,\n              2,3];\n}\n",
        ),
        ("new.td", "def  N;"),
        ("built.td", "def  G;"),
    ] {
        fs::write(folder.path(name), text).unwrap();
    }
    let listed = folder.run(&["fmt", "--check", "--changed"]);
    assert_eq!(listed.stdout, "./a.mlir\n./b.td\n./new.td\n");
    assert_eq!(folder.run(&["fmt", "--changed", "a.mlir"]).status, 0);
    assert_eq!(read(&folder, "a.mlir"), "%a=t.a\r\n%c = t.c\r\n%b=t.b\r\n");

    git(&folder, "commit --all --message=Second");
    assert_eq!(folder.run(&["fmt", "--changed", "HEAD~", "."]).status, 0);
    let expected = "def  B {\n     let b = [1,\n              2, 3];\n}\n";
    assert_eq!(read(&folder, "b.td"), expected);
    assert_eq!(read(&folder, "moved.td"), "def  C;\n");
    assert_eq!(folder.run(&["fmt", "--check", "--changed=HEAD~"]).status, 0);
    (folder.run(&["fmt", "--changed", "lost"])).assert_fails(2, "no revision `lost`");
    git(&folder, "branch a.mlir");
    (folder.run(&["fmt", "--changed", "a.mlir"])).assert_fails(2, "both a path and a revision");
}

#[test]
fn a_repository_names_no_program_to_run() {
    let folder = repository(&[
        ("a.td", b"def A;\n"),
        (".gitattributes", b"* diff=own filter=own\n"),
    ]);
    let settings = "[core]\nfsmonitor = touch ran\n[diff]\nexternal = touch ran\n\
        [diff \"own\"]\ntextconv = touch ran\n\
        [filter \"own\"]\nclean = touch ran\nsmudge = touch ran\n";
    fs::write(folder.path(".git/config"), settings).unwrap();
    fs::write(folder.path("a.td"), "def  B;\n").unwrap();
    assert_eq!(folder.run(&["fmt", "--changed"]).status, 0);
    assert_eq!(read(&folder, "a.td"), "def B;\n");
    assert!(!folder.path("ran").exists());
}
