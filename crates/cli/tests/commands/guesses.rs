//! What `check` says of definitions that are guessed, out of date, or for a newer LLVM.

use std::fs;

use crate::{Folder, ROOT, Run};

const POND: &str = include_str!("../../../../examples/pond/Pond.td");
const SLIPS: &str = "func.func @f(%t: memref<8xf32>, %i: index) {\n  %v = pond.laod %t[%i]\n  \
                     %w = pond.load %t(%i) : memref<8xf32> -> f32\n  return\n}\n";

fn project(dialect: &str, settings: &str, text: &str) -> Folder {
    let settings = format!("includes = ['{ROOT}/examples/pond/include']\n{settings}");
    Folder::with(&[
        ("Pond.td", dialect.as_bytes()),
        ("mlir-syntax.toml", settings.as_bytes()),
        ("a.mlir", text.as_bytes()),
    ])
}

/// The line, the severity and the code of each fault.
pub fn faults(run: &Run) -> Vec<String> {
    let rows = run
        .stdout
        .lines()
        .map(|it| serde_json::from_str(it).unwrap());
    let shown =
        |row: serde_json::Value| format!("{} {} {}", row["line"], row["severity"], row["code"]);
    rows.map(|row| shown(row).replace('"', "")).collect()
}

fn check(folder: &Folder) -> Run {
    folder.run(&["check", "--json", "a.mlir"])
}

#[test]
fn a_guessed_definition_warns_of_what_a_certain_one_refuses() {
    let certain = check(&project(POND, "dialects = ['Pond.td']", SLIPS));
    assert_eq!(
        faults(&certain),
        ["2 error unknown-operation", "3 error format"]
    );
    let guessed = check(&project(POND, "guessed-dialects = ['Pond.td']", SLIPS));
    assert_eq!(
        faults(&guessed),
        ["2 warning unknown-operation", "3 warning format"]
    );
    assert_eq!(guessed.status, 0);
}

#[test]
fn an_outdated_definition_causes_no_warning() {
    let settings = "guessed-dialects = ['Pond.td']\noutdated = ['pond.load']";
    let run = check(&project(POND, settings, SLIPS));
    assert_eq!(faults(&run), ["2 warning unknown-operation"]);
}

#[test]
fn init_writes_down_what_the_tests_contradict() {
    let test = format!("// RUN: pond-opt %s\n{SLIPS}");
    // A dialect that two files declare is only guessed.
    let base = fs::read(format!("{ROOT}/examples/pond/include/mlir/IR/OpBase.td")).unwrap();
    let folder = Folder::with(&[
        ("one/Pond.td", POND.as_bytes()),
        ("two/Pond.td", POND.as_bytes()),
        ("include/mlir/IR/OpBase.td", &base),
        ("a.mlir", test.as_bytes()),
    ]);
    let run = folder.run(&["init"]);
    assert!(
        run.stdout
            .contains("contradict 2 guessed definitions: pond.laod, pond.load"),
        "{}",
        run.stdout
    );
    assert_eq!(faults(&check(&folder)), [""; 0]);
}

#[test]
fn a_fault_in_a_dialect_costs_only_what_depends_on_it() {
    let newer = format!(
        "{POND}\nclass Water<string name>;\ndef Rain : Water<\"rain\", \"more\">;\n\
         def FillOp : Op<Pond_Dialect, \"fill\", [NewerTrait]> {{\n  \
         let arguments = (ins NewerType:$with);\n  let assemblyFormat = \"$with attr-dict `:` type($with)\";\n}}\n"
    );
    let text = SLIPS.replace("%v = pond.laod %t[%i]", "pond.fill %i : index");
    let folder = project(&newer, "dialects = ['Pond.td']", &text);
    let run = check(&folder);
    assert_eq!(faults(&run), ["3 error format"]);
    assert_eq!(
        run.stderr.matches("warning[unchecked]").count(),
        2,
        "{}",
        run.stderr
    );
    let listed = folder.run(&["ops", "--json", "a.mlir"]).stdout;
    assert!(listed.contains("\"role\":\"with\""), "{listed}");
}

#[test]
fn the_summary_names_the_dialects_that_have_no_definition() {
    let run = Run::with_input(
        &["check", "-"],
        "%a = arith.constant 1 : i8\nsea.wave %a\nsky.fall\nsea.calm\n",
    );
    let summary = "Checked 1 file: 0 faults\nNo definition for 3 of 4 operations (75%): sea, sky\n";
    assert_eq!((run.status, &*run.stderr), (0, summary));
}

#[test]
fn a_walk_takes_tritons_files_and_added_extensions() {
    let fault = b"%a = arith.constant 300 : i8\n";
    let files = [
        ("a.ttir", &fault[..]),
        ("b.ir", fault),
        ("c.txt", fault),
        ("mlir-syntax.toml", b"extensions = ['ir']"),
    ];
    Folder::with(&files)
        .run(&["check", "."])
        .assert_fails(1, "Checked 2 files: 2 faults");
}
