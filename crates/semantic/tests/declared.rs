//! What follows from a project's own `.td` file and overlay.

use mlir_dialects::Dialects;
use mlir_semantic::{AttrKind, Model, Options, Ty, verify};
use tree_sitter_mlir::{Code, Diagnostic, Document, Severity};

fn dialects() -> Dialects {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reef");
    let mut dialects = Dialects::new([folder]);
    dialects.load(format!("{folder}/Reef.td")).unwrap();
    dialects
        .load_overlay(format!("{folder}/reef.toml"))
        .unwrap();
    dialects
}

fn in_function(body: &str) -> String {
    format!(
        "func.func @f(%i: i32, %f: f32, %box: !reef.box<i8>, %n: !reef.i32) {{\n{body}\nreturn\n}}"
    )
}

fn faults(body: &str) -> Vec<Diagnostic> {
    verify(
        in_function(body).as_bytes(),
        &dialects(),
        &Options::default(),
    )
}

fn first_result(body: &str) -> Option<String> {
    let document = Document::parse(in_function(body)).unwrap();
    let model = Model::of(&document, &dialects());
    let result = model.operations().nth(1)?.results().next()?;
    result.ty().map(Ty::to_string)
}

#[test]
fn types_follow_from_traits_builders_and_parameters() {
    for (body, ty) in [
        ("%r = reef.mix %i, %i : i32", Some("i32")),
        ("%r = reef.test %i : i32", Some("i1")),
        ("%r = reef.open %box : <i8>", Some("i8")),
        ("%r = reef.open %box : !reef.box<i8>", Some("i8")),
        (
            "%r = reef.repeat %k from %f : f32 { reef.give %k : f32 }",
            Some("f32"),
        ),
        // Its class reads `i32` in its own way.
        ("%r = reef.count %n : i32", None),
        ("%r = reef.opaque %i : i32", None),
        // A directive's text is likely the type, unless it is none or the constraint refuses it.
        ("%r = reef.make : i32", Some("i32")),
        ("%r = reef.make i8", Some("i8")),
        ("%r = reef.make : f32", None),
        ("%r = reef.make wide", None),
    ] {
        assert_eq!(first_result(body).as_deref(), ty, "{body}");
        assert_eq!(faults(body), [], "{body}");
    }
}

#[test]
fn constraints_are_evaluated_and_unknown_ones_never_fail() {
    for (body, code, part) in [
        (
            "%r = reef.mix %f, %f : f32",
            Code::Constraint,
            "must be an integer, found `f32`",
        ),
        (
            "%r = reef.open %box : <f32>",
            Code::TypeMismatch,
            "used as `!reef.box<f32>`",
        ),
        (
            "%r = reef.open %box : <i8, i8>",
            Code::Format,
            "expected `>`",
        ),
        ("reef.label", Code::Attribute, "needs the attribute `text`"),
        (
            "reef.label {text = 1}",
            Code::Attribute,
            "must be a string, found the integer 1",
        ),
        (
            "%r = reef.repeat %k from %f : f32 { reef.give %i : i32 }",
            Code::TypeMismatch,
            "`f32` here, found `i32`",
        ),
    ] {
        let found = faults(body);
        assert!(
            found
                .first()
                .is_some_and(|it| it.code == code && it.message.contains(part)),
            "{body}: {found:?}"
        );
    }
    assert_eq!(faults("%r = reef.test %f : f32"), []);
}

#[test]
fn a_misspelt_name_gets_a_fix() {
    for (body, meant) in [
        ("reef.label {txet = \"a\"}", "text"),
        ("reef.lable {text = \"a\"}", "reef.label"),
        ("reef.open %bxo : <i8>", "%box"),
        ("call @ff() : () -> ()", "@f"),
    ] {
        let fix = faults(body).remove(0).fix;
        assert_eq!(
            fix.map(|mut it| it.edits.remove(0).text).as_deref(),
            Some(meant),
            "{body}"
        );
    }
}

#[test]
fn a_guessed_definition_causes_no_error() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reef");
    let mut dialects = Dialects::new([folder]);
    dialects.load_guessed(format!("{folder}/Reef.td")).unwrap();
    let text = in_function("%r = reef.mix %f, %f : f32\nreef.label\nreef.test %i, %i\nreef.lable");
    let faults = verify(text.as_bytes(), &dialects, &Options::default());
    let severities: Vec<_> = faults.iter().map(|it| it.severity).collect();
    assert_eq!(severities, [Severity::Warning; 4]);
}

#[test]
fn a_near_miss_in_a_dialect_that_loads_in_part_is_a_warning() {
    let reef = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reef");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Newer.td");
    std::fs::write(&path, "include \"Reef.td\"\ndef : Missing;").unwrap();
    let mut dialects = Dialects::new([reef]);
    dialects.load(path).unwrap();
    let faults = verify(b"reef.lable\nreef.other", &dialects, &Options::default());
    let found: Vec<_> = faults.iter().map(|it| (it.code, it.severity)).collect();
    assert_eq!(found, [(Code::UnknownOperation, Severity::Warning)]);
}

#[test]
fn with_no_definition_a_trailing_signature_that_fits_gives_likely_types() {
    for (body, ty) in [
        ("%r = sea.turn %i, dims = [1] : (i32) -> f16", Some("f16")),
        ("%r = sea.turn %i : (i32) -> i8 loc(unknown)", Some("i8")),
        ("%r = sea.turn %i, %i : (i32) -> f16", None),
        ("%r = sea.turn %i : (i32) -> f16, i8", None),
    ] {
        assert_eq!(first_result(body).as_deref(), ty, "{body}");
    }
}

#[test]
fn slips_in_types_and_literals_that_only_a_format_shows() {
    for (body, part) in [
        (
            "%r = llvm.mlir.undef : !reef.grid<{rows = 1, colums = 2}>",
            "did you mean `columns`",
        ),
        ("%r = stablehlo.negate %i : f32", "used as `f32`"),
        (
            "%r = llvm.mlir.undef : !reef.boxx<i8>",
            "did you mean `!reef.box`",
        ),
        (
            "call @f(%i, %f) : (i32 f32) -> ()",
            "expected `,`, found `f32`",
        ),
        ("%c = llvm.mlir.constant(300 : i8) : i8", "out of range"),
        ("memref.load %i[%i %i] : memref<2x2xf32>", "found `%i`"),
    ] {
        let found = faults(body);
        assert!(
            found.iter().any(|it| it.message.contains(part)),
            "{body}: {found:?}"
        );
    }
}

#[test]
fn a_dump_may_call_what_it_does_not_define() {
    let mut options = Options::default();
    options.is_excerpt = true;
    assert_eq!(
        verify(
            in_function("call @g() : () -> ()").as_bytes(),
            &dialects(),
            &options
        ),
        []
    );
}

#[test]
fn a_walk_gives_each_attribute_before_its_children() {
    let document =
        Document::parse("#two = [2]\n\"t.a\"() {all = [1, {inner = #two}, 3]} : () -> ()").unwrap();
    let model = Model::of(&document, &Dialects::default());
    let all = model
        .operations()
        .next()
        .unwrap()
        .attribute("all")
        .unwrap()
        .value();
    let numbers = all.walk().filter_map(|it| match it.kind() {
        AttrKind::Integer(value) => *value,
        _ => None,
    });
    assert_eq!(numbers.collect::<Vec<_>>(), [1, 2, 3]);
}
