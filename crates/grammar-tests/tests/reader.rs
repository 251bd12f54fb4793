//! The reader's law: it finds a syntax error exactly where the whole tree has one, and without one
//! its tables are those of the lowering.

use fastrand::Rng;
use mlir_grammar_tests::mutants::mutant;
use mlir_grammar_tests::programs::{GAPS, Program};
use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::{Ids, Ir};

const SAMPLES: &[&str] = &[
    include_str!("../../../examples/kernels.mlir"),
    include_str!("../../../bindings/rust/tests/samples/arith.mlir"),
    include_str!("../../../bindings/rust/tests/samples/names.mlir"),
    include_str!("../../semantic/tests/cases/valid.mlir"),
];

/// How many operations have a shape, of how many, or else how the law is broken.
fn compared(text: &[u8]) -> Result<[usize; 2], String> {
    let (read, lowered) = (Ir::read(text), Ir::lower(&Document::parse(text).unwrap()));
    match (read.errors.first(), lowered.errors.first()) {
        (Some(_), Some(_)) => Ok([0, 0]),
        _ => match read.first_difference(&lowered) {
            Some(difference) => Err(difference),
            None => Ok([shaped(&read), read.ops.len()]),
        },
    }
}

fn shaped(ir: &Ir) -> usize {
    let ids = Ids::all_of(&ir.ops).iter();
    ids.filter(|&op| ir.shape(op).is_some()).count()
}

fn assert_lawful(text: &str) {
    if let Err(difference) = compared(text.as_bytes()) {
        panic!("{difference}, in\n{text}");
    }
}

#[test]
fn printed_text_is_read_by_its_shapes() {
    let text = "module {\n  func.func @f(%a: tensor<4xf32>) {\n    %0 = t.op %a {n = 1} : tensor<4xf32>\n    \
                %next = t.op %0 {n = 25} : tensor<?x8xi1>\n    %2 = t.op %0 {m = 1} : tensor<4xf32>\n    \
                return\n  }\n}\n";
    assert_eq!(compared(text.as_bytes()), Ok([6, 6]));
    let ir = Ir::read(text.as_bytes());
    let shapes: Vec<_> = (Ids::all_of(&ir.ops)
        .iter()
        .map(|op| ir.shape(op).unwrap().0))
    .collect();
    assert_eq!(shapes[2], shapes[3]);
    assert_ne!(shapes[2], shapes[4]);
}

#[test]
fn a_broken_line_costs_only_itself_its_shape() {
    let text = "func.func @f(%a: i32) {\n  %0 = arith.addi %a %a : i32\n  %1 = arith.addi %a, %a : i32\n  return\n}\n";
    let ir = Ir::read(text.as_bytes());
    assert_eq!((ir.errors.len(), ir.ops.len(), shaped(&ir)), (1, 3, 3));
}

#[test]
fn random_programs_in_any_layout() {
    for seed in 0..100 {
        assert_lawful(&Program::tidy(seed).text);
        assert_lawful(&Program::respaced(seed, GAPS).text);
        assert_lawful(&Program::respaced(seed, &[" ", " ", " ", " ", "\n      "]).text);
    }
}

#[test]
fn samples_as_they_are_saved() {
    for sample in SAMPLES {
        assert_lawful(sample);
        assert_lawful(sample.trim_end());
        assert_lawful(&sample.replace("  ", "\t"));
        assert_lawful(&format!("\u{feff}{}", sample.replace('\n', "\r\n")));
        assert_lawful(&sample.replace('\n', "\r"));
    }
}

#[test]
fn a_long_text_is_read_in_parts_with_the_same_rows() {
    let function = |last: &str| {
        let body = "  %0 = t.op %a : i32\n".repeat(100);
        format!("func.func @f(%a: i32) {{\n{body}{last}\n}}\n")
    };
    let plain = function("  return").repeat(85);
    let module = |body: &str| format!("module {{\n  {}\n}}\n", body.replace('\n', "\n  "));
    let [shaped, all] = compared(module(&plain.repeat(2)).as_bytes()).unwrap();
    assert_eq!(shaped, all);
    // A bare name in the first part changes how a continued line in the second is taken.
    let continued = function("  t.op %a\n    into %a");
    assert_lawful(&format!("bare %a\n{plain}{plain}{continued}"));
}

#[test]
fn mutants_of_the_samples() {
    let mut rng = Rng::with_seed(1);
    for sample in SAMPLES {
        for _ in 0..150 {
            assert_lawful(&mutant(&mutant(sample, &mut rng), &mut rng));
        }
    }
}

/// Every section of every `.mlir` file under the folders in `MLIR_FOLDERS`, and `MUTANTS` mutants of each.
#[test]
#[ignore = "it needs folders of real files"]
fn real_files_and_their_mutants() {
    let folders = std::env::var_os("MLIR_FOLDERS").expect("MLIR_FOLDERS names the folders");
    let mutants = std::env::var("MUTANTS").map_or(3, |count| count.parse().unwrap());
    let mut rng = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (mut texts, mut shaped, mut operations, mut failures) = (0, 0, 0, 0);
    let walks =
        std::env::split_paths(&folders).map(|it| walkdir::WalkDir::new(it).sort_by_file_name());
    for entry in walks.flatten().map(Result::unwrap) {
        if entry.path().extension().is_none_or(|it| it != "mlir") {
            continue;
        }
        let file = String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap()).into_owned();
        for section in file.split("// -----") {
            let changed: Vec<_> = (0..mutants).map(|_| mutant(section, &mut rng)).collect();
            for text in changed.iter().map(String::as_str).chain([section]) {
                texts += 1;
                match compared(text.as_bytes()) {
                    Ok(counts) if text == section => {
                        (shaped, operations) = (shaped + counts[0], operations + counts[1]);
                    }
                    Ok(_) => {}
                    Err(difference) => {
                        failures += 1;
                        println!("==== {}: {difference}, in\n{text}", entry.path().display());
                    }
                }
            }
        }
    }
    println!(
        "{failures} of {texts} texts differ; {shaped} of {operations} operations have a shape"
    );
    assert!(failures == 0 && texts > 0);
}
