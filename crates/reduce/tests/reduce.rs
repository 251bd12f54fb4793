//! What is left of each kind of structure.

use crate::reduce_with;

/// Reduces `text` for as long as it has all of `words`.
#[track_caller]
fn assert_reduces(text: &str, words: &[&str], wanted: &str) {
    let reduced = reduce_with(text, 1, |text| words.iter().all(|it| text.contains(it)));
    assert_eq!(String::from_utf8(reduced.text).unwrap(), wanted);
}

const LOOP: &str = "\
// RUN: tool %s
// CHECK: nothing
#unused = affine_map<(d0) -> (d0)>
#place = loc(\"model.py\":3:1)
module @outer attributes {t.note} {
  func.func private @dead() {
    return
  }
  func.func @main(%n: index, %x: i32 {t.flag}) -> i32 {
    %c0 = arith.constant 0 : index loc(#place)
    %r:2 = scf.for %i = %c0 to %n step %n iter_args(%a = %x, %b = %x) -> (i32, i32) {
      %0 = arith.addi %a, %b : i32
      %1 = arith.divsi %0, %b {t.tag = 1} : i32 loc(#place)
      scf.yield %0, %1 : i32, i32
    }
    %0 = arith.muli %r#0, %r#1 : i32
    return %0 : i32
  }
}
";

#[test]
fn one_operation_leaves_its_loop_and_all_else() {
    assert_reduces(
        LOOP,
        &["arith.divsi"],
        "// RUN: tool %s\nfunc.func @main(%arg0: i32, %b: i32) {\n  %0 = arith.divsi %arg0, %b : i32\n  return\n}\n",
    );
}

#[test]
fn a_loop_that_must_stay_loses_what_it_carries() {
    let reduced = reduce_with(LOOP, 1, |text| {
        text.contains("scf.for") && text.contains("divsi")
    });
    let text = String::from_utf8(reduced.text).unwrap();
    assert!(
        text.contains("scf.for") && !text.contains("iter_args"),
        "{text}"
    );
}

#[test]
fn a_result_stays_in_use_for_a_compiler_that_drops_dead_code() {
    let is_returned = |text: &str| {
        let line = text.lines().find(|it| it.contains("arith.divsi"));
        let name = line.and_then(|it| it.split_whitespace().next());
        name.is_some_and(|name| {
            text.lines()
                .skip_while(|it| !it.contains("divsi"))
                .skip(1)
                .any(|it| it.contains(name))
        })
    };
    let text = String::from_utf8(reduce_with(LOOP, 1, is_returned).text).unwrap();
    assert!(
        text.ends_with(" : i32\n  return %0 : i32\n}\n") && text.lines().count() == 5,
        "{text}"
    );
}

#[test]
fn the_generic_form_gets_new_parameters_too() {
    assert_reduces(
        r#""func.func"() <{arg_attrs = [{t.a}], function_type = (i1) -> f32, sym_name = "f"}> ({
^bb0(%x: i1):
  %0 = "t.first"(%x) : (i1) -> i8
  %1 = "t.culprit"(%0) : (i8) -> f32
  "func.return"(%1) : (f32) -> ()
}) : () -> ()
"#,
        &["\"func.func\"", "\"t.culprit\"(%", "-> f32\n"],
        r#""func.func"() <{function_type = (i8) -> (), sym_name = "f"}> ({
^entry(%arg0: i8):
  %0 = "t.culprit"(%arg0) : (i8) -> f32
  "func.return"() : () -> ()
}) : () -> ()
"#,
    );
}

#[test]
fn branches_and_blocks_go() {
    let text = "\
func.func @f(%c: i1, %x: i32) {
  t.first
  cf.cond_br %c, ^a(%x : i32), ^b
^a(%y: i32):
  t.second %y
  cf.br ^b
^b:
  return
}
";
    let wanted = "func.func @f(%x: i32) {\n  t.first\n  t.second %x\n  return\n}\n";
    assert_reduces(text, &["t.first", "t.second"], wanted);
}

