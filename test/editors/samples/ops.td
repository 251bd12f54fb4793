class Op<string mnemonic, int size = 4> {
  string name = mnemonic;
}
def AddOp : Op<"add"> {
  let name = "sum";
}
