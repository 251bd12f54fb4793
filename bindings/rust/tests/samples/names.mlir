// Every kind of name, in each of the places where it may stand.
!cell = f32
!row = memref<8x!cell>
#step = affine_map<(i) -> (i)>
#start = 0 : index

module @library {
  memref.global "private" @table : !row
  func.func private @log(!cell)
  "func.func"() <{function_type = () -> (), sym_name = "quiet", sym_visibility = "private"}> ({}) : () -> ()

  func.func @sum(%row: !row, %n: index, %flag: i1) -> !cell {
    %zero = arith.constant #start
    %one = arith.constant 1 : index
    %seed = arith.constant 0.0 : !cell
    %both:2 = scf.for %i = %zero to %n step %one iter_args(%acc = %seed, %count = %zero) -> (f32, index) {
      %x = memref.load %row[%i] : !row
      %next = arith.addf %acc, %x : f32
      scf.yield %next, %count : f32, index
    }
    %picked = scf.if %flag -> f32 {
      %x = arith.negf %both#0 : f32
      scf.yield %x : f32
    } else {
      %x = arith.addf %both#0, %seed : f32
      scf.yield %x : f32
    }
    %last = scf.while (%w = %both#1) : (index) -> index {
      scf.condition(%flag) %w : index
    } do {
    ^body(%again: index):
      scf.yield %again : index
    }
    scf.parallel (%p, %q) = (%zero, %zero) to (%n, %last) step (%one, %one) {
      %where = affine.apply #step(%n)
      memref.store %picked, %row[%p] : !row
    }
    %table = memref.get_global @table : !row
    linalg.map ins(%table : !row) outs(%row : !row) (%in: f32, %out: f32) {
      linalg.yield %in : f32
    }
    cf.br ^first
  ^second(%result: f32):
    func.call @log(%later) : (f32) -> ()
    call @quiet() : () -> ()
    return %result : f32
  ^first:
    %later = arith.mulf %picked, %picked : f32
    cf.br ^second(%later : f32)
  }

  llvm.func @twice(%n: i32) -> i32 {
    %x = llvm.call @twice(%n) : (i32) -> i32
    llvm.return %x : i32
  }
}
"t.refer"() {target = @library::@sum} : () -> ()
