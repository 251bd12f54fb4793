//! One pass over the IR, which feeds every name to the scopes of its kind.

use std::mem;

use super::NameKind;
use super::labels::FlatScope;
use super::symbols::{Claim, ScopeId, Symbol, Symbols};
use super::table::{NameId, NameTable};
use super::values::{HeaderValue, Value, Values};
use crate::facts::{Answer, DefinedSymbol, Facts, HeaderRole, OperationFacts, is_section_marker};
use crate::guess::{self, Spelling};
use crate::ir::{Id, Ids, Ir, Mention, Op, OpSyntax, Role};
use crate::lexer::unquote;

/// An operation that the walk is inside.
struct Frame<'s> {
    syntax: OpSyntax,
    name: &'s str,
    facts: OperationFacts,
    /// It is a `func.func` without a body, whose arguments define nothing.
    is_declaration: bool,
    /// Where its results start in `Section::results`.
    first_result: usize,
    /// Where its values that are not yet settled start in `Section::header`.
    first_header: usize,
    has_operands: bool,
    has_value_scope: bool,
    /// It is a module, or stands in one and only groups what it holds, as `t.circuit "top" {…}` does.
    may_hold_declarations: bool,
    /// With its claim, unless that is left to a guess.
    symbol: Option<(Symbol<'s>, Option<Claim>)>,
    inner_symbols: Option<ScopeId>,
}

impl Frame<'_> {
    fn is_symbol_table(&self) -> bool {
        self.syntax == OpSyntax::Module
            || self.name == "builtin.module"
            || self.facts.is_symbol_table == Answer::Yes
    }
}

/// The scopes between two `// -----` lines.
#[derive(Default)]
struct Section<'s> {
    first_name: usize,
    frames: Vec<Frame<'s>>,
    results: Vec<Value<'s>>,
    header: Vec<HeaderValue<'s>>,
    values: Values<'s>,
    blocks: Vec<FlatScope<'s>>,
    aliases: FlatScope<'s>,
    symbols: Symbols<'s>,
    symbol_scopes: Vec<ScopeId>,
}

/// Where something that the pass is inside ends.
#[derive(Clone, Copy)]
enum End {
    Operation(u32),
    Region(u32),
}

struct Resolver<'s> {
    ir: &'s Ir,
    source: &'s [u8],
    facts: &'s Facts,
    table: NameTable,
    section: Section<'s>,
    ends: Vec<End>,
    next_region: usize,
    /// The offsets of the markers that are still ahead, the nearest last.
    markers: Vec<u32>,
}

impl NameTable {
    /// Resolves every name in `ir`, which was made from `source`.
    pub fn of(ir: &Ir, source: &[u8], facts: &Facts) -> Self {
        let mut resolver = Resolver {
            ir,
            source,
            facts,
            table: Self::with_capacity(ir.mentions.len()),
            section: Section::default(),
            ends: Vec::new(),
            next_region: 0,
            markers: Vec::new(),
        };
        if facts.splits_at_markers {
            resolver.markers = markers_from_last(source);
        }
        resolver.start_section();
        // A dump with locations has an alias for each operation.
        resolver.section.aliases.reserve(ir.aliases.len());
        for id in Ids::all_of(&ir.ops).iter() {
            resolver.go_to(ir.ops[id].span.start);
            resolver.enter_operation(id);
        }
        resolver.go_to(u32::MAX);
        resolver.start_section();
        resolver.check_result_numbers();
        resolver.table
    }
}

fn markers_from_last(source: &[u8]) -> Vec<u32> {
    let starts_comment = |at: usize| {
        let mut line = source[..at].iter().rev().take_while(|&&byte| byte != b'\n');
        line.all(|&byte| byte != b'/')
    };
    let found = memchr::memmem::rfind_iter(source, b"// -----");
    let markers = found.filter(|&at| is_section_marker(&source[at..]) && starts_comment(at));
    markers.map(|at| at as u32).collect()
}

impl<'s> Resolver<'s> {
    fn start_section(&mut self) {
        let fresh = Section {
            first_name: self.table.next_id().index(),
            ..Section::default()
        };
        let old = mem::replace(&mut self.section, fresh);
        old.values.finish(&mut self.table, Id::new(old.first_name));
        old.aliases.close(&mut self.table);
        old.symbols.finish(&mut self.table);
        let top_level = self.section.symbols.open(None, true, true);
        self.section.symbol_scopes.push(top_level);
    }

