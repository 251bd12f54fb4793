//! Every name in a document, as flat data.

use std::ops::{Index, IndexMut, Range};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::NameKind;

/// An index into the table. Ids are in source order.
pub type Id = u32;

/// One place where a name is defined or used.
pub struct Occurrence {
    start: u32,
    end: u32,
    /// What it stands for.
    pub kind: NameKind,
    /// Its own id, if it is one.
    pub definition: Option<Id>,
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
        self.start as usize..self.end as usize
    }
}

/// A definition that meets an earlier name spelled the same way.
pub(crate) struct Clash {
    pub earlier: Id,
    pub later: Id,
    /// Otherwise it may be shadowing that the dialect allows.
    pub certain: bool,
}

/// Every name in a document, in source order.
#[derive(Default)]
pub struct NameTable {
    occurrences: Vec<Occurrence>,
    pub(crate) clashes: Vec<Clash>,
    /// For each alias definition, the source range of its value after following any further aliases.
    pub(crate) alias_values: FxHashMap<Id, Range<usize>>,
    /// `(definition, use)`, sorted.
    uses: OnceLock<Vec<(Id, Id)>>,
}

impl NameTable {
    pub(crate) fn push(&mut self, kind: NameKind, range: Range<usize>) -> Id {
        self.occurrences.push(Occurrence {
            start: range.start as u32,
            end: range.end as u32,
            kind,
            definition: None,
            needs_definition: kind != NameKind::Symbol,
            is_doubtful: false,
            must_follow_definition: false,
        });
        self.next_id() - 1
    }

    pub(crate) fn next_id(&self) -> Id {
        self.occurrences.len() as Id
    }

    /// Every id.
    pub fn ids(&self) -> Range<Id> {
        0..self.next_id()
    }

    pub(crate) fn link(&mut self, name: Id, definition: Id) {
        self[name].definition = Some(definition);
    }

    pub(crate) fn clash(&mut self, earlier: Id, later: Id, certain: bool) {
        self.clashes.push(Clash {
            earlier,
            later,
            certain,
        });
    }

    /// The name that covers this byte.
    pub fn at(&self, offset: usize) -> Option<Id> {
        let index = self
            .occurrences
            .partition_point(|name| name.end as usize <= offset);
        (self.occurrences.get(index)?.start as usize <= offset).then_some(index as Id)
    }

    /// The uses of a definition, in source order.
    pub fn uses_of(&self, definition: Id) -> impl Iterator<Item = Id> {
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

impl Index<Id> for NameTable {
    type Output = Occurrence;

    fn index(&self, id: Id) -> &Occurrence {
        &self.occurrences[id as usize]
    }
}

impl IndexMut<Id> for NameTable {
    fn index_mut(&mut self, id: Id) -> &mut Occurrence {
        &mut self.occurrences[id as usize]
    }
}
