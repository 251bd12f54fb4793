//! Matches each operation of the IR against its definition.

use mlir_dialects::{Definition, Dialects, Form, Subject, Traits};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::{self, DefaultDialects, Facts, Id, Ids, Ir, OpSyntax, OperationFacts};
use tree_sitter_mlir::lexer::unquote;

use super::defined_symbol::defined_symbol;
use super::regions::add_regions;
use super::values::group_size;
use crate::data::{BlockId, Data, KindId, OpData, OpId, OpKind, SuccessorData};
use crate::readings::{OpReading, Readings};

/// What matching leaves for the later steps. `data` has no values and no uses yet.
pub struct Matched<'d> {
    pub data: Data,
    pub readings: Readings<'d>,
    pub facts: Facts,
    /// For each block of the IR, ours. It has none if a format takes its braces for something else.
    pub blocks: Vec<Option<BlockId>>,
}

type Kind<'d> = (KindId, Option<&'d Definition>);

struct Matcher<'d> {
    document: &'d Document,
    ir: &'d Ir,
    dialects: &'d Dialects,
    matched: Matched<'d>,
    kinds: FxHashMap<Box<[u8]>, Kind<'d>>,
    defaults: DefaultDialects,
}

pub fn match_operations<'d>(document: &'d Document, dialects: &'d Dialects) -> Matched<'d> {
    let ir = document.ir();
    let data = Data {
        ops: Vec::with_capacity(ir.ops.len()),
        ..Data::default()
    };
    let facts = Facts {
        operations: vec![OperationFacts::default(); ir.ops.len()],
        header_roles: vec![None; ir.mentions.len()],
        splits_at_markers: false,
    };
    let mut matcher = Matcher {
        document,
        ir,
        dialects,
        matched: Matched {
            data,
            readings: Readings::new(document),
            facts,
            blocks: vec![None; ir.blocks.len()],
        },
        kinds: FxHashMap::default(),
        defaults: DefaultDialects::default(),
    };
    for id in Ids::all_of(&ir.ops).iter() {
        match ir.ops[id].block.map(|block| matcher.matched.blocks[block]) {
            Some(None) => {}
            block => matcher.add_operation(id, block.flatten()),
        }
    }
    matcher.matched
}

impl<'d> Matcher<'d> {
    fn add_operation(&mut self, syntax: Id<ir::Op>, block: Option<BlockId>) {
        let (row, source) = (&self.ir.ops[syntax], self.document.source());
        let id = Id::next_in(&self.matched.data.ops);
        let groups = self.ir.results_of(syntax).iter();
        let results =
            (groups.map(|name| group_size(self.document, name))).fold(0, usize::saturating_add);
        let is_generic = row.syntax == OpSyntax::Generic;
        let is_bare = row.syntax != OpSyntax::Arith
            && !is_generic
            && !source[row.name.range()].contains(&b'.');
        let (kind, definition) = if is_bare {
            let written = String::from_utf8_lossy(&source[row.name.range()]);
            let name = self.defaults.complete(row.span.start as usize, &written);
            self.kind(name.as_bytes())
        } else {
            self.kind(&source[row.name.range()])
        };
        let Matched {
            data,
            readings,
            facts,
            blocks,
        } = &mut self.matched;
        readings.add(syntax, kind, definition);
        let read = readings.of(id);
        let (name, form) = (&*data.kinds[kind].name, read.reading.form);
        if !read.reading.regions.is_empty() || row.is_broken {
            let stated = definition.and_then(|it| it.details.default_dialect.as_deref());
            self.defaults.enter(row.span.range(), name, stated);
        }

        let has_certain_name = !is_bare || is_certainly_named(data, name, block, results);
        let mut is_trusted = has_certain_name
            && definition.is_some_and(|it| {
                !it.details.is_guessed && (!it.details.is_approximate || form == Form::Format)
            });
        if let Some(definition) = definition {
            let subject = Subject {
                document: self.document,
                id: syntax,
            };
            if let Some(fault) = self
                .dialects
                .misfit(subject, definition, read.reading, results)
            {
                if has_certain_name {
                    data.parser_faults.add(is_trusted, fault);
                }
                is_trusted = false;
            }
            facts.operations[syntax] = OperationFacts {
                is_isolated: definition.has(Traits::ISOLATED).into(),
                is_symbol_table: definition.has(Traits::SYMBOL_TABLE).into(),
                symbol: defined_symbol(definition, read, source),
                is_guessed: !is_trusted,
            };
        }

        if row.syntax != OpSyntax::Arith {
            note_header_roles(facts, self.ir, read);
        }

        let parent = block.map(|block| data.holder(block));
        let op = OpData {
            kind,
            span: row.span,
            name: row.name,
            form,
            is_generic,
            has_certain_name,
            is_trusted,
            has_all_attributes: read.reading.fits(),
            block,
            depth: parent.map_or(0, |parent| data.ops[parent].depth + 1),
            table: parent.and_then(|parent| table_inside(data, parent)),
            results: Ids::default(),
            bindings: Ids::default(),
            uses: Ids::default(),
            successors: add_successors(data, read),
            attributes: Ids::default(),
            regions: add_regions(data, blocks, self.ir, id, read, definition),
        };
        data.ops.push(op);
        match block {
            Some(block) => data.blocks[block].ops.push(id),
            None => data.top_level.push(id),
        }
    }

