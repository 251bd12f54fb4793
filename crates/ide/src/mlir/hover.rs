//! What is known of a name, an operation or a literal.

use std::ops::Range;

use mlir_dialects::{Definition, Kind};
use mlir_semantic::{Op, Ty, Value};
use tree_sitter_mlir::nodes::Attribute;
use tree_sitter_mlir::{Document, NameKind, TypedNode};

use super::excerpt::Excerpt;
use super::names::Name;
use super::sections::{File, Section, header};
use super::usage::{Usage, requirement};
use crate::answers::Hover;
use crate::markup::Markup;
use crate::text::{comment_above, line_at, line_number, on_one_line, quoted, touches};
use crate::tree::path_to;

/// The values of a group that are listed, and the aliases of a chain.
const MAX_LISTED: usize = 16;
/// A longer attribute is not read for its value.
const MAX_NUMBER_BYTES: usize = 1024;

/// The character after the cursor or, if that is no part of a word, the one before.
fn pointed_at(section: Section<'_>, inner: usize) -> usize {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"!#_.\"-".contains(byte);
    let is_past = !section.source().get(inner).is_some_and(is_word);
    inner.saturating_sub(usize::from(is_past))
}

/// The bytes of what the alias at `inner` stands for, through any chain of others.
fn final_value(section: Section<'_>, inner: usize) -> Option<Range<usize>> {
    let value_of = |at: usize| section.name_at(at)?.definition()?.alias_value();
    let next = |value: &Range<usize>| {
        section
            .name_at(value.start)
            .filter(|it| it.inner == *value)?;
        value_of(value.start)
    };
    let chain = std::iter::successors(value_of(inner), next);
    chain.take(MAX_LISTED).last()
}

/// The number at `start` with its type, as its value: bits in hexadecimal say little.
fn number(section: Section<'_>, start: usize) -> Option<String> {
    let start = final_value(section, start).map_or(start, |value| value.start);
    let excerpt = Excerpt::at(section, start)?;
    let document = section.model().document();
    let written = excerpt.path_to(start).into_iter().find(|&node| {
        node.start_byte() == start && Attribute::from_raw(node, document).is_some()
    })?;
    let written = written.byte_range();
    if written.len() > MAX_NUMBER_BYTES {
        return None;
    }
    // It is read apart, since following an alias of its type would build the section's tree.
    let mut text = section.slice(written.clone()).to_owned();
    if let Some(alias) = section.names_in(written).next() {
        let value = final_value(section, alias.inner.start)?;
        text = text.replace(alias.text(), section.slice(value));
    }
    const OPENING: &str = "#number = ";
    let apart = Document::parse(format!("{OPENING}{text}")).ok()?;
    let mut nodes = path_to(apart.tree().root_node(), OPENING.len()).into_iter();
    let attribute = nodes.find_map(|node| Attribute::from_raw(node, &apart))?;
    match attribute.integer() {
        Some(integer) => Some(integer.to_string()),
        None if text.contains('.') => None,
        None => attribute.float().map(|value| format!("{value:?}")),
    }
}

