//! What the definitions make of an IR: its operations with their parts, and every value with its type.
//!
//! A format may take other braces for regions than the grammar does, so these tables have ids of their
//! own. Those of operations are in source order.

use std::sync::Arc;

use mlir_dialects::{Definition, Form, Slot, Traits};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::Diagnostic;
use tree_sitter_mlir::ir::{Damage, HeaderRole, Id, Ids, NameId, NameTable, Span};

use crate::faults::Faults;
use crate::types::{Aliased, Attr, Ty};

pub type KindId = Id<OpKind>;
pub type OpId = Id<OpData>;
pub type RegionId = Id<RegionData>;
pub type BlockId = Id<BlockData>;
pub type ValueId = Id<ValueData>;
pub type UseId = Id<UseData>;

/// What all operations of one name share.
pub struct OpKind {
    pub name: Box<str>,
    pub definition: Option<Arc<Definition>>,
}

pub struct OpData {
    pub kind: KindId,
    pub span: Span,
    pub name: Span,
    pub form: Form,
    pub is_generic: bool,
    /// It is certainly an operation of this name, and not a clause of the one above.
    pub has_certain_name: bool,
    /// Its definition is certainly the one that MLIR would hold it to.
    pub is_trusted: bool,
    /// Every attribute that it spells was read.
    pub has_all_attributes: bool,
    pub block: Option<BlockId>,
    /// How many operations are around it.
    pub depth: u32,
    /// The nearest operation around it that may be a symbol table.
    pub table: Option<OpId>,
    /// Only the results that the text gives a name have a value.
    pub results: Ids<ValueData>,
    pub bindings: Ids<ValueData>,
    pub uses: Ids<UseData>,
    pub successors: Ids<SuccessorData>,
    pub attributes: Ids<AttributeData>,
    pub regions: Ids<RegionData>,
}

impl OpData {
    pub fn fits(&self) -> bool {
        matches!(self.form, Form::Generic | Form::Format)
    }
}

pub struct RegionData {
    pub op: OpId,
    pub span: Span,
    pub part: Option<Slot>,
    pub blocks: Ids<BlockData>,
}

pub struct BlockData {
    pub region: RegionId,
    pub span: Span,
    pub label: Option<Span>,
    pub arguments: Ids<ValueData>,
    pub ops: Vec<OpId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Result(OpId),
    /// The operation defines it for its regions, as a loop does its counter.
    Binding(OpId, Option<Slot>),
    Argument(BlockId),
}

/// A type, and why a value or a use has it.
#[derive(Clone, Debug)]
pub struct Typed {
    pub ty: Ty,
    /// The text that it follows from.
    pub origin: Span,
    /// That text is this very type.
    pub is_written: bool,
    pub is_trusted: bool,
}

impl Typed {
    /// The type, unless it rests on a guess.
    pub fn trusted(&self) -> Option<&Ty> {
        self.is_trusted.then_some(&self.ty)
    }
}

pub struct ValueData {
    pub owner: Owner,
    /// The name, which a group shares.
    pub name: NameId,
    /// Its place in its group, and the size of that.
    pub index: u32,
    pub count: u32,
    pub typed: Option<Typed>,
}

pub struct UseData {
    pub op: OpId,
    /// With any `#1`.
    pub span: Span,
    pub name: Option<NameId>,
    pub part: Option<Slot>,
    pub role: Option<HeaderRole>,
    /// What it certainly refers to.
    pub value: Option<ValueId>,
    /// What its operation says that it has.
    pub typed: Option<Typed>,
}

pub struct SuccessorData {
    pub span: Span,
    pub part: Option<Slot>,
    pub block: Option<BlockId>,
}

pub struct AttributeData {
    /// With its place, if it stands in a dictionary.
    pub key: Option<(Arc<str>, Span)>,
    pub part: Option<Slot>,
    pub span: Span,
    pub value: Attr,
    /// The value is what MLIR makes of the text, and not just how an overlay spells it.
    pub is_exact: bool,
}

/// The inputs and the outputs of a function.
pub type FunctionType = [Vec<Option<Ty>>; 2];

/// The operation around a symbol's definition, and its name without sigil or quotes.
pub type SymbolKey = (Option<OpId>, Box<[u8]>);

#[derive(Default)]
pub struct Symbols {
    pub defined: FxHashMap<SymbolKey, OpId>,
    /// Those that an operation may define, for all that is known of it.
    pub possible: FxHashSet<SymbolKey>,
}

