//! Finds the fields that a finished record must not leave unresolved, and says why they are.

use crate::fault::{Fault, Result, Span};
use crate::store::Field;
use crate::value::{Heap, Opcode, Shape, Symbol, Table, Value};

pub fn check_resolved(heap: &Heap, fields: &Table<Field>, record: Symbol) -> Result<()> {
    // A bit may go on referring to a field, as in an instruction's encoding.
    let is_settled_bit = |&bit: &Value| {
        let is_taken = matches!(heap.shape(bit), Shape::BitOf(_));
        let source = if is_taken { heap.parts(bit)[0] } else { bit };
        heap.is_resolved(bit)
            || matches!(heap.shape(source), Shape::Variable(name) if fields.get(name).is_some())
    };
    for &(name, Field { value, is_open, .. }) in fields.entries() {
        if is_open || heap.is_resolved(value) {
            continue;
        }
        let stuck = match heap.shape(value) {
            Shape::Bits => heap
                .parts(value)
                .iter()
                .copied()
                .find(|bit| !is_settled_bit(bit)),
            _ => Some(value),
        };
        if let Some(stuck) = stuck {
            let (reason, span) = explain(heap, fields, stuck);
            let (name, record) = (heap.text(name), heap.text(record));
            return Err(Fault::new(
                format!("cannot resolve the field `{name}` of `{record}`: {reason}"),
                span,
            ));
        }
    }
    Ok(())
}

/// Finds the innermost part that keeps a value from folding, and the nearest known place.
fn explain(heap: &Heap, fields: &Table<Field>, mut value: Value) -> (String, Option<Span>) {
    let mut span = None;
    loop {
        span = heap.span(value).or(span);
        let inputs = match heap.shape(value) {
            Shape::Operation(
                Opcode::Foreach | Opcode::Filter | Opcode::Sort | Opcode::Foldl,
                _,
            ) => &heap.parts(value)[1..2],
            Shape::Operation(Opcode::If, _) => &heap.parts(value)[..1],
            _ => heap.parts(value),
        };
        match inputs.iter().find(|&&part| !heap.is_resolved(part)) {
            Some(&part) => value = part,
            None => break,
        }
    }
    let quoted = heap.quote(value);
    let reason = match heap.shape(value) {
        Shape::Variable(name) => match fields.get(name) {
            Some(field) if field.value == Value::UNSET => format!("{quoted} is unset"),
            Some(_) => format!("{quoted} depends on itself or has no value"),
            None => format!("{quoted} has no value"),
        },
        Shape::Operation(Opcode::Cast, to) => {
            format!(
                "{} does not convert to `{}`",
                heap.describe(heap.parts(value)[0]),
                heap.show(to)
            )
        }
        Shape::Operation(Opcode::Element | Opcode::Slice | Opcode::Head | Opcode::Tail, _)
            if heap.parts(value).iter().all(|&part| part != Value::UNSET) =>
        {
            format!("{quoted} is out of range")
        }
        _ => format!("{quoted} has no value"),
    };
    (reason, span)
}
