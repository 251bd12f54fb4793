module @m attributes {a.b} {
// <- keyword
//     ^ string.special.symbol
//        ^ keyword
//                    ^ property
  func.func private @f(%a: i32, %x: f32) -> i32 {
  // <- keyword.function
//          ^ keyword.modifier
//                     ^ variable.parameter
//                         ^ type.builtin
//                                       ^ operator
    %0 = arith.addi %a, %a overflow<nsw> : i32
//  ^ variable
//     ^ operator
//       ^ function.call
//                  ^ variable.parameter
//                    ^ punctuation.delimiter
//                         ^ keyword
//                                  ^ constant.builtin
    %1 = arith.cmpi slt, %0, %a : i32
//                  ^ keyword.operator
//                       ^ variable
    %2 = arith.truncf %x downward : f32 to f16
//                       ^ constant.builtin
//                                      ^ keyword
    %r:2 = "t.pair"(%0)[^next] <{k = 1}> : (i32) -> (i1, i1)
//  ^ variable
//         ^ function.call
//                 ^ punctuation.bracket
//                      ^ label
//                               ^ property
  ^next(%b: i1):
  // <- label
//      ^ variable.parameter
    scf.for %i = %0 to %a step %r#1 {
//  ^ function.call
//          ^ variable.parameter
//                  ^ keyword
//                        ^ keyword
//                             ^ variable
//                               ^ number
      t.use %i, %b [kind = fast]
//          ^ variable.parameter
//              ^ variable.parameter
//                  ^ property
//                         ^ constant
    }
  }
  func.func @g() {
    %a = t.make
//  ^ variable
    t.use %a
//        ^ variable
  }
}
