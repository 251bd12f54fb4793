// RUN: mlir-opt -split-input-file -verify-diagnostics %s
// -----
// expected-note-re @below {{{{.*}}}}
func.func @f(%x: f32) {
  // expected-error-re @below {{{{.*}}}}
  %y = arith.addi %x, %x : i32 // Here.
  return
}
// -----
func.func @f() {
  // expected-note-re @below {{{{.*}}}}
  %two = arith.addi %one, %one : i32 // Here.
  // expected-error-re @below {{{{.*}}}}
  %one = arith.constant 1 : i64
  return
}
// -----
func.func @f(%x: f32) -> i32 {
  // expected-error-re @below {{{{.*}}}}
  return %x : f32 // Here.
}
// -----
func.func private @g() -> i32
func.func @f() {
  // expected-error-re @below {{{{.*}}}}
  // expected-note-re @below {{{{.*}}}}
  %r = call @g() : () -> f32 // Here.
  return
}
// -----
func.func @f(%x: f32, %z: i32, %c: i1) {
  // expected-error-re @below {{{{.*}}}}
  %r = scf.if %c -> i32 {
    // expected-note-re @below {{{{.*}}}}
    scf.yield %x : f32 // Here.
  } else {
    scf.yield %z : i32
  }
  return
}
// -----
func.func @f(%x: f32, %n: index) {
  // expected-error-re @below {{{{.*}}}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    scf.yield %n : index // Here.
  }
  return
}
// -----
func.func @f() {
  // expected-note-re @below {{{{.*}}}}
  %a = arith.constant 1 : i32
  // expected-error-re @below {{{{.*}}}}
  %a = arith.constant 1 : i32 // Here.
  return
}
// -----
// expected-note-re @below {{{{.*}}}}
func.func private @f()
// expected-error-re @below {{{{.*}}}}
func.func private @f() // Here.
// -----
func.func @f(%n: i32) {
  // expected-error-re @below {{{{.*}}}}
  %two = arith.addi %n,
    %one : i32 // Here.
  // expected-note-re @below {{{{.*}}}}
  %one = arith.constant 1 : i32
  return
}
// -----
%one = arith.constant 1 : i64
// expected-note-re @below {{{{.*}}}}
func.func @f() {
  // expected-error-re @below {{{{.*}}}}
  %two = arith.addi %one, %one : i64 // Here.
  return
}
