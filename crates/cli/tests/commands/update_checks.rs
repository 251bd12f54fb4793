//! `update-checks`. The tests that are ignored need `FileCheck` on `PATH`.

use std::fs;

use crate::{Folder, Run};

const RUN: &str = "// RUN: cat %S/out | FileCheck %s\n";

/// The test afterwards, which a second update must leave as it is, and what the first said.
fn updated(test: &str, output: &str, flags: &[&str]) -> (String, Run) {
    let folder = Folder::with(&[("a b$.mlir", test.as_bytes()), ("out", output.as_bytes())]);
    let arguments = [&["update-checks", "a b$.mlir", "--in-place"], flags].concat();
    let (run, read) = (folder.run(&arguments), || {
        fs::read_to_string(folder.path("a b$.mlir")).unwrap()
    });
    let text = read();
    folder.run(&arguments);
    assert_eq!(read(), text);
    (text, run)
}

/// In `lines`, a `-` starts each line that goes and a `+` each that comes.
#[track_caller]
fn assert_updates(lines: &str, output: &str) -> Run {
    let side = |dropped: char| {
        let kept = lines.lines().filter(|line| !line.starts_with(dropped));
        RUN.to_owned()
            + &String::from_iter(
                kept.map(|line| line.trim_start_matches(['+', '-']).to_owned() + "\n"),
            )
    };
    let (text, run) = updated(&side('+'), output, &["--run"]);
    assert_eq!(text, side('-'), "{}", run.stderr);
    let (text, _) = updated(&side('+').replace('\n', "\r\n"), output, &["--from", "out"]);
    assert_eq!(text, side('-').replace('\n', "\r\n"));
    run
}

#[test]
fn without_filecheck_it_says_so() {
    let (text, run) = updated(
        RUN,
        "t.a",
        &["--from", "out", "--filecheck", "no-such-program"],
    );
    run.assert_fails(2, "name it with --filecheck");
    assert_eq!(text, RUN);
}

#[test]
fn check_runs_no_command() {
    let folder = Folder::with(&[(
        "a.mlir",
        b"// RUN: touch %S/ran | FileCheck %s\n// CHECK t.a\n",
    )]);
    folder
        .run(&["check", "a.mlir"])
        .assert_fails(0, "warning[filecheck]");
    assert!(!folder.path("ran").exists());
}

