//! Names with one flat scope: the blocks of a region, and the aliases of a section.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::table::{NameId, NameTable};

#[derive(Default)]
pub struct FlatScope<'s> {
    definitions: FxHashMap<&'s [u8], NameId>,
    forward: Vec<(&'s [u8], NameId)>,
}

impl<'s> FlatScope<'s> {
    pub fn reserve(&mut self, definitions: usize) {
        self.definitions.reserve(definitions);
    }

    pub fn define(&mut self, table: &mut NameTable, text: &'s [u8], id: NameId) {
        table.link(id, id);
        match self.definitions.entry(text) {
            Entry::Occupied(earlier) => table.clash(*earlier.get(), id, true),
            Entry::Vacant(place) => drop(place.insert(id)),
        }
    }

    pub fn get(&self, text: &[u8]) -> Option<NameId> {
        self.definitions.get(text).copied()
    }

    pub fn refer(&mut self, table: &mut NameTable, text: &'s [u8], id: NameId) {
        match self.get(text) {
            Some(definition) => table.link(id, definition),
            None => self.forward.push((text, id)),
        }
    }

    pub fn close(self, table: &mut NameTable) {
        for &(text, id) in &self.forward {
            table[id].definition = self.get(text);
        }
    }
}
