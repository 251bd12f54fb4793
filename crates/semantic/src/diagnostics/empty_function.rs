//! A function has braces, but no block in them.

use mlir_dialects::Traits;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::Data;

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    for region in data
        .regions
        .iter()
        .filter(|it| it.blocks.is_empty() && it.part.is_some())
    {
        let op = &data.ops[region.op];
        let needs_block =
            !op.is_generic && (data.name(region.op) == "func.func" || !op.bindings.is_empty());
        let is_function = data.exact_definition(region.op).is_some_and(|it| {
            it.has(Traits::FUNCTION) && !it.has(Traits::NO_TERMINATOR | Traits::IMPLICIT_TERMINATOR)
        });
        if op.fits() && is_function && needs_block {
            let message = "the body of a function cannot be empty";
            faults.push(Diagnostic::error(
                Code::Terminator,
                region.span.range(),
                message,
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn braces_with_nothing_in_them() {
        assert_faults(
            "
            reef.func @f(%x: i32) {}
            //                    ^^ error[terminator]: cannot be empty
            ",
        );
    }
}
