//! What an operation spells outside its regions, with no need of its definition.

use std::ops::Range;

use mlir_semantic::Op;

use crate::header::Header;
use crate::tokens::{self, Token, extent};

/// A dictionary of attributes or properties.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dictionary {
    /// Its bytes, with its brackets.
    pub range: Range<usize>,
    /// It belongs to an argument or a clause, and not to the whole operation.
    pub is_nested: bool,
    /// In source order.
    pub entries: Vec<DictionaryEntry>,
}

/// One `key = value` of a [`Dictionary`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DictionaryEntry {
    /// Without quotes.
    pub key: Vec<u8>,
    /// All of its bytes.
    pub range: Range<usize>,
    /// Those of its value, which are none for a key that stands alone.
    pub value: Range<usize>,
}

/// The tokens after an operation's name, with only the braces of each region.
pub fn header_tokens<'a>(source: &'a [u8], op: Op<'_>) -> Vec<Token<'a>> {
    let (mut header, mut start) = (Vec::new(), op.name_range().end);
    for region in op.regions().map(|it| it.range()) {
        header.extend(tokens::compact(source, start..region.start + 1));
        start = (region.end - 1).max(region.start + 1);
    }
    header.extend(tokens::compact(source, start..op.range().end));
    header
}

/// The dictionaries of an operation that have an entry.
pub fn dictionaries_of(source: &[u8], op: Op<'_>) -> Vec<Dictionary> {
    if op.regions().len() == 0 && !source[op.range()].contains(&b'{') {
        return Vec::new();
    }
    let tokens = header_tokens(source, op);
    let header = Header::of(&tokens, false);
    let found = header
        .dictionaries
        .iter()
        .filter(|it| !it.entries.is_empty());
    let dictionaries =
        found.map(|dictionary| Dictionary {
            range: dictionary.range.clone(),
            is_nested: dictionary.is_nested,
            entries: Vec::from_iter(header.entries[dictionary.entries.clone()].iter().map(
                |entry| DictionaryEntry {
                    key: entry.key.clone(),
                    range: entry.range.clone(),
                    value: extent(entry.value),
                },
            )),
        });
    dictionaries.collect()
}
