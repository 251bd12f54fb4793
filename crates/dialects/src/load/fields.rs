//! Reading the fields of records.

use tablegen_eval::{Record, Value};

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

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
