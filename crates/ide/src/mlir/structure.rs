//! The outline, folds, selections and colours.

use std::ops::Range;

use mlir_dialects::Traits;
use mlir_semantic::{Block, Model, Op};
use tree_sitter::Node;
use tree_sitter_mlir::{NameKind, lexer};

use super::brackets::Brackets;
use super::excerpt::Excerpt;
use super::names::Name;
use super::sections::{File, Section, outward};
use crate::answers::{Fold, Kind, Symbol, Token};
use crate::text::{end_of_line, on_one_line};
use crate::tree::{comment_folds, fold, growing};

fn is_table(op: Op<'_>) -> bool {
    op.name().ends_with(".module")
        || (op.definition()).is_some_and(|it| it.has(Traits::SYMBOL_TABLE))
}

pub fn kind_of(name: &Name<'_>, model: &Model<'_>) -> Kind {
    match name.kind {
        NameKind::Value => match model.value_at(name.inner.start) {
            Some(value) if value.result_of().is_none() => Kind::Parameter,
            _ => Kind::Variable,
        },
        NameKind::Block => Kind::Label,
        NameKind::TypeAlias => Kind::Type,
        NameKind::AttributeAlias => Kind::Constant,
        _ => Kind::Function,
    }
}

impl Name<'_> {
    /// For the definition of an alias, the bytes of its value in the section.
    pub fn alias_value(&self) -> Option<Range<usize>> {
        let model = self.section.model();
        let index = model.names().alias_index(self.inner.start)?;
        Some(model.document().ir().aliases[index].value.range())
    }
}

fn symbol(name: &Name<'_>, model: &Model<'_>) -> Option<Symbol> {
    let section = name.section;
    let (label, detail, kind, range) = if name.kind == NameKind::Symbol {
        let op = model.operation_at(name.inner.start)?;
        let is_function = op.signature().is_some() || op.regions().len() > 0;
        let kind = match () {
            () if is_table(op) => Kind::Module,
            () if is_function || op.name().ends_with("func") => Kind::Function,
            () => Kind::Variable,
        };
        let key = String::from_utf8_lossy(&name.key()).into_owned();
        let label = Some(key).filter(|key| !key.trim().is_empty());
        let label = label.unwrap_or_else(|| name.text().to_owned());
        (label, op.name().to_owned(), kind, op.range())
    } else {
        let value = name.alias_value()?;
        let (range, detail) = (
            name.inner.start..value.end,
            on_one_line(section.slice(value)),
        );
        (name.text().to_owned(), detail, kind_of(name, model), range)
    };
    Some(Symbol {
        name: label,
        detail,
        kind,
        range: section.outer(range),
        name_range: name.range(),
    })
}

/// The brackets that close on a later line, and the blocks that have a label.
fn folds_in(section: Section<'_>, text: &str, folds: &mut Vec<Fold>) {
    let source = section.source();
    let (mut brackets, mut line_end) = (Brackets::new(), 0);
    for lexer::Token { range, .. } in lexer::tokens(source, 0) {
        if range.start >= line_end {
            line_end = end_of_line(source, range.start);
        }
        let closed = brackets.take(&source[range.clone()], (range.start, line_end));
        // In a list of regions, the first line is left to the first region.
        if let Some((start, first_line_end)) = closed
            && first_line_end < line_end
            && !source[start..].starts_with(b"({")
        {
            folds.extend(fold(text, section.outer(start..range.end)));
        }
    }
    for block in &section.model().document().ir().blocks {
        if block.label.is_some() {
            folds.extend(fold(text, section.outer(block.span.range())));
        }
    }
}

impl File<'_> {
    pub fn outline(self) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for section in self.sections_in(0..self.text.len()) {
            let model = section.model();
            symbols.extend((section.globals().iter()).filter_map(|name| symbol(name, &model)));
        }
        symbols.sort_by_key(|symbol| symbol.range.start);
        symbols
    }

    pub fn folds(self) -> Vec<Fold> {
        let mut folds = comment_folds(self.text);
        for section in self.sections_in(0..self.text.len()) {
            folds_in(section, self.text, &mut folds);
        }
        folds.sort_by_key(|fold| fold.range.start);
        folds
    }

    pub fn selections(self, offset: usize) -> Vec<Range<usize>> {
        let Some((section, inner)) = self.section_at(offset) else {
            return Vec::new();
        };
        let mut ranges = Vec::new();
        if let Some(excerpt) = Excerpt::at(section, inner) {
            ranges.extend(excerpt.path_to(inner).iter().map(Node::byte_range));
        }
        let model = section.model();
        for op in outward(model.operation_at(inner)) {
            ranges.push(op.range());
            for region in op.regions().filter(|it| it.range().contains(&inner)) {
                ranges.push(region.range());
                ranges.extend(region.blocks().map(Block::range));
            }
        }
        ranges.retain(|range| range.contains(&inner));
        ranges.push(0..section.range.len());
        ranges.sort_by_key(Range::len);
        growing(ranges.into_iter().map(|range| section.outer(range)))
    }

    pub fn tokens(self, range: Range<usize>) -> Vec<Token> {
        let mut tokens = Vec::new();
        for section in self.sections_in(range.clone()) {
            let model = section.model();
            let place = |inner: Range<usize>| {
                Some(section.outer(inner)).filter(|it| it.start < range.end && range.start < it.end)
            };
            let [start, end] =
                [range.start, range.end].map(|it| it.saturating_sub(section.range.start));
            for name in section.names_in(start..end) {
                tokens.push(Token {
                    range: name.range(),
                    kind: kind_of(&name, &model),
                    is_definition: name.is_definition(),
                });
            }
            let names = model.operations().filter_map(|op| place(op.name_range()));
            tokens.extend(names.map(|range| Token {
                range,
                kind: Kind::Operation,
                is_definition: false,
            }));
        }
        tokens.retain(|token| !token.range.is_empty());
        tokens.sort_by_key(|token| token.range.start);
        tokens.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        tokens
    }
}
