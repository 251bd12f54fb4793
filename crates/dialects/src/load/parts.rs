//! From constraints and parameters to parts.

use std::iter;

use tablegen_eval::{Record, Value};

use super::fields::{is_set, link, links, on_one_line, text};
use super::predicates::Predicates;
use crate::signature::{Arity, Kind, Part, Spelling};
use crate::snippet::class_path;

/// A record may name itself as its base.
const MAX_WRAPPERS: usize = 64;

const INTEGER_TYPES: &[&str] = &[
    "int", "unsigned", "int32_t", "uint32_t", "int64_t", "uint64_t", "size_t",
];

fn arity(constraint: Record<'_>) -> Arity {
    let is_any = |classes: &[&str]| classes.iter().any(|class| constraint.is_a(class));
    let has_default = !text(constraint, "defaultValue").is_empty();
    match () {
        () if is_any(&["VariadicOfVariadic"]) => Arity::VariadicOfVariadic,
        () if is_any(&["Variadic", "VariadicRegion", "VariadicSuccessor"]) => Arity::Variadic,
        () if is_any(&["Optional"]) || is_set(constraint, "isOptional") || has_default => {
            Arity::Optional
        }
        () => Arity::Single,
    }
}

pub fn part<'a>(
    kind: Kind,
    name: Option<&str>,
    constraint: Record<'a>,
    predicates: &mut Predicates<'a>,
) -> Part {
    let mut part = Part::new(name, arity(constraint));
    let element = link(constraint, "baseType").filter(|_| constraint.is_a("Variadic"));
    part.constraint = on_one_line(text(element.unwrap_or(constraint), "summary"));
    if let Some(cases) = cases_by_name(unwrapped(constraint), &part.constraint) {
        part.constraint = cases;
    }
    let details = &mut part.details;
    let (typed, class) = match kind {
        Kind::Attribute => {
            let base = unwrapped(constraint);
            details.spelling = attribute_spelling(constraint, base);
            details.is_property = !constraint.is_a("Attr");
            (link(base, "valueType"), text(base, "storageType"))
        }
        Kind::Operand | Kind::Result => {
            details.spelling = class_spelling(constraint, "cppType");
            let is_wrapper = constraint.is_a("Variadic") || constraint.is_a("Optional");
            let base = link(constraint, "baseType").filter(|_| is_wrapper);
            (base.or(Some(constraint)), text(constraint, "cppType"))
        }
        _ => return part,
    };
    if !details.is_property {
        details.predicate = predicates.of_constraint(constraint);
    }
    details.prefix =
        (predicates.classes.find(class_path(class))).and_then(|class| class.spelled.clone());
    if let Some(typed) = typed.filter(|typed| !text(*typed, "builderCall").is_empty()) {
        details.builder = Some(predicates.snippet(text(typed, "builderCall")));
        details.has_one_type = typed.name() == "Index"
            || ["I", "SI", "UI", "F", "TypeDef"]
                .iter()
                .any(|class| typed.is_a(class));
    }
    part
}

/// An enum with no summary of its own gets one that lists its cases as numbers. This names them.
fn cases_by_name(attribute: Record<'_>, summary: &str) -> Option<String> {
    let (_, numbers) = summary.strip_prefix("allowed ")?.split_once(" cases: ")?;
    let wrapped = link(attribute, "enum");
    let Spelling::Keyword(names) = keywords(wrapped.unwrap_or(attribute)) else {
        return None;
    };
    let numbers: Vec<_> = numbers.split(", ").collect();
    if numbers.len() != names.len() || numbers.iter().any(|it| it.parse::<i64>().is_err()) {
        return None;
    }
    // One that no attribute wraps is an integer, which a dictionary writes as such.
    let case = |(name, number)| match wrapped {
        Some(_) => format!("`{name}`"),
        None => format!("`{name}` ({number})"),
    };
    let cases: Vec<_> = names.iter().zip(numbers).map(case).collect();
    Some(format!("one of {}", cases.join(", ")))
}

/// The part for a constraint that could not be evaluated, going by ODS's conventions for its `text`.
pub fn unevaluated(kind: Kind, name: Option<&str>, text: &str) -> (Kind, Part) {
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let arity = if mentions(&["VariadicOfVariadic"]) {
        Arity::VariadicOfVariadic
    } else if mentions(&["Variadic"]) {
        Arity::Variadic
    } else if mentions(&["Optional", "DefaultValued"]) {
        Arity::Optional
    } else {
        Arity::Single
    };
    let is_attribute = kind == Kind::Operand && mentions(&["Attr", "Prop"]);
    let mut part = Part::new(name, arity);
    part.details.spelling = Spelling::Unknown;
    (if is_attribute { Kind::Attribute } else { kind }, part)
}

