//! Named items in the order of their insertion.

use rustc_hash::FxHashMap;

use super::Symbol;

/// Up to this many entries, a scan is faster than hashing.
const SHORT: usize = 48;

#[derive(Clone)]
pub struct Table<T> {
    entries: Vec<(Symbol, T)>,
    /// Empty while the table is short.
    positions: FxHashMap<Symbol, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            positions: FxHashMap::default(),
        }
    }
}

impl<T> Table<T> {
    pub fn position(&self, name: Symbol) -> Option<usize> {
        if self.entries.len() <= SHORT {
            return self.entries.iter().position(|entry| entry.0 == name);
        }
        self.positions.get(&name).map(|&position| position as usize)
    }

    pub fn get(&self, name: Symbol) -> Option<&T> {
        self.position(name).map(|position| &self[position])
    }

    /// Adds an item under a name that the table lacks.
    pub fn push(&mut self, name: Symbol, item: T) {
        self.entries.push((name, item));
        if self.entries.len() > SHORT {
            let unindexed = self.entries.iter().zip(0..).skip(self.positions.len());
            self.positions
                .extend(unindexed.map(|(entry, position)| (entry.0, position)));
        }
    }

    pub fn entries(&self) -> &[(Symbol, T)] {
        &self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Table<U> {
        let entries = self.entries.iter();
        Table {
            entries: entries.map(|(name, item)| (*name, convert(item))).collect(),
            positions: self.positions.clone(),
        }
    }
}

impl<T> std::ops::Index<usize> for Table<T> {
    type Output = T;

    fn index(&self, position: usize) -> &T {
        &self.entries[position].1
    }
}

impl<T> std::ops::IndexMut<usize> for Table<T> {
    fn index_mut(&mut self, position: usize) -> &mut T {
        &mut self.entries[position].1
    }
}
