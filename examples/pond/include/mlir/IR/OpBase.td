// Stands in for MLIR's file of this name, so that the example and the tests run without LLVM.
// It has only the classes and fields that mlir-dialects reads.

#ifndef OP_BASE
#define OP_BASE

def ins;
def outs;
def region;
def successor;

class Dialect {
  string name = ?;
  string summary = "";
  string cppNamespace = name;
  bit isExtensible = 0;
}

class Constraint<string words> { string summary = words; }

class TypeConstraint<string words, string cpp> : Constraint<words> { string cppType = cpp; }
class Type<string words, string cpp = "::mlir::Type"> : TypeConstraint<words, cpp>;
class Optional<Type type> : TypeConstraint<type.summary, type.cppType> { Type baseType = type; }
class Variadic<Type type> : TypeConstraint<"many", type.cppType> { Type baseType = type; }
class VariadicOfVariadic<Type type, string sizes> : Variadic<type> {
  string segmentAttrName = sizes;
}

class BuildableType<string call> { string builderCall = call; }

def AnyType : Type<"any type">;
def AnyMemRef : Type<"memref of any type values", "::mlir::MemRefType">;
def F32 : Type<"32-bit float", "::mlir::FloatType">, BuildableType<"$_builder.getF32Type()">;
def I1 : Type<"1-bit signless integer", "::mlir::IntegerType">,
         BuildableType<"$_builder.getIntegerType(1)">;
def Index : Type<"index", "::mlir::IndexType">, BuildableType<"$_builder.getIndexType()">;

class Attr<string words, string cpp> : Constraint<words> {
  string storageType = cpp;
  bit isOptional = 0;
  Attr baseAttr = ?;
}
class OptionalAttr<Attr inner> : Attr<inner.summary, inner.storageType> {
  let isOptional = 1;
  let baseAttr = inner;
}

def AnyAttr : Attr<"any attribute", "::mlir::Attribute">;
def DenseI32ArrayAttr : Attr<"i32 dense array attribute", "::mlir::DenseI32ArrayAttr">;
def DenseI64ArrayAttr : Attr<"i64 dense array attribute", "::mlir::DenseI64ArrayAttr">;
def UnitAttr : Attr<"unit attribute", "::mlir::UnitAttr"> { let isOptional = 1; }

class Region : Constraint<"any region">;
class VariadicRegion<Region each> : Region { Region element = each; }
def AnyRegion : Region;

class Successor : Constraint<"any successor">;
class VariadicSuccessor<Successor each> : Successor { Successor element = each; }
def AnySuccessor : Successor;

class OpVariable<Constraint wrapped> { Constraint constraint = wrapped; }
class Arg<Constraint wrapped> : OpVariable<wrapped>;

class Trait;
class TraitList<list<Trait> members> : Trait { list<Trait> traits = members; }
def AttrSizedOperandSegments : Trait;
def AttrSizedResultSegments : Trait;
def IsolatedFromAbove : Trait;
def SameVariadicOperandSize : Trait;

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
  bit hasCustomAssemblyFormat = 0;
}

#endif
