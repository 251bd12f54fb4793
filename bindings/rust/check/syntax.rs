//! One diagnostic for each statement that holds a syntax error.

use super::expected::Explainer;
use super::found::found_at;
use super::{Code, Diagnostic};
use crate::ir::{BrokenStatement, Ir};

pub fn check(ir: &Ir, source: &[u8], explainer: &mut Explainer) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for statement in &ir.broken {
        errors.push(if statement.is_cut_short {
            cut_short(ir, source, statement)
        } else {
            unexpected(source, statement, explainer)
        });
    }
    errors.sort_by_key(|error| error.range.start);
    errors.dedup_by_key(|error| error.range.start);
    errors
}

fn unexpected(source: &[u8], statement: &BrokenStatement, explainer: &mut Explainer) -> Diagnostic {
    let text = statement.start as usize..statement.error.end as usize;
    let explained = explainer.explain(source, text, statement.is_in_region);
    explained.unwrap_or_else(|| {
        let (range, found) = found_at(source, statement.error.start as usize);
        Diagnostic::error(Code::Syntax, range, format!("did not expect {found}"))
    })
}

fn cut_short(ir: &Ir, source: &[u8], statement: &BrokenStatement) -> Diagnostic {
    let message = "expected `}`, found the end of the input";
    let fault = Diagnostic::error(Code::Syntax, statement.error.range(), message);
    match last_open_brace(ir, source) {
        Some(brace) => fault.with_related(brace..brace + 1, "this region is still open"),
        None => fault,
    }
}

/// The regions that are still open all end at the same place. One that closes there has that `}` itself.
fn last_open_brace(ir: &Ir, source: &[u8]) -> Option<usize> {
    let end = ir.regions.iter().map(|region| region.span.end).max()?;
    let mut innermost_first = ir.regions.iter().rev().filter(|it| it.span.end == end);
    let innermost = innermost_first.next()?;
    let open = if source[..end as usize].ends_with(b"}") {
        innermost_first.next().unwrap_or(innermost)
    } else {
        innermost
    };
    Some(open.span.start as usize)
}
