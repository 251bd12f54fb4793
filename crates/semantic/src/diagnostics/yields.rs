//! A terminator passes on other values than the operation around it needs.

use std::iter;

use mlir_dialects::{Form, Traits, Yield};
use tree_sitter_mlir::Diagnostic;

use super::{Demands, passing};
use crate::data::{Data, OpId};
use crate::types::Ty;

pub fn check(data: &Data, owner: OpId, demands: &Demands, faults: &mut Vec<Diagnostic>) {
    let Some(definition) = data.definition(owner) else {
        return;
    };
    for (index, types) in &demands.yields {
        let rule = &definition.details.yields[*index];
        let regions = data.regions[data.ops[owner].regions.range()].iter();
        for region in regions.filter(|it| it.part == Some(rule.region)) {
            for last in region
                .blocks
                .iter()
                .filter_map(|it| data.blocks[it].ops.last())
            {
                faults.extend(check_last(data, owner, *last, rule, types));
            }
        }
    }
}

fn check_last(
    data: &Data,
    owner: OpId,
    last: OpId,
    rule: &Yield,
    types: &[Option<Ty>],
) -> Option<Diagnostic> {
    let (op, around) = (&data.ops[last], &data.ops[owner]);
    if !op.is_trusted {
        return None;
    }
    let wanted = types.iter().map(Option::as_ref);
    let wants = || {
        format!(
            "`{}` needs `{}` to pass on",
            data.name(owner),
            rule.terminator
        )
    };
    if op.fits() && data.name(last) == rule.terminator {
        let given = data
            .uses_in(last)
            .iter()
            .map(|it| passing::operand(data, it));
        let fault = passing::compare(given, wanted, op.name, wants)?;
        return Some(fault.with_related(around.name.range(), "its types are stated here"));
    }
    let is_left_out = data.has(owner, Traits::IMPLICIT_TERMINATOR)
        && around.form == Form::Format
        && !data.has(last, Traits::TERMINATOR);
    if !is_left_out {
        return None;
    }
    passing::compare(iter::empty(), wanted, around.name, wants)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_return_of_another_type() {
        assert_faults(
            "
            func.func @f(%x: i32) -> i64 {
              return %x : i32
              //     ^^ error[type-mismatch]: `i64` here, found `i32`
            }
            ",
        );
    }

    #[test]
    fn a_loop_that_yields_another_type() {
        assert_faults(
            "
            func.func @f(%n: index, %x: f32) {
              %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 {
                scf.yield %i : index
                //        ^^ error[type-mismatch]: `f32` here, found `index`
              }
              return
            }
            ",
        );
    }
}
