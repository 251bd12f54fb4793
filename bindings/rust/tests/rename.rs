use tree_sitter_mlir::{Document, Edit, RenameError};

use crate::parse;

fn renamed(source: &str, old: &str, new: &str) -> Result<String, RenameError> {
    let mut document = Document::parse(source).unwrap();
    let edits = document
        .name_at(source.find(old).unwrap())
        .unwrap()
        .rename(new)?;
    document.edit(&edits).unwrap();
    Ok(String::from_utf8(document.source().to_vec()).unwrap())
}

#[test]
fn edits_touch_only_the_names() {
    let document = parse("%r:2 = t.a // %r\nt.b %r#1, \"%r\", %rr");
    let edit = |range| Edit {
        range,
        text: "wide".into(),
    };
    assert_eq!(
        document.name_at(0).unwrap().rename("%wide").unwrap(),
        [edit(1..2), edit(22..23)]
    );
    assert_eq!(document.name_at(0).unwrap().rename("r").unwrap(), []);
}

#[test]
fn every_kind_of_name_can_change() {
    for (source, old, new, wanted) in [
        ("t.a { cf.br ^x\n^x: }", "^x", "y", "t.a { cf.br ^y\n^y: }"),
        ("!a = i1\n#a = !a", "!a", "b", "!b = i1\n#a = !b"),
        ("#a = 1\nt.a {k = #a}", "#a", "#b", "#b = 1\nt.a {k = #b}"),
        (
            "module @m {}\nt.a {k = @\"m\"}",
            "@m",
            "\"a b\"",
            "module @\"a b\" {}\nt.a {k = @\"a b\"}",
        ),
        (
            "t.a {sym_name = \"f\"}\nt.a {k = @f}",
            "@f",
            "g",
            "t.a {sym_name = \"g\"}\nt.a {k = @g}",
        ),
    ] {
        assert_eq!(renamed(source, old, new).unwrap(), wanted);
    }
}

#[test]
fn an_invalid_name_is_refused() {
    for (source, old, names) in [
        (
            "%a = t.a",
            "%a",
            &["", "0a", "a b", "é", "a:2", "a#0", "@a", "a, %b", "a//"][..],
        ),
        ("module @m {}", "@m", &["1", "a-b", "\"a", "a::@b"]),
        ("!a = i1", "!a", &["t.a", "a<b>"]),
    ] {
        for name in names {
            assert!(
                matches!(
                    renamed(source, old, name),
                    Err(RenameError::InvalidName { .. })
                ),
                "{name}"
            );
        }
    }
}

#[test]
fn a_collision_is_refused_and_shown() {
    for (source, old, new) in [
        ("%a = t.a\n%b = t.a", "%a", "%b"),
        ("%a = t.a\nt.a { %b = t.a }", "%a", "%b"),
        ("%b = t.a\nt.a { %a = t.a }", "%a", "%b"),
        (
            "%a = t.a\nscf.for %b = %n to %n step %n { t.a %b }",
            "%a",
            "%b",
        ),
        ("%a = t.a\nt.a %b", "%a", "%b"),
        ("t.a { ^a: t.a\n^b: }", "^a", "^b"),
        ("module @a {}\nmodule @b {}", "@a", "@b"),
        ("!a = i1\n!b = i1", "!a", "!b"),
    ] {
        let start = source.find(new).unwrap();
        assert_eq!(
            renamed(source, old, new),
            Err(RenameError::Collision {
                other: start..start + 2
            }),
            "{source}"
        );
    }
}

#[test]
fn a_name_in_another_scope_is_no_collision() {
    let source = "t.a { %a = t.a }\nt.a { %b = t.a }\n// -----\n%b = t.a";
    assert_eq!(
        renamed(source, "%a", "b").unwrap(),
        source.replace("%a", "%b")
    );
}

#[test]
fn an_undefined_name_or_broken_code_is_refused() {
    assert_eq!(renamed("t.a %a", "%a", "b"), Err(RenameError::Undefined));
    assert_eq!(
        renamed("%a = t.a\nt.b (%a", "%a", "b"),
        Err(RenameError::SyntaxError)
    );
}

#[test]
fn the_ports_of_a_declaration_are_no_uses() {
    for declaration in [
        "t.extern @e(in %a : i16, out b : i1)",
        "t.extern private @e<W: i32>(out b : i1, inout %a : i16)",
        "t.extern @e(\n  in %a \"a b\" : i16\n) attributes {k}",
    ] {
        for holder in ["module", "t.circuit \"top\""] {
            let text = |name| format!("{holder} {{\n{name} = t.c\n{declaration}\nt.use {name}\n}}");
            assert_eq!(renamed(&text("%a"), "%a", "b").unwrap(), text("%b"));
        }
    }
}

#[test]
fn among_code_a_port_may_be_an_operand() {
    let text = |name| format!("func.func @f(%a: i16) {{\n{name} @e(in %a : i16)\n}}");
    let unsure = renamed(&text("t.run"), "%a", "b");
    assert!(matches!(unsure, Err(RenameError::Unsure { .. })));
    let call = text("t.call");
    assert_eq!(renamed(&call, "%a", "b").unwrap(), call.replace("%a", "%b"));
}

#[test]
fn a_symbol_that_only_convention_tells_from_another_is_refused() {
    let text = "module @a {\n  func.func private @f()\n}\nmodule @b {\n  t.look_up @f\n}";
    let document = tree_sitter_mlir::Document::parse(text).unwrap();
    for at in [text.find("@f"), text.rfind("@f")] {
        let refusal = document.name_at(at.unwrap()).unwrap().rename("g");
        assert!(
            matches!(refusal, Err(RenameError::Unsure { .. })),
            "{refusal:?}"
        );
    }
}
