//! The fix for a name that is not defined. The IR finds the fault itself, as that needs no definitions.

use mlir_dialects::{Traits, closest};
use tree_sitter_mlir::ir::NameId;
use tree_sitter_mlir::{Code, Diagnostic, NameKind};

use super::MAX_FIXES;
use crate::data::{BlockId, Data, Owner};

pub fn add_fixes(data: &Data, source: &[u8], faults: &mut [Diagnostic]) {
    for fault in faults
        .iter_mut()
        .filter(|it| it.code == Code::UndefinedName)
        .take(MAX_FIXES)
    {
        if let Some(meant) = closest_in_reach(data, source, fault.range.start) {
            *fault = fault.clone().with_replacement(fault.range.clone(), meant);
        }
    }
}

fn closest_in_reach<'s>(data: &Data, source: &'s [u8], offset: usize) -> Option<&'s str> {
    let names = &data.names;
    let name = &names[names.at(offset)?];
    if name.definition.is_some() {
        return None;
    }
    let mut around = std::iter::successors(data.op_at(offset), |&op| data.parent(op)).skip(1);
    let is_local = matches!(name.kind, NameKind::Value | NameKind::Block);
    let function = around.find(|&op| is_local && data.has(op, Traits::ISOLATED));
    let scope = function.map_or(0..source.len(), |op| data.ops[op].span.range());
    let is_candidate = |&id: &NameId| {
        names[id].kind == name.kind
            && names.is_definition(id)
            && (name.kind != NameKind::Value || is_in_scope(data, id, offset))
    };
    let candidates = names.starting_in(scope).iter().filter(is_candidate);
    let spellings = candidates.filter_map(|id| str::from_utf8(&source[names[id].range()]).ok());
    let written = String::from_utf8_lossy(&source[name.range()]);
    closest(
        &written,
        (written.len().saturating_sub(1) / 3).min(2),
        spellings,
    )
}

/// Whether the value that this name defines comes before `offset`, in a region that is still open there.
fn is_in_scope(data: &Data, name: NameId, offset: usize) -> bool {
    let Some(value) = data.defined[name] else {
        return false;
    };
    let is_open = |block: BlockId| {
        data.regions[data.blocks[block].region]
            .span
            .contains(offset)
    };
    match data.values[value].owner {
        Owner::Result(op) => {
            data.ops[op].span.end as usize <= offset && data.ops[op].block.is_none_or(is_open)
        }
        Owner::Binding(op, _) => {
            (data.ops[op].regions.iter()).any(|it| data.regions[it].span.contains(offset))
        }
        Owner::Argument(block) => is_open(block),
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_fix;

    #[test]
    fn a_slip_gets_a_fix() {
        assert_fix(
            "
            func.func @f(%count: i32) -> i32 {
              return %cuont : i32
              //     ^^^^^^ error[undefined-name]: is not defined
            }
            ",
            "%count",
        );
    }
}
