//! A terminator stands before the end of its block.

use mlir_dialects::Traits;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{BlockData, Data, OpId};

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    faults.extend(data.blocks.iter().filter_map(|block| first_in(data, block)));
}

fn first_in(data: &Data, block: &BlockData) -> Option<Diagnostic> {
    let is_early = |pair: &&[OpId]| {
        let (op, next) = (&data.ops[pair[0]], &data.ops[pair[1]]);
        op.is_trusted && op.fits() && data.has(pair[0], Traits::TERMINATOR) && next.has_certain_name
    };
    let pair = block.ops.windows(2).find(is_early)?;
    let message = format!(
        "`{}` must be the last operation of its block",
        data.name(pair[0])
    );
    let fault = Diagnostic::error(Code::Terminator, data.ops[pair[0]].name.range(), message);
    Some(fault.with_related(data.ops[pair[1]].name.range(), "this follows it"))
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_return_before_the_end() {
        assert_faults(
            "
            func.func @f() {
                func.return
             // ^^^^^^^^^^^ error[terminator]: must be the last
                func.return
            }
            ",
        );
    }
}
