//! What is known of a name, an operation or a literal.

use std::ops::Range;

use mlir_dialects::{Definition, Kind};
use mlir_semantic::{Model, Op, Ty, Value};
use tree_sitter::Node;
use tree_sitter_mlir::nodes::Attribute;
use tree_sitter_mlir::{NameKind, TypedNode};

use super::names::Name;
use super::pieces::{File, Piece, header};
use super::usage::{Usage, requirement};
use crate::answers::Hover;
use crate::markup::Markup;
use crate::text::{comment_above, line_at, on_one_line, quoted, touches};
use crate::tree::path_to;

/// The values of a group that are listed, and the aliases of a chain.
const MAX_LISTED: usize = 16;

/// The nodes around the character after the cursor or, if that is no part of a word, the one before.
fn path_at(piece: Piece<'_>, inner: usize) -> Vec<Node<'_>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"!#_.\"-".contains(byte);
    let is_past = !piece.source().get(inner).is_some_and(is_word);
    path_to(piece.root(), inner.saturating_sub(usize::from(is_past)))
}

/// A number with a type, as its value: bits in hexadecimal say little.
fn number(model: &Model<'_>, range: Range<usize>) -> Option<String> {
    let root = model.document().tree().root_node();
    let nodes = path_to(root, range.start).into_iter();
    let mut attributes = nodes.filter(|node| node.start_byte() == range.start);
    let attribute = attributes.find_map(|node| Attribute::from_raw(node, model.document()))?;
    let float = || attribute.float().map(|value| format!("{value:?}"));
    let is_decimal = |text: &str| text.contains('.');
    match attribute.integer() {
        Some(integer) => Some(integer.to_string()),
        None => float().filter(|_| !attribute.resolve().is_some_and(|it| is_decimal(&it.text()))),
    }
}

fn constant(piece: Piece<'_>, model: &Model<'_>, op: Op<'_>) -> Option<String> {
    let is_constant =
        op.traits().any(|name| name == "ConstantLike") || op.name().ends_with(".constant");
    let range = op.attribute("value").filter(|_| is_constant)?.range();
    let written = piece.slice(range.clone());
    let literal = written.rsplit_once(" :").map_or(written, |it| it.0);
    let is_boolean = matches!(literal, "true" | "false");
    (number(model, range).filter(|_| !is_boolean)).or_else(|| Some(on_one_line(literal)))
}

fn origin(value: Value<'_>) -> String {
    let (owner, role) = (
        value.owner(),
        value.role().map(|it| it.trim_start_matches('_')),
    );
    let noun = match value.result_of() {
        Some(_) => "Result",
        None if owner.bindings().any(|it| it == value) => "Argument",
        None => "Block argument",
    };
    match role.filter(|role| !role.starts_with("result") && *role != "parameters") {
        Some(role) => format!("{noun} `{role}` of `{}`", owner.name()),
        None => format!("{noun} of `{}`", owner.name()),
    }
}

impl<'a> File<'a> {
    pub fn hover(self, offset: usize) -> Option<Hover> {
        if let Some(name) = self.name_at(offset) {
            let markup = self.about_name(&name)?;
            return Some(Hover {
                range: name.range(),
                markup,
            });
        }
        if let Some((range, definition)) = self.defined_at(offset) {
            let markup = self.about(definition);
            return Some(Hover { range, markup });
        }
        let (piece, inner) = self.piece_at(offset)?;
        let (model, path) = (piece.model(), path_at(piece, inner));
        let [.., parent, leaf] = path[..] else {
            return None;
        };
        let words = if leaf.kind() == "integer" && piece.slice(leaf.byte_range()).contains('x') {
            format!("Its value is `{}`.", number(&model, leaf.byte_range())?)
        } else {
            let key = parent
                .child_by_field_name("key")
                .filter(|key| *key == leaf)?;
            let signature = model.operation_at(inner)?.definition()?.signature();
            let slot = signature.find(Kind::Attribute, piece.slice(key.byte_range()))?;
            format!("The {}", requirement(signature.part(slot), slot.kind))
        };
        Some(Hover {
            range: piece.outer(leaf.byte_range()),
            markup: Markup::default().text(words),
        })
    }

