//! Enums, interfaces and passes.

use rustc_hash::FxHashSet;
use tablegen_eval::Value;

use super::report::{At, Report};
use crate::format::is_keyword;
use crate::load::fields::{arguments, is_off, links, text};

pub fn check(report: &mut Report<'_>) {
    let record = report.record;
    if record.is_a("EnumInfo") || record.is_a("EnumAttrInfo") {
        check_enum(report);
    } else if record.is_a("Interface") && !record.is_a("DeclareInterfaceMethods") {
        check_interface(report);
    } else if record.is_a("PassBase") {
        check_pass(report);
    }
}

fn has_only_name_parts(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn check_enum(report: &mut Report<'_>) {
    let record = report.record;
    let has_flags = record.is_a("BitEnumBase") || record.is_a("BitEnumAttr");
    let (mut symbols, mut words) = (FxHashSet::default(), FxHashSet::default());
    let mut values = FxHashSet::default();
    for case in links(record, "enumerants") {
        let (symbol, word) = (text(case, "symbol"), text(case, "str"));
        let value = case.field("value").and_then(Value::as_int).unwrap_or(-1);
        let problem = if has_flags && is_off(record, "printBitEnumQuoted") && !is_keyword(word) {
            let message = format!("`{word}` is no keyword, so the enum needs `printBitEnumQuoted`");
            report.error(At::Record, message);
            continue;
        } else if !has_only_name_parts(symbol) {
            format!("the case `{symbol}` is not a C++ name")
        } else if !symbols.insert(symbol) {
            format!("two cases are named `{symbol}`")
        } else if !words.insert(word) {
            format!("two cases are spelled `{word}`, so `{symbol}` cannot be parsed")
        } else if !has_flags && value >= 0 && !values.insert(value) {
            format!(
                "`{symbol}` has the value {value}, as an earlier case does, which C++ refuses in a `switch`"
            )
        } else {
            continue;
        };
        report.warning(At::Record, problem);
    }
}

fn check_interface(report: &mut Report<'_>) {
    let mut signatures = FxHashSet::default();
    let mut names = Vec::new();
    for method in links(report.record, "methods") {
        let name = text(method, "name");
        let quoted = format!("\"{name}\"");
        let at = At::Word(
            "methods",
            &quoted,
            names.iter().filter(|it| **it == name).count(),
        );
        names.push(name);
        let types = arguments(method, "arguments").map(|it| it.value.as_str());
        let Some(types) = types.collect::<Option<Vec<_>>>() else {
            let message = format!("each argument of `{name}` must be a C++ type in quotes");
            report.error(at, message);
            continue;
        };
        if arguments(method, "arguments").any(|it| it.name.is_none()) {
            let message = format!("an argument of `{name}` has no name, so C++ cannot pass it on");
            report.warning(at, message);
        } else if !signatures.insert((name, types)) {
            report.warning(
                at,
                format!("`{name}` is declared twice with these arguments"),
            );
        }
    }
}

fn check_pass(report: &mut Report<'_>) {
    let record = report.record;
    let flag = text(record, "argument");
    if flag.contains(char::is_whitespace) {
        let message = format!("a pipeline cannot name `{flag}`, since it has a blank");
        report.warning(At::Record, message);
    }
    let (mut members, mut flags) = (FxHashSet::default(), FxHashSet::default());
    for field in ["options", "statistics"] {
        for member in links(record, field) {
            let (name, flag) = (text(member, "cppName"), text(member, "argument"));
            let is_repeated = !members.insert(name);
            let problem = if !has_only_name_parts(name) {
                format!("`{name}` is not a C++ name; the name of the variable comes first")
            } else if is_repeated {
                format!("the pass has two members named `{name}`")
            } else if field == "options" && !flags.insert(flag) {
                format!("the pass has two options with the flag `{flag}`")
            } else {
                continue;
            };
            let quoted = format!("\"{name}\"");
            report.warning(At::Word(field, &quoted, usize::from(is_repeated)), problem);
        }
    }
}
