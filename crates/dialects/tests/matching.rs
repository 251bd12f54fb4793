//! Generic spellings, syntax in C++, and parts other than operands.

mod common;

use common::{accepts, dialect, operation, rejects};
use mlir_dialects::{Dialects, Matched};
use tree_sitter_mlir::{Document, TypedNode};

fn without_format(traits: &str, fields: &str) -> Dialects {
    dialect(&format!(r#"def : Op<T, "op", [{traits}]> {{ {fields} }}"#))
}

fn generic(count: usize, attributes: &str) -> String {
    let [values, types] = ["%a", "i1"].map(|item| vec![item; count].join(", "));
    format!(r#""t.op"({values}) {attributes} : ({types}) -> ()"#)
}

fn with_first(dialects: &Dialects, source: &str, test: impl FnOnce(Matched<'_>)) {
    let document = Document::parse(source).unwrap();
    test(
        dialects
            .matched(document.operations().next().unwrap())
            .unwrap(),
    );
}

const THREE: &str = "let arguments = (ins Many:$a, Arg<One>:$b, Maybe:$c);";

#[test]
fn generic_operands_go_by_segment_sizes() {
    let t = without_format("TraitList<[AttrSizedOperandSegments]>", THREE);
    let sized = |count, sizes| {
        generic(
            count,
            &format!("<{{operandSegmentSizes = array<i32: {sizes}>}}>"),
        )
    };
    accepts(
        &t,
        &[
            (&sized(3, "2, 1, 0"), "a a b"),
            (&sized(3, "1, 1, 1"), "a b c"),
            (
                &generic(
                    2,
                    "{operand_segment_sizes = dense<[0, 1, 1]> : vector<3xi32>}",
                ),
                "b c",
            ),
            (
                &format!(
                    "#s = array<i32: 0, 1, 1>\n{}",
                    generic(2, "{operandSegmentSizes = #s}")
                ),
                "b c",
            ),
            (&generic(2, ""), "? ?"),
        ],
    );
    rejects(
        &t,
        &[
            (
                &sized(3, "1, 1, 0"),
                "`t.op`: expected 2 operands, as `operandSegmentSizes` says, found 3",
            ),
            (
                &sized(3, "1, 2"),
                "`t.op`: expected 3 sizes in `operandSegmentSizes`, found 2",
            ),
            (
                &sized(3, "0, 1, 2"),
                "`t.op`: `operandSegmentSizes` cannot give `c` 2 operands",
            ),
            (
                &sized(3, "3, 1, -1"),
                "`t.op`: expected only sizes of 0 or more in `operandSegmentSizes`",
            ),
        ],
    );
}

#[test]
fn generic_operands_go_by_equal_sizes() {
    let t = without_format(
        "SameVariadicOperandSize",
        "let arguments = (ins Many:$a, One:$b, Many:$c);",
    );
    accepts(
        &t,
        &[(&generic(5, ""), "a a b c c"), (&generic(1, ""), "b")],
    );
    rejects(
        &t,
        &[(
            &generic(4, ""),
            "`t.op`: expected 2 lists of the same length, found 3 operands for them",
        )],
    );
}

#[test]
fn generic_operands_go_by_their_count() {
    let t = without_format(
        "",
        "let arguments = (ins One, AnyAttr:$k, Maybe:$b, One:$c);",
    );
    accepts(&t, &[(&generic(2, ""), "? c"), (&generic(3, ""), "? b c")]);
    rejects(
        &t,
        &[
            (
                &generic(1, ""),
                "`t.op`: expected at least 2 operands, found 1",
            ),
            (
                &generic(4, ""),
                "`t.op`: expected at most 3 operands, found 4",
            ),
            (&generic(2, "({})"), "`t.op`: expected 0 regions, found 1"),
        ],
    );
}

#[test]
fn cpp_gives_a_role_only_if_no_other_is_possible() {
    let t = without_format("", "let arguments = (ins One:$a, One:$b);");
    accepts(&t, &[("t.op %b from %a", "? ?")]);
    let t = without_format("", THREE);
    accepts(&t, &[("t.op %b[]", "b"), ("t.op %b[%a]", "? ?")]);
    let t = without_format("", "let arguments = (ins Many:$a);");
    accepts(&t, &[("t.op %x + (%y)", "a a")]);
}

#[test]
fn a_value_that_may_be_a_regions_argument_has_no_role() {
    let fields = "let arguments = (ins Many:$a); let regions = (region AnyRegion:$body);";
    let sure = "%x = u.make\nt.op %x { u.stop }";
    let unsure = "%x = u.make\nt.op %x naming %y { u.stop }";
    accepts(&without_format("", fields), &[(sure, "a"), (unsure, "? ?")]);
    accepts(&without_format("IsolatedFromAbove", fields), &[(sure, "?")]);
}

#[test]
fn absent_differs_from_unknown() {
    let t = operation(
        "Maybe:$a, Many:$b, Many:$c",
        "(`if` $a^)? `(` custom<X>($b, $c) `)` attr-dict",
    );
    let count = |op: &Matched<'_>, name| op.operands(name).map(|all| all.len());
    with_first(&t, "t.op (%x)", |op| {
        assert_eq!(
            ["a", "b", "z"].map(|name| count(&op, name)),
            [Some(0), None, None]
        );
    });
    with_first(&t, "t.op if %y ()", |op| {
        assert_eq!(op.operand("a").unwrap().text(), "%y");
        assert_eq!(count(&op, "b"), Some(0));
    });
    with_first(&t, "t.op if if", |op| assert_eq!(count(&op, "a"), None));
}

#[test]
fn other_parts_have_names_in_both_spellings() {
    let t = without_format(
        "",
        r#"let arguments = (ins AnyAttr:$size, UnitAttr:$now, OptionalAttr<AnyAttr>:$more);
           let results = (outs One:$first, Many:$rest, One:$last);
           let regions = (region AnyRegion:$head, AnyRegion:$tail);
           let successors = (successor AnySuccessor:$yes, AnySuccessor:$no);
           let assemblyFormat = "$size (`at_once` $now^)? $no `or` $yes $tail `then` $head attr-dict";"#,
    );
    for (source, now) in [
        (
            "%a, %b:3 = t.op 4 : i8 at_once ^no or ^yes { u.tail %x } then { u.head %x } {more = [1]}",
            "at_once",
        ),
        (
            r#"%a, %b:3 = "t.op"()[^yes, ^no] <{size = 4 : i8, now}> ({ u.head %x }, { u.tail %x }) {more = [1]} : () -> (i1, i1, i1, i1)"#,
            "now",
        ),
    ] {
        with_first(&t, source, |op| {
            assert_eq!(op.region("head").unwrap().text(), "{ u.head %x }");
            assert_eq!(op.successor("no").unwrap().text(), "^no");
            let attributes = ["size", "now", "more"].map(|name| op.attribute(name).unwrap());
            assert_eq!(attributes, ["4 : i8", now, "[1]"]);
            let result = |name| {
                op.result(name)
                    .map(|(group, at)| format!("{}#{at}", group.identifier()))
            };
            assert_eq!(
                ["first", "last"].map(|name| result(name).unwrap()),
                ["a#0", "b#2"]
            );
            assert_eq!(result("rest"), None);
        });
    }
}

#[test]
fn the_regions_and_successors_directives_go_by_position() {
    let t = without_format(
        "",
        r#"let regions = (region AnyRegion:$a, VariadicRegion<AnyRegion>:$b);
           let successors = (successor AnySuccessor:$c, VariadicSuccessor<AnySuccessor>:$d);
           let assemblyFormat = "successors regions attr-dict-with-keyword";"#,
    );
    with_first(&t, "t.op ^c, ^d { u.a %x }, { u.b %x }", |op| {
        assert_eq!(op.region("b").unwrap().text(), "{ u.b %x }");
        assert_eq!(op.successor("d").unwrap().text(), "^d");
    });
    rejects(
        &t,
        &[("t.op ^c", "`t.op`: expected at least 1 region, found 0")],
    );
}

#[test]
fn an_error_in_a_region_leaves_the_header_its_roles() {
    let t = without_format(
        "",
        r#"let arguments = (ins One:$a); let regions = (region AnyRegion:$body);
           let assemblyFormat = "$a $body attr-dict";"#,
    );
    with_first(&t, "t.op %x {\n  %y = arith.addi %z : i1\n}", |op| {
        assert_eq!(op.operand("a").unwrap().text(), "%x");
    });
}
