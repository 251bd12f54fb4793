//! Evaluation that goes on after a fault, and keeps places.

mod common;

use std::path::Path;

use common::{quoted, reject};
use mlir_source::Files;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tablegen_eval::{Analysis, Options, analyze, evaluate_file, evaluate_text};

fn analysis(text: &str) -> Analysis {
    analyze("a.td", text, &Options::new())
}

fn blamed(text: &str) -> Vec<String> {
    analysis(text)
        .faults
        .iter()
        .map(|fault| quoted(&fault.location).to_owned())
        .collect()
}

#[test]
fn independent_faults_are_all_reported() {
    let text =
        "class C { int a; int b; } def A : C { let a = x; let b = y; } def B : Lost; def D : C;";
    assert_eq!(blamed(text), ["x", "y", "Lost"]);
    let records = analysis(text).records;
    assert_eq!(
        ["A", "D"].map(|name| records.get(name).unwrap().is_sound()),
        [false, true]
    );
}

#[test]
fn what_follows_from_a_fault_is_not() {
    for text in [
        "class C : Lost { int a; } def A : C { let a = 1; } def B { C c = A; int b = A.a; }",
        "class C { Lost a; } def A : C { let a = 1; }",
        "class C { int a; int b = !add(a, 1); } def A : C { let a = Lost; }",
        "defvar v = Lost; def A { int a = v; }",
        "multiclass M { def a : Lost; } defm X : M; defvar v = Xa;",
        "foreach i = [1] in def A # i : Lost; defvar v = A1;",
    ] {
        assert_eq!(blamed(text), ["Lost"], "{text}");
    }
    assert_eq!(blamed("include \"none.td\"\ndef A : Op;"), ["\"none.td\""]);
}

#[test]
fn a_syntax_error_spares_the_other_statements() {
    for broken in [
        "def B : C { let a = ; }",
        "def B : C<;",
        "defvar s = \"open;\n;",
    ] {
        let found = analysis(&format!(
            "class C {{ int a; }}\ndef A : C;\n{broken}\ndef D : C;\ndef E : C;"
        ));
        assert_eq!(found.faults.len(), 1, "{broken}");
        assert!(
            found.records.get("A").is_some() && found.records.get("E").is_some(),
            "{broken}"
        );
    }
}

#[test]
fn names_are_tied_to_their_definitions() {
    let text = "class C<int p> { int f = p; }\ndefvar v = 1;\ndef A : C<p = v>;\nlet f = A.f in\n\
        def B : C<0> { list<int> l = !foreach(v, [f], v); }";
    let uses = analysis(text)
        .names
        .into_iter()
        .filter(|name| name.location.span() != name.definition.span());
    let uses: Vec<_> = uses
        .map(|name| {
            format!(
                "{}{}>{}",
                quoted(&name.location),
                name.location.line(),
                name.definition.line()
            )
        })
        .collect();
    assert_eq!(
        uses.join(" "),
        "p1>1 C3>1 p3>1 v3>2 f4>1 A4>3 f4>1 C5>1 f5>1 v5>5"
    );
}

#[test]
fn fields_and_classes_keep_their_places() {
    let records = analysis("class C<int n = 2> { string s = \"old\"; int i = n; int u; }\ndef A : C { let s = [{ new }]; }").records;
    let place = |name| {
        records
            .get("A")
            .unwrap()
            .field_location(name)
            .map(|at| quoted(&at).to_owned())
    };
    assert_eq!(
        ["s", "i", "u"].map(place),
        [Some("[{ new }]".into()), Some("n".into()), None]
    );
    let class = records.class("C").unwrap();
    assert_eq!(
        (
            class.location().span(),
            class.field_declaration("s").unwrap().span()
        ),
        (6..7, 28..29)
    );
    assert_eq!(
        class
            .parameters()
            .map(|it| (it.name, it.type_name))
            .collect::<Vec<_>>(),
        [("n", "int".into())]
    );
}

#[test]
fn includes_read_unsaved_text_which_may_have_latin_1_comments() {
    let mut files = Files::default();
    files.set_unsaved(Path::new("a.td"), *b"include \"b.td\"\ndef A : B;");
    files.set_unsaved(Path::new("b.td"), *b"// caf\xE9\nclass B;");
    assert!(evaluate_file("a.td", &Options::new().files(files)).is_ok());
}

#[test]
fn an_unseen_character_is_named() {
    assert!(
        reject("def\u{a0}A;")
            .message
            .ends_with("the character U+00A0")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1500, ..ProptestConfig::default() })]

    #[test]
    fn the_first_fault_is_that_of_plain_evaluation(case: prop::sample::Index, cut: prop::sample::Index, length in 0..12usize) {
        let cases: Vec<_> = include_str!("cases/valid.td").split("// -----").collect();
        let mut text = case.get(&cases).as_bytes().to_vec();
        let start = cut.index(text.len());
        text.drain(start..text.len().min(start + length));
        let text = String::from_utf8_lossy(&text);
        let plain = evaluate_text("a.td", &*text, &Options::new()).err().map(|error| error.to_string());
        prop_assert_eq!(analysis(&text).faults.first().map(ToString::to_string), plain);
    }
}
