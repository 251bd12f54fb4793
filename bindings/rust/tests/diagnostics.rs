use tree_sitter_mlir::Document;

use crate::{ARITH_SAMPLE, NAMES_SAMPLE};

/// Valid but for one fault: the source, the text where the fault starts, and the message.
#[rustfmt::skip]
pub const FAULTS: &[(&str, &str, &str)] = &[
    ("%c = arith.addi %a %b : i32", "%b", "expected `,`, found `%b`"),
    ("%c = arith.extsi %a : i8\n", "\n", "expected `to`, found the end of the line"),
    ("%c = arith.cmpi oeq, %a, %a : i8", "oeq", "expected an integer predicate, such as `eq` or `slt`, found `oeq`"),
    ("%c = arith.cmpi \"oeq\", %c, %c : i1", "\"oeq", "expected one of eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge"),
    ("%c = arith.addi %c, %c overflow<\"fast\"> : i1", "\"fast", "expected one of none, nsw, nuw"),
    ("module {\n  %c = arith.constant 1\n", "", "expected `}`, found the end of the input"),
    ("/* no */ module {}", "/*", "expected an operation, found `/*`: MLIR has only `//` comments"),
    ("module {\n} // done\n}\n", "}\n", "expected an operation, found `}`"),
    ("t.a 1\n)", ")", "expected an operation, found `)`"),
    ("#a =\u{a0}1", "\u{a0}", "expected an attribute, found `\u{a0}` (U+00A0)"),
    ("#a = +1", "+", "expected an attribute, found `+`"),
    ("#a = [1, 2,]", "]", "expected an attribute, found `]`"),
    ("#a = \"b\n", "\n", "expected `\"`: a string must end on its line"),
    ("!a = !t.a<(b]>", "]", "expected `)`, found `]`"),
    ("%c = arith.negf %x : f32", "%x", "the value `%x` is not defined"),
    ("scf.if %x {\n}", "%x", "the value `%x` is not defined"),
    ("func.func @f() {\n  cf.br ^b\n}", "^b", "the block `^b` is not defined"),
    ("!a = tuple<!b>", "!b", "the type alias `!b` is not defined"),
    ("%c = arith.constant 1\n%c = arith.constant 2", "%c = arith.constant 2", "the value `%c` is defined twice"),
    ("func.func private @f()\nfunc.func private @f(i1)", "@f(i1", "the symbol `@f` is defined twice"),
    ("#a = 1\n#a = 2", "#a = 2", "the attribute alias `#a` is defined twice"),
    ("%c = arith.constant 1\n\"t.a\"(%c#1) : (i64) -> ()", "%c#1", "`%c` has only 1 result"),
    ("%a, %b = arith.constant 1", "arith", "the operation has 1 result, but names 2"),
    ("\"t.a\"() : (i1) -> ()", "\"t.a", "the operation has 0 operands, but its type has 1"),
    ("func.func @f() {\n  retrun\n}", "retrun", "there is no operation `func.retrun`; one of another dialect needs its prefix"),
    ("func @f() {\n}", "func", "there is no operation `builtin.func`; did you mean `func.func`?"),
    ("hello world", "hello", "there is no operation `builtin.hello`; one of another dialect needs its prefix"),
    ("#a = 256 : i8", "256", "the integer is out of range for its type"),
    ("#a = 1 : f32", "1 :", "expected a float, which is written with a dot"),
    ("#a = dense<[1]> : tensor<2xi8>", "dense", "the nesting of the elements does not match the shape of the type"),
    ("#a =\u{c}1", "\u{c}", "expected an attribute, found a form feed (U+000C)"),
    ("#a = \"b\\q\"", "\\q", "expected an escape: `\\n`, `\\t`, `\\\"`, `\\\\` or two hexadecimal digits"),
    ("func.func private @f(memref<1xf32, strided<[4:]>>)", ":]", "expected `,` or `]`, found `:`"),
    ("func.func private @f(i1 i1)", "i1)", "expected `,`, `{` or `)`, found `i1`"),
    ("t.a loc(\"f\":1:2 to 3)", ")", "expected `:`, found `)`"),
    ("%c = arith.addi %c, : i32", ":", "expected a value, found `:`"),
    ("#a = [18446744073709551616]", "18", "the integer is out of range for its type"),
    ("#a = 1 : none", "1 :", "a number needs an integer, index or float type"),
    ("#a = dense<true> : tensor<2xi8>", "dense", "`true` and `false` need a type of one bit"),
    ("#a = array<i1: 1, 0>", "array", "expected `true` or `false`"),
    ("#a = array<i3: 1>", "array", "the elements of an array take one bit, or whole bytes"),
    ("#a = dense<1> : i32", "dense", "elements need a tensor, vector or memref type"),
    ("#a = dense_resource<b> : i32", "dense", "elements need a tensor, vector or memref type"),
    ("#a = dense<1> : tensor<*xi32>", "dense", "dense elements need a static shape"),
    ("#a = dense<[1, 2]> : tensor<1xcomplex<i32>>", "dense", "the nesting of the elements does not match the shape of the type"),
    ("#a = dense<[1, 2]> : tensor<2xcomplex<i32>>", "dense", "expected a complex number, such as `(1, 0)`"),
    ("#a = sparse<[[0]], [300]> : tensor<2xi8>", "sparse", "the integer is out of range for its type"),
    ("#a = sparse<[[2]], [1]> : tensor<2xi8>", "sparse", "a sparse index lies outside the shape of the type"),
    ("#a = sparse<[[0], [1]], [1]> : tensor<2xi8>", "sparse", "expected one value for each sparse index"),
    ("#a = sparse<[0, 1], [1]> : tensor<2x2xi8>", "sparse", "each sparse index needs one number for each dimension"),
    ("func.func @f() {}", "{}", "a function's body cannot be empty; a declaration has no braces"),
    ("#a = {\"\"}", "\"\"", "a key cannot be empty"),
    ("#a = {k, k = 1}", "k = 1", "the key `k` appears twice"),
    ("#a = affine_map<(i) -> (j)>", "j", "`j` is neither a dimension nor a symbol"),
];

