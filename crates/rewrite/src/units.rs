//! A file as a list of lines that names, aliases, locations and spacing do not change.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter_mlir::lexer::{TokenKind, is_word_byte, unquote};
use tree_sitter_mlir::{Document, Name, NameKind, Operation, TypedNode};

use crate::canonical::{Aliases, digest, with_splats};
use crate::text::lossy;
use crate::tokens::{self, Token, group_end};

/// What MLIR would print on one line: an operation up to its first region, a block's label, or what
/// follows a region.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Its bytes in the file.
    pub range: Range<usize>,
    /// How many regions are around it.
    pub depth: u32,
    /// A digest of all but the names of values and blocks.
    pub(crate) shape: u64,
    /// As `shape`, but without the names of dialects' types and attributes that have a body.
    pub(crate) loose_shape: u64,
    /// A digest of its first word.
    pub(crate) head: u64,
    uses: Range<u32>,
}

/// What a name refers to: a unit, and which of the things that it defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub unit: u32,
    pub ordinal: u64,
}

/// An operation that a pass may run on: the outermost one, one with a symbol and a region, a module, or
/// one that stands by itself in a module.
#[derive(Clone, Debug)]
pub struct Scope {
    /// With its `@`. A module may have none.
    pub symbol: String,
    /// The operation's full name.
    pub name: String,
    pub units: Range<usize>,
}

/// The units of some modules.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// In source order.
    pub units: Vec<Unit>,
    /// How many operations there are.
    pub operations: usize,
    pub(crate) has_aliases: bool,
    targets: Vec<Target>,
    /// Each before those inside it.
    pub(crate) scopes: Vec<Scope>,
}

enum Start<'a> {
    Operation(Operation<'a>),
    Alias,
    Other,
}

