//! Finds every `x + 0`: `cargo run --example add_zero examples/kernels.mlir`

use tree_sitter_mlir::{Document, TypedNode, arith::Kind, nodes::ValueUse};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let is_zero = |value: Option<ValueUse>| {
        value.and_then(|value| value.constant()?.integer()) == Some(0.into())
    };
    for path in std::env::args().skip(1) {
        let document = Document::parse(std::fs::read(&path)?)?;
        for add in document
            .operations()
            .filter_map(|operation| operation.arith())
        {
            if add.kind() == Kind::AddI && (is_zero(add.lhs()) || is_zero(add.rhs())) {
                let line = add.operation().raw().start_position().row + 1;
                println!("{path}:{line}: adding zero does nothing");
            }
        }
    }
    Ok(())
}
