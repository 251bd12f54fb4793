//! find, rewrite, migrate, passes, diff and extract.

use std::fs;

use crate::{Folder, Run};

const SUM: &str =
    "func.func @f(%a: i32) -> i32 {\n  %b = arith.addi %a, %a : i32\n  return %b : i32\n}\n";

#[test]
fn find_prints_lines_counts_or_json() {
    let two = format!("{SUM}// -----\n{SUM}");
    let folder = Folder::with(&[("a.mlir", two.as_bytes()), ("b.mlir", b"t.a")]);
    let find = |more: &[&str]| folder.run(&[&["find", "arith.addi $x, $x"], more].concat());
    let line = "  %b = arith.addi %a, %a : i32\n";
    assert_eq!(
        find(&["."]).stdout,
        format!("./a.mlir:2:{line}./a.mlir:7:{line}")
    );
    assert_eq!(find(&[".", "--count"]).stdout, "./a.mlir:2\n");
    assert_eq!(find(&["a.mlir", "--count"]).stdout, "2\n");
    assert_eq!(
        find(&["a.mlir", "--json"]).stdout.lines().next().unwrap(),
        r#"{"file":"a.mlir","start":33,"end":61,"line":2,"column":3,"name":"arith.addi","holes":{"x":"%a"}}"#
    );
    assert_eq!(
        [find(&["."]).status, find(&[".", "--type", "f32"]).status],
        [0, 1]
    );
    folder
        .run(&["find", "a.b (c.d", "."])
        .assert_fails(2, "<pattern>:1:5");
}

#[test]
fn rewrite_and_migrate_write_only_on_request() {
    let test = format!(
        "// RUN: opt | FileCheck %s --check-prefix=X\n// X: arith.addi\n// CHECK: arith.addi\n{SUM}"
    );
    for (arguments, wanted) in [
        (
            ["rewrite", "arith.addi $x, $_", "$x"],
            test.replace("  %b = arith.addi %a, %a : i32\n  return %b", "  return %a"),
        ),
        (
            ["migrate", "arith.addi", "arith.ori"],
            test.replace("X: arith.addi", "X: arith.ori")
                .replace("addi %", "ori %"),
        ),
    ] {
        let folder = Folder::with(&[("a.mlir", test.as_bytes())]);
        let shown = folder.run(&[&arguments[..], &["a.mlir"]].concat());
        assert!(
            shown.stdout.contains("\n-  %b = arith.addi"),
            "{}",
            shown.stdout
        );
        assert_eq!(fs::read_to_string(folder.path("a.mlir")).unwrap(), test);
        assert_eq!(
            folder
                .run(&[&arguments[..], &["a.mlir", "--in-place"]].concat())
                .status,
            0
        );
        assert_eq!(fs::read_to_string(folder.path("a.mlir")).unwrap(), wanted);
    }
    Run::with_input(
        &["rewrite", "arith.addi $x, $y", "arith.addf $x, $y", "-"],
        SUM,
    )
    .assert_fails(1, "would add a fault");
}

#[test]
fn rename_follows_a_symbol_into_its_own_sections_checks() {
    let section = |name: &str| {
        format!(
            "// CHECK-LABEL: func {name}(\n// CHECK-NOT: @ff\n// About @f.\nfunc.func private {name}()\n"
        )
    };
    let text = |first: &str| format!("{}// -----\n{}", section(first), section("@f"));
    assert_eq!(
        Run::with_input(&["rename", "-", "@f", "g", "--line", "4"], &text("@f")).stdout,
        text("@g")
    );
}

fn log(moment: &str) -> String {
    let function = |name: &str, body: &str| format!("func.func @{name}() {{\n{body}  return\n}}\n");
    let module = |f: &str| {
        let inner = function("f", f) + &function("g", "");
        format!(
            "module {{\n{}}}\n",
            String::from_iter(inner.lines().map(|line| format!("  {line}\n")))
        )
    };
    let dumps = [
        ("A (a)", module("  %0 = t.old\n")),
        ("B (b)", function("f", "  %x = t.old\n")),
        ("B (b)", function("g", "")),
        ("C (c)", function("f", "  %x = t.old\n  t.new %x\n")),
        ("D (d)", module("  %0 = t.old\n  t.new %0\n")),
    ];
    dumps
        .map(|(pass, text)| format!("// -----// IR Dump {moment} {pass} //----- //\n{text}\n"))
        .concat()
}

