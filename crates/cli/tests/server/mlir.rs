//! The features for `.mlir` files, but for completion.

use serde_json::json;

use crate::editor::{Editor, POND, each};

const NAME: &str = "a.mlir";
pub const TEXT: &str = "\
!cells = memref<8xf32>
!tank = !cells
#map = affine_map<(d0) -> (d0)>
module @lake {
  // Reads <b>one</b> cell.
  // Or none.
  func.func @level(%tank: !tank, %i: index, %open: i1) -> f32 {
    %dry = arith.constant 0x3F800000 : f32
    %cell = pond.load %tank[%i] if %open : !tank -> f32
    %less = arith.cmpf olt, %cell, %dry : f32
    cf.cond_br %less, ^done(%dry : f32), ^done(%cell : f32)
  ^done(%out: f32):
    return %out : f32
  }
  func.func @ripple(%tank: !tank, %n: index, %open: i1) {
    %r:2 = \"t.pair\"() {map = #map} : () -> (i32, f32)
    scf.for %i = %n to %n step %n {
      %cell = func.call @level(%tank, %i, %open) : (!tank, index, i1) -> f32
      pond.pour %r#1 into %tank[%i] : !tank
    }
    return
  }
}
\"t.use\"() {of = @lake::@level} : () -> ()
";

/// The text as it is, with CRLF, and with a syntax error. All must give the same answers.
fn editors() -> impl Iterator<Item = Editor> {
    let broken = TEXT.replace("    return\n", "    %half = arith.addi %n,\n");
    let texts = [TEXT.to_owned(), TEXT.replace('\n', "\r\n"), broken];
    texts.into_iter().map(|text| Editor::showing(NAME, &text))
}

fn lines(places: Vec<String>) -> Vec<String> {
    places.iter().map(|it| it.replace("a.mlir:", "")).collect()
}

#[test]
fn the_sample_has_no_fault() {
    assert_eq!(Editor::with(&[]).open(NAME, TEXT), json!([]));
}

#[test]
fn every_kind_of_name_has_a_definition() {
    for mut editor in editors() {
        for (quotation, place) in [
            ("olt, %ce‸ll", "9:%cell"),
            ("pour %r#1‸", "16:%r"),
            ("(%tank, %i‸,", "17:%i"),
            ("‸^done(%cell", "12:^done"),
            ("call @le‸vel", "7:@level"),
            ("@lake::@le‸vel", "7:@level"),
            ("[%i] : !ta‸nk", "2:!tank"),
            ("= #ma‸p}", "3:#map"),
            ("pond.po‸ur", "Pond.td:21:Pond_PourOp"),
        ] {
            assert_eq!(
                lines(editor.find("definition", NAME, quotation)),
                [place],
                "{quotation}"
            );
        }
        assert_eq!(editor.ask("definition", NAME, "t.pa‸ir"), json!([]));
    }
}

#[test]
fn references_keep_to_their_scope() {
    for mut editor in editors() {
        let mut found = |quotation| lines(editor.find("references", NAME, quotation));
        assert_eq!(found("%ce‸ll = pond"), ["9:%cell", "10:%cell", "11:%cell"]);
        assert_eq!(found("^do‸ne(%out"), ["11:^done", "11:^done", "12:^done"]);
        assert_eq!(
            found("call ‸@level"),
            ["7:@level", "18:@level", "24:@level"]
        );
        assert_eq!(
            found("‸!tank ="),
            [2, 7, 9, 15, 18, 19].map(|line| format!("{line}:!tank"))
        );
        let marked = editor.ask("documentHighlight", NAME, "‸%out :");
        assert_eq!(
            (&marked[0]["kind"], &marked[1]["kind"]),
            (&json!(3), &json!(2))
        );
    }
}

#[test]
fn a_rename_changes_every_mention() {
    for mut editor in editors() {
        let text = editor.text(NAME);
        for (quotation, old, new) in [
            ("‸%dry =", "%dry", "%wet"),
            ("pour %‸r#", "%r", "%both"),
            ("^do‸ne", "^done", "^exit"),
            ("call @‸level", "@level", "@depth"),
            ("!‸tank =", "!tank", "!vat"),
        ] {
            let renamed = editor.rename(NAME, quotation, &new[1..]);
            assert!(
                renamed == Ok(vec![text.replace(old, new)]),
                "{quotation}: {:?}",
                renamed.err()
            );
        }
        let range = editor.ask("prepareRename", NAME, "‸%dry");
        assert_eq!(editor.quote(NAME, &range), "dry");
    }
}

