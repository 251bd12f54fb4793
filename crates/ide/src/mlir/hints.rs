//! The types that the text does not show.

use std::ops::Range;

use mlir_semantic::{Model, Op, Ty, Value};
use tree_sitter_mlir::lexer::{self, TokenKind};

use super::sections::{File, Section};
use crate::answers::Hint;
use crate::text::clipped;

/// In characters.
const MAX_LABEL: usize = 60;
/// A longer stretch of an operation is a literal, and only its end is read.
const MAX_READ_BYTES: usize = 4096;

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The words of an operation outside its regions, each with any `<…>`, and an alias as its type.
fn words(section: Section<'_>, model: &Model<'_>, op: Op<'_>) -> Vec<String> {
    let regions = op.regions().map(|region| region.range());
    let (mut words, mut at) = (Vec::new(), op.name_range().end);
    for stop in regions.chain(std::iter::once(op.range().end..op.range().end)) {
        let source = &section.source()[..stop.start];
        if stop.start > at + MAX_READ_BYTES {
            at = memchr::memrchr(b':', &source[at..]).map_or(stop.start, |colon| at + colon);
        }
        while let Some(token) = lexer::tokens(source, at).next() {
            at = token.range.end;
            if matches!(token.kind, TokenKind::Word | TokenKind::BangName) {
                at += lexer::body_length(&source[at..]).unwrap_or(0);
                let word = section.slice(token.range.start..at);
                words.push(squeezed(model.type_alias(word).map_or(word, Ty::text)));
            }
        }
        at = stop.end;
    }
    words
}

/// It goes after the name, and after any `:2`.
fn hint(section: Section<'_>, value: Value<'_>, words: &[String]) -> Option<Hint> {
    let is_hidden = |it: Value<'_>| {
        !it.is_type_written()
            && it
                .ty()
                .is_some_and(|ty| !words.contains(&squeezed(ty.text())))
    };
    if value.index() > 0 || !value.group().any(is_hidden) {
        return None;
    }
    let types = value
        .group()
        .take(MAX_LABEL)
        .map(|it| it.ty().map_or("?", Ty::text));
    let label = format!(
        ": {}",
        clipped(&types.collect::<Vec<_>>().join(", "), MAX_LABEL)
    );
    let mut after = lexer::tokens(section.source(), value.range().end);
    let has_count = after
        .next()
        .is_some_and(|it| section.slice(it.range) == ":");
    let count = after
        .next()
        .filter(|it| has_count && it.kind == TokenKind::Number);
    let offset = section
        .outer(count.map_or(value.range(), |it| it.range))
        .end;
    Some(Hint { offset, label })
}

impl File<'_> {
    pub fn hints(self, range: Range<usize>) -> Vec<Hint> {
        let mut hints = Vec::new();
        for section in self.sections_in(range.clone()) {
            let model = section.model();
            for op in model.operations() {
                let (own, values) = (section.outer(op.range()), || {
                    op.results().chain(op.bindings())
                });
                let is_in_sight = own.start <= range.end && range.start <= own.end;
                if is_in_sight && values().any(|it| it.ty().is_some() && !it.is_type_written()) {
                    let words = words(section, &model, op);
                    hints.extend(values().filter_map(|value| hint(section, value, &words)));
                }
            }
        }
        hints.retain(|hint| (range.start..=range.end).contains(&hint.offset));
        hints.sort_by_key(|hint| hint.offset);
        hints
    }
}
