//! The label of a region's first block has other arguments than its operation gives it.

use tree_sitter_mlir::Diagnostic;

use super::{Demands, passing};
use crate::data::{Data, OpId};

pub fn check(data: &Data, op: OpId, demands: &Demands, faults: &mut Vec<Diagnostic>) {
    for (part, types) in &demands.entries {
        for region in &data.regions[data.ops[op].regions.range()] {
            let is_meant = region.part.is_some_and(|it| it.index() == *part);
            if is_meant && let Some(entry) = region.blocks.get(0) {
                let block = &data.blocks[entry];
                faults.extend(passing::compare(
                    passing::values(data, block.arguments),
                    types.iter().map(Option::as_ref),
                    block.label.unwrap_or(data.ops[op].name),
                    || format!("this region of `{}` takes", data.name(op)),
                ));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn an_argument_of_another_type() {
        assert_faults(
            r#"
            "func.func"() <{sym_name = "f", function_type = (i1) -> ()}> ({
            ^entry(%x: i8):
            //     ^^ error[type-mismatch]: takes `i1` here, found `i8`
              "func.return"() : () -> ()
            }) : () -> ()
            "#,
        );
    }
}
