// A dialect for the tests. It declares the few ODS classes that it needs, so that it loads without LLVM.

def ins;
def outs;

class Dialect { string name = ?; string cppNamespace = name; bit useDefaultTypePrinterParser = 1; }
class Pred;
class CPred<string condition> : Pred { string predExpr = condition; }
class Constraint<Pred condition, string words> { Pred predicate = condition; string summary = words; }
class TypeConstraint<Pred condition, string words, string cpp = "::mlir::Type"> : Constraint<condition, words> {
  string cppType = cpp;
  string builderCall = "";
}
class Attr<Pred condition, string words, string cpp> : Constraint<condition, words> { string storageType = cpp; }
class Trait;
class PredTrait : Trait;
def SameOperandsAndResultType : Trait;
class TypesMatchWith<string from, string to, string how> : PredTrait {
  string lhs = from;
  string rhs = to;
  string transformer = how;
  Pred predicate = CPred<"std::equal_to<>()(" # how # ", $" # to # ".getType())">;
}
class Op<Dialect owner, string mnemonic, list<Trait> all = []> {
  Dialect opDialect = owner;
  string opName = mnemonic;
  list<Trait> traits = all;
  dag arguments = (ins);
  dag results = (outs);
  string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = 0;
}
class AttrOrTypeDef<Dialect owner, string name> {
  Dialect dialect = owner;
  string cppClassName = name # "Type";
  string mnemonic = ?;
  dag parameters = (ins);
  string assemblyFormat = ?;
}
class TypeDef<Dialect owner, string name> : AttrOrTypeDef<owner, name>,
    TypeConstraint<CPred<"isa<reef::" # name # "Type>($_self)">, name, "reef::" # name # "Type">;

def Any : TypeConstraint<CPred<"true">, "any type">;
def Integer : TypeConstraint<CPred<"::llvm::isa<::mlir::IntegerType>($_self)">, "an integer">;
def Unread : TypeConstraint<CPred<"reef::isFit($_self)">, "fit">;
def Counter : TypeConstraint<CPred<"isa<reef::CounterType>($_self)">, "a counter", "reef::CounterType">;
def Flag : TypeConstraint<CPred<"$_self.isInteger(1)">, "a flag"> { let builderCall = "$_builder.getI1Type()"; }
def Text : Attr<CPred<"::llvm::isa<::mlir::StringAttr>($_self)">, "a string", "::mlir::StringAttr">;

def Reef : Dialect { let name = "reef"; }

def Box : TypeDef<Reef, "Box"> {
  let mnemonic = "box";
  let parameters = (ins "::mlir::Type":$type);
  let assemblyFormat = "`<` $type `>`";
}

def MixOp : Op<Reef, "mix", [SameOperandsAndResultType]> {
  let arguments = (ins Integer:$lhs, Integer:$rhs);
  let results = (outs Integer:$mixed);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs)";
}

def TestOp : Op<Reef, "test"> {
  let arguments = (ins Unread:$input);
  let results = (outs Flag:$verdict);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def OpenOp : Op<Reef, "open", [TypesMatchWith<"box", "content", "cast<reef::BoxType>($_self).getType()">]> {
  let arguments = (ins Box:$box);
  let results = (outs Any:$content);
  let assemblyFormat = "$box attr-dict `:` type($box)";
}

def CountOp : Op<Reef, "count"> {
  let arguments = (ins Any:$input);
  let results = (outs Counter:$count);
  let assemblyFormat = "$input custom<Input>(type($input)) attr-dict `:` type($count)";
}

def OpaqueOp : Op<Reef, "opaque"> {
  let arguments = (ins Any:$input);
  let results = (outs Any:$output);
  let hasCustomAssemblyFormat = 1;
}

def LabelOp : Op<Reef, "label"> {
  let arguments = (ins Text:$text);
  let assemblyFormat = "attr-dict";
}

class Case<string word> { string str = word; }
class EnumAttrInfo<list<Case> cases> : Attr<CPred<"true">, "a way", "::mlir::IntegerAttr"> {
  list<Case> enumerants = cases;
}

def TurnOp : Op<Reef, "turn"> {
  let arguments = (ins EnumAttrInfo<[Case<"left">, Case<"right">]>:$way);
  let hasCustomAssemblyFormat = 1;
}

def FunctionOpInterface : Trait;
def CallOpInterface : Trait;
def ReturnLike : Trait;
def Terminator : Trait;
def region;
def AnyRegion;
class Variadic<TypeConstraint each> : TypeConstraint<each.predicate, "any number">;
def Name : Attr<CPred<"true">, "a name", "::mlir::Attribute">;

def TaskOp : Op<Reef, "task", [FunctionOpInterface]> {
  let arguments = (ins Name:$sym_name, Name:$function_type);
  dag regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}

def DoneOp : Op<Reef, "done", [ReturnLike, Terminator]> {
  let arguments = (ins Variadic<Any>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def StartOp : Op<Reef, "start", [CallOpInterface]> {
  let arguments = (ins Name:$callee, Variadic<Any>:$values);
  let assemblyFormat = "$callee `(` $values `)` attr-dict `:` type($values)";
}

def Grid : TypeDef<Reef, "Grid"> {
  let mnemonic = "grid";
  let parameters = (ins "int":$rows, "int":$columns);
}

def AskOp : Op<Reef, "ask", [CallOpInterface]> {
  let arguments = (ins Name:$callee, Variadic<Any>:$values);
  let results = (outs Variadic<Any>:$answers);
  let assemblyFormat = "$callee `(` $values `)` attr-dict `:` functional-type($values, $answers)";
}

def MakeOp : Op<Reef, "make"> {
  let results = (outs Integer:$made);
  let assemblyFormat = "attr-dict custom<Made>(type($made))";
}

class AttrDef<Dialect owner, string name> : AttrOrTypeDef<owner, name>;
def Rows : AttrDef<Reef, "Rows"> { let mnemonic = "rows"; }
def Tiles : AttrDef<Reef, "Tiles"> { let mnemonic = "tiles"; }
