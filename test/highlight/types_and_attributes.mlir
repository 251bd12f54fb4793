!pair = tuple<index, !t.box<inner>>
// <- type.definition
//      ^ type.builtin
//            ^ type.builtin
//                   ^ type
//                          ^ type
#map = affine_map<(d)[s] -> (d floordiv 2 + s)>
// <- constant
//     ^ attribute.builtin
//                ^ punctuation.bracket
//                    ^ variable
//                             ^ keyword.operator
//                                      ^ number
//                                        ^ operator
#data = dense<[1.5, 2.0]> : tensor<?x2xf32>
//      ^ attribute.builtin
//                          ^ type.builtin
//                                 ^ number
//                                     ^ type.builtin
#list = [true, unit, 0.5, "a\0Ab", @s::@t]
//       ^ boolean
//             ^ constant.builtin
//                   ^ number.float
//                        ^ string
//                          ^ string.escape
//                                 ^ string.special.symbol
//                                   ^ punctuation.delimiter
#own = #t.mode<level = high>
//     ^ attribute
//             ^ property
//                     ^ constant
t.op : !pair loc(callsite(unknown at "a.py":1:2))
//     ^ type
//           ^ attribute.builtin
//               ^ attribute.builtin
//                        ^ constant.builtin
//                                ^ keyword
//                                   ^ string
{-# dialect_resources: {} #-}
// <- punctuation.special
//  ^ property
