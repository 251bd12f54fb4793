//! After any edits, the answers are those of a fresh open.

use serde_json::{Value, json};

use crate::editor::{Editor, POND};
use crate::mlir::TEXT;

const SCRAPS: &[&str] = &[
    "",
    "",
    "",
    " ",
    "\n",
    "\r\n",
    "%",
    "%cell",
    "@level",
    "!tank",
    "^done",
    "#",
    "{",
    "}",
    "(",
    ")",
    "<",
    "\"",
    ",",
    ":",
    "=",
    "// ",
    "é😀",
    "i32",
    "pond.",
    "\n  }\n",
    "\n  func.func @new() {\n",
    "\n// -----\n",
    "$",
    "def ",
    ";",
];
const AT_A_PLACE: &[&str] = &[
    "hover",
    "definition",
    "references",
    "completion",
    "signatureHelp",
    "prepareRename",
    "rename",
    "selectionRange",
    "codeAction",
];
const OF_THE_FILE: &[&str] = &[
    "documentSymbol",
    "foldingRange",
    "semanticTokens/full",
    "inlayHint",
    "formatting",
];

/// An offset between two characters, and not in a line's ending.
fn offset_in(text: &str, random: &mut fastrand::Rng) -> usize {
    let fits = |at: &usize| text.is_char_boundary(*at) && !text[..*at].ends_with('\r');
    random
        .choice((0..=text.len()).filter(fits).collect::<Vec<_>>())
        .unwrap()
}

fn answers(editor: &mut Editor, name: &str, offsets: &[usize]) -> Vec<Value> {
    let mut asked: Vec<_> = OF_THE_FILE
        .iter()
        .map(|method| (method, editor.document(name)))
        .collect();
    for offset in offsets {
        let (mut params, position) = (editor.document(name), editor.position(name, *offset));
        params["range"] = json!({ "start": position, "end": position });
        (params["positions"], params["newName"]) = (json!([position]), json!("fresh"));
        params["position"] = position;
        asked.extend(AT_A_PLACE.iter().map(|method| (method, params.clone())));
    }
    let answer = |(method, params)| {
        let reply = editor.reply_to(&format!("textDocument/{method}"), params);
        assert_ne!(
            reply["error"]["code"],
            -32603,
            "{method} at {offsets:?}: {reply}\n{}",
            editor.text(name)
        );
        json!([method, reply["result"], reply["error"]])
    };
    asked.into_iter().map(answer).collect()
}

/// `EDIT_SEEDS` asks for a longer run.
fn edits_leave_no_trace(name: &str, original: &str) {
    let seeds = std::env::var("EDIT_SEEDS").map_or(12, |count| count.parse().unwrap());
    let mut editor = Editor::with(&[]);
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut edited = editor.open(name, original);
        let mut offsets = Vec::new();
        for _ in 0..random.usize(1..8) {
            let text = editor.text(name);
            let start = offset_in(&text, &mut random);
            let length: usize = text[start..]
                .chars()
                .take(random.usize(..12))
                .map(char::len_utf8)
                .sum();
            let end = start + offset_in(&text[start..start + length], &mut random);
            let (scrap, removed) = (*random.choice(SCRAPS).unwrap(), text[start..end].to_owned());
            edited = editor.splice(name, start..end, scrap);
            offsets = vec![start + scrap.len()];
            if random.bool() {
                edited = editor.splice(name, start..start + scrap.len(), &removed);
                offsets = vec![start];
            }
        }
        let text = editor.text(name);
        offsets.extend((0..4).map(|_| offset_in(&text, &mut random)));
        let kept = answers(&mut editor, name, &offsets);
        editor.close(name);
        assert_eq!(edited, editor.open(name, &text), "seed {seed}");
        for (kept, fresh) in kept.iter().zip(answers(&mut editor, name, &offsets)) {
            assert_eq!(*kept, fresh, "seed {seed}");
        }
        editor.close(name);
    }
}

#[test]
fn in_mlir() {
    edits_leave_no_trace(
        "a.mlir",
        &format!("// RUN: mlir-opt -split-input-file %s\n{TEXT}"),
    );
}

#[test]
fn in_tablegen() {
    edits_leave_no_trace("Other.td", POND);
}
