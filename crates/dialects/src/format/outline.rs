//! A format as a flat list, for a search that may pass over what an operation does not have.

use super::element::{Element, Node};
use super::parse::{Language, parse};
use super::template::Piece;
use crate::definition::Definition;

/// Every literal, part and type that an operation's format may write, in order. A custom directive
/// is a [`Piece::Other`] and then its arguments. It is `None` if there is no format that can be read.
pub fn outline(definition: &Definition) -> Option<Vec<Piece>> {
    let (format, language) = match &definition.syntax.overlay_format {
        Some(format) => (format, Language::Overlay),
        None => (definition.raw_format.as_ref()?, Language::Operation),
    };
    let nodes = parse(format, definition.signature(), language, &|_, _| None).ok()?;
    let mut pieces = Vec::new();
    add(&nodes, &mut pieces);
    Some(pieces)
}

fn add(nodes: &[Node<'_>], pieces: &mut Vec<Piece>) {
    for node in nodes {
        match node.unqualified() {
            Element::Literal(text) => pieces.push(Piece::Literal((*text).to_owned())),
            Element::Variable(slot) | Element::Piece(_, Some(slot)) => {
                pieces.push(Piece::Part(*slot));
            }
            Element::All(kind) => pieces.push(Piece::All(*kind)),
            Element::Type(of) => pieces.push(Piece::Type(of.target())),
            Element::FunctionalType(_) => pieces.push(Piece::Type(None)),
            Element::Custom { name, arguments } => {
                pieces.push(Piece::Other((*name).to_owned()));
                add(arguments, pieces);
            }
            Element::Optional { then, otherwise } => {
                add(then, pieces);
                add(otherwise, pieces);
            }
            Element::Oilist {
                clauses: branches, ..
            }
            | Element::Choice(branches) => {
                for branch in branches {
                    add(branch, pieces);
                }
            }
            Element::Repeat { body, .. } => add(body, pieces),
            Element::One(inner) => add(std::slice::from_ref(inner), pieces),
            _ => {}
        }
    }
}
