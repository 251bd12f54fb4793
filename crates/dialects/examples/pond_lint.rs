//! Finds each `pond.load` that has a mask and no fallback. Run it from the project's root.

use std::error::Error;

use mlir_dialects::Dialects;
use tree_sitter_mlir::{Document, TypedNode};

fn main() -> Result<(), Box<dyn Error>> {
    let mut dialects = Dialects::new(["examples/pond/include"]);
    dialects.load("examples/pond/Pond.td")?;

    let path = std::env::args().nth(1).ok_or("name an MLIR file")?;
    let document = Document::parse(std::fs::read(&path)?)?;
    for operation in document.operations() {
        if operation.name() == "pond.load"
            && let Some(load) = dialects.matched(operation)
            && let Some(mask) = load.operand("mask")
            && load.operands("fallback").is_some_and(|all| all.is_empty())
        {
            let line = operation.raw().start_position().row + 1;
            println!("{path}:{line}: undefined where {} is false", mask.text());
        }
    }
    Ok(())
}
