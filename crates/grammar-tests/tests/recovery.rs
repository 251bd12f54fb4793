//! Broken text is an error where it stands, and costs nothing else.

use mlir_grammar_tests::programs::Program;
use mlir_grammar_tests::{error_rows, operations, parse};

const BROKEN: &[&str] = &[
    "%z",
    "%z =",
    "%y, %z:2 =",
    "%z = arith.addi",
    "%z = arith.addi %a,",
    "%z = arith.addi %a, %b :",
    "%z = arith.constant dense<[1,",
    "%z = \"t.op\"(%a",
    "%z = \"t.o",
    "t.op %a,",
    "t.op(%a",
    "t.op [%a",
    "t.op <word",
    "t.op \"text",
    "t.op %a : !foo.t<",
    "t.op %a : tensor<4x",
    "t.op {k = [1} : i32",
    "t.op {k = #} : i32",
    "t.op %a ; %b",
    "t.op ([<([<([<([<([<([<([<([<1, 2",
    "\"t.op\"() {k = [[[[[[[[[[[[[[[[[[[[1",
    "t.op loc(callsite(#a at callsite(#a at callsite(#a at callsite(#a at callsite(#a at",
    "t.op : tuple<tuple<tuple<tuple<tuple<tuple<tuple<tuple<tuple<tuple<tuple<",
    "t.op affine_map<(i) -> ((((((((((((((((((((i +",
];

const NEIGHBOURS: &[&str] = &[
    "%0 = arith.muli %a, %a : i32",
    "%0, %1 = t.op %a : i32",
    "%0 = \"t.op\"() : () -> i32",
    "memref.store %a, %m[] : memref<i32>",
    "return",
];

/// The text of each operation that starts outside row `skipped`, and fits on its row.
fn one_line_operations(text: &str, skipped: usize) -> Vec<&str> {
    let found = operations(&parse(text)).into_iter();
    found
        .filter(|range| text[..range.start].matches('\n').count() != skipped)
        .map(|range| &text[range])
        .filter(|operation| !operation.contains('\n'))
        .collect()
}

#[test]
fn a_broken_line_is_an_error_on_that_line_alone() {
    for broken in BROKEN {
        for above in &NEIGHBOURS[..4] {
            for below in NEIGHBOURS {
                for comment in ["", "  // comment\n"] {
                    let text = format!("t.body {{\n  {above}\n  {broken}\n{comment}  {below}\n}}");
                    let tree = parse(&text);
                    let rows = error_rows(&tree);
                    assert!(!rows.is_empty(), "{text}");
                    assert!(rows.iter().all(|&row| row == 2), "{rows:?} in\n{text}");
                    assert_eq!(operations(&tree)[0], 0..text.len(), "{text}");
                    assert_eq!(one_line_operations(&text, 2), [*above, *below], "{text}");
                }
            }
        }
    }
}

#[test]
fn a_half_typed_label_keeps_the_operations_around_it() {
    let label = "^next(%a: i32):";
    for cut in 1..label.len() {
        let text = format!("t.body {{\n  t.end %a\n{}\n  t.op %a\n}}", &label[..cut]);
        assert!(parse(&text).root_node().has_error(), "{text}");
        assert_eq!(one_line_operations(&text, 2), ["t.end %a", "t.op %a"]);
    }
}

#[test]
fn a_broken_last_line_leaves_its_region_to_close() {
    for broken in BROKEN {
        let text = format!("t.body {{\n  t.first %a : i32\n  {broken}\n}}\nt.after %a");
        let tree = parse(&text);
        assert!(tree.root_node().has_error(), "{text}");
        assert_eq!(
            operations(&tree)[0].end,
            text.rfind('\n').unwrap(),
            "{text}"
        );
        assert_eq!(
            one_line_operations(&text, 2),
            ["t.first %a : i32", "t.after %a"]
        );
    }
}

#[test]
fn a_broken_line_at_the_top_of_a_long_file_keeps_the_rest() {
    let below = "  %0 = arith.muli %a, %a : i32\n".repeat(100_000);
    for broken in ["%z =", "t.op (%a : !foo.t<[\""] {
        let tree = parse(&format!("func.func @f() {{\n  {broken}\n{below}}}"));
        let rows = error_rows(&tree);
        assert!(!rows.is_empty() && rows.iter().all(|&row| row == 1));
        let found = operations(&tree);
        let whole = found.iter().filter(|range| range.len() == 28);
        assert_eq!(whole.count(), 100_000, "{broken}");
    }
}

#[test]
fn a_truncated_file_keeps_what_it_has() {
    for seed in 0..8 {
        let program = Program::tidy(seed);
        // A cut inside a statement's first word can make it look like more of the statement above.
        let cuts = program.text.match_indices([',', ':', '\n']);
        for (cut, _) in cuts.step_by(3) {
            let text = &program.text[..cut];
            let tree = parse(text);
            let found = operations(&tree);
            let last_line = text.rsplit('\n').next().unwrap();
            let in_first_word = last_line.split_whitespace().count() == 1;
            let complete = program.operations.iter().filter(|range| range.end <= cut);
            for range in complete.rev().skip(usize::from(in_first_word)) {
                assert!(found.contains(range), "{range:?} in\n{text}");
            }
            let in_region = last_line.starts_with(' ') || last_line.ends_with('{');
            assert!(!in_region || tree.root_node().has_error(), "{text}");
        }
    }
}

#[test]
fn diagnostics_in_a_dump_keep_every_operation() {
    let diagnostics = [
        "in.mlir:1:2: error: expected ')' in \"\n  %0 = t.op(%a {\n       ^\n",
        "/tmp/in.mlir:1:2: warning: unused [\n",
        "<stdin>:1:2: remark: it's fine\n  func.func @f() {\n  ^~~~\n",
        "loc(callsite(\"a\" at \"b\":1:2)): error: bad <\n",
        "C:\\in.mlir:1:2: error: first\n1.mlir:3:4: note: second (\n",
        "my file.mlir:1:2: note: see current operation: %0 = \"t.op\"() : () -> i1\n",
        "error: failed\n",
    ];
    let modules = [
        "",
        "module {\n  t.op %a\n}\n",
        "t.func @f() {\n  return\n}\n",
        "#map = affine_map<() -> ()>\n\"t.op\"() : () -> ()\n",
    ];
    for diagnostic in diagnostics {
        for before in modules {
            for after in modules {
                let heading = "// -----// IR Dump After CSE (cse) //----- //\n";
                let blanked = diagnostic.replace(|_| true, " ");
                let [noisy, clean] = [diagnostic, &blanked]
                    .map(|middle| format!("{before}{middle}{heading}{after}"));
                let tree = parse(&noisy);
                assert!(tree.root_node().has_error(), "{noisy}");
                assert_eq!(operations(&tree), operations(&parse(&clean)), "{noisy}");
            }
        }
    }
}
