//! Which of a module's faults are reported.

use mlir_dialects::Dialects;
use rustc_hash::FxHashSet;
use tree_sitter_mlir::{Code, Diagnostic, Document};

use crate::data::Data;
use crate::diagnostics::{undefined_name, unknown_operation};
use crate::options::Options;

/// In source order.
pub fn faults(
    document: &Document,
    data: &Data,
    dialects: &Dialects,
    options: &Options,
) -> Vec<Diagnostic> {
    let (source, damage) = (document.source(), &data.damage);
    let mut found = data.plain_faults.clone();
    drop_those_known_better(data, &mut found);
    undefined_name::add_fixes(data, source, &mut found);

    let parsed = (data.parser_faults.certain.iter().cloned())
        .chain(unknown_operation::check(data, source, dialects, options));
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

    one_for_each_place(&mut found);
    found
}

/// Sorts them. The first that is found at a place is the cause of the others.
pub fn one_for_each_place(found: &mut Vec<Diagnostic>) {
    found.sort_by_key(|fault| fault.range.start);
    found.dedup_by(|later, first| {
        later.range.start == first.range.start && later.severity <= first.severity
    });
}

/// The IR judges without definitions. With them, a name may be known, and a wrong count is told better.
fn drop_those_known_better(data: &Data, faults: &mut Vec<Diagnostic>) {
    let miscounted: FxHashSet<_> = (data.parser_faults.certain.iter())
        .filter(|it| it.code == Code::Count && data.damage.is_intact(it.range.start))
        .filter_map(|it| data.op_at(it.range.start))
        .collect();
    faults.retain(|fault| match (fault.code, data.op_at(fault.range.start)) {
        (Code::UnknownOperation, Some(op)) => !data.ops[op].is_trusted,
        (Code::Count, Some(op)) => {
            !miscounted.contains(&op) || data.ops[op].name.range() != fault.range
        }
        _ => true,
    });
}