#[test]
fn a_rename_that_may_change_the_meaning_is_refused() {
    for mut editor in editors() {
        assert!(editor.rename(NAME, "‸%dry", "cell").is_err());
        assert!(editor.rename(NAME, "‸@ripple", "level").is_err());
        assert_eq!(
            editor.rename(NAME, "‸%dry", "a b"),
            Err("`a b` is not a valid name for a value".to_owned())
        );
    }
    let reason = Editor::showing(NAME, TEXT)
        .rename(NAME, "‸%dry", "cell")
        .unwrap_err();
    assert_eq!(reason, "line 9: the new name would collide with another");
}

#[test]
fn hover_tells_of_values() {
    for mut editor in editors() {
        assert_eq!(
            editor.hover(NAME, "olt, ‸%cell"),
            "```mlir\n%cell : f32\n```\n\nIn `arith.cmpf`, the operand `lhs`\n\nResult `level` of `pond.load`, on line 9:\n\n\
             ```mlir\n%cell = pond.load %tank[%i] if %open : !tank -> f32\n```"
        );
        for (quotation, words) in [
            ("‸%less =", "%less : i1\n"),
            ("‸%r:2", "%r#0 : i32\n%r#1 : f32\n"),
            ("‸%r#1", "```mlir\n%r#1 : f32\n"),
            (
                "if ‸%open",
                "the optional operand `mask`: 1-bit signless integer",
            ),
            (
                "for ‸%i",
                "%i : index\n```\n\nArgument `counter` of `scf.for`",
            ),
            ("%cell, ‸%dry", "The constant `1.0`."),
            ("0x3F‸8", "Its value is `1.0`."),
        ] {
            let hover = editor.hover(NAME, quotation);
            assert!(hover.contains(words), "{quotation}: {hover}");
        }
    }
}

#[test]
fn hover_tells_of_operations_symbols_and_aliases() {
    for mut editor in editors() {
        for (quotation, words) in [
            (
                "pond.‸load",
                "pond.load %tank[%indices…] (if %mask)? (else %fallback)? : type(tank) -> type(level)",
            ),
            ("pond.‸load", "Reads one cell of a tank"),
            ("pond.‸load", "Where the mask is false"),
            ("ret‸urn %out", "Ends a function"),
            (
                "call ‸@level",
                "%open: i1) -> f32\n```\n\nReads \\<b\\>one\\</b\\> cell.\nOr none.",
            ),
            ("[%i] : ‸!tank", "!tank = memref<8xf32>"),
            ("= ‸#map}", "#map = affine_map<(d0) -> (d0)>"),
            ("‸^done(%dry", "^done(%out: f32):"),
        ] {
            let hover = editor.hover(NAME, quotation);
            assert!(hover.contains(words), "{quotation}: {hover}");
        }
    }
}

/// The pond dialect, with a type and an enum.
pub fn richer_pond() -> String {
    POND.to_owned()
        + r#"
def WithTypes : Dialect { let name = "pond"; bit useDefaultTypePrinterParser = 1; }
class AttrOrTypeDef<string word> { Dialect dialect = WithTypes; string mnemonic = word; string cppClassName = word; }
class TypeDef<string word> : AttrOrTypeDef<word> { string summary = "A fish"; dag parameters; string assemblyFormat; }
def Pond_Fish : TypeDef<"fish"> { let parameters = (ins "int":$fins); let assemblyFormat = "`<` $fins `>`"; }
class Case<string word> { string str = word; }
class EnumAttrInfo : Attr<"a pace", "::mlir::IntegerAttr"> { list<Case> enumerants = [Case<"slow">, Case<"fast">]; }
def Pace : EnumAttrInfo;
def Pond_StirOp : Op<Pond_Dialect, "stir"> {
  let arguments = (ins Pace:$pace, OptionalAttr<AnyAttr>:$spoon, UnitAttr:$twice);
  let assemblyFormat = "$pace attr-dict";
}
"#
}

#[test]
fn a_dialects_types_and_attribute_names_are_known() {
    let mut editor = Editor::with(&[("Pond.td", &richer_pond())]);
    editor.open(NAME, "!t = !pond.fish<3>\npond.stir slow {spoon = 1}\n");
    assert_eq!(
        editor.find("definition", NAME, "!pond.fi‸sh"),
        ["Pond.td:30:Pond_Fish"]
    );
    assert_eq!(
        editor.hover(NAME, "‸!pond"),
        "```mlir\n!pond.fish<fins>\n```\n\nA fish"
    );
    assert_eq!(
        editor.hover(NAME, "sp‸oon"),
        "The optional attribute `spoon`: any attribute"
    );
}

