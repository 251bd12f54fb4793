//! Where diagnostics point, and the chains in their notes.

mod common;

use common::{accept, notes, quoted, reject};
use tablegen_eval::{Error, Options, evaluate_text};

#[test]
fn a_fault_points_at_its_cause() {
    for (text, place) in [
        ("/* é */ def R { int a = !add(1, \"two\"); }", "\"two\""),
        ("def R { int a = [{ x\n y }]; }", "a"),
        (
            "def R {\n    int a = !add(1, [{ x\n y }]);\n}",
            "[{ x\n y }]",
        ),
        ("def R : /* gap */ Nope<1>;", "Nope"),
        ("def R { int a = !mod(5, 2); }", "!mod"),
        ("def R { string s = \"a\\qb\"; }", "\\q"),
        ("def A;\ndef B { int a = 1 @; }\ndef C;", "@"),
        ("def R : A<1", "1"),
        ("#ifdef OFF\nx\n#else\ndef R { int a = b; }\n#endif", "b"),
    ] {
        assert_eq!(quoted(&reject(text).location), place, "{text}");
    }
}

#[test]
fn a_late_fault_lists_the_instantiations() {
    let diagnostic = reject(
        "class Ratio<int n> { int value = !div(1, n); }
         class Op<int n> { Ratio ratio = Ratio<n>; }
         multiclass Ops<int n> { def _op : Op<n>; }
         defm Zero : Ops<0>;",
    );
    assert_eq!(quoted(&diagnostic.location), "!div(1, n)");
    let lines: Vec<_> = diagnostic
        .notes
        .iter()
        .map(|note| note.location.line())
        .collect();
    assert_eq!(lines, [2, 3, 4]);
    assert_eq!(
        notes(&diagnostic),
        [
            ("while instantiating `Ratio`", "Ratio"),
            ("while building `Zero_op`", "_op"),
            ("while expanding `Ops`", "Ops"),
        ]
    );
}

#[test]
fn a_fault_in_a_loop_names_the_element() {
    let diagnostic = reject("foreach i = [2, 0] in def R # i { int v = !div(4, i); }");
    assert_eq!(
        notes(&diagnostic),
        [
            ("while building `R0`", "R # i"),
            ("where `i` is `0`", "[2, 0]")
        ]
    );
}

#[test]
fn an_expression_written_twice_is_not_blamed_in_the_wrong_place() {
    let diagnostic = reject(
        "def Fine { int n = 1; int v = !div(1, n); }
         def Broken { int n = 0; int v = !div(1, n); }",
    );
    assert_eq!(diagnostic.location.line(), 2);
}

#[test]
fn dumps_are_kept_even_after_a_fault() {
    let records = accept("class A<int n> { dump \"n is \" # n; }\ndef R : A<3>;");
    assert_eq!(records.dumps()[0].to_string(), "<stdin>:1: n is 3");

    let result = evaluate_text("a.td", "dump \"first\"; assert 0, \"no\";", &Options::new());
    let Err(Error::Invalid { diagnostic, dumps }) = result else {
        panic!("{result:?}")
    };
    assert_eq!(
        (&*dumps[0].message, &*diagnostic.message),
        ("first", "assertion failed: no")
    );
}
