//! One diagnostic for each statement that holds a syntax error.

use std::ops::Range;

use super::Diagnostic;
use super::expected::{Explainer, found_at};
use crate::Document;
use crate::nodes::{Kind, Syntax};

/// An `ERROR` or `MISSING` node, and where to start parsing again to see what went wrong there.
struct Fault {
    range: Range<usize>,
    statement_start: usize,
    in_region: bool,
    missing_brace: bool,
}

pub fn check(document: &Document, explainer: &mut Explainer, diagnostics: &mut Vec<Diagnostic>) {
    let source = document.source();
    let mut faults = Vec::new();
    find_faults(document.root().0, &mut faults);
    faults.dedup_by_key(|fault| fault.statement_start);

    for fault in faults {
        let at_end = source[fault.range.start..].trim_ascii().is_empty();
        diagnostics.push(if fault.missing_brace && at_end {
            Diagnostic::new(fault.range, "expected `}`, found the end of the input")
        } else {
            explainer
                .explain(
                    source,
                    fault.statement_start..fault.range.end,
                    fault.in_region,
                )
                .unwrap_or_else(|| {
                    let (range, found) = found_at(source, fault.range.start);
                    Diagnostic::new(range, format!("did not expect {found}"))
                })
        });
    }
}

fn find_faults(root: Syntax<'_>, faults: &mut Vec<Fault>) {
    // Each node that holds an error, with the start of its statement and whether that is in a region.
    let mut pending = vec![(root, root.node.start_byte(), false)];
    while let Some((node, statement_start, in_region)) = pending.pop() {
        let first_child = pending.len();
        if !node.node.is_error() {
            let holds_statements =
                matches!(node.kind(), Kind::SourceFile | Kind::Region | Kind::Block);
            let in_region = in_region || node.kind() == Kind::Region;
            let mut start = if holds_statements {
                None
            } else {
                Some(statement_start)
            };
            for (child, _) in node.children() {
                // An error after a statement may be the broken end of it.
                let is_statement = child.kind() == Kind::BlockLabel
                    || child.node.named_child_count() > 0 && child.kind() != Kind::BlockArgument;
                if holds_statements && is_statement && !child.node.is_error() {
                    start = Some(child.node.start_byte());
                }
                if child.node.has_error() || child.node.is_missing() {
                    pending.push((child, start.unwrap_or(child.node.start_byte()), in_region));
                    start = start.filter(|_| !holds_statements);
                }
            }
            pending[first_child..].reverse();
        }
        // With no faulty child, it is a fault itself, or a hidden token is missing from it.
        if pending.len() == first_child {
            let missing_brace = node.node.is_missing() && node.node.kind() == "}";
            faults.push(Fault {
                range: node.node.byte_range(),
                statement_start,
                in_region,
                missing_brace,
            });
        }
    }
}
