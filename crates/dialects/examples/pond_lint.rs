//! Finds each `pond.load` that has a mask and no fallback. Run it from the project's root.

use std::error::Error;

use mlir_dialects::Dialects;
use tree_sitter_mlir::{Document, TypedNode};

fn lint(path: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let mut dialects = Dialects::new(["examples/pond/include"]);
    dialects.load("examples/pond/Pond.td")?;

    let document = Document::parse(std::fs::read(path)?)?;
    let mut findings = Vec::new();
    for operation in document.operations() {
        if operation.name() == "pond.load"
            && let Some(load) = dialects.matched(operation)
            && let Some(mask) = load.operand("mask")
            && load.operands("fallback").is_some_and(|all| all.is_empty())
        {
            let (line, mask) = (operation.raw().start_position().row + 1, mask.text());
            findings.push(format!("{path}:{line}: undefined where {mask} is false"));
        }
    }
    Ok(findings)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name an MLIR file")?;
    for finding in lint(&path)? {
        println!("{finding}");
    }
    Ok(())
}

#[test]
fn the_walkthrough_shows_this_code_and_what_it_finds() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let read = |path| std::fs::read_to_string(path).unwrap();
    let page = read("docs/dialects.md");
    let block = |start: &str| {
        let rest = page.split_once(start).unwrap().1;
        rest.split_once("```").unwrap().0
    };
    assert!(read("examples/pond/Pond.td").contains(block("```tablegen\n")));
    assert!(read("examples/pond/ripple.mlir").contains(block("```mlir\n")));
    assert!(include_str!("pond_lint.rs").contains(block("```rust\n")));

    let shown = block("--example pond_lint examples/pond/ripple.mlir\n");
    let findings = lint("examples/pond/ripple.mlir").unwrap();
    assert_eq!(findings, shown.lines().collect::<Vec<_>>());
    assert_eq!(findings.len(), 2);
}
