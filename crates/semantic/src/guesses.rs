//! The faults that follow if the guessed definitions are right. They usually are, so these are warnings.

use mlir_dialects::Dialects;
use tree_sitter_mlir::{Code, Diagnostic, Document, Severity};

use crate::analysis::verified;
use crate::data::{Data, OpId};
use crate::options::Options;
use crate::report::faults;

/// A warning, and the operation, type or attribute whose definition it rests on most.
pub struct Guess {
    pub warning: Diagnostic,
    pub definition: Box<str>,
}

/// `data` is what the module means without any guess, and `plain` has its faults. The warnings among those
/// that rest on an overlay for several versions are taken out. The result may repeat the others.
pub fn guesses(
    document: &Document,
    data: &Data,
    dialects: &Dialects,
    options: &Options,
    plain: &mut Vec<Diagnostic>,
) -> Vec<Guess> {
    let misfits = data.parser_faults.guessed.iter();
    let mut found: Vec<_> = (misfits
        .filter(|it| data.damage.is_intact(it.range.start))
        .cloned())
    .collect();
    found.extend(plain.extract_if(.., |it| {
        it.severity == Severity::Warning && is_overlaid(data, data.op_at(it.range.start))
    }));
    if let Some(hopeful) = dialects
        .as_if_certain()
        .filter(|_| has_guess(data, dialects))
    {
        let hoped = verified(document, hopeful);
        let all = faults(document, &hoped, hopeful, options).into_iter();
        found.extend(all.filter(|it| !is_newer_spelling(data, &hoped, it)));
    }
    let guess = |fault: Diagnostic| Guess {
        definition: blamed(data, &fault).into(),
        warning: fault.certain_if(false),
    };
    let all = found.into_iter().map(guess);
    all.filter(|it| !options.outdated.contains(&*it.definition))
        .collect()
}

fn has_guess(data: &Data, dialects: &Dialects) -> bool {
    data.kinds.iter().any(|kind| match &kind.definition {
        Some(known) => known.details.is_guessed || known.details.is_approximate,
        None => dialects.declares_dialect_of(&kind.name),
    })
}

/// A shipped overlay knows the spellings and counts of several versions, a guessed definition of one.
fn is_newer_spelling(data: &Data, hoped: &Data, fault: &Diagnostic) -> bool {
    let offset = fault.range.start;
    let (Some(ours), Some(theirs)) = (data.op_at(offset), hoped.op_at(offset)) else {
        return false;
    };
    is_overlaid(data, Some(ours))
        && data.ops[ours].is_trusted
        && (!hoped.ops[theirs].is_trusted || fault.code == Code::Count)
}

fn blamed<'d>(data: &'d Data, fault: &Diagnostic) -> &'d str {
    if let Some(name) = data.misfit_bodies.get(&fault.range.start) {
        return name;
    }
    let related = fault.related.iter().map(|it| it.range.start);
    let mut involved = [fault.range.start]
        .into_iter()
        .chain(related)
        .filter_map(|it| data.op_at(it));
    let first = involved.clone().next();
    let is_guess = |&op: &OpId| data.exact_definition(op).is_none();
    involved
        .find(is_guess)
        .or(first)
        .map_or("", |op| data.name(op))
}

fn is_overlaid(data: &Data, op: Option<OpId>) -> bool {
    (op.and_then(|it| data.definition(it))).is_some_and(|it| it.details.is_approximate)
}
