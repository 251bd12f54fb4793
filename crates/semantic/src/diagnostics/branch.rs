//! A branch passes other values than its block takes.

use tree_sitter_mlir::Diagnostic;

use super::Demands;
use super::passing::{self, Given};
use crate::data::{Data, OpId};

pub fn check(
    data: &Data,
    op: OpId,
    demands: &Demands,
    source: &[u8],
    faults: &mut Vec<Diagnostic>,
) {
    for (part, places) in &demands.branches {
        let mut successors = data.successors[data.ops[op].successors.range()].iter();
        let Some(target) = successors.find(|it| it.part == Some(*part)) else {
            continue;
        };
        let Some(block) = target.block.map(|it| &data.blocks[it]) else {
            continue;
        };
        let given = places.iter().map(|place| match place {
            Some(place) => passing::operand(data, &data.uses_in(op)[*place]),
            None => Given {
                ty: None,
                span: target.span,
            },
        });
        let wanted = passing::values(data, block.arguments).map(|it| it.ty);
        let wants = || {
            format!(
                "`{}` takes",
                String::from_utf8_lossy(&source[target.span.range()])
            )
        };
        if let Some(fault) = passing::compare(given, wanted, target.span, wants) {
            faults.extend(
                block
                    .label
                    .map(|it| fault.with_related(it.range(), "the block is here")),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_value_of_another_type() {
        assert_faults(
            "
            func.func @f(%x: i32) {
              cf.br ^next(%x : i32)
              //          ^^ error[type-mismatch]: `^next` takes `f32` here
            ^next(%y: f32):
              return
            }
            ",
        );
    }

    #[test]
    fn too_few_values() {
        assert_faults(
            "
            func.func @f() {
              cf.br ^next
              //    ^^^^^ error[count]: `^next` takes 1 value, found 0
            ^next(%y: f32):
              return
            }
            ",
        );
    }
}
