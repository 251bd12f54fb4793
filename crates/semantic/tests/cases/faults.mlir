// Each section has one fault, and the comment on its line gives the code and a part of the message.
func.func @f(%x: f32) {
  %y = arith.addi %x, %x : f32 // constraint: signless integers
  return
}
// -----
func.func @f(%x: i64) {
  %y = arith.extsi %x : i32 to i64 // type-mismatch: `%x` has the type `i64`, but is used as `i32`
  return
}
// -----
!row = vector<4 x f32>
func.func @f(%x: !row) {
  %y = arith.negf %x : vector<8xf32> // type-mismatch: `vector<4xf32>`
  return
}
// -----
func.func @f(%x: i32) {
  %y = arith.trunci %x : i32 to i64 // constraint: narrower
  return
}
// -----
func.func @f(%x: i32, %y: i64) {
  %z = "arith.addi"(%x, %y) : (i32, i64) -> i32 // type-mismatch: needs `i32` for `rhs`, found `i64`
  return
}
// -----
func.func @f(%x: i32) {
  %z = "arith.cmpi"(%x, %x) : (i32, i32) -> i1 // attribute: needs the attribute `predicate`
  return
}
// -----
func.func @f(%x: i32) {
  %z = "arith.cmpi"(%x, %x) <{predicat = 0}> : (i32, i32) -> i1 // attribute: did you mean `predicate`
  return
}
// -----
%m = memref.alloc() : memref<8xf33> // literal: there is no type `f33`
// -----
func.func @f() {
  call @undefined() : () -> () // undefined-symbol: `@undefined`
  return
}
// -----
func.func private @outer()
module {
  func.func @f() {
    call @outer() : () -> () // undefined-symbol: `@outer`
    return
  }
}
// -----
func.func @f(%x: f32) {
  call @later(%x) : (f32) -> () // type-mismatch: `@later` takes `i32` here, found `f32`
  return
}
func.func private @later(i32)
// -----
func.func private @g(i32)
func.func @f() {
  call @g() : () -> () // count: `@g` takes 1 value, found 0
  return
}
// -----
func.func private @g() -> i32
func.func @f() {
  call @g() : () -> () // count: `@g` gives 1 value, found 0
  return
}
// -----
func.func private @g() -> i32
func.func @f() {
  %g = constant @g : () -> i64 // type-mismatch: needs `() -> i32`
  return
}
// -----
func.func @f(%x: i32) -> i64 {
  return %x : i32 // type-mismatch: `i64` here, found `i32`
}
// -----
"func.func"() <{sym_name = "f", function_type = () -> i1}> ({
  "func.return"() : () -> () // count: 1 value, found 0
}) : () -> ()
// -----
"func.func"() <{sym_name = "f", function_type = (i1) -> ()}> ({
^entry(%x: i8): // type-mismatch: takes `i1` here, found `i8`
  "func.return"() : () -> ()
}) : () -> ()
// -----
func.func @f(%x: i32) {
  return %x, %x : i32 // count: expected 2 types
}
// -----
func.func @f(%x: i32) {
  cf.br ^next(%x : i32) // type-mismatch: `^next` takes `f32` here
^next(%y: f32):
  return
}
// -----
func.func @f() {
  cf.br ^next // count: `^next` takes 1 value, found 0
^next(%y: f32):
  return
}
// -----
func.func @f() {
^entry:
  cf.br ^entry // placement: the first block
}
// -----
func.func @f() {
  %one = arith.constant 1 : i32 // terminator: `arith.constant` is none
}
// -----
func.func @f() {
  func.return // terminator: must be the last
  func.return
}
// -----
func.func @f() {
  return
^lost: // terminator: this one is empty
}
// -----
module {
  func.return // placement: must stand in `func.func`
}
// -----
func.func @f() {
  %two = arith.addi %one, %one : i32 // dominance: used before it is defined
  %one = arith.constant 1 : i32
  return
}
// -----
func.func @f(%flag: i1) -> i32 {
  cf.cond_br %flag, ^left, ^join
^left:
  %one = arith.constant 1 : i32
  cf.br ^join
^join:
  return %one : i32 // dominance: not defined on every path
}
// -----
%one = arith.constant 1 : i32
func.func @f() -> i32 {
  return %one : i32 // dominance: `func.func`, which is isolated
}
// -----
func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 {
    scf.yield %i : index // type-mismatch: `f32` here, found `index`
  }
  return
}
// -----
func.func @f(%flag: i1) {
  %r = scf.if %flag { // count: gives 0 results
  }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %v = memref.load %m[%i] : memref<4x4xf32> // constraint: one index for each dimension
  return
}
// -----
func.func @f(%m: memref<4xf32>, %i: i32) {
  %v = affine.load %m[%i] : memref<4xf32> // type-mismatch: used as `index`
  return
}
// -----
%pair:2 = "t.pair"() : () -> (i1, i8)
"t.use"(%pair#1) : (i1) -> () // type-mismatch: `%pair#1` has the type `i8`
// -----
%pair:2 = "t.pair"() : () -> (i1, i8)
"t.use"(%pair#2) : (i1) -> () // count: `%pair` has only 2 results
// -----
%a = "t.make"() : () -> memref<4xf32, 1>
"t.use"(%a) : (memref<4xf32>) -> () // type-mismatch: `memref<4xf32, 1>`
// -----
func.func @f(%x: i32) {
  %y = arith.adi %x, %x : i32 // unknown-operation: did you mean `arith.addi`
  return
}
// -----
"t.use"() {first = #later} : () -> () // undefined-name: before it is defined
#later = 1
// -----
gpu.module @kernels {
  llvm.func @g()
  llvm.func @g() // duplicate-name: `@g`
}
// -----
func.func @declared(i32) // attribute: must be `private`
