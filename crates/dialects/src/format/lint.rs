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

pub fn is_keyword(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(tree_sitter_mlir::lexer::is_word_byte)
}

pub(super) fn literal_fault(text: &str) -> Option<String> {
    let is_valid = is_keyword(text) || PUNCTUATION.contains(&text);
    (!is_valid).then(|| format!("`{text}` is neither a keyword nor one punctuation mark"))
}

/// The faults in `format`. C++ works out the types of the parts that are `inferred`. The attributes
/// that are `open_ended` may be of any kind, so a `: type` may be part of them.
pub fn lint(
    format: &str,
    definition: &Definition,
    inferred: &[Slot],
    open_ended: &[Slot],
) -> Vec<FormatError> {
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
    lint.ambiguities(&nodes, open_ended);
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
                if place == Place::InCustom {
                    self.report(range, "a literal cannot be an argument of `custom`");
                } else if let Some(message) = literal_fault(text) {
                    self.report(range, message);
                }
            }
            Element::AttrDict | Element::AttrDictWithKeyword if place == Place::InGroup => {
                self.report(range, "`attr-dict` cannot stand in an optional group");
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
                for clause in clauses {
                    self.sequence(clause, Place::Top);
                    let kinds = [Kind::Operand, Kind::Attribute];
                    let mut parts = clause.iter().filter(|it| it.slot().is_some());
                    if let Some(node) = parts.find(|it| self.is_required(it, &kinds)) {
                        self.report(
                            &node.range,
                            "what stands in an `oilist` must be optional or variadic",
                        );
                    }
                }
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

    /// Neighbours that a parser could not tell apart.
    fn ambiguities(&mut self, nodes: &[Node<'_>], open_ended: &[Slot]) {
        let is_dictionary = |node: &&Node<'_>| {
            matches!(
                node.element,
                Element::AttrDict | Element::AttrDictWithKeyword
            )
        };
        for (index, node) in nodes.iter().enumerate() {
            let Some(next) = nodes[index + 1..].iter().find(|it| !is_dictionary(it)) else {
                return;
            };
            let is_open_ended = node.slot().is_some_and(|slot| {
                open_ended.contains(&slot) && self.signature.part(slot).details.builder.is_none()
            });
            if is_open_ended && matches!(next.element, Element::Literal(":")) {
                self.report(
                    &next.range,
                    "this `:` would be read as the start of the type of the attribute before it",
                );
            }
            let is_region = next.slot().is_some_and(|slot| slot.kind == Kind::Region);
            if matches!(node.element, Element::AttrDict) && is_region {
                self.report(&node.range, "the `{` of the region after it would be read as a dictionary; write `attr-dict-with-keyword`");
            }
        }
    }

    fn is_required(&self, node: &Node<'_>, kinds: &[Kind]) -> bool {
        let Some(Target::Part(slot)) = node.target() else {
            return false;
        };
        let part = self.signature.part(slot);
        kinds.contains(&slot.kind)
            && part.arity == Arity::Single
            && !part.details.is_property
            && part.details.spelling != Spelling::Unit
    }

    fn anchors(&mut self, then: &[Node<'_>], otherwise: &[Node<'_>]) {
        if let Some(first) = then
            .first()
            .filter(|it| matches!(it.element, Element::Type(_)))
        {
            self.report(
                &first.range,
                "an optional group cannot start with `type(…)`",
            );
        }
        let mut anchors = then.iter().chain(otherwise).filter(|node| node.is_anchor);
        let Some(anchor) = anchors.next() else { return };
        if let Some(second) = anchors.next() {
            self.report(
                &second.range,
                "an optional group may have only one anchor `^`",
            );
        }
        let values = [Kind::Operand, Kind::Result];
        let required = then
            .iter()
            .chain(otherwise)
            .find(|node| self.is_required(node, &values));
        if matches!(anchor.element, Element::Literal(_)) {
            self.report(&anchor.range, "a literal cannot be an anchor");
        } else if self.is_required(anchor, &[Kind::Attribute, Kind::Operand, Kind::Result]) {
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
            let part = self.signature.part(slot);
            // Nothing but their types says how many results there are.
            let has_count = slot.kind != Kind::Result || part.arity == Arity::Single;
            is_typed(slot)
                || slot.kind == Kind::Attribute
                || (part.details.builder.is_some() && has_count)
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
