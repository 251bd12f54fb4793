//! Which declared part each operand, region and successor of one operation is.

use std::ops::Range;

use tree_sitter_mlir::{Operation, TypedNode};

use super::division;
use super::search::{Brackets, Claims, DeadEnd, search};
use super::tokens::{TokenKind, Tokens};
use crate::definition::{Arity, Definition, Kind, Slot};
use crate::format::{Automaton, Owner};

/// How many brackets C++ may leave open at once.
const MAX_SPLIT_BRACKETS: usize = 4;

/// What an operation's text says, as far as its definition explains it.
pub enum Reading<'a, 'd> {
    /// Everything is written in the order of declaration.
    InOrder,
    /// The format fits.
    Format(Fit<'a, 'd>),
    /// The format does not fit.
    Misfit(Tokens<'a>, DeadEnd<'d>),
    /// C++ decides the whole syntax.
    Opaque,
    /// It is broken, or too long.
    Unreadable,
}

pub struct Fit<'a, 'd> {
    automaton: &'d Automaton,
    tokens: Tokens<'a>,
    claims: Claims,
}

/// The items of one kind whose parts are certain.
#[derive(Debug, Default)]
pub struct Placement {
    /// Where an item starts, and its part's index, in source order.
    pub items: Vec<(usize, usize)>,
    /// The parts that may have more items than these.
    pub open_parts: Vec<usize>,
}

fn starts(operation: Operation<'_>, kind: Kind) -> Vec<usize> {
    fn of<'a>(nodes: impl Iterator<Item: TypedNode<'a>>) -> Vec<usize> {
        nodes.map(|node| node.range().start).collect()
    }
    match kind {
        Kind::Operand => of(operation.operands()),
        Kind::Region => of(operation.regions()),
        Kind::Successor => of(operation.successors()),
        Kind::Result | Kind::Attribute => Vec::new(),
    }
}

/// Whether an error outside its regions may have cost it a part.
pub fn is_broken(operation: Operation<'_>) -> bool {
    let node = operation.raw();
    node.has_error()
        && (node.children(&mut node.walk()))
            .any(|child| child.has_error() && child.kind() != "region")
}

impl<'a, 'd> Reading<'a, 'd> {
    pub fn of(operation: Operation<'a>, definition: &'d Definition) -> Self {
        if is_broken(operation) {
            return Self::Unreadable;
        }
        if matches!(operation, Operation::GenericOperation(_)) {
            return Self::InOrder;
        }
        let Some(automaton) = &definition.automaton else {
            // The grammar knows the syntax of `arith.select`.
            return operation.arith().map_or(Self::Opaque, |_| Self::InOrder);
        };
        let read = |brackets| Self::by_format(operation, definition, automaton, brackets);
        match read(Brackets::Paired) {
            // Few formats split brackets, and allowing for it always would leave many roles in doubt.
            misfit @ Self::Misfit(..) if automaton.has_custom_directive() => {
                match read(Brackets::Split) {
                    Self::Misfit(..) => misfit,
                    reading => reading,
                }
            }
            reading => reading,
        }
    }

    fn by_format(
        operation: Operation<'a>,
        definition: &Definition,
        automaton: &'d Automaton,
        brackets: Brackets,
    ) -> Self {
        let depth = match brackets {
            Brackets::Paired => automaton.depth,
            Brackets::Split => automaton.depth + MAX_SPLIT_BRACKETS,
        };
        let tokens = Tokens::of(operation, depth, !definition.regions().is_empty());
        match search(automaton, &tokens, brackets) {
            Some(Ok(claims)) => Self::Format(Fit {
                automaton,
                tokens,
                claims,
            }),
            Some(Err(dead_end)) => Self::Misfit(tokens, dead_end),
            None => Self::Unreadable,
        }
    }

    /// The error says why the operation cannot have the items that it has.
    pub fn place(
        &self,
        operation: Operation<'_>,
        definition: &Definition,
        kind: Kind,
    ) -> Result<Placement, String> {
        match self {
            Self::InOrder => {
                Placement::in_order(operation, definition, kind, starts(operation, kind))
            }
            Self::Format(fit) => fit.place(operation, definition, kind),
            Self::Opaque => Ok(Placement::in_any_order(operation, definition, kind)),
            Self::Misfit(..) | Self::Unreadable => Ok(Placement::unknown(definition, kind)),
        }
    }
}

impl Placement {
    pub fn unknown(definition: &Definition, kind: Kind) -> Self {
        Self {
            items: Vec::new(),
            open_parts: (0..definition.signature.parts(kind).len()).collect(),
        }
    }

    fn in_order(
        operation: Operation<'_>,
        definition: &Definition,
        kind: Kind,
        starts: Vec<usize>,
    ) -> Result<Self, String> {
        let sizes = division::sizes(operation, &definition.signature, kind, starts.len())?;
        Ok(match sizes {
            Some(sizes) => Self {
                items: starts.into_iter().zip(division::spread(&sizes)).collect(),
                open_parts: Vec::new(),
            },
            None => Self::unknown(definition, kind),
        })
    }

    /// C++ may write the items in any order, so they have a part only if just one can have them.
    fn in_any_order(operation: Operation<'_>, definition: &Definition, kind: Kind) -> Self {
        let parts = definition.signature.parts(kind);
        let starts = starts(operation, kind);
        let mut singles = (0..parts.len()).filter(|&index| parts[index].arity == Arity::Single);
        let only_part = match (parts, singles.next(), singles.next()) {
            ([part], ..) if part.arity.allows(starts.len()) => Some(0),
            (_, single, None) if starts.len() == 1 => single,
            _ => None,
        };
        let is_certain = kind != Kind::Operand || are_surely_uses(operation, definition, &starts);
        match only_part.filter(|_| is_certain) {
            Some(part) => Self {
                items: starts.into_iter().map(|start| (start, part)).collect(),
                open_parts: Vec::new(),
            },
            None => Self::unknown(definition, kind),
        }
    }

