//! Arithmetic, logic and comparison. Integers have 64 bits and wrap around.

use super::{Folded, known};
use crate::fault::fail;
use crate::value::{Heap, Opcode, Shape, Symbol, Value};

pub fn binary(heap: &mut Heap, opcode: Opcode, operands: &[Value]) -> Folded {
    let left = known!(heap.as_int(operands[0]));
    let right = known!(heap.as_int(operands[1]));
    let result = match opcode {
        Opcode::Add => left.wrapping_add(right),
        Opcode::Sub => left.wrapping_sub(right),
        Opcode::Mul => left.wrapping_mul(right),
        Opcode::And => left & right,
        Opcode::Or => left | right,
        Opcode::Xor => left ^ right,
        Opcode::Div => match left.checked_div(right) {
            Some(quotient) => quotient,
            None if right == 0 => fail!("`!div` divides by zero"),
            None => fail!("`!div` of {left} by {right} overflows"),
        },
        _ if !(0..64).contains(&right) => fail!("`{opcode}` shifts by {right}, outside 0...63"),
        Opcode::Shl => left << right,
        Opcode::Sra => left >> right,
        _ => (left.cast_unsigned() >> right).cast_signed(),
    };
    Ok(Some(heap.int(result)))
}

pub fn unary(heap: &mut Heap, opcode: Opcode, operand: Value) -> Folded {
    let number = known!(heap.as_int(operand));
    Ok(Some(match opcode {
        Opcode::Not => heap.int(number == 0),
        _ if number <= 0 => fail!("`!logtwo` needs a positive number, not {number}"),
        _ => heap.int(number.ilog2()),
    }))
}

/// What `!eq` compares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Number(i64),
    Text(Symbol),
    Record(Value),
}

impl Identity {
    pub fn of(heap: &Heap, value: Value) -> Option<Self> {
        match heap.shape(value) {
            Shape::String { text, .. } => Some(Self::Text(text)),
            Shape::Def { .. } => Some(Self::Record(value)),
            _ => heap.as_int(value).map(Self::Number),
        }
    }
}

pub fn compare(heap: &Heap, opcode: Opcode, operands: &[Value]) -> Option<Value> {
    let left = Identity::of(heap, operands[0])?;
    let right = Identity::of(heap, operands[1])?;
    let order = || match (left, right) {
        (Identity::Number(left), Identity::Number(right)) => Some(left.cmp(&right)),
        _ => Some(heap.as_bytes(operands[0])?.cmp(heap.as_bytes(operands[1])?)),
    };
    Some(Value::bit(match opcode {
        Opcode::Eq => left == right,
        Opcode::Ne => left != right,
        Opcode::Lt => order()?.is_lt(),
        Opcode::Le => order()?.is_le(),
        Opcode::Gt => order()?.is_gt(),
        _ => order()?.is_ge(),
    }))
}
