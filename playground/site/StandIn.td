// Stands in for MLIR's base files, with the names that a small dialect uses and the fields that
// mlir-syntax reads. "Includes…" puts the real files in its place.

#ifndef STAND_IN
#define STAND_IN

def ins;
def outs;
def region;
def successor;

class Dialect {
  string name = ?;
  string summary = "";
  string description = "";
  string cppNamespace = name;
  string extraClassDeclaration = "";
  list<string> dependentDialects = [];
  bit isExtensible = 0;
  bit hasConstantMaterializer = 0;
  bit hasCanonicalizer = 0;
  bit useDefaultTypePrinterParser = 0;
  bit useDefaultAttributePrinterParser = 0;
  bit usePropertiesForAttributes = 1;
  bit hasOperationAttrVerify = 0;
  bit hasRegionArgAttrVerify = 0;
  bit hasRegionResultAttrVerify = 0;
}

// Every condition is one piece of C++.
class Pred { string predExpr = ""; }
class CPred<string test> : Pred { let predExpr = test; }
class Joined<string operator, list<Pred> parts>
    : CPred<!interleave(!foreach(part, parts, "(" # part.predExpr # ")"), operator)>;
class And<list<Pred> parts> : Joined<" && ", parts>;
class Or<list<Pred> parts> : Joined<" || ", parts>;
class Neg<Pred inner> : CPred<"!(" # inner.predExpr # ")">;
class IsA<string cpp> : CPred<"::llvm::isa<" # cpp # ">($_self)">;

class Constraint<Pred test, string words = ""> {
  Pred predicate = test;
  string summary = words;
  string description = "";
}

// Types

class TypeConstraint<Pred test, string words = "", string cpp = "::mlir::Type"> : Constraint<test, words> {
  string cppType = cpp;
}
class Type<Pred test, string words = "", string cpp = "::mlir::Type"> : TypeConstraint<test, words, cpp> {
  string builderCall = "";
}
class DialectType<Dialect owner, Pred test, string words = "", string cpp = "::mlir::Type"> : Type<test, words, cpp>;
class BuildableType<string call> { string builderCall = call; }
class Optional<Type of> : TypeConstraint<of.predicate, of.summary, of.cppType> { Type baseType = of; }
class Variadic<Type of> : TypeConstraint<of.predicate, of.summary, of.cppType> { Type baseType = of; }
class VariadicOfVariadic<Type of, string sizes> : Variadic<of> { string segmentAttrName = sizes; }

class AnyTypeOf<list<Type> types, string words = "">
    : Type<Or<!foreach(one, types, one.predicate)>,
           !if(!empty(words), !interleave(!foreach(one, types, one.summary), " or "), words)>;
class Holding<string cpp, string noun, list<Type> types>
    : Type<And<[IsA<"::mlir::" # cpp>,
                CPred<!subst("$_self", "::mlir::getElementTypeOrSelf($_self)", AnyTypeOf<types>.predicate.predExpr)>]>,
           noun # " of " # AnyTypeOf<types>.summary, "::mlir::" # cpp>;
class TensorOf<list<Type> types> : Holding<"TensorType", "tensor", types>;
class RankedTensorOf<list<Type> types> : Holding<"RankedTensorType", "ranked tensor", types>;
class MemRefOf<list<Type> types> : Holding<"MemRefType", "memref", types>;
class VectorOf<list<Type> types> : Holding<"VectorType", "vector", types>;
class StaticShapeTensorOf<list<Type> types> : RankedTensorOf<types>;
class VectorOfAnyRankOf<list<Type> types> : VectorOf<types>;
class VectorOfNonZeroRankOf<list<Type> types> : VectorOf<types>;
class TypeOrContainer<Type of, string words>
    : Type<Or<[of.predicate, VectorOf<[of]>.predicate, TensorOf<[of]>.predicate]>, words>;
class TypeOrValueSemanticsContainer<Type of, string words> : TypeOrContainer<of, words>;

class I<int width> : Type<CPred<"$_self.isSignlessInteger(" # width # ")">, "i" # width, "::mlir::IntegerType"> {
  let builderCall = "$_builder.getIntegerType(" # width # ")";
}
class F<int width> : Type<CPred<"$_self.isF" # width # "()">, "f" # width, "::mlir::FloatType"> {
  let builderCall = "$_builder.getF" # width # "Type()";
}

