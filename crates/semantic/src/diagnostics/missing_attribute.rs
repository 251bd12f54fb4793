//! A required attribute is missing, or an attribute's key is a near miss of a declared one.

use mlir_dialects::{Arity, Kind, Slot, closest};
use tree_sitter_mlir::{Code, Diagnostic};

use crate::parts::Parts;

/// Shorter names are too often one slip apart by chance.
const MIN_NEAR_MISS_BYTES: usize = 5;

pub fn check(parts: Parts<'_>, faults: &mut Vec<Diagnostic>) {
    if !parts.data.ops[parts.op].has_all_attributes {
        return;
    }
    let attributes = parts.data.attributes_of(parts.op);
    for slot in parts.definition.signature().slots(Kind::Attribute) {
        if attributes.iter().all(|it| it.part != Some(slot)) {
            faults.extend(missing(parts, slot));
        }
    }
}

fn missing(parts: Parts<'_>, slot: Slot) -> Option<Diagnostic> {
    let (definition, op) = (parts.definition, &parts.data.ops[parts.op]);
    let part = definition.signature().part(slot);
    let name = part.name()?;
    // The parser works out the sizes of nested lists.
    let has_nested_lists = || {
        definition
            .operands()
            .iter()
            .any(|it| it.arity() == Arity::VariadicOfVariadic)
    };
    let is_required = part.arity() == Arity::Single
        && !part.details.is_property
        && !parts.notes.is_open(slot)
        && (op.is_generic || (definition.is_declarative() && !has_nested_lists()));
    let strangers = parts
        .data
        .attributes_of(parts.op)
        .iter()
        .filter(|it| it.part.is_none());
    let limit = if is_required {
        2
    } else {
        usize::from(name.len() >= MIN_NEAR_MISS_BYTES)
    };
    let near = (strangers.filter_map(|it| it.key.as_ref()))
        .find(|key| limit > 0 && closest(&key.0, limit, [name]).is_some());
    match near {
        Some((key, span)) => {
            let message = format!(
                "`{}` has no attribute `{key}`; did you mean `{name}`?",
                definition.name()
            );
            let fault = Diagnostic::error(Code::Attribute, span.range(), message);
            // MLIR keeps an attribute that it does not know, so only a required one is missed.
            Some(
                fault
                    .with_replacement(span.range(), name)
                    .certain_if(is_required),
            )
        }
        None => is_required.then(|| {
            let message = format!("`{}` needs the attribute `{name}`", definition.name());
            Diagnostic::error(Code::Attribute, parts.name_range(), message)
        }),
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::{assert_faults, assert_fix};

    #[test]
    fn a_required_attribute() {
        assert_faults(
            r#"
            func.func @f(%x: i32) {
              %z = "arith.cmpi"(%x, %x) : (i32, i32) -> i1
              //   ^^^^^^^^^^^^ error[attribute]: needs the attribute `predicate`
              return
            }
            "#,
        );
    }

    #[test]
    fn a_misspelt_key_gets_a_fix() {
        assert_fix(
            r#"
            func.func @f(%x: i32) {
              %z = "arith.cmpi"(%x, %x) <{predicat = 0}> : (i32, i32) -> i1
              //                          ^^^^^^^^ error[attribute]: did you mean
              return
            }
            "#,
            "predicate",
        );
    }

    #[test]
    fn a_near_miss_of_an_optional_key_is_a_warning() {
        assert_faults(
            "
            %m = memref.alloc() {alignmnt = 8} : memref<f32>
            //                   ^^^^^^^^ warning[attribute]: did you mean `alignment`
            ",
        );
    }
}
