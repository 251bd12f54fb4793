//! A format as text to fill in.

use super::element::{Element, Node};
use super::parse::{Directives, Language, parse};
use crate::automaton::Item;
use crate::signature::{Arity, Kind, Part, Signature, Slot, Spelling, Target};
use crate::snippet::Expression;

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

struct Writer<'a> {
    signature: &'a Signature,
    /// The required attributes that the format has no other place for.
    dictionary: Vec<Piece>,
    /// Whether they go in `prop-dict`, and not in `attr-dict`.
    has_properties: bool,
}

/// It is `None` if the format cannot be read.
pub fn template<'a>(
    format: &'a str,
    signature: &Signature,
    language: Language,
    directives: Directives<'a, '_>,
) -> Option<Vec<Piece>> {
    let nodes = parse(format, signature, language, directives).ok()?;
    let writer = Writer {
        signature,
        // An overlay describes a parser in C++, which may fill in attributes that it does not name.
        dictionary: match language {
            Language::Operation => Piece::required_attributes(signature, format),
            _ => Vec::new(),
        },
        has_properties: (nodes.iter()).any(|it| matches!(it.element, Element::PropDict)),
    };
    Some(writer.sequence(&nodes))
}

impl Piece {
    /// A dictionary of the required attributes that `format` does not name. It is empty if there are none.
    pub fn required_attributes(signature: &Signature, format: &str) -> Vec<Self> {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let variables = format.split('$').skip(1);
        let named = Vec::from_iter(variables.filter_map(|it| it.split(|c| !is_in_name(c)).next()));
        // A format works out the sizes of an operand's lists, which are kept in an array.
        let mut operands = signature.parts(Kind::Operand).iter();
        let infers_sizes =
            !format.is_empty() && operands.any(|it| it.arity == Arity::VariadicOfVariadic);
        let mut pieces = Vec::new();
        for part in signature.parts(Kind::Attribute) {
            let Some(name) = part.name() else {
                continue;
            };
            let is_inferred = infers_sizes && part.details.spelling == Spelling::DenseArray;
            if part.arity != Arity::Single || is_inferred || named.contains(&name) {
                continue;
            }
            pieces.push(literal(if pieces.is_empty() { "{" } else { "," }));
            pieces.extend([literal(name), literal("="), Self::Other(name.to_owned())]);
            if let Some(ty) = type_of_number(part) {
                pieces.extend([literal(":"), Self::Literal(ty)]);
            }
        }
        if !pieces.is_empty() {
            pieces.push(literal("}"));
        }
        pieces
    }
}

/// The type that must follow a number in a dictionary, if the attribute has only one.
fn type_of_number(part: &Part) -> Option<String> {
    let Expression::Call(call) = part.details.builder.as_ref()?.expression() else {
        return None;
    };
    match (&*call.name, call.arguments.get(1..)?) {
        // A boolean is written with no type.
        ("getIntegerType", [Expression::Integer(1)]) => None,
        ("getIntegerType", [Expression::Integer(width)]) => Some(format!("i{width}")),
        ("getIntegerType", [Expression::Integer(width), Expression::Name(is_signed)]) => {
            let sign = if &**is_signed == "true" { 's' } else { 'u' };
            Some(format!("{sign}i{width}"))
        }
        ("getIndexType", []) => Some("index".to_owned()),
        ("getF32Type", []) => Some("f32".to_owned()),
        ("getF64Type", []) => Some("f64".to_owned()),
        _ => None,
    }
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
                let part = self.signature.part(*slot);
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
            Element::All(Kind::Operand) if !self.signature.parts(Kind::Operand).is_empty() => {
                let slots = self.signature.slots(Kind::Operand);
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
            Element::Parameters | Element::Struct(_) => vec![Piece::All(Kind::Attribute)],
            _ if self.dictionary.is_empty() => Vec::new(),
            Element::PropDict => [&[literal("<")], &self.dictionary[..], &[literal(">")]].concat(),
            _ if self.has_properties => Vec::new(),
            Element::AttrDict => self.dictionary.clone(),
            Element::AttrDictWithKeyword => {
                [&[literal("attributes")], &self.dictionary[..]].concat()
            }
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
