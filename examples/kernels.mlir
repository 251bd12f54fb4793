// RUN: mlir-opt %s --canonicalize | FileCheck %s

#rows = affine_map<(i, j) -> (i)>
#cells = affine_map<(i, j) -> (i, j)>
!matrix = tensor<?x128xf32>

module @kernels attributes {demo.target = "cpu\09avx2"} {
  memref.global "private" constant @bias : memref<4xf32> = dense<[0.5, -1.25, 2.0e-3, 0.0]>

  // CHECK-LABEL: func.func @row_sums
  func.func @row_sums(%input: !matrix, %zeros: tensor<?xf32>) -> tensor<?xf32> {
    %sums = linalg.generic {indexing_maps = [#cells, #rows], iterator_types = ["parallel", "reduction"]}
        ins(%input : !matrix) outs(%zeros : tensor<?xf32>) {
    ^bb0(%cell: f32, %sum: f32):
      %exp = math.exp %cell : f32
      %next = arith.addf %sum, %exp fastmath<nnan, ninf> : f32
      linalg.yield %next : f32
    } -> tensor<?xf32>
    return %sums : tensor<?xf32>
  }

  func.func @count_above(%data: memref<?xi32, strided<[2]>>, %limit: i32) -> i64 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i64
    %size = memref.dim %data, %c0 : memref<?xi32, strided<[2]>>
    %count = scf.for %i = %c0 to %size step %c1 iter_args(%seen = %zero) -> (i64) {
      %item = memref.load %data[%i] : memref<?xi32, strided<[2]>>
      %above = arith.cmpi sgt, %item, %limit : i32
      %one = arith.extui %above : i1 to i64
      %more = arith.addi %seen, %one overflow<nuw> : i64
      scf.yield %more : i64
    }
    %same = arith.addi %count, %zero : i64
    return %same : i64 loc("count.py":12:4)
  }

  llvm.func @checked_double(%x: i32, %out: !llvm.ptr) -> i1 {
    %wide:2 = arith.addui_extended %x, %x : i32, i1
    llvm.cond_br %wide#1, ^done(%wide#1 : i1), ^store
  ^store:
    "llvm.store"(%wide#0, %out) <{alignment = 4 : i64}> : (i32, !llvm.ptr) -> ()
    llvm.br ^done(%wide#1 : i1)
  ^done(%overflowed: i1):
    llvm.return %overflowed : i1
  }
}
