//! One module's meaning: names, types and faults.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

use mlir_dialects::Dialects;
use mlir_source::{Code, Diagnostic};
use tree_sitter_mlir::Document;

/// What a check is to report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Also report any unknown operation of a loaded dialect, and near misses of a dialect's name.
    pub strict: bool,
    /// The text is a dump of one operation, so symbols may be defined outside it.
    pub is_excerpt: bool,
    /// The text is only parsed, as under `--verify-each=false` or `--mlir-very-unsafe-disable-verifier-on-parsing`.
    pub skips_verifier: bool,
}

/// What one check of a text leaves for the next.
#[derive(Debug, Default)]
pub struct Cache {}

/// The faults in one module's text, in source order.
pub fn check(text: &[u8], dialects: &Dialects, _: &Options, _: &mut Cache) -> Vec<Diagnostic> {
    let Ok(document) = Document::parse(text) else {
        return Vec::new();
    };
    let mut found = document.diagnostics();
    found.extend(dialects.diagnostics(&document));
    found.sort_by_key(|fault| fault.range.start);
    let convert = |fault: tree_sitter_mlir::Diagnostic| {
        let code = Code::named(fault.code).unwrap_or(Code::Syntax);
        let plain = Diagnostic::error(code, fault.range, fault.message);
        (fault.note.into_iter()).fold(plain, |plain, note| plain.with_related(note.0, note.1))
    };
    found.into_iter().map(convert).collect()
}
