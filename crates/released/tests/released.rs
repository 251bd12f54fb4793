//! The Rust examples of the released docs. Add to them at a release, and change none.

use std::error::Error;

#[test]
fn readme() {
    use tree_sitter_mlir::{Document, TypedNode, arith::Kind};

    let document = Document::parse(
        "
    pond.kernel @ripple(%x: i32) {
      %zero = arith.constant 0 : i32
      %same = arith.addi %x, %zero : i32
    }",
    )
    .unwrap();

    let useless: Vec<_> = document
        .operations()
        .filter_map(|operation| operation.arith())
        .filter(|add| add.kind() == Kind::AddI)
        .filter(|add| add.rhs().and_then(|rhs| rhs.constant()?.integer()) == Some(0.into()))
        .map(|add| add.operation().text())
        .collect();
    assert_eq!(useless, ["%same = arith.addi %x, %zero : i32"]);
}

#[test]
fn only_the_grammar() {
    let mut parser = tree_sitter_mlir::tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_mlir::language()).unwrap();
    let tree = parser.parse("%c = arith.addi %a, %b : i32", None).unwrap();
    let add = tree.root_node().named_child(0).unwrap();
    assert_eq!(add.child_by_field_name("rhs").unwrap().kind(), "value_use");
}

#[test]
fn typed_nodes() {
    use tree_sitter_mlir::{Document, TypedNode};

    let document = Document::parse("%r:2 = pond.split %a {even} loc(unknown)").unwrap();
    let split = document.operations().next().unwrap();
    assert_eq!(split.dialect(), "pond");
    assert_eq!(split.results().next().unwrap().result_count(), 2);
    assert_eq!(split.operands().next().unwrap().text(), "%a");
    assert!(split.attribute("even").is_some() && split.location().is_some());
}

#[test]
fn arith() {
    use tree_sitter_mlir::arith::{IntegerPredicate, Kind};
    use tree_sitter_mlir::{Document, TypedNode};

    for text in [
        "%c = arith.cmpi slt, %a, %b : i32",
        r#"%c = "arith.cmpi"(%a, %b) <{predicate = 2}> : (i32, i32) -> i1"#,
    ] {
        let document = Document::parse(text).unwrap();
        let compare = document.operations().next().unwrap().arith().unwrap();
        assert_eq!(compare.kind(), Kind::CmpI);
        assert_eq!(compare.integer_predicate(), Some(IntegerPredicate::Slt));
        assert_eq!(compare.rhs().unwrap().text(), "%b");
    }
}

#[test]
fn names() {
    use tree_sitter_mlir::Document;

    let mut document = Document::parse("%r:2 = a.pair\na.print %r#1").unwrap();
    let edits = document.name_at(0).unwrap().rename("%both").unwrap();
    document.edit(&edits).unwrap();
    assert_eq!(document.source(), b"%both:2 = a.pair\na.print %both#1");
}

#[test]
fn types() {
    use mlir_dialects::Dialects;
    use mlir_semantic::{Model, Options, verify};
    use tree_sitter_mlir::Document;

    let text = "%x = arith.constant 1.5 : f32\n%less = arith.cmpi slt, %x, %x : f32";
    let (document, dialects) = (Document::parse(text).unwrap(), Dialects::default());

    let model = Model::of(&document, &dialects);
    let compare = model.operations().last().unwrap();
    assert_eq!(compare.results().next().unwrap().ty().unwrap().text(), "i1");
    assert!(compare.traits().any(|name| name == "Pure"));

    let faults = verify(text.as_bytes(), &dialects, &Options::default());
    assert_eq!(faults[0].code.name(), "constraint");
}

#[test]
fn rewriting() {
    use mlir_rewrite::{Pattern, Rewrite};

    let mut document =
        tree_sitter_mlir::Document::parse("%a = t.in\n%b = t.copy %a\nt.out %b").unwrap();
    let rewrite = Rewrite::new(Pattern::parse("t.copy $x").unwrap(), "$x").unwrap();
    let done = rewrite.apply(&document, &mlir_dialects::Dialects::default());
    document.edit(&done.edits).unwrap();
    assert_eq!(document.source(), b"%a = t.in\nt.out %a");
}

/// The examples name files from the project's root.
fn enter_root() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
}

#[test]
fn dialects() {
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

    enter_root();
    let findings = lint("examples/pond/ripple.mlir").unwrap();
    assert_eq!(
        findings[0],
        "examples/pond/ripple.mlir:3: undefined where %open is false"
    );
}

#[test]
fn tablegen() -> Result<(), Box<dyn Error>> {
    enter_root();
    use tablegen_eval::{Options, evaluate_file};

    let options = Options::new().include_dirs(["examples/pond/include"]);
    let records = evaluate_file("examples/pond/Pond.td", &options)?;
    for op in records.derived_from("Op") {
        let arguments = op.field("arguments").and_then(|value| value.as_dag());
        for argument in arguments.into_iter().flat_map(|dag| dag.arguments()) {
            println!("{}: {:?} is {}", op.name(), argument.name, argument.value);
        }
    }
    assert!(
        records
            .derived_from("Op")
            .any(|op| op.name() == "Pond_LoadOp")
    );
    Ok(())
}
