//! From an operation to the source that it came from.

use crate::editor::Editor;

const NAME: &str = "build/net.mlir";
const TEXT: &str = r#"#relu = loc("relu"("net.py":2:5))
func.func @f(%x: i1 loc("net.py":1:1)) {
  t.relu loc(#call)
  t.lost loc(#lost)
  return loc(fused["net.py":99:99, "net.py":1:2])
}
#call = loc(callsite(#relu at "main.py":7:1))
#lost = loc("absent.py":1:1)
"#;

fn editor() -> Editor {
    let mut editor = Editor::with(&[("net.py", "def f(x):\n    relu(x)\n"), (NAME, TEXT)]);
    editor.open(NAME, TEXT);
    editor
}

#[test]
fn hover_follows_aliases_names_and_call_sites() {
    let mut editor = editor();
    for quotation in ["t.re‸lu", "loc(#ca‸ll)", "t.relu l‸oc", "calls‸ite"] {
        let hover = editor.hover(NAME, quotation);
        assert!(
            hover.starts_with("From `relu` at `net.py:2:5`\n\nCalled from `main.py:7:1`"),
            "{hover}"
        );
    }
    assert_eq!(editor.hover(NAME, "i1 lo‸c"), "From `net.py:1:1`");
    let hover = editor.hover(NAME, "ret‸urn");
    assert!(
        hover.contains("From `net.py:1:2`") && hover.contains("Ends a function"),
        "{hover}"
    );
}

#[test]
fn go_to_opens_the_source_if_it_exists() {
    let mut editor = editor();
    let mut go = |quotation| editor.find("definition", NAME, quotation);
    assert_eq!(go("t.re‸lu"), ["net.py:2:"]);
    assert_eq!(go("loc(#ca‸ll)"), ["net.py:2:"]);
    assert_eq!(go("fus‸ed"), ["net.py:3:", "net.py:1:"]);
    assert_eq!(go("loc(#lo‸st)"), ["build/net.mlir:8:#lost"]);
}