    /// Takes in the names and the regions that start before `offset`, and leaves what ends by then.
    fn go_to(&mut self, offset: u32) {
        loop {
            let mention = self.ir.mentions.get(self.table.next_id().index());
            let next_mention = mention.map_or(u32::MAX, |it| it.span.start);
            let region = self.ir.regions.get(self.next_region);
            let next_region = region.map_or(u32::MAX, |it| it.span.start);
            self.leave_all_before(offset.min(next_mention).min(next_region));
            if let Some(region) = region.filter(|_| next_region < next_mention.min(offset)) {
                self.enter_region();
                self.ends.push(End::Region(region.span.end));
                self.next_region += 1;
            } else if let Some(mention) = mention.filter(|_| next_mention < offset) {
                self.mention(*mention);
            } else {
                return;
            }
        }
    }

    fn leave_all_before(&mut self, offset: u32) {
        while let Some(&last) = self.ends.last() {
            let (End::Operation(end) | End::Region(end)) = last;
            if end > offset {
                return;
            }
            self.ends.pop();
            match last {
                End::Operation(_) => self.leave_operation(),
                End::Region(_) => self.leave_region(),
            }
            // A marker inside an operation is a comment like any other.
            while self.markers.pop_if(|marker| *marker < end).is_some() {}
        }
        while self.markers.pop_if(|marker| *marker < offset).is_some() {
            self.start_section();
        }
    }

    fn enter_operation(&mut self, id: Id<Op>) {
        let op = &self.ir.ops[id];
        // Only guesses go by the name, and none is about arith.
        let name = match op.syntax {
            OpSyntax::Arith => "",
            _ => str::from_utf8(&self.source[op.name.range()]).unwrap_or_default(),
        };
        self.ends.push(End::Operation(op.span.end));
        self.section.frames.push(Frame {
            syntax: op.syntax,
            name: name.trim_matches('"'),
            facts: (self.facts.operations.get(id.index()).copied()).unwrap_or_default(),
            is_declaration: op.syntax == OpSyntax::Function
                && self.ir.regions_of(id).next().is_none(),
            first_result: self.section.results.len(),
            first_header: self.section.header.len(),
            has_operands: false,
            has_value_scope: false,
            may_hold_declarations: false,
            symbol: None,
            inner_symbols: None,
        });
    }

    /// Opens the scope of the innermost operation's bindings, unless it is open.
    fn open_value_scope(&mut self) {
        let Some(frame) = self.section.frames.last_mut() else {
            return;
        };
        if !mem::replace(&mut frame.has_value_scope, true) {
            let may_shadow = frame.syntax == OpSyntax::Custom
                && match frame.facts.is_isolated {
                    Answer::Yes => true,
                    Answer::No if !frame.facts.is_guessed => false,
                    _ => !guess::only_nests(frame.name),
                };
            self.section.values.open(&self.table, may_shadow);
        }
    }

    fn settle_header(&mut self, before_region: bool) {
        let first = (self.section.frames.last()).map_or(0, |frame| frame.first_header);
        if before_region || first < self.section.header.len() {
            self.open_value_scope();
            let Section { values, header, .. } = &mut self.section;
            values.settle_header(&mut self.table, &header[first..], before_region);
            header.truncate(first);
        }
    }

    /// Directly in a module, `@f(%a: T)` with no body declares a function, and `%a` names a parameter.
    /// With ports, it does so in an operation that only groups declarations, too.
    fn guess_parameters(&mut self) {
        let Some((frame, outer)) = self.section.frames.split_last_mut() else {
            return;
        };
        let header = &mut self.section.header[frame.first_header..];
        if frame.symbol.is_none() {
            return;
        }
        let has_ports = (header.iter()).any(|item| item.spelling == Spelling::Port);
        let in_module = outer.last().is_none_or(|parent| {
            parent.is_symbol_table() || (has_ports && parent.may_hold_declarations)
        });
        let is_listed = |item: &HeaderValue<'_>| item.spelling.is_listed();
        if in_module && header.first().is_some_and(is_listed) && !guess::calls(frame.name) {
            for item in header {
                item.role = item
                    .role
                    .or(is_listed(item).then_some(HeaderRole::Parameter));
            }
        }
    }

