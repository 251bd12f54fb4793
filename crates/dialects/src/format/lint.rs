//! What `mlir-tblgen` refuses in a format that can be read.

use std::ops::Range;

use super::element::{Element, FormatError, Node};
use super::parse::{Language, parse};
use crate::definition::{Definition, Rule};
use crate::signature::{Arity, Kind, Signature, Slot, Spelling, Target};

const PUNCTUATION: &[&str] = &[
    "_", ":", ",", "=", "<", ">", "(", ")", "{", "}", "[", "]", "?", "+", "-", "*", "/", "|", "->",
    "...",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    InGroup,
    InCustom,
}

struct Lint<'s> {
    signature: &'s Signature,
    bound: Vec<Target>,
    typed: Vec<Target>,
    has_attr_dict: bool,
    errors: Vec<FormatError>,
}

fn overlaps(one: Target, other: Target) -> bool {
    match (one, other) {
        (Target::Part(one), Target::Part(other)) => one == other,
        _ => one.kind() == other.kind(),
    }
}

/// The faults in `format`. C++ works out the types of the parts that are `inferred`.
pub fn lint(format: &str, definition: &Definition, inferred: &[Slot]) -> Vec<FormatError> {
    let signature = definition.signature();
    let nodes = match parse(format, signature, Language::Operation, &|_, _| None) {
        Ok(nodes) => nodes,
        Err(error) => return vec![error],
    };
    let mut lint = Lint {
        signature,
        bound: Vec::new(),
        typed: Vec::new(),
        has_attr_dict: false,
        errors: Vec::new(),
    };
    lint.sequence(&nodes, Place::Top);
    if lint.errors.is_empty() {
        let start = format.len() - format.trim_start().len();
        lint.completeness(definition, inferred, start..format.trim_end().len());
    }
    lint.errors
}

