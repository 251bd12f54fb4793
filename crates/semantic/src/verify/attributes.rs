//! Attributes that are missing, misspelt or of the wrong kind.

use mlir_dialects::internal::{Kind, Slot, Spelling, closest};
use mlir_dialects::{Arity, Part};
use mlir_source::{Code, Diagnostic};

use super::Verifier;
use crate::data::AttributeData;
use crate::eval::Val;
use crate::parts::{Parts, described, is_open};
use crate::types::Store;

/// Shorter names are too often one slip apart by chance.
const MIN_NEAR_MISS_BYTES: usize = 5;

impl Verifier {
    pub(super) fn check_attributes(&mut self, parts: Parts<'_>, store: &mut Store<'_>) {
        let (signature, op) = (parts.definition.signature(), parts.data.op(parts.op));
        let attributes = parts.data.attributes_of(parts.op);
        for slot in signature.slots(Kind::Attribute) {
            if attributes.iter().all(|it| it.part != Some(slot)) {
                self.faults
                    .extend(missing(parts, slot).filter(|_| op.has_all_attributes));
            } else if let Some(attribute) = parts.attribute(slot) {
                let part = signature.part(slot);
                let predicate = part
                    .details
                    .predicate
                    .as_ref()
                    .filter(|_| attribute.is_exact && !part.details.is_property);
                let subject = || Val::Attr(attribute.value.clone());
                if predicate
                    .is_some_and(|it| self.fails(it, attribute.value.address(), subject, store))
                {
                    let (name, found) = (parts.definition.name(), attribute.value.described());
                    let wanted = Some(part.constraint())
                        .filter(|it| !it.is_empty())
                        .unwrap_or("something else");
                    let message = format!(
                        "{} of `{name}` must be {wanted}, found {found}",
                        described(parts.definition, slot)
                    );
                    self.faults.push(Diagnostic::error(
                        Code::Attribute,
                        attribute.span.range(),
                        message,
                    ));
                }
                self.faults
                    .extend(unknown_case(part, attribute, store.source()));
            }
        }
    }
}

/// An overlay takes any word, since the cases differ between versions.
fn unknown_case(part: &Part, attribute: &AttributeData, source: &[u8]) -> Option<Diagnostic> {
    let Spelling::Keyword(cases) = &part.details.spelling else {
        return None;
    };
    let text = str::from_utf8(&source[attribute.span.range()])
        .ok()
        .filter(|_| !attribute.is_exact)?;
    let word = text.trim_matches('"');
    let is_word = word.starts_with(char::is_alphabetic)
        && word
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || it == b'_');
    if !is_word || part.details.predicate.is_none() || cases.iter().any(|case| case == word) {
        return None;
    }
    let message = format!("expected one of `{}`, found `{word}`", cases.join("`, `"));
    let fault = Diagnostic::error(Code::Attribute, attribute.span.range(), message);
    Some(match closest(word, 2, cases.iter().map(String::as_str)) {
        Some(meant) => fault.with_replacement(attribute.span.range(), text.replace(word, meant)),
        None => fault,
    })
}

fn missing(parts: Parts<'_>, slot: Slot) -> Option<Diagnostic> {
    let (definition, op) = (parts.definition, parts.data.op(parts.op));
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
        && !is_open(parts.notes, slot)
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