    /// `written` is a full name, perhaps in quotes.
    fn kind(&mut self, written: &[u8]) -> Kind<'d> {
        if let Some(known) = self.kinds.get(written) {
            return *known;
        }
        let (name, kinds) = (unquote(written), &mut self.matched.data.kinds);
        let name = String::from_utf8_lossy(&name);
        let dialects = (!name.starts_with(['!', '#'])).then_some(self.dialects);
        let made = (Id::next_in(kinds), dialects.and_then(|it| it.known(&name)));
        kinds.push(OpKind {
            definition: dialects.and_then(|it| it.shared(&name)),
            name: name.into(),
        });
        self.kinds.insert(written.into(), made);
        made
    }
}

/// The nearest operation that may be a symbol table, for what stands in `parent`.
fn table_inside(data: &Data, parent: OpId) -> Option<OpId> {
    if !data.ops[parent].is_trusted || data.has(parent, Traits::SYMBOL_TABLE) {
        return Some(parent);
    }
    data.ops[parent].table
}

/// A bare word may be a clause of the operation above, and its dialect is inferred.
fn is_certainly_named(data: &Data, name: &str, block: Option<BlockId>, results: usize) -> bool {
    let (dialect, mnemonic) = name.split_once('.').unwrap_or(("", name));
    let (siblings, parent) = match block.map(|block| &data.blocks[block]) {
        Some(block) => (&block.ops, Some(&data.regions[block.region])),
        None => (&data.top_level, None),
    };
    let is_in_region = parent.is_none_or(|region| region.part.is_some());
    let stated = parent.map_or(Some("builtin"), |region| {
        data.definition(region.op)?
            .details
            .default_dialect
            .as_deref()
    });
    let follows_whole = siblings.last().is_none_or(|&last| data.ops[last].fits());
    (stated == Some(dialect) || name == "builtin.module")
        && is_in_region
        && (follows_whole || results > 0 || mnemonic == "return")
}

fn note_header_roles(facts: &mut Facts, ir: &Ir, read: OpReading<'_, '_>) {
    for (placed, _, name) in read.values(ir) {
        if let Some(name) = name {
            facts.header_roles[name] = placed.role;
        }
    }
}

fn add_successors(data: &mut Data, read: OpReading<'_, '_>) -> Ids<SuccessorData> {
    let first = data.successors.len();
    for placed in &read.reading.successors {
        data.successors.push(SuccessorData {
            span: read.span(&placed.range),
            part: placed.part,
            block: None,
        });
    }
    (first..data.successors.len()).into()
}