    /// Where the items of a part start, if all of them are known.
    pub fn starts_of(&self, part: usize) -> Option<impl Iterator<Item = usize>> {
        let items = self.items.iter().filter(move |item| item.1 == part);
        (!self.open_parts.contains(&part)).then(|| items.map(|item| item.0))
    }
}

/// A value before a region may be an argument of that region. It is not if its name is already
/// defined, unless the operation is isolated, which lets it define a name again.
fn are_surely_uses(operation: Operation<'_>, definition: &Definition, starts: &[usize]) -> bool {
    let is_defined_before = |&start: &usize| {
        let name = operation.document().name_at(start);
        name.and_then(|name| name.definition())
            .is_some_and(|definition| definition.range().start < operation.range().start)
    };
    definition.regions().is_empty()
        || (!definition.is_isolated && starts.iter().all(is_defined_before))
}

impl Fit<'_, '_> {
    fn owners_of(&self, token: usize) -> impl Iterator<Item = &Owner> {
        let rivals = &self.claims.rivals;
        let rivals = &rivals[rivals.partition_point(|rival| rival.0 < token)..];
        let rivals = rivals.iter().take_while(move |rival| rival.0 == token);
        let owners = [self.claims.owners[token]].into_iter();
        (owners.chain(rivals.map(|rival| rival.1))).map(|owner| &self.automaton.owners[owner])
    }

    fn sole_owner(&self, token: usize) -> Option<&Owner> {
        let mut owners = self.owners_of(token);
        owners.next().filter(|_| owners.next().is_none())
    }

    fn could_be(&self, token: usize, kind: Kind) -> bool {
        match kind {
            Kind::Operand => self.tokens.kind(token) == Some(TokenKind::Value),
            Kind::Successor => self.tokens.kind(token) == Some(TokenKind::Successor),
            _ => self.tokens.is(token, "{"),
        }
    }

    fn place(
        &self,
        operation: Operation<'_>,
        definition: &Definition,
        kind: Kind,
    ) -> Result<Placement, String> {
        let mut placement = Placement::default();
        let mut in_order = Vec::new();
        let is_all = |owner: &Owner| matches!(owner, Owner::All(all) if *all == kind);
        for token in (0..self.tokens.list.len()).filter(|&token| self.could_be(token, kind)) {
            let start = self.tokens.list[token].range.start;
            let owner = self.sole_owner(token);
            if let Some(part) = owner.and_then(|owner| owner.certain_part(kind)) {
                placement.items.push((start, part));
            } else if owner.is_some_and(is_all) {
                in_order.push(start);
            } else if self.owners_of(token).any(is_all) {
                return Ok(Placement::unknown(definition, kind));
            } else {
                for part in self.owners_of(token).flat_map(|owner| owner.parts(kind)) {
                    if !placement.open_parts.contains(&part) {
                        placement.open_parts.push(part);
                    }
                }
            }
        }
        if self.automaton.owners.iter().any(is_all) {
            return Placement::in_order(operation, definition, kind, in_order);
        }
        self.check_repeats(definition, kind, &placement)?;
        Ok(placement)
    }

    /// An `oilist` takes each clause once, which the automaton does not count.
    fn check_repeats(
        &self,
        definition: &Definition,
        kind: Kind,
        placement: &Placement,
    ) -> Result<(), String> {
        let count = |index| {
            placement
                .items
                .iter()
                .filter(|item| item.1 == index)
                .count()
        };
        let mut parts = definition.signature.parts(kind).iter().enumerate();
        match parts.find(|(index, part)| !part.arity.allows(2) && count(*index) > 1) {
            Some((index, part)) => Err(format!(
                "expected one `{}`, found {}",
                part.name().unwrap_or(kind.noun()),
                count(index)
            )),
            None => Ok(()),
        }
    }

    /// The source of an attribute that the format spells out, if every path agrees on it.
    pub fn attribute(&self, slot: Slot) -> Option<Range<usize>> {
        let is_it = |owner: &Owner| matches!(owner, Owner::Variable(own) if *own == slot);
        let may_be_it = |token: &usize| self.owners_of(*token).any(is_it);
        let first = (0..self.tokens.list.len()).find(may_be_it)?;
        let last = (0..self.tokens.list.len()).rfind(may_be_it)?;
        (first..=last)
            .all(|token| self.sole_owner(token).is_some_and(is_it))
            .then(|| self.tokens.list[first].range.start..self.tokens.list[last].range.end)
    }
}

impl Owner {
    fn parts(&self, kind: Kind) -> impl Iterator<Item = usize> {
        let slots = match self {
            Self::Variable(slot) => std::slice::from_ref(slot),
            Self::Custom(slots) => slots,
            Self::Nothing | Self::All(_) => &[],
        };
        let of_kind = slots.iter().filter(move |slot| slot.kind == kind);
        of_kind.map(|slot| slot.index)
    }

    /// The part of any item of this kind among its tokens.
    fn certain_part(&self, kind: Kind) -> Option<usize> {
        // Beside a region, C++ may read values that are its arguments, and braces that are not it.
        let has_region = self.parts(Kind::Region).next().is_some();
        if matches!(self, Self::Custom(_)) && has_region && kind != Kind::Successor {
            return None;
        }
        let mut parts = self.parts(kind);
        parts.next().filter(|_| parts.next().is_none())
    }
}
