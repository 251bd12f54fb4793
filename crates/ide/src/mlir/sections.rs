//! The file as `mlir_project` has analysed it, in sections.
//! An offset that is called `inner` counts in a section, and any other in the file.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_project::Module;
use mlir_semantic::{Checked, Model, Op};

use crate::text::touches;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub text: &'a str,
    pub dialects: &'a Dialects,
    pub modules: &'a [Module],
}

/// One section.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub range: &'a Range<usize>,
    checked: &'a Checked,
}

impl<'a> File<'a> {
    pub fn slice(self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    /// The section at `offset`, and the offset in it.
    pub fn section_at(self, offset: usize) -> Option<(Section<'a>, usize)> {
        let started = self.modules.partition_point(|it| it.range.start <= offset);
        let section = Section::of(self.modules[..started].last()?);
        Some((section, section.inner(offset)?))
    }

    /// The sections that reach into `range`.
    pub fn sections_in(self, range: Range<usize>) -> impl Iterator<Item = Section<'a>> {
        let sections = self.modules.iter().map(Section::of);
        sections.filter(move |it| it.range.start <= range.end && range.start <= it.range.end)
    }
}

impl<'a> Section<'a> {
    fn of(module: &'a Module) -> Self {
        Self {
            range: &module.range,
            checked: &module.checked,
        }
    }

    pub fn model(self) -> Model<'a> {
        self.checked.model()
    }

    pub fn source(self) -> &'a [u8] {
        self.checked.document().source()
    }

    pub fn slice(self, inner: Range<usize>) -> &'a str {
        (self.source().get(inner))
            .and_then(|bytes| str::from_utf8(bytes).ok())
            .unwrap_or_default()
    }

    pub fn inner(self, offset: usize) -> Option<usize> {
        touches(self.range, offset).then(|| offset - self.range.start)
    }

    pub fn outer(self, inner: Range<usize>) -> Range<usize> {
        self.range.start + inner.start..self.range.start + inner.end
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
