//! Completion and signature help, in MLIR that is half typed.

use serde_json::Value;

use crate::editor::{Editor, each};
use crate::mlir::richer_pond;

const NAME: &str = "a.mlir";
const AROUND: &str = "\
!tank = memref<8xf32>
#map = affine_map<(d0) -> (d0)>
module @inner { func.func private @hidden() }
func.func private @level(!tank, index) -> f32
func.func @other(%foreign: i32) {
  return
}
func.func @f(%tank: !tank, %i: index, %n: i32, %open: i1) -> i32 {
  %dry = arith.constant 0.0 : f32
  scf.if %open {
    %nested = arith.constant 1 : i32
  }
  %r:2 = \"t.pair\"() : () -> (i8, i16)
  LINE
  %later = arith.constant 1 : i32
  return %later : i32
}
";

/// It asks in a module that is analysed whole, and in one that is in pieces. Both must agree.
struct Typist(Editor);

impl Typist {
    fn new() -> Self {
        Self(Editor::with(&[("Pond.td", &richer_pond())]))
    }

    fn ask(&mut self, method: &str, line: &str) -> Value {
        let line = if line.contains('‸') {
            line.to_owned()
        } else {
            format!("{line}‸")
        };
        let [whole, in_pieces] = [0, 70_000].map(|padding| {
            let text = AROUND.replace("LINE", &line.replace('‸', "")) + &" ".repeat(padding);
            self.0.open(NAME, &text);
            self.0.ask(method, NAME, &format!("i16)\n  {line}"))
        });
        assert_eq!(whole, in_pieces, "{line}");
        whole
    }

    fn labels(&mut self, line: &str) -> Vec<String> {
        each(&self.ask("completion", line)["items"], "/label")
    }

    fn inserted(&mut self, line: &str, label: &str) -> String {
        let items = self.ask("completion", line)["items"].take();
        let index = each(&items, "/label").iter().position(|it| it == label);
        each(&items, "/textEdit/newText")
            .swap_remove(index.unwrap_or_else(|| panic!("{line}: no {label}")))
    }

    /// The label, with the active part between guillemets.
    fn signature(&mut self, line: &str) -> String {
        let help = self.ask("signatureHelp", line);
        let signature = &help["signatures"][0];
        let mut label: Vec<_> = signature["label"]
            .as_str()
            .unwrap_or_default()
            .chars()
            .collect();
        let Some(active) = help["activeParameter"].as_u64() else {
            return label.into_iter().collect();
        };
        let active = &signature["parameters"][active as usize]["label"];
        for (end, mark) in [(1, '»'), (0, '«')] {
            active[end]
                .as_u64()
                .inspect(|at| label.insert(*at as usize, mark));
        }
        label.into_iter().collect()
    }
}

#[test]
fn only_values_in_scope_are_offered() {
    let mut found = Typist::new().labels("t.op %");
    found.sort();
    assert_eq!(
        found,
        ["%dry", "%i", "%n", "%open", "%r#0", "%r#1", "%tank"]
    );
}

#[test]
fn values_of_the_fitting_type_come_first() {
    let mut typist = Typist::new();
    for (line, first) in [
        ("%x = arith.addi %n, %", "%n"),
        ("%x = arith.addi %‸, %n : i32", "%n"),
        ("%x = pond.load %‸[%i] : !tank -> f32", "%tank"),
        ("%x = pond.load %tank[%", "%i"),
        ("%x = pond.load %tank[%i] if %", "%open"),
        ("%x = pond.load %tank[%i]\n      if ", "%open"),
        ("%x = call @level(%tank, %", "%i"),
        ("\"t.op\"(%‸) : (i8) -> ()", "%r#0"),
        ("return %", "%n"),
    ] {
        assert_eq!(
            typist.labels(line).first().map(|it| &**it),
            Some(first),
            "{line}"
        );
    }
}

#[test]
fn a_value_of_a_block_that_may_not_run_is_not_offered() {
    let text = "func.func @f(%c: i1) {\n  cf.cond_br %c, ^a, ^b\n^a:\n  %maybe = t.op\n  cf.br ^b\n^b:\n  t.op %\n  cf.br ^\n}";
    let mut editor = Editor::showing(NAME, text);
    assert_eq!(editor.labels(NAME, "t.op %‸"), ["%c"]);
    assert_eq!(editor.labels(NAME, "cf.br ^‸\n"), ["^a", "^b"]);
}

