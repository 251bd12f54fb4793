//! What the tests of the raw grammar share: parsing, and reading operations and errors off a tree.

pub mod mutants;
pub mod programs;

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

/// Parses `text`, reusing `old` if there is one.
pub fn reparse(text: &str, old: Option<&Tree>) -> Tree {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_mlir::LANGUAGE.into())
        .expect("the runtime supports the grammar");
    parser.parse(text, old).expect("nothing cancels the parse")
}

/// Parses `text` afresh.
pub fn parse(text: &str) -> Tree {
    reparse(text, None)
}

/// Every node with the name of its field, parents first.
pub fn nodes(tree: &Tree) -> Vec<(Node<'_>, Option<&str>)> {
    let mut cursor = tree.walk();
    let mut nodes = Vec::new();
    loop {
        nodes.push((cursor.node(), cursor.field_name()));
        if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return nodes;
            }
        }
    }
}

/// The bytes of every operation, parents first.
pub fn operations(tree: &Tree) -> Vec<Range<usize>> {
    let has_name = |node: &Node| {
        let name = node.child_by_field_name("name");
        name.is_some_and(|name| name.kind() == "op_name")
    };
    let all = nodes(tree).into_iter().map(|(node, _)| node);
    all.filter(|node| !node.is_error() && has_name(node))
        .map(|node| node.byte_range())
        .collect()
}

/// The first and last row of every `ERROR` and `MISSING` node.
pub fn error_rows(tree: &Tree) -> Vec<usize> {
    let all = nodes(tree).into_iter().map(|(node, _)| node);
    all.filter(|node| node.is_error() || node.is_missing())
        .flat_map(|node| [node.start_position().row, node.end_position().row])
        .collect()
}
