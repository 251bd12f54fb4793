//! The values that are in scope, to tell `(%used : i32)` from `(%defined: i32)`.

use rustc_hash::FxHashMap;

/// A stack of names. Few files ever ask, so it is indexed only on demand.
#[derive(Default)]
pub struct Seen<'a> {
    names: Vec<&'a [u8]>,
    counts: FxHashMap<&'a [u8], usize>,
    indexed: usize,
}

impl<'a> Seen<'a> {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn push(&mut self, name: &'a [u8]) {
        self.names.push(name);
    }

    pub fn truncate(&mut self, length: usize) {
        for name in self.names.get(length..self.indexed).unwrap_or_default() {
            self.counts.entry(name).and_modify(|count| *count -= 1);
        }
        self.indexed = self.indexed.min(length);
        self.names.truncate(length);
    }

    /// Whether the last name was pushed before, too.
    pub fn last_is_repeated(&mut self) -> bool {
        for name in &self.names[self.indexed..] {
            *self.counts.entry(name).or_default() += 1;
        }
        self.indexed = self.names.len();
        self.names.last().is_some_and(|name| self.counts[name] > 1)
    }
}
