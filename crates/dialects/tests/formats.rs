//! Each part of the format language: the roles that it gives, and the faults that it shows.

mod common;

use common::{accepts, dialect, faults, operation, rejects, roles};

#[test]
fn roles_follow_the_format_and_not_the_declaration() {
    let t = operation(
        "One:$base, Many:$indices, One:$value",
        "$value `into` $base `[` $indices `]` attr-dict `:` type($base)",
    );
    accepts(
        &t,
        &[
            ("t.op %v into %b[] : i1", "value base"),
            (
                "t.op %v#1 into %b[%i, %j #0] {k = [1]} : !t.p<%, \">\", () -> i1>",
                "value base indices indices",
            ),
            (
                "t.op %v // ] , %x\r\n\tinto %b[%i] : (i1) -> (f8E4M3FN) loc(\"é\":1:2)",
                "value base indices",
            ),
        ],
    );
    rejects(
        &t,
        &[
            ("t.op %v, %b[] : i1", "expected `into`, found `,`"),
            (
                "t.op %v into %b[%i %j] : i1",
                "expected `,` or `]`, found `%j`",
            ),
            (
                "t.op %v into %b[1] : i1",
                "expected a value or `]`, found `1`",
            ),
            (
                "t.op %v into %b[]",
                "expected an attribute dictionary or `:`, found the end of the operation",
            ),
            ("t.op %v into %b[] : int", "expected a type, found `int`"),
            (
                "t.op %v into %b[] : i1, i1",
                "expected the end of the operation, found `,`",
            ),
            (
                "%r = t.op %v into %b[] : i1",
                "`t.op`: expected 0 results, found 1",
            ),
        ],
    );
    assert_eq!(roles(&t, "t.op %v, %b[] : i1"), "? ?");
}

#[test]
fn optional_groups_are_greedy() {
    let t = operation(
        "One:$a, Maybe:$b, Maybe:$c",
        "$a (`,` $b^)? (`,` $c^)? attr-dict",
    );
    accepts(
        &t,
        &[
            ("t.op %a", "a"),
            ("t.op %a, %b", "a b"),
            ("t.op %a, %b, %c", "a b c"),
        ],
    );
}

#[test]
fn an_else_branch_is_taken_without_the_first_token() {
    let t = operation(
        "Maybe:$a, Many:$b",
        "($a^ `alone`) : (`all` ` ` `(` $b `)` `\\n`)? attr-dict",
    );
    accepts(&t, &[("t.op %x alone", "a"), ("t.op all(%x, %y)", "b b")]);
    rejects(
        &t,
        &[("t.op none", "expected a value or `all`, found `none`")],
    );
}

#[test]
fn oilist_takes_each_clause_once_in_any_order() {
    let t = operation(
        "Maybe:$a, Many:$b, UnitAttr:$now",
        "oilist(`if` $a | `with` `(` $b `:` type($b) `)` | `now` $now) attr-dict-with-keyword",
    );
    accepts(
        &t,
        &[
            ("t.op", ""),
            (
                "t.op with(%x, %y : i1, i1) now if %z attributes {k}",
                "b b a",
            ),
        ],
    );
    rejects(
        &t,
        &[
            ("t.op if %x if %y", "`t.op`: expected one `a`, found 2"),
            (
                "t.op now {k}",
                "expected `if`, `with`, `now`, `attributes` or the end of the operation, found `{`",
            ),
        ],
    );
}

#[test]
fn the_operands_directive_goes_by_position() {
    let t = operation(
        "One:$first, Many:$middle, One:$last",
        "operands prop-dict attr-dict `:` functional-type(operands, results)",
    );
    accepts(
        &t,
        &[
            ("t.op %a, %b : (i1, i1) -> ()", "first last"),
            (
                "t.op %a, %b, %c, %d <{k}> : !signature",
                "first middle middle last",
            ),
        ],
    );
    rejects(
        &t,
        &[
            (
                "t.op %a : (i1) -> ()",
                "`t.op`: expected at least 2 operands, found 1",
            ),
            ("t.op %a, %b : i1", "expected a function type, found `i1`"),
        ],
    );
}

