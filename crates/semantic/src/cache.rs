//! Checks a module function by function, and keeps what the next check can use again.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use mlir_dialects::Dialects;
use mlir_dialects::internal::Traits;
use mlir_source::{Code, Diagnostic};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tree_sitter_mlir::Document;

use crate::cut::{self, Cut};
use crate::model::Model;
use crate::piece::Piece;
use crate::report::Options;

/// What one check of a text leaves for the next, and for questions about it.
#[derive(Default)]
pub struct Cache {
    /// The version of the dialects, and the options.
    setting: Option<(u64, Options)>,
    /// The whole text, but for the bodies of `cuts`.
    outline: Option<Piece>,
    cuts: Vec<Cut>,
    /// With no `cuts`, they are left from before a syntax error in the outline.
    functions: Vec<Piece>,
    /// The definitions of the aliases that `functions` were analysed with.
    aliases: Vec<u8>,
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache")
            .field("functions", &self.cuts.len())
            .finish_non_exhaustive()
    }
}

/// The faults in one module's text, in source order. With the `cache` of the last check, only the
/// functions that have changed are analysed again.
#[doc(hidden)]
pub fn check(
    text: &[u8],
    dialects: &Dialects,
    options: &Options,
    cache: &mut Cache,
) -> Vec<Diagnostic> {
    cache.check(text, dialects, options, true)
}

/// The faults in one module's text, in source order.
pub fn verify(text: &[u8], dialects: &Dialects, options: &Options) -> Vec<Diagnostic> {
    Cache::default().check(text, dialects, options, false)
}

impl Cache {
    fn check(
        &mut self,
        text: &[u8],
        dialects: &Dialects,
        options: &Options,
        keeps: bool,
    ) -> Vec<Diagnostic> {
        let setting = Some((dialects.version(), options.clone()));
        if self.setting != setting {
            *self = Self {
                setting,
                ..Self::default()
            };
        }
        if text.len() >= cut::MIN_BYTES
            && let Some(found) = self.check_in_pieces(text, dialects, options, keeps)
        {
            return found;
        }
        self.cuts.clear();
        self.set_outline(text, dialects, options);
        self.outline
            .as_ref()
            .map_or(Vec::new(), |whole| whole.faults.clone())
    }

    fn set_outline(&mut self, text: &[u8], dialects: &Dialects, options: &Options) {
        if self
            .outline
            .as_ref()
            .is_none_or(|old| old.document.source() != text)
        {
            self.outline = None;
            self.outline = Piece::new(text, dialects, options, None);
        }
    }

    fn check_in_pieces(
        &mut self,
        text: &[u8],
        dialects: &Dialects,
        options: &Options,
        keeps: bool,
    ) -> Option<Vec<Diagnostic>> {
        let stands_alone =
            |it: &mlir_dialects::Definition| it.has(Traits::FUNCTION) && it.has(Traits::ISOLATED);
        let (outline, cuts) = cut::cut(text, |name| dialects.known(name).is_some_and(stands_alone));
        cuts.first()?;
        self.set_outline(&outline, dialects, options);
        let outline = self.outline.as_ref().filter(|it| !it.is_broken())?;
        let stub_of = |cut: &Cut| {
            let op = outline.data.op_starting_at(cut.stub)?;
            let ends_in_line =
                outline.data.op(op).span.end as usize <= cut.gap + cut.range.end - cut.body.end;
            (ends_in_line && outline.data.op(op).span.contains(cut.gap)).then_some(op)
        };
        let stubs: Vec<_> = cuts.iter().map(stub_of).collect::<Option<_>>()?;

        let aliases = outline.alias_definitions().collect::<Vec<_>>().join(&b'\n');
        let mut kept = std::mem::take(&mut self.functions);
        if aliases != self.aliases {
            kept.clear();
            self.aliases = aliases;
        }
        let old = in_order_of(&cuts, text, kept);

        let is_any_broken = AtomicBool::new(false);
        let checked = (old.into_par_iter().zip(&cuts).zip(stubs)).map(|((old, cut), stub)| {
            let text = &text[cut.range.clone()];
            let outer = || Some((Arc::clone(&outline.data), stub));
            let piece = old
                .filter(|old| old.document.source() == text)
                .and_then(|old| old.moved_to(&outline.data, stub));
            let piece = piece
                .or_else(|| Piece::new(text, dialects, options, outer()))
                .filter(|piece| piece.is_function_of(cut))?;
            is_any_broken.fetch_or(piece.is_broken(), Ordering::Relaxed);
            let moved = |fault: &Diagnostic| {
                fault
                    .clone()
                    .moved(|it| cut.range.start + it.start..cut.range.start + it.end)
            };
            Some((
                piece.faults.iter().map(moved).collect::<Vec<_>>(),
                keeps.then_some(piece),
            ))
        });
        let (inside, functions): (Vec<_>, Vec<_>) =
            checked.collect::<Option<Vec<_>>>()?.into_iter().unzip();

        let moved =
            |range: Range<usize>| cut::outer(&cuts, range.start)..cut::outer(&cuts, range.end);
        let mut found: Vec<_> = inside.into_iter().flatten().collect();
        for fault in outline
            .faults
            .iter()
            .map(|fault| fault.clone().moved(moved))
        {
            // A function cannot see its neighbours, nor the operation around it.
            let is_in_function = cut_at(&cuts, fault.range.start).is_some();
            if !is_in_function || matches!(fault.code, Code::DuplicateName | Code::Placement) {
                found.push(fault);
            }
        }
        // A function that lacks its `}` takes in what is defined after it.
        if is_any_broken.into_inner() {
            let is_alias = |at: usize| matches!(text.get(at), Some(b'!' | b'#'));
            found.retain(|it| {
                it.code != Code::UndefinedSymbol
                    && !(it.code == Code::UndefinedName && is_alias(it.range.start))
            });
        }
        found.sort_by_key(|fault| fault.range.start);
        found.dedup_by_key(|fault| fault.range.clone());
        (self.cuts, self.functions) = (cuts, functions.into_iter().flatten().collect());
        Some(found)
    }

