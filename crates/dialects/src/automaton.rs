//! A format as states and edges. It accepts all that MLIR's generated parser accepts, and more where
//! that parser calls C++. Every cycle takes a token.

use crate::signature::{Kind, Slot, Target};

/// What an edge looks for: one token, or a few that belong together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Literal(Box<str>),
    Value,
    Successor,
    Region,
    Dictionary,
    Type,
    FunctionType,
    /// Without any `: type`.
    Attribute,
    /// `#name` or `#name<…>`
    HashName,
    String,
    Word,
    Symbol,
    /// With any sign.
    Integer,
    /// All up to the next comma or closing bracket.
    Expression,
    /// From this opening bracket to its partner.
    Group(u8),
    /// Any token or pair of brackets that could be part of an attribute or a type.
    Plain,
    /// Any token or pair of brackets with this many values in it.
    WithValues(usize),
    /// Any token or pair of brackets.
    Anything,
}

#[derive(Clone, Debug)]
pub enum Step {
    Free,
    /// Takes nothing, and is open only if the item comes next.
    If(Item),
    /// Takes nothing, and is open only if the item does not come next.
    Unless(Item),
    Take(Item),
    /// Takes a bracket without its partner, in a search that allows it.
    TakeBracket,
    /// Takes anything, in a search that allows it.
    TakeLoosely,
}

#[derive(Debug)]
pub struct Edge {
    pub step: Step,
    pub target: usize,
    /// The index in [`Automaton::owners`] of what the tokens that it takes belong to.
    pub owner: usize,
}

/// A variable or a directive, as far as it says which parts its tokens are.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    /// Fixed syntax.
    Nothing,
    /// One part, in the spelling that it declares.
    Variable(Slot),
    /// One part, in a spelling that an overlay gives.
    Spelled(Slot),
    /// Every part of a kind, in order.
    All(Kind),
    /// The keyword of the `oilist` clause with this number, and the unit attribute that it shows.
    Clause(usize, Option<Slot>),
    /// Attributes by name.
    Dictionary,
    /// The types of this target.
    Types(Target),
    /// One type, for every value of these targets.
    EachType(Vec<Target>),
    /// A function type, with the targets of its inputs and its outputs.
    Function([Target; 2]),
    /// C++ that reads these parts and these types, in any order.
    Custom(Vec<Slot>, Vec<Target>),
}

#[derive(Debug)]
pub struct Automaton {
    /// The edges that leave each state.
    pub states: Vec<Vec<Edge>>,
    pub owners: Vec<Owner>,
    pub accept: usize,
    /// No edge looks at single tokens that lie in more brackets than this.
    pub depth: usize,
    /// Some keyword is one, such as `vector`, that also starts a builtin type or attribute.
    pub has_builtin_keyword: bool,
}

/// Whether this word and a `<…>` make a builtin type.
pub fn starts_type(word: &[u8]) -> bool {
    matches!(
        word,
        b"tensor" | b"memref" | b"vector" | b"complex" | b"tuple"
    )
}

/// Whether this word and a `<…>` make a builtin attribute.
pub fn starts_attribute(word: &[u8]) -> bool {
    matches!(
        word,
        b"dense"
            | b"sparse"
            | b"dense_resource"
            | b"array"
            | b"strided"
            | b"affine_map"
            | b"affine_set"
    )
}

impl Owner {
    /// What it gives types to.
    pub fn typed(&self) -> &[Target] {
        match self {
            Self::Types(target) => std::slice::from_ref(target),
            Self::EachType(targets) | Self::Custom(_, targets) => targets,
            Self::Function(targets) => targets,
            _ => &[],
        }
    }

    /// The parts that it spells.
    pub fn slots(&self) -> &[Slot] {
        match self {
            Self::Variable(slot) | Self::Spelled(slot) => std::slice::from_ref(slot),
            Self::Clause(_, flag) => flag.as_slice(),
            Self::Custom(slots, _) => slots,
            _ => &[],
        }
    }
}

impl Automaton {
    pub const START: usize = 0;
    /// The index of [`Owner::Nothing`].
    pub const NO_OWNER: usize = 0;

    pub fn has_custom_directive(&self) -> bool {
        (self.owners.iter()).any(|owner| matches!(owner, Owner::Custom(..)))
    }
}

impl Item {
    /// What to call it after "expected".
    pub fn description(&self) -> Option<String> {
        let noun = match self {
            Self::Literal(text) => return Some(format!("`{text}`")),
            Self::Group(open) => return Some(format!("`{}`", char::from(*open))),
            Self::Value | Self::WithValues(1) => "a value",
            Self::Successor => "a block",
            Self::Region => "a region",
            Self::Dictionary => "an attribute dictionary",
            Self::Type => "a type",
            Self::FunctionType => "a function type",
            Self::Attribute => "an attribute",
            Self::Word => "a keyword",
            Self::Symbol => "a symbol",
            Self::Integer => "an integer",
            Self::Expression => "an expression",
            Self::HashName | Self::String | Self::Plain | Self::WithValues(_) | Self::Anything => {
                return None;
            }
        };
        Some(noun.to_owned())
    }
}
