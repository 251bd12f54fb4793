//! Interned values, resolved or not.
//!
//! A class keeps its fields as expressions over its parameters. Those expressions are values like
//! any other, and instantiating the class substitutes into them and folds what it can.
//! `?` is a resolved value: an unset field differs from an unresolved one.

mod convert;
mod heap;
mod opcode;
mod print;
mod symbol;
mod table;
mod types;

use smallvec::SmallVec;

pub use heap::{Heap, check_length, check_size};
pub use opcode::Opcode;
pub use symbol::{Symbol, Symbols};
pub use table::Table;
pub use types::{ClassId, Classes, Type, TypeKind, Types};

/// Equal values have equal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

impl Value {
    pub const UNSET: Self = Self(0);

    pub fn bit(is_set: bool) -> Self {
        Self(1 + u32::from(is_set))
    }
}

pub type Values = SmallVec<[Value; 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefId(pub u32);

/// What a value is, and what its parts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Unset,
    Bit(bool),
    Int(i64),
    /// Code differs from other strings only in how it prints.
    String {
        text: Symbol,
        is_code: bool,
    },
    Def {
        id: DefId,
        name: Symbol,
    },
    /// The bits, from the least significant.
    Bits,
    /// The elements.
    List,
    /// The operator and then each argument, each followed by its name or by `?`.
    Dag,
    /// A parameter, a field or a loop variable.
    Variable(Symbol),
    /// The value from which this bit is taken.
    BitOf(u32),
    /// The record from which this field is taken.
    FieldOf(Symbol),
    /// Each argument, followed by its position or its qualified name.
    Instance(ClassId),
    /// The operands. The type is the one in angle brackets, or `Type::UNSET`.
    Operation(Opcode, Type),
}

/// A set that may hold too much: a value outside it is sure not to mention a variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mentions(u64);

impl Mentions {
    /// Stands for the records defined so far, on which a value may depend without any variable.
    pub const RECORDS: Self = Self(1 << 63);
    pub const VARIABLES: Self = Self(!Self::RECORDS.0);

    pub fn variable(name: Symbol) -> Self {
        Self(1 << (name.index() % 63))
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
