//! The file as the check has left it: one piece for each section.
//! An offset that is called `inner` counts in a piece, and any other in the file.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_project::Module;
use mlir_semantic::{Checked, Model, Op};
use tree_sitter::Node;

use crate::text::touches;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub text: &'a str,
    pub dialects: &'a Dialects,
    pub modules: &'a [Module],
}

/// One section.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub section: &'a Range<usize>,
    checked: &'a Checked,
}

impl<'a> File<'a> {
    pub fn slice(self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    /// The piece at `offset`, and the offset in it.
    pub fn piece_at(self, offset: usize) -> Option<(Piece<'a>, usize)> {
        let started = self.modules.partition_point(|it| it.range.start <= offset);
        let piece = Piece::of(self.modules[..started].last()?);
        Some((piece, piece.inner(offset)?))
    }

    /// The pieces that reach into `range`.
    pub fn pieces_in(self, range: Range<usize>) -> impl Iterator<Item = Piece<'a>> {
        let pieces = self.modules.iter().map(Piece::of);
        pieces.filter(move |it| it.section.start <= range.end && range.start <= it.section.end)
    }
}

impl<'a> Piece<'a> {
    fn of(module: &'a Module) -> Self {
        Self {
            section: &module.range,
            checked: &module.checked,
        }
    }

    pub fn model(self) -> Model<'a> {
        self.checked.model()
    }

    pub fn source(self) -> &'a [u8] {
        self.checked.document().source()
    }

    pub fn root(self) -> Node<'a> {
        self.checked.document().tree().root_node()
    }

    pub fn slice(self, inner: Range<usize>) -> &'a str {
        (self.source().get(inner))
            .and_then(|bytes| str::from_utf8(bytes).ok())
            .unwrap_or_default()
    }

    pub fn inner(self, offset: usize) -> Option<usize> {
        touches(self.section, offset).then(|| offset - self.section.start)
    }

    pub fn outer(self, inner: Range<usize>) -> Range<usize> {
        self.section.start + inner.start..self.section.start + inner.end
    }
}

/// It, and the operations around it.
pub fn outward(op: Option<Op<'_>>) -> impl Iterator<Item = Op<'_>> {
    std::iter::successors(op, |op| op.parent())
}

/// Its text up to the brace of its first region.
pub fn header(op: Op<'_>) -> Range<usize> {
    let first = op.regions().next();
    op.range().start..first.map_or(op.range().end, |region| region.range().start)
}
