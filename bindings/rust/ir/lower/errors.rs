//! Where a tree has syntax errors.

use super::span_of;
use crate::ir::BrokenStatement;
use crate::ir::draft::Draft;
use crate::lexer::gap_length;
use crate::nodes::{Kind, Syntax};

/// A node that holds an error, and where to start parsing again to see what went wrong there.
#[derive(Clone, Copy)]
struct Fault<'a> {
    node: Syntax<'a>,
    statement_start: usize,
    in_region: bool,
}

pub fn collect(root: Syntax<'_>, draft: &mut Draft) {
    if !root.node.has_error() {
        return;
    }
    for node in root.walk(|node| node.node.has_error()) {
        let is_innermost = || !node.children().any(|(child, _)| child.node.has_error());
        if node.node.is_error() || (node.node.has_error() && is_innermost()) {
            draft.errors.push(span_of(node));
        }
    }
    let mut faults = innermost_faults(root);
    faults.dedup_by_key(|fault| fault.statement_start);
    for fault in faults {
        let node = fault.node.node;
        let rest = &root.document.source()[node.start_byte()..];
        draft.broken.push(BrokenStatement {
            error: span_of(fault.node),
            start: fault.statement_start as u32,
            is_in_region: fault.in_region,
            is_cut_short: node.is_missing() && node.kind() == "}" && gap_length(rest) == rest.len(),
        });
    }
}

/// Each `ERROR` and `MISSING` node, and each node that lacks a hidden token, in source order.
fn innermost_faults(root: Syntax<'_>) -> Vec<Fault<'_>> {
    let mut faults = Vec::new();
    let mut pending = vec![Fault {
        node: root,
        statement_start: root.node.start_byte(),
        in_region: false,
    }];
    while let Some(fault) = pending.pop() {
        let inner = faulty_children(fault);
        if inner.is_empty() {
            faults.push(fault);
        }
        pending.extend(inner.into_iter().rev());
    }
    faults
}

fn faulty_children(parent: Fault<'_>) -> Vec<Fault<'_>> {
    let kind = parent.node.kind();
    let holds_statements = matches!(kind, Kind::SourceFile | Kind::Region | Kind::Block);
    let in_region = parent.in_region || kind == Kind::Region;
    let mut start = (!holds_statements).then_some(parent.statement_start);
    let mut faults = Vec::new();
    for (node, _) in parent
        .node
        .children()
        .take_while(|_| kind != Kind::ErrorNode)
    {
        // An error after a statement may be the broken end of it.
        let is_statement = node.kind() == Kind::BlockLabel
            || node.node.named_child_count() > 0 && node.kind() != Kind::BlockArgument;
        if holds_statements && is_statement && !node.node.is_error() {
            start = Some(node.node.start_byte());
        }
        if node.node.has_error() || node.node.is_missing() {
            let statement_start = start.unwrap_or(node.node.start_byte());
            faults.push(Fault {
                node,
                statement_start,
                in_region,
            });
            start = start.filter(|_| !holds_statements);
        }
    }
    faults
}
