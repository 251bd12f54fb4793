// Each section is valid. A comment gives the types of the results on its line.
!row = vector<4 x f32>
func.func @aliases(%x: !row) {
  %sum = arith.addf %x, %x : vector<4xf32> // vector<4xf32>
  %less = arith.cmpf olt, %x, %sum : !row // vector<4xi1>
  %low, %high = arith.mulsi_extended %less, %less : vector<4xi1> // vector<4xi1>; vector<4xi1>
  return
}
// -----
#same = affine_map<(d0) -> (d0)>
%m = "t.make"() : () -> memref<4xf32, #same, 0> // memref<4xf32>
"t.use"(%m) : (memref<4xf32>) -> ()
// -----
%flag = arith.constant true // i1
%wide = arith.constant 7 // i64
%real = arith.constant 0.5 // f64
%pair:2 = "t.pair"() : () -> (tuple<i1, index>, (i1) -> ()) // tuple<i1, index>; (i1) -> ()
// -----
func.func @loops(%n: index, %m: memref<?xf16>, %zero: f16) -> f16 {
  %total = scf.for %i = %n to %n step %n iter_args(%sum = %zero) -> f16 { // f16
    %cell = memref.load %m[%i] : memref<?xf16> // f16
    %next = arith.addf %sum, %cell : f16 // f16
    scf.yield %next : f16
  }
  return %total : f16
}
// -----
func.func @defined_below_but_run_first() -> i32 {
  cf.br ^define
^use:
  return %one : i32
^define:
  %one = arith.constant 1 : i32 // i32
  cf.br ^use
^never_run:
  return %one : i32
}
// -----
// A module's body is a graph, and an unknown operation's may be.
%two = arith.addi %one, %one : i32 // i32
%one = arith.constant 1 : i32 // i32
"t.graph"() ({
  %self = "t.loop"(%self) : (i1) -> i1 // i1
}) : () -> ()
// -----
func.func @ends_in_an_unknown_operation() {
  "t.stop"() : () -> ()
}
// -----
// With no body, nothing is defined.
func.func private @declared(%a: i32, %a: i32)
// -----
llvm.func @g()
gpu.module @kernels {
  llvm.func @g()
}
// -----
func.func @calls_itself(%x: i32) -> i32 {
  %self = constant @calls_itself : (i32) -> i32 // (i32) -> i32
  %y = call_indirect %self(%x) : (i32) -> i32 // i32
  %z = call @calls_itself(%y) : (i32) -> i32 // i32
  return %z : i32
}
// -----
func.func @casts(%m: memref<4xi32>) {
  %open = arith.index_cast %m : memref<4xi32> to memref<?xindex> // memref<?xindex>
  return
}
