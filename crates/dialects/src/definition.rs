//! What a `.td` file and an overlay say about one operation, type or attribute.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tablegen_eval::Location;

use crate::automaton::Automaton;
use crate::signature::{Kind, Part, Signature, Slot};
use crate::snippet::Snippet;

/// An operation's definition.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) description: String,
    pub(crate) assembly_format: Option<String>,
    pub(crate) trait_names: Vec<String>,
    #[serde(skip)]
    pub(crate) location: Option<Location>,
    /// The declared format with its blanks, to which places in it refer.
    pub(crate) raw_format: Option<String>,
    #[serde(skip)]
    pub(crate) syntax: Syntax,
    /// What the verifier needs to know.
    pub details: Details,
}

/// The ways to read the custom form. With neither, C++ decides all of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Syntax {
    /// With what overlays say.
    pub exact: Option<Arc<Automaton>>,
    /// The format as it is declared, if an overlay spells out some of its directives. For a format
    /// that may be outdated, the same with room for the clauses of other versions.
    pub lenient: Option<Arc<Automaton>>,
    /// An overlay gives the format, and may be of another version. So a misfit proves nothing.
    pub may_be_outdated: bool,
    /// What an overlay gives, where none is declared.
    pub overlay_format: Option<String>,
}

/// What else is known of a [`Definition`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Details {
    /// Its parts.
    pub signature: Signature,
    /// What its traits mean.
    pub traits: Traits,
    /// How its types follow from one another.
    pub rules: Vec<Rule>,
    /// What else must hold of it.
    pub requirements: Vec<Requirement>,
    /// What its regions must give back.
    pub yields: Vec<Yield>,
    /// Each successor, and the operand that is passed to it.
    pub branches: Vec<(Slot, Slot)>,
    /// The attributes whose symbols must exist.
    pub references: Vec<Slot>,
    /// The operations that it may stand in: their names, or those of their C++ classes.
    pub parents: Vec<String>,
    /// The bare name of its C++ class.
    pub class: String,
    /// The dialect of the operations in its regions that are written without one.
    pub default_dialect: Option<String>,
    /// It may be of another version than the text, and so causes no error.
    pub is_guessed: bool,
    /// A part of its record could not be evaluated, so it is never more than a guess.
    pub is_incomplete: bool,
    /// It is meant for several versions, so only a custom form that fits it is judged by it.
    pub is_approximate: bool,
}

bitflags::bitflags! {
    /// The traits that mean something here.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Traits: u16 {
        /// Its regions cannot use the values outside.
        const ISOLATED = 1;
        /// Its region holds a table of symbols.
        const SYMBOL_TABLE = 1 << 1;
        /// It may define a symbol.
        const SYMBOL = 1 << 2;
        /// It ends a block.
        const TERMINATOR = 1 << 3;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 4;
        /// Its custom form may leave out the terminator.
        const IMPLICIT_TERMINATOR = 1 << 5;
        /// In its regions, a use may come before its definition.
        const GRAPH = 1 << 6;
        /// It is a function.
        const FUNCTION = 1 << 7;
        /// Its operands and results are those of the function that it refers to.
        const DIRECT_CALL = 1 << 8;
        /// Its operands and results are all shaped alike, unless some operands are scalars.
        const ELEMENTWISE = 1 << 9;
        /// Its dialect may have operations that no `.td` file defines.
        const EXTENSIBLE = 1 << 10;
        /// It has neither a format nor a parser.
        const GENERIC_ONLY = 1 << 11;
        /// It hands its operands to the operation around it.
        const RETURN_LIKE = 1 << 12;
        /// It calls something.
        const CALL = 1 << 13;
    }
}

/// How types follow from one another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rule {
    /// These parts have the same type, or the same list of types.
    Same(Vec<Slot>),
    /// Every value of these kinds has the same type, but for sizes that are unknown in some.
    Uniform(Vec<Kind>),
    /// A part's type, or list of types, is computed.
    Computed {
        /// The part.
        target: Slot,
        /// What computes it.
        value: Arc<Snippet>,
        /// It applies only where no type is written.
        is_default: bool,
    },
}

/// A condition on a whole operation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Requirement {
    /// The condition.
    pub condition: Arc<Snippet>,
    /// What to say if it is false.
    pub message: String,
}

/// What the terminators of a region must pass on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Yield {
    /// The region.
    pub region: Slot,
    /// The name of the terminator.
    pub terminator: String,
    /// The types of its operands.
    pub types: Arc<Snippet>,
}

impl Definition {
    /// Every snippet that it holds, always in the same order.
    pub(crate) fn snippets_mut(&mut self) -> impl Iterator<Item = &mut Arc<Snippet>> {
        let details = &mut self.details;
        let of_parts = (details.signature.all_parts_mut()).flat_map(|part| {
            part.details
                .predicate
                .iter_mut()
                .chain(&mut part.details.builder)
        });
        let of_rules = details.rules.iter_mut().filter_map(|rule| match rule {
            Rule::Computed { value, .. } => Some(value),
            Rule::Same(_) | Rule::Uniform(_) => None,
        });
        (of_parts.chain(of_rules))
            .chain(details.requirements.iter_mut().map(|it| &mut it.condition))
            .chain(details.yields.iter_mut().map(|it| &mut it.types))
    }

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
        self.details.signature.parts(Kind::Operand)
    }

    /// Its results.
    pub fn results(&self) -> &[Part] {
        self.details.signature.parts(Kind::Result)
    }

    /// Its attributes and properties.
    pub fn attributes(&self) -> &[Part] {
        self.details.signature.parts(Kind::Attribute)
    }

    /// Its regions.
    pub fn regions(&self) -> &[Part] {
        self.details.signature.parts(Kind::Region)
    }

    /// Its successors.
    pub fn successors(&self) -> &[Part] {
        self.details.signature.parts(Kind::Successor)
    }

    /// The names of its traits and interfaces, such as `Pure` and `Commutative`, and of those that
    /// they stand for.
    pub fn traits(&self) -> impl Iterator<Item = &str> {
        self.trait_names.iter().map(String::as_str)
    }

    /// Where its record is named. It has none if only an overlay defines it.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The format that its custom form is read by: the declared one, or else an overlay's.
    pub fn format(&self) -> Option<&str> {
        (self.assembly_format()).or(self.syntax.overlay_format.as_deref())
    }

    /// Whether its declared format writes this part's type in full, as `qualified(type($part))` does.
    pub fn qualifies(&self, part: &str) -> bool {
        (self.assembly_format()).is_some_and(|it| it.contains(&format!("qualified(type(${part}))")))
    }

    /// Whether the operation has any of the traits.
    pub fn has(&self, traits: Traits) -> bool {
        self.details.traits.intersects(traits)
    }

    /// The operands, results, attributes, regions and successors that are declared.
    pub fn signature(&self) -> &Signature {
        &self.details.signature
    }

    /// Whether its format has a place for the type of this part.
    pub fn writes_type_of(&self, slot: Slot) -> bool {
        let owners = self.syntax.exact.iter().flat_map(|it| &it.owners);
        (owners.flat_map(|owner| owner.typed())).any(|target| target.covers(slot))
    }

    /// Whether `mlir-tblgen` writes all of its parser.
    pub fn is_declarative(&self) -> bool {
        self.syntax.overlay_format.is_none()
            && (self.raw_format.as_ref()).is_some_and(|format| !format.contains("custom"))
    }

    /// Its `assemblyFormat`, on one line. It has none if its syntax is C++, or only generic.
    pub fn assembly_format(&self) -> Option<&str> {
        self.assembly_format.as_deref()
    }
}