fn found(source: &str) -> Vec<(usize, String)> {
    let diagnostics = Document::parse(source).unwrap().diagnostics();
    diagnostics
        .into_iter()
        .map(|fault| (fault.range.start, fault.message))
        .collect()
}

#[test]
fn rare_spellings_are_no_fault() {
    for text in [
        "%i = t.a\nt.b %i<%i\nt.c (%i<%i) <%i> %i<%i",
        "// A NUL \0 does not end a comment (",
        "\"t.a\"() ({^a(%x#0: i1, %x#1: i1): t.b %x#1}) : () -> ()",
    ] {
        assert_eq!(crate::parse(text).diagnostics(), [], "{text}");
    }
}

#[test]
fn each_fault_has_its_place_and_message() {
    for &(source, at, message) in FAULTS {
        let start = if at.is_empty() {
            source.trim_end().len()
        } else {
            source.find(at).unwrap()
        };
        assert_eq!(found(source), [(start, message.to_owned())], "{source}");
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_no_message() {
    for &(source, _, message) in FAULTS {
        let saved = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        let messages: Vec<_> = found(&saved)
            .into_iter()
            .map(|(_, message)| message)
            .collect();
        assert_eq!(messages, [message], "{source}");
    }
}

#[test]
fn a_fault_stays_in_its_section() {
    let all = FAULTS
        .iter()
        .map(|&(source, ..)| source)
        .collect::<Vec<_>>()
        .join("\n// -----\n");
    let messages = found(&all).into_iter().map(|(_, message)| message);
    assert_eq!(
        messages.collect::<Vec<_>>(),
        FAULTS.iter().map(|fault| fault.2).collect::<Vec<_>>()
    );
}

fn notes(diagnostic: &tree_sitter_mlir::Diagnostic) -> Vec<(std::ops::Range<usize>, &str)> {
    (diagnostic.related.iter())
        .map(|it| (it.range.clone(), it.message.as_str()))
        .collect()
}

#[test]
fn a_second_definition_points_to_the_first() {
    let diagnostics = Document::parse("%a = t.a\n%a = t.a").unwrap().diagnostics();
    assert_eq!(notes(&diagnostics[0]), [(0..2, "it is first defined here")]);
}

#[test]
fn a_truncated_file_points_to_the_open_region() {
    let diagnostics = Document::parse("module {\n  t.a {\n    t.a {\n    }\n")
        .unwrap()
        .diagnostics();
    assert_eq!(
        notes(&diagnostics[0]),
        [(15..16, "this region is still open")]
    );
}

#[test]
fn what_a_dialect_might_allow_is_no_fault() {
    for source in [
        ARITH_SAMPLE,
        NAMES_SAMPLE,
        "",
        "pond.extern @f<N: i32>(in %a : i1)",
        "#a = [array<ui8: -1>, dense<true> : tensor<2xsi1>, {\"\\FF\", \"\\FE\"}, 18446744073709551615]",
        "#a = [sparse<1, 1> : tensor<2x2xi8>, sparse<[0, 1], \"0x01\"> : tensor<2xi8>, dense<1> : !t.shaped]",
        "pond.route {quay, weir, quay} {\"quay\", \"quay\"}",
        "pond.first\nafter 3",
        "affine.for %i loc(unknown) = 0 to 8 {\n}",
        "pond.each [%unused] {\n}",
        "%a = t.a\npond.isolated {\n  %a = t.a\n}",
        "t.a {k = @elsewhere, j = #t.a<#keyword>}",
    ] {
        assert_eq!(found(source), [], "{source}");
    }
}
