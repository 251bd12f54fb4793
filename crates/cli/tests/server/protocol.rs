//! The life of a session, positions and bad messages.

use serde_json::{Value, json};

use crate::editor::{Editor, SETTINGS, each};

const UNDEFINED: &str = "\"t.o\"() {a = \"é😀\"} : () -> () \"t.o\"(%lost) : (i1) -> ()\r\n";

#[test]
fn requests_count_only_between_initialize_and_shutdown() {
    let mut editor = Editor::launch(&[]);
    assert_eq!(
        editor.reply_to("shutdown", Value::Null)["error"]["code"],
        -32002
    );
    let mut editor = editor.greeted(json!({}));
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    assert_eq!(
        editor.reply_to("workspace/symbol", json!({ "query": "" }))["error"]["code"],
        -32600
    );
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), Some(0));
}

#[test]
fn it_ends_when_its_client_goes() {
    assert_eq!(Editor::showing("a.mlir", "").leave(), Some(1));
}

#[test]
fn a_bad_message_gets_an_error_and_the_session_goes_on() {
    let mut editor = Editor::showing("a.mlir", "");
    let mut code = |method, params: &dyn Fn(&Editor) -> Value| {
        editor.reply_to(method, params(&editor))["error"]["code"].take()
    };
    assert_eq!(
        code("textDocument/dance", &|it| it.document("a.mlir")),
        -32601
    );
    assert_eq!(
        code("textDocument/hover", &|it| it.document("a.mlir")),
        -32602
    );
    assert_eq!(
        code("textDocument/hover", &|it| it.document("closed.mlir")),
        -32602
    );
    assert_eq!(code("textDocument/hover", &|_| json!([1])), -32602);
    editor.send_texts(&["{ not json".to_owned()]);
    editor.wait_for(|it| it["error"]["code"] == -32700);
    editor.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    let mut far = editor.document("a.mlir");
    far["position"] = json!({ "line": 4_000_000_000_u32, "character": 4_000_000_000_u32 });
    assert_eq!(editor.request("textDocument/hover", far), Value::Null);
}

#[test]
fn every_open_change_and_close_is_answered() {
    let mut editor = Editor::with(&[]);
    for name in ["new file.mlir", "untitled:Untitled-1"] {
        assert_eq!(editor.open(name, "module {}"), json!([]));
        assert_eq!(editor.replace(name, "{}", "{ }"), json!([]));
        assert_eq!(
            each(&editor.replace(name, "{ }", "{ %a = pond.lod }"), "/code"),
            ["unknown-operation"]
        );
        assert_eq!(editor.close(name), json!([]));
    }
}

#[test]
fn positions_are_in_the_agreed_encoding() {
    for (offered, column) in [(json!(["utf-16"]), 38), (json!(["utf-16", "utf-8"]), 41)] {
        let mut editor = Editor::launch(&[(SETTINGS, "")])
            .greeted(json!({ "general": { "positionEncodings": offered } }));
        let found = editor.open("a.mlir", &format!("// a\r\n{UNDEFINED}"));
        assert_eq!(
            found[0]["range"]["start"],
            json!({ "line": 1, "character": column - 1 })
        );
        let found = editor.replace("a.mlir", "lost", "gone");
        assert_eq!(editor.places("a.mlir", &found), ["a.mlir:2:%gone"]);
    }
}

#[test]
fn changes_apply_in_order_and_may_replace_everything() {
    let mut editor = Editor::showing("a.mlir", "old");
    let start = json!({ "line": 0, "character": 0 });
    let mut params = editor.document("a.mlir");
    params["contentChanges"] = json!([{ "text": UNDEFINED }, { "range": { "start": start, "end": start }, "text": "\n\n" }]);
    editor.notify("textDocument/didChange", params);
    assert_eq!(editor.diagnostics("a.mlir")[0]["range"]["start"]["line"], 2);
}

#[test]
fn stale_work_is_left_out() {
    let mut editor = Editor::with(&[]);
    let uri = editor.uri("a.mlir");
    let text = "\"t.o\"() : () -> ()\n".repeat(20_000);
    let change = |version| json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": uri, "version": version }, "contentChanges": [] } });
    let request = |id| json!({ "id": id, "method": "textDocument/foldingRange", "params": { "textDocument": { "uri": uri } } });
    // The first request keeps the server busy while the rest arrives.
    let mut messages = vec![
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "text": text } } }),
        request("busy"),
    ];
    messages.extend((1..=50).map(change));
    messages.extend([
        request("stale"),
        json!({ "method": "$/cancelRequest", "params": { "id": "stale" } }),
    ]);
    editor.send_texts(&messages.iter().map(Value::to_string).collect::<Vec<_>>());
    assert_eq!(
        editor.wait_for(|it| it["id"] == "stale")["error"]["code"],
        -32800
    );
    editor.wait_for(|it| it["params"]["version"] == 50);
    assert!(
        editor
            .received
            .iter()
            .all(|it| it["params"]["version"].is_null())
    );
}

#[test]
fn a_file_past_a_limit_is_refused_until_it_is_mended() {
    let mut editor = Editor::showing("a.mlir", "#a = []");
    let deep = "[".repeat(20_000);
    assert_eq!(
        each(&editor.replace("a.mlir", "[", &deep), "/code"),
        ["limit"]
    );
    assert_eq!(editor.ask_file("foldingRange", "a.mlir"), json!([]));
    assert_eq!(editor.replace("a.mlir", &deep, "["), json!([]));
}

#[test]
fn the_flags_that_editors_add_are_accepted() {
    let flags = ["--stdio", "--clientProcessId=1"];
    let mut editor = Editor::launch_with_flags(&flags, &[]).greeted(json!({}));
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
}

#[test]
fn half_a_character_keeps_its_width() {
    let mut editor = Editor::with(&[]);
    let document = json!({ "uri": editor.uri("a.mlir"), "text": UNDEFINED });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    // Each stands for three units of UTF-16, as the text that it replaces does.
    for halves in [
        r"\ud83d\ud83d\ude00",
        r"\ude00a\ud83d",
        r"\ud83d\ude00\ude00",
    ] {
        editor.send_texts(&[open.to_string().replace("é😀", halves)]);
        let found = editor.diagnostics("a.mlir");
        assert_eq!(found[0]["range"]["start"]["character"], 37, "{halves}");
    }
}
