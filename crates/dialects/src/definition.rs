//! What a `.td` file says about one operation.

use crate::format::Automaton;

/// An operation's definition.
#[derive(Debug)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) description: String,
    pub(crate) signature: Signature,
    pub(crate) assembly_format: Option<String>,
    /// Absent where C++ decides the whole syntax.
    pub(crate) automaton: Option<Automaton>,
    pub(crate) is_isolated: bool,
    pub(crate) has_extensible_dialect: bool,
}

/// An operand, a result, an attribute, a region or a successor, as it is declared.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) name: Option<String>,
    pub(crate) arity: Arity,
    pub(crate) constraint: String,
    pub(crate) spelling: Spelling,
}

/// How many items a [`Part`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// As anywhere else.
    Full,
    /// Not at all, where a keyword already shows that it is there.
    Unit,
    /// As one of these keywords.
    Keyword(Vec<String>),
    /// Perhaps as only its `<…>`.
    Angled,
    /// In some way that only C++ knows.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::Operand,
        Self::Result,
        Self::Attribute,
        Self::Region,
        Self::Successor,
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Operand => "operand",
            Self::Result => "result",
            Self::Attribute => "attribute",
            Self::Region => "region",
            Self::Successor => "successor",
        }
    }
}

/// A part's place in a [`Signature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub kind: Kind,
    pub index: usize,
}

/// How a flat list is divided among parts of which several vary in length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Division {
    #[default]
    Unstated,
    Equal,
    /// By the sizes in an attribute, which has one of these names.
    Sized([&'static str; 2]),
}

/// The parts of each [`Kind`].
#[derive(Debug, Default)]
pub(crate) struct Signature {
    parts: [Vec<Part>; Kind::ALL.len()],
    pub operand_division: Division,
    pub result_division: Division,
}

impl Signature {
    pub fn add(&mut self, kind: Kind, part: Part) {
        self.parts[kind as usize].push(part);
    }

    pub fn parts(&self, kind: Kind) -> &[Part] {
        &self.parts[kind as usize]
    }

    pub fn part(&self, slot: Slot) -> &Part {
        &self.parts(slot.kind)[slot.index]
    }

    pub fn find(&self, kind: Kind, name: &str) -> Option<Slot> {
        let mut parts = self.parts(kind).iter();
        let index = parts.position(|part| part.name() == Some(name))?;
        Some(Slot { kind, index })
    }

    pub fn division(&self, kind: Kind) -> Division {
        match kind {
            Kind::Operand => self.operand_division,
            Kind::Result => self.result_division,
            _ => Division::Unstated,
        }
    }
}

impl Definition {
    /// The full name, such as `vector.maskedload`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its one-line summary, which may be empty.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Its description in Markdown, without the common indentation. It may be empty.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Its operands, in the order of the generic form.
    pub fn operands(&self) -> &[Part] {
        self.signature.parts(Kind::Operand)
    }

    /// Its results.
    pub fn results(&self) -> &[Part] {
        self.signature.parts(Kind::Result)
    }

    /// Its attributes and properties.
    pub fn attributes(&self) -> &[Part] {
        self.signature.parts(Kind::Attribute)
    }

    /// Its regions.
    pub fn regions(&self) -> &[Part] {
        self.signature.parts(Kind::Region)
    }

    /// Its successors.
    pub fn successors(&self) -> &[Part] {
        self.signature.parts(Kind::Successor)
    }

    /// Its `assemblyFormat`, on one line. It has none if its syntax is C++, or only generic.
    pub fn assembly_format(&self) -> Option<&str> {
        self.assembly_format.as_deref()
    }
}

impl Part {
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
