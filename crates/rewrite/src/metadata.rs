//! The `{-# … #-}` in which a file keeps its resources. The IR has no rows for it.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tree_sitter_mlir::Document;
use tree_sitter_mlir::lexer::{TokenKind, unquote};

use crate::text::line_ending;
use crate::tokens::{self, Token, extent};

const OPENER: &[u8] = b"{-#";
const CLOSER: &[u8] = b"#-}";

/// Each from its opener up to its closer. They stand between the statements of the top level.
pub fn blocks(document: &Document) -> Vec<Range<usize>> {
    let (ir, source) = (document.ir(), document.source());
    let outermost = ir.ops.iter().filter(|op| op.block.is_none());
    let mut statements = Vec::from_iter(outermost.map(|op| op.span.range()));
    let aliases = ir.aliases.iter();
    statements.extend(aliases.map(|it| it.name.range().start..it.value.range().end));
    statements.push(source.len()..source.len());
    statements.sort_by_key(|statement| statement.start);

    let (mut blocks, mut reached) = (Vec::new(), 0);
    for statement in statements {
        let mut start = None;
        for token in tokens::code(source, reached..statement.start) {
            if source[token.start..].starts_with(OPENER) {
                start = Some(token.start);
            } else if source[token.start..].starts_with(CLOSER) {
                blocks.extend(start.take().map(|start| start..token.start));
            }
        }
        reached = reached.max(statement.end);
    }
    blocks
}

/// The entries in the braces of a `key: {…}`.
fn entries_in<'t, 'a>(entry: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    match entry {
        [_key, _colon, open, inside @ .., _close] if open.is("{") => tokens::split(inside, ","),
        _ => Vec::new(),
    }
}

/// One entry of a file's `{-# … #-}`, such as a blob of weights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// Its key, without quotes.
    pub name: Vec<u8>,
    /// The bytes of its value.
    pub value: Range<usize>,
    /// It stands in `external_resources`, where no attribute can name it.
    pub is_external: bool,
}

impl Resource {
    fn of(section: &[Token<'_>], entry: &[Token<'_>]) -> Self {
        Self {
            name: unquote(entry[0].text).into_owned(),
            value: extent(&entry[entry.len() - 1..]),
            is_external: !section[0].is("dialect_resources"),
        }
    }
}

fn tokens_in<'a>(source: &'a [u8], block: &Range<usize>) -> Vec<Token<'a>> {
    Vec::from_iter(tokens::code(source, block.start + OPENER.len()..block.end))
}

/// The resources of a document, in source order.
pub fn resources(document: &Document) -> Vec<Resource> {
    let mut all = Vec::new();
    for block in blocks(document) {
        for section in tokens::split(&tokens_in(document.source(), &block), ",") {
            let entries = entries_in(section).into_iter().flat_map(entries_in);
            all.extend(entries.map(|entry| Resource::of(section, entry)));
        }
    }
    all
}

/// What to cut out of a list, given what to cut out of each item. `None` stands for the whole.
fn cuts_in_items(
    items: &[&[Token<'_>]],
    cuts_in_item: impl Fn(&[Token<'_>]) -> Option<Vec<Range<usize>>>,
) -> Option<Vec<Range<usize>>> {
    let inner = Vec::from_iter(items.iter().map(|item| cuts_in_item(item)));
    if inner.iter().all(Option::is_none) {
        return None;
    }
    let extents = Vec::from_iter(items.iter().map(|item| extent(item)));
    let mut cuts = tokens::cuts_in_list(&extents, |index| inner[index].is_none());
    cuts.extend(inner.into_iter().flatten().flatten());
    Some(cuts)
}

/// What to cut out of a document, so that the resources that `is_gone` names go, and with them each
/// group that is then empty.
pub fn cuts_for_resources(
    document: &Document,
    is_gone: impl Fn(&Resource) -> bool,
) -> Vec<Range<usize>> {
    let in_section = |section: &[Token<'_>]| {
        let in_entry =
            |entry: &[Token<'_>]| (!is_gone(&Resource::of(section, entry))).then(Vec::new);
        cuts_in_items(&entries_in(section), |group| {
            cuts_in_items(&entries_in(group), in_entry)
        })
    };
    let mut cuts = Vec::new();
    for block in blocks(document) {
        let inside = tokens_in(document.source(), &block);
        match cuts_in_items(&tokens::split(&inside, ","), in_section) {
            Some(parts) => cuts.extend(parts),
            None => cuts.push(block.start..block.end + CLOSER.len()),
        }
    }
    cuts
}

/// A block with those of the document's `dialect_resources` that `kept` names, if there are any.
pub fn resources_for(kept: &[u8], document: &Document) -> Vec<u8> {
    let (source, blocks) = (document.source(), blocks(document));
    if blocks.is_empty() {
        return Vec::new();
    }
    let words = tokens::code(kept, 0..kept.len())
        .filter(|it| matches!(it.kind, TokenKind::Word | TokenKind::String));
    let words: FxHashSet<_> = words.map(|token| unquote(token.text)).collect();
    let ending = line_ending(source).as_bytes();
    let separator = [b",", ending].concat();

    let mut groups = Vec::new();
    for block in blocks {
        let inside = tokens_in(source, &block);
        let mut sections = tokens::split(&inside, ",");
        sections.retain(|section| section[0].is("dialect_resources"));
        for dialect in sections.into_iter().flat_map(entries_in) {
            let mut lines = Vec::new();
            for blob in entries_in(dialect) {
                if words.contains(&unquote(blob[0].text)) {
                    lines.push([b"      ", &source[extent(blob)]].concat());
                }
            }
            if !lines.is_empty() {
                let head = [b"    ", dialect[0].text, b": {"].concat();
                groups.push([&head, &lines.join(&*separator), &b"    }"[..]].join(ending));
            }
        }
    }
    if groups.is_empty() {
        return Vec::new();
    }
    let groups = groups.join(&*separator);
    [
        OPENER,
        b"  dialect_resources: {",
        &groups,
        b"  }",
        CLOSER,
        b"",
    ]
    .join(ending)
}
