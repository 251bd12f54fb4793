use tree_sitter_mlir::TypedNode;

use crate::{operation, parse, texts};

fn names(source: &str) -> Vec<String> {
    parse(source)
        .operations()
        .map(|operation| operation.name().into_owned())
        .collect()
}

#[test]
fn a_generic_operation_gives_its_parts() {
    let document = parse(
        r#"t.outer {
          %a, %r:2 = "t.op"(%x, %y#1) [^next] <{p = 1}> ({ t.inner %z }, {}) {"k" = 2, u} : (i1, i1) -> (i1, i1, i1) loc("f":1:2)
        }"#,
    );
    let op = operation(&document, "t.op");
    assert_eq!(op.dialect(), "t");
    assert_eq!(texts(op.results()), ["%a", "%r:2"]);
    assert_eq!(texts(op.operands()), ["%x", "%y#1"]);
    assert_eq!(texts(op.successors()), ["^next"]);
    assert_eq!(op.regions().count(), 2);
    assert_eq!(
        op.attributes()
            .map(|entry| entry.name())
            .collect::<Vec<_>>(),
        ["p", "k", "u"]
    );
    assert_eq!(
        op.attribute("k").unwrap().value().unwrap().integer(),
        Some(2.into())
    );
    assert_eq!(op.location().unwrap().text(), "\"f\":1:2");
    assert_eq!(op.parent().unwrap().name(), "t.outer");
    assert_eq!(operation(&document, "t.inner").parent(), Some(op));
    assert_eq!(op.parent().unwrap().parent(), None);
}

#[test]
fn a_custom_operation_gives_its_parts() {
    let document = parse(
        "%n = t.n
         %r = pond.loop %i = %n to [%n] carry(%x = %n) { pond.next %i, %x } {hot} loc(unknown)",
    );
    let op = operation(&document, "pond.loop");
    assert_eq!(texts(op.results()), ["%r"]);
    assert_eq!(texts(op.operands()), ["%n", "%n", "%n"]);
    assert_eq!(texts(op.bindings()), ["%i", "%x"]);
    assert_eq!(op.regions().count(), 1);
    assert!(op.attribute("hot").is_some());
    assert_eq!(op.location().unwrap().text(), "unknown");
}

#[test]
fn a_function_binds_its_arguments() {
    let document = parse("func.func @f(%a: i1 {t.arg}) attributes {t.own} { return }");
    let function = operation(&document, "func.func");
    assert_eq!(texts(function.bindings()), ["%a"]);
    assert_eq!(function.operands().count(), 0);
    assert_eq!(texts(function.attributes()), ["t.own"]);
}

#[test]
fn short_names_take_the_default_dialect() {
    assert_eq!(
        names("module {\n  func.func @f() {\n    call @f() : () -> ()\n    return\n  }\n}"),
        ["builtin.module", "func.func", "func.call", "func.return"]
    );
    assert_eq!(
        names("emitc.func @shout() {\n  %w = literal \"A\" : i32\n  verbatim \"//\"\n  return\n}"),
        [
            "emitc.func",
            "emitc.literal",
            "emitc.verbatim",
            "emitc.return"
        ]
    );
}

#[test]
fn operations_around_a_syntax_error_remain() {
    let document = tree_sitter_mlir::Document::parse("t.a\n%x = arith.addi %a,\nt.b %x\n").unwrap();
    let names: Vec<_> = document
        .operations()
        .map(|operation| operation.name())
        .collect();
    assert_eq!((&*names[0], &*names[names.len() - 1]), ("t.a", "t.b"));
}
