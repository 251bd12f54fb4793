//! What may be written at the cursor.

use std::collections::BTreeSet;

use mlir_dialects::{Definition, Spelling, Target, Wanted};
use tree_sitter_mlir::NameKind;
use tree_sitter_mlir::lexer::{self, Token, TokenKind};

use super::names::{Globals, Name};
use super::statement::{Cursor, Statement};
use super::structure::kind_of;
use super::usage::{Usage, requirement};
use crate::answers::{Completion, Completions, Kind};
use crate::text::on_one_line;

const SCALAR_TYPES: &str = "index i1 i8 i16 i32 i64 f16 bf16 f32 f64 none";
const CONTAINERS: &str = "tensor memref vector complex tuple";
const ATTRIBUTES: &str =
    "true false unit dense array affine_map affine_set dense_resource sparse strided";
/// How many operations are looked at for the dialects that a file uses.
const MAX_SAMPLED_OPS: usize = 5000;

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

impl<'a> Cursor<'a> {
    pub fn completions(&self) -> Completions {
        let (typed, statement) = (self.typed(), self.statement());
        let line = self.tokens_from(self.line_start);
        let starts_statement = self.results_in(&line) == line.len();
        let items = match typed.chars().next() {
            Some('%') => self.values(statement.as_ref()),
            Some('^') => self.names(self.section.labels_at(self.word.start)),
            Some('@') => self.names(self.symbols(&line)),
            Some('!') => self.sigil_names(NameKind::TypeAlias),
            Some('#')
                if line.last().is_some_and(|it| {
                    it.kind == TokenKind::Value && it.range.end == self.word.start
                }) =>
            {
                Vec::new()
            }
            Some('#') => self.sigil_names(NameKind::AttributeAlias),
            Some('"') if starts_statement => self.operations(false),
            Some(_) if !is_word(typed) => Vec::new(),
            _ => match (self.parameters(&line)).or_else(|| self.keys(statement.as_ref())) {
                Some(keys) => keys,
                None if starts_statement => {
                    let mut items = self.operations(line.is_empty());
                    let goes_on = statement.as_ref().filter(|_| line.is_empty());
                    items.extend(
                        goes_on
                            .map(|it| self.by_format(it))
                            .into_iter()
                            .flatten()
                            .filter(|it| it.kind == Kind::Keyword),
                    );
                    items
                }
                None => self.words(statement.as_ref(), &line),
            },
        };
        let mut found = Completions::of(items, self.file.text);
        // A dialect's names come once its dot is typed.
        found.is_partial |=
            !typed.contains('.') && found.items.iter().any(|it| it.label.ends_with('.'));
        found
    }

