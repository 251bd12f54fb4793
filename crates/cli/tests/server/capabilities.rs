//! A client gets only what it has said that it takes.

use serde_json::{Value, json};

use crate::editor::{Editor, each, full_capabilities};
use crate::mlir::TEXT;

const NAME: &str = "a.mlir";

fn showing(text: &str, capabilities: Value) -> Editor {
    let mut editor = Editor::launch_in_pond(&[]).greeted(capabilities);
    editor.open(NAME, text);
    editor
}

#[test]
fn options_are_offered_only_to_a_client_that_knows_them() {
    let offered = |capabilities| {
        let params = json!({ "capabilities": capabilities });
        let reply = Editor::launch(&[]).request("initialize", params);
        json!(["renameProvider", "codeActionProvider"].map(|it| &reply["capabilities"][it]))
    };
    assert_eq!(offered(json!({})), json!([true, null]));
    assert_eq!(
        offered(json!({ "workspace": { "applyEdit": true } })),
        json!([true, true])
    );
    assert_eq!(
        offered(full_capabilities()),
        json!([{ "prepareProvider": true }, { "codeActionKinds": ["quickfix"] }])
    );
}

#[test]
fn a_plain_client_gets_plain_text_and_the_first_kinds() {
    let mut editor = showing(TEXT, json!({}));
    assert_eq!(
        editor.ask("hover", NAME, "‸%dry")["contents"]["kind"],
        "plaintext"
    );
    let help = editor.ask("signatureHelp", NAME, "@level(%tank, ‸%i, %open)");
    let parameters = &help["signatures"][0]["parameters"];
    assert_eq!(each(parameters, "/label"), ["memref<8xf32>", "index", "i1"]);
    let (completion_class, symbol_class) = (7, 5);
    let items = editor.ask("completion", NAME, "[%i] : !‸tank")["items"].take();
    assert_eq!(items[0]["kind"], completion_class);
    assert_eq!(
        editor.ask_file("documentSymbol", NAME)[0]["kind"],
        symbol_class
    );
    let found = editor.request("workspace/symbol", json!({ "query": "!cells" }));
    assert_eq!(found[0]["kind"], symbol_class);
    let faults = editor.replace(NAME, "@ripple", "@level");
    assert_eq!(faults[0]["code"], "duplicate-name");
    assert_eq!(faults[0]["relatedInformation"], Value::Null);
}

#[test]
fn with_no_code_actions_a_fix_is_a_command() {
    let text = TEXT.replace("pond.pour", "pond.puor");
    let mut editor = showing(&text, json!({ "workspace": { "applyEdit": true } }));
    let commands = editor.ask_file("codeAction", NAME);
    editor.request("workspace/executeCommand", commands[0].clone());
    let request = editor.wait_for(|it| it["method"] == "workspace/applyEdit");
    let edits = &request["params"]["edit"]["changes"][editor.uri(NAME)];
    assert_eq!(editor.edited(NAME, edits), TEXT);
    assert_eq!(
        showing(&text, json!({})).ask_file("codeAction", NAME),
        json!([])
    );
}

#[test]
fn past_the_last_parameter_none_is_marked() {
    let text = TEXT.replace("%i, %open)", "%i, %open, )");
    for (capabilities, listed) in [(json!({}), 0), (full_capabilities(), 3)] {
        let help = showing(&text, capabilities).ask("signatureHelp", NAME, "%open, ‸)");
        assert_eq!(help["activeParameter"], Value::Null);
        assert_eq!(
            each(&help["signatures"][0]["parameters"], "/label").len(),
            listed
        );
    }
}

#[test]
fn a_token_that_is_refused_is_not_used() {
    let mut editor = Editor::launch(&[]).greeted(full_capabilities());
    editor.open(NAME, "%a = t.one");
    editor.answer_token_offer("error", json!({ "code": -32603, "message": "no" }));
    // References wait for the end of the search.
    assert_eq!(editor.find("references", NAME, "‸%a"), ["a.mlir:1:%a"]);
    assert!(
        editor
            .received
            .iter()
            .all(|it| it["method"] != "$/progress")
    );
}