    fn leave_operation(&mut self) {
        self.guess_parameters();
        self.settle_header(false);
        let section = &mut self.section;
        let Some(frame) = section.frames.pop() else {
            return;
        };
        if frame.has_value_scope {
            section.values.close();
        }
        for result in section.results.drain(frame.first_result..) {
            section.values.define(&mut self.table, result);
        }

        let Some((symbol, claim)) = frame.symbol else {
            return;
        };
        let in_function = section
            .frames
            .last()
            .is_some_and(|outer| outer.syntax == OpSyntax::Function);
        let calls = frame.has_operands || guess::calls(frame.name);
        let claim = match (claim, frame.inner_symbols) {
            (Some(claim), _) => claim,
            (_, Some(_)) => Claim::WithRegion,
            _ if in_function || calls => return section.symbols.refer(symbol, false),
            _ => Claim::WithoutRegion,
        };
        section.symbols.claim(symbol, claim, frame.inner_symbols);
    }

    fn guess_holder_of_declarations(&mut self) {
        let Some((frame, outer)) = self.section.frames.split_last_mut() else {
            return;
        };
        let only_groups = frame.first_header == self.section.header.len()
            && !frame.has_value_scope
            && frame.first_result == self.section.results.len()
            && !guess::is_function(frame.name);
        let in_holder = (outer.last()).is_none_or(|parent| parent.may_hold_declarations);
        frame.may_hold_declarations = frame.is_symbol_table() || (only_groups && in_holder);
    }

    fn enter_region(&mut self) {
        self.guess_holder_of_declarations();
        self.settle_header(true);
        let section = &mut self.section;
        section.values.open(&self.table, false);
        section.blocks.push(FlatScope::default());
        let outer = section.symbol_scopes.last().copied();
        let scope = match section.frames.last_mut() {
            Some(frame) => {
                let is_module = frame.is_symbol_table();
                let is_strict = is_module && !frame.facts.is_guessed;
                *frame
                    .inner_symbols
                    .get_or_insert_with(|| section.symbols.open(outer, is_module, is_strict))
            }
            None => section.symbols.open(outer, false, false),
        };
        section.symbol_scopes.push(scope);
    }

    fn leave_region(&mut self) {
        self.section.values.close();
        self.section.symbol_scopes.pop();
        if let Some(blocks) = self.section.blocks.pop() {
            blocks.close(&mut self.table);
        }
    }

    fn mention(&mut self, mention: Mention) {
        let text = &self.source[mention.span.range()];
        let kind = match text[0] {
            b'%' => NameKind::Value,
            b'^' => NameKind::Block,
            b'!' => NameKind::TypeAlias,
            b'#' => NameKind::AttributeAlias,
            _ => NameKind::Symbol,
        };
        let id = self.table.push(kind, mention.span);
        match kind {
            NameKind::Value => self.value(mention, Value { text, id }),
            NameKind::Block => self.block(mention, text, id),
            NameKind::Symbol => self.symbol(mention, text, id),
            _ if mention.role == Role::AliasDefinition => self.define_alias(text, id),
            _ => self.refer_to_alias(mention, text, id),
        }
    }

    fn value(&mut self, mention: Mention, value: Value<'s>) {
        let (section, table) = (&mut self.section, &mut self.table);
        match (mention.role, section.frames.last_mut()) {
            (Role::Result, _) => section.results.push(value),
            (Role::BlockArgument, _) if mention.has_number => {
                section.values.define_member(table, value)
            }
            (Role::BlockArgument, _) => section.values.define(table, value),
            (Role::FunctionArgument, Some(frame)) if frame.is_declaration => {
                table.link(value.id, value.id);
            }
            (Role::FunctionArgument, _) => {
                self.open_value_scope();
                self.section.values.define(&mut self.table, value);
            }
            (Role::Operand, _) | (_, None) => section.values.refer(table, value),
            (_, Some(frame)) => {
                let role = self
                    .facts
                    .header_roles
                    .get(value.id.index())
                    .copied()
                    .flatten();
                let spelling = match (role, mention.role) {
                    (Some(HeaderRole::Use), Role::Loose) => Spelling::Operand,
                    _ => Spelling::of(mention, self.source, frame.name, frame.symbol.is_some()),
                };
                frame.has_operands |= !spelling.is_listed();
                section.header.push(HeaderValue {
                    value,
                    spelling,
                    role,
                });
            }
        }
    }

