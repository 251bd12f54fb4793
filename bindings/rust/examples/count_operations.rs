//! Counts operations by name: `cargo run --example count_operations examples/kernels.mlir`

use std::collections::BTreeMap;

use tree_sitter_mlir::Document;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut counts = BTreeMap::<String, usize>::new();
    for path in std::env::args().skip(1) {
        for operation in Document::parse(std::fs::read(path)?)?.operations() {
            *counts.entry(operation.name().into_owned()).or_default() += 1;
        }
    }
    for (name, count) in counts {
        println!("{count:6} {}", name.escape_debug());
    }
    Ok(())
}
