//! The declared parts of an operation.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::snippet::Snippet;

/// An operand, a result, an attribute, a region or a successor, as it is declared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub(crate) name: Option<String>,
    pub(crate) arity: Arity,
    pub(crate) constraint: String,
    /// What the verifier needs to know.
    pub details: PartDetails,
}

/// What else is known of a [`Part`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PartDetails {
    /// What an overlay calls it.
    pub alias: Option<String>,
    /// How a format writes it, or its type.
    pub spelling: Spelling,
    /// What must hold of its type, or of the attribute.
    pub predicate: Option<Arc<Snippet>>,
    /// Builds the type that it has where none is written.
    pub builder: Option<Arc<Snippet>>,
    /// It can have no other type than that.
    pub has_one_type: bool,
    /// What a short spelling leaves out, such as `!llvm.ptr`.
    pub prefix: Option<String>,
    /// For an argument, the index of its region.
    pub region: Option<usize>,
    /// It is a property, which need not be an attribute.
    pub is_property: bool,
}

/// How many items a [`Part`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Arity {
    /// Exactly one.
    Single,
    /// One or none. An attribute with a default value is optional.
    Optional,
    /// Any number.
    Variadic,
    /// Any number of lists.
    VariadicOfVariadic,
}

/// How an attribute, or the type of an operand or a result, is written in a custom operation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spelling {
    /// As anywhere else.
    #[default]
    Full,
    /// As anywhere else, but with no `: type`.
    Untyped,
    /// `[1, 2]` for `array<i64: 1, 2>`.
    DenseArray,
    /// `@name` for a string.
    SymbolName,
    /// As a whole number, in a type or an attribute.
    Integer,
    /// As a type, in a type or an attribute.
    Type,
    /// As some of these keywords, with `,` or `|` between.
    Flags(Vec<String>),
    /// Not at all, where a keyword already shows that it is there.
    Unit,
    /// As one of these keywords.
    Keyword(Vec<String>),
    /// Perhaps as only its `<…>`.
    Angled,
    /// In some way that only C++ knows.
    Unknown,
}

/// What sort of part it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// A value that it uses.
    Operand,
    /// A value that it gives.
    Result,
    /// An attribute or a property, or a parameter of a type or an attribute.
    Attribute,
    /// A region.
    Region,
    /// A block that it may branch to.
    Successor,
    /// A value that it binds for a region, or a list of types. Only an overlay declares these.
    Argument,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 6] = [
        Self::Operand,
        Self::Result,
        Self::Attribute,
        Self::Region,
        Self::Successor,
        Self::Argument,
    ];

    /// What a message calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Operand => "operand",
            Self::Result => "result",
            Self::Attribute => "attribute",
            Self::Region => "region",
            Self::Successor => "successor",
            Self::Argument => "argument",
        }
    }
}

/// A part's place in a [`Signature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// Which list it is in.
    pub kind: Kind,
    index: u32,
}

impl Slot {
    pub(crate) fn new(kind: Kind, index: usize) -> Self {
        let index = index as u32;
        Self { kind, index }
    }

    /// Its place in its list.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// What a type in a format belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// One part.
    Part(Slot),
    /// Every part of a kind, in order.
    All(Kind),
}

impl Target {
    /// Whether it is, or includes, this part.
    pub fn covers(self, slot: Slot) -> bool {
        self == Self::Part(slot) || self == Self::All(slot.kind)
    }

    /// The kind of its parts.
    pub fn kind(self) -> Kind {
        match self {
            Self::Part(Slot { kind, .. }) | Self::All(kind) => kind,
        }
    }
}

/// How a flat list is divided among parts of which several vary in length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Division {
    #[default]
    Unstated,
    Equal,
    /// By the sizes in an attribute.
    Sized,
}

/// The parts of each [`Kind`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Signature {
    parts: [Vec<Part>; Kind::ALL.len()],
    pub(crate) operand_division: Division,
    pub(crate) result_division: Division,
}

impl Signature {
    pub(crate) fn add(&mut self, kind: Kind, part: Part) {
        self.parts[kind as usize].push(part);
    }

    pub(crate) fn all_parts_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        self.parts.iter_mut().flatten()
    }

    pub(crate) fn parts_mut(&mut self, kind: Kind) -> &mut [Part] {
        &mut self.parts[kind as usize]
    }

    /// The place of each part of a kind.
    pub fn slots(&self, kind: Kind) -> impl Iterator<Item = Slot> + use<> {
        (0..self.parts(kind).len()).map(move |index| Slot::new(kind, index))
    }

    /// The part of any kind with this name.
    pub fn named(&self, name: &str) -> Option<Slot> {
        (Kind::ALL.into_iter()).find_map(|kind| self.find(kind, name))
    }

    /// The parts of a kind.
    pub fn parts(&self, kind: Kind) -> &[Part] {
        &self.parts[kind as usize]
    }

    /// The part in this place.
    pub fn part(&self, slot: Slot) -> &Part {
        &self.parts(slot.kind)[slot.index()]
    }

    /// The part of this kind with this name, in its definition or its overlay.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Slot> {
        let mut parts = self.parts(kind).iter();
        let index = parts.position(|part| {
            part.name() == Some(name) || part.details.alias.as_deref() == Some(name)
        })?;
        Some(Slot::new(kind, index))
    }

    pub(crate) fn division(&self, kind: Kind) -> Division {
        match kind {
            Kind::Operand => self.operand_division,
            Kind::Result => self.result_division,
            _ => Division::Unstated,
        }
    }
}

impl Part {
    pub(crate) fn new(name: Option<&str>, arity: Arity) -> Self {
        Self {
            name: name.filter(|name| !name.is_empty()).map(str::to_owned),
            arity,
            constraint: String::new(),
            details: PartDetails::default(),
        }
    }

    /// Its name, without the `$`. A definition may leave that out.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How many items it stands for.
    pub fn arity(&self) -> Arity {
        self.arity
    }

    /// What each item must be, in words, such as `32-bit float`. It may be empty.
    pub fn constraint(&self) -> &str {
        &self.constraint
    }
}

impl Arity {
    pub(crate) fn allows(self, count: usize) -> bool {
        match self {
            Self::Single => count == 1,
            Self::Optional => count <= 1,
            Self::Variadic | Self::VariadicOfVariadic => true,
        }
    }
}
