//! What cutting needs to know of a module, beyond its model.

use std::cell::OnceCell;
use std::iter::successors;
use std::ops::Range;

use mlir_dialects::Traits;
use mlir_rewrite::header_tokens;
use mlir_rewrite::tokens::{Token, extent};
use mlir_semantic::{Block, Model, Op, Value};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::NameKind;
use tree_sitter_mlir::ir::{Answer, NameId, NameTable};
use tree_sitter_mlir::lexer::number_after_value;

use crate::lists::{Signature, outermost, type_end};

/// Without a definition, a block's last operation is taken for a terminator if its name ends so.
const TERMINATOR_ENDINGS: &[&str] = &["yield", "return", "terminator", "output", "condition"];

pub struct Module<'m> {
    pub model: &'m Model<'m>,
    pub source: &'m [u8],
    pub names: &'m NameTable,
    /// In source order.
    pub ops: Vec<Op<'m>>,
    value_names: OnceCell<FxHashSet<&'m [u8]>>,
}

/// One place where a value is used.
pub struct Use<'m> {
    /// With any `#1`.
    pub range: Range<usize>,
    pub value: Value<'m>,
}

/// The operations around `op`, from the nearest.
pub fn ancestors(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    successors(op.parent(), |it| it.parent())
}

pub fn has_trait(op: Op<'_>, traits: Traits) -> bool {
    op.definition().is_some_and(|it| it.has(traits))
}

pub fn is_symbol_table(op: Op<'_>) -> bool {
    op.name() == "builtin.module" || has_trait(op, Traits::SYMBOL_TABLE)
}

