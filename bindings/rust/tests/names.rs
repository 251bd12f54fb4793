use tree_sitter_mlir::TypedNode;

use crate::{NAMES_SAMPLE, operation, parse, texts};

/// In `marked`, `⟨1` stands before a definition and `⟩1` before each of its uses. `⟩?` has none.
#[track_caller]
fn assert_resolves(marked: &str) {
    let (mut source, mut marks) = (String::new(), Vec::new());
    let mut characters = marked.chars();
    while let Some(character) = characters.next() {
        match character {
            '⟨' | '⟩' => marks.push((source.len(), character, characters.next().unwrap())),
            _ => source.push(character),
        }
    }
    let document = parse(&source);
    for &(offset, _, label) in &marks {
        let wanted = marks
            .iter()
            .find(|mark| (mark.1, mark.2) == ('⟨', label))
            .map(|mark| mark.0);
        let name = document.name_at(offset).unwrap();
        assert_eq!(
            name.definition().map(|name| name.range().start),
            wanted,
            "{name:?}"
        );
        if wanted == Some(offset) {
            let uses = marks
                .iter()
                .filter(|mark| (mark.1, mark.2) == ('⟩', label))
                .map(|mark| mark.0);
            assert!(
                name.uses().map(|name| name.range().start).eq(uses),
                "the uses of {name:?}"
            );
        }
    }
}

#[test]
fn result_groups() {
    assert_resolves("⟨1%a, ⟨2%r:2 = t.a\nt.b ⟩2%r#0, ⟩2%r#1, ⟩1%a, ⟩2%r");
    let document = parse("%r:2 = t.a\nt.b %r#1");
    let value = operation(&document, "t.b").operands().next().unwrap();
    let group = value.definition().unwrap();
    assert_eq!((&*value.identifier(), value.result_number()), ("r", 1));
    assert_eq!((&*group.identifier(), group.result_count()), ("r", 2));
    assert_eq!(texts(group.uses()), ["%r#1"]);
    assert_eq!(group.operation().unwrap().name(), "t.a");
    assert_eq!(value.user().unwrap().name(), "t.b");
}

#[test]
fn arguments() {
    assert_resolves(
        "func.func @f(⟨1%a: i1) {\n  t.a ⟩1%a\n^b(⟨2%b: i1):\n  t.a ⟩1%a, ⟩2%b\n}\nt.a ⟩?%a",
    );
    assert_resolves("pond.kernel @ripple(⟨1%depth: i32) {\n  pond.done ⟩1%depth : i32\n}");
}

#[test]
fn bindings_in_a_header() {
    assert_resolves(
        "⟨1%n = t.n\nscf.for ⟨2%i = ⟩1%n to ⟩1%n step ⟩1%n iter_args(⟨3%x = ⟩1%n) {\n  t.a ⟩2%i, ⟩3%x\n}\nt.a ⟩?%i",
    );
    assert_resolves("⟨1%n = t.n\npond.map ⟩1%n into [⟨2%slot] {\n  t.a ⟩2%slot\n}");
    assert_resolves("⟨1%n = t.n\npond.share(⟩1%n -> ⟨2%own : i1) {\n  t.a ⟩2%own\n}");
}

#[test]
fn forward_references() {
    assert_resolves("t.graph {\n  t.a ⟩1%x {\n    t.a ⟩1%x\n  }\n  ⟨1%x = t.b ⟩1%x\n}");
}

#[test]
fn sibling_regions_reuse_a_name() {
    assert_resolves(
        "⟨3%x = t.if {\n  ⟨1%x = t.a\n  t.b ⟩1%x\n} else {\n  ⟨2%x = t.a\n  t.b ⟩2%x\n}\nt.b ⟩3%x",
    );
}

#[test]
fn blocks_belong_to_their_region() {
    assert_resolves(
        "t.a {\n  cf.br ⟩1^b\n⟨1^b:\n  t.a {\n  ⟨2^b:\n    cf.br ⟩2^b\n  }\n  cf.br ⟩1^b\n}",
    );
}

#[test]
fn symbols() {
    assert_resolves(
        "module ⟨1@m {\n  func.func private ⟨2@f()\n  t.a {k = ⟩2@\"f\"}\n}\nfunc.func private ⟨3@f()\nt.a {k = ⟩1@m::⟩2@f, j = ⟩3@f, i = ⟩?@g}",
    );
    assert_resolves("memref.global ⟨1@g : memref<i1>\n%a = memref.get_global ⟩1@g : memref<i1>");
    assert_resolves("\"t.f\"() <{sym_name = ⟨1\"f\"}> : () -> ()\nt.f @h() {\n  t.call ⟩1@f()\n}");
}

#[test]
fn a_path_shows_that_an_inner_symbol_is_a_definition() {
    assert_resolves("t.table ⟨1@t {\n  t.row ⟨2@a\n}\nt.global ⟨3@a in(⟩1@t::⟩2@a)");
}

#[test]
fn aliases() {
    assert_resolves(
        "⟨1!a-b = i1\n⟨2#a-b = 1 : ⟩1!a-b\nt.a ⟩2#a-b : !t.box<⟩1!a-b> loc(⟩3#l)\n⟨3#l = loc(unknown)",
    );
}

#[test]
fn a_separator_starts_a_fresh_scope() {
    assert_resolves("⟨1#a = 1\n⟨2%x = t.a ⟩1#a\n// -----\nt.a ⟩?#a, ⟩3%x\n⟨3%x = t.a");
    assert_resolves("func.func private ⟨1@f()\r\n\r\n// -----\r\n\r\nfunc.func private ⟨2@f()\r\n");
}

#[test]
fn every_name_in_the_sample_has_a_definition() {
    let document = parse(NAMES_SAMPLE);
    assert_eq!(
        document.names().find(|name| name.definition().is_none()),
        None
    );
    assert!(
        document
            .names()
            .all(|name| name.node().unwrap().text().starts_with(&*name.text()))
    );
}
