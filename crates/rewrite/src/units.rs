//! A file as a list of lines that names, aliases, locations and spacing do not change.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter_mlir::ir::{Id, Ids, Ir, NameId, Op, Role};
use tree_sitter_mlir::lexer::{TokenKind, is_word_byte, unquote};
use tree_sitter_mlir::{Document, NameKind};

use crate::abridge::abridged;
use crate::canonical::{Speller, digest, with_splats};
use crate::metadata;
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

const NOWHERE: Target = Target {
    unit: u32::MAX,
    ordinal: 0,
};

/// An operation that a pass may run on: the outermost one, one with a symbol and a region, a module, or
/// one that stands by itself in a module.
#[derive(Clone, Debug)]
pub struct Scope {
    /// With its `@`. A module may have none.
    pub symbol: String,
    /// The operation's full name.
    pub name: String,
    pub units: Range<usize>,
    /// Its bytes in the file.
    pub range: Range<usize>,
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

/// What starts at a place where one unit ends.
enum Start {
    Operation(Id<Op>),
    Alias,
    Other,
}

impl Listing {
    /// Adds a module that stands at `offset` in its file.
    pub fn add(&mut self, document: &Document, offset: usize) {
        let ir = document.ir();
        self.operations += ir.ops.len();
        self.has_aliases |= !ir.aliases.is_empty();
        let mut starts = vec![(0, 0, Start::Other)];
        for alias in &ir.aliases {
            starts.push((alias.name.range().start, 0, Start::Alias));
            starts.push((alias.value.range().end, 0, Start::Other));
        }
        for block in metadata::blocks(document) {
            starts.push((block.start, 0, Start::Other));
        }
        let (mut around, mut scopes) = (Vec::<Id<Op>>::new(), Vec::new());
        for op in Ids::all_of(&ir.ops).iter() {
            let span = ir.ops[op].span;
            while around
                .pop_if(|it| ir.ops[*it].span.end <= span.start)
                .is_some()
            {}
            let depth = around.len() as u32;
            starts.push((span.range().start, depth, Start::Operation(op)));
            for region in ir.regions_of(op) {
                for label in ir.blocks_of(region).filter_map(|it| ir.blocks[it].label) {
                    starts.push((label.range().start, depth, Start::Other));
                }
                starts.push((ir.regions[region].span.range().end - 1, depth, Start::Other));
            }
            if depth > 0 && ir.regions_of(op).next().is_none() {
                continue;
            }
            let symbol = symbol_of(document, op);
            if symbol.is_some()
                || around
                    .last()
                    .is_none_or(|&it| stands_alone(document, op, it))
            {
                let name = document.operation_name(op).into_owned();
                scopes.push((symbol.unwrap_or_default(), name, span.range()));
            }
            around.push(op);
        }
        starts.sort_by_key(|(at, ..)| *at);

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
            range: offset + range.start..offset + range.end,
        });
        let scopes: Vec<_> = scopes.collect();
        self.scopes.extend(scopes);
    }

    pub(crate) fn targets(&self, unit: usize) -> &[Target] {
        let uses = &self.units[unit].uses;
        &self.targets[uses.start as usize..uses.end as usize]
    }

    /// A unit of `text`, which is the file, on one line, without comments and with large constants [`abridged`].
    ///
    /// # Panics
    ///
    /// If there is no such unit, or `text` is too short to have it.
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
        abridged(&line).into_owned()
    }
}

const MAX_SHOWN_DEPTH: usize = 40;

/// The names that an operation has outside its regions.
fn own_names(document: &Document, op: Id<Op>) -> impl Iterator<Item = NameId> {
    let ir = document.ir();
    let Range { mut start, end } = ir.ops[op].span.range();
    let regions = ir.regions_of(op).map(|it| ir.regions[it].span.range());
    regions.chain(Some(end..end)).flat_map(move |region| {
        let before = std::mem::replace(&mut start, region.end)..region.start;
        document.name_table().starting_in(before).iter()
    })
}

/// Whether it is a module, or stands in one and has neither operands nor results.
fn stands_alone(document: &Document, op: Id<Op>, parent: Id<Op>) -> bool {
    let (ir, names) = (document.ir(), document.name_table());
    let is_module = |op| document.operation_name(op).ends_with("module");
    let is_result_or_operand = |name: NameId| {
        ir.mentions[name].role == Role::Result
            || (names[name].kind == NameKind::Value && !names.is_definition(name))
    };
    (is_module(op) || is_module(parent)) && !own_names(document, op).any(is_result_or_operand)
}

