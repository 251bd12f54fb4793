//! What the text of one operation says about its types.

use mlir_dialects::{Reading, Slot, Types};
use tree_sitter_mlir::ir::Span;

use crate::data::Typed;
use crate::types::Ty;

/// A type in the text of an operation.
pub struct Written<'d> {
    pub place: Types<'d>,
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Notes<'a> {
    pub written: &'a [Written<'a>],
    /// What its custom directives likely give to parts.
    pub likely: &'a [(Slot, Typed)],
    /// Its offsets may be relative.
    pub reading: &'a Reading<'a>,
}

impl Notes<'_> {
    /// Whether a part may have more items than are placed.
    pub fn is_open(self, slot: Slot) -> bool {
        !self.reading.is_complete(slot)
    }

    /// Whether a part may have types that were not read.
    pub fn has_open_type(self, slot: Slot) -> bool {
        self.reading.open_types.iter().any(|it| it.covers(slot))
    }
}
