#ifndef TOY_OPS
// <- keyword.directive
//      ^ constant.macro
#define TOY_OPS
// <- keyword.directive.define

include "mlir/IR/OpBase.td"
// <- keyword.import
//       ^ string.special.path

class ToyOp<string name, list<Trait> traits = []> : Op<name, size = 0x10> {
// <- keyword.type
//    ^ type
//          ^ type.builtin
//                 ^ variable.parameter
//                            ^ type
//                                                  ^ type
//                                                           ^ variable.parameter
//                                                                  ^ number
  field bit pure = true;
  // <- keyword.modifier
  //        ^ property
  //               ^ boolean
  string label = NAME # "\n";
  //             ^ variable.builtin
  //                  ^ operator
  //                    ^ string
  //                     ^ string.escape
}

def addOp : ToyOp<"add", [Pure]> {
// <- keyword
//  ^ constant
//                        ^ constant
  let arguments = (ins I32:$lhs, ?:$rhs);
  //  ^ property
  //               ^ function.call
  //                       ^ label
  //                             ^ constant.builtin
  let verifier = [{ }];
  //             ^ punctuation.special
}

foreach width = 1...4 in
// <- keyword.repeat
//      ^ variable
//                    ^ keyword.repeat
  if !future(width) then
  // <- keyword.conditional
  // ^ function.builtin
    assert width, "zero"; /* a /* nested */ remark */
    // <- keyword.debug
    //                                      ^ comment

deftype Byte = bits<8>;
//      ^ type.definition

#endif
// <- keyword.directive