/// A parameter of a `TypeDef` or an `AttrDef`: a record, or the name of a C++ type.
pub fn parameter(owner: Record<'_>, name: Option<&str>, value: Value<'_>) -> Part {
    let record = value.as_record();
    let field = |name| record.map_or("", |record| text(record, name));
    let is_optional = !field("defaultValue").is_empty();
    let mut part = Part::new(
        name,
        if is_optional {
            Arity::Optional
        } else {
            Arity::Single
        },
    );
    let class = class_path(value.as_str().unwrap_or(field("cppType")));
    part.details.spelling = match link(owner, "enum") {
        Some(enumeration) if owner.is_a("EnumAttr") && name == Some("value") => {
            keywords(enumeration)
        }
        _ if !field("parser").is_empty() => Spelling::Unknown,
        _ if class == "Type" => Spelling::Type,
        _ if INTEGER_TYPES.contains(&class) => Spelling::Integer,
        _ => Spelling::Unknown,
    };
    part
}

/// What `OptionalAttr<…>` and its like wrap.
fn unwrapped<'a>(constraint: Record<'a>) -> Record<'a> {
    let inner =
        |record: &Record<'a>| link(*record, "baseAttr").or_else(|| link(*record, "baseProperty"));
    let chain = iter::successors(Some(constraint), inner);
    chain.take(MAX_WRAPPERS).last().unwrap_or(constraint)
}

fn attribute_spelling(constraint: Record<'_>, base: Record<'_>) -> Spelling {
    let is_bare_enum = base.is_a("EnumAttr") && text(base, "assemblyFormat").trim() == "$value";
    let has_fixed_type =
        link(base, "valueType").is_some_and(|ty| !text(ty, "builderCall").is_empty());
    match base.name() {
        "UnitAttr" => Spelling::Unit,
        "UnitProp" | "UnitProperty" if base == constraint => Spelling::Unit,
        "SymbolNameAttr" => Spelling::SymbolName,
        _ if !base.is_a("Attr") => Spelling::Unknown,
        _ if base.is_a("EnumAttrInfo") => keywords(base),
        _ if is_bare_enum => link(base, "enum").map_or(Spelling::Unknown, keywords),
        _ => match class_spelling(base, "storageType") {
            Spelling::Full
                if text(base, "storageType").contains("::Dense")
                    && text(base, "storageType").ends_with("ArrayAttr") =>
            {
                Spelling::DenseArray
            }
            Spelling::Full if has_fixed_type => Spelling::Untyped,
            spelling => spelling,
        },
    }
}

fn keywords(enumeration: Record<'_>) -> Spelling {
    let cases = links(enumeration, "enumerants").map(|case| text(case, "str").to_owned());
    let cases: Vec<_> = cases.collect();
    match enumeration.is_a("BitEnumBase") || enumeration.is_a("BitEnumAttr") {
        _ if cases.is_empty() => Spelling::Unknown,
        true => Spelling::Flags(cases),
        false => Spelling::Keyword(cases),
    }
}

/// MLIR hands the text to the `parse` method of the C++ class in `field`. Builtin classes have none.
fn class_spelling(constraint: Record<'_>, field: &str) -> Spelling {
    let class = text(constraint, field).trim().trim_start_matches("::");
    let is_mlirs = |class: &str| {
        (class.trim_start_matches("::").strip_prefix("mlir::"))
            .is_some_and(|class| !class.contains("::"))
    };
    let is_builtin = match link(constraint, "dialect") {
        Some(dialect) if constraint.is_a("AttrOrTypeDef") => text(dialect, "name") == "builtin",
        _ => is_mlirs(class),
    };
    // Neither has an interface, nor a template that stands for one of several classes.
    let mut alternatives = class.split(['<', ',', '>', ' ']).skip(1);
    let is_builtin = is_builtin || constraint.is_a("TypeInterface") || alternatives.any(is_mlirs);
    let own_format = text(constraint, "assemblyFormat").trim();
    let own_format = own_format.trim_start_matches("``").trim_start();
    let inside = (own_format.strip_prefix("`<`")).and_then(|rest| rest.strip_suffix("`>`"));
    match inside {
        _ if is_builtin => Spelling::Full,
        Some(inside) if !inside.contains("`>`") => Spelling::Angled,
        _ => Spelling::Unknown,
    }
}
