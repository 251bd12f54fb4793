use mlir_dialects::Dialects;
use mlir_rewrite::{Pattern, Rewrite};

use crate::assert_edits;

#[track_caller]
fn rewrites(pattern: &str, replacement: &str, marked: &str) {
    let rewrite = Rewrite::new(Pattern::parse(pattern).unwrap(), replacement).unwrap();
    assert_edits(marked, |text| {
        mlir_edit::rewrite(text.as_bytes(), &rewrite, &Dialects::default()).unwrap()
    });
}

const OTHER: &str = "
// CHECK-LABEL: @other
// CHECK: llvm.mul
func.func @other() { return }";

#[test]
fn after_a_pass_every_line_of_the_function_and_its_callers_is_listed() {
    let text = "// RUN: mlir-opt %s --convert-to-llvm | FileCheck %s
// CHECK-LABEL: @f
// CHECK: ‹llvm.mul›
func.func @f(%a: i32) {
  // CHECK: ‹llvm.return›
  %b = «arith.muli|arith.addi» %a, %a : i32
  return
}
// CHECK-LABEL: @caller
// CHECK: ‹llvm.mul›
func.func @caller(%a: i32) {
  call @f(%a) : (i32) -> ()
  return
}";
    rewrites(
        "arith.muli $x, $y",
        "arith.addi $x, $y",
        &format!("{text}{OTHER}"),
    );
}

#[test]
fn with_no_pass_only_the_lines_that_may_match_the_change_are_listed() {
    let text = "// RUN: mlir-opt %s | FileCheck %s
// CHECK-LABEL: @f
// CHECK: arith.andi %{{.*}} : i32
// CHECK-NEXT: ‹%[[B:.*]] = arith.muli›
// CHECK-SAME: ‹{{.*}} :›
// CHECK-NOT: ‹addi›
// CHECK: return
func.func @f(%a: i32) {
  %z = arith.andi %a, %a : i32
  %b = «arith.muli|arith.addi» %a, %a : i32
  return
}";
    rewrites(
        "arith.muli $x, $y",
        "arith.addi $x, $y",
        &format!("{text}{OTHER}"),
    );
    let text = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: t.a\n%a = t.b\n%b = t.b\nt.a «%a, %b|%b, %a»";
    rewrites("t.a $x, $y", "t.a $y, $x", text);
}

#[test]
fn a_line_that_counts_lines_is_listed_when_one_goes() {
    let text = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: t.a\n// CHECK-NEXT: ‹{{.}}›\n// CHECK: t.c\nt.a\n«t.b\n|»t.c";
    rewrites("t.b", "", text);
    rewrites("t.b", "", "// expected-error @+2 {{‹wrong›}}\n«t.b\n|»t.c");
}

#[test]
fn a_rewrite_that_changes_nothing_lists_nothing() {
    rewrites(
        "t.a $$r",
        "t.a $$r",
        "// RUN: x-opt -pass %s | FileCheck %s\n// CHECK: t.a\nt.a",
    );
}
