//! A text as flat tables: its operations, regions, blocks and names. Whatever gives meaning to MLIR
//! starts from these, and knows nothing of tree-sitter.
//!
//! There are two ways to fill them, and on text without a syntax error both give the same rows.
//! [`Ir::lower`] walks a tree. [`Ir::read`] is much quicker on large files: it asks the grammar only
//! about each distinct shape of statement.
//!
//! ```
//! use tree_sitter_mlir::ir::Ir;
//!
//! let text = "func.func @f() {\n  %one = arith.constant 1 : i32\n  return\n}\n";
//! let ir = Ir::read(text.as_bytes());
//! let names: Vec<_> = ir.ops.iter().map(|op| &text[op.name.range()]).collect();
//! assert_eq!(names, ["func.func", "arith.constant", "return"]);
//! ```

mod draft;
mod id;
mod lower;
mod nest;
mod read;
mod rows;
mod shape;

use std::iter;

pub use id::{Id, Ids, Span};
pub use rows::{Alias, Argument, Block, Mention, Op, OpSyntax, Region, Role};
pub(crate) use rows::{BrokenStatement, Literal, LiteralKind};
pub use shape::{Anchors, Shape};

pub use crate::check::Damage;
pub use crate::default_dialect::DefaultDialects;
pub use crate::facts::{Answer, DefinedSymbol, Facts, HeaderRole, OperationFacts};
pub use crate::names::{NameId, NameTable, Occurrence};
pub use crate::values::scalars::integer_problem;

use crate::arith::clauses::Keyword;
use crate::arith::{FloatPredicate, IntegerPredicate};
use crate::{Diagnostic, Document};

/// The tables of one text. Each is in source order, so an operation comes before those in its regions.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Ir {
    /// The operations.
    pub ops: Vec<Op>,
    /// The regions.
    pub regions: Vec<Region>,
    /// The blocks.
    pub blocks: Vec<Block>,
    /// The arguments of the blocks.
    pub arguments: Vec<Argument>,
    /// Every place where something is named.
    pub mentions: Vec<Mention>,
    /// The definitions of aliases.
    pub aliases: Vec<Alias>,
    /// The text that the grammar could not fit in, and the places where it missed something.
    pub errors: Vec<Span>,
    pub(crate) literals: Vec<Literal>,
    pub(crate) broken: Vec<BrokenStatement>,
    /// What MLIR's parser rejects although the grammar accepts it, whatever the names and numbers.
    pub(crate) faults: Vec<Diagnostic>,
    /// One for each operation, or none at all.
    shapes: Vec<Option<shape::Shaped>>,
    anchors: Vec<u32>,
}

impl Ir {
    /// The tables of a document's tree.
    pub fn lower(document: &Document) -> Self {
        lower::lower(document).nested()
    }

    /// The tables of a text, with no tree of the whole unless its layout is unusual.
    ///
    /// # Panics
    ///
    /// If `source` is 4 GiB or more.
    pub fn read(source: &[u8]) -> Self {
        read::read(source).unwrap_or_else(|| {
            Self::lower(&Document::parse(source).expect("the source is within the limit"))
        })
    }

    /// The regions of an operation.
    pub fn regions_of(&self, op: Id<Op>) -> impl Iterator<Item = Id<Region>> + Clone {
        iter::successors(self.ops[op].first_region, |&it| self.regions[it].next)
    }

    /// The blocks of a region.
    pub fn blocks_of(&self, region: Id<Region>) -> impl Iterator<Item = Id<Block>> {
        iter::successors(self.regions[region].first_block, |&it| self.blocks[it].next)
    }

    /// The operation in whose region `op` stands.
    pub fn parent(&self, op: Id<Op>) -> Option<Id<Op>> {
        self.regions[self.blocks[self.ops[op].block?].region].owner
    }

    /// The names before an operation's `=`. A group such as `%r:2` is one of them.
    pub fn results_of(&self, op: Id<Op>) -> Ids<Mention> {
        let (first, name) = (self.ops[op].first_mention.index(), self.ops[op].name);
        let is_result = |it: &&Mention| it.role == Role::Result && it.span.end <= name.start;
        (first..first + self.mentions[first..].iter().take_while(is_result).count()).into()
    }

    /// The operation that starts at this offset.
    pub fn op_starting_at(&self, offset: usize) -> Option<Id<Op>> {
        let found = (self.ops).binary_search_by_key(&offset, |op| op.span.start as usize);
        found.ok().map(Id::new)
    }

    /// The name that starts at this offset. The search is quick if that is `near`, or soon after it.
    #[inline]
    pub fn mention_starting_at(&self, offset: u32, near: Id<Mention>) -> Option<Id<Mention>> {
        const NEARBY: usize = 4;
        let mut nearby = self.mentions[near.index()..].iter().take(NEARBY);
        if let Some(distance) = nearby.position(|it| it.span.start == offset) {
            return Some(Id::new(near.index() + distance));
        }
        let found = (self.mentions).binary_search_by_key(&offset, |it| it.span.start);
        found.ok().map(Id::new)
    }

    /// Whether a syntax error lies wholly in this span.
    pub fn has_error_in(&self, span: Span) -> bool {
        let first = self.errors.partition_point(|it| it.start < span.start);
        let mut started = (self.errors[first..].iter()).take_while(|it| it.start <= span.end);
        started.any(|error| error.end <= span.end)
    }

    /// The first row in which `other` differs, in words. Shapes are no part of the comparison.
    pub fn first_difference(&self, other: &Self) -> Option<String> {
        fn in_table<Row: PartialEq + std::fmt::Debug>(
            ours: &[Row],
            theirs: &[Row],
        ) -> Option<String> {
            let length = ours.len().max(theirs.len());
            let index = (0..length).find(|&index| ours.get(index) != theirs.get(index))?;
            Some(format!(
                "{:?} against {:?}",
                ours.get(index),
                theirs.get(index)
            ))
        }
        in_table(&self.errors, &other.errors)
            .or_else(|| in_table(&self.mentions, &other.mentions))
            .or_else(|| in_table(&self.ops, &other.ops))
            .or_else(|| in_table(&self.regions, &other.regions))
            .or_else(|| in_table(&self.blocks, &other.blocks))
            .or_else(|| in_table(&self.arguments, &other.arguments))
            .or_else(|| in_table(&self.aliases, &other.aliases))
            .or_else(|| in_table(&self.literals, &other.literals))
            .or_else(|| in_table(&self.faults, &other.faults))
    }
}

/// The keywords of the predicates of `arith.cmpi` or `arith.cmpf`, in the order of their numbers.
pub fn predicate_keywords(operation: &str) -> Vec<&'static str> {
    match operation {
        "arith.cmpi" => IntegerPredicate::ALL.iter().map(|it| it.1).collect(),
        "arith.cmpf" => FloatPredicate::ALL.iter().map(|it| it.1).collect(),
        _ => Vec::new(),
    }
}

impl Mention {
    /// The 2 of `%r:2`, or the 1 of `%r#1`. A number that is too large gives `usize::MAX`.
    #[inline]
    pub fn number(&self, source: &[u8]) -> Option<usize> {
        self.has_number
            .then(|| crate::lexer::number_after_value(source, self.span.end as usize).0)
    }
}
