//! What an operation's traits mean for its types and its regions.

use rustc_hash::FxHashSet;
use tablegen_eval::{Record, Value};

use super::fields::{link, links, on_one_line, text};
use super::predicates::Predicates;
use crate::definition::{Definition, Requirement, Rule};
use crate::named_traits::apply_named;
use crate::snippet::bare_name;

/// Each trait, with those in its lists and its base interfaces.
pub fn all_traits(operation: Record<'_>) -> Vec<Record<'_>> {
    with_members(links(operation, "traits").collect())
}

/// Each of these traits, with those in its lists and its base interfaces.
pub fn with_members(mut pending: Vec<Record<'_>>) -> Vec<Record<'_>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    pending.reverse();
    while let Some(record) = pending.pop() {
        if seen.insert(record) {
            found.push(record);
            pending.extend(links(record, "traits").chain(links(record, "baseInterfaces")));
        }
    }
    found
}

pub fn name_of(record: Record<'_>) -> &str {
    match text(record, "cppInterfaceName") {
        _ if !record.is_anonymous() => record.name(),
        "" => record.superclasses().last().unwrap_or(""),
        interface => interface,
    }
}

pub fn apply<'a>(definition: &mut Definition, record: Record<'a>, predicates: &mut Predicates<'a>) {
    let name = name_of(record);
    if !definition.trait_names.iter().any(|known| known == name) {
        definition.trait_names.push(name.to_owned());
    }
    let native = text(record, "trait");
    let (class, arguments) = native.split_once('<').unwrap_or((native, ""));
    // A dialect may give a trait of its own the name of one of MLIR's.
    let is_mlirs = ["", "::mlir", "::mlir::OpTrait"].contains(&text(record, "cppNamespace"));
    if is_mlirs || name.contains("Implicit") {
        let mut names = [name, text(record, "cppInterfaceName"), bare_name(class)].into_iter();
        names.any(|name| apply_named(definition, name));
    }
    if class == "HasParent" && is_mlirs {
        let classes = arguments.split('>').next().unwrap_or("").split(',');
        definition.details.parents = classes.map(|it| bare_name(it.trim()).to_owned()).collect();
    }
    if let Some(condition) = same_property(class).filter(|_| is_mlirs) {
        definition.details.requirements.push(Requirement {
            condition: predicates.snippet(condition.0),
            message: condition.1.to_owned(),
        });
    }
    if !record.is_a("PredTrait") {
        return;
    }
    let rule = type_rule(definition, record, predicates);
    let is_whole = rule.is_some() && !record.is_a("ShapedTypeMatchesElementCountAndTypes");
    definition.details.rules.extend(rule);
    if let Some(condition) = predicates.of_constraint(record).filter(|_| !is_whole) {
        let message = format!(
            "it is required that {}",
            on_one_line(text(record, "summary"))
        );
        definition
            .details
            .requirements
            .push(Requirement { condition, message });
    }
}

fn same_property(class: &str) -> Option<(&'static str, &'static str)> {
    Some(match class {
        "SameOperandsAndResultElementType" => (
            "all_equal(element(join(operands, results)))",
            "its operands and results must have the same element type",
        ),
        "SameOperandsElementType" => (
            "all_equal(element(operands))",
            "its operands must have the same element type",
        ),
        "SameOperandsAndResultShape" => (
            "compatible_shapes(join(operands, results))",
            "its operands and results must have the same shape",
        ),
        "SameOperandsShape" => (
            "compatible_shapes(operands)",
            "its operands must have the same shape",
        ),
        _ => return None,
    })
}

fn type_rule<'a>(
    definition: &Definition,
    record: Record<'a>,
    predicates: &mut Predicates<'a>,
) -> Option<Rule> {
    let slot = |name: &str| definition.signature().named(name);
    if record.is_a("AllTypesMatch") {
        let names = record.field("values")?.as_list()?.iter().map(Value::as_str);
        return names
            .map(|name| slot(name?))
            .collect::<Option<_>>()
            .map(Rule::Same);
    }
    let (target, value) = if record.is_a("ShapedTypeMatchesElementCountAndTypes") {
        (
            text(record, "elements"),
            format!("element(${})", text(record, "shaped")),
        )
    } else if record.is_a("TypesMatchWith") {
        // Another comparator may accept other types than the one that the transformer gives.
        let condition = text(link(record, "predicate")?, "predExpr");
        let is_ranged = condition
            .trim_start_matches('(')
            .starts_with("llvm::equal(");
        if !is_ranged && !condition.contains("std::equal_to<>()(") {
            return None;
        }
        let source = format!("${}", text(record, "lhs"));
        (
            text(record, "rhs"),
            text(record, "transformer").replace("$_self", &source),
        )
    } else {
        return None;
    };
    Some(Rule::Computed {
        target: slot(target)?,
        value: predicates.snippet(&value),
        is_default: false,
    })
}
