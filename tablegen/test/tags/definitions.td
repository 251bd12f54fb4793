class Op<int n> : Base {
  //  ^ definition.class
  //              ^ reference.class
  Type type = Vector<n>;
  //   ^ definition.field
  //          ^ reference.class
}

multiclass Ops { def _a; }
//         ^ definition.macro

def AddOp;
//  ^ definition.constant

defm Int : Ops;
//   ^ definition.constant

deftype Byte = bits<8>;
//      ^ definition.type

defvar width = 8;
//     ^ definition.variable

defset list<Op> All = {}
//              ^ definition.variable
