//! Which of a module's faults are reported.

use mlir_dialects::Dialects;
use mlir_source::{Code, Diagnostic};
use tree_sitter_mlir::Document;

use crate::data::{Data, OpData};
use crate::verify::{MAX_FIXES, fix_name, unknown_operations};

/// What a check is to report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Also report any unknown operation of a loaded dialect, near misses of a dialect's name and,
    /// as warnings, what does not fit a definition that may be of another version.
    pub strict: bool,
    /// The text is a dump of one operation, so symbols may be defined outside it.
    pub is_excerpt: bool,
    /// The text is only parsed, as under `--verify-each=false` or `--mlir-very-unsafe-disable-verifier-on-parsing`.
    pub skips_verifier: bool,
}

fn coded(fault: tree_sitter_mlir::Diagnostic) -> Diagnostic {
    let code = Code::named(fault.code).unwrap_or(Code::Syntax);
    let plain = Diagnostic::error(code, fault.range, fault.message);
    (fault.note.into_iter()).fold(plain, |plain, note| plain.with_related(note.0, note.1))
}

/// In source order.
pub fn faults(
    document: &Document,
    data: &Data,
    dialects: &Dialects,
    options: &Options,
) -> Vec<Diagnostic> {
    let (source, damage) = (document.source(), &data.damage);
    let is_outside = |fault: &Diagnostic| {
        let (aliases, name) = (&data.aliases, &source[fault.range.clone()]);
        data.outer.is_some()
            && (aliases.types.contains_key(name) || aliases.attributes.contains_key(name))
    };
    let is_short = |op: &OpData| !op.is_trusted && !source[op.name.range()].contains(&b'.');
    let found = match damage.is_none() && !data.ops.iter().any(is_short) {
        true => document.syntax_faults_of_known(damage),
        false => document.syntax_faults(damage),
    };
    let mut found: Vec<_> = found.into_iter().map(coded).collect();
    let names = data
        .names
        .faults(source, damage)
        .into_iter()
        .map(coded)
        .filter(|it| !is_outside(it));
    found.extend(
        (0..)
            .zip(names)
            .map(|(count, fault)| match count < MAX_FIXES {
                true => fix_name(data, source, fault),
                false => fault,
            }),
    );

    let guessed = data.parser_faults.guessed.iter().filter(|_| options.strict);
    let parsed = (data.parser_faults.certain.iter().chain(guessed).cloned())
        .chain(unknown_operations(data, source, dialects, options.strict));
    found.extend(parsed.filter(|fault| damage.is_intact(fault.range.start)));

    let may_be_outside =
        |fault: &Diagnostic| options.is_excerpt && fault.code == Code::UndefinedSymbol;
    let verified = data
        .verifier_faults
        .certain
        .iter()
        .filter(|_| !options.skips_verifier);
    found.extend(
        verified
            .filter(|it| damage.is_sound(it.range.start) && !may_be_outside(it))
            .cloned(),
    );

    // The first that is found at a place is the cause of the others.
    found.sort_by_key(|fault| fault.range.start);
    found.dedup_by(|later, first| {
        later.range.start == first.range.start && later.severity <= first.severity
    });
    found
}
