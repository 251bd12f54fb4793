//! An `Op`.

use rustc_hash::{FxHashMap, FxHashSet};
use tablegen_eval::{Record, Value};

use super::builders;
use super::report::{At, Report};
use crate::definition::Definition;
use crate::format;
use crate::load::fields::{arguments, constraint_of, is_set, links, operator_name, text};
use crate::load::traits;
use crate::signature::{Arity, Division, Kind, Part, Signature};

const FIELDS: [(Kind, &str); 5] = [
    (Kind::Operand, "arguments"),
    (Kind::Attribute, "arguments"),
    (Kind::Result, "results"),
    (Kind::Region, "regions"),
    (Kind::Successor, "successors"),
];

pub fn check(report: &mut Report<'_>, definition: &Definition) {
    check_lists(report);
    if report.has_error() {
        return;
    }
    check_names(report, definition);
    check_lengths(report, definition);
    if !report.has_error() {
        check_format(report, definition);
    }
    check_traits(report, definition.signature());
    builders::check(report, None);
    if is_set(report.record, "skipDefaultBuilders") && links(report.record, "builders").count() == 0
    {
        let message = "the default builders are skipped, and `builders` has no other";
        report.error(At::Field("skipDefaultBuilders"), message);
    }
}

/// Each list must hold what belongs in it.
fn check_lists(report: &mut Report<'_>) {
    let record = report.record;
    for (field, operator) in [
        ("results", "outs"),
        ("regions", "region"),
        ("successors", "successor"),
    ] {
        if let Some(written) = operator_name(record, field).filter(|it| *it != operator) {
            let message = format!("`{field}` must be written `({operator} …)`");
            report.error(At::Word(field, written, 0), message);
        }
    }
    for field in ["arguments", "results"] {
        for argument in arguments(record, field) {
            let word = format!("${}", argument.name.unwrap_or(""));
            let at = At::Word(field, &word, 0);
            match constraint_of(argument.value) {
                None => report.error(
                    at,
                    format!("each of the {field} needs a constraint, such as `I32`"),
                ),
                Some(constraint) if field == "results" => check_result(report, constraint, at),
                Some(constraint) => check_argument(report, constraint, at),
            }
        }
    }
}

fn check_result(report: &mut Report<'_>, constraint: Record<'_>, at: At<'_>) {
    let message = "a result's constraint must be that of a type";
    if constraint.is_a("VariadicOfVariadic") {
        report.error(at, "a result cannot be a `VariadicOfVariadic`");
    } else if constraint.is_a("TypeConstraint") {
    } else if constraint.field("cppType").is_none() {
        report.error(at, message);
    } else {
        report.warning(at, message);
    }
}

fn check_argument(report: &mut Report<'_>, constraint: Record<'_>, at: At<'_>) {
    let classes = ["TypeConstraint", "Attr", "Property"];
    if !classes.iter().any(|class| constraint.is_a(class)) {
        report.error(
            at,
            "an argument must be a type constraint, an attribute or a property",
        );
    } else if constraint.is_a("DerivedAttr") {
        report.error(
            at,
            "a `DerivedAttr` is a field of the operation, and no argument",
        );
    } else if constraint.is_a("Attr")
        && !text(constraint, "defaultValue").is_empty()
        && text(constraint, "constBuilderCall").is_empty()
    {
        let message = "the attribute has a default value, and no `constBuilderCall` to build it";
        if is_set(constraint, "isOptional") {
            report.error(at, message);
        } else {
            report.warning(at, message);
        }
    }
}

/// `first_part` has the accessor `getFirstPart`.
fn accessor(name: &str) -> String {
    let (mut accessor, mut starts_word) = ("get".to_owned(), true);
    for (at, c) in name.char_indices() {
        if c == '_' && at > 0 && name[at + 1..].starts_with(|next: char| next.is_ascii_lowercase())
        {
            starts_word = true;
        } else if std::mem::take(&mut starts_word) {
            accessor.push(c.to_ascii_uppercase());
        } else {
            accessor.push(c);
        }
    }
    accessor
}

/// Whether the class of the operation has this method already, with another meaning.
fn is_taken(accessor: &str, kind: Kind, signature: &Signature) -> bool {
    let is_one_list =
        |kind| matches!(signature.parts(kind), [only] if only.arity() != Arity::Single);
    match accessor {
        "getAttributes" | "getOperationName" => true,
        _ if kind == Kind::Attribute => false,
        "getAttributeNames" | "getOperation" => true,
        "getOperands" => !is_one_list(Kind::Operand),
        "getRegions" => !is_one_list(Kind::Region),
        "getType" => signature.parts(Kind::Result).len() != 1,
        _ => false,
    }
}

