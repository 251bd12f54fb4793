//! A keyword is none of the cases of its enum.

use mlir_dialects::{Kind, Part, Spelling, closest};
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::AttributeData;
use crate::parts::Parts;

pub fn check(parts: Parts<'_>, source: &[u8], faults: &mut Vec<Diagnostic>) {
    let signature = parts.definition.signature();
    for slot in signature.slots(Kind::Attribute) {
        if let Some(attribute) = parts.attribute(slot).filter(|it| !it.is_exact) {
            faults.extend(unknown_case(signature.part(slot), attribute, source));
        }
    }
}

/// An overlay takes any word, since the cases differ between versions.
fn unknown_case(part: &Part, attribute: &AttributeData, source: &[u8]) -> Option<Diagnostic> {
    let Spelling::Keyword(cases) = &part.details.spelling else {
        return None;
    };
    let text = str::from_utf8(&source[attribute.span.range()]).ok()?;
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

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_fix;

    #[test]
    fn a_misspelt_case_gets_a_fix() {
        assert_fix(
            "
            reef.turn lefft
            //        ^^^^^ error[attribute]: one of `left`, `right`
            ",
            "left",
        );
    }
}
