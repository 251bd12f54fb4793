//! A module as flat tables. Ids are indices, and those of operations are in source order.

use std::ops::Range;
use std::sync::Arc;

use mlir_dialects::Definition;
use mlir_dialects::internal::{Form, Slot, Traits};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tree_sitter_mlir::internal::{Damage, DefinedSymbol, HeaderRole, NameId, NameTable};

use crate::faults::Faults;
use crate::types::{Aliases, Attr, Ty};

pub type Id = u32;

/// Bytes of the source, or a run of ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn ids(self) -> Range<Id> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.range().len()
    }

    pub fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

/// What all operations of one name share.
pub struct OpKind {
    pub name: Box<str>,
    pub definition: Option<Arc<Definition>>,
}

pub struct OpData {
    pub kind: Id,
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
    pub symbol: DefinedSymbol,
    pub block: Option<Id>,
    /// How many operations are around it.
    pub depth: u32,
    /// The nearest operation around it that may be a symbol table.
    pub table: Option<Id>,
    /// Those that are named.
    pub results: Span,
    pub bindings: Span,
    pub uses: Span,
    pub successors: Span,
    pub attributes: Span,
    pub regions: SmallVec<[Id; 2]>,
}

impl OpData {
    pub fn fits(&self) -> bool {
        matches!(self.form, Form::Generic | Form::Format)
    }
}

pub struct RegionData {
    pub op: Id,
    pub span: Span,
    pub part: Option<Slot>,
    pub blocks: Vec<Id>,
}

pub struct BlockData {
    pub region: Id,
    pub span: Span,
    pub label: Option<Span>,
    pub arguments: Span,
    pub ops: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Result(Id),
    Binding(Id, Option<Slot>),
    Argument(Id),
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

pub struct ValueData {
    pub owner: Owner,
    /// The name, which a group shares.
    pub span: Span,
    pub index: u32,
    pub count: u32,
    pub typed: Option<Typed>,
}

pub struct UseData {
    pub op: Id,
    /// With any `#1`.
    pub span: Span,
    pub name: Option<NameId>,
    pub part: Option<Slot>,
    pub role: Option<HeaderRole>,
    /// What it certainly refers to.
    pub value: Option<Id>,
    /// What its operation says that it has.
    pub typed: Option<Typed>,
}

pub struct SuccessorData {
    pub span: Span,
    pub part: Option<Slot>,
    pub block: Option<Id>,
}

pub struct AttributeData {
    /// With its place, if it stands in a dictionary.
    pub key: Option<(Box<str>, Span)>,
    pub part: Option<Slot>,
    pub span: Span,
    pub value: Attr,
    /// The value is what MLIR makes of the text, and not just how an overlay spells it.
    pub is_exact: bool,
}

/// The inputs and the outputs of a function.
pub type FunctionType = [Vec<Option<Ty>>; 2];

#[derive(Default)]
pub struct Data {
    pub kinds: Vec<OpKind>,
    pub ops: Vec<OpData>,
    pub top_level: Vec<Id>,
    pub regions: Vec<RegionData>,
    pub blocks: Vec<BlockData>,
    pub values: Vec<ValueData>,
    pub uses: Vec<UseData>,
    pub successors: Vec<SuccessorData>,
    pub attributes: Vec<AttributeData>,
    pub names: NameTable,
    /// For the name of a value, the id of the first value that it defines, or of its use.
    pub named: Vec<Option<Id>>,
    pub functions: FxHashMap<Id, FunctionType>,
    /// For each call, since it need not name its results.
    pub result_types: FxHashMap<Id, Vec<Ty>>,
    /// By the operation around the definition, and the bare name.
    pub symbols: FxHashMap<(Option<Id>, Box<[u8]>), Id>,
    /// The same for names that an operation may define, for all that is known of it.
    pub possible_symbols: FxHashSet<(Option<Id>, Box<[u8]>)>,
    /// For a function that is cut out of a module: the rest of that, and its place there.
    pub outer: Option<(Arc<Data>, Id)>,
    pub aliases: Arc<Aliases>,
    pub damage: Damage,
    /// What MLIR's parser would report.
    pub parser_faults: Faults,
    /// What its verifier would.
    pub verifier_faults: Faults,
}

impl Data {
    pub fn op(&self, id: Id) -> &OpData {
        &self.ops[id as usize]
    }

    pub fn block(&self, id: Id) -> &BlockData {
        &self.blocks[id as usize]
    }

    pub fn region(&self, id: Id) -> &RegionData {
        &self.regions[id as usize]
    }

    pub fn value(&self, id: Id) -> &ValueData {
        &self.values[id as usize]
    }

    pub fn op_ids(&self) -> Range<Id> {
        0..self.ops.len() as Id
    }

    pub fn name(&self, op: Id) -> &str {
        &self.kinds[self.op(op).kind as usize].name
    }

    pub fn definition(&self, op: Id) -> Option<&Definition> {
        self.kinds[self.op(op).kind as usize].definition.as_deref()
    }

    pub fn has(&self, op: Id, traits: Traits) -> bool {
        self.definition(op).is_some_and(|it| it.has(traits))
    }

    pub fn uses_in(&self, op: Id) -> &[UseData] {
        &self.uses[self.op(op).uses.range()]
    }

    pub fn attributes_of(&self, op: Id) -> &[AttributeData] {
        &self.attributes[self.op(op).attributes.range()]
    }

    pub fn parent(&self, op: Id) -> Option<Id> {
        (self.op(op).block).map(|block| self.region(self.block(block).region).op)
    }

    pub fn op_starting_at(&self, offset: usize) -> Option<Id> {
        let found = (self.ops).binary_search_by_key(&offset, |op| op.span.start as usize);
        found.ok().map(|id| id as Id)
    }

    /// The innermost one.
    pub fn op_at(&self, offset: usize) -> Option<Id> {
        let after = (self.ops).partition_point(|op| op.span.start as usize <= offset);
        let last = after.checked_sub(1).map(|id| id as Id);
        std::iter::successors(last, |&op| self.parent(op))
            .find(|&op| self.op(op).span.contains(offset))
    }

    /// What its operation says, or else its value's.
    pub fn type_of<'a>(&'a self, operand: &'a UseData) -> Option<&'a Typed> {
        let stated = operand.typed.as_ref().filter(|it| it.ty.is_known());
        stated.or_else(|| self.value(operand.value?).typed.as_ref())
    }
}
