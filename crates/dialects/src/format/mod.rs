//! The language of `assemblyFormat`: parsed into elements, then compiled into an automaton.

mod automaton;
mod compile;
mod parse;

pub use automaton::{Automaton, Edge, Item, Owner, Step};

use crate::definition::{Kind, Signature, Slot};

#[derive(Debug, PartialEq)]
enum Element<'a> {
    /// A keyword or a punctuation mark. Those that only print blanks are dropped.
    Literal(&'a str),
    Variable(Slot),
    /// `operands`, `results`, `regions` or `successors`
    All(Kind),
    AttrDict,
    AttrDictWithKeyword,
    PropDict,
    Type(Box<Self>),
    FunctionalType,
    Qualified(Box<Self>),
    Ref(Box<Self>),
    /// C++ text, as an argument of `custom`.
    Code,
    Custom {
        name: &'a str,
        arguments: Vec<Self>,
    },
    Optional {
        then: Vec<Self>,
        otherwise: Vec<Self>,
        anchor: Option<Slot>,
    },
    Oilist(Vec<Vec<Self>>),
}

/// The error says what is wrong with the format.
pub fn compile(format: &str, signature: &Signature) -> Result<Automaton, String> {
    parse::parse(format, signature).map(|elements| compile::compile(&elements, signature))
}