#[test]
fn a_list_of_lists_is_written_in_parentheses() {
    let t = operation(
        r#"VariadicOfVariadic<AnyType, "sizes">:$rows, One:$last, DenseI32ArrayAttr:$sizes"#,
        "$rows `to` $last `:` type($rows) attr-dict",
    );
    accepts(
        &t,
        &[
            (
                "t.op (%a, %b), (), (%c) to %d : (i1, i1), (), (i1)",
                "rows rows rows last",
            ),
            ("t.op to %d :", "last"),
        ],
    );
}

#[test]
fn literals_may_split_what_the_grammar_joins() {
    let t = operation(
        "One:$a, One:$b",
        "`{` $a `}` `(` type($a) `)` `->` type($b) `<` $b `>` `{` `}` attr-dict",
    );
    accepts(&t, &[("t.op {%a} (i1) -> i8 <%b> {}", "a b")]);
}

#[test]
fn attributes_are_read_in_full() {
    let t = operation("AnyAttr:$k, One:$a", "$k `,` $a attr-dict");
    for attribute in [
        "-1 : i8",
        "1.5e-3",
        "0xFF",
        "\"a\\\"\"",
        "@a::@\"b c\"",
        "[1, [2]]",
        "{a = 1}",
        "true",
        "#t.a<b> : i1",
        "dense<[[1], [2]]> : tensor<2x1xi8>",
        "affine_set<(i) : (i >= 0)>",
        "affine_map<(i) -> (i)>",
        "distinct[0]<1>",
        "loc(unknown)",
        "tuple<>",
        "array<i8: 1>",
    ] {
        accepts(&t, &[(&format!("t.op {attribute}, %a"), "a")]);
    }
    rejects(
        &t,
        &[("t.op word, %a", "expected an attribute, found `word`")],
    );
}

const STRIPPED: &str = r#"
    class Case<string word> { string str = word; }
    class EnumAttrInfo : Attr<"", "::t::SpeedAttr"> {
      list<Case> enumerants = [Case<"fast">, Case<"slow">];
    }
    def Speed : EnumAttrInfo;
    def Boxed : Type<"", "::t::Box"> { string assemblyFormat = "`<` $size `>`"; }
    def Free : Attr<"", "::t::FreeAttr">;
"#;

fn with_stripped(arguments: &str, format: &str) -> mlir_dialects::Dialects {
    dialect(&format!(
        r#"{STRIPPED} def : Op<T, "op"> {{
             let arguments = (ins {arguments}); let assemblyFormat = "{format}";
           }}"#
    ))
}

#[test]
fn an_enumeration_is_one_of_its_keywords() {
    let t = with_stripped(
        "OptionalAttr<Speed>:$speed, One:$a",
        "($speed^)? $a attr-dict",
    );
    accepts(
        &t,
        &[
            ("t.op fast %a", "a"),
            ("t.op \"slow\" %a", "a"),
            ("t.op %a", "a"),
        ],
    );
    rejects(
        &t,
        &[(
            "t.op quick %a",
            "expected `fast`, `slow` or a value, found `quick`",
        )],
    );
}

#[test]
fn a_dialects_type_may_be_stripped_unless_it_is_qualified() {
    let t = with_stripped(
        "Boxed:$a, Boxed:$b",
        "$a `:` type($a) $b qualified(type($b)) attr-dict",
    );
    accepts(
        &t,
        &[
            ("t.op %a : <4> %b !t.box<4>", "a b"),
            ("t.op %a : !t.box<4> %b !b", "a b"),
        ],
    );
    rejects(
        &t,
        &[("t.op %a : <4> %b <4>", "expected a type, found `<`")],
    );
}

#[test]
fn an_attribute_in_cpp_hides_only_what_it_could_swallow() {
    let t = with_stripped("Free:$k, One:$a, Maybe:$b", "$k $a (`or` $b^)? attr-dict");
    accepts(&t, &[("t.op 4 x (y) or z %a or %b", "a b")]);

    let t = with_stripped(
        "Free:$k, Maybe:$a, Many:$b",
        "$k (`with` $a^)? $b attr-dict",
    );
    accepts(&t, &[("t.op x %b", "b"), ("t.op x with %either", "?")]);
}

#[test]
fn a_custom_directive_with_one_operand_gives_its_name() {
    let t = operation(
        "One:$a, Many:$b, One:$c",
        r#"custom<A>($a, type($a)) custom<B>($b, "1 + \"1\"") `to` $c custom<C>(ref($c)) attr-dict"#,
    );
    accepts(&t, &[("t.op x(%a : i1) [%b, 1] %b to %c > 3", "a b b c")]);
    assert_eq!(faults(&t, "t.op x(%a) %c").len(), 1);
}

