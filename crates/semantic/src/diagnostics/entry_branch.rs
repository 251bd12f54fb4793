//! A branch leads to the first block of a region.

use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{BlockId, Data};

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    let is_entry =
        |block: BlockId| data.regions[data.blocks[block].region].blocks.get(0) == Some(block);
    for successor in &data.successors {
        if successor.part.is_some() && successor.block.is_some_and(is_entry) {
            let message = "the first block of a region cannot be branched to";
            faults.push(Diagnostic::error(
                Code::Placement,
                successor.span.range(),
                message,
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_loop_to_the_first_block() {
        assert_faults(
            "
            func.func @f() {
            ^entry:
              cf.br ^entry
              //    ^^^^^^ error[placement]: the first block
            }
            ",
        );
    }
}