fn constant(section: Section<'_>, op: Op<'_>) -> Option<String> {
    let is_constant =
        op.traits().any(|name| name == "ConstantLike") || op.name().ends_with(".constant");
    let range = op.attribute("value").filter(|_| is_constant)?.range();
    let written = section.slice(range.clone());
    let literal = written.rsplit_once(" :").map_or(written, |it| it.0);
    let is_boolean = matches!(literal, "true" | "false");
    (number(section, range.start).filter(|_| !is_boolean)).or_else(|| Some(on_one_line(literal)))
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
        let (section, inner) = self.section_at(offset)?;
        let (model, inner) = (section.model(), pointed_at(section, inner));
        let excerpt = Excerpt::at(section, inner)?;
        let path = excerpt.path_to(inner);
        let [.., parent, leaf] = path[..] else {
            return None;
        };
        let words = if leaf.kind() == "integer" && section.slice(leaf.byte_range()).contains('x') {
            format!("Its value is `{}`.", number(section, leaf.start_byte())?)
        } else {
            let key = parent
                .child_by_field_name("key")
                .filter(|key| *key == leaf)?;
            let signature = model.operation_at(inner)?.definition()?.signature();
            let slot = signature.find(Kind::Attribute, section.slice(key.byte_range()))?;
            format!("The {}", requirement(signature.part(slot), slot.kind))
        };
        Some(Hover {
            range: section.outer(leaf.byte_range()),
            markup: Markup::default().text(words),
        })
    }

    /// The name of an operation, or of a dialect's type or attribute, and its definition.
    pub fn defined_at(self, offset: usize) -> Option<(Range<usize>, &'a Definition)> {
        if let Some(found) = self.defined_in_pattern(offset) {
            return Some(found);
        }
        let (section, inner) = self.section_at(offset)?;
        let model = section.model();
        let mut ops = [inner, inner.saturating_sub(1)]
            .into_iter()
            .filter_map(|at| model.operation_at(at));
        if let Some(op) = ops.find(|op| touches(&op.name_range(), inner)) {
            return Some((
                section.outer(op.name_range()),
                self.dialects.known(op.name())?,
            ));
        }
        // In `#dialect<mnemonic …>`, the name has two parts.
        let at = pointed_at(section, inner);
        let excerpt = Excerpt::at(section, at)?;
        let path = excerpt.path_to(at);
        let whole = path
            .iter()
            .rfind(|node| matches!(node.kind(), "dialect_type" | "dialect_attribute"))?;
        let mut range = whole.child_by_field_name("name")?.byte_range();
        let mut name = section.slice(range.clone()).to_owned();
        if !name.contains('.') {
            let mnemonic = whole
                .child_by_field_name("body")?
                .named_child(0)?
                .byte_range();
            name = format!("{name}.{}", section.slice(mnemonic.clone()));
            range.end = mnemonic.end;
        }
        let definition = self
            .dialects
            .known(&name)
            .filter(|_| touches(&range, inner))?;
        Some((section.outer(range), definition))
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
        let (section, start) = (definition.section, definition.range().start);
        let model = section.model();
        let line = || quoted(self.slice(line_at(self.text, start)));
        let markup = Markup::default();
        Some(match name.kind {
            NameKind::Value => return self.about_value(name, &definition),
            NameKind::Block => markup.code("mlir", line()),
            NameKind::Symbol => {
                let op = model.operation_at(definition.inner.start)?;
                (markup.code("mlir", quoted(section.slice(header(op)))))
                    .text(comment_above(self.text, section.outer(op.range()).start))
            }
            _ => {
                let expanded = model
                    .type_alias(definition.text())
                    .map(|ty| quoted(ty.text()));
                let written = || final_value(section, definition.inner.start);
                let value = expanded.or_else(|| Some(quoted(section.slice(written()?))))?;
                (markup.code("mlir", format!("{} = {value}", definition.text())))
                    .text(comment_above(self.text, start))
            }
        })
    }

    fn about_value(self, name: &Name<'a>, definition: &Name<'a>) -> Option<Markup> {
        let (section, model) = (name.section, name.section.model());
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
        if let Some(constant) = value.result_of().and_then(|op| constant(section, op)) {
            markup = markup.text(format!("The constant `{constant}`."));
        }
        if let Some((part, user)) = operand.and_then(|it| Some((it.part()?, it.user().name()))) {
            markup = markup.text(format!(
                "In `{user}`, the {}",
                requirement(part, Kind::Operand)
            ));
        }
        let start = definition.range().start;
        let number = line_number(self.text, start);
        let markup = markup.text(format!("{}, on line {number}:", origin(value)));
        Some(markup.code("mlir", quoted(self.slice(line_at(self.text, start)))))
    }
}
