//! Every name in a document, as flat data.

use std::ops::{Index, IndexMut, Range};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::NameKind;

/// An index into the table. Ids are in source order.
pub(crate) type Id = u32;

pub(crate) struct Occurrence {
    start: u32,
    end: u32,
    pub kind: NameKind,
    /// Its own id, if it is one.
    pub definition: Option<Id>,
    /// If it has no definition, that is certainly a fault.
    pub needs_definition: bool,
}

impl Occurrence {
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

#[derive(Default)]
pub(crate) struct NameTable {
    occurrences: Vec<Occurrence>,
    pub clashes: Vec<Clash>,
    /// For each alias definition, the source range of its value after following any further aliases.
    pub alias_values: FxHashMap<Id, Range<usize>>,
    /// `(definition, use)`, sorted.
    uses: OnceLock<Vec<(Id, Id)>>,
}

impl NameTable {
    pub fn push(&mut self, kind: NameKind, range: Range<usize>) -> Id {
        self.occurrences.push(Occurrence {
            start: range.start as u32,
            end: range.end as u32,
            kind,
            definition: None,
            needs_definition: kind != NameKind::Symbol,
        });
        self.next_id() - 1
    }

    pub fn next_id(&self) -> Id {
        self.occurrences.len() as Id
    }

    pub fn ids(&self) -> Range<Id> {
        0..self.next_id()
    }

    pub fn link(&mut self, name: Id, definition: Id) {
        self[name].definition = Some(definition);
    }

    pub fn clash(&mut self, earlier: Id, later: Id, certain: bool) {
        self.clashes.push(Clash {
            earlier,
            later,
            certain,
        });
    }

    pub fn at(&self, offset: usize) -> Option<Id> {
        let index = self
            .occurrences
            .partition_point(|name| name.end as usize <= offset);
        (self.occurrences.get(index)?.start as usize <= offset).then_some(index as Id)
    }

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
