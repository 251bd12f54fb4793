include "mlir/IR/OpBase.td"

def Pond_Dialect : Dialect {
  let name = "pond";
}

def Pond_LoadOp : Op<Pond_Dialect, "load", [AttrSizedOperandSegments]> {
  let summary = "Reads one cell of a tank";
  let description = [{
    Where the mask is false, the result is the fallback. Without one, it is undefined.
  }];
  let arguments = (ins AnyMemRef:$tank, Variadic<Index>:$indices,
                       Optional<I1>:$mask, Optional<F32>:$fallback);
  let results = (outs F32:$level);
  let assemblyFormat = [{
    $tank `[` $indices `]` oilist(`if` $mask | `else` $fallback)
    attr-dict `:` type($tank) `->` type($level)
  }];
}

def Pond_PourOp : Op<Pond_Dialect, "pour"> {
  let summary = "Adds to one cell of a tank";
  let arguments = (ins AnyMemRef:$tank, Variadic<Index>:$indices, F32:$amount);
  let assemblyFormat = "$amount `into` $tank `[` $indices `]` attr-dict `:` type($tank)";
}
