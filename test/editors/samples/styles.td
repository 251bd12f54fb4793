#ifndef STYLES
#define STYLES

class Binary<string mnemonic, list<Trait> traits = []> :
    Op<Toy, mnemonic, traits> {
  let arguments = (ins I32:$lhs,
                       I32:$rhs);
}

def AddOp : Binary<"add", [
    Pure, Commutative]> {
  let summary =
      "A sum";
  let description = [{
    Adds `two` numbers.

    ```mlir
    %c = arith.addi %a, %b : i32
    ```
  }];
}

let hasFolder = 1 in {
def SubOp
  : Binary<"sub", [
    Pure
  ]> {
  let summary = "A difference";
}
}

let hasFolder = 1 in {
  // Indented, this time.
  def MulOp : Binary<"mul">;
}

let hasFolder = 1 in
def DivOp : Binary<"div">;

#endif
