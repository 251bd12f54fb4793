//! Operators on lists. A list's length is known even while its elements are not.

use rustc_hash::FxHashSet;

use super::integer::Identity;
use super::{Folded, Operation, known};
use crate::fault::fail;
use crate::value::{Heap, Opcode, Shape, Type, Value, Values, check_length};

pub fn measure(heap: &mut Heap, opcode: Opcode, operand: Value) -> Option<Value> {
    let size = match heap.shape(operand) {
        Shape::List => heap.parts(operand).len(),
        Shape::Dag => heap.parts(operand).len() / 2 - 1,
        _ => heap.as_bytes(operand)?.len(),
    };
    Some(match opcode {
        Opcode::Empty => heap.int(size == 0),
        _ => heap.int(size as i64),
    })
}

pub fn range(heap: &mut Heap, opcode: Opcode, operands: &[Value]) -> Folded {
    let start = i128::from(known!(heap.as_int(operands[0])));
    let end = i128::from(known!(heap.as_int(operands[1])));
    let (length, step) = if opcode == Opcode::Interval {
        ((end - start).abs() + 1, if end < start { -1 } else { 1 })
    } else {
        let step = i128::from(known!(heap.as_int(operands[2])));
        if step == 0 {
            fail!("the step of `!range` is 0");
        }
        (((end - start + step - step.signum()) / step).max(0), step)
    };
    let numbers: Values = (0..check_length(length)?)
        .map(|index| heap.int((start + step * index as i128) as i64))
        .collect();
    Ok(Some(heap.make(Shape::List, Type::INT_LIST, &numbers)))
}

pub fn repeat(heap: &mut Heap, operands: &[Value]) -> Folded {
    let count = check_length(known!(heap.as_int(operands[1])))?;
    let elements = Values::from_elem(operands[0], count);
    Ok(Some(heap.list(heap.type_of(operands[0]), &elements)))
}

/// An index out of range is no fault yet: it may be in a branch that is never taken.
fn at(heap: &Heap, list: &[Value], index: Value) -> Option<Value> {
    list.get(usize::try_from(heap.as_int(index)?).ok()?)
        .copied()
}

/// The element at the second operand, or without one the first.
pub fn element(heap: &Heap, operands: &[Value]) -> Option<Value> {
    let index = operands.get(1).copied().unwrap_or(Value::bit(false));
    at(heap, heap.as_list(operands[0])?, index)
}

/// The operators that make a list from the elements of others.
pub fn rearrange(heap: &mut Heap, operation: Operation) -> Folded {
    let Operation {
        opcode, operands, ..
    } = operation;
    let list = known!(heap.as_list(operands[0]));
    let other = known!(heap.as_list(operands[operands.len() - 1]));
    let mut ty = heap.type_of(operands[0]);
    let elements: Values = match opcode {
        Opcode::Tail => known!(list.get(1..)).into(),
        Opcode::ListConcat => list.iter().chain(other).copied().collect(),
        Opcode::Slice => known!(other.iter().map(|&index| at(heap, list, index)).collect()),
        Opcode::ListRemove => {
            let identity = |&item: &Value| Identity::of(heap, item);
            let removed: FxHashSet<_> = other.iter().filter_map(identity).collect();
            let stays = |item: &Value| identity(item).is_none_or(|item| !removed.contains(&item));
            list.iter().copied().filter(stays).collect()
        }
        _ => {
            let is_list = |ty: &Type| heap.types.element(*ty).is_some();
            let Some(inner) = heap.types.element(ty).filter(is_list) else {
                return Ok(Some(operands[0]));
            };
            ty = inner;
            let mut flat = Values::new();
            for &item in list {
                flat.extend_from_slice(known!(heap.as_list(item)));
            }
            flat
        }
    };
    heap.spend(list.len() + other.len())?;
    Ok(Some(heap.make(Shape::List, ty, &elements)))
}
