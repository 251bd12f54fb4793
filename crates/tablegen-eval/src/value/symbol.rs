//! Interned strings.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> u32 {
        self.0
    }
}

/// Finds an interned item's number from its hash.
#[derive(Default)]
pub(super) struct Index(HashTable<(u32, u32)>);

impl Index {
    /// Spreads a stored hash over the bits that the table uses.
    fn spread(hash: u32) -> u64 {
        u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    pub fn hash(item: impl std::hash::Hash) -> u32 {
        let hash = FxBuildHasher.hash_one(item);
        (hash ^ (hash >> 32)) as u32
    }

    pub fn find(&self, hash: u32, is_same: impl Fn(u32) -> bool) -> Option<u32> {
        let matches = |&(stored, number): &(u32, u32)| stored == hash && is_same(number);
        self.0
            .find(Self::spread(hash), matches)
            .map(|entry| entry.1)
    }

    pub fn insert(&mut self, hash: u32, number: u32) {
        let rehash = |entry: &(u32, u32)| Self::spread(entry.0);
        self.0
            .insert_unique(Self::spread(hash), (hash, number), rehash);
    }
}

/// TableGen's strings are bytes: `!substr` may cut a character in two and a paste mend it.
#[derive(Default)]
pub struct Symbols {
    /// Every string, one after another, with U+FFFD for the pieces of a cut character.
    text: String,
    ends: Vec<usize>,
    /// The true bytes of the strings that are not UTF-8.
    cut: FxHashMap<Symbol, Box<[u8]>>,
    index: Index,
}

impl Symbols {
    pub fn intern(&mut self, bytes: impl AsRef<[u8]>) -> Symbol {
        let bytes = bytes.as_ref();
        let hash = Index::hash(bytes);
        if let Some(symbol) = self.find_hashed(bytes, hash) {
            return symbol;
        }
        let symbol = Symbol(self.ends.len() as u32);
        if let Ok(text) = str::from_utf8(bytes) {
            self.text.push_str(text);
        } else {
            self.text.push_str(&String::from_utf8_lossy(bytes));
            self.cut.insert(symbol, bytes.into());
        }
        self.ends.push(self.text.len());
        self.index.insert(hash, symbol.0);
        symbol
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text.as_bytes(), Index::hash(text.as_bytes()))
    }

    fn find_hashed(&self, bytes: &[u8], hash: u32) -> Option<Symbol> {
        let is_same = |number| self.bytes(Symbol(number)) == bytes;
        self.index.find(hash, is_same).map(Symbol)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        let number = symbol.0 as usize;
        let start = number
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        &self.text[start..self.ends[number]]
    }

    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        match self.cut.get(&symbol) {
            Some(bytes) => bytes,
            None => self.text(symbol).as_bytes(),
        }
    }
}