impl Lint<'_> {
    fn report(&mut self, range: &Range<usize>, message: impl Into<String>) {
        self.errors.push(FormatError {
            range: range.clone(),
            message: message.into(),
        });
    }

    fn described(&self, target: Target) -> String {
        match target {
            Target::All(kind) => format!("the {}s", kind.noun()),
            Target::Part(slot) => match self.signature.part(slot).name() {
                Some(name) => format!("the {} `${name}`", slot.kind.noun()),
                None => format!("the unnamed {} number {}", slot.kind.noun(), slot.index()),
            },
        }
    }

    fn sequence(&mut self, nodes: &[Node<'_>], place: Place) {
        for node in nodes {
            if node.is_anchor && place != Place::InGroup {
                self.report(&node.range, "an anchor `^` must stand in an optional group");
            }
            self.node(node, place);
        }
    }

    fn node(&mut self, node: &Node<'_>, place: Place) {
        let range = &node.range;
        match node.unqualified() {
            Element::Literal(text) => {
                let is_word = text
                    .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
                    && text.bytes().all(tree_sitter_mlir::lexer::is_word_byte);
                if place == Place::InCustom {
                    self.report(range, "a literal cannot be an argument of `custom`");
                } else if !is_word && !PUNCTUATION.contains(text) {
                    self.report(
                        range,
                        format!("`{text}` is neither a keyword nor one punctuation mark"),
                    );
                }
            }
            Element::Variable(_) | Element::All(_) => self.bind(node),
            Element::AttrDict | Element::AttrDictWithKeyword
                if std::mem::replace(&mut self.has_attr_dict, true) =>
            {
                self.report(range, "`attr-dict` appears twice");
            }
            Element::Type(of) => self.bind_type(of),
            Element::FunctionalType(pair) => pair.iter().for_each(|of| self.bind_type(of)),
            Element::Ref(_) if place != Place::InCustom => {
                self.report(range, "`ref` must be an argument of `custom`")
            }
            Element::Ref(inner) => {
                let earlier = match inner.unqualified() {
                    Element::Type(_) => &self.typed,
                    _ => &self.bound,
                };
                let target = inner
                    .target()
                    .filter(|&it| !earlier.iter().any(|&other| overlaps(it, other)));
                if let Some(target) = target {
                    self.report(
                        range,
                        format!(
                            "`ref` comes before the format has read {}",
                            self.described(target)
                        ),
                    );
                }
            }
            Element::Custom { arguments, .. } => self.sequence(arguments, Place::InCustom),
            Element::Optional { then, otherwise } => {
                self.anchors(then, otherwise);
                self.sequence(then, Place::InGroup);
                self.sequence(otherwise, Place::InGroup);
            }
            Element::Oilist { clauses, .. } => {
                clauses.iter().for_each(|it| self.sequence(it, Place::Top))
            }
            _ => {}
        }
    }

    fn bind(&mut self, node: &Node<'_>) {
        let Some(target) = node.target() else { return };
        if target.kind() == Kind::Result {
            self.report(
                &node.range,
                "a result can only be named inside `type(…)` or `functional-type(…)`",
            );
        } else if self.bound.iter().any(|&other| overlaps(target, other)) {
            self.report(
                &node.range,
                format!("the format already has {}", self.described(target)),
            );
        }
        self.bound.push(target);
    }

    fn bind_type(&mut self, of: &Node<'_>) {
        let Some(target) = of.target() else { return };
        if !matches!(target.kind(), Kind::Operand | Kind::Result) {
            self.report(&of.range, "only an operand or a result has a type here");
        } else if self.typed.iter().any(|&other| overlaps(target, other)) {
            self.report(
                &of.range,
                format!(
                    "the format already has the type of {}",
                    self.described(target)
                ),
            );
        }
        self.typed.push(target);
    }

    fn anchors(&mut self, then: &[Node<'_>], otherwise: &[Node<'_>]) {
        let mut anchors = then.iter().chain(otherwise).filter(|node| node.is_anchor);
        let Some(anchor) = anchors.next() else { return };
        if let Some(second) = anchors.next() {
            self.report(
                &second.range,
                "an optional group may have only one anchor `^`",
            );
        }
        let is_required = |node: &Node<'_>, kinds: &[Kind]| match node.target() {
            Some(Target::Part(slot)) => {
                let part = self.signature.part(slot);
                kinds.contains(&slot.kind)
                    && part.arity == Arity::Single
                    && !part.details.is_property
                    && part.details.spelling != Spelling::Unit
            }
            _ => false,
        };
        let values = [Kind::Operand, Kind::Result];
        let required = then
            .iter()
            .chain(otherwise)
            .find(|node| is_required(node, &values));
        if matches!(anchor.element, Element::Literal(_)) {
            self.report(&anchor.range, "a literal cannot be an anchor");
        } else if is_required(anchor, &[Kind::Attribute, Kind::Operand, Kind::Result]) {
            self.report(
                &anchor.range,
                "an anchor must be optional or variadic, or have a default value",
            );
        } else if let Some(node) = required {
            self.report(
                &node.range,
                "an operand or a result in an optional group must be optional or variadic",
            );
        }
    }

    fn completeness(&mut self, definition: &Definition, inferred: &[Slot], whole: Range<usize>) {
        if !self.has_attr_dict {
            self.report(&whole, "the format has no `attr-dict`");
        }
        let slots = |kind| self.signature.slots(kind);
        for slot in slots(Kind::Operand)
            .chain(slots(Kind::Region))
            .chain(slots(Kind::Successor))
        {
            if !self.bound.iter().any(|target| target.covers(slot)) {
                self.report(
                    &whole,
                    format!("the format lacks {}", self.described(Target::Part(slot))),
                );
            }
        }
        let is_typed = |slot: Slot| self.typed.iter().any(|target| target.covers(slot));
        let is_known = |slot: Slot| {
            is_typed(slot)
                || slot.kind == Kind::Attribute
                || self.signature.part(slot).details.builder.is_some()
        };
        let follows = |slot: Slot| {
            definition.details.rules.iter().any(|rule| match rule {
                Rule::Same(group) => {
                    group.contains(&slot) && group.iter().any(|&other| is_known(other))
                }
                Rule::Uniform(kinds) => kinds.contains(&slot.kind) && !self.typed.is_empty(),
                Rule::Computed { target, .. } => *target == slot,
            })
        };
        let untyped = slots(Kind::Operand)
            .chain(slots(Kind::Result))
            .filter(|&slot| !is_known(slot) && !follows(slot) && !inferred.contains(&slot));
        for slot in untyped.collect::<Vec<_>>() {
            let part = self.described(Target::Part(slot));
            self.report(&whole, format!("the type of {part} cannot be inferred: add `type(…)` for it, or a trait that gives it"));
        }
    }
}
