//! Which operation defines each symbol, and which symbols may be defined for all that is known.

use mlir_dialects::Traits;
use tree_sitter_mlir::NameKind;
use tree_sitter_mlir::ir::{DefinedSymbol, Facts};
use tree_sitter_mlir::lexer::unquote;

use crate::data::{Data, Symbols};
use crate::readings::Readings;
use crate::types::AttrKind;

pub fn list_symbols(data: &Data, readings: &Readings<'_>, facts: &Facts, source: &[u8]) -> Symbols {
    let (mut symbols, mut started) = (Symbols::default(), 0);
    let names = &data.names;
    for id in names.ids().filter(|&id| names[id].kind == NameKind::Symbol) {
        let range = names[id].range();
        let later = data.ops[started..].iter();
        started += later
            .take_while(|it| it.span.start as usize <= range.start)
            .count();
        let Some(op) = data.op_among_first(started, range.start) else {
            continue;
        };
        let text = &source[range];
        let key = (
            data.parent(op),
            unquote(text.strip_prefix(b"@").unwrap_or(text)).into(),
        );
        let defined = facts.operations[readings.of(op).syntax].symbol;
        if names.is_definition(id) {
            symbols.defined.entry(key).or_insert(op);
        } else if defined == DefinedSymbol::Unknown && !data.ops[op].is_generic {
            symbols.possible.insert(key);
        }
    }
    symbols
}

/// Any string of an operation that is a symbol may be its name.
pub fn add_symbols_in_attributes(data: &mut Data) {
    for op in data.op_ids() {
        let attributes = data.ops[op].attributes;
        if attributes.is_empty() || !data.has(op, Traits::SYMBOL) {
            continue;
        }
        for attribute in &data.attributes[attributes.range()] {
            if let AttrKind::String(name) = attribute.value.kind() {
                let key = (data.parent(op), name.clone());
                if !data.symbols.defined.contains_key(&key) {
                    data.symbols.possible.insert(key);
                }
            }
        }
    }
}
