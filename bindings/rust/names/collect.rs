//! One walk over the tree, which feeds every name to the scopes of its kind.

use std::mem;

use super::NameKind;
use super::labels::FlatScope;
use super::symbols::{Claim, ScopeId, Symbol, Symbols};
use super::table::{Id, NameTable};
use super::values::{HeaderValue, Value, Values};
use crate::Document;
use crate::facts::{Answer, DefinedSymbol, Facts, HeaderRole, OperationFacts, is_section_marker};
use crate::guess::{self, Spelling};
use crate::lexer::{self, TokenKind};
use crate::nodes::{Field, Kind, NamedAttribute, Operation, StringLiteral, Syntax, TypedNode};
use crate::values::unquote;

/// A longer type is not searched for names before its nodes are, so that deep nesting stays linear.
const MAX_SCANNED: usize = 256;

/// An operation that the walk is inside.
struct Frame<'s> {
    kind: Kind,
    name: &'s str,
    facts: OperationFacts,
    /// It is a `func.func` without a body, whose arguments define nothing.
    is_declaration: bool,
    /// Where its results start in `Section::results`.
    first_result: usize,
    header: Vec<HeaderValue<'s>>,
    has_operands: bool,
    has_value_scope: bool,
    /// It is a module, or stands in one and only groups what it holds, as `t.circuit "top" {…}` does.
    may_hold_declarations: bool,
    /// With its claim, unless that is left to a guess.
    symbol: Option<(Symbol<'s>, Option<Claim>)>,
    /// Only words have come since the name, so a symbol here may be the one that it defines.
    may_lead: bool,
    inner_symbols: Option<ScopeId>,
}

impl Frame<'_> {
    fn is_symbol_table(&self) -> bool {
        self.kind == Kind::ModuleOperation
            || self.name == "builtin.module"
            || self.facts.is_symbol_table == Answer::Yes
    }
}

/// The scopes between two `// -----` lines.
#[derive(Default)]
struct Section<'s> {
    first_id: Id,
    frames: Vec<Frame<'s>>,
    results: Vec<Value<'s>>,
    values: Values<'s>,
    blocks: Vec<FlatScope<'s>>,
    aliases: FlatScope<'s>,
    last_alias: Id,
    symbols: Symbols<'s>,
    symbol_scopes: Vec<ScopeId>,
    open_bodies: usize,
}

struct Collector<'s> {
    source: &'s [u8],
    facts: &'s dyn Facts,
    table: NameTable,
    section: Section<'s>,
    /// The kinds of the nodes that the walk is inside.
    ancestors: Vec<(Kind, bool)>,
}

impl NameTable {
    /// Resolves every name in `document`.
    pub fn of(document: &Document, facts: &dyn Facts) -> Self {
        let root = document.root().0;
        let mut collector = Collector {
            source: document.source(),
            facts,
            table: Self::default(),
            section: Section::default(),
            ancestors: Vec::new(),
        };
        collector.start_section();
        let mut cursor = root.node.walk();
        loop {
            let node = root.at(cursor.node());
            if collector.enter(node, || cursor.field_id().map_or(0, Into::into))
                && cursor.goto_first_child()
            {
                continue;
            }
            collector.leave();
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    collector.start_section();
                    return collector.table;
                }
                collector.leave();
            }
        }
    }
}

impl<'s> Collector<'s> {
    fn start_section(&mut self) {
        let fresh = Section {
            first_id: self.table.next_id(),
            ..Section::default()
        };
        let old = mem::replace(&mut self.section, fresh);
        old.values.finish(&mut self.table, old.first_id);
        old.aliases.close(&mut self.table);
        old.symbols.finish(&mut self.table);
        let top_level = self.section.symbols.open(None, true, true);
        self.section.symbol_scopes.push(top_level);
    }

    fn ancestor(&self, levels: usize) -> Option<Kind> {
        self.ancestors
            .iter()
            .rev()
            .nth(levels)
            .map(|&(kind, _)| kind)
    }

    fn add(&mut self, kind: NameKind, node: Syntax<'s>) -> (&'s [u8], Id) {
        (
            &self.source[node.node.byte_range()],
            self.table.push(kind, node.node.byte_range()),
        )
    }

