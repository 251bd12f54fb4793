//! What a matched operation has that its pattern does not mention.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tree_sitter_mlir::lexer::TokenKind;

use crate::header::{Dictionary, Header};
use crate::matching::Match;
use crate::pattern::Shape;
use crate::text::{covers, lossy};
use crate::tokens::{Token, extent};
use crate::view::{Origin, Viewer};

/// One `key = value` in a dictionary of the operation.
pub struct OldEntry {
    pub key: Vec<u8>,
    pub range: Range<usize>,
    pub value: Range<usize>,
    pub is_property: bool,
    pub is_mentioned: bool,
}

/// A run of tokens that the pattern passes over, such as `overflow<nsw>`, `volatile` or `%x`.
pub struct Clause {
    pub range: Range<usize>,
    /// It is nothing but values.
    pub is_operands: bool,
}

pub struct Rest {
    /// Those of the whole operation, and not of one of its arguments.
    pub dictionaries: Vec<Dictionary>,
    /// Those of all dictionaries, which refer to them by index.
    pub entries: Vec<OldEntry>,
    pub clauses: Vec<Clause>,
    /// From the first thing that the pattern mentions through the last, with the brackets around them.
    pub span: Range<usize>,
    /// The span has types in it, as in `ins(%a : f32)`.
    pub has_inner_types: bool,
    /// One of its clauses may be a region.
    pub has_doubtful_braces: bool,
    /// The bytes of its last types, with the `:`.
    pub types: Option<Range<usize>>,
    pub location: Option<Range<usize>>,
}

impl Rest {
    pub fn of<'m>(viewer: &Viewer<'m>, shape: &Shape, found: &Match<'m>) -> Self {
        let op = found.operation();
        let tokens = viewer.header_tokens(op);
        let mut header = Header::of(&tokens, false);
        header.dictionaries.retain(|it| !it.is_nested);
        // Only its dialect knows whether `{ d.add }` is a dictionary or a region.
        let may_be_region = |braces: &mut Dictionary| {
            let [only] = &header.entries[braces.entries.clone()] else {
                return false;
            };
            let is_attribute = || op.is_understood() && op.attribute(&lossy(&only.key)).is_some();
            let is_mentioned = shape.entries.iter().any(|it| it.0 == only.key);
            only.value.is_empty() && only.key.contains(&b'.') && !is_mentioned && !is_attribute()
        };
        let has_doubtful_braces = header.dictionaries.extract_if(.., may_be_region).count() > 0;

        let mut keys: FxHashSet<&[u8]> = shape.entries.iter().map(|it| &*it.0).collect();
        let mut mentioned = Vec::new();
        for (_, origin) in &found.mentions {
            match origin {
                Origin::Text(range) => mentioned.push(range.clone()),
                Origin::Entry(key) => _ = keys.insert(key),
                Origin::Format => {}
            }
        }
        mentioned.sort_by_key(|range| range.start);
        let span = span_of(&tokens, &mentioned, shape, op.name_range().end);

        let mut accounted = mentioned;
        for attribute in op.attributes() {
            if (attribute.name()).is_some_and(|name| keys.contains(name.as_bytes())) {
                accounted.push(attribute.range());
            }
        }
        accounted.extend(header.dictionaries.iter().map(|it| it.range.clone()));
        accounted.extend(header.type_lists.iter().cloned());
        accounted.push(extent(header.location));
        // In `: i32 { … } -> i32` the types are two lists, and neither can be written anew.
        let is_parted =
            |types: &mut Range<usize>| op.regions().any(|it| types.contains(&it.range().start));
        let has_parted_types = header.types_range.take_if(is_parted).is_some();
        let entries = header.entries.iter().map(|entry| OldEntry {
            key: entry.key.clone(),
            range: entry.range.clone(),
            value: extent(entry.value),
            is_property: entry.is_property,
            is_mentioned: keys.contains(&*entry.key),
        });
        Self {
            entries: entries.collect(),
            clauses: clauses_of(&tokens, &merged(accounted)),
            has_inner_types: has_parted_types
                || header.type_lists.iter().any(|it| span.contains(&it.start)),
            has_doubtful_braces,
            span,
            types: header.types_range,
            location: (!header.location.is_empty()).then(|| extent(header.location)),
            dictionaries: header.dictionaries,
        }
    }

    /// The entries of the whole operation, with their indices.
    pub fn own_entries(&self) -> impl Iterator<Item = (usize, &OldEntry)> {
        let indices = self.dictionaries.iter().flat_map(|it| it.entries.clone());
        indices.map(|index| (index, &self.entries[index]))
    }

    /// The first thing in the span that the pattern does not mention.
    pub fn inside_span(&self) -> Option<Range<usize>> {
        let clauses = self.clauses.iter().map(|it| &it.range);
        let mut all = clauses.chain(self.dictionaries.iter().map(|it| &it.range));
        // The keyword of `ins(…)` cannot stay without its brackets.
        let is_inside = |range: &&Range<usize>| {
            self.span.contains(&range.start) || range.end == self.span.start
        };
        all.find(is_inside).cloned()
    }
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

fn clauses_of(tokens: &[Token<'_>], accounted: &[Range<usize>]) -> Vec<Clause> {
    let (mut clauses, mut is_open) = (Vec::<Clause>::new(), false);
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1);
        let leads_dictionary = token.is("attributes") && next.is_some_and(|it| it.is("{"));
        if covers(accounted, token.start) || leads_dictionary {
            is_open = false;
            continue;
        }
        let is_punctuation = matches!(token.kind, TokenKind::Open | TokenKind::Close)
            || matches!(token.text, b"," | b"=" | b":" | b"->");
        if is_punctuation {
            continue;
        }
        let is_operand =
            token.kind == TokenKind::Value || matches!(token.text, [b'#', b'0'..=b'9', ..]);
        match clauses.last_mut() {
            Some(clause) if is_open => {
                clause.range.end = token.end();
                clause.is_operands &= is_operand;
            }
            _ => clauses.push(Clause {
                range: token.range(),
                is_operands: is_operand,
            }),
        }
        is_open = true;
    }
    clauses
}

/// If nothing is `mentioned`, the span is empty and stands at `name_end`.
fn span_of(
    tokens: &[Token<'_>],
    mentioned: &[Range<usize>],
    shape: &Shape,
    name_end: usize,
) -> Range<usize> {
    let (mut span, mut group_start, mut depth) = (None::<Range<usize>>, 0, 0_usize);
    let mut is_group_mentioned = false;
    for (at, token) in tokens.iter().enumerate() {
        if depth == 0 {
            (group_start, is_group_mentioned) = (token.start, false);
        }
        // An empty list is mentioned by its brackets alone.
        let is_empty_list = token.is("(")
            && tokens.get(at + 1).is_some_and(|next| next.is(")"))
            && shape.wording.skeleton.contains('(')
            && span
                .as_ref()
                .map_or(at == 0, |it| it.end == tokens[at - 1].end());
        is_group_mentioned |= is_empty_list || covers(mentioned, token.start);
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && is_group_mentioned {
            span.get_or_insert(group_start..0).end = token.end();
        }
    }
    span.unwrap_or(name_end..name_end)
}
