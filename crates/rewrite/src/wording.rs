//! How a pattern or a replacement words its operation, so that the two can be compared piece by piece.

use crate::header::{Header, Item, Tokens};
use crate::text::{covers, lossy};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording {
    /// Its punctuation, with `_` for each item.
    pub skeleton: String,
    pub items: Vec<String>,
    pub entries: Vec<(Vec<u8>, String)>,
    pub types: String,
}

/// The tokens with a blank between any two, but for the `<` that must touch a dialect's name.
pub fn words(tokens: Tokens<'_, '_>) -> String {
    let mut text = String::new();
    for token in tokens {
        if !text.is_empty() && !token.is("<") {
            text.push(' ');
        }
        text += &lossy(token.text);
    }
    text
}

impl Wording {
    /// `tokens` are those of `header`.
    pub fn of(tokens: Tokens<'_, '_>, header: &Header<'_, '_>) -> Self {
        let mut apart = Vec::from_iter(header.dictionaries.iter().map(|it| it.range.clone()));
        apart.extend(header.types_range.clone());
        apart.sort_by_key(|range| range.start);
        let mut skeleton = String::new();
        for token in tokens {
            let item = (header.item_ranges.iter()).position(|it| it.contains(&token.start));
            match item.map(|at| (header.items[at], &header.item_ranges[at])) {
                Some((Item::OpenSquare | Item::CloseSquare, _)) => skeleton += &lossy(token.text),
                Some((_, range)) if range.start == token.start => skeleton.push('_'),
                Some(_) => {}
                None if covers(&apart, token.start) => {}
                None if header.location.iter().any(|it| it.start == token.start) => {}
                None => skeleton += &lossy(token.text),
            }
        }
        let mut items = Vec::new();
        for range in &header.item_ranges {
            let inside = tokens.iter().filter(|it| range.contains(&it.start));
            items.push(words(&Vec::from_iter(inside.copied())));
        }
        let entries = header.entries.iter();
        Self {
            skeleton,
            items,
            entries: Vec::from_iter(entries.map(|it| (it.key.clone(), words(it.value)))),
            types: words(header.types),
        }
    }
}
