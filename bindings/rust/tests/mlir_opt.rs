//! Tests against MLIR's own parser: `cargo test --test typed -- --ignored`

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use tree_sitter_mlir::arith::{Arith, Kind, ValueType};
use tree_sitter_mlir::nodes::{ValueDef, ValueUse};
use tree_sitter_mlir::{Document, NameKind, TypedNode};

use crate::diagnostics::FAULTS;
use crate::{ARITH_SAMPLE, NAMES_SAMPLE, parse};

const NOT_IN_LLVM_22: &[Kind] = &[
    Kind::MaxF,
    Kind::MinF,
    Kind::MaximumNumF,
    Kind::MinimumNumF,
    Kind::FlushDenormals,
    Kind::SubUIExtended,
    Kind::ConvertF,
];

/// `None` if MLIR rejects the program.
fn generic_form(source: &[u8]) -> Option<String> {
    let mut child = Command::new("mlir-opt-22")
        .args(["--allow-unregistered-dialect", "--mlir-print-op-generic"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("mlir-opt-22 is on PATH");
    child.stdin.take().unwrap().write_all(source).unwrap();
    let output = child.wait_with_output().unwrap();
    output
        .status
        .success()
        .then(|| String::from_utf8(output.stdout).unwrap())
}

/// What a value is, in terms that do not depend on how it is named.
fn origin(value: ValueUse<'_>) -> String {
    let (document, definition) = (value.document(), value.definition().unwrap());
    let Some(source) = definition.operation() else {
        let values = document.root().descendants::<ValueDef>();
        let mut arguments = values.filter(|value| value.operation().is_none());
        return format!(
            "argument {:?}",
            arguments.position(|argument| argument == definition)
        );
    };
    let earlier = source.results().take_while(|group| *group != definition);
    let number = earlier.map(ValueDef::result_count).sum::<usize>() + value.result_number();
    format!("result {number} of {}", source.name())
}

/// All that can be read off an operation.
fn view(arith: Arith<'_>) -> String {
    let names = arith.kind().operand_names().iter();
    let operands: Vec<_> = names
        .map(|name| origin(arith.operand(name).unwrap()))
        .collect();
    let shown = |types: Vec<ValueType>| types.iter().map(ToString::to_string).collect::<Vec<_>>();
    let value = arith.value().map(|value| {
        let elements = value
            .elements()
            .map(|elements| elements.iter().collect::<Vec<_>>());
        assert!(
            value.integer().is_some() || value.float().is_some() || elements.is_some(),
            "{}",
            value.text()
        );
        (value.integer(), value.float(), elements)
    });
    format!(
        "{:?} {operands:?} {:?} {:?} {value:?}",
        arith.kind(),
        (shown(arith.operand_types()), shown(arith.result_types())),
        (
            arith.integer_predicate(),
            arith.float_predicate(),
            arith.rounding_mode(),
            arith.overflow(),
            arith.fastmath(),
            arith.is_exact()
        ),
    )
}

fn views(document: &Document) -> Vec<String> {
    document
        .operations()
        .filter_map(|operation| operation.arith())
        .map(view)
        .collect()
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn both_spellings_give_the_same_view() {
    let custom = parse(ARITH_SAMPLE);
    let generic = parse(&generic_form(custom.source()).unwrap());
    assert_eq!(views(&custom).len(), views(&generic).len());
    for (custom, generic) in views(&custom).into_iter().zip(views(&generic)) {
        assert_eq!(custom, generic);
    }
    let covered = custom
        .operations()
        .filter_map(|operation| Some(operation.arith()?.kind()));
    let covered: BTreeSet<_> = covered
        .chain(NOT_IN_LLVM_22.iter().copied())
        .map(Kind::name)
        .collect();
    assert_eq!(covered.len(), Kind::ALL.len());
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn after_renaming_everything_the_program_is_the_same() {
    for sample in [NAMES_SAMPLE, ARITH_SAMPLE] {
        let mut document = parse(sample);
        let mut wanted = generic_form(sample.as_bytes()).unwrap();
        for index in 0..document.names().count() {
            let name = document.names().nth(index).unwrap();
            if !name.is_definition() {
                continue;
            }
            let new = format!("new{index}");
            // Symbols are the only names that MLIR keeps.
            if name.kind() == NameKind::Symbol {
                let old = name.text().replace(['@', '"'], "");
                wanted = wanted.replace(&format!("@{old}"), &format!("@{new}"));
                wanted = wanted.replace(&format!("\"{old}\""), &format!("\"{new}\""));
            }
            document.edit(&name.rename(&new).unwrap()).unwrap();
        }
        assert_eq!(generic_form(document.source()).unwrap(), wanted);
    }
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn a_rename_to_a_name_in_use_is_refused_or_harmless() {
    let original = parse(NAMES_SAMPLE);
    let wanted = generic_form(original.source());
    let values: Vec<_> = original
        .names()
        .filter(|name| name.kind() == NameKind::Value && name.is_definition())
        .collect();
    let mut dice = Rng::with_seed(0);
    let mut allowed = 0;
    for _ in 0..300 {
        let (name, other) = (dice.choice(&values).unwrap(), dice.choice(&values).unwrap());
        if let Ok(edits) = name.rename(&other.text()) {
            let mut document = parse(NAMES_SAMPLE);
            document.edit(&edits).unwrap();
            assert!(
                generic_form(document.source()) == wanted,
                "{name:?} to {other:?}"
            );
            allowed += 1;
        }
    }
    assert!((50..250).contains(&allowed), "{allowed}");
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn mlir_rejects_each_fault_too() {
    for (source, ..) in FAULTS {
        assert_eq!(generic_form(source.as_bytes()), None, "{source}");
    }
}
