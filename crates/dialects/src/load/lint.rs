//! What `mlir-tblgen -gen-op-defs` would refuse.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tablegen_eval::{Location, Record, Records};

use super::fields::text;
use super::predicates::Predicates;
use super::{records, traits};
use crate::definition::Definition;
use crate::format;
use crate::signature::{Arity, Division, Kind, Part};

/// A fault in an operation's record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DefinitionFault {
    /// The file, and the field or the record in it.
    pub location: Location,
    /// The bytes at fault in that file. In a format, they are inside the string.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// The name of the record. A fault in a class that it inherits lies elsewhere.
    pub record: Location,
}

/// The faults in the operations of `records` whose names are at places that `wanted` accepts.
pub fn check_definitions(
    records: &Records,
    wanted: impl Fn(&Location) -> bool,
) -> Vec<DefinitionFault> {
    let mut faults = Vec::new();
    for (record, definition) in records::operations(records, &mut Predicates::of(records)) {
        if record.is_sound() && wanted(&record.location()) {
            let earlier = faults.len();
            check_parts(record, &definition, &mut faults);
            if faults.len() == earlier {
                check_format(record, &definition, &mut faults);
            }
        }
    }
    faults
}

fn at_field(record: Record<'_>, field: &str, message: String) -> DefinitionFault {
    let location = record
        .field_location(field)
        .unwrap_or_else(|| record.location());
    DefinitionFault {
        range: location.span(),
        location,
        message,
        record: record.location(),
    }
}

fn check_parts(record: Record<'_>, definition: &Definition, faults: &mut Vec<DefinitionFault>) {
    let (signature, mut names) = (definition.signature(), FxHashSet::default());
    for (kind, field) in [
        (Kind::Operand, "arguments"),
        (Kind::Attribute, "arguments"),
        (Kind::Result, "results"),
        (Kind::Region, "regions"),
        (Kind::Successor, "successors"),
    ] {
        let mut report = |message| faults.push(at_field(record, field, message));
        let (parts, noun) = (signature.parts(kind), kind.noun());
        for name in parts
            .iter()
            .filter_map(Part::name)
            .filter(|name| !names.insert(*name))
        {
            report(format!(
                "two parts of `{}` are named `${name}`",
                definition.name()
            ));
        }
        let varies = |part: &&Part| part.arity() != Arity::Single;
        match kind {
            Kind::Operand | Kind::Result => {
                let word = if kind == Kind::Operand {
                    "Operand"
                } else {
                    "Result"
                };
                let is_divided = signature.division(kind) != Division::Unstated
                    || definition.traits().any(|name| {
                        name.contains(&format!("{word}Segments"))
                            || name.contains(&format!("Variadic{word}"))
                    });
                if parts.iter().filter(varies).count() > 1 && !is_divided {
                    report(format!(
                        "several {noun}s vary in length, so it needs `AttrSized{word}Segments` or `SameVariadic{word}Size`"
                    ));
                }
            }
            Kind::Region | Kind::Successor
                if parts.iter().rev().skip(1).any(|part| varies(&part)) =>
            {
                report(format!("only the last {noun} may be variadic"));
            }
            Kind::Attribute if parts.iter().any(|part| part.name().is_none()) => {
                report("an attribute must have a name".to_owned());
            }
            _ => {}
        }
    }
}

fn check_format(record: Record<'_>, definition: &Definition, faults: &mut Vec<DefinitionFault>) {
    let Some(format) = &definition.raw_format else {
        return;
    };
    // `mlir-tblgen` adds this interface itself where the traits settle every result.
    let traits = traits::all_traits(record);
    let infers_results = traits.iter().any(|&it| {
        text(it, "cppInterfaceName") == "InferTypeOpInterface"
            || it.name() == "SameOperandsAndResultType"
    });
    let signature = definition.signature();
    let mut inferred = Vec::new();
    if infers_results {
        inferred.extend(signature.slots(Kind::Result));
    }
    // It takes the transformer's type, whatever the comparator is.
    for &rule in traits.iter().filter(|it| it.is_a("TypesMatchWith")) {
        inferred.extend(signature.named(text(rule, "rhs")));
    }
    for error in format::lint(format, definition, &inferred) {
        let mut fault = at_field(record, "assemblyFormat", error.message);
        // A format that is put together from pieces has no one place.
        let written = fault
            .location
            .source()
            .get(fault.range.clone())
            .unwrap_or("");
        if let Some(start) = written
            .find(format.as_str())
            .map(|at| fault.range.start + at)
        {
            fault.range = start + error.range.start..start + error.range.end;
        }
        faults.push(fault);
    }
}
