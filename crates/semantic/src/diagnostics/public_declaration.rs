//! A `func.func` with no body is public.

use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{Data, OpId, RegionId};

pub fn check(data: &Data, source: &[u8], faults: &mut Vec<Diagnostic>) {
    for op in data.op_ids().filter(|&op| is_declaration(data, op)) {
        let Some(definition) = data.exact_definition(op) else {
            continue;
        };
        let visibility = definition.signature().named("sym_visibility");
        let mut stated = data
            .attributes_of(op)
            .iter()
            .filter(|it| it.part == visibility);
        if stated.all(|it| matches!(&source[it.span.range()], b"public" | b"\"public\"")) {
            let message = "a function with no body must be `private` or `nested`";
            faults.push(Diagnostic::error(
                Code::Attribute,
                data.ops[op].name.range(),
                message,
            ));
        }
    }
}

fn is_declaration(data: &Data, id: OpId) -> bool {
    let op = &data.ops[id];
    let is_body = |region: RegionId| !op.is_generic || !data.regions[region].blocks.is_empty();
    data.name(id) == "func.func" && op.has_all_attributes && !op.regions.iter().any(is_body)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn only_a_private_function_may_lack_a_body() {
        assert_faults(
            "
            module {
                func.func @public(i32)
             // ^^^^^^^^^ error[attribute]: must be `private`
                func.func private @private(i32)
            }
            ",
        );
    }
}
