//! The fix that makes a test expect a fault. It must point where MLIR reports the fault, and expect
//! MLIR's note too, since `-verify-diagnostics` fails on one that no line announces.

use std::collections::HashMap;

use mlir_dialects::Traits;
use mlir_semantic::Op;
use tree_sitter_mlir::{Code, Edit, Fix, Severity};

use super::scope::is_isolated;
use super::sections::{File, outward};
use crate::answers::Problem;
use crate::text::line_at;

/// Past this, a file is not being written by hand.
const MAX_OFFERS: usize = 1000;

/// Where MLIR reports a fault, by offsets in the file.
struct Report {
    error: usize,
    note: Option<usize>,
    /// The start of the function whose verification it ends. A fault of the parser ends the whole section.
    function: Option<usize>,
}

fn report_of(file: File<'_>, problem: &Problem) -> Report {
    let (at, related) = (
        problem.range.start,
        problem.related.first().map(|it| it.0.range.start),
    );
    let of_parser = |error, note| Report {
        error,
        note,
        function: None,
    };
    let Some((section, inner)) = file.section_at(at) else {
        return of_parser(at, None);
    };
    let model = section.model();
    let Some(op) = model.operation_at(inner) else {
        return of_parser(at, None);
    };
    let name_of = |op: Op<'_>| section.outer(op.name_range()).start;
    let function = outward(Some(op))
        .filter(|it| it.name() != "builtin.module")
        .last();
    let of_verifier = |error, note| Report {
        error,
        note,
        function: Some(name_of(function.unwrap_or(op))),
    };
    let operand = model.operand_at(inner);
    let is_misused =
        operand.is_some_and(|it| it.value().is_some_and(|value| value.ty() != it.ty()));
    let stated_by = op
        .parent()
        .filter(|parent| Some(name_of(*parent)) == related);
    match problem.code {
        // The parser blames the later of the use and the definition.
        Code::TypeMismatch if is_misused => {
            of_parser(at.max(related.unwrap_or(at)), related.map(|it| it.min(at)))
        }
        Code::TypeMismatch
            if at < name_of(op)
                && op
                    .definition()
                    .is_some_and(|it| it.has(Traits::DIRECT_CALL)) =>
        {
            of_verifier(name_of(op), Some(name_of(op)))
        }
        Code::TypeMismatch if stated_by.is_some_and(|it| it.name().starts_with("scf.")) => {
            let has_own_check = stated_by.is_some_and(|it| it.name() == "scf.for");
            of_verifier(related.unwrap_or(at), (!has_own_check).then(|| name_of(op)))
        }
        Code::Dominance => {
            let is_outside =
                |it: &Op<'_>| !related.is_some_and(|at| section.outer(it.range()).contains(&at));
            let barrier = outward(op.parent())
                .take_while(is_outside)
                .find(|it| is_isolated(*it));
            of_verifier(name_of(op), barrier.map(name_of).or(related))
        }
        Code::DuplicateName if file.text[at..].starts_with(['%', '@', '"']) => {
            of_parser(at, related)
        }
        Code::TypeMismatch
        | Code::Constraint
        | Code::Attribute
        | Code::UndefinedSymbol
        | Code::Terminator
        | Code::Placement => of_verifier(name_of(op), None),
        _ => of_parser(at, None),
    }
}

/// A line that goes above the one at `offset`. MLIR's words differ from ours, and `{{.*}}` fits any.
fn expectation(text: &str, offset: usize, kind: &str) -> Edit {
    let line = line_at(text, offset);
    let written = text[line.clone()].trim_start_matches('\u{feff}');
    let start = line.end - written.len();
    let indent = &written[..written.len() - written.trim_start_matches([' ', '\t']).len()];
    let is_crlf = written.ends_with('\r') || text[..line.start].ends_with("\r\n");
    let ending = if is_crlf { "\r\n" } else { "\n" };
    Edit {
        range: start..start,
        text: format!(
            "{indent}// expected-{kind}-re @below {}{ending}",
            "{{{{.*}}}}"
        ),
    }
}

/// Offers an `expected-error` for each error that MLIR reaches, in a section that is run with
/// `-verify-diagnostics`.
pub fn offer(problems: &mut [Problem], file: File<'_>) {
    let mut reports = Vec::new();
    // The line of the first error, for each section and then each function.
    let mut first_lines = HashMap::new();
    for (index, problem) in problems.iter().enumerate().take(MAX_OFFERS) {
        let section = file
            .modules
            .partition_point(|it| it.range.start <= problem.range.start);
        let is_verified = file.modules[..section]
            .last()
            .is_some_and(|it| it.verifies_diagnostics);
        if problem.severity == Severity::Error && is_verified {
            let report = report_of(file, problem);
            let line = line_at(file.text, report.error).start;
            first_lines
                .entry((section, report.function))
                .or_insert(line);
            reports.push((index, section, line, report));
        }
    }
    for (index, section, line, report) in reports {
        let is_parsed = report.function.is_none() || !first_lines.contains_key(&(section, None));
        if !is_parsed || first_lines[&(section, report.function)] != line {
            continue;
        }
        let mut edits = vec![expectation(file.text, report.error, "error")];
        if let Some(note) = report.note.map(|at| expectation(file.text, at, "note")) {
            if note.range == edits[0].range {
                edits[0].text += &note.text;
            } else {
                edits.push(note);
            }
        }
        edits.sort_by_key(|edit| edit.range.start);
        let title = "Add an `expected-error`".to_owned();
        problems[index].fixes.push(Fix { title, edits });
    }
}
