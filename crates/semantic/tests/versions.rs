//! Valid text of other LLVM versions than the definitions', and formats that few dialects use.

use std::fs;
use std::path::Path;

use mlir_dialects::Dialects;
use mlir_semantic::{Model, Options, Ty, verify};
use tree_sitter_mlir::{Document, Severity};

const INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/pond/include");
const PRELUDE: &str = "include \"mlir/IR/OpBase.td\"\n";

fn in_function(body: &str) -> String {
    format!(
        "func.func private @leaf(f32) -> f32
         func.func @f(%m: memref<4xf32>, %i: index, %x: f32, %p: !llvm.ptr, %g: (f32) -> f32,
                      %v: vector<4xf4E2M1FN>, %s: f8E8M0FNU) {{\n{body}\nreturn\n}}"
    )
}

fn messages(text: &str, dialects: &Dialects) -> Vec<String> {
    let faults = verify(text.as_bytes(), dialects, &Options::default());
    faults.into_iter().map(|fault| fault.message).collect()
}

fn write(path: &Path, records: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, records).unwrap();
}

#[test]
fn clauses_of_newer_versions_keep_the_types() {
    let dialects = Dialects::default();
    for (operation, ty) in [
        ("call @leaf(%x) <no_inline> : (f32) -> f32", "f32"),
        ("call @leaf(%x) <{no_inline}> {k} : (f32) -> f32", "f32"),
        (
            "call_indirect %g(%x) arg_attrs = [{t.a}], res_attrs = [{}] : (f32) -> f32",
            "f32",
        ),
        (
            "memref.load %m[%i] alignment(16) nontemporal(true) : memref<4xf32>",
            "f32",
        ),
        (
            "vector.load %m[%i] alignment = 16, nontemporal = true : memref<4xf32>, vector<4xf32>",
            "vector<4xf32>",
        ),
        ("math.fma %x, %x, %x to_nearest_even : f32", "f32"),
        ("llvm.fcmp \"oeq\" %x, %x fastmath<fast> : f32", "i1"),
        ("llvm.load %p <alignment = 4> : !llvm.ptr -> i32", "i32"),
        (
            "bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>",
            "tensor<4xf32>",
        ),
        (
            "arith.scaling_extf %v, %s : vector<4xf4E2M1FN>, f8E8M0FNU to vector<4xf32>",
            "vector<4xf32>",
        ),
    ] {
        let text = in_function(&format!("%r = {operation}"));
        assert_eq!(messages(&text, &dialects), [""; 0], "{operation}");
        let document = Document::parse(text).unwrap();
        let model = Model::of(&document, &dialects);
        let result = model.operations().find_map(|op| op.results().next());
        assert_eq!(result.unwrap().ty().map(Ty::text), Some(ty), "{operation}");
    }
}

#[test]
fn a_clause_of_a_newer_version_hides_no_fault() {
    let text = in_function("%r = memref.load %m[%x] alignment(16) : memref<4xf32>");
    assert_eq!(
        messages(&text, &Dialects::default()),
        ["`%x` has the type `f32`, but is used as `index`"]
    );
}

#[test]
fn a_module_may_have_properties() {
    let text = "module @a <sym_visibility = \"private\"> attributes {t.b} {}";
    assert_eq!(messages(text, &Dialects::default()), [""; 0]);
}

#[test]
fn a_guessed_definition_does_not_narrow_an_overlay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Linalg.td");
    let records = r#"def L : Dialect { let name = "linalg"; }
        def : Op<L, "unpack"> {
          let arguments = (ins AnyType:$source, AnyType:$dest, Variadic<AnyType>:$inner_tiles);
          let results = (outs AnyType:$result);
        }"#;
    write(&path, &format!("{PRELUDE}{records}"));
    let mut dialects = Dialects::new([INCLUDE]);
    dialects.load_guessed(path).unwrap();
    let text = "func.func @f(%a: memref<2x4xf32>, %b: memref<8xf32>) {
        linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : memref<2x4xf32> -> memref<8xf32>
        return
    }";
    assert_eq!(messages(text, &dialects), [""; 0]);
}

#[test]
fn a_guessed_definition_stays_guessed_where_a_certain_file_includes_it() {
    let folder = tempfile::tempdir().unwrap();
    let dialect = |name: &str| {
        format!(
            "def {name} : Dialect {{ let name = \"{name}\"; }}
             def : Op<{name}, \"op\"> {{ let assemblyFormat = \"attr-dict\"; }}\n"
        )
    };
    let (theirs, own) = (folder.path().join("theirs"), folder.path().join("Own.td"));
    write(&theirs.join("T.td"), &format!("{PRELUDE}{}", dialect("t")));
    write(
        &own,
        &format!("include \"theirs/T.td\"\n{}", dialect("own")),
    );
    for certain in [&own, folder.path()] {
        let mut dialects = Dialects::new([INCLUDE]);
        dialects.load(certain).unwrap();
        dialects.load_guessed(&theirs).unwrap();
        let faults = verify(b"t.op = 1\nown.op = 1", &dialects, &Options::default());
        let severities: Vec<_> = faults.iter().map(|it| it.severity).collect();
        assert_eq!(severities, [Severity::Warning, Severity::Error]);
    }
}

#[test]
fn a_format_may_read_the_type_after_an_attributes_body() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("T.td");
    let records = r#"def ins;
        class Dialect { string name = "t"; bit useDefaultAttributePrinterParser = 1; }
        def T : Dialect;
        class AttrOrTypeDef { Dialect dialect = T; string mnemonic = "depth"; }
        class AttrDef : AttrOrTypeDef;
        def Depth : AttrDef {
          dag parameters = (ins "::mlir::Type":$type, "int":$value);
          string assemblyFormat = "`<` $value `>` `:` $type";
        }"#;
    write(&path, records);
    let mut dialects = Dialects::new([INCLUDE]);
    dialects.load(path).unwrap();
    let faults = |body| messages(&format!("#a = #t.depth{body} : i32"), &dialects);
    assert_eq!(faults("<3>"), [""; 0]);
    assert_eq!(faults("<x>").len(), 1);
}
