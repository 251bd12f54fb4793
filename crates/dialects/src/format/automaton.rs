//! A format as states and edges. It accepts all that MLIR's generated parser accepts, and more where
//! that parser calls C++. Every cycle takes a token.

use crate::definition::{Kind, Slot};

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
}

#[derive(Debug)]
pub struct Edge {
    pub step: Step,
    pub target: usize,
    /// The index in [`Automaton::owners`] of what the tokens that it takes belong to.
    pub owner: usize,
}

/// A variable or a directive, as far as it says which parts its tokens are.
#[derive(Debug)]
pub enum Owner {
    /// Fixed syntax and types.
    Nothing,
    Variable(Slot),
    /// Every part of a kind, in order.
    All(Kind),
    /// C++ that reads these parts, in any order.
    Custom(Vec<Slot>),
}

#[derive(Debug)]
pub struct Automaton {
    /// The edges that leave each state.
    pub states: Vec<Vec<Edge>>,
    pub owners: Vec<Owner>,
    pub accept: usize,
    /// No edge looks at single tokens that lie in more brackets than this.
    pub depth: usize,
}

impl Automaton {
    pub const START: usize = 0;
    /// The index of [`Owner::Nothing`].
    pub const NO_OWNER: usize = 0;

    pub fn has_custom_directive(&self) -> bool {
        (self.owners.iter()).any(|owner| matches!(owner, Owner::Custom(_)))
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
            Self::HashName | Self::String | Self::Plain | Self::WithValues(_) | Self::Anything => {
                return None;
            }
        };
        Some(noun.to_owned())
    }
}
