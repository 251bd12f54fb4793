//! What `mlir-tblgen` would refuse, or turn into C++ that cannot work. A module for each kind of record.

mod report;

mod builders;
mod declarations;
mod pattern_tree;

mod operations;
mod patterns;
mod types;

use rustc_hash::FxHashMap;
use tablegen_eval::{Location, Record, Records};

use super::fields::{link, text};
use super::predicates::Predicates;
use super::records;
pub use report::DefinitionFault;
use report::{At, Report};

/// The faults in those of `records` whose names are at places that `wanted` accepts.
pub fn check_definitions(
    records: &Records,
    wanted: impl Fn(&Location) -> bool,
) -> Vec<DefinitionFault> {
    let (mut faults, mut predicates) = (Vec::new(), Predicates::of(records));
    let mut first_by_name = FxHashMap::default();
    for record in records.iter().filter(|record| record.is_sound()) {
        let registered = registered_name(record);
        let first = registered.map(|name| *first_by_name.entry(name).or_insert(record));
        if !wanted(&record.location()) {
            continue;
        }
        let mut report = Report {
            record,
            faults: Vec::new(),
        };
        if record.is_a("Op") {
            if let Some(definition) = records::operation(record, &mut predicates) {
                operations::check(&mut report, &definition);
            }
        } else if record.is_a("AttrOrTypeDef") {
            types::check(&mut report, records);
        } else if record.is_a("Pattern") {
            patterns::check(&mut report);
        } else {
            declarations::check(&mut report);
        }
        if let (Some(first), Some((noun, _, name))) = (first.filter(|it| *it != record), registered)
        {
            let message = format!(
                "`{}` is also the {noun} named `{name}`, and only one of them can be registered",
                first.name()
            );
            report.warning(At::Record, message);
        }
        faults.extend(report.faults);
    }
    faults
}

/// What kind of thing the record is, its dialect, and the name that must be its alone there.
fn registered_name(record: Record<'_>) -> Option<(&'static str, Option<&str>, &str)> {
    let kinds = [
        ("Op", "operation", "opDialect", "opName"),
        ("TypeDef", "type", "dialect", "mnemonic"),
        ("AttrDef", "attribute", "dialect", "mnemonic"),
        ("PassBase", "pass", "dialect", "argument"),
    ];
    let (_, noun, dialect, name) = kinds.into_iter().find(|kind| record.is_a(kind.0))?;
    let name = text(record, name);
    (!name.is_empty()).then(|| (noun, link(record, dialect).map(Record::name), name))
}
