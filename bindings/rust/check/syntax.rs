//! One diagnostic for each statement that holds a syntax error.

use super::Diagnostic;
use super::expected::Explainer;
use super::found::{found_at, next_token};
use crate::Document;
use crate::nodes::{Kind, Operation, Region, Syntax, Token, TypedNode};

/// A node that holds an error, and where to start parsing again to see what went wrong there.
#[derive(Clone, Copy)]
struct Fault<'a> {
    node: Syntax<'a>,
    statement_start: usize,
    in_region: bool,
}

pub fn check(document: &Document, explainer: &mut Explainer, diagnostics: &mut Vec<Diagnostic>) {
    let mut faults = innermost_faults(document.root().0);
    faults.dedup_by_key(|fault| fault.statement_start);
    diagnostics.extend(faults.into_iter().map(|fault| diagnose(fault, explainer)));
}

fn diagnose(fault: Fault<'_>, explainer: &mut Explainer) -> Diagnostic {
    let (node, source) = (fault.node.node, fault.node.document.source());
    if node.is_missing()
        && node.kind() == "}"
        && next_token(source, node.start_byte()) == source.len()
    {
        let found = Diagnostic::new(
            node.byte_range(),
            "expected `}`, found the end of the input",
        );
        return match last_open_region(fault.node.document) {
            Some(brace) => found.with_note(brace..brace + 1, "this region is still open"),
            None => found,
        };
    }
    let statement = fault.statement_start..node.end_byte();
    let explained = explainer.explain(source, statement, fault.in_region);
    explained.unwrap_or_else(|| {
        let (range, found) = found_at(source, node.start_byte());
        Diagnostic::new(range, format!("did not expect {found}"))
    })
}

fn last_open_region(document: &Document) -> Option<usize> {
    let regions = document.operations().flat_map(Operation::regions);
    let is_open = |region: &Region<'_>| {
        region
            .children::<Token>()
            .all(|token| token.bytes() != b"}")
    };
    regions
        .filter(is_open)
        .map(|region| region.range().start)
        .max()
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
