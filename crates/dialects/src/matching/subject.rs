//! The operation that is being matched.

use std::borrow::Cow;

use tree_sitter_mlir::ir::{Id, Op, OpSyntax};
use tree_sitter_mlir::{Document, Operation, TypedNode};

/// One operation of a document's IR.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The document.
    pub document: &'a Document,
    /// The operation.
    pub id: Id<Op>,
}

impl<'a> Subject<'a> {
    /// `None` only in broken text, where the tree and the IR may recover differently.
    pub(crate) fn of(operation: Operation<'a>) -> Option<Self> {
        let document = operation.document();
        let id = document.ir().op_starting_at(operation.range().start)?;
        Some(Self { document, id })
    }

    pub(crate) fn op(self) -> &'a Op {
        &self.document.ir().ops[self.id]
    }

    pub(crate) fn source(self) -> &'a [u8] {
        self.document.source()
    }

    pub(crate) fn is_generic(self) -> bool {
        self.op().syntax == OpSyntax::Generic
    }

    pub(crate) fn name(self) -> Cow<'a, str> {
        self.document.operation_name(self.id)
    }

    pub(crate) fn parent(self) -> Option<Self> {
        let id = self.document.ir().parent(self.id)?;
        Some(Self { id, ..self })
    }

    /// How many results it names.
    pub(crate) fn result_count(self) -> usize {
        let ir = self.document.ir();
        let groups = ir.mentions[ir.results_of(self.id).range()].iter();
        let counts = groups.map(|group| group.number(self.source()).unwrap_or(1));
        counts.fold(0, usize::saturating_add)
    }
}
