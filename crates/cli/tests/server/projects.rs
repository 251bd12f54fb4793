//! Settings, discovery, and one file's effect on another.

use std::process::Command;

use serde_json::{Value, json};

use crate::editor::{Editor, POND, SETTINGS, each, full_capabilities};

const POUR: &str = "func.func @f(%x: f32, %t: memref<f32>) {\n  pond.pour %x into %t[] : memref<f32>\n  return\n}\n";

#[test]
fn diagnostics_are_those_of_check() {
    let text = include_str!("../../../../examples/pond/faults.mlir");
    let mut editor = Editor::with(&[("a.mlir", text)]);
    let published = editor.open("a.mlir", text);
    let mut check = Command::new(env!("CARGO_BIN_EXE_mlir-syntax"));
    let output = check
        .args(["check", "--json"])
        .arg(editor.path("a.mlir"))
        .output()
        .unwrap();
    let printed = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let printed: Value = printed.map(Result::unwrap).collect();
    assert!(!each(&published, "/message").is_empty());
    assert_eq!(each(&published, "/message"), each(&printed, "/message"));
    assert_eq!(each(&published, "/code"), each(&printed, "/code"));
}

#[test]
fn an_unsaved_definition_counts_until_it_is_closed() {
    let mut editor = Editor::showing("a.mlir", POUR);
    editor.open("Pond.td", POND);
    editor.replace("Pond.td", "`into`", "`onto`");
    assert_eq!(each(&editor.diagnostics("a.mlir"), "/code"), ["format"]);
    editor.close("Pond.td");
    assert_eq!(editor.diagnostics("a.mlir"), json!([]));
}

#[test]
fn a_definition_that_changes_on_the_disk_is_read_again() {
    let mut editor = Editor::showing("a.mlir", POUR);
    editor.write("Pond.td", &POND.replace("`into`", "`onto`"));
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": editor.uri("Pond.td"), "type": 2 }] }),
    );
    assert_eq!(each(&editor.diagnostics("a.mlir"), "/code"), ["format"]);
}

#[test]
fn settings_are_read_again_and_bad_ones_change_nothing() {
    let mut editor = Editor::showing("a.mlir", POUR);
    assert_eq!(editor.replace("a.mlir", "into", "onto")[0]["severity"], 1);
    let lenient = format!("{}\nlevels.format = 'warning'", editor.text(SETTINGS));
    editor.write(SETTINGS, &lenient);
    assert_eq!(editor.replace("a.mlir", "\n", " \n")[0]["severity"], 2);

    editor.write(SETTINGS, "dialect = []");
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": editor.uri(SETTINGS), "type": 2 }] }),
    );
    let found = editor.diagnostics(SETTINGS);
    assert_eq!(
        editor.places(SETTINGS, &found),
        ["mlir-syntax.toml:1:dialect"]
    );
    assert_eq!(editor.diagnostics("a.mlir")[0]["severity"], 2);
    editor.write(SETTINGS, "");
    assert_eq!(editor.replace("a.mlir", "\n", " \n"), json!([]));
    assert_eq!(editor.diagnostics(SETTINGS), json!([]));
}

#[test]
fn with_no_settings_it_finds_the_dialects_and_only_warns() {
    let mut editor = Editor::launch(&[("Pond.td", POND)]).greeted(full_capabilities());
    editor.open("Pond.td", POND);
    editor.wait_for(|it| it["params"]["value"]["kind"] == "begin");
    editor.wait_for(|it| it["params"]["value"]["kind"] == "end");
    assert_eq!(
        editor.find("definition", "Pond.td", "(i‸ns"),
        ["include/mlir/IR/OpBase.td:7:ins"]
    );
    assert_eq!(
        editor.replace("Pond.td", "AnyMemRef", "AnyMemRf")[0]["severity"],
        2
    );
    editor.replace("Pond.td", "AnyMemRf", "AnyMemRef");
    let found = editor.open("a.mlir", &POUR.replace("into", "onto"));
    assert!(
        found
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["severity"] == 2),
        "{found}"
    );
}
