!row = tensor<4xf32>
// <- definition.type
#zero = 0 : i32
// <- definition.constant
module @outer {
//     ^ definition.module
  memref.global "private" @table : memref<4xf32>
//                        ^ definition.variable
  llvm.func @external(i32) -> i32
//          ^ definition.function
  hw.module @adder(in %a: i1) {}
//          ^ definition.function
  gpu.module @kernels {}
//           ^ definition.module
  "func.func"() <{sym_name = "generic"}> ({}) : () -> ()
//                           ^ definition.symbol
  func.func @main(%r: !row) attributes {start = #zero} {
//          ^ definition.function
//                    ^ reference.type
//                                              ^ reference.constant
    call @main(%r) : (!row) -> ()
//       ^ reference.call
    %0 = llvm.call @external(%1) : (i32) -> i32
//                 ^ reference.call
    %t = memref.get_global @table : memref<4xf32>
//                         ^ reference.symbol
    gpu.launch_func @kernels::@sum
//                  ^ reference.symbol
//                            ^ reference.symbol
    t.op {callee = @main}
//                 ^ reference.symbol
  }
}