    fn names(&self, names: Vec<Name<'a>>) -> Vec<Completion> {
        let here = self.section.outer(self.word.clone()).start;
        let item = |name: &Name<'a>| {
            let model = name.section.model();
            let detail = match name.kind {
                NameKind::Symbol => model
                    .operation_at(name.inner.start)
                    .map(|op| op.name().to_owned()),
                NameKind::Block => None,
                _ => name
                    .alias_value()
                    .map(|value| on_one_line(name.section.slice(value))),
            };
            let label = match name
                .text()
                .strip_prefix('"')
                .and_then(|it| it.strip_suffix('"'))
            {
                Some(key) if is_word(key) && key.bytes().all(lexer::is_word_byte) => {
                    format!("@{key}")
                }
                Some(_) => format!("@{}", name.text()),
                None => name.text().to_owned(),
            };
            self.completion(label, kind_of(name, &model))
                .with_detail(detail.unwrap_or_default())
        };
        names
            .iter()
            .filter(|name| name.range().start != here)
            .map(item)
            .collect()
    }

    /// After `@a::`, those in `@a`.
    fn symbols(&self, line: &[Token]) -> Vec<Name<'a>> {
        let mut path = Vec::new();
        let mut rest = line;
        while let [before @ .., symbol, one, two] = rest
            && (symbol.kind, self.text(one), self.text(two)) == (TokenKind::Symbol, ":", ":")
        {
            path.push(&self.text(symbol).as_bytes()[1..]);
            rest = before;
        }
        let Some(first) = path.pop() else {
            return self.section.globals_at(NameKind::Symbol, self.word.start);
        };
        let members = |table: Name<'a>| {
            let (mut all, start) = (self.section.globals(), table.owners()[0]);
            all.retain(|it| it.kind == NameKind::Symbol && it.owners()[1] == start);
            all
        };
        let first = Globals::of(self.section).symbol(self.section, first, self.word.start);
        let step = |table: Option<Name<'a>>, key: &&[u8]| {
            members(table?).into_iter().find(|it| *it.key() == **key)
        };
        path.iter()
            .rev()
            .fold(first, step)
            .map_or(Vec::new(), members)
    }

    /// The dialect that is typed, or else those in use. Loading every one would take too long.
    fn likely_dialects(&self) -> BTreeSet<String> {
        if let Some((dialect, _)) = self
            .typed()
            .trim_start_matches(['!', '#', '"'])
            .split_once('.')
        {
            return [dialect.to_owned()].into();
        }
        let used = self.names_in_use(true);
        used.iter()
            .filter_map(|name| Some(name.split_once('.')?.0.to_owned()))
            .collect()
    }

    /// The names of the module's other operations that have a definition, or else of those with none.
    fn names_in_use(&self, are_known: bool) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for op in self.model.operations().take(MAX_SAMPLED_OPS) {
            let fits = op.definition().is_some() == are_known && !names.contains(op.name());
            if fits && op.name_range().start != self.word.start {
                names.insert(op.name().to_owned());
            }
        }
        names
    }

    /// The operations, types or attributes that start with `sigil`, then the dialects' own names.
    fn defined(&self, sigil: &str, item: impl Fn(&'a Definition) -> Completion) -> Vec<Completion> {
        let dialects = self.file.dialects;
        let is_wanted =
            |name: &&str| name.starts_with(sigil) && !name[sigil.len()..].starts_with(['!', '#']);
        let names = self
            .likely_dialects()
            .into_iter()
            .flat_map(|it| dialects.names_in(&it));
        let mut items: Vec<_> = (names.filter(is_wanted).filter_map(|it| dialects.known(it)))
            .map(item)
            .collect();
        if !self.typed().contains('.') {
            let prefixes = dialects
                .dialect_names()
                .into_iter()
                .map(|it| format!("{sigil}{it}."));
            items.extend(prefixes.map(|label| self.completion(label, Kind::Module)));
        }
        items
    }

    fn with_format(
        &self,
        definition: &Definition,
        label: &str,
        kind: Kind,
        names_result: bool,
    ) -> Completion {
        let mut item = self
            .completion(label, kind)
            .with_detail(definition.summary());
        // Where the rest is written already, only the name is to change.
        let rest = self.section.source()[self.word.end..]
            .iter()
            .find(|byte| !b" \t".contains(byte));
        let has_room = match rest {
            Some(next) if kind == Kind::Operation => b"\r\n}/".contains(next),
            next => next.is_none_or(|next| *next != b'<' && !next.is_ascii_alphanumeric()),
        };
        if has_room && !self.typed().starts_with('"') {
            item.snippet = Usage::snippet(definition, self.file.dialects, label, names_result);
        }
        item
    }

    fn sigil_names(&self, alias: NameKind) -> Vec<Completion> {
        let kind = if alias == NameKind::TypeAlias {
            Kind::Type
        } else {
            Kind::Constant
        };
        let mut items = match self.typed().contains('.') {
            true => Vec::new(),
            false => self.names(self.section.globals_at(alias, self.word.start)),
        };
        items.extend(self.defined(&alias.sigil().to_string(), |it| {
            self.with_format(it, it.name(), kind, false)
        }));
        items
    }

    fn operations(&self, names_result: bool) -> Vec<Completion> {
        let (dialects, is_quoted) = (self.file.dialects, self.typed().starts_with('"'));
        let item = |definition, label: &str| {
            self.with_format(definition, label, Kind::Operation, names_result)
        };
        let mut items = Vec::new();
        if !is_quoted && !self.typed().contains('.') {
            for dialect in self.default_dialects() {
                let short = |name: &'a str| {
                    Some((
                        name.strip_prefix(&dialect)?.strip_prefix('.')?,
                        dialects.known(name)?,
                    ))
                };
                let known = dialects.names_in(&dialect).into_iter().filter_map(short);
                items.extend(
                    known
                        .filter(|(name, _)| *name != "func")
                        .map(|(name, it)| item(it, name)),
                );
            }
        }
        items.extend(self.defined("", |it| item(it, it.name())));
        // Of a dialect with no definition, the file's own operations are all that is known.
        let written = self.names_in_use(false);
        let typed_dialect = self
            .typed()
            .trim_start_matches('"')
            .split_once('.')
            .map_or("", |it| it.0);
        let fitting = written
            .into_iter()
            .filter(|name| name.starts_with(typed_dialect) && !name.starts_with("builtin."));
        items.extend(fitting.map(|name| self.completion(name, Kind::Operation)));
        items
            .iter_mut()
            .for_each(|it| it.range.start += usize::from(is_quoted));
        items
    }

    /// The parameters that are not written yet, where a key goes in `#dialect.name<{…}>`.
    fn parameters(&self, line: &[Token]) -> Option<Vec<Completion>> {
        let brace = self.open_brackets(line).pop()?;
        let [.., name, angle, opening] = &line[..=brace] else {
            return None;
        };
        let is_key = matches!(name.kind, TokenKind::BangName | TokenKind::HashName)
            && (self.text(angle), self.text(opening)) == ("<", "{")
            && matches!(self.text(line.last()?), "{" | ",");
        if !is_key {
            return None;
        }
        let mut items = Vec::new();
        let Some(definition) = self.file.dialects.known(self.text(name)) else {
            return Some(items);
        };
        // Any other format says for itself what may follow.
        if (definition.format()).is_some_and(|format| !format.contains("struct")) {
            return Some(self.following(definition, name.range.end, None));
        }
        // The brace may have no partner yet, so the search ends with the line.
        let source = self.section.source();
        let rest = memchr::memchr(b'\n', &source[self.word.end..]);
        let line_end = rest.map_or(source.len(), |length| self.word.end + length);
        let after = lexer::tokens(&source[..line_end], self.word.end).map(|it| self.text(&it));
        let before = line[brace..].iter().map(|it| self.text(it));
        let written: Vec<_> = before.chain(after.take_while(|it| *it != "}")).collect();
        for part in definition.attributes() {
            if let Some(key) = part.name().filter(|key| !written.contains(key)) {
                let detail = format!("parameter of `{}`", definition.name());
                items.push(self.completion(key, Kind::Field).with_detail(detail));
            }
        }
        Some(items)
    }

    /// The attributes that are not written yet, if the cursor is where a key goes.
    fn keys(&self, statement: Option<&Statement<'a>>) -> Option<Vec<Completion>> {
        let (definition, tokens) = (statement?.definition?, &statement?.tokens);
        let open = self.open_brackets(tokens);
        let (&brace, outer) = open.split_last()?;
        let is_key = self.text(&tokens[brace]) == "{"
            && matches!(self.text(tokens.last()?), "{" | ",")
            && outer.iter().all(|&it| self.text(&tokens[it]) == "<");
        let regions = &self.model.document().ir().regions;
        let is_region = !definition.regions().is_empty()
            && (regions
                .binary_search_by_key(&tokens[brace].range.start, |it| it.span.start as usize))
            .is_ok();
        if !is_key || is_region {
            return None;
        }
        let op = self.model.operation_at(statement?.name.start);
        let is_written = |name: &str| {
            name != self.typed()
                && (op.is_some_and(|op| op.attribute(name).is_some())
                    || tokens[brace..].iter().any(|it| self.text(it) == name))
        };
        let parts = definition.attributes().iter();
        let items = parts.filter_map(|part| {
            let item = self.completion(part.name().filter(|name| !is_written(name))?, Kind::Field);
            Some(item.with_detail(requirement(part, mlir_dialects::Kind::Attribute)))
        });
        Some(items.collect())
    }

    fn builtin_types(&self) -> impl Iterator<Item = Completion> {
        let containers = CONTAINERS.split(' ').map(|name| Completion {
            snippet: Some(format!("{name}<${{1}}>")),
            ..self.completion(name, Kind::Type)
        });
        let scalars = SCALAR_TYPES
            .split(' ')
            .map(|name| self.completion(name, Kind::Type));
        scalars.chain(containers)
    }

    /// The types of the statement's values, then the others.
    fn types(&self, statement: Option<&Statement<'a>>) -> Vec<Completion> {
        let tokens = statement.iter().flat_map(|it| &it.tokens);
        let values = tokens
            .filter(|it| it.kind == TokenKind::Value)
            .filter_map(|it| self.model.value_at(it.range.start));
        let mut items: Vec<_> = values
            .filter_map(|it| Some(self.completion(it.ty()?.text(), Kind::Type)))
            .collect();
        items.extend(self.builtin_types());
        items.extend(
            self.names(
                self.section
                    .globals_at(NameKind::TypeAlias, self.word.start),
            ),
        );
        items
    }

    /// A word that starts no statement.
    fn words(&self, statement: Option<&Statement<'a>>, line: &[Token]) -> Vec<Completion> {
        let tokens = statement.map_or(line, |it| &it.tokens);
        let mut items = self.in_body(tokens);
        if items.is_empty() {
            items.extend(statement.map(|it| self.by_format(it)).unwrap_or_default());
        }
        let last = tokens.last().map_or("", |it| self.text(it));
        let is_type_alias = line
            .first()
            .is_some_and(|it| it.kind == TokenKind::BangName);
        let is_after_colon = || tokens.iter().any(|it| matches!(self.text(it), ":" | "->"));
        match last {
            _ if !items.is_empty() => items,
            "=" if !is_type_alias => ATTRIBUTES
                .split(' ')
                .map(|it| self.completion(it, Kind::Keyword))
                .collect(),
            "<" => self.builtin_types().collect(),
            ":" | "->" | "=" => self.types(statement),
            "(" | "," if is_after_colon() => self.types(statement),
            _ => items,
        }
    }

    /// The keywords in the `<…>` of a dialect's type or attribute.
    fn in_body(&self, tokens: &[Token]) -> Vec<Completion> {
        let name = self
            .open_brackets(tokens)
            .pop()
            .and_then(|open| tokens.get(open.checked_sub(1)?));
        let name = name.filter(|it| matches!(it.kind, TokenKind::BangName | TokenKind::HashName));
        let known = name
            .and_then(|name| Some((self.file.dialects.known(self.text(name))?, name.range.end)));
        known.map_or(Vec::new(), |(definition, start)| {
            self.following(definition, start, None)
        })
    }

    fn by_format(&self, statement: &Statement<'a>) -> Vec<Completion> {
        let definition = statement.definition.filter(|_| !statement.is_generic);
        definition.map_or(Vec::new(), |it| {
            self.following(it, statement.name.end, Some(statement))
        })
    }

    /// What the format of `definition` takes after the text from `start`.
    fn following(
        &self,
        definition: &'a Definition,
        start: usize,
        statement: Option<&Statement<'a>>,
    ) -> Vec<Completion> {
        let part = |slot| definition.signature().part(slot);
        let mut items = Vec::new();
        let (mut wants_value, mut wants_type) = (false, false);
        for wanted in self.progress(definition, start).wanted {
            match wanted {
                Wanted::Literal(word, slot)
                    if is_word(word) && !matches!(word, "loc" | "unit" | "unit_absent") =>
                {
                    let is_case = slot.is_some_and(|it| {
                        matches!(
                            part(it).details.spelling,
                            Spelling::Keyword(_) | Spelling::Flags(_)
                        )
                    });
                    items.push(
                        self.completion(word, if is_case { Kind::Case } else { Kind::Keyword }),
                    );
                }
                Wanted::Part(slot) if slot.kind == mlir_dialects::Kind::Attribute => {
                    let cases = self.cases(definition, part(slot));
                    items.extend(
                        cases
                            .into_iter()
                            .map(|case| self.completion(case, Kind::Case)),
                    );
                }
                Wanted::Part(slot) => {
                    wants_value |= Target::Part(slot).kind() == mlir_dialects::Kind::Operand
                }
                Wanted::Any(kind) => wants_value |= kind == mlir_dialects::Kind::Operand,
                Wanted::Type(_) => wants_type = true,
                Wanted::Literal(..) => {}
            }
        }
        if wants_value && self.word.is_empty() {
            items.splice(0..0, self.values(statement));
        }
        if wants_type {
            items.extend(self.types(statement));
        }
        items
    }

    /// The cases of an enum that the format leaves to its attribute, or to an overlay.
    fn cases(&self, owner: &Definition, part: &mlir_dialects::Part) -> Vec<String> {
        let attribute = part
            .details
            .prefix
            .as_ref()
            .and_then(|it| self.file.dialects.known(it));
        let mut parts = [part]
            .into_iter()
            .chain(attribute.into_iter().flat_map(Definition::attributes));
        let declared = parts.find_map(|part| match &part.details.spelling {
            Spelling::Keyword(cases) | Spelling::Flags(cases) => Some(cases.clone()),
            _ => None,
        });
        let of_arith = || arith_cases(owner.name(), part.name().unwrap_or_default());
        declared.unwrap_or_else(|| of_arith().split_whitespace().map(str::to_owned).collect())
    }
}

/// `arith` is known with no `.td` file, and its overlay takes any word, for the sake of other versions.
fn arith_cases(operation: &str, attribute: &str) -> &'static str {
    match (operation, attribute) {
        ("arith.cmpi", "predicate") => "eq ne slt sle sgt sge ult ule ugt uge",
        ("arith.cmpf", "predicate") => {
            "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno false true"
        }
        _ if !operation.starts_with("arith.") => "",
        (_, "overflowFlags") => "none nsw nuw",
        (_, "fastmath") => "none fast reassoc nnan ninf nsz arcp contract afn",
        (_, "roundingmode") => "to_nearest_even downward upward toward_zero to_nearest_away",
        _ => "",
    }
}
