//! One copy of each type, and the aliases that are in force.

use std::sync::Arc;

use mlir_dialects::Dialects;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::Signedness;

use super::attr::Attr;
use super::ty::{Ty, TyKind};
use crate::faults::Faults;

/// How deep a type or an attribute may nest, with its aliases expanded.
pub const MAX_TYPE_DEPTH: usize = 128;
/// How long a type may be, with its aliases expanded.
pub const MAX_TYPE_BYTES: usize = 64 << 10;
/// The text of all types may be this many times that of the source, so that memory stays linear.
const GROWTH: usize = 32;

/// What each `!alias` and `#alias` stands for.
#[derive(Clone, Debug, Default)]
pub struct Aliases {
    pub types: FxHashMap<Box<[u8]>, Ty>,
    pub attributes: FxHashMap<Box<[u8]>, AliasedAttr>,
}

/// With its text, unless that is too long for a type.
type AliasedAttr = (Attr, Option<Arc<[u8]>>);

pub struct Store<'s> {
    pub dialects: &'s Dialects,
    pub aliases: Arc<Aliases>,
    /// What reading has found since they were last taken.
    pub faults: Faults,
    pub unknown: Ty,
    pub(super) source: &'s [u8],
    pub(super) types_by_source: FxHashMap<&'s [u8], Ty>,
    pub(super) attributes_by_source: FxHashMap<&'s [u8], Attr>,
    pub(super) spare_bytes: usize,
    types: FxHashSet<Ty>,
    loaded: FxHashMap<Box<str>, bool>,
}

impl<'s> Store<'s> {
    pub fn new(source: &'s [u8], dialects: &'s Dialects, aliases: Arc<Aliases>) -> Self {
        Self {
            dialects,
            aliases,
            faults: Faults::default(),
            unknown: Ty::new("…".into(), TyKind::Unknown),
            source,
            types_by_source: FxHashMap::default(),
            attributes_by_source: FxHashMap::default(),
            spare_bytes: (source.len() + MAX_TYPE_BYTES).saturating_mul(GROWTH),
            types: FxHashSet::default(),
            loaded: FxHashMap::default(),
        }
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
        let made = Ty::new(text.into(), kind);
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
