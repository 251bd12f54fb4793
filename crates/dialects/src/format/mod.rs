//! The language of `assemblyFormat`, and of overlays: parsed into elements, then compiled into an
//! automaton.

mod compile;
mod element;
mod lint;
mod lint_parameters;
mod outline;
mod parse;
mod template;

pub use element::FormatError;
pub use lint::{is_keyword, lint};
pub use lint_parameters::lint_parameters;
pub use outline::outline;
pub use parse::{Directive, Directives, Language};
pub use template::{Piece, template};

use crate::automaton::Automaton;
use crate::signature::Signature;

/// Says what is wrong with a format, if it cannot be read.
pub fn validate(
    format: &str,
    signature: &Signature,
    language: Language,
) -> Result<(), FormatError> {
    parse::parse(format, signature, language, &|_, _| None).map(drop)
}

/// `directives` gives the overlay of a custom directive.
pub fn compile<'a>(
    format: &'a str,
    signature: &Signature,
    language: Language,
    directives: Directives<'a, '_>,
) -> Result<Automaton, FormatError> {
    let elements = parse::parse(format, signature, language, directives)?;
    Ok(compile::compile(&elements, signature, language))
}
