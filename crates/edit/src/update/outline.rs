//! A test's code or a compiler's output, as the pieces that get checks of their own.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_project::Section;
use mlir_rewrite::differences;
use mlir_semantic::{Model, Op};
use mlir_source::LineIndex;
use rustc_hash::FxHashMap;
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Document, DocumentError, NameKind};

use crate::changes::moved;
use crate::symbols::bare_symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    /// The definition of an alias.
    Alias,
    /// An operation that defines a symbol, and holds no functions.
    Function,
    /// The first line of a module, or a run of operations outside any function.
    Other,
}

pub struct Unit {
    pub kind: UnitKind,
    pub lines: Range<usize>,
    pub section: usize,
    /// A function's name without its sigil, or an alias's with it.
    pub name: Vec<u8>,
    /// Where that name ends in the text.
    pub name_end: usize,
    /// The name of its operation.
    pub operation: String,
    pub has_body: bool,
}

/// An operation, with the names that it defines.
pub struct Definer {
    pub start: usize,
    pub name: String,
    /// What tells it from others of its name. Constants differ only in their text.
    pub key: Vec<u8>,
    pub results: Vec<Range<usize>>,
    /// The values that its first line binds, such as a function's arguments.
    pub bindings: Vec<Range<usize>>,
    /// The arguments in the labels of its blocks.
    pub arguments: Vec<Range<usize>>,
}

pub struct Outline<'t> {
    pub text: &'t [u8],
    pub lines: LineIndex,
    /// In order and apart.
    pub units: Vec<Unit>,
    pub definers: Vec<Definer>,
    /// From the start of a value's or a block's name to that of its definition.
    pub definitions: FxHashMap<usize, usize>,
    /// The units that define each alias. One that stands for a location has none.
    aliases: FxHashMap<&'t [u8], Vec<usize>>,
    pub section_count: usize,
    /// The first line of the first section that does not parse.
    pub broken_line: Option<usize>,
}

impl<'t> Outline<'t> {
    pub fn of(
        text: &'t [u8],
        sections: &[Section<'_>],
        dialects: &Dialects,
    ) -> Result<Self, DocumentError> {
        let mut outline = Self {
            text,
            lines: LineIndex::new(text),
            units: Vec::new(),
            definers: Vec::new(),
            definitions: FxHashMap::default(),
            aliases: FxHashMap::default(),
            section_count: sections.len(),
            broken_line: None,
        };
        for (index, section) in sections.iter().enumerate() {
            let (document, offset) = (Document::read(&*section.text)?, section.range.start);
            if document.has_syntax_error() {
                (outline.broken_line).get_or_insert(outline.lines.line_of(offset));
            }
            let model = Model::of(&document, dialects);
            outline.add_names(&model, offset);
            outline.add_units(&model, index, offset);
        }
        Ok(outline)
    }

    fn add_names(&mut self, model: &Model<'_>, offset: usize) {
        let (names, source) = (model.names(), model.document().source());
        for id in names.ids() {
            if let (NameKind::Value | NameKind::Block, Some(definition)) =
                (names[id].kind, names[id].definition)
            {
                let [mention, definition] = [id, definition].map(|it| names[it].range().start);
                (self.definitions).insert(offset + mention, offset + definition);
            }
        }
        for op in model.operations() {
            let mut key = op.name().as_bytes().to_vec();
            if op.operands().len() == 0 && op.regions().len() == 0 {
                let rest = &source[op.name_range().end..op.range().end];
                key.extend(rest.iter().filter(|byte| !byte.is_ascii_whitespace()));
            }
            let blocks = op.regions().flat_map(|region| region.blocks());
            let arguments = blocks.flat_map(|it| it.arguments());
            let mut results = Vec::from_iter(op.results().map(|it| moved(it.range(), offset)));
            results.dedup();
            self.definers.push(Definer {
                start: offset + op.range().start,
                name: op.name().to_owned(),
                key,
                results,
                bindings: Vec::from_iter(op.bindings().map(|it| moved(it.range(), offset))),
                arguments: Vec::from_iter(arguments.map(|it| moved(it.range(), offset))),
            });
        }
    }

    fn add_units(&mut self, model: &Model<'_>, section: usize, offset: usize) {
        let (names, source) = (model.names(), model.document().source());
        let (mut symbols, mut found) = (FxHashMap::default(), Vec::new());
        for id in names.ids().filter(|&id| names.is_definition(id)) {
            let range = names[id].range();
            match (names[id].kind, model.operation_at(range.start)) {
                (NameKind::Value | NameKind::Block, _) => {}
                (NameKind::Symbol, Some(op)) => {
                    _ = symbols.entry(op.range().start).or_insert(range)
                }
                (NameKind::Symbol, None) => {}
                _ => found.extend(self.alias_unit(moved(range, offset), section)),
            }
        }
        let is_function =
            |op: Op<'_>| symbols.contains_key(&op.range().start) && op.regions().len() > 0;
        let mut pending = Vec::from_iter(model.operations().filter(|it| it.parent().is_none()));
        while let Some(op) = pending.pop() {
            let blocks = op.regions().flat_map(|region| region.blocks());
            let children = Vec::from_iter(blocks.flat_map(|block| block.operations()));
            let is_module =
                op.name() == "builtin.module" || children.iter().any(|it| is_function(*it));
            let range = moved(op.range(), offset);
            let first = self.lines.line_of(range.start);
            let mut unit = Unit {
                kind: UnitKind::Other,
                lines: first..self.lines.line_of(range.end.saturating_sub(1)) + 1,
                section,
                name: Vec::new(),
                name_end: range.start,
                operation: op.name().to_owned(),
                has_body: !children.is_empty(),
            };
            if is_module {
                unit.lines.end = first + 1;
                pending.extend(children);
                if matches!(
                    self.line(first).trim_ascii(),
                    b"module {" | b"\"builtin.module\"() ({"
                ) {
                    continue;
                }
            } else if let Some(name) = symbols.get(&op.range().start) {
                unit.kind = UnitKind::Function;
                unit.name = bare_symbol(&source[name.clone()]);
                unit.name_end = offset + name.end;
            }
            found.push(unit);
        }
        found.sort_by_key(|unit| (unit.lines.start, usize::MAX - unit.lines.end));
        found.into_iter().for_each(|unit| self.push(unit));
    }

    fn alias_unit(&mut self, name: Range<usize>, section: usize) -> Option<Unit> {
        let mut tokens = lexer::tokens(self.text, name.end).skip(1);
        self.aliases.entry(&self.text[name.clone()]).or_default();
        let value = tokens.next()?;
        if value.kind == TokenKind::Word && &self.text[value.range] == b"loc" {
            return None;
        }
        let line = self.lines.line_of(name.start);
        Some(Unit {
            kind: UnitKind::Alias,
            lines: line..line + 1,
            section,
            name_end: name.end,
            name: self.text[name].to_vec(),
            operation: String::new(),
            has_body: false,
        })
    }

    fn push(&mut self, unit: Unit) {
        if let Some(last) = self.units.last_mut() {
            // The operations of one run have the same indentation, which a module's first line has not.
            let indent = |line: usize| {
                let line = &self.text[self.lines.range(line)];
                line.len() - line.trim_ascii_start().len()
            };
            let goes_on = [last.kind, unit.kind] == [UnitKind::Other; 2]
                && unit.lines.start == last.lines.end
                && indent(last.lines.start) == indent(unit.lines.start);
            if goes_on || unit.lines.start < last.lines.end {
                last.lines.end = last.lines.end.max(unit.lines.end);
                return;
            }
        }
        if unit.kind == UnitKind::Alias {
            let name = &self.text[unit.name_end - unit.name.len()..unit.name_end];
            self.aliases.entry(name).or_default().push(self.units.len());
        }
        self.units.push(unit);
    }

    /// A line without the blanks at its end.
    pub fn line(&self, line: usize) -> &'t [u8] {
        self.text[self.lines.range(line)].trim_ascii_end()
    }