    /// Returns whether to look inside `node`.
    fn enter(&mut self, node: Syntax<'s>, field: impl FnOnce() -> u16) -> bool {
        let kind = node.kind();
        let is_operation = node.present::<Operation>().is_some();
        self.ancestors.push((kind, is_operation));
        if node.node.is_missing() {
            return false;
        }
        match kind {
            _ if is_operation => {
                self.enter_operation(node, kind);
                return !self.read_plain_arith(node, kind);
            }
            Kind::Token | Kind::Identifier | Kind::StringLiteral | Kind::ElementList => {
                return false;
            }
            Kind::Comment
                if self.ancestors.len() == 2
                    && self.facts.splits_at_markers()
                    && is_section_marker(&self.source[node.node.byte_range()]) =>
            {
                self.start_section()
            }
            Kind::Comment => {}
            Kind::OpName => {
                self.name_operation(node);
                return false;
            }
            Kind::SymbolName => self.symbol(node),
            _ => {
                if let Some(frame) = self.section.frames.last_mut() {
                    frame.may_lead = false;
                }
                return self.enter_part(node, kind, field);
            }
        }
        true
    }

    fn enter_part(&mut self, node: Syntax<'s>, kind: Kind, field: impl FnOnce() -> u16) -> bool {
        match kind {
            Kind::ValueDef | Kind::ValueUse => {
                self.value(node, kind, field);
                return false;
            }
            Kind::TensorType | Kind::MemrefType | Kind::VectorType | Kind::FunctionType => {
                let text = &self.source[node.node.byte_range()];
                return text.len() > MAX_SCANNED || text.iter().any(|byte| b"!#@%^".contains(byte));
            }
            Kind::Region => self.enter_region(),
            Kind::DialectBody => self.section.open_bodies += 1,
            Kind::BlockLabel | Kind::Successor => self.block(node, kind),
            Kind::TypeAlias => self.alias(NameKind::TypeAlias, node, field),
            Kind::AttributeAlias => self.alias(NameKind::AttributeAlias, node, field),
            Kind::NamedAttribute => drop(self.symbol_attribute(NamedAttribute(node))),
            _ => {}
        }
        true
    }

    fn leave(&mut self) {
        match self.ancestors.pop() {
            Some((_, true)) => self.leave_operation(),
            Some((Kind::Region, _)) => self.leave_region(),
            Some((Kind::DialectBody, _)) => self.section.open_bodies -= 1,
            _ => {}
        }
    }

    fn enter_operation(&mut self, node: Syntax<'s>, kind: Kind) {
        self.section.frames.push(Frame {
            kind,
            name: "",
            facts: self.facts.operation(node.node.start_byte()),
            is_declaration: kind == Kind::FuncOperation
                && node.node.child_by_field_id(Field::Region.id()).is_none(),
            first_result: self.section.results.len(),
            header: Vec::new(),
            has_operands: false,
            has_value_scope: false,
            may_hold_declarations: false,
            symbol: None,
            may_lead: false,
            inner_symbols: None,
        });
    }

    /// Most arith operations name only values, and their text is much quicker to read than their nodes.
    fn read_plain_arith(&mut self, node: Syntax<'s>, kind: Kind) -> bool {
        let range = node.node.byte_range();
        let is_plain = |byte: &u8| !b"{#!@^\"/".contains(byte);
        let takes_one = matches!(
            kind,
            Kind::ArithBinary | Kind::ArithCast | Kind::ArithCompare | Kind::ArithSelect
        );
        if !takes_one || node.node.has_error() || !self.source[range.clone()].iter().all(is_plain) {
            return false;
        }
        let mut is_result = true;
        for token in lexer::tokens(&self.source[..range.end], range.start) {
            is_result &= token.kind != TokenKind::Word;
            if token.kind == TokenKind::Value {
                let text = &self.source[token.range.clone()];
                let value = Value {
                    text,
                    id: self.table.push(NameKind::Value, token.range),
                };
                match is_result {
                    true => self.section.results.push(value),
                    false => self.section.values.refer(&mut self.table, value),
                }
            }
        }
        true
    }

