//! From TableGen records to definitions. The class and field names are those of MLIR's `OpBase.td`.

use std::sync::LazyLock;

use regex::Regex;
use tablegen_eval::{Record, Records};

use super::fields::{arguments, constraint_of, is_set, link, on_one_line, text};
use super::predicates::{Predicates, spelled_name};
use super::{parts, traits};
use crate::definition::{Definition, Details, Traits};
use crate::format::{self, Language};
use crate::signature::Kind;

static DEFAULT_DIALECT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"getDefaultDialect\(\)\s*\{\s*return\s*"(\w+)""#).expect("the pattern is valid")
});

/// The operations in `records`, each with its record. Their formats are not compiled yet.
fn operations<'a>(
    records: &'a Records,
    predicates: &mut Predicates<'a>,
) -> Vec<(Record<'a>, Definition)> {
    let all = records.derived_from("Op");
    all.filter_map(|record| Some((record, operation(record, predicates)?)))
        .collect()
}

/// The operations, types and attributes in `records`. An operation's format that cannot be read adds
/// a warning, and counts as C++.
pub fn definitions(records: &Records, warnings: &mut Vec<String>) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for (record, mut definition) in operations(records, &mut Predicates::of(records)) {
        let format = definition.raw_format.as_deref().unwrap_or("");
        if let Err(error) = format::validate(format, definition.signature(), Language::Operation) {
            let (place, name, problem) = (record.location(), definition.name(), error.message);
            warnings.push(format!(
                "{place}: the format of `{name}` is not used: {problem}"
            ));
            definition.raw_format = None;
        }
        definitions.push(definition);
    }
    definitions.extend(
        records
            .derived_from("AttrOrTypeDef")
            .filter_map(type_or_attribute),
    );
    definitions
}

fn described(record: Record<'_>, name: String) -> Definition {
    let format = Some(text(record, "assemblyFormat")).filter(|format| !format.trim().is_empty());
    Definition {
        name,
        summary: on_one_line(text(record, "summary")),
        description: textwrap::dedent(text(record, "description"))
            .trim()
            .to_owned(),
        assembly_format: format.map(on_one_line),
        raw_format: format.map(str::to_owned),
        location: Some(record.location()),
        details: Details {
            is_incomplete: !record.is_sound(),
            ..Details::default()
        },
        ..Definition::default()
    }
}

fn type_or_attribute(record: Record<'_>) -> Option<Definition> {
    let mut definition = described(record, spelled_name(record)?);
    for argument in arguments(record, "parameters") {
        let part = parts::parameter(record, argument.name, argument.value);
        definition.details.signature.add(Kind::Attribute, part);
    }
    let has_generated_parser = match record.is_a("TypeDef") {
        true => "useDefaultTypePrinterParser",
        false => "useDefaultAttributePrinterParser",
    };
    if !is_set(link(record, "dialect")?, has_generated_parser) {
        definition.raw_format = None;
    }
    Some(definition)
}

pub fn operation<'a>(record: Record<'a>, predicates: &mut Predicates<'a>) -> Option<Definition> {
    let dialect = link(record, "opDialect")?;
    let name = match (text(dialect, "name"), text(record, "opName")) {
        ("", mnemonic) => mnemonic.to_owned(),
        (dialect, mnemonic) => format!("{dialect}.{mnemonic}"),
    };
    let mut definition = described(record, name);
    let details = &mut definition.details;
    for (field, kind) in [
        ("arguments", Kind::Operand),
        ("results", Kind::Result),
        ("regions", Kind::Region),
        ("successors", Kind::Successor),
    ] {
        for argument in arguments(record, field) {
            let Some(constraint) = constraint_of(argument.value) else {
                if let Some(text) = argument.value.as_str() {
                    let (kind, part) = parts::unevaluated(kind, argument.name, text);
                    details.signature.add(kind, part);
                }
                continue;
            };
            let kind = match kind {
                Kind::Operand if !constraint.is_a("TypeConstraint") => Kind::Attribute,
                kind => kind,
            };
            details.signature.add(
                kind,
                parts::part(kind, argument.name, constraint, predicates),
            );
        }
    }
    let class = record
        .name()
        .split_once('_')
        .map_or(record.name(), |halves| halves.1);
    details.class = class.to_owned();
    details
        .traits
        .set(Traits::EXTENSIBLE, is_set(dialect, "isExtensible"));
    if !details.signature.parts(Kind::Region).is_empty() {
        let stated = DEFAULT_DIALECT.captures(text(record, "extraClassDeclaration"));
        details.default_dialect = stated.map(|found| found[1].to_owned());
    }
    let has_syntax = definition.raw_format.is_some() || is_set(record, "hasCustomAssemblyFormat");
    definition
        .details
        .traits
        .set(Traits::GENERIC_ONLY, !has_syntax);
    for record in traits::all_traits(record) {
        traits::apply(&mut definition, record, predicates);
    }
    Some(definition)
}
