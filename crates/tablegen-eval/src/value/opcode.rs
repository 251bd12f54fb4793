//! The names of operations.

use strum::{Display, EnumIter, EnumString};

/// A bang operator, spelt as its name in lower case, or an operation with syntax of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase", prefix = "!")]
pub enum Opcode {
    Add,
    And,
    Cast,
    Con,
    Cond,
    Dag,
    Div,
    Empty,
    Eq,
    Exists,
    Filter,
    Find,
    Foldl,
    Foreach,
    Ge,
    GetDagArg,
    GetDagName,
    GetDagOp,
    GetDagOpName,
    Gt,
    Head,
    If,
    Initialized,
    Instances,
    Interleave,
    IsA,
    Le,
    ListConcat,
    ListFlatten,
    ListRemove,
    ListSplat,
    LogTwo,
    Lt,
    Match,
    Mul,
    Ne,
    Not,
    Or,
    Range,
    Repr,
    SetDagArg,
    SetDagName,
    SetDagOp,
    SetDagOpName,
    Shl,
    Size,
    Sort,
    Sra,
    Srl,
    StrConcat,
    Sub,
    Subst,
    Substr,
    Switch,
    Tail,
    ToLower,
    ToUpper,
    Xor,
    /// `list[index]`
    #[strum(serialize = "[i]")]
    Element,
    /// `list[indices]`
    #[strum(serialize = "[i,]")]
    Slice,
    /// `first...last`, in a slice
    #[strum(serialize = "...")]
    Interval,
}