    /// What is around the functions that were cut out: the whole text, if it is small. It has the
    /// first and the last line of each, and so every symbol and alias at the top of a module.
    pub fn outline(&self) -> Option<Part<'_>> {
        Some(Part {
            piece: self.outline.as_ref()?,
            place: Place::Around(&self.cuts),
        })
    }

    /// The functions that were cut out, in source order.
    pub fn functions(&self) -> impl Iterator<Item = Part<'_>> {
        (self.functions.iter().zip(&self.cuts)).map(|(piece, cut)| Part {
            piece,
            place: Place::At(cut),
        })
    }

    /// The function at this byte of the text, or else the outline.
    pub fn part_at(&self, offset: usize) -> Option<Part<'_>> {
        match cut_at(&self.cuts, offset) {
            Some(index) => Some(Part {
                piece: self.functions.get(index)?,
                place: Place::At(&self.cuts[index]),
            }),
            None => self.outline(),
        }
    }
}

/// For each cut, the piece with its first line.
fn in_order_of(cuts: &[Cut], text: &[u8], pieces: Vec<Piece>) -> Vec<Option<Piece>> {
    let first_lines = cuts
        .iter()
        .map(|cut| &text[cut.range.start..cut.body.start]);
    let mut places = FxHashMap::<_, Vec<_>>::default();
    for (index, line) in first_lines.enumerate().rev().filter(|_| !pieces.is_empty()) {
        places.entry(line).or_default().push(index);
    }
    let mut ordered: Vec<_> = cuts.iter().map(|_| None).collect();
    for piece in pieces {
        let line = piece
            .document
            .source()
            .split_inclusive(|byte| *byte == b'\n')
            .next();
        if let Some(index) = line.and_then(|line| places.get_mut(line)?.pop()) {
            ordered[index] = Some(piece);
        }
    }
    ordered
}

fn cut_at(cuts: &[Cut], offset: usize) -> Option<usize> {
    let index = cuts.partition_point(|cut| cut.range.end < offset);
    (cuts.get(index)?.range.start <= offset).then_some(index)
}

#[derive(Clone, Copy)]
enum Place<'a> {
    At(&'a Cut),
    Around(&'a [Cut]),
}

/// A piece of a checked text, with a document of its own.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    piece: &'a Piece,
    place: Place<'a>,
}

impl<'a> Part<'a> {
    /// Its text and its tree.
    pub fn document(self) -> &'a Document {
        &self.piece.document
    }

    /// Its meaning. This is cheap.
    pub fn model(self) -> Model<'a> {
        Model {
            document: &self.piece.document,
            data: Arc::clone(&self.piece.data),
        }
    }

    /// For a function, where its operation starts in the outline.
    pub fn stub(self) -> Option<usize> {
        match self.place {
            Place::At(cut) => Some(cut.stub),
            Place::Around(_) => None,
        }
    }

    /// From an offset in the checked text to one in this part, if it has that byte.
    pub fn inner(self, offset: usize) -> Option<usize> {
        match self.place {
            Place::At(cut) => (cut.range.start..=cut.range.end)
                .contains(&offset)
                .then(|| offset - cut.range.start),
            Place::Around(cuts) => cut::inner(cuts, offset),
        }
    }

    /// From bytes of this part to those of the checked text.
    pub fn outer(self, range: Range<usize>) -> Range<usize> {
        match self.place {
            Place::At(cut) => cut.range.start + range.start..cut.range.start + range.end,
            Place::Around(cuts) => cut::outer(cuts, range.start)..cut::outer(cuts, range.end),
        }
    }
}
