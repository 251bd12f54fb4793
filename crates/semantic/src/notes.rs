//! What is read of an operation, and needed only until its types are worked out.

use mlir_dialects::internal::{Slot, Target, Types};

use crate::data::{Span, UseData};
use crate::types::Ty;

/// A type in the text of an operation.
pub struct Written<'d> {
    pub place: Types<'d>,
    pub ty: Ty,
    pub span: Span,
}

/// What else was read of an operation, until its types are worked out.
pub enum Note<'d> {
    Written(Written<'d>),
    /// One stretch of text that this part takes.
    Entry(Slot),
    /// It may have more items than are placed.
    OpenPart(Slot),
    /// It may have types that were not read.
    OpenType(Target),
}

/// What the first walk leaves for the later steps.
#[derive(Default)]
pub struct Notes<'d> {
    pub all: Vec<Note<'d>>,
    /// By operation.
    pub runs: Vec<Span>,
    /// The values outside regions, before it is known which are definitions.
    pub header: Vec<UseData>,
}

impl<'d> Notes<'d> {
    pub fn of(&self, op: crate::data::Id) -> &[Note<'d>] {
        &self.all[self.runs[op as usize].range()]
    }
}
