//! How each operation fits its format. Operations of one name and shape share one reading.

use std::ops::Range;

use mlir_dialects::{Definition, Placed, Reading, Subject};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::{Anchors, Id, Ir, NameId, Op, Shape, Span};

use crate::data::{KindId, OpId};

/// The offsets of a shared reading are relative.
pub struct Kept<'d> {
    reading: Reading<'d>,
    is_shared: bool,
}

pub struct Readings<'d> {
    document: &'d Document,
    kept: Vec<Kept<'d>>,
    by_shape: FxHashMap<(Shape, KindId), Id<Kept<'d>>>,
    /// Those that also depend on the sizes that an operation states, by the first of their shape.
    by_sizes: FxHashMap<(Id<Kept<'d>>, &'d [u8]), Id<Kept<'d>>>,
    /// For each operation that has been read, its row in the IR and its reading.
    of_op: Vec<(Id<Op>, Id<Kept<'d>>)>,
}

/// A reading, as it holds for one operation.
#[derive(Clone, Copy)]
pub struct OpReading<'r, 'd> {
    /// Its ranges must go through [`span`](Self::span).
    pub reading: &'r Reading<'d>,
    pub syntax: Id<Op>,
    /// With its number, if other operations may have the same reading.
    pub shared: Option<(usize, Anchors<'d>)>,
}

impl<'r> OpReading<'r, '_> {
    #[inline]
    pub fn span(self, range: &Range<usize>) -> Span {
        let span = Span::from(range.clone());
        match self.shared {
            Some((_, anchors)) => span.moved(|it| anchors.absolute(it)),
            None => span,
        }
    }

    /// The values in the operation's header, each with its place and its name in the IR.
    #[inline]
    pub fn values(self, ir: &Ir) -> impl Iterator<Item = (&'r Placed, Span, Option<NameId>)> {
        let mut near = ir.ops[self.syntax].first_mention;
        self.reading.values.iter().map(move |placed| {
            let span = self.span(&placed.range);
            let name = ir.mention_starting_at(span.start, near);
            near = name.unwrap_or(near);
            (placed, span, name)
        })
    }

    pub fn offset(self, offset: usize) -> usize {
        self.span(&(offset..offset)).start as usize
    }
}

impl<'d> Readings<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self {
            document,
            kept: Vec::new(),
            by_shape: FxHashMap::default(),
            by_sizes: FxHashMap::default(),
            of_op: Vec::with_capacity(document.ir().ops.len()),
        }
    }

    #[inline]
    pub fn of(&self, op: OpId) -> OpReading<'_, 'd> {
        let (syntax, id) = self.of_op[op];
        let Kept { reading, is_shared } = &self.kept[id];
        let shape = is_shared
            .then(|| self.document.ir().shape(syntax))
            .flatten();
        OpReading {
            reading,
            syntax,
            shared: shape.map(|(_, anchors)| (id.index(), anchors)),
        }
    }

    /// Reads the operation that gets the next id.
    pub fn add(&mut self, syntax: Id<Op>, kind: KindId, definition: Option<&'d Definition>) {
        let shape = self.document.ir().shape(syntax);
        let known = shape.and_then(|(shape, anchors)| self.known(shape, kind, anchors));
        let id = known.unwrap_or_else(|| self.read(syntax, kind, definition));
        self.of_op.push((syntax, id));
    }

    #[inline]
    fn known(&self, shape: Shape, kind: KindId, anchors: Anchors<'_>) -> Option<Id<Kept<'d>>> {
        let first = *self.by_shape.get(&(shape, kind))?;
        match self.stated_sizes(first, anchors) {
            Some(sizes) => self.by_sizes.get(&(first, sizes)).copied(),
            None => Some(first),
        }
    }

    fn stated_sizes(&self, id: Id<Kept<'d>>, anchors: Anchors<'_>) -> Option<&'d [u8]> {
        let relative = Span::from(self.kept[id].reading.stated_sizes.clone()?);
        Some(&self.document.source()[relative.moved(|it| anchors.absolute(it)).range()])
    }

    fn read(
        &mut self,
        syntax: Id<Op>,
        kind: KindId,
        definition: Option<&'d Definition>,
    ) -> Id<Kept<'d>> {
        let (document, id) = (self.document, Id::next_in(&self.kept));
        let mut reading = Reading::of(
            Subject {
                document,
                id: syntax,
            },
            definition,
        );
        let shape = document.ir().shape(syntax);
        let Some((shape, anchors)) = shape.filter(|_| reading.holds_for_its_shape()) else {
            self.kept.push(Kept {
                reading,
                is_shared: false,
            });
            return id;
        };
        reading.move_offsets(|offset| anchors.relative(offset));
        self.kept.push(Kept {
            reading,
            is_shared: true,
        });
        let first = *self.by_shape.entry((shape, kind)).or_insert(id);
        if let Some(sizes) = self.stated_sizes(first, anchors) {
            self.by_sizes.insert((first, sizes), id);
        }
        id
    }
}
