//! Which of the symbols that an operation spells is the one that it defines.

use mlir_dialects::{Definition, Form, Spelling, Traits};
use tree_sitter_mlir::ir::DefinedSymbol;
use tree_sitter_mlir::lexer;

use crate::readings::OpReading;

pub fn defined_symbol(
    definition: &Definition,
    read: OpReading<'_, '_>,
    source: &[u8],
) -> DefinedSymbol {
    let reading = read.reading;
    if reading.symbols.is_empty() {
        return DefinedSymbol::Unknown;
    }
    let may_define = |part: &mlir_dialects::Part| {
        matches!(part.name(), Some("sym_name" | "inner_sym"))
            || part.details.spelling == Spelling::SymbolName
    };
    if reading.form != Form::Format {
        let is_plain = !definition.has(Traits::SYMBOL)
            && !definition.details.is_approximate
            && !definition.attributes().iter().any(may_define)
            && definition.regions().is_empty();
        return if is_plain {
            DefinedSymbol::None
        } else {
            DefinedSymbol::Unknown
        };
    }
    let mut found = DefinedSymbol::None;
    // `@a::@b` only refers, whatever its part is called.
    let is_nested = |start: usize| {
        let name = lexer::first_token(&source[start..]).map_or(0, |token| token.1);
        source[start + name..].starts_with(b"::") || source[..start].ends_with(b"::")
    };
    let symbols = (reading.symbols.iter()).map(|&(start, slots)| (read.offset(start), slots));
    for (start, slots) in symbols.filter(|it| !is_nested(it.0)) {
        if slots.is_empty() && definition.attributes().iter().any(may_define) {
            found = DefinedSymbol::Unknown;
        }
        for part in slots.iter().map(|slot| definition.signature().part(*slot)) {
            match part.name() {
                Some("sym_name") => return DefinedSymbol::At(start as u32),
                Some("inner_sym") => return DefinedSymbol::InnerAt(start as u32),
                _ if may_define(part) => found = DefinedSymbol::Unknown,
                _ => {}
            }
        }
    }
    found
}
