//! The outline, folds, selections and colours.

use std::ops::Range;

use mlir_dialects::Traits;
use mlir_semantic::{Model, Op};
use tree_sitter_mlir::NameKind;

use super::names::Name;
use super::pieces::{File, Piece};
use crate::answers::{Fold, Kind, Symbol, Token};
use crate::text::on_one_line;
use crate::tree::{comment_folds, fold, growing, path_to, walk};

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
    /// For the definition of an alias, the bytes of its value in the piece.
    pub fn alias_value(&self) -> Option<Range<usize>> {
        let model = self.piece.model();
        let index = model.names().alias_index(self.inner.start)?;
        Some(model.document().ir().aliases[index].value.range())
    }
}

fn symbol(name: &Name<'_>, model: &Model<'_>) -> Option<Symbol> {
    let piece = name.piece;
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
        let (range, detail) = (name.inner.start..value.end, on_one_line(piece.slice(value)));
        (name.text().to_owned(), detail, kind_of(name, model), range)
    };
    Some(Symbol {
        name: label,
        detail,
        kind,
        range: piece.outer(range),
        name_range: name.range(),
    })
}

fn folds_in(piece: Piece<'_>, text: &str, folds: &mut Vec<Fold>) {
    walk(piece.root(), |node| {
        let has_lines = node.start_position().row < node.end_position().row;
        let can_fold = match node.kind() {
            "block" => node.child_by_field_name("label").is_some(),
            "region" | "dictionary" | "array" | "dense_elements" | "dialect_body" => true,
            kind => kind.ends_with("_group") || kind == "file_metadata",
        };
        if has_lines && can_fold {
            folds.extend(fold(text, piece.outer(node.byte_range())));
        }
        has_lines
    });
}

impl File<'_> {
    pub fn outline(self) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for piece in self.pieces_in(0..self.text.len()) {
            let model = piece.model();
            symbols.extend((piece.globals().iter()).filter_map(|name| symbol(name, &model)));
        }
        symbols.sort_by_key(|symbol| symbol.range.start);
        symbols
    }

    pub fn folds(self) -> Vec<Fold> {
        let mut folds = comment_folds(self.text);
        for piece in self.pieces_in(0..self.text.len()) {
            folds_in(piece, self.text, &mut folds);
        }
        folds.sort_by_key(|fold| fold.range.start);
        folds
    }

    pub fn selections(self, offset: usize) -> Vec<Range<usize>> {
        let Some((piece, inner)) = self.piece_at(offset) else {
            return Vec::new();
        };
        let path = path_to(piece.root(), inner);
        let ranges = path.iter().rev().map(|node| piece.outer(node.byte_range()));
        growing(ranges.filter(|range| range.start <= offset && offset <= range.end))
    }

    pub fn tokens(self, range: Range<usize>) -> Vec<Token> {
        let mut tokens = Vec::new();
        for piece in self.pieces_in(range.clone()) {
            let model = piece.model();
            let place = |inner: Range<usize>| {
                Some(piece.outer(inner)).filter(|it| it.start < range.end && range.start < it.end)
            };
            for name in piece.names(|_, inner, _| place(inner).is_some()) {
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