#[test]
fn a_callee_becomes_a_declaration() {
    let text = "\
func.func @g(%a: i32, %b: i32) -> i32 {
  return %a : i32
}
func.func @f(%x: i32) -> i32 {
  %0 = call @g(%x, %x) : (i32, i32) -> i32
  return %0 : i32
}
";
    let wanted = "func.func private @g()\nfunc.func @f() {\n  call @g() : () -> ()\n  return\n}\n";
    assert_reduces(text, &["call @g", "@f"], wanted);
}

#[test]
fn unknown_types_are_no_obstacle() {
    let text = "t.kernel @k(%a: !t.v) {\n  %b = t.one %a\n  %c = t.two %b\n  %d = t.culprit %c\n  %e = t.three %d\n  t.end %e\n}\n";
    assert_reduces(
        text,
        &["t.culprit"],
        "t.kernel @k(%a: !t.v) {\n  %d = t.culprit %a\n}\n",
    );
}

#[test]
fn constants_become_splats_and_resources_go() {
    let text = r#"t.use dense_resource<blob> : tensor<8xf32>, dense<[10, 20, 30, 40, 50, 60, 70, 80, 90]> : tensor<9xi8>
{-#
  dialect_resources: {builtin: {other: "0x04000000", blob: "0x040000000000003F00000000000000000000000000000000000000000000000000000000"}},
  external_resources: {mlir_reproducer: {pipeline: "cse", verify_each: true}}
#-}
"#;
    let reduced = reduce_with(text, 1, |text| {
        text.contains("t.use") && text.contains("cse")
    });
    let text = String::from_utf8(reduced.text).unwrap();
    assert!(
        text.starts_with("t.use dense<0.5> : tensor<8xf32>, dense<10> : tensor<9xi8>\n"),
        "{text}"
    );
    assert!(
        !text.contains("dialect_resources") && !text.contains("verify_each"),
        "{text}"
    );
}

#[test]
fn sections_are_reduced_one_by_one() {
    let text = "// RUN: opt --split-input-file %s\nt.a\n// -----\n%0 = t.b\nt.c\n// -----\n%0 = t.d\nt.e\n";
    assert_reduces(text, &["t.c"], "// RUN: opt --split-input-file %s\nt.c\n");
    assert_reduces(
        text,
        &["t.c\n// -----", "t.e"],
        "// RUN: opt --split-input-file %s\nt.c\n// -----\nt.e\n",
    );
}

#[test]
fn an_input_with_an_error_keeps_it() {
    let text = "func.func @f(%x: f32) {\n  t.a\n  %0 = arith.addi %x, %x : f32\n  return\n}\n";
    assert_reduces(text, &["addi"], &text.replace("  t.a\n", ""));
    assert_reduces("t.a\nt.b ((\nt.c\n", &["t.b (("], "t.b ((\n");
}

#[test]
fn line_endings_make_no_difference() {
    let reduce = |text: &str| {
        String::from_utf8(reduce_with(text, 1, |it| it.contains("divsi")).text).unwrap()
    };
    assert_eq!(
        reduce(&LOOP.replace('\n', "\r\n")),
        reduce(LOOP).replace('\n', "\r\n")
    );
}

#[test]
fn deep_nesting_costs_no_runs() {
    let (open, close) = ("scf.if %c {\n".repeat(60), "}\n".repeat(60));
    let text =
        format!("func.func @f(%c: i1) {{\n{open}%0 = arith.andi %c, %c : i1\n{close}return\n}}\n");
    let after = reduce_with(&text, 1, |text| text.contains("andi")).after;
    assert!(after.operations == 3 && after.runs < 12, "{after:?}");
}

#[test]
fn no_operation_is_invented() {
    let text = "\
func.func private @g(%x: i8) -> i32 {
  %0 = arith.addi %x, %x : i8
  %1 = arith.extsi %0 : i8 to i32
  t.use %1
  return %1 : i32
}
func.func @f(%x: i8) {
  %0 = call @g(%x) : (i8) -> i32
  return
}
";
    let reduced = reduce_with(text, 1, |text| {
        assert!(!text.contains("cast"), "{text}");
        text.contains("t.use %") && text.contains("call @g(%x)")
    });
    assert_eq!(reduced.after.operations, 7);
}
