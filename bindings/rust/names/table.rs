//! Every name in a document, as flat data.

use std::ops::{Index, IndexMut, Range};
use std::sync::OnceLock;

use super::NameKind;
use crate::ir::{Id, Ids, Mention, Span};

/// A name's place among the [mentions](crate::ir::Ir::mentions), and in a [`NameTable`].
pub type NameId = Id<Mention>;

/// One place where a name is defined or used.
pub struct Occurrence {
    span: Span,
    /// What it stands for.
    pub kind: NameKind,
    /// Its own id, if it is one.
    pub definition: Option<NameId>,
    /// If it has no definition, that is certainly a fault.
    pub needs_definition: bool,
    /// It is taken for a use, but may instead define a name or use another definition.
    pub is_doubtful: bool,
    /// It is an alias in a place from which MLIR looks only backwards.
    pub must_follow_definition: bool,
}

impl Occurrence {
    /// Its bytes, with the sigil but without a `#0` or `:2`.
    pub fn range(&self) -> Range<usize> {
        self.span.range()
    }
}

/// A definition that meets an earlier name spelled the same way.
pub(crate) struct Clash {
    pub earlier: NameId,
    pub later: NameId,
    /// Otherwise it may be shadowing that the dialect allows.
    pub certain: bool,
}

/// Every name in a document, in source order.
#[derive(Default)]
pub struct NameTable {
    occurrences: Vec<Occurrence>,
    pub(crate) clashes: Vec<Clash>,
    /// Each alias's definition in order, with its value after following any further aliases.
    pub(super) alias_values: Vec<(NameId, Span)>,
    /// Each use that picks a result that its group lacks, with the size of that group.
    pub(crate) past_their_groups: Vec<(NameId, usize)>,
    /// `(definition, use)`, sorted.
    uses: OnceLock<Vec<(NameId, NameId)>>,
}

impl NameTable {
    pub(super) fn with_capacity(names: usize) -> Self {
        Self {
            occurrences: Vec::with_capacity(names),
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn push(&mut self, kind: NameKind, span: Span) -> NameId {
        let id = self.next_id();
        self.occurrences.push(Occurrence {
            span,
            kind,
            definition: None,
            needs_definition: kind != NameKind::Symbol,
            is_doubtful: false,
            must_follow_definition: false,
        });
        id
    }

    pub(super) fn next_id(&self) -> NameId {
        Id::new(self.occurrences.len())
    }

    /// Every id, in source order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NameId> + ExactSizeIterator + use<> {
        Ids::from(0..self.occurrences.len()).iter()
    }

    /// Whether this name is where something is defined.
    #[inline]
    pub fn is_definition(&self, name: NameId) -> bool {
        self[name].definition == Some(name)
    }

    /// The value of the alias that is named at this offset, after following any further aliases.
    pub fn alias_value(&self, offset: usize) -> Option<Span> {
        Some(self.alias_values[self.alias_index(offset)?].1)
    }

    /// Which of the IR's [aliases](crate::ir::Ir::aliases) is named at this offset.
    pub fn alias_index(&self, offset: usize) -> Option<usize> {
        self.index_of_alias(self[self.at(offset)?].definition?)
    }

    pub(super) fn index_of_alias(&self, definition: NameId) -> Option<usize> {
        (self
            .alias_values
            .binary_search_by_key(&definition, |it| it.0))
        .ok()
    }

    pub(crate) fn link(&mut self, name: NameId, definition: NameId) {
        self[name].definition = Some(definition);
    }

    pub(crate) fn clash(&mut self, earlier: NameId, later: NameId, certain: bool) {
        self.clashes.push(Clash {
            earlier,
            later,
            certain,
        });
    }

    /// The name that covers this byte.
    pub fn at(&self, offset: usize) -> Option<NameId> {
        let index = self
            .occurrences
            .partition_point(|name| name.span.end as usize <= offset);
        (self.occurrences.get(index)?.span.start as usize <= offset).then(|| Id::new(index))
    }

    /// The names that start in this range.
    pub fn starting_in(&self, range: Range<usize>) -> Ids<Mention> {
        let before =
            |offset| (self.occurrences).partition_point(|it| (it.span.start as usize) < offset);
        (before(range.start)..before(range.end)).into()
    }

    /// The uses of a definition, in source order.
    pub fn uses_of(&self, definition: NameId) -> impl Iterator<Item = NameId> {
        let uses = self.uses.get_or_init(|| {
            let pairs = self.ids().filter_map(|id| Some((self[id].definition?, id)));
            let mut uses: Vec<_> = pairs.filter(|(definition, id)| definition != id).collect();
            uses.sort_unstable();
            uses
        });
        let rest = &uses[uses.partition_point(|pair| pair.0 < definition)..];
        rest.iter()
            .take_while(move |pair| pair.0 == definition)
            .map(|pair| pair.1)
    }
}

impl Index<NameId> for NameTable {
    type Output = Occurrence;

    #[inline]
    fn index(&self, id: NameId) -> &Occurrence {
        &self.occurrences[id]
    }
}

impl IndexMut<NameId> for NameTable {
    #[inline]
    fn index_mut(&mut self, id: NameId) -> &mut Occurrence {
        &mut self.occurrences[id]
    }
}
