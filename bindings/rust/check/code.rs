//! The kinds of fault. A name is stored in projects' settings, so it never changes.

use std::fmt;

macro_rules! codes {
    ($($variant:ident, $name:literal, $summary:literal, $example:literal;)*) => {
        /// A kind of fault.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its stable name, such as `undefined-name`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What is wrong, in one sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }

            /// A short file that has this fault, and needs no dialect to be loaded.
            pub fn example(self) -> &'static str {
                match self { $(Self::$variant => $example,)* }
            }
        }
    };
}

codes! {
    Syntax, "syntax", "The text does not follow MLIR's grammar.",
    "%one = arith.constant 1 : i32\n%two = arith.addi %one %one : i32\n";

    Literal, "literal", "A literal, a type or a dictionary is well formed, but cannot stand for anything.",
    "%big = arith.constant 300 : i8\n";

    UndefinedName, "undefined-name", "A value, a block or an alias is used, but not defined in its scope.",
    "func.func @f(%count: i32) -> i32 {\n  return %cuont : i32\n}\n";

    DuplicateName, "duplicate-name", "A value, a block, a symbol or an alias is defined twice.",
    "func.func private @f()\nfunc.func private @f()\n";

    UnknownOperation, "unknown-operation", "A dialect that is known has no operation of this name.",
    "func.func @f() {\n  retrun\n}\n";

    Count, "count", "An operation has too many or too few operands, results, types, regions or successors.",
    "%a, %b = arith.constant 1 : i32\n";

    Format, "format", "An operation, a type or an attribute is not written as its definition says.",
    "func.func @f(%flag: i1) {\n  func.call @f %flag : (i1) -> ()\n  return\n}\n";

    TypeMismatch, "type-mismatch", "A value has another type than its use, its block, its callee or its function needs.",
    "func.func @f(%x: f32) -> i32 {\n  %y = arith.addi %x, %x : i32\n  return %y : i32\n}\n";

    Constraint, "constraint", "A type or an attribute is not one that the operation accepts.",
    "func.func @f(%x: f32) {\n  %y = arith.addi %x, %x : f32\n  return\n}\n";

    Attribute, "attribute", "An attribute that the operation needs is missing or misspelt.",
    "%one = \"arith.constant\"() <{valeu = 1 : i32}> : () -> i32\n";

    UndefinedSymbol, "undefined-symbol", "A symbol that must exist is not defined.",
    "func.func @f() {\n  call @missing() : () -> ()\n  return\n}\n";

    Terminator, "terminator", "A block has no terminator, or one stands before its end.",
    "func.func @f() {\n  %one = arith.constant 1 : i32\n}\n";

    Dominance, "dominance", "A value is used where its definition may not have run.",
    "func.func @f() {\n  %two = arith.addi %one, %one : i32\n  %one = arith.constant 1 : i32\n  return\n}\n";

    Placement, "placement", "An operation stands inside one that it may not be in, or a branch leads to an entry block.",
    "module {\n  func.return\n}\n";

    Definition, "definition", "A record is one that mlir-tblgen would refuse, or turn into C++ that cannot work.",
    "include \"mlir/IR/OpBase.td\"\ndef Pond : Dialect { let name = \"pond\"; }\ndef Pond_DrainOp : Op<Pond, \"drain\"> {\n  let arguments = (ins F32:$amount);\n  let assemblyFormat = \"attr-dict\";\n}\n";

    Limit, "limit", "A type is too deep or too large to be checked.",
    "!a = tuple<i1, i1, i1, i1, i1, i1, i1, i1>\n!b = tuple<!a, !a, !a, !a, !a, !a, !a, !a>\n!c = tuple<!b, !b, !b, !b, !b, !b, !b, !b>\n!d = tuple<!c, !c, !c, !c, !c, !c, !c, !c>\n!e = tuple<!d, !d, !d, !d, !d, !d, !d, !d>\n!f = tuple<!e, !e, !e, !e, !e, !e, !e, !e>\n!g = tuple<!f, !f, !f, !f, !f, !f, !f, !f>\n";

    FileCheck, "filecheck", "A FileCheck line checks nothing, or cannot hold.",
    "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: module\n// CHECK-NOT arith.addi\nmodule {}\n";

    Tool, "tool", "The program that `check --tool` names reports a fault.",
    "%zero = llvm.mlir.constant(0 : i32) : !llvm.ptr\n";

    Unchecked, "unchecked", "Something was not checked, because a definition did not load or a tool failed.",
    "include \"mlir/IR/OpBase.td\"\ndef Pond : Dialect { let name = \"pond\"; }\ndef Pond_DrainOp : Op<Pond, \"drain\", [NewerTrait]>;\n";

    TableGen, "tablegen", "A TableGen file cannot be parsed or evaluated.",
    "class Shape { int sides = \"three\"; }\n";
}

impl Code {
    /// The code with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