def AnyType : Type<CPred<"true">, "any type">;
def AnyInteger : Type<IsA<"::mlir::IntegerType">, "an integer">;
def AnySignlessInteger : Type<CPred<"$_self.isSignlessInteger()">, "a signless integer">;
def AnyFloat : Type<IsA<"::mlir::FloatType">, "a float">;
def AnyComplex : Type<IsA<"::mlir::ComplexType">, "a complex number">;
def AnyShaped : Type<IsA<"::mlir::ShapedType">, "a shaped type">;
def FunctionType : Type<IsA<"::mlir::FunctionType">, "a function type">;
def BF16 : Type<CPred<"$_self.isBF16()">, "bf16">;
def Index : Type<IsA<"::mlir::IndexType">, "index", "::mlir::IndexType"> { let builderCall = "$_builder.getIndexType()"; }
def AnyTensor : TensorOf<[AnyType]>;
def AnyRankedTensor : RankedTensorOf<[AnyType]>;
def AnyMemRef : MemRefOf<[AnyType]>;
def AnyVectorOfNonZeroRank : VectorOf<[AnyType]>;
def AnyVectorOfAnyRank : VectorOf<[AnyType]>;
def BoolLike : TypeOrContainer<I<1>, "i1, or a container of it">;
def FloatLike : TypeOrContainer<AnyFloat, "a float, or a container of it">;
def SignlessIntegerLike : TypeOrContainer<AnySignlessInteger, "a signless integer, or a container of it">;

// Attributes

class Attr<Pred test, string words = ""> : Constraint<test, words> {
  string storageType = "::mlir::Attribute";
  string returnType = "";
  string convertFromStorage = "";
  string constBuilderCall = "";
  string defaultValue = "";
  bit isOptional = 0;
  Type valueType = ?;
  Attr baseAttr = ?;
}
class Stored<string cpp, string words> : Attr<IsA<"::mlir::" # cpp>, words> {
  let storageType = "::mlir::" # cpp;
  let constBuilderCall = storageType # "::get($0)";
}
class Number<string cpp, Type of> : Stored<cpp, "a number of type " # of.summary> { let valueType = of; }
class Wrapping<Attr inner> : Attr<inner.predicate, inner.summary> {
  let storageType = inner.storageType;
  let constBuilderCall = inner.constBuilderCall;
  let baseAttr = inner;
}
class OptionalAttr<Attr inner> : Wrapping<inner> { let isOptional = 1; }
class DefaultValuedAttr<Attr inner, string value> : Wrapping<inner> { let defaultValue = value; }
class DefaultValuedOptionalAttr<Attr inner, string value> : DefaultValuedAttr<inner, value> { let isOptional = 1; }
class TypeAttrOf<Type of> : Stored<"TypeAttr", of.summary>;

foreach width = [1, 8, 16, 32, 64] in {
  def I # width : I<width>;
  def I # width # Attr : Number<"IntegerAttr", !cast<Type>("I" # width)>;
  def I # width # Tensor : TensorOf<[!cast<Type>("I" # width)]>;
  def I # width # MemRef : MemRefOf<[!cast<Type>("I" # width)]>;
}
foreach width = [16, 32, 64] in {
  def F # width : F<width>;
  def F # width # Attr : Number<"FloatAttr", !cast<Type>("F" # width)>;
  def F # width # Tensor : TensorOf<[!cast<Type>("F" # width)]>;
  def F # width # MemRef : MemRefOf<[!cast<Type>("F" # width)]>;
  def F # width # ElementsAttr : Stored<"DenseElementsAttr", "dense elements">;
}
foreach cpp = ["AffineMap", "Array", "Bool", "DenseI32Array", "DenseI64Array", "Dictionary", "Elements",
               "FlatSymbolRef", "SymbolRef", "Type"] in
  def cpp # Attr : Stored<cpp # "Attr", cpp # "Attr">;
