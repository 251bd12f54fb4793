//! What `mlir-tblgen` refuses in the format of a type or an attribute.

use super::element::{Element, FormatError, Node};
use super::lint::literal_fault;
use super::parse::{Language, parse};
use crate::signature::{Arity, Kind, Signature, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Top,
    Group,
    Struct,
    Custom,
}

struct Lint<'s> {
    signature: &'s Signature,
    /// The parameters that `params` stands for.
    all: Vec<Slot>,
    bound: Vec<Slot>,
    errors: Vec<FormatError>,
}

/// The faults in `format`. The `self_types` are parsed after it, as `: type`.
pub fn lint_parameters(
    format: &str,
    signature: &Signature,
    self_types: &[Slot],
) -> Vec<FormatError> {
    let nodes = match parse(format, signature, Language::Parameters, &|_, _| None) {
        Ok(nodes) => nodes,
        Err(error) => return vec![error],
    };
    let slots = signature.slots(Kind::Attribute);
    let mut lint = Lint {
        signature,
        all: slots.filter(|slot| !self_types.contains(slot)).collect(),
        bound: Vec::new(),
        errors: Vec::new(),
    };
    nodes.iter().for_each(|node| lint.node(node, Within::Top));
    for pair in nodes.windows(2) {
        // Even a literal that only prints a blank sets the two apart.
        let are_adjacent = format[pair[0].range.end..pair[1].range.start]
            .trim()
            .is_empty();
        if matches!(
            (&pair[0].element, &pair[1].element),
            (Element::Struct(_), Element::Literal(","))
        ) && are_adjacent
            && lint
                .read_by(&pair[0])
                .iter()
                .any(|&slot| lint.is_optional(slot))
        {
            lint.report(
                &pair[1],
                "a comma cannot follow a `struct` with optional parameters",
            );
        }
    }
    if !lint.errors.is_empty() {
        return lint.errors;
    }
    let lacking =
        (lint.all.iter()).filter(|slot| !lint.bound.contains(slot) && !lint.is_optional(**slot));
    let start = format.trim_end().len() - format.trim().len();
    let error = |&slot: &Slot| FormatError {
        range: start..format.trim_end().len(),
        message: format!("the format lacks the parameter `${}`", lint.name(slot)),
    };
    lacking.map(error).collect()
}

impl<'s> Lint<'s> {
    fn report(&mut self, node: &Node<'_>, message: impl Into<String>) {
        self.errors.push(FormatError {
            range: node.range.clone(),
            message: message.into(),
        });
    }

    fn name(&self, slot: Slot) -> &'s str {
        self.signature.part(slot).name().unwrap_or("")
    }

    fn is_optional(&self, slot: Slot) -> bool {
        self.signature.part(slot).arity != Arity::Single
    }

    /// The parameters that an element reads, apart from those in a group.
    fn read_by(&self, node: &Node<'_>) -> Vec<Slot> {
        match node.unqualified() {
            Element::Variable(slot) => vec![*slot],
            Element::Parameters => self.all.clone(),
            Element::Struct(arguments) | Element::Custom { arguments, .. } => {
                arguments.iter().flat_map(|it| self.read_by(it)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn bind(&mut self, node: &Node<'_>) {
        for slot in self.read_by(node) {
            if self.bound.contains(&slot) {
                self.report(
                    node,
                    format!("the format already has `${}`", self.name(slot)),
                );
            }
            self.bound.push(slot);
        }
    }

    fn node(&mut self, node: &Node<'_>, within: Within) {
        if node.is_anchor && within != Within::Group {
            self.report(node, "an anchor `^` must stand in an optional group");
        }
        let is_outermost = matches!(within, Within::Top | Within::Group);
        match &node.element {
            Element::Variable(_) => self.bind(node),
            Element::Qualified(_) if node.slot().is_some() => self.bind(node),
            Element::Parameters if within != Within::Custom => self.bind(node),
            Element::Literal(text) if is_outermost => {
                if let Some(message) = literal_fault(text) {
                    self.report(node, message);
                }
            }
            Element::Code if within == Within::Custom => {}
            Element::Ref(inner) if within == Within::Custom => {
                let is_known = |slot| self.bound.contains(&slot) || !self.all.contains(&slot);
                if !inner.slot().is_some_and(is_known) {
                    self.report(
                        node,
                        "`ref` takes a parameter that the format has read before",
                    );
                }
            }
            Element::Struct(arguments) if is_outermost => {
                self.arguments(node, arguments, Within::Struct)
            }
            Element::Custom { arguments, .. } if within != Within::Custom => {
                if within == Within::Struct && arguments.len() > 1 {
                    self.report(node, "in a `struct`, `custom` takes one parameter");
                }
                self.arguments(node, arguments, Within::Custom);
            }
            Element::Optional { then, otherwise } if is_outermost => self.group(then, otherwise),
            Element::Qualified(_) => self.report(node, "`qualified` takes one parameter"),
            _ => self.report(
                node,
                "this cannot stand here in the format of a type or an attribute",
            ),
        }
    }

    fn arguments(&mut self, directive: &Node<'_>, arguments: &[Node<'_>], within: Within) {
        if arguments.is_empty() {
            self.report(directive, "it needs an argument");
        }
        arguments.iter().for_each(|it| self.node(it, within));
    }

    fn group(&mut self, then: &[Node<'_>], otherwise: &[Node<'_>]) {
        let mut has_anchor = false;
        for node in then.iter().chain(otherwise) {
            self.node(node, Within::Group);
            let read = self.read_by(node);
            if let Some(&slot) = read.iter().find(|&&slot| !self.is_optional(slot)) {
                let message = format!(
                    "`${}` stands in an optional group, so it must be optional or have a default value",
                    self.name(slot)
                );
                self.report(node, message);
            } else if node.is_anchor && has_anchor {
                self.report(node, "an optional group may have only one anchor `^`");
            } else if node.is_anchor && read.is_empty() {
                self.report(node, "an anchor must read a parameter");
            }
            has_anchor |= node.is_anchor;
        }
    }
}
