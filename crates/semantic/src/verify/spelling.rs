//! Names that are not known, and what they may have been meant to be.

use mlir_dialects::Dialects;
use mlir_dialects::internal::{Form, UnknownName, closest, misspelt};
use mlir_source::{Code, Diagnostic};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::NameKind;

use crate::data::{Data, Id, Owner};

/// Each fix is a search through the names in reach, so only the first faults get one.
pub const MAX_FIXES: usize = 100;

pub fn unknown_operations(
    data: &Data,
    source: &[u8],
    dialects: &Dialects,
    is_strict: bool,
) -> Vec<Diagnostic> {
    let (mut verdicts, mut faults) = (FxHashMap::default(), Vec::new());
    for (id, op) in (0..).zip(&data.ops) {
        if data.definition(id).is_some() || !op.has_certain_name || op.form == Form::Unreadable {
            continue;
        }
        let (name, range) = (data.name(id), op.name.range());
        let verdict =
            *verdicts
                .entry(op.kind)
                .or_insert_with(|| match dialects.judge_unknown(name) {
                    UnknownName::Possible if is_strict => dialects
                        .with_mended_dialect(name)
                        .map_or(UnknownName::Possible, UnknownName::Misspelt),
                    verdict => verdict,
                });
        match verdict {
            UnknownName::Misspelt(meant) if is_strict || !meant.details.is_guessed => {
                faults.push(
                    misspelt(source, range, name, meant).certain_if(!meant.details.is_guessed),
                );
            }
            UnknownName::Unlisted if is_strict => {
                faults.push(Diagnostic::error(
                    Code::UnknownOperation,
                    range,
                    format!("unknown operation `{name}`"),
                ));
            }
            _ => {}
        }
    }
    faults
}

/// Offers the closest name that is defined in the same function, for one that is not defined.
pub fn fix_name(data: &Data, source: &[u8], fault: Diagnostic) -> Diagnostic {
    let names = &data.names;
    let Some(name) = names
        .at(fault.range.start)
        .map(|id| &names[id])
        .filter(|it| it.definition.is_none())
    else {
        return fault;
    };
    let mut around =
        std::iter::successors(data.op_at(fault.range.start), |&op| data.parent(op)).skip(1);
    let scope = around
        .find(|&op| data.has(op, mlir_dialects::internal::Traits::ISOLATED))
        .map(|op| data.op(op).span);
    let scope = scope.filter(|_| matches!(name.kind, NameKind::Value | NameKind::Block));
    let defined = names
        .ids()
        .filter(|&id| names[id].kind == name.kind && names[id].definition == Some(id));
    let defined = defined
        .filter(|&id| name.kind != NameKind::Value || is_in_scope(data, id, fault.range.start))
        .map(|id| names[id].range())
        .filter(|it| scope.is_none_or(|scope| scope.contains(it.start)));
    let written = String::from_utf8_lossy(&source[name.range()]);
    let limit = written.len().saturating_sub(1) / 3;
    match closest(
        &written,
        limit.min(2),
        defined.filter_map(|it| str::from_utf8(&source[it]).ok()),
    ) {
        Some(meant) => fault.with_replacement(name.range(), meant),
        None => fault,
    }
}

/// Whether the value that this name defines comes before `offset`, in a region that is still open there.
fn is_in_scope(data: &Data, name: Id, offset: usize) -> bool {
    let Some(value) = data.named[name as usize] else {
        return false;
    };
    let is_open = |block: Id| data.region(data.block(block).region).span.contains(offset);
    match data.value(value).owner {
        Owner::Result(op) => {
            data.op(op).span.end as usize <= offset && data.op(op).block.is_none_or(is_open)
        }
        Owner::Binding(op, _) => {
            (data.op(op).regions.iter()).any(|&it| data.region(it).span.contains(offset))
        }
        Owner::Argument(block) => is_open(block),
    }
}
