//! A `TypeDef` or an `AttrDef`.

use rustc_hash::FxHashSet;
use tablegen_eval::{DagArgument, Records, Value};

use super::builders;
use super::report::{At, Report};
use crate::format;
use crate::load::fields::{arguments, is_off, is_set, text};
use crate::load::parts;
use crate::signature::{Kind, Signature};

fn cpp_type<'a>(parameter: &DagArgument<'a>) -> Option<&'a str> {
    match parameter.value {
        Value::Record(record) => record.field("cppType")?.as_str(),
        value => value.as_str(),
    }
}

pub fn check(report: &mut Report<'_>, records: &Records) {
    let record = report.record;
    let parameters = Vec::from_iter(arguments(record, "parameters"));
    check_parameters(report, &parameters, records);
    let has_default = !parameters.is_empty() && !is_set(record, "skipDefaultBuilders");
    let types: Option<Vec<_>> = parameters.iter().map(cpp_type).collect();
    builders::check(report, types.filter(|_| has_default));
    if !report.has_error() {
        check_syntax(report, &parameters);
    }
}

fn check_parameters(report: &mut Report<'_>, parameters: &[DagArgument<'_>], records: &Records) {
    let mut names = FxHashSet::default();
    // The class and the refusal came in one version of MLIR.
    let refuses_raw_integers =
        records.class("APIntParameter").is_some() && !is_off(report.record, "genStorageClass");
    for parameter in parameters {
        let Some(name) = parameter.name else {
            report.error(At::Field("parameters"), "a parameter must have a name");
            continue;
        };
        let word = format!("${name}");
        let at = At::Word("parameters", &word, 0);
        let comparator = parameter.value.as_record().map(|it| text(it, "comparator"));
        match cpp_type(parameter) {
            _ if !names.insert(name) => report.error(
                At::Word("parameters", &word, 1),
                format!("two parameters are named `{word}`"),
            ),
            None => report.error(
                at,
                format!("`{word}` must be a C++ type in quotes, such as \"::mlir::IntegerAttr\", or an `AttrOrTypeParameter`"),
            ),
            Some("APInt" | "llvm::APInt" | "::llvm::APInt")
                if refuses_raw_integers && comparator.is_none_or(str::is_empty) =>
            {
                report.error(
                    at,
                    format!("`{word}` needs `APIntParameter`, since `==` fails on an `APInt` of another width"),
                );
            }
            Some(_) => {}
        }
    }
}

fn check_syntax(report: &mut Report<'_>, parameters: &[DagArgument<'_>]) {
    let record = report.record;
    let string = |field| record.field(field).and_then(Value::as_str);
    let (format, is_custom) = (
        string("assemblyFormat"),
        is_set(record, "hasCustomAssemblyFormat"),
    );
    let has_syntax = format.is_some() || is_custom;
    if format.is_some() && is_custom {
        let message = "`assemblyFormat` and `hasCustomAssemblyFormat` exclude each other";
        report.error(At::Field("hasCustomAssemblyFormat"), message);
    } else if string("mnemonic").is_none() && has_syntax {
        report.error(At::Record, "it has a syntax, so it needs a `mnemonic`");
    } else if string("mnemonic").is_some() && !has_syntax && !parameters.is_empty() {
        let message = "it has a mnemonic and parameters, so it needs `assemblyFormat` or `hasCustomAssemblyFormat`";
        report.error(At::Record, message);
    } else if format.is_some() && is_off(record, "genAccessors") {
        let message = "`assemblyFormat` needs the accessors";
        report.error(At::Field("genAccessors"), message);
    } else if let Some(format) = format {
        let (mut signature, mut self_types) = (Signature::default(), Vec::new());
        for parameter in parameters {
            let part = parts::parameter(record, parameter.name, parameter.value);
            signature.add(Kind::Attribute, part);
            let class = parameter.value.as_record();
            if class.is_some_and(|it| it.is_a("AttributeSelfTypeParameter")) {
                self_types.extend(signature.slots(Kind::Attribute).last());
            }
        }
        report.format_errors(
            format,
            format::lint_parameters(format, &signature, &self_types),
        );
    }
}
