//! Operation names without a dialect, in the places where every such name is known.

use std::ops::Range;

use super::{Code, Diagnostic};
use crate::default_dialect::{BUILTIN_NAMES, FUNC_NAMES};
use crate::ir::{Ids, Ir, OpSyntax};

pub fn check(ir: &Ir, source: &[u8]) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    // For each block, and last for the top level, whether the last operation so far is a custom one.
    let mut ends_in_custom = vec![false; ir.blocks.len() + 1];
    for id in Ids::all_of(&ir.ops).iter() {
        let op = &ir.ops[id];
        let is_custom = op.syntax == OpSyntax::Custom;
        let block = op.block.map_or(ir.blocks.len(), |block| block.index());
        // After a custom operation, a word may be one of its clauses.
        let follows_custom = std::mem::replace(&mut ends_in_custom[block], is_custom);
        if !is_custom || follows_custom || source[op.name.range()].contains(&b'.') {
            continue;
        }
        let dialect = match ir.parent(id).map(|parent| ir.ops[parent].syntax) {
            None | Some(OpSyntax::Module) => "builtin",
            Some(OpSyntax::Function) => "func",
            Some(_) => continue,
        };
        let name = String::from_utf8_lossy(&source[op.name.range()]);
        if !BUILTIN_NAMES.contains(&&*name) && !FUNC_NAMES.contains(&&*name) && name != dialect {
            faults.push(fault(op.name.range(), dialect, &name));
        }
    }
    faults
}

fn fault(range: Range<usize>, dialect: &str, name: &str) -> Diagnostic {
    let unknown = |hint: &str| {
        let message = format!("there is no operation `{dialect}.{name}`; {hint}");
        Diagnostic::error(Code::UnknownOperation, range.clone(), message)
    };
    // Old text has it so, from before it moved out of the builtin dialect.
    if name == "func" {
        return unknown("did you mean `func.func`?").with_replacement(range.clone(), "func.func");
    }
    unknown("one of another dialect needs its prefix")
}
