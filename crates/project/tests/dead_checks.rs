//! The faults in FileCheck lines. In a text, `‹…›` marks the place of each warning.

use mlir_project::{Config, Project};
use mlir_source::Files;
use tree_sitter_mlir::{Code, Diagnostic, Severity};

const RUN: &str = "// RUN: opt %s | FileCheck %s\n";

fn faults(text: &str) -> Vec<Diagnostic> {
    let (project, _) = Project::load(Config::default(), Files::default());
    let findings = project.check_mlir(text.as_bytes()).findings.into_iter();
    let mut faults = Vec::from_iter(findings.map(|it| it.diagnostic));
    faults.retain(|it| it.code == Code::FileCheck);
    assert!(faults.iter().all(|it| it.severity == Severity::Warning));
    faults
}

#[track_caller]
fn assert_marked(marked: &str) {
    for marked in [
        marked.to_owned(),
        format!("\u{feff}{}", marked.replace('\n', "\r\n")),
    ] {
        let mut text = marked.replace(['‹', '›'], "");
        for fault in faults(&text).iter().rev() {
            text.insert(fault.range.end, '›');
            text.insert(fault.range.start, '‹');
        }
        assert_eq!(text, marked);
    }
}

#[test]
fn each_slip_has_a_fix() {
    let slips = [
        ("CHECK-NEXT t.a", "CHECK-NEXT: t.a"),
        ("CHECK }", "CHECK: }"),
        ("CHECK-SAME : i32", "CHECK-SAME: i32"),
        ("CHECK; t.a", "CHECK: t.a"),
        ("CHECK-EMPTY", "CHECK-EMPTY:"),
        ("CHECK NEXT: t.a", "CHECK-NEXT: t.a"),
        ("CHECK:NEXT t.a", "CHECK-NEXT: t.a"),
        ("CHECK: NOT: t.a", "CHECK-NOT: t.a"),
        ("CHECK_lABEL: @f", "CHECK-LABEL: @f"),
        ("CHECK-LABLE @f", "CHECK-LABEL: @f"),
        ("CHECK-NO: t.a", "CHECK-NOT: t.a"),
        ("CHECK-COUNT2: t.a", "CHECK-COUNT-2: t.a"),
        ("CHEKC-SAME: t.a", "CHECK-SAME: t.a"),
        ("CHECK{LITERAL}-SAME: [[1]]", "CHECK-SAME{LITERAL}: [[1]]"),
        ("CHECK-LITERAL: [[1]]", "CHECK{LITERAL}: [[1]]"),
        ("CHECK: t.a %[[SUM], 1", "CHECK: t.a %[[SUM]], 1"),
        ("CHECK: t.a {{.*} 1", "CHECK: t.a {{.*}} 1"),
        ("CHECK: t.a %[[SMU]]", "CHECK: t.a %[[SUM]]"),
        ("CHECK-NOT: arith.adi", "CHECK-NOT: arith.addi"),
        ("CHECK-NOT: pond.drian", "CHECK-NOT: pond.drain"),
    ];
    let test = |line: &str| format!("{RUN}// CHECK: %[[SUM:.+]] =\n// {line}\npond.drain\n");
    for (wrong, right) in slips {
        let mut text = test(wrong);
        let [fault] = &faults(&text)[..] else {
            panic!("{wrong}: {:?}", faults(&text));
        };
        let edit = &fault.fix.as_ref().expect(wrong).edits[0];
        text.replace_range(edit.range.clone(), &edit.text);
        assert_eq!(text, test(right));
        assert!(faults(&text).is_empty(), "{right}");
    }
}

#[test]
fn prose_and_lines_that_are_turned_off_are_no_fault() {
    assert_marked(
        "// RUN: opt %s | FileCheck %s --check-prefixes=CHECK,GPU
// REQUIRES: target={{x86.*}}
// TODO: opt --new %s | FileCheck %s --check-prefix=NEW
// NEW-LABEL: @f
// CHECK lines below name %a.
// CHECK-DAG directives are used since order varies
// Check: the loop goes
// check: t.a is lowered to a call.
// Checks: %a is unused
// GPU kernels only
// NOTE: CHECK-NEXT would be too strict
// COM: CHECK-NEXT return
// TODO-CHECK: t.b
// CHECK: t.a
// CHECK-NOT: pond.addf
// CHECK-NOT: arith.add
pond.addi
",
    );
}

#[test]
fn a_prefix_that_nothing_reads_is_told_once() {
    assert_marked("// RUN: opt %s\n// ‹CHECK-LABEL›: @f\n// CHECK: t.a\n");
    assert_marked(&format!(
        "{RUN}// CHECK: a\n// ‹OLD›: b\n// OLD-NEXT: c\n// ‹CHECK-DAG-SAME›: d\n"
    ));
    assert_marked("// ‹RUN› opt %s | FileCheck %s\n// CHECK: a\n");
}

#[test]
fn what_only_lit_knows_is_not_judged() {
    assert_marked("// CHECK: [[A]]\n// CHECK-NEXT b\n");
    assert_marked("// RUN: %check_test %s\n// CHECK: [[A]]\n");
    assert_marked("// RUN: opt %s | FileCheck %s %flags\n// CHECK: [[A]]\n// OTHER-NEXT: a\n");
    assert_marked(&format!("{RUN}// XFAIL: *\n// CHECK: [[A]]\n"));
}

#[test]
fn a_variable_needs_a_definition_under_each_call() {
    assert_marked(
        "// RUN: opt %s | FileCheck %s --check-prefixes=CHECK,ONE -DGIVEN=1 -D#%x,NUMBER=2
// RUN: opt %s | FileCheck %s --enable-var-scope -D GIVEN=2 -D#NUMBER=2
// ONE: [[FIRST:.+]]
// CHECK: [[GIVEN]] [[‹FIRST›]] [[$ALL:.+]] [[OWN:.+]] [[OWN]] [[#%#x,NEXT:add(NUMBER, ‹NONE›)]] [[@LINE+1]]
// CHECK-NOT: [[LATER]]
// CHECK: [[LATER:.+]] [[#NEXT+1]] [[#@LINE]]
// CHECK-LABEL: @f
// CHECK: [[$ALL]] [[‹OWN›]]
// CHECK{LITERAL}: [[1], [2]] {{
// CHECK: dense<‹[[›1], [2]]>
",
    );
}

#[test]
fn the_first_match_follows_nothing() {
    assert_marked(&format!(
        "{RUN}// CHECK-DAG: a\n// ‹CHECK-NEXT›: b\n// CHECK-SAME: c\n"
    ));
}

#[test]
fn broken_lines_cause_no_panic() {
    let scraps = [
        "CHECK",
        "-NEXT",
        "-",
        ":",
        " ",
        "[[",
        "]]",
        "{{",
        "}}",
        "#",
        "é",
        "A",
        "a.b",
        "\n// ",
        "{LITERAL}",
        "\\",
        ";",
    ];
    let mut count = 0;
    for mut rng in (0..2000).map(fastrand::Rng::with_seed) {
        let line = String::from_iter((0..12).map(|_| rng.choice(scraps).unwrap()));
        let text = format!("{RUN}// CHECK{line}");
        for fault in faults(&text) {
            let edits = fault.fix.iter().flat_map(|fix| &fix.edits);
            for range in edits.map(|it| &it.range).chain([&fault.range]) {
                assert!(text.get(range.clone()).is_some(), "{text}");
            }
            count += 1;
        }
    }
    assert!(count > 500);
}