#[derive(Default)]
pub struct Data {
    pub kinds: Vec<OpKind>,
    pub ops: Vec<OpData>,
    pub top_level: Vec<OpId>,
    pub regions: Vec<RegionData>,
    pub blocks: Vec<BlockData>,
    pub values: Vec<ValueData>,
    pub uses: Vec<UseData>,
    pub successors: Vec<SuccessorData>,
    pub attributes: Vec<AttributeData>,
    pub names: Arc<NameTable>,
    /// For each name that defines values, the first of them.
    pub defined: Vec<Option<ValueId>>,
    pub functions: FxHashMap<OpId, Arc<FunctionType>>,
    /// The function type at the end of an operation with no definition, if it fits the counts.
    pub likely_signatures: FxHashMap<OpId, Ty>,
    pub symbols: Symbols,
    /// One for each of the IR's aliases.
    pub aliases: Vec<Aliased>,
    pub damage: Damage,
    /// By the offset of a fault in its body, the name of a dialect's type or attribute.
    pub misfit_bodies: FxHashMap<usize, Box<str>>,
    /// What is wrong whatever the definitions say.
    pub plain_faults: Vec<Diagnostic>,
    /// What MLIR's parser would report.
    pub parser_faults: Faults,
    /// What its verifier would.
    pub verifier_faults: Faults,
}

impl Data {
    pub fn op_ids(&self) -> impl DoubleEndedIterator<Item = OpId> + ExactSizeIterator + use<> {
        Ids::all_of(&self.ops).iter()
    }

    pub fn name(&self, op: OpId) -> &str {
        &self.kinds[self.ops[op].kind].name
    }

    pub fn definition(&self, op: OpId) -> Option<&Definition> {
        self.kinds[self.ops[op].kind].definition.as_deref()
    }

    /// The definition of an operation, if it is trusted.
    pub fn trusted_definition(&self, op: OpId) -> Option<&Definition> {
        if !self.ops[op].is_trusted {
            return None;
        }
        self.definition(op)
    }

    /// The same, if it also lists every trait.
    pub fn exact_definition(&self, op: OpId) -> Option<&Definition> {
        self.trusted_definition(op)
            .filter(|it| !it.details.is_approximate)
    }

    pub fn has(&self, op: OpId, traits: Traits) -> bool {
        self.definition(op).is_some_and(|it| it.has(traits))
    }

    pub fn uses_in(&self, op: OpId) -> &[UseData] {
        &self.uses[self.ops[op].uses.range()]
    }

    pub fn attributes_of(&self, op: OpId) -> &[AttributeData] {
        &self.attributes[self.ops[op].attributes.range()]
    }

    /// Where a value is named.
    pub fn span_of(&self, value: ValueId) -> Span {
        self.names[self.values[value].name].range().into()
    }

    /// The operation that has this block in one of its regions.
    pub fn holder(&self, block: BlockId) -> OpId {
        self.regions[self.blocks[block].region].op
    }

    pub fn parent(&self, op: OpId) -> Option<OpId> {
        Some(self.holder(self.ops[op].block?))
    }

    /// The innermost operation that covers this byte.
    pub fn op_at(&self, offset: usize) -> Option<OpId> {
        let after = (self.ops).partition_point(|op| op.span.start as usize <= offset);
        self.op_among_first(after, offset)
    }

    /// As [`op_at`](Self::op_at), given how many operations start at or before the byte.
    pub fn op_among_first(&self, started: usize, offset: usize) -> Option<OpId> {
        let last = started.checked_sub(1).map(Id::new);
        std::iter::successors(last, |&op| self.parent(op))
            .find(|&op| self.ops[op].span.contains(offset))
    }

    /// The use that this name is, unless it is a definition or in no operation's header.
    pub fn use_named(&self, name: NameId) -> Option<UseId> {
        let start = self.names[name].range().start;
        let uses = self.ops[self.op_at(start)?].uses;
        let place =
            self.uses[uses.range()].binary_search_by_key(&start, |it| it.span.start as usize);
        uses.get(place.ok()?)
    }

    /// What its operation says, or else its value's.
    pub fn type_of<'a>(&'a self, operand: &'a UseData) -> Option<&'a Typed> {
        let stated = operand.typed.as_ref().filter(|it| it.ty.is_known());
        stated.or_else(|| self.values[operand.value?].typed.as_ref())
    }
}