    pub fn bytes_of(&self, unit: &Unit) -> Range<usize> {
        self.lines.range(unit.lines.start).start..self.lines.range(unit.lines.end - 1).end
    }

    /// The unit that has this line.
    pub fn unit_at(&self, line: usize) -> Option<usize> {
        let index = self.units.partition_point(|unit| unit.lines.end <= line);
        self.units
            .get(index)
            .filter(|unit| unit.lines.contains(&line))?;
        Some(index)
    }

    pub fn is_alias(&self, name: &[u8]) -> bool {
        self.aliases.contains_key(name)
    }

    /// The unit that defines the alias `name`, for a use in the unit `user`.
    pub fn alias(&self, name: &[u8], user: usize) -> Option<usize> {
        let units = self.aliases.get(name)?;
        units[..units.partition_point(|&unit| unit <= user)]
            .last()
            .copied()
    }

    /// The aliases that a unit names.
    pub fn aliases_in(&self, unit: usize) -> Vec<usize> {
        let bytes = self.bytes_of(&self.units[unit]);
        let tokens = lexer::tokens(&self.text[..bytes.end], bytes.start);
        let names =
            tokens.filter(|it| matches!(it.kind, TokenKind::HashName | TokenKind::BangName));
        Vec::from_iter(names.filter_map(|it| self.alias(&self.text[it.range], unit)))
    }

    pub fn definers_in(&self, unit: &Unit) -> &[Definer] {
        let bytes = self.bytes_of(unit);
        let first = self.definers.partition_point(|it| it.start < bytes.start);
        &self.definers[first..self.definers.partition_point(|it| it.start < bytes.end)]
    }

    /// For each unit of this output, the function of `source` that it was made from, where the two
    /// keep their order.
    pub fn origins(&self, source: &Outline<'_>) -> Vec<Option<usize>> {
        let by_section = self.section_count == source.section_count;
        let functions = |outline: &Outline<'_>| -> (Vec<usize>, Vec<(usize, Vec<u8>)>) {
            let units = outline.units.iter().enumerate();
            let functions = units.filter(|(_, unit)| unit.kind == UnitKind::Function);
            let key = |unit: &Unit| (if by_section { unit.section } else { 0 }, unit.name.clone());
            functions.map(|(index, unit)| (index, key(unit))).unzip()
        };
        let ((old, old_keys), (new, new_keys)) = (functions(source), functions(self));
        let mut origins = vec![None; self.units.len()];
        let end = (old.len()..old.len(), new.len()..new.len());
        let (mut in_old, mut in_new) = (0, 0);
        for (gone, come) in differences(&old_keys, &new_keys).into_iter().chain([end]) {
            for (from, to) in (in_old..gone.start).zip(in_new..come.start) {
                origins[new[to]] = Some(old[from]);
            }
            (in_old, in_new) = (gone.end, come.end);
        }
        origins
    }
}
