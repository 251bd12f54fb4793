//! The values in scope, those of the fitting type first.

use mlir_dialects::{Kind, Rule, Slot, Target, Traits};
use mlir_semantic::{Model, Ty, Value, accepts};
use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::lexer::{self, TokenKind};

use super::scope::{region_at, values_at};
use super::statement::{Cursor, Statement};
use super::usage::Hole;
use crate::answers::{self, Completion};
use crate::text::quoted;

/// More lie too far back to be wanted, unless their names are begun.
const MAX_VALUES: usize = 2000;
/// A longer statement is not read again for the type that it wants.
const MAX_PROBE_BYTES: usize = 4096;

impl<'a> Cursor<'a> {
    pub fn values(&self, statement: Option<&Statement<'a>>) -> Vec<Completion> {
        let start = statement.map_or(self.line_start, |it| it.start);
        let mut values = values_at(&self.model, start);
        let slot = statement.and_then(|it| self.operand(it));
        let wanted = statement.and_then(|it| self.wanted_type(it, slot, &values));
        if values.len() > MAX_VALUES {
            values.retain(|value| self.section.slice(value.range()).starts_with(self.typed()));
            values.truncate(MAX_VALUES);
        }
        let part = slot.and_then(|slot| Some(statement?.definition?.signature().part(slot)));
        let mut known = std::collections::HashMap::new();
        values.sort_by_cached_key(|value| {
            let fit = value
                .ty()
                .map_or(Answer::Unknown, |ty| match (&wanted, part) {
                    (Some(wanted), _) => (ty.text() == wanted.text()).into(),
                    (_, Some(part)) => *(known.entry(ty.text()))
                        .or_insert_with(|| accepts(part, ty, self.file.dialects)),
                    _ => Answer::Unknown,
                });
            (fit != Answer::Yes, fit == Answer::No)
        });
        values.into_iter().map(|value| self.value(value)).collect()
    }

    fn value(&self, value: Value<'_>) -> Completion {
        let mut label = self.section.slice(value.range()).to_owned();
        if value.group().len() > 1 {
            label += &format!("#{}", value.index());
        }
        let kind =
            (value.result_of()).map_or(answers::Kind::Parameter, |_| answers::Kind::Variable);
        let detail = value.ty().map_or(String::new(), |ty| quoted(ty.text()));
        self.completion(label, kind).with_detail(detail)
    }

    pub fn completion(&self, label: impl Into<String>, kind: answers::Kind) -> Completion {
        Completion::new(label, kind, &self.section.outer(self.word.clone()))
    }

    fn operand(&self, statement: &Statement<'a>) -> Option<Slot> {
        (self.holes(statement, statement.definition?).into_iter()).find_map(|hole| match hole {
            Hole::Items(Target::Part(slot)) if slot.kind == Kind::Operand => Some(slot),
            _ => None,
        })
    }

    fn wanted_type(
        &self,
        statement: &Statement<'a>,
        slot: Option<Slot>,
        values: &[Value<'_>],
    ) -> Option<Ty> {
        let count = statement.values_so_far();
        let passed = || self.callee(statement)?.1[0].get(count)?.clone();
        let returned = || {
            statement
                .definition
                .filter(|it| it.has(Traits::TERMINATOR) && it.successors().is_empty())?;
            region_at(&self.model, statement.start)?
                .owner()
                .signature()?[1]
                .get(count)?
                .clone()
        };
        let like_an_earlier = || {
            let (definition, slot) = (statement.definition?, slot?);
            let is_tied = |other: &Slot| {
                definition.details.rules.iter().any(|rule| match rule {
                    Rule::Same(slots) => {
                        *other != slot && slots.contains(&slot) && slots.contains(other)
                    }
                    Rule::Uniform(_) => true,
                    Rule::Computed { .. } => false,
                })
            };
            let earlier = self.progress(definition, statement.name.end).values;
            earlier
                .iter()
                .filter(|(_, other)| is_tied(other))
                .find_map(|(range, _)| {
                    let name = self
                        .section
                        .slice(statement.name.end + range.start..statement.name.end + range.end);
                    values
                        .iter()
                        .find(|it| self.section.slice(it.range()) == name)?
                        .ty()
                        .cloned()
                })
        };
        (self
            .stated_type(statement)
            .or_else(passed)
            .or_else(returned))
        .or_else(like_an_earlier)
    }

    /// What the rest of the line says: the statement is read alone, with a whole name at the cursor.
    fn stated_type(&self, statement: &Statement<'a>) -> Option<Ty> {
        let source = self.section.source();
        let rest = &source[self.word.end..source.len().min(self.word.end + MAX_PROBE_BYTES)];
        let rest = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        let rest = &rest[rest
            .iter()
            .take_while(|byte| lexer::is_word_byte(**byte))
            .count()..];
        let before = &source[statement.name.end..self.word.start];
        let mut probe = Vec::new();
        for text in [before, rest] {
            for token in lexer::tokens(text, 0).filter(|it| it.kind == TokenKind::BangName) {
                let name = str::from_utf8(&text[token.range]).ok()?;
                let line = self
                    .model
                    .type_alias(name)
                    .map(|ty| format!("{name} = {ty}\n"));
                probe.extend(line.unwrap_or_default().bytes());
            }
        }
        probe.extend(&source[statement.start..statement.name.start]);
        probe.extend(
            match statement.definition.filter(|_| !statement.is_generic) {
                Some(definition) => definition.name().as_bytes(),
                None => &source[statement.name.clone()],
            },
        );
        let at = probe.len() + before.len();
        let closer: &[u8] = if rest.trim_ascii_end().ends_with(b"{") {
            b"}"
        } else {
            b""
        };
        let document =
            Document::parse([&probe, before, b"%cursor.", rest, closer].concat()).ok()?;
        Model::of(&document, self.file.dialects)
            .operand_at(at)?
            .ty()
            .cloned()
    }
}
