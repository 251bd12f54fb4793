//! The counter of an `scf` loop indexes an affine access, which takes only dimensions and symbols.

use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{Data, OpId, Owner, UseData};

const ACCESSES: [&str; 4] = [
    "affine.load",
    "affine.store",
    "affine.vector_load",
    "affine.vector_store",
];
const LOOPS: [&str; 3] = ["scf.for", "scf.forall", "scf.parallel"];
/// Looking further out than this for each index would cost more than it finds.
const MAX_LEVELS: usize = 64;

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    let is_access: Vec<_> = data
        .kinds
        .iter()
        .map(|it| ACCESSES.contains(&&*it.name))
        .collect();
    for op in data.op_ids().filter(|&op| is_access[data.ops[op].kind]) {
        let Some(definition) = data.trusted_definition(op) else {
            continue;
        };
        let indices = definition.signature().named("indices");
        for index in data
            .uses_in(op)
            .iter()
            .filter(|it| it.part.is_some() && it.part == indices)
        {
            faults.extend(check_index(data, op, index));
        }
    }
}

fn check_index(data: &Data, op: OpId, index: &UseData) -> Option<Diagnostic> {
    let owner = match data.values[index.value?].owner {
        Owner::Binding(owner, _) => owner,
        Owner::Argument(block) => data.holder(block),
        Owner::Result(_) => return None,
    };
    if !LOOPS.contains(&data.name(owner)) {
        return None;
    }
    // An operation of another dialect may start a scope, in which any value from outside is a symbol.
    let is_plain = |op: &OpId| matches!(data.name(*op).split('.').next(), Some("affine" | "scf"));
    let around = std::iter::successors(data.parent(op), |&it| data.parent(it));
    around
        .take(MAX_LEVELS)
        .take_while(is_plain)
        .find(|&it| it == owner)?;
    let message = format!(
        "`{}`: expected a dimension or a symbol as an index, found a value of `{}`",
        data.name(op),
        data.name(owner)
    );
    let fault = Diagnostic::error(Code::Constraint, index.span.range(), message);
    Some(fault.with_related(data.span_of(index.value?).range(), "it is defined here"))
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn only_an_affine_loop_gives_a_dimension() {
        assert_faults(
            "
            func.func @f(%m: memref<9x9xf32>, %n: index) {
              scf.for %i = %n to %n step %n {
                affine.for %j = 0 to 9 {
                  %v = affine.load %m[%i, %j] : memref<9x9xf32>
                  //                  ^^ error[constraint]: a value of `scf.for`
                }
              }
              return
            }
            ",
        );
    }
}