impl Listing {
    /// Adds a module that stands at `offset` in its file.
    pub fn add(&mut self, document: &Document, offset: usize) {
        let mut starts = Vec::new();
        let root = document.tree().root_node();
        for node in root.children(&mut root.walk()) {
            if node.kind().ends_with("alias_definition") {
                self.has_aliases = true;
                starts.extend([
                    (node.start_byte(), 0, Start::Alias),
                    (node.end_byte(), 0, Start::Other),
                ]);
            } else if node.kind() == "file_metadata" {
                starts.push((node.start_byte(), 0, Start::Other));
            }
        }
        let (mut around, mut scopes) = (Vec::<Operation<'_>>::new(), Vec::new());
        for operation in document.operations() {
            let range = operation.range();
            while around.pop_if(|it| it.range().end <= range.start).is_some() {}
            let parent = around.last().copied();
            let depth = around.len() as u32;
            starts.push((range.start, depth, Start::Operation(operation)));
            self.operations += 1;
            let mut has_region = false;
            if memchr::memchr(b'{', operation.bytes()).is_some() {
                for region in operation.regions() {
                    has_region = true;
                    let labels = region.blocks().filter_map(|block| block.label());
                    starts.extend(labels.map(|label| (label.range().start, depth, Start::Other)));
                    starts.push((region.range().end - 1, depth, Start::Other));
                }
                around.push(operation);
            }
            let symbol = (has_region || depth == 0)
                .then(|| symbol_of(operation))
                .flatten();
            if symbol.is_some() || depth == 0 || (has_region && stands_alone(operation, parent)) {
                let name = operation.name().into_owned();
                scopes.push((symbol.unwrap_or_default(), name, range));
            }
        }
        starts.sort_by_key(|(at, ..)| *at);
        starts.insert(0, (0, 0, Start::Other));

        let mut reader = Reader::new(document, offset);
        let ends = starts
            .iter()
            .skip(1)
            .map(|(at, ..)| *at)
            .chain([document.source().len()]);
        for ((start, depth, kind), end) in starts.iter().zip(ends) {
            match kind {
                Start::Alias => {}
                Start::Operation(operation) => {
                    reader.read(*start..end, *depth, Some(*operation), self)
                }
                Start::Other => reader.read(*start..end, *depth, None, self),
            }
        }
        reader.link(self);
        let unit_at = |at: usize| {
            self.units
                .partition_point(|unit| unit.range.start < offset + at)
        };
        let scopes = scopes.into_iter().map(|(symbol, name, range)| Scope {
            symbol,
            name,
            units: unit_at(range.start)..unit_at(range.end),
        });
        let scopes: Vec<_> = scopes.collect();
        self.scopes.extend(scopes);
    }

    pub(crate) fn targets(&self, unit: usize) -> &[Target] {
        let uses = &self.units[unit].uses;
        &self.targets[uses.start as usize..uses.end as usize]
    }

    /// A unit of `text`, which is the file, on one line and without comments.
    pub fn line(&self, unit: usize, text: &[u8]) -> Vec<u8> {
        let Unit { range, depth, .. } = &self.units[unit];
        let (mut line, mut end) = (
            b"  ".repeat((*depth as usize).min(MAX_SHOWN_DEPTH)),
            range.start,
        );
        for token in tokens::code(text, range.clone()) {
            line.extend((token.start > end).then_some(b' '));
            line.extend_from_slice(token.text);
            end = token.end();
        }
        line.push(b'\n');
        line
    }
}

const MAX_SHOWN_DEPTH: usize = 40;

/// Whether it is a module, or stands in one and has neither operands nor results.
fn stands_alone(operation: Operation<'_>, parent: Option<Operation<'_>>) -> bool {
    let is_module = |operation: Operation<'_>| operation.name().ends_with("module");
    (is_module(operation) || parent.is_some_and(is_module))
        && operation.results().next().is_none()
        && operation.operands().next().is_none()
}

/// The symbol among the first words after its name, or in its `sym_name`.
fn symbol_of(operation: Operation<'_>) -> Option<String> {
    let rest = operation.name_node()?.range().end..operation.range().end;
    let mut words = tokens::code(operation.document().source(), rest);
    let first = words.find(|token| !matches!(token.kind, TokenKind::Word | TokenKind::String))?;
    let name = match first.kind {
        TokenKind::Symbol => &first.text[1..],
        _ => operation.attribute("sym_name")?.value()?.bytes(),
    };
    Some(format!("@{}", lossy(&unquote(name))))
}

struct Reader<'a> {
    source: &'a [u8],
    offset: usize,
    aliases: Aliases<'a>,
    names: std::iter::Peekable<Box<dyn Iterator<Item = Name<'a>> + 'a>>,
    /// By the offset of each definition.
    defined: FxHashMap<usize, Target>,
    /// A name that nothing defines counts as defined where a function first has it.
    undefined: FxHashMap<&'a [u8], usize>,
    /// For each use, the offset of its definition, and its `#1`.
    uses: Vec<(usize, u64)>,
    tokens: Vec<Token<'a>>,
    text: Vec<u8>,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document, offset: usize) -> Self {
        let names = document
            .names()
            .filter(|name| matches!(name.kind(), NameKind::Value | NameKind::Block));
        Self {
            source: document.source(),
            offset,
            aliases: Aliases::of(document),
            names: (Box::new(names) as Box<dyn Iterator<Item = _>>).peekable(),
            defined: FxHashMap::default(),
            undefined: FxHashMap::default(),
            uses: Vec::new(),
            tokens: Vec::new(),
            text: Vec::new(),
        }
    }

    fn definition_of(&mut self, token: Token<'a>) -> Option<usize> {
        while self
            .names
            .next_if(|name| name.range().start < token.start)
            .is_some()
        {}
        let name = self
            .names
            .next_if(|name| name.range().start == token.start)?;
        Some(match name.definition() {
            Some(definition) => definition.range().start,
            None => *self.undefined.entry(token.text).or_insert(token.start),
        })
    }

    fn read(
        &mut self,
        range: Range<usize>,
        depth: u32,
        operation: Option<Operation<'a>>,
        listing: &mut Listing,
    ) {
        let has_mark = range.start == 0 && self.source.starts_with("\u{feff}".as_bytes());
        let range = if has_mark {
            range.end.min(3)..range.end
        } else {
            range
        };
        let mut all = std::mem::take(&mut self.tokens);
        all.clear();
        all.extend(tokens::compact(self.source, range));
        if all.is_empty() {
            return;
        }
        let name = operation.and_then(|it| Some((it.name_node()?.range().start, it.name())));
        if all.last().is_some_and(|last| last.is("{"))
            && all.iter().any(|it| it.kind == TokenKind::Symbol)
        {
            self.undefined.clear();
        }
        let (first_use, unit) = (
            listing.targets.len() + self.uses.len(),
            listing.units.len() as u32,
        );
        let (mut at, mut written, mut count) = (0, 0, 0);
        self.text.clear();
        while let Some(&token) = all.get(at) {
            let is_result = name.as_ref().is_some_and(|(start, _)| token.start < *start);
            let is_name = name.as_ref().filter(|(start, _)| token.start == *start);
            let definition = matches!(token.kind, TokenKind::Value | TokenKind::Successor)
                .then(|| self.definition_of(token))
                .flatten();
            let location_end = is_location(&all, at)
                .then(|| group_end(&all, at + 1))
                .flatten();
            if !is_result && is_name.is_none() && definition.is_none() && location_end.is_none() {
                at += 1;
                continue;
            }
            self.aliases.write(&all[written..at], &mut self.text);
            at = location_end.unwrap_or(at + 1);
            let number = |at: usize, mark: &[u8]| -> Option<u64> {
                str::from_utf8(all.get(at)?.text.strip_prefix(mark)?)
                    .ok()?
                    .parse()
                    .ok()
            };
            match definition {
                Some(start) if start == token.start => {
                    self.defined.insert(
                        start,
                        Target {
                            unit,
                            ordinal: count,
                        },
                    );
                    count = count.saturating_add(
                        number(at + 1, b"")
                            .filter(|_| is_result && all[at].is(":"))
                            .unwrap_or(1),
                    );
                    self.text.extend((!is_result).then_some(b'='));
                }
                Some(start) => {
                    let index = number(at, b"#");
                    at += usize::from(index.is_some());
                    self.uses.push((start, index.unwrap_or(0)));
                    self.text.push(token.text[0]);
                }
                None => self.text.extend(
                    is_name
                        .iter()
                        .flat_map(|(_, name)| name.bytes().chain([b' '])),
                ),
            }
            written = at;
        }
        self.aliases.write(&all[written..], &mut self.text);
        let extent = tokens::extent(&all);
        listing.units.push(Unit {
            range: self.offset + extent.start..self.offset + extent.end,
            depth,
            shape: digest(&(with_splats(&self.text), count)),
            loose_shape: digest(&(without_dialect_names(&self.text), count)),
            head: name.map_or_else(|| digest(&all[0].text[0]), |(_, name)| digest(&name)),
            uses: first_use as u32..(listing.targets.len() + self.uses.len()) as u32,
        });
        self.tokens = all;
    }

    fn link(self, listing: &mut Listing) {
        let nowhere = Target {
            unit: u32::MAX,
            ordinal: 0,
        };
        listing
            .targets
            .extend(self.uses.iter().map(|(start, index)| {
                let first = self.defined.get(start).unwrap_or(&nowhere);
                Target {
                    unit: first.unit,
                    ordinal: first.ordinal.saturating_add(*index),
                }
            }));
    }
}

/// A format may print `<1>` for `#t.size<1>`, unless it prints an alias of that.
fn without_dialect_names(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut kept, mut from) = (Vec::new(), 0);
    for sigil in memchr::memchr2_iter(b'#', b'!', text) {
        let name = text[sigil + 1..].iter().take_while(|it| is_word_byte(**it));
        let end = sigil + 1 + name.count();
        if text.get(end) == Some(&b'<') {
            kept.extend(text[from..sigil].trim_ascii_end());
            from = end;
        }
    }
    if from == 0 {
        return text.into();
    }
    kept.extend(&text[from..]);
    kept.into()
}

/// Whether a `loc(…)` starts here that is not an attribute's value.
fn is_location(tokens: &[Token<'_>], at: usize) -> bool {
    tokens[at].is("loc")
        && tokens.get(at + 1).is_some_and(|next| next.is("("))
        && at > 0
        && !matches!(tokens[at - 1].text, b"=" | b"[" | b"," | b"<" | b"(")
}