#[test]
fn a_function_is_compared_with_its_own_last_state() {
    let passes =
        |moment, more: &[&str]| Run::with_input(&[&["passes", "-"], more].concat(), &log(moment));
    assert_eq!(
        passes("After", &[]).stdout,
        "1  after   A (a)  module  6 ops  -\n2  after   B (b)  @f      3 ops  same\n\
         3  after   B (b)  @g      2 ops  same\n4  after   C (c)  @f      4 ops  changed\n\
         5  after   D (d)  module  7 ops  same\n"
    );
    let change = " func.func @f() {\n   %x = t.old\n+  t.new %x\n   return\n }\n";
    assert!(passes("After", &["--diff", "4"]).stdout.ends_with(change));
    assert_eq!(passes("After", &["--diff", "5"]).stdout, "");
    assert_eq!(
        passes("After", &["--show", "3"]).stdout,
        "func.func @g() {\n  return\n}\n"
    );
    assert!(
        passes("After", &["--first", "t.new (t.old)"])
            .stdout
            .starts_with(
                "4 C (c) on @f, or any pass that the log leaves out between dumps 2 and 4\n"
            )
    );
    assert_eq!(passes("After", &["--first", "t.never"]).status, 1);
    passes("After", &["--show", "6"]).assert_fails(2, "from 1 to 5");

    // What a dump before a pass shows is the work of the pass before that.
    assert!(passes("Before", &["--diff", "2"]).stdout.ends_with(change));
    assert!(
        passes("Before", &["--first", "t.new"])
            .stdout
            .starts_with("2 B (b) on @f, ")
    );
}

#[test]
fn diff_tells_by_its_status_unless_git_drives_it() {
    let (renamed, changed) = (
        SUM.replace("%b", "%0"),
        SUM.replace("  return", "  t.a\n  return"),
    );
    let folder = Folder::with(&[
        ("a", SUM.as_bytes()),
        ("b", renamed.as_bytes()),
        ("c", changed.as_bytes()),
    ]);
    let same = folder.run(&["diff", "a", "b"]);
    assert_eq!((same.status, &*same.stdout), (0, ""));
    let different = folder.run(&["diff", "b", "c"]);
    assert_eq!(different.status, 1);
    assert!(
        different.stdout.contains("%a : i32\n+  t.a\n   return %b"),
        "{}",
        different.stdout
    );
    let driven = folder.run(&["diff", "x.mlir", "b", "0", "0", "c", "0", "0"]);
    assert_eq!(
        (driven.status, driven.stdout.lines().next()),
        (0, Some("--- x.mlir"))
    );
}

#[test]
fn extract_takes_what_is_needed_and_no_more() {
    // A line that starts with `-` is not needed.
    let marked = "\
!cell = i8
!row = tensor<1x!cell>
-#unused = 1
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k() kernel { gpu.return }
-    gpu.func @other() kernel { gpu.return }
  }
-  func.func private @unused()
  func.func @f() {
    // Stays.
    %w = arith.constant dense_resource<w> : !row
    t.launch @kernels::@k
    call @g() : () -> ()
    return
  }
  func.func private @g()
}
{-#
  dialect_resources: {
    builtin: {
-      v: \"0x0100000001\",
      w: \"0x0100000002\"
    }
  }
#-}
";
    let needed = String::from_iter(
        marked
            .split_inclusive('\n')
            .filter(|line| !line.starts_with('-')),
    );
    let text = marked.replace("\n-", "\n");
    assert_eq!(
        Run::with_input(&["extract", "-", "@f"], &text).stdout,
        needed
    );
    Run::with_input(&["extract", "-", "@h"], &text).assert_fails(2, "does not define `@h`");
}
