//! Operators that ask about types and about the records defined so far.

use super::{Folded, Operation, Patterns, Stage, known};
use crate::fault::{Result, fail};
use crate::store::Store;
use crate::value::{Heap, Shape, Symbol, Type, Value, Values};

fn find_record(store: &Store, name: Symbol, stage: Stage) -> Option<Value> {
    let own = || match stage {
        Stage::Final(Some(id)) => Some(store.def(id)).filter(|def| def.name == name),
        _ => None,
    };
    store.find_def(name).or_else(own).map(|def| def.value)
}

pub fn cast(store: &mut Store, operand: Value, to: Type, stage: Stage) -> Folded {
    let heap = &mut store.heap;
    match heap.shape(operand) {
        Shape::Def { name, .. } if to == Type::STRING => Ok(Some(heap.name(name))),
        Shape::Int(_) | Shape::Bit(_) | Shape::Bits if to == Type::STRING => {
            let number = known!(heap.as_int(operand));
            Ok(Some(heap.string(number.to_string(), false)))
        }
        Shape::String { text, .. } if heap.types.is_record(to) => {
            let (heap, name) = (&store.heap, store.heap.text(text));
            match find_record(store, text, stage) {
                Some(record) if heap.types.is_subtype(heap.type_of(record), to) => Ok(Some(record)),
                Some(_) => fail!("the record `{name}` is not of type `{}`", heap.show(to)),
                None if matches!(stage, Stage::Final(_)) => fail!("unknown record `{name}`"),
                None => Ok(None),
            }
        }
        _ => Ok(heap.convert(operand, to)),
    }
}

pub fn is_a(heap: &mut Heap, operand: Value, wanted: Type) -> Option<Value> {
    let (types, ty) = (&heap.types, heap.type_of(operand));
    let is_one = types.converts(ty, wanted);
    let may_become_one =
        operand == Value::UNSET || (types.is_record(wanted) && !heap.is_resolved(operand));
    (is_one || !may_become_one).then(|| heap.int(is_one))
}

pub fn exists(store: &mut Store, name: Value, class: Type, stage: Stage) -> Option<Value> {
    let record = find_record(store, store.heap.as_symbol(name)?, stage);
    let heap = &mut store.heap;
    let is_found = match record {
        Some(record) => heap.types.is_subtype(heap.type_of(record), class),
        None if matches!(stage, Stage::Final(_)) => false,
        None => return None,
    };
    Some(heap.int(is_found))
}

pub fn instances(
    store: &mut Store,
    patterns: &mut Patterns,
    operation: Operation,
    stage: Stage,
) -> Folded {
    if stage == Stage::Draft {
        return Ok(None);
    }
    let heap = &mut store.heap;
    let pattern = known!(heap.as_symbol(operation.operands[0]));
    heap.spend(store.defs.len())?;
    let mut found = Vec::new();
    for def in &store.defs {
        if heap
            .types
            .is_subtype(heap.type_of(def.value), operation.annotation)
            && store.def_names.contains_key(&def.name)
            && patterns.is_match(heap, pattern, def.name)?
        {
            found.push(def);
        }
    }
    found.sort_by(|left, right| natural_order(heap.text(left.name), heap.text(right.name)));
    let values: Values = found.iter().map(|def| def.value).collect();
    Ok(Some(heap.list(operation.annotation, &values)))
}

/// Compares runs of digits by their length first, so that `R2` comes before `R10`.
fn natural_order(left: &str, right: &str) -> std::cmp::Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = name
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| {
            (
                if run[0].is_ascii_digit() {
                    b'0'
                } else {
                    run[0]
                },
                run.len(),
                run,
            )
        })
    }
    runs(left).cmp(runs(right))
}

pub fn represent(store: &mut Store, operand: Value) -> Result<Value> {
    let text = match store.heap.as_def(operand) {
        Some(id) => store.show_def(id),
        None => store.heap.show(operand).to_string(),
    };
    store.heap.spend(text.len())?;
    Ok(store.heap.string(text, false))
}
