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
