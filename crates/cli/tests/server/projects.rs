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
    editor.answer_token_offer("result", Value::Null);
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

#[test]
fn dialects_that_arrive_apply_to_the_present_text() {
    for (name, summary) in [("pour", "Adds to one cell"), ("load", "Reads one cell")] {
        let mut editor = Editor::launch(&[("Pond.td", POND)]).greeted(full_capabilities());
        editor.open("a.mlir", POUR);
        editor.replace("a.mlir", "pour", name);
        // References wait for the end of the search.
        editor.ask("references", "a.mlir", "‸%x");
        assert!(editor.hover("a.mlir", "pond‸.").contains(summary));
    }
}

/// The files that get diagnostics before the server has caught up.
fn republished(mut editor: Editor) -> Vec<String> {
    editor.request("shutdown", Value::Null);
    let uris = editor
        .received
        .iter()
        .filter_map(|it| it["params"]["uri"].as_str());
    uris.map(|uri| editor.name(uri)).collect()
}

#[test]
fn a_key_in_a_dialect_checks_only_the_files_that_use_what_changed() {
    let cases: [(_, _, &[_]); 4] = [
        ("`into`", "`onto`", &["pour.mlir"]),
        (
            "\ndef Pond_PourOp",
            "\n// A comment moves the rest.\ndef Pond_PourOp",
            &[],
        ),
        ("\"load\"", "\"lod\"", &["load.mlir", "unknown.mlir"]),
        (
            "include \"",
            "includ \"",
            // The settings then say that the dialect cannot be loaded.
            &["load.mlir", "pour.mlir", "unknown.mlir", SETTINGS],
        ),
    ];
    for (old, new, wanted) in cases {
        let mut editor = Editor::showing("pour.mlir", POUR);
        editor.open("load.mlir", "%x = pond.load %t[] : memref<f32> -> f32");
        editor.open("unknown.mlir", "pond.lod");
        editor.open("Other.td", "class Other;");
        editor.open("Pond.td", POND);
        editor.replace("Pond.td", old, new);
        assert_eq!(republished(editor), wanted, "{new}");
    }
}

#[test]
fn a_key_in_the_condition_of_a_constraint_counts_as_a_change() {
    let dialect = POND.to_owned()
        + r#"
class CPred<string text> { string predExpr = text; }
def Cold : Type<"cold"> { CPred predicate = CPred<"$_self.isF32()">; }
def Pond_ChillOp : Op<Pond_Dialect, "chill"> { let results = (outs Cold:$ice); }
"#;
    let mut editor = Editor::with(&[("Pond.td", &dialect)]);
    assert_eq!(
        editor.open("a.mlir", "%a = \"pond.chill\"() : () -> f32"),
        json!([])
    );
    editor.open("Pond.td", &dialect);
    editor.replace("Pond.td", "isF32", "isF64");
    assert_eq!(each(&editor.diagnostics("a.mlir"), "/code"), ["constraint"]);
}

#[test]
fn a_key_in_an_included_file_checks_the_file_that_includes_it() {
    let mut editor = Editor::with(&[("Base.td", "class Base;")]);
    editor.open("User.td", "include \"Base.td\"\ndef User : Base;");
    editor.open("Base.td", "class Base;");
    editor.replace("Base.td", "Base", "Basis");
    assert_eq!(each(&editor.diagnostics("User.td"), "/code"), ["tablegen"]);
}

#[test]
fn a_folder_that_is_moved_is_noticed() {
    let settings = "dialects = ['dialects']\nincludes = ['include']";
    let files = [(SETTINGS, settings), ("dialects/pond/Pond.td", POND)];
    let mut editor = Editor::launch(&files).greeted(full_capabilities());
    let found = editor.open("a.mlir", &POUR.replace("into", "onto"));
    assert_eq!(each(&found, "/code"), ["format"]);
    let (created, deleted) = (1, 3);
    let (inside, outside) = (editor.path("dialects/pond"), editor.path(".away"));
    for (from, to, kind, faults) in [
        (&inside, &outside, deleted, 0),
        (&outside, &inside, created, 1),
    ] {
        std::fs::rename(from, to).unwrap();
        let changes = json!([{ "uri": editor.uri("dialects/pond"), "type": kind }]);
        editor.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": changes }),
        );
        assert_eq!(each(&editor.diagnostics("a.mlir"), "/code").len(), faults);
    }
}

#[test]
fn a_search_for_symbols_follows_the_disk_and_the_editor() {
    let mut editor = Editor::with(&[("a.mlir", "module @hour {}"), ("b.mlir", "module @tour {}")]);
    let found = |editor: &mut Editor| {
        each(
            &editor.request("workspace/symbol", json!({ "query": "our" })),
            "/name",
        )
    };
    assert_eq!(found(&mut editor), ["Pond_PourOp", "hour", "tour"]);
    editor.write("a.mlir", "module @hourly {}");
    std::fs::remove_file(editor.path("b.mlir")).unwrap();
    assert_eq!(found(&mut editor), ["Pond_PourOp", "hourly"]);
    editor.open("a.mlir", "module @unsaved_hour {}");
    assert_eq!(found(&mut editor), ["unsaved_hour", "Pond_PourOp"]);
}

#[test]
fn a_search_for_symbols_is_answered_before_a_shutdown() {
    let mut editor = Editor::launch(&[("a.mlir", "module @lake {}")]).greeted(json!({}));
    let search =
        json!({ "id": "search", "method": "workspace/symbol", "params": { "query": "lake" } });
    editor.send_texts(&[search.to_string()]);
    editor.request("shutdown", Value::Null);
    let reply = editor.received.iter().find(|it| it["id"] == "search");
    assert_eq!(each(&reply.unwrap()["result"], "/name"), ["lake"]);
}

#[test]
fn a_search_for_symbols_takes_tritons_extensions_and_those_of_the_settings() {
    let mut editor = Editor::with(&[
        (SETTINGS, "extensions = ['ir']"),
        ("a.ttir", "module @lake_a {}"),
        ("b.ttgir", "module @lake_b {}"),
        ("c.ir", "module @lake_c {}"),
        ("d.txt", "module @lake_d {}"),
    ]);
    let found = editor.request("workspace/symbol", json!({ "query": "lake" }));
    assert_eq!(each(&found, "/name"), ["lake_a", "lake_b", "lake_c"]);
}
