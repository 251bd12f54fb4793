//! All of one operation but the insides of its regions.

use std::borrow::Cow;
use std::ops::Range;

use mlir_dialects::internal::{Form, Reading, Snippet, Spelling, Target, Traits, Types};
use mlir_dialects::{Arity, Definition};
use tree_sitter_mlir::internal::{Answer, DefinedSymbol, unquote};
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Operation, TypedNode};

use super::collect::Collector;
use crate::data::{Id, OpData, OpKind, Owner, RegionData, Span, SuccessorData, UseData, ValueData};
use crate::eval::evaluate;
use crate::notes::{Note, Written};
use crate::types::Ty;

impl<'s> Collector<'_, 's> {
    pub fn add_operation(&mut self, operation: Operation<'_>, block: Option<Id>) -> Id {
        let (id, first_value) = (self.data.ops.len() as Id, self.data.values.len());
        let name = self.add_results(operation, id);
        let results = Span::from(first_value..self.data.values.len());
        let is_generic = matches!(operation, Operation::GenericOperation(_));
        let written = unquote(&self.document.source()[name.clone()]);
        let written = String::from_utf8_lossy(&written);
        let is_bare = !is_generic && !written.contains('.');
        let full_name = match is_bare {
            true => self.defaults.complete(operation.range().start, &written),
            false => Cow::Borrowed(&*written),
        };
        let (kind, definition) = self.kind(&full_name);
        self.reading.read(operation, name.end, definition);
        if !self.reading.regions.is_empty() || operation.raw().has_error() {
            let stated = definition.and_then(|it| it.details.default_dialect.as_deref());
            self.defaults.enter(operation.range(), &full_name, stated);
        }

        let form = self.reading.form;
        let has_certain_name = !is_bare || self.is_certain(&full_name, block, results.len() > 0);
        let is_trusted = has_certain_name
            && definition.is_some_and(|it| {
                !it.details.is_guessed && (!it.details.is_approximate || form == Form::Format)
            });
        let misfit = definition.and_then(|it| {
            (self.store.dialects).misfit(operation, it, &self.reading, || results.len())
        });
        let is_at_fault = misfit.is_some();
        if let Some(fault) = misfit.filter(|_| has_certain_name) {
            self.data.parser_faults.add(is_trusted, fault);
        }

        let parent = block.map(|block| self.data.region(self.data.block(block).region).op);
        let mut op = OpData {
            kind,
            span: operation.range().into(),
            name: name.into(),
            form,
            is_generic,
            has_certain_name,
            is_trusted: is_trusted && !is_at_fault,
            has_all_attributes: false,
            symbol: definition.map_or(DefinedSymbol::Unknown, |it| {
                symbol(it, &self.reading, self.document.source())
            }),
            block,
            depth: parent.map_or(0, |parent| self.data.op(parent).depth + 1),
            table: parent.and_then(|parent| {
                let may_be =
                    !self.data.op(parent).is_trusted || self.data.has(parent, Traits::SYMBOL_TABLE);
                if may_be {
                    Some(parent)
                } else {
                    self.data.op(parent).table
                }
            }),
            results,
            bindings: Span::default(),
            uses: Span::default(),
            successors: Span::default(),
            attributes: Span::default(),
            regions: Default::default(),
        };
        self.add_items(id, &mut op);
        self.add_attributes(&mut op, definition);
        self.add_notes(definition);
        (self.data.parser_faults).take(is_trusted || is_generic, &mut self.store.faults);
        self.data.ops.push(op);
        match block {
            Some(block) => self.data.blocks[block as usize].ops.push(id),
            None => self.data.top_level.push(id),
        }
        id
    }

    /// Gives the place of the operation's name.
    fn add_results(&mut self, operation: Operation<'_>, op: Id) -> Range<usize> {
        let (range, source) = (operation.range(), self.document.source());
        let mut add = |span: Range<usize>, count: usize| {
            let count = count.clamp(1, self.spare_values.max(1));
            self.spare_values = self.spare_values.saturating_sub(count - 1);
            (self.data.values).extend((0..count as u32).map(|index| ValueData {
                owner: Owner::Result(op),
                span: span.clone().into(),
                index,
                count: count as u32,
                typed: None,
            }));
        };
        // The text is much quicker to ask than the tree.
        let mut tokens = lexer::tokens(&source[..range.end], range.start);
        match (tokens.next()).filter(|_| !operation.raw().has_error()) {
            Some(first) if matches!(first.kind, TokenKind::Word | TokenKind::String) => {
                return first.range;
            }
            Some(first) if first.kind == TokenKind::Value => {
                if let (Some(mark), Some(name)) = (tokens.next(), tokens.next())
                    && source[mark.range.start] == b'='
                    && name.kind != TokenKind::Comment
                {
                    add(first.range, 1);
                    return name.range;
                }
            }
            _ => {}
        }
        for group in operation.results() {
            add(
                group.name().map_or(group.range(), TypedNode::range),
                group.result_count(),
            );
        }
        (operation.name_node()).map_or(range.end..range.end, TypedNode::range)
    }

    fn kind(&mut self, name: &str) -> (Id, Option<&'s Definition>) {
        if let Some(known) = self.kinds.get(name) {
            return *known;
        }
        let dialects = Some(self.store.dialects).filter(|_| !name.starts_with(['!', '#']));
        let made = (
            self.data.kinds.len() as Id,
            dialects.and_then(|it| it.known(name)),
        );
        self.data.kinds.push(OpKind {
            name: name.into(),
            definition: dialects.and_then(|it| it.shared(name)),
        });
        self.kinds.insert(name.into(), made);
        made
    }

    /// A bare word may be a clause of the operation above, and its dialect is inferred.
    fn is_certain(&self, name: &str, block: Option<Id>, has_results: bool) -> bool {
        let data = &self.data;
        let (dialect, mnemonic) = name.split_once('.').unwrap_or(("", name));
        let (siblings, parent) = match block.map(|block| data.block(block)) {
            Some(block) => (&block.ops, Some(data.region(block.region))),
            None => (&data.top_level, None),
        };
        let is_in_region = parent.is_none_or(|region| region.part.is_some());
        let stated = parent.map_or(Some("builtin"), |region| {
            data.definition(region.op)?
                .details
                .default_dialect
                .as_deref()
        });
        let follows_whole = siblings.last().is_none_or(|&last| data.op(last).fits());
        (stated == Some(dialect) || matches!(name, "builtin.module"))
            && is_in_region
            && (follows_whole || has_results || mnemonic == "return")
    }

    fn add_items(&mut self, id: Id, op: &mut OpData) {
        let (reading, data) = (&self.reading, &mut self.data);
        self.notes
            .header
            .extend(reading.values.iter().map(|placed| UseData {
                op: id,
                span: placed.range.clone().into(),
                name: None,
                part: placed.part,
                role: placed.role,
                value: None,
                typed: None,
            }));
        let first = data.successors.len();
        data.successors
            .extend(reading.successors.iter().map(|placed| SuccessorData {
                span: placed.range.clone().into(),
                part: placed.part,
                block: None,
            }));
        op.successors = (first..data.successors.len()).into();
        for placed in &reading.regions {
            op.regions.push(data.regions.len() as Id);
            data.regions.push(RegionData {
                op: id,
                span: placed.range.clone().into(),
                part: placed.part.filter(|_| reading.fits()),
                blocks: Vec::new(),
            });
        }
    }

    fn add_notes(&mut self, definition: Option<&'s Definition>) {
        let first = self.notes.all.len();
        for index in 0..self.reading.types.len() {
            let (place, range) = self.reading.types[index].clone();
            let ty = self.written_type(&place, range.clone(), definition);
            let span = range.into();
            self.notes
                .all
                .push(Note::Written(Written { place, ty, span }));
        }
        let (reading, notes) = (&self.reading, &mut self.notes);
        if let Some(definition) = definition {
            let has_requirements = !definition.details.requirements.is_empty();
            let varies = |slot: &&_| definition.signature().part(**slot).arity() != Arity::Single;
            let entries = reading
                .entries
                .iter()
                .filter(varies)
                .filter(|_| has_requirements);
            notes.all.extend(entries.copied().map(Note::Entry));
            notes
                .all
                .extend(reading.open_parts.iter().copied().map(Note::OpenPart));
            notes
                .all
                .extend(reading.open_types.iter().copied().map(Note::OpenType));
        }
        notes.runs.push((first..notes.all.len()).into());
    }

    /// A format leaves out the name of a type whose class it knows.
    fn written_type(
        &mut self,
        place: &Types<'_>,
        range: Range<usize>,
        definition: Option<&Definition>,
    ) -> Ty {
        let part = match (place, definition) {
            (Types::Next(Target::Part(slot)), Some(definition)) => {
                definition.signature().part(*slot)
            }
            _ => return self.store.ty(range),
        };
        let details = &part.details;
        match (self.document.source()[range.start], &details.prefix) {
            (b'<', Some(name)) => self.store.ty_with_name(name, range),
            (b'!', _) => self.store.ty(range),
            _ if details.spelling == Spelling::Full || part.arity() != Arity::Single => {
                self.store.ty(range)
            }
            (_, Some(_)) => self.store.unknown.clone(),
            // The class may have a parser that makes a type of its own from `i32`.
            (_, None) => {
                let faults = std::mem::take(&mut self.store.faults);
                let ty = self.store.ty(range);
                self.store.faults = faults;
                let holds = |it: &Snippet| {
                    evaluate(it, self.store, None, Some(ty.clone().into())).truth() == Answer::Yes
                };
                match details.predicate.as_deref().is_none_or(holds) {
                    true => ty,
                    false => self.store.unknown.clone(),
                }
            }
        }
    }
}