#[test]
#[ignore = "needs FileCheck"]
fn new_checks_have_the_names_of_the_source() {
    assert_updates(
        r#"// Prose stays.
+// CHECK-DAG: #[[$MAP:.+]] = affine_map<(d0) -> (d0)>
+// CHECK-LABEL: func.func @f(
+// CHECK-SAME:      %[[X:[^:]+]]: i32{{.*}}) {
+// CHECK-NEXT:    %[[SUM:.+]] = t.add %[[X]] {m = #[[$MAP]], v = {{\[\[}}1]], s = "RUN{{:}}"}
+// CHECK-NEXT:    %[[SPLIT:[^:]+]]:2 = t.split %[[SUM]]
+// CHECK-NEXT:    %{{.+}} = t.use %[[SPLIT]]#1
+// CHECK-NEXT:  }
func.func @f(%x: i32) {
  %sum = t.add %x
}"#,
        r#"#map = affine_map<(d0) -> (d0)>
#loc1 = loc("a":1:1)
module {
  func.func @f(%arg0: i32 loc("a":1:2)) {
    %0 = t.add %arg0 {m = #map, v = [[1]], s = "RUN:"} loc(#loc1)
    %1:2 = t.split %0 // note
    %2 = t.use %1#1
  } loc(#loc1)
}
"#,
    );
}

#[test]
#[ignore = "needs FileCheck"]
fn only_the_function_that_fails_gets_new_checks() {
    let run = assert_updates(
        "// CHECK: #[[OLD:.*]] = #t.a<1>
+// CHECK-DAG: #[[$B:.+]] = #t.b<2>
//  CHECK-LABEL: @kept
//  CHECK:   t.a
func.func @kept() {
  t.a
}
// CHECK-LABEL: func @changed
+// CHECK-SAME:      () {
+// CHECK-NEXT:    t.b #[[OLD]], #[[$B]]
+// CHECK-NEXT:  }
func.func @changed() {
  // Why.
-  // CHECK-NOT: t.b
  t.a
}
-// CHECK-LABEL: @kep
func.func @kep() {
}
// CHECK-LABEL: @kept_too
func.func @kept_too() {
}
// CHECK-LABEL: @last
func.func @last() {
}",
        "#a = #t.a<1>\n#b = #t.b<2>\nfunc.func @kept() {\n  t.a\n}\nfunc.func @changed() {\n  t.b #a, #b\n}\nfunc.func @kept_too() {\n}\nfunc.func @last() {\n}\n",
    );
    run.assert_fails(0, "the output has what this line forbids");
    run.assert_fails(0, "the output has no function of this name");
}

#[test]
#[ignore = "needs FileCheck"]
fn a_test_that_passes_gets_missing_checks_on_request() {
    let code = "func.func @f() {\n  t.a\n}\nfunc.func @g() {\n  t.a\n}\n";
    let test = format!("{RUN}// CHECK-LABEL: @f\n{code}");
    let (text, run) = updated(&test, code, &["--run"]);
    assert_eq!(text, test);
    run.assert_fails(0, "no checks for @g");
    let checks =
        "// CHECK-LABEL: func.func @g() {\n// CHECK-NEXT:    t.a\n// CHECK-NEXT:  }\nfunc.func @g";
    assert_eq!(
        updated(&test, code, &["--run", "--add-missing"]).0,
        test.replace("func.func @g", checks)
    );
}

#[test]
#[ignore = "needs FileCheck"]
fn new_checks_do_not_hide_that_a_forbidden_function_is_there() {
    let code = "func.func @f() {\n  t.a\n}\nfunc.func @dead() {\n  t.a\n}\n";
    let test = format!("{RUN}// CHECK-LABEL: @f\n// CHECK-NOT: @dead\n{code}");
    let (text, run) = updated(&test, code, &["--run"]);
    run.assert_fails(0, "the output has what this line forbids");
    assert!(!text.contains("CHECK-NOT"), "{text}");
}

#[test]
#[ignore = "needs FileCheck"]
fn a_shared_line_that_fails_is_replaced_for_each_command() {
    let code = "func.func @f() {\n  t.a\n}\n";
    let commands = "// RUN: cat %S/out | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: sed s/t.a/t.b/ %S/out > %t
// RUN: bin/FileCheck-99 %s --check-prefixes=CHECK,TWO --input-file %t
// CHECK-LABEL: @f() {\n";
    let test = format!("{commands}// CHECK: t.a\n{code}");
    let (text, _) = updated(&test, code, &["--run"]);
    assert!(
        text.contains("ONE-NEXT:    t.a") && text.contains("TWO-NEXT:    t.b"),
        "{text}"
    );
    updated(&test, code, &["--from", "out"])
        .1
        .assert_fails(2, "--prefix");
}

#[test]
#[ignore = "needs FileCheck"]
fn a_test_stays_as_it_is_without_a_usable_output() {
    let test = format!("{RUN}// CHECK: t.a\nt.a\n");
    let failing = test.replace("cat", "false");
    let forbidding = test.replace("%s", "%s --implicit-check-not=t.b");
    for (test, output, message) in [
        (&test, "", "no operation"),
        (&test, "a.mlir:1:1: error: wrong (", "not MLIR"),
        (&failing, "t.b", "failed before FileCheck"),
        (&forbidding, "t.a\nt.b\n", "excluded string"),
    ] {
        let (text, run) = updated(test, output, &["--run"]);
        assert_eq!(&text, test);
        run.assert_fails(1, message);
    }
}

#[test]
#[ignore = "needs FileCheck"]
fn a_test_that_only_lit_can_run_is_passed_over() {
    let test = format!("{RUN}// CHECK: t.a\n");
    for (test, reason) in [
        (format!("{test}// XFAIL: *\n"), "marked XFAIL"),
        (test.replace("cat", "%opt"), "`%opt`"),
    ] {
        let (text, run) = updated(&test, "t.b", &["--run"]);
        assert_eq!(text, test);
        run.assert_fails(2, reason);
    }
}

#[test]
#[ignore = "needs FileCheck"]
fn functions_may_come_go_and_move() {
    let function =
        |name: usize, body: usize| format!("func.func @f{name}(%a: i1) {{\n  t.op{body} %a\n}}\n");
    let code = String::from_iter((0..12).map(|name| function(name, 0)));
    let (test, _) = updated(&format!("{RUN}{code}"), &code, &["--run"]);
    for mut rng in (0..12).map(fastrand::Rng::with_seed) {
        let mut names = Vec::from_iter((0..14).filter(|_| rng.u8(..5) > 0));
        let moved = names.remove(rng.usize(..names.len()));
        names.insert(rng.usize(..=names.len()), moved);
        let output = String::from_iter(names.iter().map(|&name| function(name, rng.usize(..2))));
        let (text, run) = updated(&test, &output, &["--run"]);
        assert_eq!(run.status, 0, "{}", run.stderr);
        let lines = text
            .split_inclusive('\n')
            .filter(|line| !line.starts_with("//"));
        assert_eq!(String::from_iter(lines), code);
        assert_eq!(text.matches("CHECK-LABEL").count(), names.len(), "{text}");
    }
}
