//! What LLVM added after release 22, by its Programmer's Reference.

mod common;

use common::{accept, reject};

fn value(text: &str) -> String {
    accept(text)
        .get("R")
        .unwrap()
        .field("v")
        .unwrap()
        .to_string()
}

#[test]
fn a_let_extends_lists_strings_and_dags() {
    for (text, wanted) in [
        (
            "class C<int n> { list<int> v = [n]; } let prepend v = [0] in def R : C<1> { let append v = [2]; }",
            "[0, 1, 2]",
        ),
        (
            r#"class C { string v = "b"; } class D : C { let prepend v = "a"; } def R : D;"#,
            r#""ab""#,
        ),
        (
            "def ins; def R { dag v = (ins 1:$a); let append v = (ins 2:$b); }",
            "(ins 1:$a, 2:$b)",
        ),
        ("def R { list<int> v; let append v = [1]; }", "[1]"),
        (
            "def R { list<int> append = [1]; let append = [2]; let append append = [3]; list<int> v = append; }",
            "[2, 3]",
        ),
    ] {
        assert_eq!(value(text), wanted);
    }
    assert!(
        reject("def R { int v = 1; let append v = 2; }")
            .message
            .contains("can be extended")
    );
    assert!(
        reject(r#"def R { list<int> v = []; let append v = "a"; }"#)
            .message
            .contains("cannot hold")
    );
}

#[test]
fn sort_is_stable_and_waits_for_its_list() {
    let class = "class C<list<string> l> { list<string> v = !sort(s, l, !size(s)); }";
    assert_eq!(
        value(&format!(r#"{class} def R : C<["zz", "b", "aa", "a"]>;"#)),
        r#"["b", "a", "zz", "aa"]"#
    );
    assert_eq!(
        value(r#"def R { list<string> v = !sort(s, ["b", "B", "a"], s); }"#),
        r#"["B", "a", "b"]"#
    );
    reject("def A; defvar v = !sort(r, [A], r);");
}

#[test]
fn switch_takes_the_first_equal_key_or_the_default() {
    let class = r#"class C<int n> { string v = !switch(n, 1: "one", 2: "two", "many"); }"#;
    assert_eq!(value(&format!("{class} def R : C<2>;")), r#""two""#);
    assert_eq!(value(&format!("{class} def R : C<7>;")), r#""many""#);
    assert_eq!(value("def R { int v = !switch(1, 4); }"), "4");
    for wrong in [r#""a", 1: 1, 0"#, r#"1, 1: "a", 0"#, "1, 1: 1"] {
        reject(&format!("defvar v = !switch({wrong});"));
    }
}