    /// The name of an operation, or of a dialect's type or attribute, and its definition.
    pub fn defined_at(self, offset: usize) -> Option<(Range<usize>, &'a Definition)> {
        let (piece, inner) = self.piece_at(offset)?;
        let model = piece.model();
        let mut ops = [inner, inner.saturating_sub(1)]
            .into_iter()
            .filter_map(|at| model.operation_at(at));
        if let Some(op) = ops.find(|op| touches(&op.name_range(), inner)) {
            return Some((
                piece.outer(op.name_range()),
                self.dialects.known(op.name())?,
            ));
        }
        // In `#dialect<mnemonic …>`, the name has two pieces.
        let path = path_at(piece, inner);
        let whole = path
            .iter()
            .rfind(|node| matches!(node.kind(), "dialect_type" | "dialect_attribute"))?;
        let mut range = whole.child_by_field_name("name")?.byte_range();
        let mut name = piece.slice(range.clone()).to_owned();
        if !name.contains('.') {
            let mnemonic = whole
                .child_by_field_name("body")?
                .named_child(0)?
                .byte_range();
            name = format!("{name}.{}", piece.slice(mnemonic.clone()));
            range.end = mnemonic.end;
        }
        let definition = self
            .dialects
            .known(&name)
            .filter(|_| touches(&range, inner))?;
        Some((piece.outer(range), definition))
    }

    fn about(self, definition: &Definition) -> Markup {
        let usage = Usage::of(definition, self.dialects);
        let mut markup = Markup::default()
            .code(
                "mlir",
                usage.map_or(definition.name().to_owned(), |it| it.text),
            )
            .text(definition.summary());
        let signature = definition.signature();
        let slots = Kind::ALL.into_iter().flat_map(|kind| signature.slots(kind));
        let parts = (slots.map(|slot| (signature.part(slot), slot.kind)))
            .filter(|(part, _)| !part.constraint().is_empty())
            .map(|(part, kind)| format!("- {}", requirement(part, kind)));
        markup = markup.text(parts.collect::<Vec<_>>().join("\n"));
        markup.description(definition.description())
    }

    fn about_name(self, name: &Name<'a>) -> Option<Markup> {
        let definition = name.definition()?;
        let (piece, start) = (definition.piece, definition.range().start);
        let model = piece.model();
        let line = || quoted(self.slice(line_at(self.text, start)));
        let markup = Markup::default();
        Some(match name.kind {
            NameKind::Value => return self.about_value(name, &definition),
            NameKind::Block => markup.code("mlir", line()),
            NameKind::Symbol => {
                let op = model.operation_at(definition.inner.start)?;
                (markup.code("mlir", quoted(piece.slice(header(op)))))
                    .text(comment_above(self.text, piece.outer(op.range()).start))
            }
            _ => {
                let expanded = model
                    .type_alias(definition.text())
                    .map(|ty| quoted(ty.text()));
                let next = |alias: &Name<'a>| {
                    let value = alias.alias_value()?;
                    (piece.name_at(value.start).filter(|it| it.inner == value))?.definition()
                };
                let last = std::iter::successors(Some(definition.clone()), next)
                    .take(MAX_LISTED)
                    .last()?;
                let value = expanded.or_else(|| Some(quoted(piece.slice(last.alias_value()?))))?;
                (markup.code("mlir", format!("{} = {value}", definition.text())))
                    .text(comment_above(self.text, start))
            }
        })
    }

    fn about_value(self, name: &Name<'a>, definition: &Name<'a>) -> Option<Markup> {
        let (piece, model) = (name.piece, name.piece.model());
        let operand = model.operand_at(name.inner.start);
        let value = (model.value_at(name.inner.start))
            .or_else(|| model.value_at(definition.inner.start))?;
        let typed = |value: Value<'_>, ty: Option<&Ty>| {
            let index = (value.group().len() > 1).then(|| format!("#{}", value.index()));
            let ty = ty.map(|ty| format!(" : {}", quoted(ty.text())));
            format!(
                "{}{}{}",
                name.text(),
                index.unwrap_or_default(),
                ty.unwrap_or_default()
            )
        };
        let stated = |value: Value<'_>| {
            value
                .ty()
                .or_else(|| value.uses().find_map(|it| it.ty()))
                .cloned()
        };
        let types: Vec<_> = match operand {
            Some(_) => vec![typed(value, stated(value).as_ref())],
            None => (value
                .group()
                .take(MAX_LISTED)
                .map(|it| typed(it, stated(it).as_ref())))
            .collect(),
        };
        let mut markup = Markup::default().code("mlir", types.join("\n"));
        if let Some(constant) = value.result_of().and_then(|op| constant(piece, &model, op)) {
            markup = markup.text(format!("The constant `{constant}`."));
        }
        if let Some((part, user)) = operand.and_then(|it| Some((it.part()?, it.user().name()))) {
            markup = markup.text(format!(
                "In `{user}`, the {}",
                requirement(part, Kind::Operand)
            ));
        }
        let start = definition.range().start;
        let number = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..start]).count() + 1;
        let markup = markup.text(format!("{}, on line {number}:", origin(value)));
        Some(markup.code("mlir", quoted(self.slice(line_at(self.text, start)))))
    }
}