fn check_names(report: &mut Report<'_>, definition: &Definition) {
    let (signature, mut owners) = (definition.signature(), FxHashMap::default());
    for (kind, field) in FIELDS {
        for part in signature.parts(kind) {
            let Some(name) = part.name() else {
                if kind == Kind::Attribute {
                    report.error(At::Field(field), "an attribute must have a name");
                }
                continue;
            };
            let (word, accessor) = (format!("${name}"), accessor(name));
            let at = At::Word(field, &word, 0);
            if is_taken(&accessor, kind, signature) {
                let message = format!(
                    "`{word}` would get the accessor `{accessor}`, which the operation has already; rename it"
                );
                report.error(at, message);
            }
            match owners.insert(accessor, (name, field)) {
                Some((other, other_field)) if other == name => report.error(
                    At::Word(field, &word, usize::from(other_field == field)),
                    format!("two parts of `{}` are named `{word}`", definition.name()),
                ),
                Some((other, _)) => {
                    report.error(
                        at,
                        format!("`{word}` and `${other}` would get the same accessor"),
                    );
                }
                None => {}
            }
        }
    }
}

fn check_lengths(report: &mut Report<'_>, definition: &Definition) {
    let signature = definition.signature();
    let varies = |part: &&Part| part.arity() != Arity::Single;
    let has_trait = |name: &str| definition.traits().any(|it| it == name);
    for (kind, field, word) in [
        (Kind::Operand, "arguments", "Operand"),
        (Kind::Result, "results", "Result"),
    ] {
        let (noun, at) = (kind.noun(), At::Field(field));
        let sized = format!("AttrSized{word}Segments");
        let same = format!("SameVariadic{word}Size");
        let is_divided = signature.division(kind) != Division::Unstated
            || definition.traits().any(|name| {
                name.contains(&format!("{word}Segments"))
                    || name.contains(&format!("Variadic{word}"))
            });
        let varying = signature.parts(kind).iter().filter(varies).count();
        if varying > 1 && !is_divided {
            let message =
                format!("several {noun}s vary in length, so it needs `{sized}` or `{same}`");
            report.error(at, message);
        } else if varying < 2 && has_trait(&sized) {
            let message = format!("`{sized}` needs at least two {noun}s that vary in length");
            report.error(At::Word(field, &sized, 0), message);
        } else if has_trait(&sized) && has_trait(&same) {
            let message = format!("`{sized}` and `{same}` exclude each other");
            report.error(At::Word(field, &same, 0), message);
        }
    }
    for (kind, field) in [(Kind::Region, "regions"), (Kind::Successor, "successors")] {
        if signature
            .parts(kind)
            .iter()
            .rev()
            .skip(1)
            .any(|part| varies(&part))
        {
            let message = format!("only the last {} may be variadic", kind.noun());
            report.error(At::Field(field), message);
        }
    }
}

fn check_traits(report: &mut Report<'_>, signature: &Signature) {
    let mut earlier = FxHashSet::default();
    for listed in links(report.record, "traits") {
        let members = traits::with_members(vec![listed]);
        earlier.extend(members.iter().map(|it| it.name()));
        for member in members {
            let name = traits::name_of(member);
            let at = At::Word("traits", name, 0);
            for needed in links(member, "dependentTraits").filter(|it| !earlier.contains(it.name()))
            {
                let needed = traits::name_of(needed);
                report.error(
                    at,
                    format!("`{name}` needs `{needed}` before it in the list of traits"),
                );
            }
            for part in parts_named_by(member).filter(|it| signature.named(it).is_none()) {
                let message = format!("`{name}` names `{part}`, which the operation does not have");
                report.warning(At::Word("traits", &format!("\"{part}\""), 0), message);
            }
        }
    }
}

fn parts_named_by(rule: Record<'_>) -> impl Iterator<Item = &str> {
    let mut names = Vec::new();
    if rule.is_a("TypesMatchWith") {
        names = vec![text(rule, "lhs"), text(rule, "rhs")];
    } else if rule.is_a("AllTypesMatch") {
        let values = rule.field("values").and_then(Value::as_list);
        names.extend(
            values
                .into_iter()
                .flat_map(|it| it.iter())
                .filter_map(Value::as_str),
        );
    }
    // Anything else is C++ that starts with a name.
    let is_name = |name: &&str| {
        name.bytes()
            .all(|it| it.is_ascii_alphanumeric() || it == b'_')
    };
    names.into_iter().filter(is_name)
}

fn check_format(report: &mut Report<'_>, definition: &Definition) {
    let record = report.record;
    let Some(format) = record.field("assemblyFormat").and_then(Value::as_str) else {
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
    // A trait that names no part has its own warning, and still serves for the other parts.
    for &rule in &traits {
        let slots = Vec::from_iter(parts_named_by(rule).map(|name| signature.named(name)));
        if rule.is_a("AllTypesMatch") && slots.contains(&None) {
            inferred.extend(slots.into_iter().flatten());
        }
    }
    let takes_any_type = |value| {
        constraint_of(value).is_some_and(|it| {
            text(it, "storageType").trim() == "::mlir::Attribute" && it.is_a("Attr")
        })
    };
    let open_ended = arguments(record, "arguments").filter(|it| takes_any_type(it.value));
    let open_ended = Vec::from_iter(open_ended.filter_map(|it| signature.named(it.name?)));
    report.format_errors(
        format,
        format::lint(format, definition, &inferred, &open_ended),
    );
}