/// The symbol among the first words after its name, or in its `sym_name`.
fn symbol_of(document: &Document, op: Id<Op>) -> Option<String> {
    let (ir, source) = (document.ir(), document.source());
    let rest = ir.ops[op].name.range().end..ir.ops[op].span.range().end;
    let mut words = tokens::code(source, rest);
    let first = words.find(|token| !matches!(token.kind, TokenKind::Word | TokenKind::String))?;
    let name = if first.kind == TokenKind::Symbol {
        &first.text[1..]
    } else {
        let mut own = own_names(document, op).map(|name| ir.mentions[name]);
        &source[own.find(|it| it.role == Role::SymbolString)?.span.range()]
    };
    Some(format!("@{}", lossy(&unquote(name))))
}

struct Reader<'a> {
    document: &'a Document,
    ir: &'a Ir,
    source: &'a [u8],
    offset: usize,
    speller: Speller<'a>,
    /// The last name that was read. The next one is most often right after it.
    last_name: NameId,
    /// What each name defines.
    defined: Vec<Target>,
    /// A name that nothing defines counts as defined where a function first has it.
    undefined: FxHashMap<&'a [u8], NameId>,
    /// For each use, its definition and its `#1`.
    uses: Vec<(NameId, u64)>,
    tokens: Vec<Token<'a>>,
    text: Vec<u8>,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document, offset: usize) -> Self {
        Self {
            document,
            ir: document.ir(),
            source: document.source(),
            offset,
            speller: Speller::of(document, document.name_table()),
            last_name: Id::new(0),
            defined: vec![NOWHERE; document.ir().mentions.len()],
            undefined: FxHashMap::default(),
            uses: Vec::new(),
            tokens: Vec::new(),
            text: Vec::new(),
        }
    }

    fn definition_of(&mut self, token: Token<'a>) -> Option<NameId> {
        self.last_name = self
            .ir
            .mention_starting_at(token.start as u32, self.last_name)?;
        let name = self.last_name;
        let definition = self.document.name_table()[name].definition;
        Some(definition.unwrap_or_else(|| *self.undefined.entry(token.text).or_insert(name)))
    }

    fn read(
        &mut self,
        mut range: Range<usize>,
        depth: u32,
        operation: Option<Id<Op>>,
        listing: &mut Listing,
    ) {
        if range.start == 0 && self.source.starts_with("\u{feff}".as_bytes()) {
            range.start = range.end.min(3);
        }
        let mut all = std::mem::take(&mut self.tokens);
        all.clear();
        all.extend(tokens::compact(self.source, range));
        if all.is_empty() {
            return;
        }
        let name = operation.map(|op| {
            (
                self.ir.ops[op].name.range().start,
                self.document.operation_name(op),
            )
        });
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
            self.speller.write(&all[written..at], &mut self.text);
            at = location_end.unwrap_or(at + 1);
            let number = |at: usize, mark: &[u8]| -> Option<u64> {
                str::from_utf8(all.get(at)?.text.strip_prefix(mark)?)
                    .ok()?
                    .parse()
                    .ok()
            };
            match definition {
                Some(name) if name == self.last_name => {
                    self.defined[name] = Target {
                        unit,
                        ordinal: count,
                    };
                    let mut size = 1;
                    if !is_result {
                        self.text.push(b'=');
                    } else if all.get(at).is_some_and(|it| it.is(":")) {
                        size = number(at + 1, b"").unwrap_or(1);
                    }
                    count = count.saturating_add(size);
                }
                Some(name) => {
                    let index = number(at, b"#");
                    at += usize::from(index.is_some());
                    self.uses.push((name, index.unwrap_or(0)));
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
        self.speller.write(&all[written..], &mut self.text);
        let extent = tokens::extent(&all);
        let shape_of = |text: &[u8]| digest(&(text, count));
        let (strict, loose) = (with_splats(&self.text), without_dialect_names(&self.text));
        let shape = shape_of(&strict);
        listing.units.push(Unit {
            range: self.offset + extent.start..self.offset + extent.end,
            depth,
            shape,
            loose_shape: if loose == strict {
                shape
            } else {
                shape_of(&loose)
            },
            head: name.map_or_else(|| digest(&all[0].text[0]), |(_, name)| digest(&name)),
            uses: first_use as u32..(listing.targets.len() + self.uses.len()) as u32,
        });
        self.tokens = all;
    }

    fn link(self, listing: &mut Listing) {
        for (name, index) in self.uses {
            let Target { unit, ordinal } = self.defined[name];
            let ordinal = ordinal.saturating_add(index);
            listing.targets.push(Target { unit, ordinal });
        }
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
