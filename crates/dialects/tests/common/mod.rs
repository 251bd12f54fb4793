//! Small dialects, on top of the stand-in for MLIR's `OpBase.td`.

// Each test program uses some of it.
#![allow(dead_code)]

use std::fs;
use std::path::{Path, PathBuf};

use mlir_dialects::Dialects;
use tree_sitter_mlir::{Document, TypedNode};

pub const INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/pond/include");

pub const PRELUDE: &str = r#"
    include "mlir/IR/OpBase.td"
    def T : Dialect { let name = "t"; }
    defvar One = AnyType;
    defvar Maybe = Optional<AnyType>;
    defvar Many = Variadic<AnyType>;
"#;

pub fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

/// The dialect `t`, with these records.
pub fn dialect(records: &str) -> Dialects {
    let folder = tempfile::tempdir().unwrap();
    let mut dialects = Dialects::new([INCLUDE]);
    let path = write(folder.path(), "T.td", &format!("{PRELUDE}{records}"));
    dialects.load(path).unwrap();
    dialects
}

/// The operation `t.op`, with these arguments and this format.
pub fn operation(arguments: &str, format: &str) -> Dialects {
    let dialects = dialect(&format!(
        r#"def : Op<T, "op"> {{
             let arguments = (ins {arguments});
             let assemblyFormat = [{{ {format} }}];
           }}"#
    ));
    assert_eq!(dialects.warnings().next(), None);
    dialects
}

/// The role of each operand of the `t.op` in `source`, or `?`.
pub fn roles(dialects: &Dialects, source: &str) -> String {
    let document = Document::parse(source).unwrap();
    let mut operations = document.operations();
    let operation = operations.find(|it| it.name() == "t.op").unwrap();
    assert!(!operation.raw().has_error(), "{source}");
    let matched = dialects.matched(operation).unwrap();
    let roles = operation.operands().map(|value| matched.role(value));
    let roles: Vec<_> = roles.map(|role| role.unwrap_or("?")).collect();
    roles.join(" ")
}

pub fn faults(dialects: &Dialects, source: &str) -> Vec<String> {
    let diagnostics = dialects.diagnostics(&Document::parse(source).unwrap());
    diagnostics.into_iter().map(|found| found.message).collect()
}

/// Each row is an operation without faults, and its roles.
#[track_caller]
pub fn accepts(dialects: &Dialects, rows: &[(&str, &str)]) {
    for (source, expected) in rows {
        assert_eq!(faults(dialects, source), [""; 0], "{source}");
        assert_eq!(roles(dialects, source), *expected, "{source}");
    }
}

/// Each row is an operation, and its one fault.
#[track_caller]
pub fn rejects(dialects: &Dialects, rows: &[(&str, &str)]) {
    for (source, expected) in rows {
        assert_eq!(faults(dialects, source), [*expected], "{source}");
    }
}
