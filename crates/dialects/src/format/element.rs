//! A format as a tree.

use std::ops::Range;

use crate::automaton::Item;
use crate::signature::{Kind, Slot, Target};

/// What is wrong with a format, and where in its text.
#[derive(Debug)]
pub struct FormatError {
    pub range: Range<usize>,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub element: Element<'a>,
    pub range: Range<usize>,
    /// It is marked `^`.
    pub is_anchor: bool,
}

pub type Sequence<'a> = Vec<Node<'a>>;

#[derive(Clone, Debug)]
pub enum Element<'a> {
    /// A keyword or a punctuation mark. Those that only print blanks are dropped.
    Literal(&'a str),
    Variable(Slot),
    /// `operands`, `results`, `regions` or `successors`
    All(Kind),
    AttrDict,
    AttrDictWithKeyword,
    PropDict,
    Type(Box<Node<'a>>),
    FunctionalType(Box<[Node<'a>; 2]>),
    Qualified(Box<Node<'a>>),
    Enum(Box<Node<'a>>),
    Ref(Box<Node<'a>>),
    /// C++ text, as an argument of `custom`.
    Code,
    Custom {
        name: &'a str,
        arguments: Sequence<'a>,
    },
    Optional {
        then: Sequence<'a>,
        otherwise: Sequence<'a>,
    },
    Oilist {
        separator: Option<&'a str>,
        clauses: Vec<Sequence<'a>>,
    },
    /// `params`, in the format of a type or an attribute.
    Parameters,
    /// `struct(…)`, likewise.
    Struct(Sequence<'a>),

    // The rest stand only in overlays.
    /// Any one of these.
    Choice(Vec<Sequence<'a>>),
    /// One or more times, perhaps with commas between.
    Repeat {
        body: Sequence<'a>,
        has_commas: bool,
    },
    /// One item of a part, or one of its types.
    One(Box<Node<'a>>),
    /// One type, for all of these.
    EachType(Vec<Target>),
    /// A fixed sort of text, and the part that it is or holds.
    Piece(Item, Option<Slot>),
    /// Any text without values.
    Rest,
}

impl<'a> Node<'a> {
    /// Without any `qualified(…)`.
    pub fn unqualified(&self) -> &Element<'a> {
        match &self.element {
            Element::Qualified(inner) | Element::Enum(inner) => inner.unqualified(),
            element => element,
        }
    }

    pub fn slot(&self) -> Option<Slot> {
        match self.unqualified() {
            Element::Variable(slot) => Some(*slot),
            _ => None,
        }
    }

    /// What it names, alone or inside `type(…)` or `ref(…)`.
    pub fn target(&self) -> Option<Target> {
        match self.unqualified() {
            Element::Variable(slot) => Some(Target::Part(*slot)),
            Element::All(kind) => Some(Target::All(*kind)),
            Element::Type(inner) | Element::Ref(inner) => inner.target(),
            _ => None,
        }
    }
}
