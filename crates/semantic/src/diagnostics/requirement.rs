//! An operation does not meet a condition that a trait or an overlay sets on it as a whole.

use tree_sitter_mlir::{Code, Diagnostic};

use crate::eval::evaluate;
use crate::parts::{Item, Parts};
use crate::types::Store;

const MAX_LISTED_TYPES: usize = 6;

pub fn check(parts: Parts<'_>, store: &mut Store<'_>) -> Option<Diagnostic> {
    if rests_on_a_guess(parts) {
        return None;
    }
    let mut requirements = parts.definition.details.requirements.iter();
    let failed =
        requirements.find(|it| evaluate(&it.condition, store, Some(parts), None).is_false())?;
    Some(fault(parts, &failed.message))
}

pub fn rests_on_a_guess(parts: Parts<'_>) -> bool {
    (parts.operands_and_results()).any(|item| item.typed.as_ref().is_some_and(|it| !it.is_trusted))
}

/// Says `problem`, and which types the operation has.
pub fn fault(parts: Parts<'_>, problem: &str) -> Diagnostic {
    let mut types = Vec::new();
    for ty in parts
        .operands_and_results()
        .filter_map(Item::ty)
        .take(MAX_LISTED_TYPES)
    {
        let quoted = format!("`{ty}`");
        if !types.contains(&quoted) {
            types.push(quoted);
        }
    }
    let mut message = format!("`{}`: {problem}", parts.definition.name());
    if !types.is_empty() {
        message += &format!(" (it has {})", types.join(", "));
    }
    Diagnostic::error(Code::Constraint, parts.name_range(), message)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_truncation_that_widens() {
        assert_faults(
            "
            func.func @f(%x: i32) {
              %y = arith.trunci %x : i32 to i64
              //   ^^^^^^^^^^^^ error[constraint]: narrower
              return
            }
            ",
        );
    }
}
