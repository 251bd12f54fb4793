// RUN: mlir-opt %s --cse --canonicalize | FileCheck %s

// CHECK-LABEL: func @scale
// CHECK: arith.addi
func.func @scale(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %same = arith.muli %x, %one : i32
  %twice = arith.addi %same, %same : i32
  return %twice : i32
}

func.func @main(%x: i32) -> i32 {
  %y = call @scale(%x) : (i32) -> i32
  return %y : i32
}