    fn block(&mut self, mention: Mention, text: &'s [u8], id: NameId) {
        match self.section.blocks.last_mut() {
            Some(blocks) if mention.role == Role::Label => blocks.define(&mut self.table, text, id),
            Some(blocks) => blocks.refer(&mut self.table, text, id),
            None => {}
        }
    }

    fn define_alias(&mut self, text: &'s [u8], id: NameId) {
        let (aliases, table) = (&mut self.section.aliases, &mut self.table);
        if let Some(alias) = self.ir.aliases.get(table.alias_values.len()) {
            let value = &self.source[alias.value.range()];
            let other = value
                .starts_with(&text[..1])
                .then(|| aliases.get(value))
                .flatten();
            let onward = other.and_then(|other| table.index_of_alias(other));
            let value = onward.map_or(alias.value, |index| table.alias_values[index].1);
            table.alias_values.push((id, value));
        }
        aliases.define(table, text, id);
    }

    fn refer_to_alias(&mut self, mention: Mention, text: &'s [u8], id: NameId) {
        let (aliases, table) = (&mut self.section.aliases, &mut self.table);
        table[id].needs_definition = mention.role != Role::AliasInBody;
        table[id].must_follow_definition = mention.role == Role::Alias;
        let last = table.alias_values.len().checked_sub(1);
        let is_in_own_value = last.is_some_and(|last| {
            mention.span.start < self.ir.aliases[last].value.end
                && aliases.get(text) == Some(table.alias_values[last].0)
        });
        if !is_in_own_value {
            aliases.refer(table, text, id);
        }
    }

    fn symbol(&mut self, mention: Mention, text: &'s [u8], id: NameId) {
        let section = &mut self.section;
        let symbol = Symbol {
            id,
            key: unquote(text.strip_prefix(b"@").unwrap_or(text)),
            scope: section.symbol_scopes.last().copied().unwrap_or_default(),
            operation: section.frames.last().map_or("", |frame| frame.name),
        };
        let Some(frame) = section.frames.last_mut() else {
            return section
                .symbols
                .refer(symbol, mention.role == Role::NestedSymbol);
        };
        let start = mention.span.start;
        let claim = match (mention.role, frame.facts.symbol) {
            (Role::SymbolString, _) if frame.symbol.is_some() => return,
            (Role::OwnSymbol | Role::SymbolString, _) => Some(Claim::Certain),
            (_, DefinedSymbol::At(at)) if at == start && !frame.facts.is_guessed => {
                Some(Claim::Certain)
            }
            (_, DefinedSymbol::At(at) | DefinedSymbol::InnerAt(at)) if at == start => {
                Some(Claim::Tolerant)
            }
            (Role::LeadingSymbol, DefinedSymbol::Unknown) => None,
            (role, _) => return section.symbols.refer(symbol, role == Role::NestedSymbol),
        };
        frame.symbol = Some((symbol, claim));
    }

    /// Finds each `%r#2` whose group is smaller than that.
    fn check_result_numbers(&mut self) {
        let mentions = &self.ir.mentions;
        for id in self.table.ids().filter(|&id| mentions[id].has_number) {
            let Some(definition) = self.table[id].definition.filter(|&it| it != id) else {
                continue;
            };
            let count = match mentions[definition] {
                group if group.role == Role::Result => group.number(self.source).unwrap_or(1),
                member if member.has_number => continue,
                _ => 1,
            };
            let may_be_another = self.table[id].is_doubtful
                || self.facts.header_roles.get(id.index()) == Some(&Some(HeaderRole::Mention));
            if mentions[id].number(self.source) >= Some(count) && !may_be_another {
                self.table.past_their_groups.push((id, count));
            }
        }
    }
}
