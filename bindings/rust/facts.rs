//! What the syntax of a custom operation does not say, and its definition may.

/// An answer that may be unknown. Only a certain one is a ground for an error or an edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Answer {
    /// Certainly.
    Yes,
    /// Certainly not.
    No,
    /// It cannot be told.
    #[default]
    Unknown,
}

impl From<bool> for Answer {
    fn from(is_so: bool) -> Self {
        if is_so { Self::Yes } else { Self::No }
    }
}

impl Answer {
    /// Whether both hold.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::No, _) | (_, Self::No) => Self::No,
            (Self::Yes, Self::Yes) => Self::Yes,
            _ => Self::Unknown,
        }
    }

    /// Whether either holds.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        self.opposite().and(other.opposite()).opposite()
    }

    /// Whether it does not hold.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            Self::Unknown => Self::Unknown,
        }
    }
}

/// Which symbol an operation defines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DefinedSymbol {
    /// It is left to a guess.
    #[default]
    Unknown,
    /// Every symbol that it spells is a reference.
    None,
    /// The one at this offset.
    At(u32),
    /// The one at this offset, which its dialect keeps apart from the symbol table's own.
    InnerAt(u32),
}

/// What is known of one operation.
#[derive(Clone, Copy, Debug, Default)]
pub struct OperationFacts {
    /// Whether its regions are cut off from the values outside.
    pub is_isolated: Answer,
    /// Whether the symbols in its region form a table of their own.
    pub is_symbol_table: Answer,
    /// The symbol that it defines.
    pub symbol: DefinedSymbol,
    /// These come from a definition that may be of another version, and so cause no error.
    pub is_guessed: bool,
}

/// What a value in a custom operation, outside its regions, is doing there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderRole {
    /// It is an operand.
    Use,
    /// It is an argument of the operation's only region.
    Binding,
    /// It is no operand. The first of its spelling is a definition, and any others refer to that.
    Parameter,
    /// Its dialect may never look it up.
    Mention,
}

/// What definitions say, for resolving names. Where they say nothing, it goes by the spelling.
#[derive(Debug, Default)]
pub struct Facts {
    /// One for each operation of the IR, or none at all.
    pub operations: Vec<OperationFacts>,
    /// One for each of its mentions, or none at all.
    pub header_roles: Vec<Option<HeaderRole>>,
    /// Whether a `// -----` line starts a fresh scope.
    pub splits_at_markers: bool,
}

impl Facts {
    /// For a whole file, with no definitions.
    pub(crate) fn none() -> Self {
        Self {
            splits_at_markers: true,
            ..Self::default()
        }
    }
}

/// Whether this comment, with all that follows it, is a marker at which `mlir-opt` can split.
pub(crate) fn is_section_marker(text: &[u8]) -> bool {
    text.strip_prefix(b"// -----").is_some_and(|rest| {
        let blanks = rest.iter().take_while(|byte| b" \t".contains(byte)).count();
        matches!(rest[blanks..], [] | [b'\r' | b'\n', ..] | [b'/', b'/', ..])
    })
}
