//! The file as the check has left it: one module for each section, and a large module in pieces.
//! An offset that is called `inner` counts in a piece, and any other in the file.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_semantic::{Cache, Model, Op, Part};
use tree_sitter::Node;

use crate::text::touches;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub text: &'a str,
    pub dialects: &'a Dialects,
    pub sections: &'a [Range<usize>],
    /// One for each section.
    pub caches: &'a [Cache],
}

/// A function of a large module, or else the module's outline, which is all of a small one.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub section: &'a Range<usize>,
    cache: &'a Cache,
    part: Part<'a>,
}

impl<'a> File<'a> {
    pub fn slice(self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    /// The piece at `offset`, and the offset in it.
    pub fn piece_at(self, offset: usize) -> Option<(Piece<'a>, usize)> {
        let started = self.sections.partition_point(|it| it.start <= offset);
        let index = started.checked_sub(1)?;
        let (section, cache) = (&self.sections[index], &self.caches[index]);
        let part = cache.part_at(offset - section.start)?;
        let piece = Piece {
            section,
            cache,
            part,
        };
        Some((piece, piece.inner(offset)?)).filter(|_| touches(section, offset))
    }

    pub fn outlines(self) -> impl Iterator<Item = Piece<'a>> {
        (self.sections.iter().zip(self.caches)).filter_map(|(section, cache)| {
            Some(Piece {
                section,
                cache,
                part: cache.outline()?,
            })
        })
    }

    /// The pieces that reach into `range`.
    pub fn pieces_in(self, range: Range<usize>) -> impl Iterator<Item = Piece<'a>> {
        self.outlines()
            .flat_map(Piece::family)
            .filter(move |piece| {
                let own = piece.outer(0..piece.source().len());
                own.start <= range.end && range.start <= own.end
            })
    }
}

impl<'a> Piece<'a> {
    pub fn model(self) -> Model<'a> {
        self.part.model()
    }

    pub fn source(self) -> &'a [u8] {
        self.part.document().source()
    }

    pub fn root(self) -> Node<'a> {
        self.part.document().tree().root_node()
    }

    pub fn slice(self, inner: Range<usize>) -> &'a str {
        (self.source().get(inner))
            .and_then(|bytes| str::from_utf8(bytes).ok())
            .unwrap_or_default()
    }

    pub fn inner(self, offset: usize) -> Option<usize> {
        self.part.inner(offset.checked_sub(self.section.start)?)
    }

    pub fn outer(self, inner: Range<usize>) -> Range<usize> {
        let range = self.part.outer(inner);
        self.section.start + range.start..self.section.start + range.end
    }

    /// For a function, where its operation starts in the outline.
    pub fn stub(self) -> Option<usize> {
        self.part.stub()
    }

    pub fn outline(self) -> Self {
        let part = self.cache.outline().unwrap_or(self.part);
        Self { part, ..self }
    }

    /// Every piece of its module, the outline first.
    pub fn family(self) -> impl Iterator<Item = Self> {
        let parts = self
            .cache
            .outline()
            .into_iter()
            .chain(self.cache.functions());
        parts.map(move |part| Self { part, ..self })
    }

    /// As [`outer`](Self::outer), but not for the lines of a function that the outline repeats.
    pub fn own(self, inner: Range<usize>) -> Option<Range<usize>> {
        let range = self.outer(inner);
        let owner = self.cache.part_at(range.start - self.section.start)?;
        (owner.stub() == self.stub()).then_some(range)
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
