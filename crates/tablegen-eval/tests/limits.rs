//! Input that is too deep or too large is refused, and input just below a limit is not.

mod common;

use common::{accept, fault, json, reject};
use tablegen_eval::{Options, evaluate_text};

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

/// `first`, then `step` for 1 to `count`, with `THIS` and `LAST` replaced by numbers.
fn chain(first: &str, step: &str, count: usize) -> String {
    let step = |this: usize| {
        step.replace("THIS", &this.to_string())
            .replace("LAST", &(this - 1).to_string())
    };
    first.to_owned() + &(1..=count).map(step).collect::<String>()
}

#[test]
fn excess_is_refused_with_its_limit() {
    let fields = chain(
        "def R { int f0 = 0;",
        "int fTHIS; let fLAST = !add(fTHIS, 1);",
        20_100,
    ) + "}";
    let cases = [
        (
            "defvar v = !range(0x7fffffffffffffff);".to_owned(),
            "the length 9223372036854775807 exceeds",
        ),
        (
            "defvar v = !listsplat(0, 2000000);".into(),
            "the length 2000000 exceeds",
        ),
        (
            "def R { bits<2000000> b; }".into(),
            "the length 2000000 exceeds",
        ),
        (
            "foreach i = 0...0x7fffffffffffffff in def;".into(),
            "exceeds the limit of 1048576",
        ),
        (
            "defvar v = [1][0...9999999];".into(),
            "exceeds the limit of 1048576",
        ),
        (
            "class A<int n> { int v = A<!add(n, 1)>.v; } def R : A<0>;".into(),
            "limit of 2000 instances",
        ),
        (
            "class A<int n> { int v = A<n>.v; } def R : A<0>;".into(),
            "limit of 2000 instances",
        ),
        ("class A : A;".into(), "cannot inherit from itself"),
        (
            r#"defvar v = !subst("", "x", "y");"#.into(),
            "cannot replace the empty string",
        ),
        (
            r#"defvar v = !foldl("x", !range(99), s, i, s # s);"#.into(),
            "limit of 16777216 elements",
        ),
        (
            chain("defvar v0 = [1];", "defvar vTHIS = [vLAST, vLAST];", 99),
            "limit of 16777216 elements",
        ),
        (
            "def op; defvar v = !foldl((op), !range(40000), d, i, (op d));".into(),
            "limit of 30000",
        ),
        (
            chain("deftype T0 = int;", "deftype TTHIS = list<TLAST>;", 2_500),
            "type nests deeper",
        ),
        (
            format!("defvar v = {};", nest("[", "1", "]", 5_000)),
            "syntax nests deeper",
        ),
        (
            nest("if 1 then ", "def R;", "", 5_000),
            "syntax nests deeper",
        ),
        (
            chain(
                "class A0; class B0;",
                "class ATHIS : ALAST, BLAST; class BTHIS : ALAST, BLAST;",
                99,
            ),
            "more superclasses than",
        ),
        (fields, "limit of 40000 values"),
    ];
    for (text, expected) in cases {
        let diagnostic = reject(&text);
        assert!(
            diagnostic.message.contains(expected),
            "{expected}: {diagnostic}"
        );
        assert!(diagnostic.notes.len() <= 10);
        assert_eq!(diagnostic.is_limit, diagnostic.message.contains("limit"));
    }
}

#[test]
fn growth_in_breadth_runs_into_the_work_limit() {
    for text in [
        nest("foreach i = 0...99 in ", "def;", "", 9),
        nest("foreach i = 0...99 in ", "{}", "", 9),
        chain(
            "multiclass M0 { def; }",
            "multiclass MTHIS : MLAST, MLAST;",
            99,
        ),
        "defvar l = !range(999); defvar v = !foldl(0, l, a, x, !foldl(a, l, b, y, !add(b, y)));"
            .into(),
    ] {
        let diagnostic = fault(evaluate_text(
            "a.td",
            text,
            &Options::new().work_limit(100_000),
        ));
        assert_eq!(
            diagnostic.message,
            "evaluation exceeds the limit of 100000 steps"
        );
    }
}

#[test]
fn depth_below_the_limits_works_on_a_small_stack() {
    let records = accept(&format!(
        "class Sum<int n> {{ int v = !if(n, !add(n, Sum<!sub(n, 1)>.v), 0); }}
         def op;
         def R {{ int sum = Sum<1900>.v; int nested = {}; dag deep = !foldl((op), !range(400), d, i, (op d)); }}",
        nest("!add(1, ", "0", ")", 1_900)
    ));
    let field = |name| records.get("R").unwrap().field(name).unwrap();
    assert_eq!(field("sum").as_int(), Some(1900 * 1901 / 2));
    assert_eq!(field("nested").as_int(), Some(1900));
    assert_eq!(field("deep").to_string(), nest("(op ", "(op)", ")", 400));
    assert!(json(&records).contains(&field("deep").to_string()));
}

#[test]
fn a_long_fold_may_wait_for_its_first_value() {
    let records = accept(
        "defvar l = !range(12000); def R { int v = !foldl(0, [1, 2], a, x, !foldl(a, l, b, y, !add(b, y, x))); }",
    );
    assert_eq!(
        records.get("R").unwrap().field("v").unwrap().as_int(),
        Some(12000 * 11999 + 36000)
    );
}
