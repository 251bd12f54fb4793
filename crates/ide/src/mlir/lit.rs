//! A test's RUN and FileCheck lines as code: what their words name, and their colours.

use std::ops::Range;

use mlir_dialects::{Definition, PassFlag};
use mlir_project::{Directive, Project, Purpose, directives_on, is_name_byte};

use super::sections::File;
use crate::answers::{Kind, Token};
use crate::markup::Markup;
use crate::text::{line_at, lines_around, touches};

impl<'a> File<'a> {
    /// The directive whose comment holds `offset`.
    pub fn directive_at(self, offset: usize) -> Option<Directive> {
        let line = line_at(self.text, offset);
        if !self.text[line.start..offset].contains("//") {
            return None;
        }
        let mut directives = directives_on(self.text.as_bytes(), line).into_iter();
        directives.find(|it| touches(&it.comment, offset))
    }

    /// The word at `offset` in a pattern, if it is spelled as an operation's full name.
    pub fn operation_in_pattern(self, offset: usize) -> Option<Range<usize>> {
        let text = self.text.as_bytes();
        let directive = self
            .directive_at(offset)
            .filter(|it| it.purpose != Purpose::Run)?;
        let mut words = directive.words(text).into_iter();
        let word = words.find(|it| touches(&it.range, offset) && it.may_be_operation(text))?;
        Some(word.range)
    }

    pub fn defined_in_pattern(self, offset: usize) -> Option<(Range<usize>, &'a Definition)> {
        let range = self.operation_in_pattern(offset)?;
        Some((range.clone(), self.dialects.known(self.slice(range))?))
    }

    /// In a `RUN` line, the word around `offset` if it stands where a pass's flag may, less its dashes.
    pub fn flag_at(self, offset: usize) -> Option<Range<usize>> {
        let line = self
            .directive_at(offset)
            .filter(|it| it.purpose == Purpose::Run)?;
        let text = self.text.as_bytes();
        let start = offset
            - text[..offset]
                .iter()
                .rev()
                .take_while(|it| is_name_byte(**it))
                .count();
        let end = offset
            + text[offset..]
                .iter()
                .take_while(|it| is_name_byte(**it))
                .count();
        let dashes = text[start..end]
            .iter()
            .take_while(|it| **it == b'-')
            .count();
        let before = self.text.get(line.body.start..start)?;
        let command = before.rsplit('|').next().unwrap_or_default();
        let is_in_pipeline =
            command.trim_end().ends_with(['(', ',']) && !command.contains("prefix");
        let is_flag = dashes > 0 && !command.contains("FileCheck");
        (is_flag || is_in_pipeline).then_some(start + dashes..end)
    }

    pub fn pass_at(self, offset: usize, project: &Project) -> Option<(Range<usize>, &PassFlag)> {
        let range = self.flag_at(offset)?;
        Some((range.clone(), project.pass_flag(self.slice(range))?))
    }

    /// Adds the names of directives, their variables and their regular expressions to `tokens`.
    pub fn with_lit_tokens(self, mut tokens: Vec<Token>, range: Range<usize>) -> Vec<Token> {
        let (text, count) = (self.text.as_bytes(), tokens.len());
        let mut add = |place: Range<usize>, kind: Kind, is_definition: bool| {
            if !place.is_empty() && place.start < range.end && range.start < place.end {
                tokens.push(Token {
                    range: place,
                    kind,
                    is_definition,
                });
            }
        };
        let end = range.end.min(text.len());
        for directive in directives_on(text, lines_around(text, range.start.min(end)..end)) {
            add(directive.name(text), Kind::Keyword, false);
            for variable in directive.variables(text) {
                add(variable.range, Kind::Variable, variable.is_definition);
            }
            for hole in directive.holes(text).iter().filter(|it| it.is_closed) {
                add(hole.regex(text).unwrap_or_default(), Kind::Regex, false);
            }
        }
        if tokens.len() > count {
            tokens.sort_by_key(|token| token.range.start);
            tokens.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        }
        tokens
    }
}

pub fn about_pass(pass: &PassFlag) -> Markup {
    let options = pass
        .options
        .iter()
        .map(|it| format!("- `{}`: {}", it.flag, it.about));
    Markup::default()
        .code("", format!("--{}", pass.flag))
        .text(&pass.summary)
        .text(Vec::from_iter(options).join("\n"))
        .description(&pass.description)
}
