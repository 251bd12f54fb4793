//! The rows of the IR's tables. Each holds places in the source, and no text.

use super::{Id, Ids, Span};

/// Which of the grammar's rules an operation follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpSyntax {
    /// `"dialect.name"(…) : …`
    Generic,
    /// `module`
    Module,
    /// `func.func`
    Function,
    /// The custom form of an arith operation.
    Arith,
    /// Any other custom form, whose parts only its dialect can tell.
    Custom,
}

/// An operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Op {
    /// All of its text.
    pub span: Span,
    /// Its name as it is written, with any quotes.
    pub name: Span,
    /// How it is written.
    pub syntax: OpSyntax,
    /// A syntax error outside its regions may have cost it a part.
    pub is_broken: bool,
    /// The block that it stands in, unless it is at the top level.
    pub block: Option<Id<Block>>,
    /// The first name at or after its start. Its results come first.
    pub first_mention: Id<Mention>,
    pub(super) first_region: Option<Id<Region>>,
}

/// A pair of braces that the grammar takes for a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// Its text, with the braces.
    pub span: Span,
    /// The operation that it belongs to. Only broken text has a region without one.
    pub owner: Option<Id<Op>>,
    pub(super) first_block: Option<Id<Block>>,
    pub(super) next: Option<Id<Region>>,
}

/// A block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// From its label or its first operation to the end of the last.
    pub span: Span,
    /// Its `^name`, which the first block of a region may lack.
    pub label: Option<Span>,
    /// The region that it belongs to.
    pub region: Id<Region>,
    /// The arguments in its label.
    pub arguments: Ids<Argument>,
    pub(super) next: Option<Id<Block>>,
}

/// An argument in a block's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// Its `%name`.
    pub name: Span,
    /// Its type. It is empty if broken text lacks one.
    pub ty: Span,
}

/// The definition of an alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alias {
    /// Its `!name` or `#name`.
    pub name: Span,
    /// What it stands for.
    pub value: Span,
}

/// One place where a value, a block, a symbol or an alias is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// The name, with its sigil.
    pub span: Span,
    /// What the syntax says that it does there.
    pub role: Role,
    /// A `:2` follows a result, or a `#1` another value.
    pub has_number: bool,
}

/// What a [`Mention`] does, as far as the syntax alone can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A value before an operation's `=`.
    Result,
    /// A value in a block's label.
    BlockArgument,
    /// A value in the signature of a `func.func`.
    FunctionArgument,
    /// A value that is certainly being used.
    Operand,
    /// In a custom operation, a value in a list such as `(%i, %j) in …` or `@f(%a: i32)`.
    Listed,
    /// In a custom operation, a value before an `=`.
    Assigned,
    /// In a custom operation, a value directly in other parentheses.
    InParentheses,
    /// Any other value in a custom operation.
    Loose,
    /// A block's label.
    Label,
    /// A block that is branched to.
    Successor,
    /// The symbol of a `func.func` or a `module`.
    OwnSymbol,
    /// The string in `sym_name = "…"`.
    SymbolString,
    /// A symbol with only words between it and the name of a custom operation that has no results.
    LeadingSymbol,
    /// A symbol after `::`.
    NestedSymbol,
    /// Any other symbol.
    Symbol,
    /// The name that an alias's definition gives.
    AliasDefinition,
    /// An alias in a dialect's body, which is free to mean something else by it.
    AliasInBody,
    /// An alias that is the whole location of an operation or an argument, and may be defined later.
    AliasInLocation,
    /// Any other alias.
    Alias,
}

/// A literal whose digits must fit a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Literal {
    pub span: Span,
    pub kind: LiteralKind,
    /// The number, or the elements. It is empty if there are none.
    pub value: Span,
    /// It is empty if no type is written.
    pub ty: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LiteralKind {
    Number,
    Dense,
    /// `dense<type: …>`, whose elements only a dialect can judge.
    TypeFirstDense,
    /// Its value is the indices, a comma and the values.
    Sparse,
    Resource,
    Array,
}

/// A statement that the grammar does not accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BrokenStatement {
    /// The first text in it that does not fit. It is empty where something is missing.
    pub error: Span,
    /// Where to start parsing again, to see what went wrong.
    pub start: u32,
    pub is_in_region: bool,
    /// The input ends before a `}`.
    pub is_cut_short: bool,
}
