//! An overlay file of the first format keeps its meaning.

use mlir_dialects::Dialects;
use mlir_semantic::{Model, Options, Ty, verify};
use tree_sitter_mlir::Document;

const TEXT: &str = "reef.func @f(%n: index, %x: f32, %v: vector<4xf16>) -> f32 {
  %a = reef.call @f(%n, %x, %v)
  %b = reef.loop %n (%k = %a) -> f32 {
    %c = reef.sub %k, %x : f32
    reef.give %c : f32
  }
  %s:4 = reef.shapes %v, %v : vector<4xf16>, vector<4xf16>
  reef.note deep 1 \"a\" (%n) is 2 and so on
  reef.jump ^end(%b : f32)
^end(%r: f32):
  give %r : f32
}";

fn dialects() -> Dialects {
    let mut dialects = Dialects::default();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/overlay.toml");
    dialects.load_overlay(path).unwrap();
    dialects
}

#[test]
fn it_gives_the_types() {
    assert_eq!(
        verify(TEXT.as_bytes(), &dialects(), &Options::default()),
        []
    );
    let document = Document::parse(TEXT).unwrap();
    let model = Model::of(&document, &dialects());
    let results = model.operations().flat_map(|op| op.results());
    let types: Vec<_> = results.map(|it| it.ty().map_or("?", Ty::text)).collect();
    assert_eq!(
        types.join(" "),
        "f32 f32 f32 vector<4xi1> vector<8xf16> vector<4x4xf16> f16"
    );
}

#[test]
fn it_gives_the_faults() {
    let dialects = dialects();
    for (right, wrong, code) in [
        ("call @f", "call @g", "undefined-symbol"),
        ("loop %n", "loop %x", "type-mismatch"),
        ("give %c : f32", "give %n : index", "type-mismatch"),
        ("^end(%b : f32)", "^end(%n : index)", "type-mismatch"),
        (
            "reef.note",
            "reef.add %n, %n : index\n  reef.note",
            "constraint",
        ),
        ("note deep", "note 7", "format"),
    ] {
        let text = TEXT.replace(right, wrong);
        let faults = verify(text.as_bytes(), &dialects, &Options::default());
        let codes: Vec<_> = faults.iter().map(|fault| fault.code.name()).collect();
        assert_eq!(codes, [code], "{wrong}");
    }
}