#[test]
fn in_a_graph_a_later_value_is_offered() {
    let mut editor = Editor::showing(NAME, "module {\n  %a = t.op\n  t.use %\n  %b = t.op\n}");
    assert_eq!(editor.labels(NAME, "t.use %‸"), ["%a", "%b"]);
}

#[test]
fn an_operation_comes_with_its_format() {
    let mut typist = Typist::new();
    assert_eq!(
        typist.labels("pond."),
        ["pond.load", "pond.pour", "pond.stir"]
    );
    for (line, label, snippet) in [
        (
            "pond.p",
            "pond.pour",
            "pond.pour %${1:amount} into %${2:tank}[%${3:indices}] : ${4:type}",
        ),
        (
            "pond.",
            "pond.load",
            "%${1:level} = pond.load %${2:tank}[%${3:indices}] : ${4:type} -> ${5:type}",
        ),
        (
            "%x = arith.",
            "arith.addi",
            "arith.addi %${1:lhs}, %${2:rhs} : ${3:type}",
        ),
        (
            "scf.",
            "scf.for",
            "scf.for %${1:counter} = %${2:lowerBound} to %${3:upperBound} step %${4:step} {\n\t${5}\n}",
        ),
        (
            "%x = ca",
            "call",
            "call @${1:callee}(%${2:operands}) : (${3:type}) -> (${4:type})",
        ),
        ("%x = arith.‸ %n, %n : i32", "arith.muli", "arith.muli"),
        ("\"pond.‸\"", "pond.load", "pond.load"),
        (
            "%x = linalg.",
            "linalg.fill",
            "linalg.fill ins(%${1:inputs} : ${2:type}) outs(%${3:outputs} : ${4:type})",
        ),
        ("po", "pond.", "pond."),
        ("t.", "t.pair", "t.pair"),
    ] {
        assert_eq!(typist.inserted(line, label), snippet, "{line}");
    }
}

#[test]
fn symbols_aliases_and_types_are_offered() {
    let mut typist = Typist::new();
    assert_eq!(
        typist.labels("call @"),
        ["@inner", "@level", "@other", "@f"]
    );
    assert_eq!(typist.labels("t.op @inner::@"), ["@hidden"]);
    assert_eq!(typist.labels("t.op : !")[0], "!tank");
    assert_eq!(typist.labels("t.op {a = #‸}")[0], "#map");
    assert_eq!(
        typist.inserted("t.op : !pond.", "!pond.fish"),
        "!pond.fish<${1:fins}>"
    );
    assert_eq!(typist.labels("%x = arith.addi %n, %n : ")[0], "i32");
    assert!(typist.labels("t.op : (f").contains(&"f32".to_owned()));
}

#[test]
fn keywords_cases_and_attribute_names_are_offered() {
    let mut typist = Typist::new();
    assert_eq!(typist.labels("%x = pond.load %tank[%i] "), ["if", "else"]);
    assert_eq!(typist.labels("pond.stir "), ["slow", "fast"]);
    assert_eq!(typist.labels("%x = arith.cmpi s")[..3], ["eq", "ne", "slt"]);
    assert_eq!(
        typist.labels("%x = arith.addi %n, %n overflow<"),
        ["none", "nsw", "nuw"]
    );
    assert_eq!(typist.labels("pond.stir slow {twice, ‸}"), ["spoon"]);
    assert_eq!(
        typist.labels("\"pond.stir\"() <{"),
        ["pace", "spoon", "twice"]
    );
}

#[test]
fn nothing_is_offered_in_a_comment_or_a_string() {
    let mut typist = Typist::new();
    assert_eq!(typist.labels("// %"), [""; 0]);
    assert_eq!(typist.labels("t.op \"%‸\""), [""; 0]);
}

#[test]
fn signature_help_follows_the_cursor() {
    let mut typist = Typist::new();
    for (line, label) in [
        (
            "pond.pour ",
            "pond.pour «%amount» into %tank[%indices…] : type(tank)",
        ),
        (
            "pond.pour %dry into %tank[%i, %‸]",
            "pond.pour %amount into %tank[«%indices…»] : type(tank)",
        ),
        (
            "pond.pour %dry into %tank[] : memref<",
            "pond.pour %amount into %tank[%indices…] : «type(tank)»",
        ),
        (
            "%x = call @level(%tank, ",
            "@level(memref<8xf32>, «index») -> (f32)",
        ),
        (
            "\"pond.pour\"(%tank, ",
            "\"pond.pour\"(%tank, «%indices…», %amount) : (type(operands)) -> (type(results))",
        ),
        ("t.op ", ""),
    ] {
        assert_eq!(typist.signature(line), label, "{line}");
    }
}