#[test]
fn hints_give_only_the_types_that_are_not_written() {
    for mut editor in editors() {
        let mut params = editor.document(NAME);
        params["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 19, "character": 0 } });
        let hints = editor.request("textDocument/inlayHint", params);
        let text = editor.text(NAME);
        let shown = hints.as_array().unwrap().iter().map(|hint| {
            let before = &text[..editor.offset(NAME, &hint["position"])];
            format!(
                "{}{}",
                before.rsplit(' ').next().unwrap(),
                hint["label"].as_str().unwrap()
            )
        });
        assert_eq!(shown.collect::<Vec<_>>(), ["%less: i1", "%i: index"]);
    }
}

#[test]
fn tokens_tell_arguments_from_results() {
    let mut editor = Editor::showing(
        NAME,
        "!t = i1\nfunc.func @f(%a: !t) {\n%b = t.op \"é😀\" %a, @f\n}",
    );
    assert_eq!(
        editor.tokens(NAME),
        [
            "!t type!",
            "func.func method",
            "@f function!",
            "%a parameter!",
            "!t type",
            "%b variable!",
            "t.op method",
            "%a parameter",
            "@f function"
        ]
    );
}

#[test]
fn the_outline_nests_and_can_be_searched() {
    for mut editor in editors() {
        let outline = editor.ask_file("documentSymbol", NAME);
        assert_eq!(each(&outline, "/name"), ["!cells", "!tank", "#map", "lake"]);
        assert_eq!(each(&outline[3]["children"], "/name"), ["level", "ripple"]);
        assert_eq!(outline[3]["children"][0]["range"]["end"]["line"], 13);
    }
    let found = Editor::with(&[("deep/b.mlir", TEXT)])
        .request("workspace/symbol", json!({ "query": "RIPP" }));
    assert_eq!(each(&found, "/name"), ["ripple"]);
}

#[test]
fn regions_blocks_and_comments_fold() {
    for mut editor in editors() {
        assert_eq!(
            editor.folds(NAME),
            [[4, 22], [5, 6], [7, 13], [12, 13], [15, 21], [17, 19]]
        );
    }
}

#[test]
fn a_bracket_of_several_lines_folds() {
    let text =
        "#a = [\n  1,\n  2\n]\n\"t.o\"() {\n  b = #t.c<\n    1 -> 2,\n    \"}\">\n} : () -> ()\n";
    assert_eq!(
        Editor::showing(NAME, text).folds(NAME),
        [[1, 3], [5, 8], [6, 8]]
    );
}

#[test]
fn each_region_of_a_list_folds_alone() {
    let text = "\"t.o\"() ({\n  t.a\n}, {\n  t.b\n}) : () -> ()\n";
    assert_eq!(Editor::showing(NAME, text).folds(NAME), [[1, 2], [3, 4]]);
}

#[test]
fn a_number_is_read_through_aliases() {
    let text = "!t = f32\n#one = 0x3F800000 : !t\n%a = \"arith.constant\"() <{value = #one}> : () -> f32\n";
    let mut editor = Editor::showing(NAME, text);
    assert_eq!(editor.hover(NAME, "0x‸3F"), "Its value is `1.0`.");
    assert!(editor.hover(NAME, "‸%a").contains("The constant `1.0`."));
}

#[test]
fn a_selection_starts_in_a_label_a_header_or_an_alias() {
    let mut editor = Editor::showing(NAME, TEXT);
    for (quotation, wanted) in [
        ("%out: f‸32", ["f32", "%out: f32"]),
        ("%i: ind‸ex", ["index", "%i: index"]),
        ("memref<8xf‸32>", ["f32", "memref<8xf32>"]),
    ] {
        assert_eq!(editor.selections(NAME, quotation)[..2], wanted);
    }
}

#[test]
fn a_selection_grows_to_the_file() {
    for mut editor in editors() {
        let texts = editor.selections(NAME, "load %tank[%‸i]");
        assert_eq!(
            texts[..3],
            [
                "%i",
                "[%i]",
                "%cell = pond.load %tank[%i] if %open : !tank -> f32"
            ]
        );
        assert!(texts.iter().any(|it| it.starts_with("func.func @level")));
        assert!(texts.iter().any(|it| it.starts_with("module @lake")));
    }
}

#[test]
fn a_misspelt_name_has_a_fix() {
    let mut editor = Editor::showing(NAME, TEXT);
    for (right, wrong) in [
        ("pond.pour", "pond.puor"),
        ("return %out", "return %otu"),
        ("^done(%cell", "^dome(%cell"),
        ("call @level", "call @levle"),
        ("[%i] : !tank", "[%i] : !tnak"),
    ] {
        editor.replace(NAME, right, wrong);
        let fixes = editor.fixes(NAME, &format!("‸{wrong}"));
        assert!(
            fixes.len() == 1 && fixes[0].1 == TEXT,
            "{wrong}: {} fixes",
            fixes.len()
        );
        editor.replace(NAME, wrong, right);
    }
    let text = "%one = \"arith.constant\"() <{value = 1 : i32}> : () -> i32\n";
    let fixes = Editor::showing(NAME, &text.replace("value", "valeu")).fixes(NAME, "‸%one");
    assert_eq!(fixes, [("Change to `value`".to_owned(), text.to_owned())]);
}

#[test]
fn each_section_is_a_scope_of_its_own() {
    let text = "// RUN: mlir-opt -split-input-file %s\n!t = i1\n// -----\n!t = f32\nfunc.func private @f(!t)\n";
    let mut editor = Editor::showing(NAME, text);
    assert_eq!(
        lines(editor.find("references", NAME, "(‸!t)")),
        ["4:!t", "5:!t"]
    );
    assert!(editor.hover(NAME, "(‸!t)").contains("f32"));
    assert_eq!(
        editor.rename(NAME, "(‸!t)", "u").unwrap(),
        [text.replace("!t = f", "!u = f").replace("(!t", "(!u")]
    );
}

#[test]
fn formatting_takes_a_file_a_range_or_a_line() {
    let mut editor = Editor::showing(NAME, "module {\n%a  =  t.one\n    \n%b  =  t.two\n     }\n");
    let mut formatted = |method: &str, quotation: &str| {
        let mut params = editor.at(NAME, quotation);
        if method == "rangeFormatting" {
            params["range"] = json!({ "start": params["position"], "end": params["position"] });
        }
        let edits = editor.request(&format!("textDocument/{method}"), params);
        editor.edited(NAME, &edits)
    };
    assert_eq!(
        formatted("formatting", "‸"),
        "module {\n  %a = t.one\n\n  %b = t.two\n}\n"
    );
    assert_eq!(
        formatted("rangeFormatting", "t.‸two"),
        "module {\n%a  =  t.one\n    \n  %b = t.two\n     }\n"
    );
    assert_eq!(
        formatted("onTypeFormatting", "one\n    ‸"),
        "module {\n  %a = t.one\n    \n%b  =  t.two\n     }\n"
    );
    assert_eq!(
        formatted("onTypeFormatting", " }‸"),
        "module {\n%a  =  t.one\n    \n%b  =  t.two\n}\n"
    );
}

#[test]
fn a_rename_changes_or_lists_the_lines_of_its_test() {
    let text =
        "// RUN: x-opt --entry=level %s | FileCheck %s\n// CHECK-LABEL: @level\nmodule @level {}\n";
    let mut editor = Editor::showing(NAME, text);
    let renamed = editor.rename(NAME, "module ‸@level", "depth");
    assert_eq!(renamed, Ok(vec![text.replace("@level", "@depth")]));
    let notice = editor.wait_for(|it| it["method"] == "window/showMessage");
    assert_eq!(
        notice["params"]["message"],
        "Line 1: left as it is: a RUN line may name the symbol."
    );
}

#[test]
fn a_misspelt_value_gets_only_a_value_that_fits() {
    for (body, wanted) in [
        ("%total = arith.addi %totl, %n : i32", None),
        (
            "scf.if %c { %total = arith.addi %n, %n : i32 }\n%r = arith.addi %totl, %n : i32",
            None,
        ),
        (
            "%total = arith.constant 1.0 : f32\n%r = arith.addi %totl, %n : i32",
            None,
        ),
        (
            "%total = arith.addi %n, %n : i32\n%r = arith.addi %totl, %n : i32",
            Some("Change to `%total`"),
        ),
    ] {
        let text = format!("func.func @f(%n: i32, %c: i1) {{\n{body}\nreturn\n}}\n");
        let fixes = Editor::showing(NAME, &text).fixes(NAME, "‸%totl");
        assert_eq!(fixes.first().map(|fix| &*fix.0), wanted, "{body}");
    }
}

/// `mlir-opt -verify-diagnostics` passes each of these sections. A comment marks the line of our own fault.
#[test]
fn an_expected_error_comes_with_the_note_that_mlir_gives() {
    let cases = include_str!("expectations.mlir")
        .split("// -----\n")
        .skip(1);
    for case in cases.map(|case| format!("// RUN: mlir-opt -verify-diagnostics %s\n{case}")) {
        let lines = case.split_inclusive('\n');
        let text = String::from_iter(lines.filter(|line| !line.contains("// expected-")));
        let fixes = Editor::showing(NAME, &text).fixes(NAME, "‸// Here.");
        assert_eq!(fixes.first().map(|fix| &fix.1), Some(&case));
    }
}
