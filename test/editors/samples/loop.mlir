// RUN: mlir-opt %s | FileCheck %s
// CHECK-LABEL: @sum
// expected-error @+9 {{unknown}}
// TODO: unroll
func.func @sum(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %pair:2 = "t.pair"() {
    label = "a\0A",
    on = true
  } : () -> (f32, f32)
  %total = scf.for %i = %c0 to %n step %n
    iter_args(%acc = %x) -> f32 {
    %next = arith.addf %acc, %pair#0 : f32
    scf.yield %next : f32
  }
  cf.br ^exit(%total : f32)
^exit(%out: f32):
  t.log %out
  return %out : f32
}
// -----
t.switch
case 1 {
  t.first
}
default {
  t.rest
}
llvm.func @other(%p: !llvm.ptr, %q: i1) {
  scf.if %q {
    t.use %p
  } else {
    t.skip
  }
  llvm.return
}
