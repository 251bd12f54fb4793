//! Names that are undefined, or defined twice.

use super::Diagnostic;
use crate::Document;

pub fn check(document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    for name in document
        .names()
        .filter(|name| name.is_certainly_undefined())
    {
        diagnostics.push(
            Diagnostic::new(
                name.range(),
                format!("the {} `{}` is not defined", name.kind(), name.text()),
            )
            .with_code("undefined-name"),
        );
    }
    for clash in document
        .name_table()
        .clashes
        .iter()
        .filter(|clash| clash.certain)
    {
        let (earlier, later) = (document.name(clash.earlier), document.name(clash.later));
        let message = format!("the {} `{}` is defined twice", later.kind(), later.text());
        diagnostics.push(
            Diagnostic::new(later.range(), message)
                .with_code("duplicate-name")
                .with_note(earlier.range(), "it is first defined here"),
        );
    }
}
