use std::collections::BTreeSet;

use tree_sitter_mlir::arith::{
    Arith, FastMath, FloatPredicate, IntegerPredicate, Kind, Overflow, RoundingMode, ValueType,
};
use tree_sitter_mlir::{Document, TypedNode};

use crate::{parse, texts};

fn first(document: &Document) -> Arith<'_> {
    document
        .operations()
        .find_map(|operation| operation.arith())
        .unwrap()
}

fn signature(source: &str) -> String {
    let document = parse(source);
    let list = |types: Vec<ValueType>| {
        types
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let arith = first(&document);
    format!(
        "{} -> {}",
        list(arith.operand_types()),
        list(arith.result_types())
    )
}

#[test]
fn the_kinds_are_those_of_the_grammar() {
    let grammar = include_str!("../../../src/grammar.json");
    let in_grammar: BTreeSet<_> = grammar
        .split('"')
        .filter(|word| word.starts_with("arith."))
        .collect();
    assert_eq!(
        in_grammar,
        Kind::ALL.iter().map(|kind| kind.name()).collect()
    );
    assert_eq!(Kind::ALL.len(), 58);
}

#[test]
fn operands_have_names_in_both_spellings() {
    for source in [
        "arith.select %c, %t, %f : i8",
        r#""arith.select"(%c, %t, %f) : (i1, i8, i8) -> i8"#,
    ] {
        let document = parse(source);
        let select = first(&document);
        let operands = [
            select.condition(),
            select.true_value(),
            select.false_value(),
            select.lhs(),
        ];
        assert_eq!(texts(operands.into_iter().flatten()), ["%c", "%t", "%f"]);
    }
    let document = parse("arith.scaling_extf %x, %s : f4E2M1FN, f8E8M0FNU to f32");
    assert_eq!(
        texts([
            first(&document).input().unwrap(),
            first(&document).scale().unwrap()
        ]),
        ["%x", "%s"]
    );
}

#[test]
fn a_comment_may_part_the_operands() {
    let document = parse("arith.andi %left, // the mask\n  %right : i8");
    assert_eq!(first(&document).rhs().unwrap().text(), "%right");
}

#[test]
fn clauses_are_enums_and_flags() {
    let document = parse("arith.mulf %u, %w upward fastmath<nnan,ninf> : f64");
    assert_eq!(first(&document).fastmath(), FastMath::NNAN | FastMath::NINF);
    assert_eq!(first(&document).rounding_mode(), Some(RoundingMode::Upward));
    assert_eq!(
        first(&parse("arith.subi %k, %k overflow<nsw, nuw> : i16")).overflow(),
        Overflow::all()
    );
    assert_eq!(
        first(&parse("arith.subi %k, %k : i16")).overflow(),
        Overflow::empty()
    );
    assert!(first(&parse("arith.divsi %a, %b exact : i8")).is_exact());
    assert!(!first(&parse("arith.divsi %a, %b : i8")).is_exact());
    assert!(first(&parse("arith.extui %a nneg : i8 to i16")).is_non_negative());
    assert!(first(&parse(r#""arith.extui"(%a) <{nonNeg}> : (i8) -> i16"#)).is_non_negative());
}

#[test]
fn a_predicate_belongs_to_its_kind() {
    let document = parse("arith.cmpf ult, %a, %b : f32");
    assert_eq!(
        first(&document).float_predicate(),
        Some(FloatPredicate::Ult)
    );
    assert_eq!(first(&document).integer_predicate(), None);
    for attributes in ["<{predicate = 2 : i64}>", "{predicate = 2}"] {
        let document = parse(&format!(
            r#""arith.cmpi"(%m, %n) {attributes} : (i8, i8) -> i1"#
        ));
        assert_eq!(
            first(&document).integer_predicate(),
            Some(IntegerPredicate::Slt)
        );
    }
    let document = parse(r#""arith.cmpi"(%m, %n) <{predicate = 10}> : (i8, i8) -> i1"#);
    assert_eq!(first(&document).integer_predicate(), None);
}

#[test]
fn implied_types_are_worked_out() {
    assert_eq!(
        signature("arith.cmpi eq, %a, %b : tensor<? x i8>"),
        "tensor<?xi8>, tensor<?xi8> -> tensor<?xi1>"
    );
    assert_eq!(
        signature("arith.select %c, %a, %b : f32"),
        "i1, f32, f32 -> f32"
    );
    assert_eq!(
        signature("arith.mului_extended %a, %b : i8"),
        "i8, i8 -> i8, i8"
    );
    assert_eq!(
        signature("!w = i32\narith.trunci %a : !w to i8"),
        "i32 -> i8"
    );
    assert_eq!(signature("arith.constant 1.0"), " -> f64");
}

#[test]
fn an_unknown_arith_name_has_no_view() {
    assert!(
        parse("arith.frobnicate %a, %b : i8")
            .operations()
            .next()
            .unwrap()
            .arith()
            .is_none()
    );
}

#[test]
fn a_constant_is_seen_from_its_use() {
    let document = parse("%z = arith.constant 0 : i8\n%s = arith.addi %x, %z : i8");
    let add = document.operations().last().unwrap().arith().unwrap();
    assert_eq!(
        add.rhs().unwrap().constant().unwrap().integer(),
        Some(0.into())
    );
    assert!(add.lhs().unwrap().constant().is_none());
}
