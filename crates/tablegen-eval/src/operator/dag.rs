//! Operators on dags, whose parts are pairs of a value and a name, the operator's pair first.

use super::{Folded, Operation, known};
use crate::fault::{Result, fail};
use crate::value::{Heap, Opcode, Value, Values};

fn is_name(heap: &Heap, value: Value) -> bool {
    value == Value::UNSET || heap.as_symbol(value).is_some()
}

pub fn assemble(heap: &mut Heap, operands: &[Value]) -> Folded {
    let [operator, values, names] = [operands[0], operands[1], operands[2]];
    if values == Value::UNSET && names == Value::UNSET {
        fail!("`!dag` needs arguments or names, but both are `?`");
    }
    let length = known!(heap.as_list(values).or(heap.as_list(names))).len();
    let unset = vec![Value::UNSET; length];
    let items = |list| {
        if list == Value::UNSET {
            Some(&unset[..])
        } else {
            heap.as_list(list)
        }
    };
    let (values, names) = (known!(items(values)), known!(items(names)));
    if names.len() != length || !names.iter().all(|&name| is_name(heap, name)) {
        return Ok(None);
    }
    let mut parts = Values::from_slice(&[operator, Value::UNSET]);
    parts.extend(
        values
            .iter()
            .zip(names)
            .flat_map(|(&value, &name)| [value, name]),
    );
    Ok(Some(heap.dag(&parts)))
}

pub fn concatenate(heap: &mut Heap, operands: &[Value]) -> Folded {
    let left = known!(heap.as_dag(operands[0]));
    let right = known!(heap.as_dag(operands[1]));
    match (heap.as_def(left[0]), heap.as_def(right[0])) {
        (Some(first), Some(second)) if first != second => {
            let (first, second) = (heap.quote(left[0]), heap.quote(right[0]));
            fail!("`!con` needs dags with one operator, not {first} and {second}");
        }
        (None, _) if left[0] != Value::UNSET => return Ok(None),
        (_, None) if right[0] != Value::UNSET => return Ok(None),
        _ => {}
    }
    let mut parts = [left, &right[2..]].concat();
    for index in [0, 1] {
        if parts[index] == Value::UNSET {
            parts[index] = right[index];
        }
    }
    Ok(Some(heap.dag(&parts)))
}

/// Which of the dag's parts a getter or a setter is about.
fn place(heap: &mut Heap, operation: Operation) -> Result<Option<usize>> {
    use Opcode::*;
    let Operation {
        opcode, operands, ..
    } = operation;
    let arguments = &known!(heap.as_dag(operands[0]))[2..];
    let count = arguments.len() / 2;
    let pair = if matches!(opcode, GetDagOp | SetDagOp | GetDagOpName | SetDagOpName) {
        0
    } else if let Some(name) = heap.as_symbol(operands[1]) {
        let has_name = |pair: &[Value]| heap.as_symbol(pair[1]) == Some(name);
        let Some(index) = arguments.chunks(2).position(has_name) else {
            fail!("`{opcode}` finds no argument named `{}`", heap.text(name));
        };
        heap.spend(index)?;
        1 + index
    } else {
        match known!(heap.as_int(operands[1])) {
            index if (0..count as i64).contains(&index) => 1 + index as usize,
            index => fail!("`{opcode}` has the index {index}, but the dag's size is {count}"),
        }
    };
    let is_name = matches!(
        opcode,
        GetDagOpName | SetDagOpName | GetDagName | SetDagName
    );
    Ok(Some(2 * pair + usize::from(is_name)))
}

pub fn get(heap: &mut Heap, operation: Operation) -> Folded {
    let place = known!(place(heap, operation)?);
    let part = heap.parts(operation.operands[0])[place];
    let is_fit = heap.types.converts(heap.type_of(part), operation.result);
    match operation.opcode {
        Opcode::GetDagOp if heap.as_def(part).is_none() => Ok(None),
        Opcode::GetDagOp if !is_fit => {
            let (operator, class) = (heap.quote(part), heap.show(operation.result));
            fail!("`!getdagop` finds {operator}, which is not of type `{class}`")
        }
        _ => Ok(Some(if is_fit { part } else { Value::UNSET })),
    }
}

pub fn set(heap: &mut Heap, operation: Operation) -> Folded {
    let place = known!(place(heap, operation)?);
    let mut new = operation.operands[operation.operands.len() - 1];
    let mut parts = Values::from_slice(heap.parts(operation.operands[0]));
    match operation.opcode {
        Opcode::SetDagArg => {}
        Opcode::SetDagOp if heap.as_def(new).is_some() => parts[1] = Value::UNSET,
        Opcode::SetDagOpName | Opcode::SetDagName if is_name(heap, new) => {}
        // llvm-tblgen does not wait for the name if it has the rest.
        Opcode::SetDagName => new = Value::UNSET,
        _ => return Ok(None),
    }
    parts[place] = new;
    Ok(Some(heap.dag(&parts)))
}
