//! An attribute is of a kind that its constraint does not allow.

use mlir_dialects::Kind;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::eval::{Val, evaluate};
use crate::parts::{Parts, described};
use crate::types::Store;

pub fn check(parts: Parts<'_>, store: &mut Store<'_>, faults: &mut Vec<Diagnostic>) {
    let signature = parts.definition.signature();
    for slot in signature.slots(Kind::Attribute) {
        let part = signature.part(slot);
        let (Some(attribute), Some(predicate)) = (parts.attribute(slot), &part.details.predicate)
        else {
            continue;
        };
        if !attribute.is_exact || part.details.is_property {
            continue;
        }
        if evaluate(
            predicate,
            store,
            None,
            Some(Val::Attr(attribute.value.clone())),
        )
        .is_false()
        {
            let wanted = match part.constraint() {
                "" => "something else",
                words => words,
            };
            let message = format!(
                "{} of `{}` must be {wanted}, found {}",
                described(parts.definition, slot),
                parts.definition.name(),
                attribute.value.described(),
            );
            faults.push(Diagnostic::error(
                Code::Attribute,
                attribute.span.range(),
                message,
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_number_for_a_string() {
        assert_faults(
            "
            reef.label {text = 1}
            //                 ^ error[attribute]: must be a string, found the integer 1
            ",
        );
    }
}
