//! The features for `.td` files.

use serde_json::json;

use crate::editor::{Editor, POND, each};

const BASE: &str = "\u{feff}class Shape<int n, string label = \"x\"> {\n  int sides = n;\n  int angles = !mul(n, 180);\n}\n";
const SHAPES: &str = "include \"Base.td\"\n// Has <b>four</b>.\n// Equal ones.\ndef Square : Shape<4> {\n  let sides = 5;\n}\ndefvar most = Square.sides;\n";
const OTHER: &str = "include \"Base.td\"\ndef Line : Shape<1>;\n";

fn shapes() -> Editor {
    let mut editor = Editor::with(&[("Base.td", BASE), ("a.td", SHAPES), ("Other.td", OTHER)]);
    assert_eq!(editor.open("a.td", SHAPES), json!([]));
    editor
}

#[test]
fn faults_come_with_fixes() {
    let mut editor = shapes();
    let found = editor.replace("a.td", "Shape<", "Shpae<");
    assert_eq!(editor.places("a.td", &found), ["a.td:4:Shpae"]);
    assert_eq!(
        editor.fixes("a.td", "‸def"),
        [("Change to `Shape`".to_owned(), SHAPES.to_owned())]
    );
}

#[test]
fn what_mlir_tblgen_would_refuse_is_a_fault() {
    let mut editor = Editor::showing("Pond.td", POND);
    let found = editor.replace("Pond.td", "$amount `into`", "$amuont `into`");
    assert_eq!(editor.places("Pond.td", &found), ["Pond.td:24:$amuont"]);
    assert_eq!(
        (&found[0]["code"], &found[0]["severity"]),
        (&json!("definition"), &json!(1))
    );
}

#[test]
fn a_fragment_is_read_through_its_includer() {
    let main = "include \"Base.td\"\ninclude \"Part.td\"\n";
    let mut editor = Editor::with(&[("Base.td", BASE), ("Main.td", main), ("Part.td", "")]);
    assert_eq!(editor.open("Part.td", "def Line : Shape<1>;"), json!([]));
    assert_eq!(
        editor.find("definition", "Part.td", "‸Shape"),
        ["Base.td:1:Shape"]
    );
}

#[test]
fn definitions_and_references_cross_files() {
    let mut editor = shapes();
    assert_eq!(
        editor.find("definition", "a.td", "let sides‸"),
        ["Base.td:2:sides"]
    );
    assert_eq!(
        editor.find("definition", "a.td", "Ba‸se.td"),
        ["Base.td:1:"]
    );
    assert_eq!(
        editor.find("references", "a.td", "‸Shape"),
        ["Base.td:1:Shape", "Other.td:2:Shape", "a.td:4:Shape"]
    );
    assert_eq!(
        editor.find("documentHighlight", "a.td", "‸Square"),
        ["a.td:4:Square", "a.td:7:Square"]
    );
    assert_eq!(
        each(&editor.ask_file("documentLink", "a.td"), "/target"),
        [editor.uri("Base.td")]
    );
}

#[test]
fn hover_shows_evaluated_fields() {
    let mut editor = shapes();
    assert_eq!(
        editor.hover("a.td", "= Squ‸are"),
        "```tablegen\ndef Square : Shape {\n  int sides = 5;\n  int angles = 720;\n}\n```\n\nHas \\<b\\>four\\</b\\>.\nEqual ones."
    );
    assert_eq!(
        editor.hover("a.td", ".si‸des"),
        "```tablegen\nint sides = 5\n```"
    );
    assert!(
        editor
            .hover("a.td", "‸Shape")
            .contains("class Shape<int n, string label = \"x\">")
    );
}

#[test]
fn completion_works_in_half_typed_text() {
    let mut editor = shapes();
    for (typed, wanted) in [
        ("def B : Shape<1> {\n  let ‸", "angles"),
        ("def B : Shape<1> {\n  let an‸\n}\ndef C;", "angles"),
        ("def B : ‸", "Shape"),
        ("defvar x = !str‸", "!strconcat"),
        ("defvar x = Square.‸", "angles"),
        ("defvar x = ‸", "most"),
        ("class B<Shape inner> { int x = inner.‸", "sides"),
        ("class B<int count> { int x = c‸; }", "count"),
        ("include \"‸", "mlir/IR/OpBase.td"),
    ] {
        let length = editor.text("a.td").len();
        editor.splice("a.td", SHAPES.len()..length, &typed.replace('‸', ""));
        let labels = editor.labels("a.td", &format!("sides;\n{typed}"));
        assert!(labels.contains(&wanted.to_owned()), "{typed}: {labels:?}");
    }
    assert_eq!(editor.labels("a.td", "let ‸"), ["sides", "angles"]);
    assert_eq!(editor.labels("a.td", "Equal ‸"), [""; 0]);
}

#[test]
fn a_format_knows_its_operations_parts() {
    let mut editor = Editor::showing("Pond.td", POND);
    assert_eq!(
        editor.labels("Pond.td", "`into` $‸"),
        ["$tank", "$indices", "$amount"]
    );
    assert_eq!(
        editor.find("definition", "Pond.td", "`if` $ma‸sk"),
        ["Pond.td:13:$mask"]
    );
    assert_eq!(
        editor.hover("Pond.td", "`if` ‸$mask"),
        "```tablegen\nOptional<I1>:$mask\n```"
    );
}