fn symbol(definition: &Definition, reading: &Reading<'_>, source: &[u8]) -> DefinedSymbol {
    if reading.symbols.is_empty() {
        return DefinedSymbol::Unknown;
    }
    let may_define = |part: &mlir_dialects::Part| {
        matches!(part.name(), Some("sym_name" | "inner_sym"))
            || part.details.spelling == Spelling::SymbolName
    };
    if reading.form != Form::Format {
        let is_plain = !definition.has(Traits::SYMBOL)
            && !definition.details.is_approximate
            && !definition.attributes().iter().any(may_define)
            && definition.regions().is_empty();
        return if is_plain {
            DefinedSymbol::None
        } else {
            DefinedSymbol::Unknown
        };
    }
    let mut found = DefinedSymbol::None;
    // `@a::@b` only refers, whatever its part is called.
    let is_nested = |start: usize| {
        let name = lexer::first_token(&source[start..]).map_or(0, |token| token.1);
        source[start + name..].starts_with(b"::") || source[..start].ends_with(b"::")
    };
    for &(start, slots) in reading.symbols.iter().filter(|it| !is_nested(it.0)) {
        if slots.is_empty() && definition.attributes().iter().any(may_define) {
            found = DefinedSymbol::Unknown;
        }
        for part in slots.iter().map(|slot| definition.signature().part(*slot)) {
            match part.name() {
                Some("sym_name") => return DefinedSymbol::At(start as u32),
                Some("inner_sym") => return DefinedSymbol::InnerAt(start as u32),
                _ if may_define(part) => found = DefinedSymbol::Unknown,
                _ => {}
            }
        }
    }
    found
}
