//! Tests of the typed layer.

mod arith;
mod diagnostics;
mod documents;
mod mlir_opt;
mod names;
mod operations;
mod properties;
mod rename;
mod values;

use tree_sitter_mlir::{Document, Operation, TypedNode};

const ARITH_SAMPLE: &str = include_str!("samples/arith.mlir");
const NAMES_SAMPLE: &str = include_str!("samples/names.mlir");

fn parse(source: &str) -> Document {
    let document = Document::parse(source).unwrap();
    assert!(!document.tree().root_node().has_error(), "{source}");
    document
}

fn operation<'a>(document: &'a Document, name: &str) -> Operation<'a> {
    document
        .operations()
        .find(|operation| operation.name() == name)
        .unwrap()
}

fn texts<'a>(nodes: impl IntoIterator<Item: TypedNode<'a>>) -> Vec<String> {
    nodes
        .into_iter()
        .map(|node| node.text().into_owned())
        .collect()
}
