//! With no definition, a function type at an operation's end is most likely its signature.

use tree_sitter_mlir::lexer;

use super::Solution;
use crate::data::{Data, OpId, Typed};
use crate::types::{Store, Ty, TyKind};

/// `None` unless the type has as many inputs and outputs as the operation has operands and results.
pub fn likely_types(data: &Data, id: OpId, store: &mut Store<'_>) -> Option<Solution> {
    let op = &data.ops[id];
    if op.results.is_empty() || !op.regions.is_empty() {
        return None;
    }
    // The reading has no types, so nothing tells this operation's from another's of its shape.
    store.has_looked_up = true;
    let (text, mut depth, mut start) = (&store.source()[..op.span.end as usize], 0_usize, None);
    for token in lexer::tokens(text, op.name.end as usize) {
        match &text[token.range.clone()] {
            b"(" | b"[" | b"{" | b"<" => depth += 1,
            b")" | b"]" | b"}" | b">" => depth = depth.checked_sub(1)?,
            b":" if depth == 0 => start = Some(token.range.end),
            _ => {}
        }
    }
    let start = start.filter(|&at| text[at..].trim_ascii_start().starts_with(b"("))?;
    let (ty, range) = store.leading_type(start)?;
    let rest = text.get(range.end..).unwrap_or_default().trim_ascii_start();
    let TyKind::Function(inputs, outputs) = ty.kind() else {
        return None;
    };
    let fits = inputs.len() == op.uses.len() && outputs.len() == op.results.len();
    let likely = |ty: &Ty| {
        Some(Typed {
            ty: ty.clone(),
            origin: (range.start..range.end.min(text.len())).into(),
            is_written: false,
            is_trusted: false,
        })
    };
    (fits && (rest.is_empty() || rest.starts_with(b"loc("))).then(|| Solution {
        results: outputs.iter().map(likely).collect(),
        ..Solution::default()
    })
}
