//! The `builders` of an operation, a type or an attribute.

use rustc_hash::FxHashSet;
use tablegen_eval::{DagArgument, Record, Value};

use super::report::{At, Report};
use crate::load::fields::{arguments, is_set, links, operator_name, text};

const AT: At<'_> = At::Field("builders");

fn cpp_type<'a>(parameter: &DagArgument<'a>) -> Option<&'a str> {
    match parameter.value {
        Value::Record(record) if record.is_a("CArg") => Some(text(record, "type")),
        value => value.as_str(),
    }
}

fn has_default(parameter: &DagArgument<'_>) -> bool {
    let record = parameter.value.as_record();
    record.is_some_and(|it| !text(it, "defaultValue").is_empty())
}

/// `default` has the C++ types of the parameters of the builder that is generated, if they are known.
pub fn check(report: &mut Report<'_>, default: Option<Vec<&str>>) {
    let is_operation = report.record.is_a("Op");
    let mut signatures = FxHashSet::from_iter(default.map(|types| (false, types)));
    for builder in links(report.record, "builders") {
        let Some(types) = parameter_types(report, builder, is_operation) else {
            continue;
        };
        let message = format!("another builder also takes `({})`", types.join(", "));
        if signatures.insert((is_set(builder, "hasInferredContextParam"), types)) {
            continue;
        }
        // Older versions drop such a builder of a type or an attribute without a word.
        if is_operation {
            report.error(AT, message);
        } else {
            report.warning(AT, message);
        }
    }
}

/// `None` after a fault.
fn parameter_types<'a>(
    report: &mut Report<'_>,
    builder: Record<'a>,
    is_operation: bool,
) -> Option<Vec<&'a str>> {
    let parameters = Vec::from_iter(arguments(builder, "dagParams"));
    let types: Option<Vec<_>> = parameters.iter().map(cpp_type).collect();
    let mut from_first_default = parameters.iter().skip_while(|it| !has_default(it));
    let message = if operator_name(builder, "dagParams")? != "ins" {
        "a builder's parameters must be written `(ins …)`"
    } else if types.is_none() {
        "a builder's parameter must be a C++ type in quotes, or a `CArg`"
    } else if !from_first_default.all(has_default) {
        "a builder's parameter needs a default value if one before it has one"
    } else if !is_operation && parameters.iter().any(|it| it.name.is_none()) {
        "a builder's parameter must have a name"
    } else {
        return types;
    };
    report.error(AT, message);
    None
}
