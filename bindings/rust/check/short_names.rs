//! Operation names without a dialect, in the places where every such name is known.

use super::Diagnostic;
use crate::Document;
use crate::default_dialect::{BUILTIN_NAMES, FUNC_NAMES};
use crate::nodes::{Operation, TypedNode};

pub fn check(document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    check_sequence(document.root().children(), "builtin", diagnostics);
    for operation in document.operations() {
        let dialect = match operation {
            Operation::ModuleOperation(_) => "builtin",
            Operation::FuncOperation(_) => "func",
            _ => continue,
        };
        for block in operation.regions().flat_map(|region| region.blocks()) {
            check_sequence(block.children(), dialect, diagnostics);
        }
    }
}

fn check_sequence<'a>(
    operations: impl Iterator<Item = Operation<'a>>,
    dialect: &str,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut follows_custom = false;
    for operation in operations {
        let is_custom = matches!(operation, Operation::CustomOperation(_));
        // After a custom operation, a word may be one of its clauses.
        if is_custom
            && !follows_custom
            && let Some(node) = operation.name_node()
        {
            let name = node.text();
            let is_known =
                BUILTIN_NAMES.contains(&&*name) || FUNC_NAMES.contains(&&*name) || name == dialect;
            if !name.contains('.') && !is_known {
                let message = format!(
                    "there is no operation `{dialect}.{name}`; one of another dialect needs its prefix"
                );
                diagnostics
                    .push(Diagnostic::new(node.range(), message).with_code("unknown-operation"));
            }
        }
        follows_custom = is_custom;
    }
}