    fn name_operation(&mut self, name: Syntax<'s>) {
        let Section {
            frames, results, ..
        } = &mut self.section;
        if let Some(frame) = frames.last_mut().filter(|frame| frame.name.is_empty()) {
            frame.name = str::from_utf8(&self.source[name.node.byte_range()])
                .unwrap_or_default()
                .trim_matches('"');
            frame.may_lead = results.len() == frame.first_result;
        }
    }

    /// Opens the scope of the innermost operation's bindings, unless it is open.
    fn open_value_scope(&mut self) {
        let Some(frame) = self.section.frames.last_mut() else {
            return;
        };
        if !mem::replace(&mut frame.has_value_scope, true) {
            let may_shadow = frame.kind == Kind::CustomOperation
                && match frame.facts.is_isolated {
                    Answer::Yes => true,
                    Answer::No if !frame.facts.is_guessed => false,
                    _ => !guess::only_nests(frame.name),
                };
            self.section.values.open(&self.table, may_shadow);
        }
    }

    fn settle_header(&mut self, before_region: bool) {
        let header = self
            .section
            .frames
            .last_mut()
            .map(|frame| mem::take(&mut frame.header))
            .unwrap_or_default();
        if before_region || !header.is_empty() {
            self.open_value_scope();
            self.section
                .values
                .settle_header(&mut self.table, &header, before_region);
        }
    }

