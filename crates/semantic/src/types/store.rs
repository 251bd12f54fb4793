//! One copy of each type, and the aliases that are in force.

use std::borrow::Cow;

use mlir_dialects::Dialects;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::Signedness;
use tree_sitter_mlir::ir::{Alias, NameTable};

use super::attr::{Attr, AttrKind};
use super::ty::{Ty, TyKind};
use crate::faults::Faults;

/// How deep a type or an attribute may nest, with its aliases expanded.
pub const MAX_TYPE_DEPTH: usize = 128;
/// How long a type may be, with its aliases expanded.
pub const MAX_TYPE_BYTES: usize = 64 << 10;
/// The text of all types may be this many times that of the source, so that memory stays linear.
const GROWTH: usize = 32;

/// What an `!alias` or an `#alias` stands for.
#[derive(Clone, Debug)]
pub enum Aliased {
    Type(Ty),
    Attr(Attr),
}

pub struct Store<'s> {
    pub dialects: &'s Dialects,
    /// The aliases that have been read so far, in the order of `alias_rows`.
    pub aliases: Cow<'s, [Aliased]>,
    pub(super) alias_rows: &'s [Alias],
    names: Option<&'s NameTable>,
    /// An evaluation has looked at another operation since this was last cleared.
    pub has_looked_up: bool,
    /// By the offset of a fault in its body, the name of a dialect's type or attribute.
    pub misfit_bodies: FxHashMap<usize, Box<str>>,
    /// For each type with no definition, the one whose name is a slip away.
    pub(super) meant_types: FxHashMap<Box<str>, Option<&'s str>>,
    /// What reading has found since they were last taken.
    pub faults: Faults,
    pub unknown: Ty,
    pub(super) location: Attr,
    pub(super) source: &'s [u8],
    pub(super) types_by_source: FxHashMap<&'s [u8], Ty>,
    pub(super) attributes_by_source: FxHashMap<&'s [u8], Attr>,
    pub(super) spare_bytes: usize,
    types: FxHashSet<Ty>,
    loaded: FxHashMap<Box<str>, bool>,
}

impl<'s> Store<'s> {
    pub fn new(source: &'s [u8], dialects: &'s Dialects) -> Self {
        Self {
            dialects,
            aliases: Cow::default(),
            alias_rows: &[],
            names: None,
            has_looked_up: false,
            misfit_bodies: FxHashMap::default(),
            meant_types: FxHashMap::default(),
            faults: Faults::default(),
            unknown: Ty::new(0, "…".into(), TyKind::Unknown),
            location: Attr::new(AttrKind::Location, None),
            source,
            types_by_source: FxHashMap::default(),
            attributes_by_source: FxHashMap::default(),
            spare_bytes: (source.len() + MAX_TYPE_BYTES).saturating_mul(GROWTH),
            types: FxHashSet::default(),
            loaded: FxHashMap::default(),
        }
    }

    /// Lets it see through these aliases, once they are [defined](Self::define_next_alias).
    pub fn with_aliases(self, alias_rows: &'s [Alias], names: &'s NameTable) -> Self {
        Self {
            aliases: Vec::with_capacity(alias_rows.len()).into(),
            alias_rows,
            names: Some(names),
            ..self
        }
    }

    /// Takes the aliases as another store has read them.
    pub fn take_read_aliases(&mut self, rows: &'s [Alias], read: &'s [Aliased]) {
        (self.alias_rows, self.aliases) = (rows, read.into());
    }

    /// The alias that is named at this offset, with its definition, if it has been read.
    pub(super) fn alias_at(&self, offset: usize) -> Option<(&Aliased, &'s Alias)> {
        let index = self.names?.alias_index(offset)?;
        Some((self.aliases.get(index)?, &self.alias_rows[index]))
    }

    pub fn source(&self) -> &'s [u8] {
        self.source
    }

    /// `None` if it is past a limit.
    pub(super) fn try_make(&mut self, kind: TyKind) -> Option<Ty> {
        let inner_bytes: usize = kind.inner().map(|ty| ty.text().len()).sum();
        let is_too_deep = kind.inner().any(|ty| ty.depth() >= MAX_TYPE_DEPTH);
        if is_too_deep || inner_bytes > MAX_TYPE_BYTES.min(self.spare_bytes) {
            return None;
        }
        let text = kind.printed();
        (text.len() <= MAX_TYPE_BYTES).then(|| self.named(&text, kind))
    }

    pub fn make(&mut self, kind: TyKind) -> Ty {
        self.try_make(kind).unwrap_or_else(|| self.unknown.clone())
    }

    pub fn named(&mut self, text: &str, kind: TyKind) -> Ty {
        if let Some(known) = self.types.get(text) {
            return known.clone();
        }
        self.spare_bytes = self.spare_bytes.saturating_sub(text.len());
        let made = Ty::new(self.types.len() as u32 + 1, text.into(), kind);
        self.types.insert(made.clone());
        made
    }

    /// The builtin type that is just this word.
    pub fn scalar(&mut self, word: &str) -> Option<Ty> {
        if let Some(known) = self.types.get(word) {
            return Some(known.clone());
        }
        Some(match super::compare::scalar_kind(word.as_bytes())? {
            float @ TyKind::Float(_) => self.named(word, float),
            kind => self.make(kind),
        })
    }

    pub fn integer(&mut self, width: u32) -> Ty {
        self.make(TyKind::Integer(width, Signedness::Signless))
    }

    pub(super) fn is_loaded(&mut self, dialect: &str) -> bool {
        if let Some(known) = self.loaded.get(dialect) {
            return *known;
        }
        let is_loaded = !self.dialects.names_in(dialect).is_empty();
        self.loaded.insert(dialect.into(), is_loaded);
        is_loaded
    }
}
