//! From TableGen records to definitions. The class and field names are those of MLIR's `OpBase.td`.

use std::iter;

use tablegen_eval::{Record, Records, Value};

use crate::definition::{Arity, Definition, Division, Kind, Part, Signature, Spelling};
use crate::format;

/// A record may name itself as its base.
const MAX_WRAPPERS: usize = 64;

fn text<'a>(record: Record<'a>, field: &str) -> &'a str {
    record.field(field).and_then(Value::as_str).unwrap_or("")
}

fn link<'a>(record: Record<'a>, field: &str) -> Option<Record<'a>> {
    record.field(field)?.as_record()
}

fn links<'a>(record: Record<'a>, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
    let list = record.field(field).and_then(Value::as_list);
    (list.into_iter().flat_map(|list| list.iter())).filter_map(Value::as_record)
}

fn is_set(record: Record<'_>, field: &str) -> bool {
    record.field(field).and_then(Value::as_int) == Some(1)
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The operations in `records`. A format that cannot be read adds a warning, and counts as C++.
pub fn definitions(records: &Records, warnings: &mut Vec<String>) -> Vec<Definition> {
    let operations = records.derived_from("Op");
    (operations.filter_map(|record| definition(record, warnings))).collect()
}

fn definition(record: Record<'_>, warnings: &mut Vec<String>) -> Option<Definition> {
    let dialect = link(record, "opDialect")?;
    let name = match (text(dialect, "name"), text(record, "opName")) {
        ("", mnemonic) => mnemonic.to_owned(),
        (dialect, mnemonic) => format!("{dialect}.{mnemonic}"),
    };
    let traits = trait_names(record);
    let signature = signature(record, &traits);
    let assembly_format = on_one_line(text(record, "assemblyFormat"));
    let assembly_format = (!assembly_format.is_empty()).then_some(assembly_format);
    let automaton = assembly_format.as_ref().and_then(|assembly_format| {
        let warn = |problem| {
            let place = record.location();
            warnings.push(format!(
                "{place}: the format of `{name}` is not used: {problem}"
            ));
        };
        format::compile(assembly_format, &signature)
            .map_err(warn)
            .ok()
    });
    Some(Definition {
        name,
        summary: on_one_line(text(record, "summary")),
        description: textwrap::dedent(text(record, "description"))
            .trim()
            .to_owned(),
        signature,
        assembly_format,
        automaton,
        is_isolated: traits.contains(&"IsolatedFromAbove"),
        has_extensible_dialect: is_set(dialect, "isExtensible"),
    })
}

fn trait_names(operation: Record<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    let mut pending: Vec<_> = links(operation, "traits").collect();
    while let Some(record) = pending.pop() {
        if !names.contains(&record.name()) {
            names.push(record.name());
            pending.extend(links(record, "traits"));
        }
    }
    names
}

fn signature(operation: Record<'_>, traits: &[&str]) -> Signature {
    let division = |sized, equal, names| match () {
        () if traits.contains(&sized) => Division::Sized(names),
        () if traits.contains(&equal) => Division::Equal,
        () => Division::Unstated,
    };
    let mut signature = Signature::default();
    signature.operand_division = division(
        "AttrSizedOperandSegments",
        "SameVariadicOperandSize",
        ["operandSegmentSizes", "operand_segment_sizes"],
    );
    signature.result_division = division(
        "AttrSizedResultSegments",
        "SameVariadicResultSize",
        ["resultSegmentSizes", "result_segment_sizes"],
    );
    for (field, kind) in [
        ("arguments", Kind::Operand),
        ("results", Kind::Result),
        ("regions", Kind::Region),
        ("successors", Kind::Successor),
    ] {
        let dag = operation.field(field).and_then(Value::as_dag);
        for argument in dag.into_iter().flat_map(|dag| dag.arguments()) {
            let Some(record) = argument.value.as_record() else {
                continue;
            };
            // `Arg<…>` and `Res<…>` wrap a constraint.
            let constraint = link(record, "constraint").filter(|_| record.is_a("OpVariable"));
            let constraint = constraint.unwrap_or(record);
            let kind = match kind {
                Kind::Operand if !constraint.is_a("TypeConstraint") => Kind::Attribute,
                kind => kind,
            };
            signature.add(kind, part(kind, argument.name, constraint));
        }
    }
    signature
}

fn part(kind: Kind, name: Option<&str>, constraint: Record<'_>) -> Part {
    let is_any = |classes: &[&str]| classes.iter().any(|class| constraint.is_a(class));
    let has_default = !text(constraint, "defaultValue").is_empty();
    let arity = match () {
        () if is_any(&["VariadicOfVariadic"]) => Arity::VariadicOfVariadic,
        () if is_any(&["Variadic", "VariadicRegion", "VariadicSuccessor"]) => Arity::Variadic,
        () if is_any(&["Optional"]) || is_set(constraint, "isOptional") || has_default => {
            Arity::Optional
        }
        () => Arity::Single,
    };
    let element = link(constraint, "baseType").filter(|_| is_any(&["Variadic"]));
    Part {
        name: name.filter(|name| !name.is_empty()).map(str::to_owned),
        arity,
        constraint: on_one_line(text(element.unwrap_or(constraint), "summary")),
        spelling: match kind {
            Kind::Attribute => attribute_spelling(constraint),
            Kind::Operand | Kind::Result => class_spelling(constraint, "cppType"),
            Kind::Region | Kind::Successor => Spelling::Full,
        },
    }
}

/// What `OptionalAttr<…>` and its like wrap.
fn wrapped(constraint: Record<'_>) -> Option<Record<'_>> {
    link(constraint, "baseAttr").or_else(|| link(constraint, "baseProperty"))
}

fn attribute_spelling(constraint: Record<'_>) -> Spelling {
    let chain = iter::successors(Some(constraint), |record| wrapped(*record));
    let base = chain.take(MAX_WRAPPERS).last().unwrap_or(constraint);
    let is_bare_enum = base.is_a("EnumAttr") && text(base, "assemblyFormat").trim() == "$value";
    match base.name() {
        "UnitAttr" => Spelling::Unit,
        "UnitProp" | "UnitProperty" if base == constraint => Spelling::Unit,
        _ if !base.is_a("Attr") => Spelling::Unknown,
        _ if base.is_a("EnumAttrInfo") => keywords(base),
        _ if is_bare_enum => link(base, "enum").map_or(Spelling::Unknown, keywords),
        _ => class_spelling(base, "storageType"),
    }
}

fn keywords(enumeration: Record<'_>) -> Spelling {
    let cases = links(enumeration, "enumerants").map(|case| text(case, "str").to_owned());
    let cases: Vec<_> = cases.collect();
    match cases.is_empty() || enumeration.is_a("BitEnumBase") || enumeration.is_a("BitEnumAttr") {
        true => Spelling::Unknown,
        false => Spelling::Keyword(cases),
    }
}

/// MLIR hands the text to the `parse` method of the C++ class in `field`. Builtin classes have none.
fn class_spelling(constraint: Record<'_>, field: &str) -> Spelling {
    let class = text(constraint, field).trim().trim_start_matches("::");
    let is_builtin = match link(constraint, "dialect") {
        Some(dialect) => text(dialect, "name") == "builtin",
        None => (class.strip_prefix("mlir::")).is_some_and(|class| !class.contains("::")),
    };
    let own_format = text(constraint, "assemblyFormat").trim();
    let own_format = own_format.trim_start_matches("``").trim_start();
    let inside = (own_format.strip_prefix("`<`")).and_then(|rest| rest.strip_suffix("`>`"));
    match inside {
        _ if is_builtin => Spelling::Full,
        Some(inside) if !inside.contains("`>`") => Spelling::Angled,
        _ => Spelling::Unknown,
    }
}