#[test]
fn signature_help_follows_the_arguments() {
    let mut editor = shapes();
    editor.replace("a.td", "<4>", "<!add(1, 3), ");
    let help = editor.ask("signatureHelp", "a.td", "3), ‸");
    assert_eq!(
        help["signatures"][0]["label"],
        "Shape<int n, string label = \"x\">"
    );
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(
        editor.ask("signatureHelp", "a.td", "(1, ‸")["activeParameter"],
        0
    );
}

#[test]
fn rename_changes_every_file() {
    let renamed = [&BASE[3..], OTHER, SHAPES].map(|text| text.replace("Shape", "Figure"));
    assert_eq!(
        shapes().rename("a.td", "‸Shape", "Figure"),
        Ok(renamed.to_vec())
    );
    let renamed = [&BASE[3..], SHAPES].map(|text| text.replace("sides", "edges"));
    assert_eq!(
        shapes().rename("a.td", "‸sides", "edges"),
        Ok(renamed.to_vec())
    );
}

#[test]
fn rename_refuses_what_might_change_the_meaning() {
    for (text, new, reason) in [
        ("def ‸A;", "class", "not a TableGen identifier"),
        ("def ‸A; def B;", "B", "already defined"),
        ("class C<int ‸a, int b> { int x = a; }", "b", "already used"),
        (
            "def ‸A;\n#ifdef X\ndefvar x = A;\n#endif\n",
            "B",
            "at a.td:3 is not known",
        ),
        (
            "class C; def ‸A : C; defvar x = !cast<C>(\"A\");",
            "B",
            "a string names `A`",
        ),
        (
            "class C; def ‸A1 : C; def D { C c = !cast<C>(\"A\" # 1); }",
            "B",
            "would cause a fault",
        ),
        (
            "class P { int x = 1; }\nclass C<int ‸a> : P { int y = a; }\ndef D : C<2>;",
            "x",
            "would change",
        ),
        (
            "class P { int x = 1; }\ndefvar ‸v = 2;\ndef D : P { int y = v; }",
            "x",
            "would change",
        ),
        (
            "class P { int x = 1; }\nclass Q { int ‸y = 1; }\ndef D : P, Q;",
            "x",
            "would change",
        ),
        (
            "foreach i = [1] in def A#i; defvar x = ‸A1;",
            "B",
            "put together",
        ),
    ] {
        let refusal = Editor::showing("a.td", &text.replace('‸', ""))
            .rename("a.td", text, new)
            .unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
}

#[test]
fn the_structure_is_shown() {
    let mut editor = shapes();
    let outline = editor.ask_file("documentSymbol", "a.td");
    assert_eq!(each(&outline, "/name"), ["Square", "most"]);
    assert_eq!(each(&outline[0]["children"], "/name"), ["sides"]);
    assert_eq!(
        each(
            &editor.request("workspace/symbol", json!({ "query": "line" })),
            "/name"
        ),
        ["Line"]
    );
    assert_eq!(editor.folds("a.td"), [[2, 3], [4, 5]]);
    assert_eq!(
        editor.selections("a.td", "<‸4")[..3],
        ["4", "<4>", "Shape<4>"]
    );
    assert_eq!(
        editor.tokens("a.td")[..3],
        ["Square enumMember!", "Shape class", "sides property"]
    );
}

#[test]
fn a_file_is_formatted() {
    let mut editor = Editor::with(&[]);
    editor.open("a.td", "def  A{\nint a=1;\n}");
    let edits = editor.ask_file("formatting", "a.td");
    assert_eq!(editor.edited("a.td", &edits), "def A {\n  int a = 1;\n}");
}

const PATTERNS: &str =
    "class Pattern<dag a, list<dag> b> { dag sourcePattern = a; list<dag> built = b; }
def A;
def : Pattern<(A $lhs, $rhs), [(A:$pair $rhs), (A $pair__1, $lhs)]>;
def : Pattern<(A $lhs), []>;
defvar shared = (A $far);
def : Pattern<(A $far, $near), [shared]>;
";

#[test]
fn the_names_of_a_pattern_are_its_own() {
    let mut editor = Editor::with(&[]);
    editor.open("a.td", PATTERNS);
    assert_eq!(
        editor.find("definition", "a.td", "$pa‸ir__1"),
        ["a.td:3:pair"]
    );
    assert_eq!(
        editor.find("references", "a.td", "$‸lhs)]"),
        ["a.td:3:lhs", "a.td:3:lhs"]
    );
    assert_eq!(editor.labels("a.td", "$‸lhs)]"), ["$lhs", "$pair", "$rhs"]);
    let renamed = editor.rename("a.td", "$‸pair ", "both");
    assert_eq!(renamed, Ok(vec![PATTERNS.replace("$pair", "$both")]));
    let renamed = editor.rename("a.td", "$‸lhs, $rhs", "$x");
    assert_eq!(renamed, Ok(vec![PATTERNS.replacen("$lhs", "$x", 2)]));
    for (place, new, reason) in [
        ("$‸lhs, $rhs", "rhs", "already has"),
        ("$‸lhs, $rhs", "x__0", "cannot be a name"),
        ("$‸far, ", "x", "from a class or a variable"),
        ("$‸near", "far", "already has"),
    ] {
        let refusal = editor.rename("a.td", place, new).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