foreach items = ["Dict", "I32", "I64", "Str"] in
  def items # ArrayAttr : Stored<"ArrayAttr", "an array">;
def AnyAttr : Attr<CPred<"true">, "any attribute">;
def AnyIntElementsAttr : Stored<"DenseIntElementsAttr", "dense integer elements">;
def IndexAttr : Number<"IntegerAttr", Index>;
def StrAttr : Stored<"StringAttr", "a string">;
def SymbolNameAttr : Stored<"StringAttr", "a symbol's name">;
def UnitAttr : Stored<"UnitAttr", "a unit attribute"> { let isOptional = 1; }

class I32EnumAttrCase<string cpp, int number, string keyword = cpp> {
  string symbol = cpp;
  int value = number;
  string str = keyword;
}
class EnumAttrInfo<string cpp, string words, list<I32EnumAttrCase> cases> : Number<"IntegerAttr", I32> {
  let summary = words;
  string className = cpp;
  string cppNamespace = "";
  bit genSpecializedAttr = 1;
  list<I32EnumAttrCase> enumerants = cases;
}
class I32EnumAttr<string cpp, string words, list<I32EnumAttrCase> cases> : EnumAttrInfo<cpp, words, cases>;

// Traits

class Trait;
class TraitList<list<Trait> members> : Trait { list<Trait> traits = members; }
class NativeOpTrait<string cpp> : Trait {
  string trait = cpp;
  string cppNamespace = "::mlir::OpTrait";
}
class HasParent<string cpp> : NativeOpTrait<"HasParent<" # cpp # ">">;
class SingleBlockImplicitTerminator<string cpp> : NativeOpTrait<"SingleBlockImplicitTerminator<" # cpp # ">">;
class InterfaceMethod<string words, string returned, string cpp, dag parameters = (ins), code body = "", code fallback = "">;
class OpInterface<string cpp> : Trait {
  string cppInterfaceName = cpp;
  string cppNamespace = "";
  string description = "";
  list<InterfaceMethod> methods = [];
}
class DeclareOpInterfaceMethods<Trait interface, list<string> methods = []> : TraitList<[interface]> {
  list<string> alwaysOverriddenMethods = methods;
}
class PredTrait<string words, Pred test> : Trait, Constraint<test, words>;
class AllTypesMatch<list<string> names> : PredTrait<"their types are the same", CPred<"true">> {
  list<string> values = names;
}
class TypesMatchWith<string words, string from, string to, string cpp>
    : PredTrait<words, CPred<"std::equal_to<>()(" # cpp # ")">> {
  string lhs = from;
  string rhs = to;
  string transformer = cpp;
}

foreach name = ["AttrSizedOperandSegments", "AttrSizedResultSegments", "BranchOpInterface", "CallOpInterface",
                "CastOpInterface", "Commutative", "ConstantLike", "Elementwise", "FunctionOpInterface",
                "InferTypeOpInterface", "IsolatedFromAbove", "NoMemoryEffect", "NoTerminator", "OpAsmOpInterface",
                "Pure", "RecursiveMemoryEffects", "RegionKindInterface", "ReturnLike",
                "SameOperandsAndResultElementType", "SameOperandsAndResultShape", "SameOperandsAndResultType",
                "SameTypeOperands", "SameVariadicOperandSize", "SingleBlock", "Symbol", "SymbolTable",
                "SymbolUserOpInterface", "Terminator", "AlwaysSpeculatable", "AutomaticAllocationScope",
                "CallableOpInterface", "Idempotent", "Involution", "RecursivelySpeculatable", "SameOperandsElementType",
                "SameOperandsShape", "SameVariadicResultSize"] in
  def name : NativeOpTrait<name>;
def ElementwiseMappable : TraitList<[Elementwise]>;

class Effect;
foreach name = ["Alloc", "Free", "Read", "Write"] in
  def Mem # name : Effect;
class MemoryEffects<list<Effect> all> : Trait { list<Effect> effects = all; }

// Operations

