//! Bang operators: their signatures, and how each family folds.
//!
//! A fold gives `None` while an operand is not known well enough, and the operation stays as it
//! is. The operators that bind a variable fold in `build`, which can substitute.

mod dag;
mod integer;
mod list;
mod lookup;
mod pattern;
mod signature;
mod text;

pub use pattern::Patterns;
pub use signature::{Operand, Signature};

use crate::fault::{Result, fail};
use crate::store::Store;
use crate::value::{DefId, Heap, Opcode, Shape, Type, Value};

/// How far a value is from its end, which decides what a search among the records may conclude.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Outside any record.
    Statement,
    /// In a class, or in a record that is not yet complete.
    Draft,
    /// No more will be known. A record that is being finished may refer to itself.
    Final(Option<DefId>),
}

#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub opcode: Opcode,
    /// The type in angle brackets, or `Type::UNSET`.
    pub annotation: Type,
    pub result: Type,
    pub operands: &'a [Value],
}

type Folded = Result<Option<Value>>;

/// Unwraps an operand that a fold needs, or leaves the operation for later.
macro_rules! known {
    ($option:expr) => {
        match $option {
            Some(known) => known,
            None => return Ok(None),
        }
    };
}
use known;

pub fn fold(
    store: &mut Store,
    patterns: &mut Patterns,
    operation: Operation,
    stage: Stage,
) -> Folded {
    use Opcode::*;
    let Operation {
        opcode, operands, ..
    } = operation;
    let heap = &mut store.heap;
    for &operand in operands {
        // Reading these takes time that no new value accounts for.
        if heap.shape(operand) == Shape::Bits || matches!(opcode, Lt | Le | Gt | Ge) {
            heap.spend_on(operand)?;
        }
    }
    match opcode {
        Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl => {
            integer::binary(heap, opcode, operands)
        }
        Not | LogTwo => integer::unary(heap, opcode, operands[0]),
        Eq | Ne | Lt | Le | Gt | Ge => Ok(integer::compare(heap, opcode, operands)),
        If => Ok(short_circuit(heap, opcode, operands)),
        Cond => first_true_clause(heap, operation),

        StrConcat => Ok(text::concatenate(heap, operands)),
        Interleave => text::interleave(heap, operands),
        Subst => text::substitute(heap, operands),
        Substr => text::substring(heap, operands),
        Find => text::find(heap, operands),
        ToLower | ToUpper => Ok(text::change_case(heap, opcode, operands[0])),
        Match => text::matches(heap, patterns, operands),

        Size | Empty => Ok(list::measure(heap, opcode, operands[0])),
        Range | Interval => list::range(heap, opcode, operands),
        ListSplat => list::repeat(heap, operands),
        Head | Element => Ok(list::element(heap, operands)),
        Tail | ListConcat | ListRemove | ListFlatten | Slice => list::rearrange(heap, operation),

        Dag => dag::assemble(heap, operands),
        Con => dag::concatenate(heap, operands),
        GetDagOp | GetDagOpName | GetDagArg | GetDagName => dag::get(heap, operation),
        SetDagOp | SetDagOpName | SetDagArg | SetDagName => dag::set(heap, operation),

        Cast => lookup::cast(store, operands[0], operation.annotation, stage),
        IsA => Ok(lookup::is_a(heap, operands[0], operation.annotation)),
        Exists => Ok(lookup::exists(
            store,
            operands[0],
            operation.annotation,
            stage,
        )),
        Instances => lookup::instances(store, patterns, operation, stage),
        Initialized | Repr if !heap.is_resolved(operands[0]) => Ok(None),
        Initialized => Ok(Some(heap.int(operands[0] != Value::UNSET))),
        Repr => lookup::represent(store, operands[0]).map(Some),

        Foreach | Filter | Foldl | Sort | Switch => Ok(None),
    }
}

/// The result of an operation whose first operand makes the others needless. Those are then not
/// evaluated, so they may recurse or divide by zero.
pub fn short_circuit(heap: &Heap, opcode: Opcode, operands: &[Value]) -> Option<Value> {
    let first = operands[0];
    match opcode {
        Opcode::If => heap
            .as_int(first)
            .map(|test| operands[if test != 0 { 1 } else { 2 }]),
        Opcode::And if heap.as_int(first) == Some(0) => Some(first),
        Opcode::Or if heap.as_int(first) == Some(-1) => Some(first),
        _ => None,
    }
}

fn first_true_clause(heap: &mut Heap, operation: Operation) -> Folded {
    for clause in operation.operands.chunks(2) {
        if known!(heap.as_int(clause[0])) != 0 {
            return Ok(heap.convert(clause[1], operation.result));
        }
    }
    fail!("no condition of `!cond` is true")
}
