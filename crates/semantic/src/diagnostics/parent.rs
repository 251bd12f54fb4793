//! An operation stands in one that is not among the parents that it may have.

use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{Data, OpId};

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    faults.extend(data.op_ids().filter_map(|op| misplaced(data, op)));
}

fn misplaced(data: &Data, id: OpId) -> Option<Diagnostic> {
    let allowed = &data.trusted_definition(id)?.details.parents;
    if allowed.is_empty() {
        return None;
    }
    // What stands at the top level may be a part of a larger module.
    let parent = data.parent(id).filter(|&it| data.ops[it].fits())?;
    let around = data.trusted_definition(parent)?;
    // A project may name a parent by a C++ alias or a base class.
    let is_comparable = |name: &str| {
        name.contains('.') || (name.ends_with("Op") && !around.details.class.is_empty())
    };
    if (allowed.iter())
        .any(|it| it == around.name() || *it == around.details.class || !is_comparable(it))
    {
        return None;
    }
    if (data.name(id), around.name()) == ("scf.yield", "scf.parallel") {
        let (range, message) = (
            data.ops[id].name.range(),
            "`scf.parallel` ends with `scf.reduce`, not `scf.yield`",
        );
        return Some(
            Diagnostic::error(Code::Placement, range.clone(), message)
                .with_replacement(range, "scf.reduce"),
        );
    }
    let message = format!(
        "`{}` must stand in `{}`, not in `{}`",
        data.name(id),
        allowed.join("` or `"),
        around.name()
    );
    let fault = Diagnostic::error(Code::Placement, data.ops[id].name.range(), message);
    Some(fault.with_related(data.ops[parent].name.range(), "it stands in this"))
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_return_in_a_module() {
        assert_faults(
            "
            module {
                func.return
             // ^^^^^^^^^^^ error[placement]: must stand in `func.func`
            }
            ",
        );
    }
}
