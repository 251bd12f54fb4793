use tree_sitter_mlir::nodes::{AnyNode, FuncOperation, IntegerType, ValueUse};
use tree_sitter_mlir::{Document, DocumentError, Edit, Operation, TypedNode};

use crate::{operation, parse, texts};

#[test]
fn wrappers_give_fields_ranges_and_text() {
    let document = parse("func.func @f(%a: i8, %b: f32) -> i8 {\n  return %a : i8\n}");
    let function: FuncOperation = document.root().children().next().unwrap();
    assert_eq!(function.symbol().unwrap().range(), 10..12);
    assert_eq!(
        texts(function.arguments().filter_map(|argument| argument.ty())),
        ["i8", "f32"]
    );
    assert_eq!(function.raw().kind(), "func_operation");
    assert_eq!(function.descendants::<IntegerType>().count(), 3);
    assert!(matches!(function.cast(), Some(Operation::FuncOperation(_))));
    assert!(function.cast::<ValueUse>().is_none());
    assert!(AnyNode::from_raw(function.raw(), &document).is_some());
}

#[test]
fn edits_apply_together_and_refresh_names() {
    let mut document = parse("%a = t.a\nt.b %c\n");
    assert!(document.name_at(13).unwrap().definition().is_none());
    let edits = [
        Edit {
            range: 0..0,
            text: "%c = t.c\n".into(),
        },
        Edit {
            range: 15..15,
            text: ", %a".into(),
        },
    ];
    document.edit(&edits).unwrap();
    assert_eq!(document.source(), b"%c = t.c\n%a = t.a\nt.b %c, %a\n");
    let definers = operation(&document, "t.b")
        .operands()
        .map(|value| value.defining_operation().unwrap().name());
    assert_eq!(definers.collect::<Vec<_>>(), ["t.c", "t.a"]);
}

#[test]
fn a_bad_edit_changes_nothing() {
    let mut document = parse("t.a");
    let edit = |range| Edit {
        range,
        text: "x".into(),
    };
    assert_eq!(
        document.edit(&[edit(2..9)]),
        Err(DocumentError::BadEdit(2..9))
    );
    assert_eq!(
        document.edit(&[edit(1..3), edit(0..1)]),
        Err(DocumentError::BadEdit(0..1))
    );
    assert_eq!(document.source(), b"t.a");
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    let document = Document::parse(&b"// caf\xE9\nt.say \"\xFF\""[..]).unwrap();
    let say = document.operations().next().unwrap();
    assert_eq!(say.bytes(), b"t.say \"\xFF\"");
    assert_eq!(say.text(), "t.say \"\u{fffd}\"");
    assert_eq!(document.diagnostics(), []);
}

#[test]
fn deep_nesting_needs_no_stack() {
    let depth = 20_000;
    let document = parse(&format!(
        "%a = t.a\n{}{}",
        "t.nest %a {\n".repeat(depth),
        "}".repeat(depth)
    ));
    assert_eq!(document.operations().count(), depth + 1);
    assert_eq!(document.name_at(0).unwrap().uses().count(), depth);
    assert_eq!(document.diagnostics(), []);
    assert_eq!(
        document
            .operations()
            .last()
            .unwrap()
            .parent()
            .unwrap()
            .name(),
        "t.nest"
    );
}

#[test]
fn documents_can_be_shared_between_threads() {
    let document = parse("%a = t.a");
    let count = std::thread::scope(|scope| scope.spawn(|| document.names().count()).join());
    assert_eq!(count.unwrap(), 1);
}

#[test]
fn skipping_a_blob_changes_no_node() {
    let nodes = |tree: &tree_sitter_mlir::tree_sitter::Tree| {
        let (mut pending, mut all) = (vec![tree.root_node()], Vec::new());
        while let Some(node) = pending.pop() {
            all.push((node.kind_id(), node.range()));
            pending.extend(node.children(&mut node.walk()));
        }
        all
    };
    let mut parser = tree_sitter_mlir::tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_mlir::language()).unwrap();
    let blob = format!("\"0x{}\"", "3F0a".repeat(5000));
    for text in [
        "%w = arith.constant dense<B> : tensor<10000xi8>\nt.a {k = B, l = B} B\n",
        "// B\n{-# dialect_resources: { builtin: { w: B,\r\n v: B } } #-}",
        "t.a {k = B\n%b = t.b \"B : i32",
    ] {
        let mut document = Document::parse(text.replace('B', &blob)).unwrap();
        assert!(document.tree().included_ranges().len() > 1);
        assert_eq!(
            nodes(document.tree()),
            nodes(&parser.parse(document.source(), None).unwrap())
        );
        let middle = text.find('B').unwrap() + 15_000;
        document
            .edit(&[Edit {
                range: middle..middle,
                text: "\\n".into(),
            }])
            .unwrap();
        assert_eq!(
            nodes(document.tree()),
            nodes(&parser.parse(document.source(), None).unwrap())
        );
    }
}
