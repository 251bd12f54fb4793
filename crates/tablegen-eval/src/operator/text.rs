//! Operators on strings. Positions and lengths count bytes.

use memchr::memmem;

use super::{Folded, Patterns, known};
use crate::fault::{Result, fail};
use crate::value::{Heap, Opcode, Shape, Value, check_size};

pub fn concatenate(heap: &mut Heap, operands: &[Value]) -> Option<Value> {
    let text = [heap.as_bytes(operands[0])?, heap.as_bytes(operands[1])?].concat();
    let is_code = operands.iter().any(|&operand| heap.is_code(operand));
    Some(heap.string(text, is_code))
}

pub fn interleave(heap: &mut Heap, operands: &[Value]) -> Folded {
    let items = known!(heap.as_list(operands[0]));
    let separator = known!(heap.as_bytes(operands[1]));
    check_size(items.len().saturating_mul(separator.len()))?;
    let mut text = Vec::new();
    for (index, &item) in items.iter().enumerate() {
        if index > 0 {
            text.extend_from_slice(separator);
        }
        match heap.as_bytes(item) {
            Some(bytes) => text.extend_from_slice(bytes),
            None => text.extend(known!(heap.as_int(item)).to_string().bytes()),
        }
    }
    let is_code = items.iter().skip(1).any(|&item| heap.is_code(item));
    heap.spend(items.len())?;
    Ok(Some(heap.string(text, is_code)))
}

pub fn substitute(heap: &mut Heap, operands: &[Value]) -> Folded {
    let [target, replacement, subject] = [operands[0], operands[1], operands[2]];
    // llvm-tblgen compares three variables by name, without waiting for their values.
    let all = |is: fn(Shape) -> bool| operands.iter().all(|&operand| is(heap.shape(operand)));
    if all(|shape| matches!(shape, Shape::Def { .. }))
        || all(|shape| matches!(shape, Shape::Variable(_)))
    {
        return Ok(Some(if subject == target {
            replacement
        } else {
            subject
        }));
    }
    let target = known!(heap.as_bytes(target));
    let replacement = known!(heap.as_bytes(replacement));
    let original = known!(heap.as_bytes(subject));
    if target.is_empty() {
        fail!("`!subst` cannot replace the empty string");
    }
    let (mut text, mut copied) = (Vec::with_capacity(original.len()), 0);
    for start in memmem::find_iter(original, target) {
        text.extend_from_slice(&original[copied..start]);
        text.extend_from_slice(replacement);
        check_size(text.len())?;
        copied = start + target.len();
    }
    text.extend_from_slice(&original[copied..]);
    heap.spend_on(subject)?;
    Ok(Some(heap.string(text, false)))
}

fn suffix(text: &[u8], start: i64, opcode: Opcode) -> Result<&[u8]> {
    match usize::try_from(start)
        .ok()
        .and_then(|start| text.get(start..))
    {
        Some(suffix) => Ok(suffix),
        None => fail!("`{opcode}` starts at {start}, outside 0...{}", text.len()),
    }
}

pub fn substring(heap: &mut Heap, operands: &[Value]) -> Folded {
    let text = known!(heap.as_bytes(operands[0]));
    let start = known!(heap.as_int(operands[1]));
    let length = known!(heap.as_int(operands[2]));
    let rest = suffix(text, start, Opcode::Substr)?;
    if length < 0 {
        fail!("`!substr` has the negative length {length}");
    }
    let part = rest[..length.min(rest.len() as i64) as usize].to_vec();
    Ok(Some(heap.string(part, heap.is_code(operands[0]))))
}

pub fn find(heap: &mut Heap, operands: &[Value]) -> Folded {
    let text = known!(heap.as_bytes(operands[0]));
    let needle = known!(heap.as_bytes(operands[1]));
    let start = known!(heap.as_int(operands[2]));
    let offset = memmem::find(suffix(text, start, Opcode::Find)?, needle);
    heap.spend_on(operands[0])?;
    Ok(Some(
        heap.int(offset.map_or(-1, |offset| start + offset as i64)),
    ))
}

pub fn change_case(heap: &mut Heap, opcode: Opcode, operand: Value) -> Option<Value> {
    let text = match opcode {
        Opcode::ToLower => heap.as_bytes(operand)?.to_ascii_lowercase(),
        _ => heap.as_bytes(operand)?.to_ascii_uppercase(),
    };
    Some(heap.string(text, false))
}

pub fn matches(heap: &mut Heap, patterns: &mut Patterns, operands: &[Value]) -> Folded {
    let text = known!(heap.as_symbol(operands[0]));
    let pattern = known!(heap.as_symbol(operands[1]));
    Ok(Some(Value::bit(patterns.is_match(heap, pattern, text)?)))
}
