//! The way from a pass log to a reproducer.

use serde_json::Value;

use crate::Run;

const LOG: &str = r#"// -----// IR Dump After First: first //----- //
#map = affine_map<(d0) -> (d0)>
module {
  func.func @helper() {
    t.old
    return
  }
  func.func @main() {
    call @helper() : () -> ()
    t.mapped {map = #map}
    return
  }
  func.func @other() {
    t.doomed
    return
  }
}

// -----// IR Dump After Renew: renew //----- //
func.func @helper() {
  t.new
  return
}

// -----// IR Dump After Idle: idle //----- //
func.func @other() {
  t.doomed
  return
}

in.mlir:2:3: warning: no error: only a warning
in.mlir:9:5: error: cannot lower this
    t.mapped {map = #map}
    ^
// -----// IR Dump After Lower Failed: lower{width=4   mode=it's} //----- //
func.func @main() {
  return
}

in.mlir:1:1: error: a pass inside failed
// -----// IR Dump After Outer Failed: outer //----- //
module {
  func.func @main() {
    return
  }
}
"#;

fn passes(log: &str, flags: &[&str]) -> Run {
    Run::with_input(&[&["passes", "-"], flags].concat(), log)
}

fn column(log: &str, flags: &[&str], key: &str) -> String {
    let run = passes(log, &[flags, &["--json"]].concat());
    let cell = |line| serde_json::from_str::<Value>(line).unwrap()[key].to_string();
    Vec::from_iter(run.stdout.lines().map(cell)).join(" ")
}

#[test]
fn filters_keep_the_numbers() {
    assert_eq!(column(LOG, &["--changed"], "number"), "2 4 5");
    assert_eq!(column(LOG, &["--function", "helper"], "number"), "2");
    assert_eq!(column(LOG, &["--pass", "IDL"], "number"), "3");
    passes(LOG, &["--function", "@other", "--changed"]).assert_fails(1, "None of the 5 dumps fits");
}

#[test]
fn an_error_stands_beside_its_pass() {
    let error = "in.mlir:9:5: error: cannot lower this";
    assert!(
        passes(LOG, &[])
            .stdout
            .contains(&format!("failed\n   {error}\n5"))
    );
    let dump = |title: &str| format!("// -----// IR Dump {title} //----- //\nmodule {{\n}}\n\n");
    let (failed, error) = (dump("After B Failed (b)"), "a:1:1: error: e\n");
    for (log, wanted) in [
        (format!("{error}{failed}"), "\"a:1:1: error: e\""),
        // With threads, a tool holds its errors back.
        (
            format!("{failed}{}{error}", dump("After B (b)")),
            "\"a:1:1: error: e\" null",
        ),
        (
            format!("{}Stack dump:\n", dump("Before B (b)")),
            "\"the tool crashed, and printed a stack dump\"",
        ),
    ] {
        assert_eq!(column(&log, &[], "error"), wanted);
    }
    let crash = format!(
        "{}opt: a.cpp:1: f(): Assertion `x' failed.\n",
        dump("After A (a)")
    );
    passes(&crash, &[]).assert_fails(0, "of no pass that it lists: opt: a.cpp:1");
}

#[test]
fn the_last_match_names_the_pass_that_removes_it() {
    let first_line = |pattern| {
        passes(LOG, &["--last", pattern])
            .stdout
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert!(first_line("t.old").starts_with("2 Renew (renew) on @helper, or any pass"));
    assert!(first_line("t.doomed").starts_with("5 Outer (outer) on module, or any pass"));
    assert!(first_line("func.return").ends_with("the last dump of it, still has it"));
    passes(LOG, &["--last", "t.absent"]).assert_fails(1, "No dump has a match");
}

#[test]
fn a_reproducer_has_the_last_state_of_all_that_it_needs() {
    let wanted = r"// RUN: mlir-opt --pass-pipeline='builtin.module(func.func(lower{width=4 mode=it'\''s}))' %s
#map = affine_map<(d0) -> (d0)>
module {
  func.func @helper() {
    t.new
    return
  }
  func.func @main() {
    call @helper() : () -> ()
    t.mapped {map = #map}
    return
  }
}
";
    assert_eq!(passes(LOG, &["--reproduce", "4"]).stdout, wanted);
    passes(LOG, &["--reproduce", "1"]).assert_fails(2, "does not show the IR before dump 1");
    passes(LOG, &["--reproduce", "5"]).assert_fails(2, "the pass of dump 4 had already failed");
    passes(LOG, &["--reproduce", "6"]).assert_fails(2, "there is no dump 6");
}

#[test]
fn without_a_dump_of_the_module_the_lone_functions_stand_in() {
    let dump =
        |title: &str, text: &str| format!("// -----// IR Dump After {title} //----- //\n{text}\n");
    let (callee, caller) = (
        "t.func @g() {\n  t.a\n}\n",
        "t.func @f() {\n  t.call @g\n}\n",
    );
    let log = [
        ("A (a)", caller),
        ("B (b)", caller),
        ("A (a)", callee),
        ("C Failed (c)", "module {\n}\n"),
    ];
    let log = String::from_iter(log.map(|(title, text)| dump(title, text)));
    for (number, wanted) in [
        ("2", format!("(t.func(b))' %s\n{caller}{callee}")),
        ("4", format!("(c)' %s\nmodule {{\n{caller}{callee}}}\n")),
    ] {
        let run = passes(&log, &["--reproduce", number]);
        assert_eq!(
            run.stdout,
            format!("// RUN: mlir-opt --pass-pipeline='builtin.module{wanted}")
        );
        run.assert_fails(0, "symbols may be missing");
    }
}

#[test]
fn no_diff_or_match_prints_a_large_constant() {
    let dump = |digit: &str| {
        let constant = format!("dense<\"0x{}\"> : tensor<50000xi8>", digit.repeat(100_000));
        format!(
            "// -----// IR Dump After P{digit} (p) //----- //\nmodule {{\n  %0 = arith.constant {constant}\n}}\n"
        )
    };
    let log = dump("1") + &dump("2");
    for run in [
        passes(&log, &["--diff", "2"]),
        passes(&log, &["--first", "arith.constant"]),
        Run::with_input(&["find", "--json", "arith.constant $value", "-"], &log),
    ] {
        assert!(
            run.stdout.len() < 1000 && run.stdout.contains("100004 bytes"),
            "{:.2000}",
            run.stdout
        );
    }
}
