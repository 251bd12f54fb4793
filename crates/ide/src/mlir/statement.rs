//! The operation that is being written at the cursor. It is read from the text, since a tree of half an
//! operation may have any shape.

use std::ops::Range;

use mlir_dialects::{Definition, Progress, Traits};
use mlir_semantic::{Model, Region, Ty};
use tree_sitter_mlir::lexer::{self, Token, TokenKind};

use super::brackets::Brackets;
use super::names::Globals;
use super::scope::{anchor, region_at};
use super::sections::{File, Section, outward};

/// How far back from the cursor a statement is read.
const MAX_BYTES: usize = 16 << 10;

/// A cursor. Its offsets count in its section.
pub struct Cursor<'a> {
    pub file: File<'a>,
    pub section: Section<'a>,
    pub model: Model<'a>,
    /// What is typed of the name at the cursor, with any sigil.
    pub word: Range<usize>,
    pub line_start: usize,
}

pub struct Statement<'a> {
    pub start: usize,
    pub name: Range<usize>,
    pub is_generic: bool,
    pub definition: Option<&'a Definition>,
    /// From after the name to the cursor's word.
    pub tokens: Vec<Token>,
}

impl<'a> Cursor<'a> {
    pub fn at(file: File<'a>, offset: usize) -> Option<Self> {
        let (section, inner) = file.section_at(offset)?;
        let before = &section.source()[..inner];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        let line_start = line_start
            + if before[line_start..].starts_with("\u{feff}".as_bytes()) {
                3
            } else {
                0
            };
        if inner - line_start > MAX_BYTES {
            return None;
        }
        let last = lexer::tokens(before, line_start)
            .last()
            .filter(|token| token.range.end == inner);
        let word = match last.map(|token| (token.kind, token.range)) {
            Some((TokenKind::Comment, _)) => return None,
            Some((TokenKind::Open | TokenKind::Close | TokenKind::Mark, _)) | None => inner..inner,
            Some((_, range)) => range,
        };
        Some(Self {
            file,
            section,
            model: section.model(),
            word,
            line_start,
        })
    }

    pub fn typed(&self) -> &'a str {
        self.section.slice(self.word.clone())
    }

    pub fn text(&self, token: &Token) -> &'a str {
        self.section.slice(token.range.clone())
    }

    /// The tokens from `start` to the word.
    pub fn tokens_from(&self, start: usize) -> Vec<Token> {
        let all = lexer::tokens(&self.section.source()[..self.word.start], start);
        all.filter(|token| token.kind != TokenKind::Comment)
            .collect()
    }

    /// How many of `tokens` are results and their `=`.
    pub fn results_in(&self, tokens: &[Token]) -> usize {
        let is_part = |token: &&Token| {
            matches!(token.kind, TokenKind::Value | TokenKind::Number)
                || matches!(self.text(token), "," | ":")
        };
        let count = tokens.iter().take_while(is_part).count();
        match tokens.get(count) {
            Some(next) if count > 0 && self.text(next) == "=" => count + 1,
            _ => 0,
        }
    }

    /// The dialects whose operations need no prefix here.
    pub fn default_dialects(&self) -> Vec<String> {
        let around = outward(region_at(&self.model, self.word.start).map(Region::owner));
        let stated = around.filter_map(|op| op.definition()?.details.default_dialect.clone());
        stated.take(1).chain(["builtin".to_owned()]).collect()
    }

    fn definition_of(&self, written: &str) -> Option<&'a Definition> {
        let (dialects, name) = (self.file.dialects, written.trim_matches('"'));
        match name.contains('.') {
            true => dialects.known(name),
            false => (self.default_dialects().iter())
                .find_map(|it| dialects.known(&format!("{it}.{name}"))),
        }
    }

    pub fn statement(&self) -> Option<Statement<'a>> {
        let on_line = || {
            let line = self.tokens_from(self.line_start);
            let name = line.get(self.results_in(&line))?;
            let text = self.text(name);
            let is_name = matches!(name.kind, TokenKind::Word | TokenKind::String)
                && (text.contains('.') || self.definition_of(text).is_some());
            is_name.then(|| (line[0].range.start, name.range.clone()))
        };
        let begun_above = || {
            let anchor = anchor(self.section.source(), self.word.start);
            let op = self.model.operation_at(anchor)?;
            let is_inside =
                region_at(&self.model, self.word.start).is_some_and(|it| it.owner() == op);
            let is_near =
                (1..MAX_BYTES).contains(&self.word.start.saturating_sub(op.name_range().end));
            (is_near && !is_inside).then(|| (op.range().start, op.name_range()))
        };
        let (start, name) = on_line().or_else(begun_above)?;
        let written = self.section.slice(name.clone());
        Some(Statement {
            start,
            is_generic: written.starts_with('"'),
            definition: self.definition_of(written),
            tokens: self.tokens_from(name.end),
            name,
        })
    }

    /// How far the text from `start` to the word gets through a format.
    pub fn progress(&self, definition: &'a Definition, start: usize) -> Progress<'a> {
        definition.progress(&self.section.source()[start..self.word.start])
    }

    /// The indices of the brackets among `tokens` that are still open.
    pub fn open_brackets(&self, tokens: &[Token]) -> Vec<usize> {
        let mut brackets = Brackets::new();
        for (index, token) in tokens.iter().enumerate() {
            brackets.take(self.text(token).as_bytes(), index);
        }
        brackets.into_open()
    }

    /// In the operands of a direct call: the callee as it is written, and its inputs and outputs.
    pub fn callee(&self, statement: &Statement<'a>) -> Option<(&'a str, [Vec<Option<Ty>>; 2])> {
        statement
            .definition
            .filter(|it| it.has(Traits::DIRECT_CALL))?;
        let tokens = &statement.tokens;
        let [open] = self.open_brackets(tokens)[..] else {
            return None;
        };
        let symbol = tokens
            .get(open.checked_sub(1)?)
            .filter(|it| it.kind == TokenKind::Symbol)?;
        let known = self
            .section
            .name_at(symbol.range.start)
            .and_then(|it| it.definition());
        let definition = known.filter(|it| it.inner != symbol.range).or_else(|| {
            Globals::of(self.section).symbol(
                self.section,
                &self.text(symbol).as_bytes()[1..],
                statement.start,
            )
        })?;
        let model = definition.section.model();
        let signature = model.operation_at(definition.inner.start)?.signature()?;
        Some((self.text(symbol), signature.map(<[_]>::to_vec)))
    }
}

impl Statement<'_> {
    pub fn values_so_far(&self) -> usize {
        self.tokens
            .iter()
            .filter(|it| it.kind == TokenKind::Value)
            .count()
    }
}
