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
