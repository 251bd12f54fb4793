//! Literals that do not fit their types.

use rustc_hash::FxHashSet;

use super::{Code, Diagnostic};
use crate::ir::{Ir, LiteralKind};
use crate::names::NameTable;
use crate::values::{Unreadable, WrittenLiteral};

/// Hashing a longer literal would cost as much as checking it.
const MAX_REMEMBERED: usize = 256;

pub fn check(ir: &Ir, source: &[u8], names: &NameTable) -> Vec<Diagnostic> {
    let (mut faults, mut fitting) = (Vec::new(), FxHashSet::default());
    for &row in &ir.literals {
        let text = &source[row.span.range()];
        // An alias may stand for another type in another section.
        let may_recur = row.kind != LiteralKind::Number
            && text.len() <= MAX_REMEMBERED
            && !text.contains(&b'!');
        if may_recur && fitting.contains(text) {
            continue;
        }
        if let Err(Unreadable::Invalid(reason)) = (WrittenLiteral { source, names, row }).check() {
            faults.push(Diagnostic::error(Code::Literal, row.span.range(), reason));
        } else if may_recur {
            fitting.insert(text);
        }
    }
    faults
}
