//! Inputs that are very deep or very wide.

use mlir_grammar_tests::{nodes, operations, parse};

const DEPTH: usize = 100_000;

/// What comes before, what opens each level, the core, what closes each level, and what comes after.
const NESTINGS: &[[&str; 5]] = &[
    ["#a = ", "[", "", "]", ""],
    ["#a = ", "{k = ", "1", "}", ""],
    ["!t = ", "tuple<", "", ">", ""],
    ["!t = ", "!t.box<", "", ">", ""],
    ["#a = affine_map<(i) -> (", "(", "i", ")", ")>"],
    ["t.op ", "(", "", ")", ""],
    ["", "t.op {\n", "t.yield", "}\n", ""],
    ["", "\"t.op\"() ({", "", "}) : () -> ()", ""],
];

#[test]
fn deep_nesting_parses() {
    for [before, open, core, close, after] in NESTINGS {
        let text = [
            *before,
            &open.repeat(DEPTH),
            core,
            &close.repeat(DEPTH),
            after,
        ]
        .concat();
        assert!(!parse(&text).root_node().has_error(), "{open}");
    }
}

#[test]
fn deep_nesting_left_open_is_an_error() {
    for [before, open, ..] in NESTINGS {
        let text = [*before, &open.repeat(DEPTH)].concat();
        assert!(parse(&text).root_node().has_error(), "{open}");
    }
}

#[test]
fn weights_take_few_nodes_however_short_their_rows() {
    for width in [1, 4, 1000] {
        let row = format!("[{}]", vec!["-1.5e-3"; width].join(", "));
        let rows = vec![row; 100_000 / width].join(", ");
        let tree = parse(&format!("#w = dense<[{rows}]> : !shape"));
        assert!(!tree.root_node().has_error());
        assert!(nodes(&tree).len() < 1000, "rows of {width}");
    }
}

#[test]
fn a_label_is_known_however_long_its_arguments() {
    let name = "n".repeat(5000);
    let text = format!("t.body {{\n  t.end\n^next(%a: i1 loc(\"{name}\")):\n  t.end\n}}");
    let tree = parse(&text);
    assert_eq!(&text[operations(&tree)[1].clone()], "t.end");
}