#[test]
fn custom_directives_give_no_role_where_they_could_share() {
    let arguments = "One:$a, Many:$b, Many:$c";
    let t = operation(arguments, "$a custom<X>($b) custom<X>($c) attr-dict");
    accepts(&t, &[("t.op %a [%b] [%c]", "a ? ?")]);
    let t = operation(arguments, "custom<X>($b, $c) `,` $a attr-dict");
    accepts(&t, &[("t.op %c, %b, %a", "? ? a")]);
}

#[test]
fn a_bracket_may_open_in_one_custom_directive_and_close_elsewhere() {
    let arguments = "One:$a, Many:$b";
    let t = operation(
        arguments,
        "custom<Open>($a) `:` custom<Close>(type($a)) (`at` `(` $b^ `)`)? attr-dict",
    );
    accepts(
        &t,
        &[
            ("t.op ptr(%a : i1) as(f32)", "a"),
            ("t.op ptr[(%a : i1)] at(%b, %b)", "a b b"),
        ],
    );
    assert_eq!(faults(&t, "t.op ptr(%a) at(%b)").len(), 1);

    let t = operation(arguments, "`(` $a custom<Close>() $b attr-dict");
    accepts(&t, &[("t.op (%a) %b", "a b")]);
    let t = operation(arguments, "custom<Open>() $a `]` $b attr-dict");
    accepts(&t, &[("t.op x[%a] %b", "a b")]);
}

#[test]
fn mlirs_index_list_is_one_pair_of_square_brackets() {
    let t = operation(
        "Many:$a, Many:$b, DenseI64ArrayAttr:$x, DenseI64ArrayAttr:$y",
        "custom<DynamicIndexList>($a, $x) custom<DynamicIndexList>($b, $y) attr-dict",
    );
    accepts(
        &t,
        &[("t.op [1, %a] [%b, %b]", "a b b"), ("t.op [1] [%b]", "b")],
    );
}

#[test]
fn a_neighbour_that_the_grammar_joins_or_splits_is_no_fault() {
    let t = dialect(
        r#"def : Op<T, "op"> {
             let arguments = (ins One:$a, One:$b); let assemblyFormat = "$a `after` $b attr-dict";
           }
           def : Op<T, "stop"> { let assemblyFormat = "attr-dict"; }"#,
    );
    for source in [
        "t.op %a\nafter %b",
        "t.op %a after %b stop",
        "t.op %a after %b u.other",
    ] {
        assert_eq!(faults(&t, source), [""; 0], "{source}");
    }
    rejects(
        &t,
        &[(
            "t.op %a\nt.stop",
            "expected `after`, found the end of the operation",
        )],
    );
}

#[test]
fn a_format_that_cannot_be_read_gives_a_warning() {
    let deep = "qualified(".repeat(100_000);
    for (format, problem) in [
        ("$b", "`$b` is not declared"),
        ("$a `x", "a ` is not closed"),
        ("($a)?", "an optional group has no anchor `^`"),
        ("($a^)", "expected `?` at the end"),
        (
            "oilist($a)",
            "a clause of `oilist` does not start with a keyword",
        ),
        (
            "functional-type($a)",
            "`functional-type` takes two arguments",
        ),
        ("future($a)", "`future` is not a directive"),
        ("$a é", "expected an element at 'é'"),
        (&deep, "it nests deeper than the limit of 64"),
    ] {
        let t = dialect(&format!(
            r#"def : Op<T, "op"> {{ let arguments = (ins One:$a); let assemblyFormat = "{format}"; }}"#
        ));
        let warnings: Vec<_> = t.warnings().collect();
        let ending = format!("T.td:7: the format of `t.op` is not used: {problem}");
        assert!(
            matches!(*warnings, [only] if only.ends_with(&ending)),
            "{warnings:?}"
        );
        accepts(&t, &[("t.op any way (%a)", "a")]);
    }
}

#[test]
fn long_operations_fit() {
    let t = operation(
        "Many:$a, AnyAttr:$k",
        "custom<X>() custom<X>() $k $a attr-dict",
    );
    let source = format!("t.op {} {} %a", "1 ".repeat(20_000), "%a,".repeat(20_000));
    assert_eq!(roles(&t, &source), vec!["a"; 20_001].join(" "));
}
