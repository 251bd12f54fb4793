//! A format as text to fill in.

use super::element::{Element, Node};
use super::parse::{Directives, Language, parse};
use crate::automaton::Item;
use crate::signature::{Arity, Kind, Signature, Slot, Spelling, Target};

/// A piece of the usual way to write an operation. Of several ways, only the first is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// A keyword or a punctuation mark.
    Literal(String),
    /// One item of a part, or all of them.
    Part(Slot),
    /// Every part of a kind.
    All(Kind),
    /// The type of these, if that is known.
    Type(Option<Target>),
    /// Text that no part names, with a word for it.
    Other(String),
    /// What may be left out.
    Optional(Vec<Piece>),
}

struct Writer<'a>(&'a Signature);

/// It is `None` if the format cannot be read.
pub fn template<'a>(
    format: &'a str,
    signature: &Signature,
    language: Language,
    directives: Directives<'a, '_>,
) -> Option<Vec<Piece>> {
    let nodes = parse(format, signature, language, directives).ok()?;
    Some(Writer(signature).sequence(&nodes))
}

fn literal(text: &str) -> Piece {
    Piece::Literal(text.to_owned())
}

fn optional(pieces: Vec<Piece>) -> Vec<Piece> {
    match &pieces[..] {
        [] | [Piece::Optional(_)] => pieces,
        [first, ..] if *first == literal("loc") => Vec::new(),
        _ => vec![Piece::Optional(pieces)],
    }
}

impl Writer<'_> {
    fn sequence(&self, nodes: &[Node<'_>]) -> Vec<Piece> {
        nodes.iter().flat_map(|node| self.node(node)).collect()
    }

    fn node(&self, node: &Node<'_>) -> Vec<Piece> {
        match node.unqualified() {
            Element::Literal(text) => vec![literal(text)],
            Element::Variable(slot) => {
                let part = self.0.part(*slot);
                match part.arity {
                    _ if part.details.spelling == Spelling::Unit => Vec::new(),
                    Arity::VariadicOfVariadic => {
                        vec![literal("("), Piece::Part(*slot), literal(")")]
                    }
                    _ if part.details.spelling == Spelling::Angled
                        && slot.kind == Kind::Attribute =>
                    {
                        let is_qualified = matches!(node.element, Element::Qualified(_));
                        let prefix = part.details.prefix.as_deref().filter(|_| is_qualified);
                        let body = [literal("<"), Piece::Part(*slot), literal(">")];
                        prefix.map(literal).into_iter().chain(body).collect()
                    }
                    _ => vec![Piece::Part(*slot)],
                }
            }
            Element::All(Kind::Operand) if !self.0.parts(Kind::Operand).is_empty() => {
                let slots = self.0.slots(Kind::Operand);
                let listed = slots.flat_map(|slot| [literal(","), Piece::Part(slot)]);
                listed.skip(1).collect()
            }
            Element::All(kind) => vec![Piece::All(*kind)],
            Element::Type(of) => vec![Piece::Type(of.target())],
            Element::EachType(targets) => vec![Piece::Type(targets.first().copied())],
            Element::FunctionalType(pair) => {
                let list = |of: &Node<'_>| [literal("("), Piece::Type(of.target()), literal(")")];
                [&list(&pair[0])[..], &[literal("->")], &list(&pair[1])].concat()
            }
            Element::Custom { name, .. } => vec![Piece::Other((*name).to_owned())],
            Element::Optional { then, .. } => optional(self.sequence(then)),
            Element::Oilist { clauses, .. } => (clauses.iter())
                .flat_map(|clause| optional(self.sequence(clause)))
                .collect(),
            Element::Choice(branches) => {
                let first = (branches.first()).map_or(Vec::new(), |it| self.sequence(it));
                match branches.iter().any(Vec::is_empty) {
                    true => optional(first),
                    false => first,
                }
            }
            Element::Repeat { body, .. } => self.sequence(body),
            Element::One(inner) => self.node(inner),
            Element::Piece(item, slot) => piece(item, *slot),
            Element::Parameters => vec![Piece::All(Kind::Attribute)],
            _ => Vec::new(),
        }
    }
}

fn piece(item: &Item, slot: Option<Slot>) -> Vec<Piece> {
    let named = |word: &str| slot.map_or(Piece::Other(word.to_owned()), Piece::Part);
    match item {
        Item::Dictionary if slot.is_none() => Vec::new(),
        Item::Type if slot.is_none() => vec![Piece::Type(None)],
        Item::Symbol => vec![literal("@"), named("name")],
        Item::Group(b'(') => vec![literal("("), named("…"), literal(")")],
        Item::Group(b'[') => vec![literal("["), named("…"), literal("]")],
        Item::Group(_) => vec![literal("<"), named("…"), literal(">")],
        Item::Attribute | Item::Dictionary => vec![named("attribute")],
        Item::Integer => vec![named("integer")],
        _ => vec![named("value")],
    }
}
