//! Resolves names with what the definitions say, and ties each use to its value.

use mlir_dialects::internal::{Form, Traits};
use mlir_source::{Code, Diagnostic, counted};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::internal::{
    Answer, Damage, DefinedSymbol, Facts, HeaderRole, NameId, NameTable, OperationFacts, unquote,
};
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Document, NameKind};

use crate::data::{Data, Id, Owner, Span, Typed, UseData, ValueData};
use crate::notes::Notes;
use crate::types::{AttrKind, Store};

struct Known<'a> {
    data: &'a Data,
    header: &'a [UseData],
}

impl Facts for Known<'_> {
    fn operation(&self, start: usize) -> OperationFacts {
        let data = self.data;
        let known = (data.op_starting_at(start)).and_then(|op| Some((op, data.definition(op)?)));
        let Some((op, definition)) = known else {
            return OperationFacts::default();
        };
        OperationFacts {
            is_isolated: definition.has(Traits::ISOLATED).into(),
            is_symbol_table: definition.has(Traits::SYMBOL_TABLE).into(),
            symbol: data.op(op).symbol,
            is_guessed: !data.op(op).is_trusted,
        }
    }

    fn header_role(&self, start: usize) -> Option<HeaderRole> {
        let found = (self.header).binary_search_by_key(&start, |it| it.span.start as usize);
        self.header[found.ok()?].role
    }

    fn splits_at_markers(&self) -> bool {
        false
    }
}

pub fn link(document: &Document, data: &mut Data, notes: &mut Notes<'_>, store: &mut Store<'_>) {
    let mut header = std::mem::take(&mut notes.header);
    // Values may follow a region, as in `{…} until %done`.
    header.sort_unstable_by_key(|item| item.span.start);
    let facts = Known {
        data,
        header: &header,
    };
    let names = NameTable::of(document, &facts);
    data.damage = Damage::of(document, |at| {
        facts.operation(at).is_isolated == Answer::Yes
    });
    data.named = vec![None; names.ids().len()];
    data.names = names;

    header.sort_unstable_by_key(|item| (item.op, item.span.start));
    let mut kept = 0;
    for run in header.chunk_by_mut(|a, b| a.op == b.op) {
        kept = sort_header(data, run, kept, store, document.source());
    }
    header.retain(|item| !is_definition(&data.names, item.name));
    data.uses = header;
    for (id, value) in data.values.iter().enumerate().filter(|it| it.1.index == 0) {
        if let Some(name) = data.names.at(value.span.start as usize) {
            data.named[name as usize] = Some(id as Id);
        }
    }
    (0..data.uses.len()).for_each(|id| _ = link_use(data, id, document.source()));
    link_successors(data);
    list_symbols(data, document.source());
}

fn is_definition(names: &NameTable, name: Option<NameId>) -> bool {
    name.is_some_and(|name| names[name].definition == Some(name))
}

/// Into definitions and uses. Gives the id of the next use.
fn sort_header(
    data: &mut Data,
    run: &mut [UseData],
    first_use: usize,
    store: &mut Store<'_>,
    source: &[u8],
) -> usize {
    let (op, first_value, mut next_use) = (run[0].op, data.values.len(), first_use);
    let is_opaque = !data.op(op).fits() || run.iter().any(|item| item.part.is_none());
    for item in run {
        item.name = data.names.at(item.span.start as usize);
        if !is_definition(&data.names, item.name) {
            if let Some(name) = item.name {
                data.named[name as usize] = Some(next_use as Id);
            }
            next_use += 1;
            continue;
        }
        let is_readable = is_opaque && data.op(op).form != Form::Unreadable;
        data.values.push(ValueData {
            owner: Owner::Binding(op, item.part),
            span: item.span,
            index: 0,
            count: 1,
            typed: is_readable
                .then(|| listed_type(item.span, store, source))
                .flatten(),
        });
    }
    store.faults = Default::default();
    let op = &mut data.ops[op as usize];
    op.bindings = (first_value..data.values.len()).into();
    op.uses = (first_use..next_use).into();
    next_use
}