#[test]
fn a_folder_offers_its_dialects_and_no_other_words() {
    let settings = "dialects = ['.']\nincludes = ['include']";
    let mut editor = Editor::with(&[(crate::editor::SETTINGS, settings)]);
    editor.open(NAME, "p");
    let labels = editor.labels(NAME, "p‸");
    assert!(labels.contains(&"pond.".to_owned()) && !labels.contains(&"pour.".to_owned()));
}

/// A dialect with required attributes, an enum that has no summary, and an attribute that C++ parses.
fn with_attributes() -> Editor {
    let dialect = richer_pond()
        + r#"
def I32 : Type<"i32">, BuildableType<"$_builder.getIntegerType(32)">;
def I32Attr : Attr<"an i32", "::mlir::IntegerAttr"> { Type valueType = I32; }
def Depth : EnumAttrInfo { let summary = "allowed 32-bit signless integer cases: 1, 2"; }
class RangeOp<string name, string format> : Op<Pond_Dialect, name> {
  let arguments = (ins I32Attr:$start, I32Attr:$start_2, OptionalAttr<AnyAttr>:$step);
  let assemblyFormat = format;
}
def Pond_RangeOp : RangeOp<"range", "attr-dict">;
def Pond_UpToOp : RangeOp<"up_to", "$start_2 attr-dict-with-keyword">;
def Pond_SpanOp : RangeOp<"span", "$start prop-dict attr-dict">;
def Pond_DiveOp : Op<Pond_Dialect, "dive"> { let arguments = (ins Depth:$depth); }
class AttrDef<string word> : AttrOrTypeDef<word> { dag parameters; }
def Pond_Bed : AttrDef<"bed"> { let parameters = (ins "int":$rows, "int":$columns, "int":$order); }
"#;
    Editor::with(&[("Pond.td", &dialect)])
}

#[test]
fn a_snippet_has_the_required_attributes_that_the_format_does_not_name() {
    let mut typist = Typist(with_attributes());
    for (label, snippet) in [
        (
            "pond.range",
            r"pond.range {start = ${1:start} : i32, start_2 = ${2:start_2} : i32\}",
        ),
        (
            "pond.up_to",
            r"pond.up_to ${1:start_2} attributes {start = ${2:start} : i32\}",
        ),
        (
            "pond.span",
            r"pond.span ${1:start}<{start_2 = ${2:start_2} : i32\}>",
        ),
        (
            "pond.dive",
            r#""pond.dive"() {depth = ${1:depth}\} : (${2:type}) -> (${3:type})"#,
        ),
    ] {
        assert_eq!(typist.inserted("pond.", label), snippet);
    }
    let filled = "pond.range {start = 0 : i32, start_2 = 4 : i32}";
    assert!(each(&typist.0.open(NAME, filled), "/message").is_empty());
}

#[test]
fn the_parameters_of_an_attribute_are_offered_in_its_braces() {
    let mut typist = Typist(with_attributes());
    assert_eq!(
        typist.labels("t.op {a = #pond.bed<{"),
        ["rows", "columns", "order"]
    );
    assert_eq!(
        typist.labels("pond.stir slow : tensor<4xf32, #pond.bed<{rows = [1, 2], ‸, order = 1}>>"),
        ["columns"]
    );
    typist.0.open(NAME, "#bed = #pond.bed<{rows = 1, \n");
    assert_eq!(typist.0.labels(NAME, "1, ‸"), ["columns", "order"]);
}

#[test]
fn an_enums_cases_are_named_by_hover_and_by_explain() {
    let cases = "one of `slow` (1), `fast` (2)";
    let mut editor = with_attributes();
    editor.open(NAME, "\"pond.dive\"() {depth = 1 : i32} : () -> ()");
    let hover = editor.hover(NAME, "pond.di‸ve");
    assert!(hover.contains(cases), "{hover}");
    let mut explain = std::process::Command::new(env!("CARGO_BIN_EXE_mlir-syntax"));
    explain
        .args(["explain", "pond.dive"])
        .current_dir(editor.path(""));
    let printed = String::from_utf8(explain.output().unwrap().stdout).unwrap();
    assert!(printed.contains(cases), "{printed}");
}