pub fn blocks_of(op: Op<'_>) -> impl Iterator<Item = Block<'_>> {
    op.regions().flat_map(|region| region.blocks())
}

pub fn is_terminator(op: Op<'_>) -> Answer {
    let Some(block) = op
        .block()
        .filter(|it| it.operations().next_back() == Some(op))
    else {
        return Answer::No;
    };
    let name = op.name().to_ascii_lowercase();
    let is_named_so = TERMINATOR_ENDINGS.iter().any(|it| name.ends_with(it));
    if has_trait(op, Traits::TERMINATOR) || op.successors().next().is_some() || is_named_so {
        return Answer::Yes;
    }
    let owner = block.region().owner();
    if op.definition().is_some() || op.results().len() > 0 || owner.name() == "builtin.module" {
        return Answer::No;
    }
    Answer::Unknown
}

impl<'m> Module<'m> {
    pub fn of(model: &'m Model<'m>) -> Self {
        Self {
            model,
            source: model.document().source(),
            names: model.names(),
            ops: model.operations().collect(),
            value_names: OnceCell::new(),
        }
    }

    pub fn text(&self, range: Range<usize>) -> String {
        String::from_utf8_lossy(&self.source[range]).into_owned()
    }

    /// The indices in `ops` of the operations that start in this range.
    pub fn indices_in(&self, range: Range<usize>) -> Range<usize> {
        let before = |offset| self.ops.partition_point(|it| it.range().start < offset);
        before(range.start)..before(range.end)
    }

    pub fn index_of(&self, op: Op<'_>) -> usize {
        let start = op.range().start;
        self.ops.partition_point(|it| it.range().start < start)
    }

    /// The tokens after an operation's name, without what its regions hold.
    pub fn header(&self, op: Op<'_>) -> Vec<Token<'m>> {
        header_tokens(self.source, op)
    }

    fn use_named(&self, name: NameId, first: Value<'m>) -> Option<Use<'m>> {
        let mut range = self.names[name].range();
        let mut index = 0;
        if self.model.document().ir().mentions[name].has_number {
            (index, range.end) = number_after_value(self.source, range.end);
        }
        let value = first.group().nth(index)?;
        Some(Use { range, value })
    }

    /// The uses of a value, in source order. Unlike the model's, they include the doubtful ones.
    pub fn uses_of(&self, value: Value<'m>) -> impl Iterator<Item = Range<usize>> {
        let name = self.names.at(value.range().start);
        let names = name.into_iter().flat_map(|it| self.names.uses_of(it));
        let uses = names.filter_map(move |name| self.use_named(name, value));
        uses.filter(move |it| it.value == value).map(|it| it.range)
    }

    pub fn users_of(&self, value: Value<'m>) -> impl Iterator<Item = Op<'m>> {
        (self.uses_of(value)).filter_map(|range| self.model.operation_at(range.start))
    }

    pub fn is_used(&self, value: Value<'m>) -> bool {
        self.uses_of(value).next().is_some()
    }

    /// The uses in this range of values that are defined outside it.
    pub fn free_uses(&self, range: Range<usize>) -> impl Iterator<Item = Use<'m>> {
        let names = self.names.starting_in(range.clone()).iter();
        names.filter_map(move |name| {
            let defined_at = self.names[self.names[name].definition?].range().start;
            if self.names[name].kind != NameKind::Value || range.contains(&defined_at) {
                return None;
            }
            self.use_named(name, self.model.value_at(defined_at)?)
        })
    }

    /// The names of the values that are defined in this range.
    pub fn definitions_in(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let names = self.names.starting_in(range).iter();
        names
            .filter(|&id| self.names[id].kind == NameKind::Value && self.names.is_definition(id))
            .map(|id| self.names[id].range())
    }

    /// How a use of the value is written.
    pub fn spelling(&self, value: Value<'_>) -> String {
        let name = self.text(value.range());
        if value.group().len() > 1 {
            return format!("{name}#{}", value.index());
        }
        name
    }

    /// A name such as `%arg3` that no value has. `next` is the number to try first.
    pub fn fresh_name(&self, stem: &str, next: &mut usize) -> String {
        let taken = self.value_names.get_or_init(|| {
            let all = self.definitions_in(0..self.source.len());
            all.map(|range| &self.source[range]).collect()
        });
        loop {
            let name = format!("%{stem}{next}");
            *next += 1;
            if !taken.contains(name.as_bytes()) {
                return name;
            }
        }
    }

    /// The name of the symbol that an operation defines.
    pub fn symbol_of(&self, op: Op<'_>) -> Option<NameId> {
        let is_symbol =
            |&id: &NameId| self.names[id].kind == NameKind::Symbol && self.names.is_definition(id);
        // The generic form may have its attributes after its regions.
        let (whole, mut regions) = (op.range(), op.regions().map(|it| it.range()));
        let first = regions.next().unwrap_or(whole.end..whole.end);
        let after = regions.last().map_or(first.end, |last| last.end);
        let outside = [whole.start..first.start, after..whole.end].into_iter();
        (outside.flat_map(|range| self.names.starting_in(range).iter())).find(is_symbol)
    }

    /// The operations that name the symbol of `op`.
    pub fn referrers(&self, op: Op<'_>) -> Vec<Op<'m>> {
        let uses = self.symbol_of(op).map(|it| self.names.uses_of(it));
        let starts = uses
            .into_iter()
            .flatten()
            .map(|it| self.names[it].range().start);
        starts
            .filter_map(|at| self.model.operation_at(at))
            .collect()
    }

    /// The type of a value, as its definition or one of its uses says.
    pub fn type_of(&self, value: Value<'m>) -> Option<String> {
        if let Some(ty) = value.ty().or_else(|| value.uses().find_map(|it| it.ty())) {
            return Some(self.with_aliases(ty.text()));
        }
        let op = value.result_of()?;
        let results = Signature::trailing(&self.header(op))?.results.items;
        let place = op.results().position(|it| it == value)?;
        (results.len() == op.results().len()).then(|| self.text(results[place].clone()))
    }

    /// A type's text has what its aliases stand for, which may be far longer than their names.
    fn with_aliases(&self, ty: &str) -> String {
        let mut text = ty.to_owned();
        if !text.contains(['#', '!']) && !text.contains("affine_map") {
            return text;
        }
        let aliases = &self.model.document().ir().aliases;
        // Only those above all operations are surely defined wherever the type is put.
        let first_op = self.ops.first().map_or(0, |op| op.range().start);
        for alias in aliases
            .iter()
            .take_while(|it| it.value.range().end <= first_op)
        {
            let value = &self.source[alias.value.range()];
            if value.len() <= text.len()
                && matches!(value, [b'#' | b'!' | b'a', .., b'>'])
                && let Ok(value) = str::from_utf8(value)
                && text.contains(value)
            {
                text = text.replace(value, &self.text(alias.name.range()));
            }
        }
        text
    }

    /// The type that ends the operation of a lone result, which is most often the result's.
    pub fn guessed_type_of(&self, value: Value<'m>) -> Option<String> {
        let op = value.result_of().filter(|op| op.results().len() == 1)?;
        let header = self.header(op);
        let leads_type = |&at: &usize| [":", "->", "to", "into"].iter().any(|it| header[at].is(it));
        let start = outermost(&header).into_iter().rfind(leads_type)? + 1;
        Some(self.text(extent(&header[start..type_end(&header, start)?])))
    }

    pub fn likely_type_of(&self, value: Value<'m>) -> Option<String> {
        self.type_of(value).or_else(|| self.guessed_type_of(value))
    }
}
