//! A block does not end with a terminator.

use mlir_dialects::Traits;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{BlockData, Data};

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    faults.extend(
        data.blocks
            .iter()
            .filter_map(|block| check_block(data, block)),
    );
}

fn check_block(data: &Data, block: &BlockData) -> Option<Diagnostic> {
    let region = &data.regions[block.region];
    let (owner, op) = (data.exact_definition(region.op)?, &data.ops[region.op]);
    // A parser in C++ may add one.
    let is_as_written = op.is_generic
        || (!owner.has(Traits::IMPLICIT_TERMINATOR)
            && (owner.is_declarative() || owner.has(Traits::FUNCTION)));
    if region.part.is_none() || !op.fits() || !is_as_written || owner.has(Traits::NO_TERMINATOR) {
        return None;
    }
    let (place, message) = match block.ops.last() {
        Some(&last) if data.exact_definition(last)?.has(Traits::TERMINATOR) => return None,
        Some(&last) => (
            data.ops[last].name,
            format!(
                "a block must end with a terminator, and `{}` is none",
                data.name(last)
            ),
        ),
        None => (
            block.label?,
            "a block must end with a terminator, and this one is empty".to_owned(),
        ),
    };
    Some(
        Diagnostic::error(Code::Terminator, place.range(), message)
            .with_related(op.name.range(), "it is a block of this"),
    )
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_block_that_just_ends() {
        assert_faults(
            "
            func.func @f() {
              %one = arith.constant 1 : i32
              //     ^^^^^^^^^^^^^^ error[terminator]: `arith.constant` is none
            }
            ",
        );
    }

    #[test]
    fn an_empty_block() {
        assert_faults(
            "
            func.func @f() {
                return
                ^lost:
             // ^^^^^ error[terminator]: this one is empty
            }
            ",
        );
    }

    #[test]
    fn an_unknown_operation_may_be_one() {
        assert_faults(
            r#"
            func.func @f() {
              "t.end"() : () -> ()
            }
            "#,
        );
    }
}
