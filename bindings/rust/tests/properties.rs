//! Seeded properties, over the samples and damaged copies of them.

use fastrand::Rng;
use tree_sitter_mlir::nodes::{AnyNode, Attribute, Type, ValueDef, ValueUse};
use tree_sitter_mlir::{BigInt, Document, Edit, Scalar, TypedNode};

use crate::values::{elements, read};
use crate::{ARITH_SAMPLE, NAMES_SAMPLE, parse};

const SCRAPS: &[&str] = &[
    "",
    "%",
    "%r#",
    "{",
    "}",
    "(",
    ">",
    "\"",
    "\n",
    " = ",
    ":",
    "-",
    "é",
    "\n// -----\n",
    "0x",
    "^b",
    "@",
];

fn random_edit(dice: &mut Rng, length: usize) -> Edit {
    let start = dice.usize(..=length);
    Edit {
        range: start..length.min(start + dice.usize(..12)),
        text: dice.choice(SCRAPS).unwrap().to_string(),
    }
}

fn resolution(document: &Document) -> Vec<Option<usize>> {
    let starts: Vec<_> = document.names().map(|name| name.range().start).collect();
    let index = |start| starts.binary_search(&start).unwrap();
    document
        .names()
        .map(|name| name.definition().map(|name| index(name.range().start)))
        .collect()
}

/// Calls the accessors, and checks what holds even in broken code.
fn explore(document: &Document) {
    for operation in document.operations() {
        let range = operation.range();
        let inside = operation
            .operands()
            .map(TypedNode::range)
            .chain(operation.results().map(TypedNode::range));
        assert!(
            inside
                .into_iter()
                .all(|part| range.start <= part.start && part.end <= range.end)
        );
        assert!(operation.name().starts_with(&*operation.dialect()));
        assert!(
            operation
                .parent()
                .is_none_or(|parent| parent.range().start < range.start)
        );
        let _ = (
            operation.attributes().count(),
            operation.bindings().count(),
            operation.location(),
        );
        if let Some(arith) = operation.arith() {
            let _ = (
                arith.lhs(),
                arith.fastmath(),
                arith.float_predicate(),
                arith.rounding_mode(),
            );
            let _: Vec<_> = arith
                .operand_types()
                .iter()
                .chain(&arith.result_types())
                .map(ToString::to_string)
                .collect();
        }
    }
    for node in document.root().descendants::<AnyNode>() {
        let _ = node.cast().map(|value: Attribute| {
            (
                value.integer(),
                value.float(),
                value.string(),
                value.elements(),
            )
        });
        let _ = node.cast().map(|ty: Type| (ty.shape(), ty.element_type()));
        let _ = node
            .cast()
            .map(|value: ValueUse| (value.result_number(), value.constant()));
        let _ = node
            .cast()
            .map(|value: ValueDef| (value.result_count(), value.uses().count()));
    }
    assert!(
        document
            .names()
            .all(|name| name.definition().is_none_or(|name| name.is_definition()))
    );
    assert!(document.names().is_sorted_by_key(|name| name.range().start));
    let diagnostics = document.diagnostics();
    assert!(
        diagnostics
            .iter()
            .all(|fault| document.source().get(fault.range.clone()).is_some())
    );
    assert!(!diagnostics.is_empty() || !document.tree().root_node().has_error());
}

#[test]
fn broken_code_never_panics() {
    for seed in 0..60 {
        let mut dice = Rng::with_seed(seed);
        let mut document = parse(dice.choice([ARITH_SAMPLE, NAMES_SAMPLE]).unwrap());
        for _ in 0..dice.usize(1..6) {
            document
                .edit(&[random_edit(&mut dice, document.source().len())])
                .unwrap();
        }
        explore(&document);
    }
}

#[test]
fn undoing_an_edit_gives_the_same_tree() {
    let fresh = parse(NAMES_SAMPLE);
    let mut document = parse(NAMES_SAMPLE);
    let positions = |document: &Document| -> Vec<_> {
        document
            .root()
            .descendants::<AnyNode>()
            .map(|node| (node.raw().kind_id(), node.raw().range()))
            .collect()
    };
    for seed in 0..100 {
        let edit = random_edit(&mut Rng::with_seed(seed), NAMES_SAMPLE.len());
        let start = edit.range.start;
        let undo = Edit {
            range: start..start + edit.text.len(),
            text: NAMES_SAMPLE[edit.range.clone()].into(),
        };
        document.edit(&[edit]).unwrap();
        document.edit(&[undo]).unwrap();
        assert_eq!(positions(&document), positions(&fresh), "seed {seed}");
    }
}

#[test]
fn a_rename_keeps_the_resolution_and_can_be_undone() {
    let original = parse(NAMES_SAMPLE);
    for (index, name) in original
        .names()
        .enumerate()
        .filter(|(_, name)| name.is_definition())
    {
        let mut document = parse(NAMES_SAMPLE);
        document.edit(&name.rename("fresh$name").unwrap()).unwrap();
        assert_eq!(resolution(&document), resolution(&original), "{name:?}");
        let undo = document
            .names()
            .nth(index)
            .unwrap()
            .rename(name.text().trim_matches('"'))
            .unwrap();
        document.edit(&undo).unwrap();
        assert_eq!(document.source(), original.source());
    }
}

#[test]
fn any_integer_that_fits_is_read_back() {
    for seed in 0..200 {
        let mut dice = Rng::with_seed(seed);
        let width = dice.u32(2..=128);
        let value = dice.i128(..) >> (128 - width);
        let pattern = value as u128 & (u128::MAX >> (128 - width));
        for written in [
            format!("{value} : i{width}"),
            format!("0x{pattern:X} : i{width}"),
        ] {
            assert_eq!(
                read(&written, |attribute| attribute.integer()),
                Some(BigInt::from(value)),
                "{written}"
            );
        }
    }
}

#[test]
fn hex_elements_equal_listed_elements() {
    for seed in 0..50 {
        let mut dice = Rng::with_seed(seed);
        let (rows, columns) = (dice.usize(1..40), dice.usize(2..90));
        let values: Vec<Vec<i16>> = (0..rows)
            .map(|_| (0..columns).map(|_| dice.i16(..)).collect())
            .collect();
        let bytes = values
            .iter()
            .flatten()
            .flat_map(|value| value.to_le_bytes());
        let hex: String = bytes.map(|byte| format!("{byte:02X}")).collect();
        let wanted: Vec<_> = values
            .iter()
            .flatten()
            .map(|&value| Scalar::Integer(value.into()))
            .collect();
        for written in [format!("{values:?}"), format!("\"0x{hex}\"")] {
            assert_eq!(
                elements(&format!("dense<{written}> : tensor<{rows}x{columns}xi16>")).unwrap(),
                wanted
            );
        }
    }
}
