// RUN: mlir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @twice
// CHECK: arith.addi
// CHECK-NOT arith.muli
func.func @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

// CHECK-LABEL: func @scale
// CHECK: arith.muli
func.func @scale(%x: i32, %bias: i32) -> i32 {
  %one = arith.constant 1 : i32
  %same = arith.muli %x, %one : i32
  %shifted = arith.subi %same, %bias : i32
  return %shifted : i32
}
