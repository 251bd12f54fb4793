//! Reading the fields of records.

use tablegen_eval::{DagArgument, Record, Value};

pub fn text<'a>(record: Record<'a>, field: &str) -> &'a str {
    record.field(field).and_then(Value::as_str).unwrap_or("")
}

pub fn link<'a>(record: Record<'a>, field: &str) -> Option<Record<'a>> {
    record.field(field)?.as_record()
}

pub fn links<'a>(record: Record<'a>, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
    let list = record.field(field).and_then(Value::as_list);
    (list.into_iter().flat_map(|list| list.iter())).filter_map(Value::as_record)
}

pub fn is_set(record: Record<'_>, field: &str) -> bool {
    record.field(field).and_then(Value::as_int) == Some(1)
}

/// Whether a bit is there and clear. Another version of MLIR may lack it.
pub fn is_off(record: Record<'_>, field: &str) -> bool {
    record.field(field).and_then(Value::as_int) == Some(0)
}

pub fn arguments<'a>(
    record: Record<'a>,
    field: &str,
) -> impl Iterator<Item = DagArgument<'a>> + use<'a> {
    let dag = record.field(field).and_then(Value::as_dag);
    dag.into_iter().flat_map(|dag| dag.arguments())
}

/// The `ins` of `(ins …)`.
pub fn operator_name<'a>(record: Record<'a>, field: &str) -> Option<&'a str> {
    Some(
        record
            .field(field)?
            .as_dag()?
            .operator()
            .as_record()?
            .name(),
    )
}

/// The constraint of an argument or a result, which `Arg<…>` and `Res<…>` wrap.
pub fn constraint_of(value: Value<'_>) -> Option<Record<'_>> {
    let record = value.as_record()?;
    let wrapped = link(record, "constraint").filter(|_| record.is_a("OpVariable"));
    Some(wrapped.unwrap_or(record))
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