class Region : Constraint<CPred<"true">, "any region">;
class SizedRegion<int count> : Region { int blocks = count; }
class VariadicRegion<Region each> : Region { Region element = each; }
def AnyRegion : Region;

class Successor : Constraint<CPred<"true">, "any successor">;
class VariadicSuccessor<Successor each> : Successor { Successor element = each; }
def AnySuccessor : Successor;

class OpVariable<Constraint wrapped, string words, list<Effect> effects> {
  Constraint constraint = wrapped;
  string summary = words;
  list<Effect> decorators = effects;
}
class Arg<Constraint wrapped, string words = "", list<Effect> effects = []> : OpVariable<wrapped, words, effects>;
class Res<Constraint wrapped, string words = "", list<Effect> effects = []> : OpVariable<wrapped, words, effects>;
class OpBuilder<dag parameters, code cpp = ""> { dag dagParams = parameters; code body = cpp; }
class CArg<string cpp, string value = ""> { string type = cpp; string defaultValue = value; }
class Arguments<dag all> { dag arguments = all; }
class Results<dag all> { dag results = all; }

class Op<Dialect dialect, string mnemonic, list<Trait> properties = []> {
  Dialect opDialect = dialect;
  string opName = mnemonic;
  list<Trait> traits = properties;
  string summary = "";
  string description = "";
  dag arguments = (ins);
  dag results = (outs);
  dag regions = (region);
  dag successors = (successor);
  string assemblyFormat = ?;
  string extraClassDeclaration = "";
  string extraClassDefinition = "";
  list<OpBuilder> builders = [];
  bit hasCustomAssemblyFormat = 0;
  bit hasCanonicalizer = 0;
  bit hasCanonicalizeMethod = 0;
  bit hasFolder = 0;
  bit hasVerifier = 0;
  bit hasRegionVerifier = 0;
  bit skipDefaultBuilders = 0;
}

// A dialect's own types and attributes

class TypeBuilder<dag parameters, code cpp = ""> : OpBuilder<parameters, cpp>;
class AttrBuilder<dag parameters, code cpp = ""> : TypeBuilder<parameters, cpp>;
class AttrOrTypeParameter<string cpp, string words> {
  string cppType = cpp;
  string summary = words;
  string defaultValue = "";
}
class DefaultValuedParameter<string cpp, string value, string words = ""> : AttrOrTypeParameter<cpp, words> {
  let defaultValue = value;
}
class OptionalParameter<string cpp, string words = ""> : DefaultValuedParameter<cpp, "{}", words>;
class ArrayRefParameter<string cpp, string words = ""> : AttrOrTypeParameter<"::llvm::ArrayRef<" # cpp # ">", words>;
class StringRefParameter<string words = ""> : AttrOrTypeParameter<"::llvm::StringRef", words>;

class AttrOrTypeDef<Dialect owner, string cpp, list<Trait> properties> {
  Dialect dialect = owner;
  string cppClassName = cpp;
  list<Trait> traits = properties;
  string mnemonic = ?;
  dag parameters = (ins);
  string assemblyFormat = ?;
  string extraClassDeclaration = "";
  bit hasCustomAssemblyFormat = 0;
  string extraClassDefinition = "";
  list<TypeBuilder> builders = [];
  bit genVerifyDecl = 0;
  bit skipDefaultBuilders = 0;
}
class TypeDef<Dialect owner, string name, list<Trait> properties = []>
    : Type<IsA<owner.cppNamespace # "::" # name # "Type">, name, owner.cppNamespace # "::" # name # "Type">,
      AttrOrTypeDef<owner, name # "Type", properties>;
class AttrDef<Dialect owner, string name, list<Trait> properties = []>
    : Attr<IsA<owner.cppNamespace # "::" # name # "Attr">, name>, AttrOrTypeDef<owner, name # "Attr", properties> {
  let storageType = owner.cppNamespace # "::" # name # "Attr";
}
class EnumAttr<Dialect owner, EnumAttrInfo info, string name> : AttrDef<owner, info.className> {
  EnumAttrInfo enum = info;
  let mnemonic = name;
  let parameters = (ins info.className:$value);
  let assemblyFormat = "$value";
}

#endif
