//! Queries into free-form syntax, whose hidden rules could make them impossible or endless to compile.

use mlir_grammar_tests::parse;
use tree_sitter::{Query, QueryCursor, StreamingIterator};

const TEXT: &str = "%r = t.op @f(%p: i1) %a (%b) [%c] <%d> {%e} : !t.box<word, [1]>";

#[test]
fn typical_queries_compile_and_match() {
    let tree = parse(TEXT);
    for (pattern, expected) in [
        ("(custom_operation name: (op_name) @it)", "t.op"),
        ("(_ result: (value_def) @it)", "%r"),
        ("(custom_operation (value_use) @it)", "%a"),
        ("(custom_operation (op_name) . (symbol_name) @it)", "@f"),
        ("(custom_operation (paren_group (value_use) @it))", "%b"),
        ("(binding_group (value_def) @it)", "%p"),
        ("(square_group (value_use) @it)", "%c"),
        ("(angle_group (value_use) @it)", "%d"),
        ("(brace_group (value_use) @it)", "%e"),
        ("(dialect_body (identifier) @it)", "word"),
        ("(dialect_body (square_group (integer) @it))", "1"),
    ] {
        let query = Query::new(&tree_sitter_mlir::LANGUAGE.into(), pattern).expect(pattern);
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(&query, tree.root_node(), TEXT.as_bytes());
        let mut found = Vec::new();
        while let Some(each) = matches.next() {
            found.extend(
                each.nodes_for_capture_index(0)
                    .map(|node| &TEXT[node.byte_range()]),
            );
        }
        assert_eq!(found, [expected], "{pattern}");
    }
}
