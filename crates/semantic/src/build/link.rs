//! Ties each use to its value and each successor to its block, now that the names are resolved.

use mlir_dialects::Form;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::{Id, Ids, Ir, NameId, Span};
use tree_sitter_mlir::lexer::{self, TokenKind};

use crate::data::{BlockId, Data, OpId, Owner, SuccessorData, Typed, UseData, ValueData};
use crate::types::Store;

const USES_FOR_A_TASK: usize = 1 << 14;

/// Gives the values that blocks and headers define their rows and their written types.
pub fn add_bindings(data: &mut Data, ir: &Ir, store: &mut Store<'_>) {
    type_block_arguments(data, ir, store);
    let mut kept = 0;
    for op in data.op_ids() {
        kept = take_out_bindings(data, op, kept, store);
    }
    data.uses.truncate(kept);
}

fn type_block_arguments(data: &mut Data, ir: &Ir, store: &mut Store<'_>) {
    let mut near = Id::new(0);
    for argument in ir.arguments.iter().filter(|it| !it.ty.range().is_empty()) {
        let Some(name) = ir.mention_starting_at(argument.name.start, near) else {
            continue;
        };
        near = name;
        let Some(value) = data.defined[name] else {
            continue;
        };
        data.values[value].typed = Some(Typed {
            ty: store.ty(argument.ty.range()),
            origin: argument.ty,
            is_written: true,
            is_trusted: true,
        });
        (data.parser_faults).take(!ir.has_error_in(argument.ty), &mut store.faults);
    }
}

/// Makes a value of each name that an operation's header defines, and moves its true uses down to
/// `first_use`. Gives the place for those of the next operation.
fn take_out_bindings(data: &mut Data, op: OpId, first_use: usize, store: &mut Store<'_>) -> usize {
    let (first_value, mut next_use) = (data.values.len(), first_use);
    let is_opaque = !data.ops[op].fits() || data.uses_in(op).iter().any(|it| it.part.is_none());
    let may_list_types = is_opaque && data.ops[op].form != Form::Unreadable;
    for index in data.ops[op].uses.range() {
        let UseData {
            name, part, span, ..
        } = data.uses[index];
        let Some(name) = name.filter(|&it| data.names.is_definition(it)) else {
            if next_use < index {
                data.uses.swap(next_use, index);
            }
            next_use += 1;
            continue;
        };
        let mut typed = None;
        if may_list_types {
            typed = listed_type(span, store, is_function(data, op));
            store.faults = Default::default();
        }
        data.defined[name] = Some(Id::next_in(&data.values));
        data.values.push(ValueData {
            owner: Owner::Binding(op, part),
            name,
            index: 0,
            count: 1,
            typed,
        });
    }
    data.ops[op].bindings = (first_value..data.values.len()).into();
    data.ops[op].uses = (first_use..next_use).into();
    next_use
}

/// With no definition, it goes by the name that nearly every dialect gives its function.
fn is_function(data: &Data, op: OpId) -> bool {
    data.definition(op).is_none() && data.name(op).ends_with(".func")
}

/// The `T` of `(…, %name: T, …)`, as every dialect writes the arguments of a region.
fn listed_type(name: Span, store: &mut Store<'_>, is_of_function: bool) -> Option<Typed> {
    let source = store.source();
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
        // Another operation may wrap the type that is written, as for an output port.
        is_trusted: is_of_function,
    })
}

pub fn link_uses(uses: &mut [UseData], data: &Data, document: &Document) {
    let (ir, source) = (document.ir(), document.source());
    let value_named = |name: NameId| {
        let definition = data.names[name].definition?;
        let first = data.defined[definition].filter(|_| !data.names[name].is_doubtful)?;
        match ir.mentions[name].number(source) {
            None => Some(first),
            Some(index) if index < data.values[first].count as usize => {
                Some(Id::new(first.index() + index))
            }
            Some(_) => None,
        }
    };
    (uses.par_iter_mut().with_min_len(USES_FOR_A_TASK))
        .for_each(|operand| operand.value = operand.name.and_then(value_named));
}

pub fn link_successors(successors: &mut [SuccessorData], data: &Data) {
    if successors.is_empty() {
        return;
    }
    let mut labels = FxHashMap::<usize, BlockId>::default();
    for id in Ids::all_of(&data.blocks).iter() {
        labels.extend(
            data.blocks[id]
                .label
                .map(|label| (label.start as usize, id)),
        );
    }
    let names = &data.names;
    for successor in successors {
        let label =
            (names.at(successor.span.start as usize)).and_then(|name| names[name].definition);
        successor.block = label.and_then(|label| labels.get(&names[label].range().start).copied());
    }
}
