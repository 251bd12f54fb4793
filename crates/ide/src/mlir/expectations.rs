//! The fix that makes a test expect a fault.

use mlir_project::Section;
use mlir_source::{Edit, Fix, Severity};

use crate::answers::Problem;
use crate::text::line_at;

/// Past this, a file is not being written by hand.
const MAX_OFFERS: usize = 1000;

/// Offers an `expected-error` for each error in a section that is run with `-verify-diagnostics`.
pub fn offer(problems: &mut [Problem], sections: &[Section<'_>], text: &str) {
    for problem in problems.iter_mut().take(MAX_OFFERS) {
        let at = problem.range.start;
        let section = sections[..sections.partition_point(|it| it.range.start <= at)].last();
        if problem.severity != Severity::Error || !section.is_some_and(|it| it.verifies_diagnostics)
        {
            continue;
        }
        let line = line_at(text, at);
        let written = &text[line.clone()];
        let indent = &written[..written.len() - written.trim_start_matches([' ', '\t']).len()];
        let is_crlf = written.ends_with('\r') || text[..line.start].ends_with("\r\n");
        let ending = if is_crlf { "\r\n" } else { "\n" };
        // MLIR's words differ from ours, and `{{.*}}` fits any.
        let comment = format!(
            "{indent}// expected-error-re @below {}{ending}",
            "{{{{.*}}}}"
        );
        problem.fixes.push(Fix {
            title: "Add an `expected-error`".to_owned(),
            edits: vec![Edit {
                range: line.start..line.start,
                text: comment,
            }],
        });
    }
}
