// The faults that have no module in `src/diagnostics`, such as those that solving finds.
// Each section has one fault, and the comment on its line gives the code and a part of the message.
func.func @f(%x: i32, %y: i64) {
  %z = "arith.addi"(%x, %y) : (i32, i64) -> i32 // type-mismatch: needs `i32` for `rhs`, found `i64`
  return
}
// -----
%m = memref.alloc() : memref<8xf33> // literal: there is no type `f33`
// -----
func.func private @g() -> i32
func.func @f() {
  %g = constant @g : () -> i64 // type-mismatch: needs `() -> i32`
  return
}
// -----
"func.func"() <{sym_name = "f", function_type = () -> i1}> ({
  "func.return"() : () -> () // count: 1 value, found 0
}) : () -> ()
// -----
func.func @f(%x: i32) {
  return %x, %x : i32 // count: expected 2 types
}
// -----
func.func @f(%flag: i1) {
  %r = scf.if %flag { // count: gives 0 results
  }
  return
}
// -----
func.func @f(%m: memref<4xf32>, %i: i32) {
  %v = affine.load %m[%i] : memref<4xf32> // type-mismatch: used as `index`
  return
}
// -----
%pair:2 = "t.pair"() : () -> (i1, i8)
"t.use"(%pair#2) : (i1) -> () // count: `%pair` has only 2 results
// -----
%a = "t.make"() : () -> memref<4xf32, 1>
"t.use"(%a) : (memref<4xf32>) -> () // type-mismatch: `memref<4xf32, 1>`
// -----
"t.use"() {first = #later} : () -> () // undefined-name: before it is defined
#later = 1
// -----
gpu.module @kernels {
  llvm.func @g()
  llvm.func @g() // duplicate-name: `@g`
}