    /// Directly in a module, `@f(%a: T)` with no body declares a function, and `%a` names a parameter.
    /// With ports, it does so in an operation that only groups declarations, too.
    fn guess_parameters(&mut self) {
        let Some((frame, outer)) = self.section.frames.split_last_mut() else {
            return;
        };
        let has_ports = (frame.header.iter()).any(|item| item.spelling == Spelling::Port);
        let in_module = outer.last().is_none_or(|parent| {
            parent.is_symbol_table() || (has_ports && parent.may_hold_declarations)
        });
        let is_listed = |item: &HeaderValue<'_>| item.spelling.is_listed();
        if in_module
            && frame.symbol.is_some()
            && frame.header.first().is_some_and(is_listed)
            && !guess::calls(frame.name)
        {
            for item in &mut frame.header {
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
            .is_some_and(|outer| outer.kind == Kind::FuncOperation);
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
        let only_groups = frame.header.is_empty()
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

    fn value(&mut self, node: Syntax<'s>, kind: Kind, field: impl FnOnce() -> u16) {
        let name = node
            .node
            .child_by_field_id(Field::Name.id())
            .map_or(node, |name| node.at(name));
        let (text, id) = self.add(NameKind::Value, name);
        let value = Value { text, id };
        let parent = self.ancestor(1);
        let section = &mut self.section;
        match (parent, section.frames.last_mut()) {
            (Some(Kind::BlockArgument), _) if name != node => {
                section.values.define_member(&mut self.table, value)
            }
            (Some(Kind::BlockArgument), _) => section.values.define(&mut self.table, value),
            (Some(Kind::FuncArgument), Some(frame)) if frame.is_declaration => {
                self.table.link(id, id)
            }
            (Some(Kind::FuncArgument), Some(_)) => {
                self.open_value_scope();
                self.section.values.define(&mut self.table, value);
            }
            (_, Some(_)) if kind == Kind::ValueDef && field() == Field::Result.id() => {
                section.results.push(value)
            }
            (Some(parent), Some(frame))
                if frame.kind == Kind::CustomOperation && parent != Kind::ErrorNode =>
            {
                let spelling = Spelling::of(node, parent, frame.name, frame.symbol.is_some());
                frame.has_operands |= !spelling.is_listed();
                let role = self.facts.header_role(name.node.start_byte());
                frame.header.push(HeaderValue {
                    value,
                    spelling,
                    role,
                });
            }
            _ => section.values.refer(&mut self.table, value),
        }
    }

    fn block(&mut self, node: Syntax<'s>, kind: Kind) {
        let (text, id) = self.add(NameKind::Block, node);
        match self.section.blocks.last_mut() {
            Some(blocks) if kind == Kind::BlockLabel => blocks.define(&mut self.table, text, id),
            Some(blocks) => blocks.refer(&mut self.table, text, id),
            None => {}
        }
    }

    fn alias(&mut self, kind: NameKind, node: Syntax<'s>, field: impl FnOnce() -> u16) {
        let (text, id) = self.add(kind, node);
        let in_definition = matches!(
            self.ancestor(1),
            Some(Kind::TypeAliasDefinition | Kind::AttributeAliasDefinition)
        );
        // Only the location of an operation or an argument is looked up at the end of the file.
        let may_refer_forward = self.ancestor(1) == Some(Kind::LocationAttribute)
            && !matches!(
                self.ancestor(2),
                Some(Kind::AttributeAliasDefinition | Kind::NamedAttribute | Kind::Array)
            );
        let open_definition = (self.ancestors.get(1))
            .filter(|outer| {
                matches!(
                    outer.0,
                    Kind::TypeAliasDefinition | Kind::AttributeAliasDefinition
                )
            })
            .map(|_| self.section.last_alias);
        let aliases = &mut self.section.aliases;
        if !in_definition || field() != Field::Name.id() {
            // A dialect body is free to mean something else by `#name`.
            self.table[id].needs_definition = self.section.open_bodies == 0;
            self.table[id].must_follow_definition =
                self.section.open_bodies == 0 && !may_refer_forward;
            if open_definition.is_none() || aliases.get(text) != open_definition {
                aliases.refer(&mut self.table, text, id);
            }
            return;
        }
        self.section.last_alias = id;
        if let Some(value) = node
            .node
            .parent()
            .and_then(|parent| parent.child_by_field_id(Field::Value.id()))
        {
            let onward = aliases
                .get(&self.source[value.byte_range()])
                .and_then(|id| self.table.alias_values.get(&id));
            self.table
                .alias_values
                .insert(id, onward.cloned().unwrap_or(value.byte_range()));
        }
        aliases.define(&mut self.table, text, id);
    }

    fn new_symbol(&mut self, node: Syntax<'s>) -> Symbol<'s> {
        let (text, id) = self.add(NameKind::Symbol, node);
        let scope = self
            .section
            .symbol_scopes
            .last()
            .copied()
            .unwrap_or_default();
        Symbol {
            id,
            key: unquote(text.strip_prefix(b"@").unwrap_or(text)),
            scope,
            operation: self.section.frames.last().map_or("", |frame| frame.name),
        }
    }

    fn symbol(&mut self, node: Syntax<'s>) {
        let symbol = self.new_symbol(node);
        let (parent, start) = (self.ancestor(1), node.node.start_byte() as u32);
        match (parent, self.section.frames.last_mut()) {
            (Some(Kind::FuncOperation | Kind::ModuleOperation), Some(frame)) => {
                frame.symbol = Some((symbol, Some(Claim::Certain)))
            }
            (_, Some(frame)) if frame.facts.symbol == DefinedSymbol::At(start) => {
                let claim = if frame.facts.is_guessed {
                    Claim::Tolerant
                } else {
                    Claim::Certain
                };
                frame.symbol = Some((symbol, Some(claim)));
            }
            (_, Some(frame)) if frame.facts.symbol == DefinedSymbol::InnerAt(start) => {
                frame.symbol = Some((symbol, Some(Claim::Tolerant)));
            }
            (Some(Kind::CustomOperation), Some(frame))
                if frame.may_lead && frame.facts.symbol == DefinedSymbol::Unknown =>
            {
                frame.may_lead = false;
                frame.symbol = Some((symbol, None));
            }
            _ => {
                let nested = parent == Some(Kind::SymbolPath)
                    && self.source[..node.node.start_byte()]
                        .trim_ascii_end()
                        .ends_with(b"::");
                self.section.symbols.refer(symbol, nested);
            }
        }
    }

    /// `sym_name = "…"` among an operation's own attributes.
    fn symbol_attribute(&mut self, entry: NamedAttribute<'s>) -> Option<()> {
        let on_operation = self.ancestors.iter().rev().nth(2)?.1;
        if !on_operation
            || self.section.frames.last()?.symbol.is_some()
            || entry.name() != "sym_name"
        {
            return None;
        }
        let symbol = self.new_symbol(entry.value()?.cast::<StringLiteral>()?.0);
        self.section.frames.last_mut()?.symbol = Some((symbol, Some(Claim::Certain)));
        Some(())
    }
}
