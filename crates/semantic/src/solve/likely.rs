//! Types that are likely, although only C++ can say: the function type at the end of an operation with
//! no definition, and the text of a custom directive that is given one type.

use mlir_dialects::{Slot, Snippet};
use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::lexer;

use super::{Solution, Solver};
use crate::data::{Data, OpId, Typed};
use crate::eval::evaluate;
use crate::readings::OpReading;
use crate::types::{Store, Ty, TyKind};

/// Text that is no type after all is no fault, as C++ reads it.
pub fn types_in_directives(read: OpReading<'_, '_>, store: &mut Store<'_>) -> Vec<(Slot, Typed)> {
    let mut found = Vec::new();
    for (slot, range) in &read.reading.likely_types {
        let origin = read.span(range);
        let ty = store.ty(origin.range());
        if std::mem::take(&mut store.faults).is_empty() && ty.is_known() {
            let typed = Typed {
                ty,
                origin,
                is_written: true,
                is_trusted: false,
            };
            found.push((*slot, typed));
        }
    }
    found
}

impl Solver<'_, '_> {
    /// It comes last, so that it fills only the gaps that all certain rules have left.
    pub fn take_likely_types(&mut self) {
        self.has_changed = false;
        for (slot, typed) in self.notes.likely {
            let part = self.definition.signature().part(*slot);
            // A directive may wrap what it reads, as in a pointer. The part's constraint often shows that.
            let refuses = |predicate: &Snippet| {
                let subject = Some(typed.ty.clone().into());
                evaluate(predicate, self.store, None, subject).truth() == Answer::No
            };
            let is_untyped = matches!(self.lists.items(*slot), [only] if only.typed.is_none());
            if is_untyped && !part.details.predicate.as_deref().is_some_and(refuses) {
                self.unify(*slot, 0, typed);
            }
        }
        if self.has_changed {
            self.is_trusted = false;
            self.apply_rules();
        }
    }
}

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
        likely_signature: Some(ty.clone()),
        ..Solution::default()
    })
}
