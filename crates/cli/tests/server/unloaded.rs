//! What could not be loaded.

use serde_json::{Value, json};

use crate::editor::{Editor, POND, SETTINGS, each};

const USE: &str = "%x = pond.load %t[] : memref<f32> -> f32";

fn faulty_pond() -> String {
    format!("{POND}def Newer : FromANewerLlvm;\n")
}

#[test]
fn a_cause_is_said_once_at_its_place_until_it_is_mended() {
    for settings in ["dialects = ['d/Pond.td']", "dialects = ['d']"] {
        let settings = format!("{settings}\nincludes = ['include']");
        let mut editor = Editor::with(&[(SETTINGS, &settings), ("d/Pond.td", &faulty_pond())]);
        editor.open("a.mlir", USE);
        editor.open("b.mlir", USE);
        let found = editor.diagnostics("d/Pond.td");
        assert_eq!(each(&found, "/code"), ["unchecked"]);
        assert_eq!(found[0]["severity"], 2);
        assert_eq!(
            editor.quote("d/Pond.td", &found[0]["range"]),
            "def Newer : FromANewerLlvm;\n"
        );
        let notice = editor.wait_for(|it| it["method"] == "window/showMessage");
        assert!(notice.to_string().contains("FromANewerLlvm"), "{notice}");

        editor.write_and_tell("d/Pond.td", POND);
        assert_eq!(editor.diagnostics("d/Pond.td"), json!([]));
    }
}

#[test]
fn an_open_file_does_not_show_its_fault_twice() {
    let mut editor = Editor::with(&[("Pond.td", &faulty_pond())]);
    editor.open("a.mlir", USE);
    editor.diagnostics("Pond.td");
    assert_eq!(
        each(&editor.open("Pond.td", &faulty_pond()), "/code"),
        ["tablegen"]
    );
    editor.close("Pond.td");
    assert_eq!(each(&editor.diagnostics("Pond.td"), "/code"), ["unchecked"]);
    editor.open("Pond.td", &faulty_pond());
    editor.request("shutdown", Value::Null);
    assert!(
        !editor
            .received
            .iter()
            .any(|it| it.to_string().contains("\"unchecked\""))
    );
}

#[test]
fn a_dialect_that_gives_nothing_is_said_in_the_settings() {
    let mut editor = Editor::with(&[("Pond.td", "class Empty;")]);
    editor.open("a.mlir", USE);
    let found = editor.diagnostics(SETTINGS);
    assert_eq!(each(&found, "/code"), ["unchecked"]);
    assert!(each(&found, "/message")[0].contains("Pond.td"));
    editor.write_and_tell("Pond.td", POND);
    assert_eq!(editor.diagnostics(SETTINGS), json!([]));
}