/// The `T` of `(…, %name: T, …)`, as every dialect writes the arguments of a region.
fn listed_type(name: Span, store: &mut Store<'_>, source: &[u8]) -> Option<Typed> {
    let before = source[..name.start as usize].trim_ascii_end();
    let previous_item = before.strip_suffix(b",").map(|list| {
        let is_part = |byte: &&u8| lexer::is_word_byte(**byte) || b"%-".contains(byte);
        &list[list.len() - list.iter().rev().take_while(is_part).count()..]
    });
    // In `(%a, %b : T, U)` the types come last.
    if !before.ends_with(b"(") && previous_item.is_none_or(|item| item.starts_with(b"%")) {
        return None;
    }
    let mut tokens = lexer::tokens(source, name.end as usize);
    tokens
        .next()
        .filter(|colon| source[colon.range.start] == b':')?;
    let (ty, range) = store.leading_type(tokens.next()?.range.start)?;
    let mut rest = lexer::tokens(source, range.end).filter(|it| it.kind != TokenKind::Comment);
    matches!(&source[rest.next()?.range], b"," | b")" | b"{" | b"loc").then(|| Typed {
        ty,
        origin: range.into(),
        is_written: true,
        // A dialect may wrap the type that is written, as for an output port.
        is_trusted: false,
    })
}

fn link_use(data: &mut Data, id: usize, source: &[u8]) -> Option<()> {
    let (span, name) = (data.uses[id].span, &data.names[data.uses[id].name?]);
    let first = data.named[name.definition.filter(|_| !name.is_doubtful)? as usize]?;
    let number = source[name.range().end..span.end as usize].trim_ascii_start();
    let index = match number.strip_prefix(b"#") {
        Some(digits) => str::from_utf8(digits).ok()?.parse().unwrap_or(u32::MAX),
        None => 0,
    };
    let group = data.value(first);
    if index < group.count {
        data.uses[id].value = Some(first + index);
    } else if data.uses[id].role != Some(HeaderRole::Mention) {
        let text = String::from_utf8_lossy(&source[group.span.range()]);
        let message = format!("`{text}` has {}", counted(group.count as usize, "value"));
        let fault = Diagnostic::error(Code::Count, span.range(), message)
            .with_related(group.span.range(), "it is defined here");
        let is_certain = !matches!(group.owner, Owner::Binding(_, None));
        data.parser_faults.add(is_certain, fault);
    }
    Some(())
}

fn link_successors(data: &mut Data) {
    let labels = (0..).zip(&data.blocks);
    let labels: FxHashMap<usize, Id> =
        (labels.filter_map(|(id, block)| Some((block.label?.start as usize, id)))).collect();
    let names = &data.names;
    for successor in &mut data.successors {
        let label =
            (names.at(successor.span.start as usize)).and_then(|name| names[name].definition);
        successor.block = label.and_then(|label| labels.get(&names[label].range().start).copied());
    }
}

fn list_symbols(data: &mut Data, source: &[u8]) {
    for id in data.names.ids() {
        let name = &data.names[id];
        if name.kind == NameKind::Symbol
            && let Some(op) = data.op_at(name.range().start)
        {
            let text = &source[name.range()];
            let key = (
                data.parent(op),
                unquote(text.strip_prefix(b"@").unwrap_or(text)).into(),
            );
            if name.definition == Some(id) {
                data.symbols.entry(key).or_insert(op);
            } else if data.op(op).symbol == DefinedSymbol::Unknown && !data.op(op).is_generic {
                data.possible_symbols.insert(key);
            }
        }
    }
    for op in data
        .op_ids()
        .filter(|&op| data.has(op, Traits::SYMBOL))
        .collect::<Vec<_>>()
    {
        for attribute in &data.attributes[data.op(op).attributes.range()] {
            if let AttrKind::String(name) = attribute.value.kind() {
                data.possible_symbols
                    .insert((data.parent(op), name.clone()));
            }
        }
    }
}
