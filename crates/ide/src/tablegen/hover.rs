//! What a name stands for, with its evaluated fields.

use tablegen_eval::{Class, Location, Member, Name, NameKind, Record, Value};

use super::View;
use super::names::spelling;
use crate::answers::{Hover, Signature};
use crate::markup::Markup;
use crate::text::{clipped, comment_above, line_at, on_one_line, quoted};

const LANGUAGE: &str = "tablegen";
const MAX_FIELDS: usize = 60;
const MAX_VALUE_CHARACTERS: usize = 100;
/// How far back the `<` of an argument list is looked for.
const MAX_ARGUMENT_TOKENS: usize = 2000;

/// `int size = 4`
pub fn declaration(member: &Member<'_>) -> String {
    let Member {
        type_name,
        name,
        value,
        ..
    } = member;
    match value {
        Value::Unset => format!("{type_name} {name}"),
        _ => format!(
            "{type_name} {name} = {}",
            clipped(&on_one_line(&value.to_string()), MAX_VALUE_CHARACTERS)
        ),
    }
}

pub fn class_header(class: Class<'_>) -> String {
    let parameters: Vec<_> = class.parameters().map(|it| declaration(&it)).collect();
    match parameters.is_empty() {
        true => format!("class {}", class.name()),
        false => format!("class {}<{}>", class.name(), parameters.join(", ")),
    }
}

fn with_body<'a>(header: String, members: impl Iterator<Item = Member<'a>>) -> String {
    let mut lines: Vec<_> = members
        .map(|it| format!("  {};\n", declaration(&it)))
        .collect();
    if lines.len() > MAX_FIELDS {
        let rest = lines.split_off(MAX_FIELDS);
        lines.push(format!("  // and {} more\n", rest.len()));
    }
    if lines.is_empty() {
        header
    } else {
        format!("{header} {{\n{}}}", lines.concat())
    }
}

fn record_markup(record: Record<'_>) -> Markup {
    let text = |name| {
        record
            .field(name)
            .and_then(Value::as_str)
            .unwrap_or_default()
    };
    let mut members: Vec<_> = record
        .members()
        .filter(|it| !matches!(it.value, Value::Unset))
        .collect();
    // What the record's own file sets says the most about it.
    let home = record.location();
    members.sort_by_cached_key(|it| {
        record
            .field_location(it.name)
            .is_none_or(|at| at.path() != home.path())
    });
    let header = match record.superclasses().last() {
        Some(parent) => format!("def {} : {parent}", record.name()),
        None => format!("def {}", record.name()),
    };
    Markup::default()
        .text(text("summary"))
        .code(LANGUAGE, with_body(header, members.into_iter()))
}

fn defining_line(definition: &Location) -> Markup {
    let source = definition.source();
    Markup::default().code(
        LANGUAGE,
        quoted(&source[line_at(source, definition.span().start)]),
    )
}

impl View<'_> {
    pub(super) fn hover_on_name(&self, offset: usize) -> Option<Hover> {
        let name = self.names_at(offset).next()?;
        let Name {
            definition,
            location,
            ..
        } = name;
        let markup = self
            .evaluated(name)
            .unwrap_or_else(|| defining_line(definition));
        let markup = match name.kind {
            NameKind::Parameter => markup,
            _ => markup.text(comment_above(definition.source(), definition.span().start)),
        };
        Some(Hover {
            range: location.span(),
            markup,
        })
    }

    fn evaluated(&self, name: &Name) -> Option<Markup> {
        let (word, start) = (spelling(&name.location), name.location.span().start);
        let code = match name.kind {
            NameKind::Record => return self.records().get(word).map(record_markup),
            NameKind::Class => {
                let class = self.records().class(word)?;
                with_body(class_header(class), class.members())
            }
            NameKind::Field => {
                let members = match self.state.syntax.before(start) {
                    [.., record, dot] if self.word(dot) == "." => {
                        self.records().get(self.word(record))?.members().collect()
                    }
                    _ => self.members(&self.owner(start)?),
                };
                let member = members.into_iter().find(|member| member.name == word)?;
                format!(
                    "{} {word} = {}",
                    member.type_name,
                    quoted(&member.value.to_string())
                )
            }
            _ => return None,
        };
        Some(Markup::default().code(LANGUAGE, code))
    }

    pub(super) fn hover_on_part(&self, offset: usize) -> Option<Hover> {
        let (range, part) = self.part_at(offset)?;
        let markup =
            Markup::default().code(LANGUAGE, format!("{}:${}", part.constraint, part.name));
        Some(Hover { range, markup })
    }

    /// The parameters of the class whose `<…>` holds `offset`.
    pub(super) fn class_signature(&self, offset: usize) -> Option<Signature> {
        let (mut depth, mut commas) = (0, 0);
        for pair in self
            .state
            .syntax
            .before(offset)
            .windows(2)
            .rev()
            .take(MAX_ARGUMENT_TOKENS)
        {
            match self.word(&pair[1]) {
                ";" | "def" | "class" => return None,
                "," if depth == 0 => commas += 1,
                ">" | ")" | "]" | "}" => depth += 1,
                "<" | "(" | "[" | "{" if depth > 0 => depth -= 1,
                "<" if self.records().class(self.word(&pair[0])).is_some() => {
                    return self
                        .records()
                        .class(self.word(&pair[0]))
                        .map(|class| signature(class, commas));
                }
                "<" | "(" | "[" | "{" => commas = 0,
                _ => {}
            }
        }
        None
    }
}

fn signature(class: Class<'_>, active: usize) -> Signature {
    let location = class.location();
    let mut signature = Signature {
        label: format!("{}<", class.name()),
        active: Some(active),
        summary: Markup::default().text(comment_above(location.source(), location.span().start)),
        ..Signature::default()
    };
    for parameter in class.parameters() {
        if !signature.parameters.is_empty() {
            signature.label += ", ";
        }
        signature.push_parameter(&declaration(&parameter), String::new());
    }
    signature.label += ">";
    signature
}
