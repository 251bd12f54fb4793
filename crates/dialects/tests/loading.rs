//! Files and folders of definitions, and which unknown names count as misspelt.

mod common;

use std::path::Path;

use common::{INCLUDE, PRELUDE, dialect, faults, write};
use mlir_dialects::{Arity, Dialects, Error};
use tempfile::TempDir;

/// The dialect `t` in several files, and the dialect `u` in a broken one.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("t/Base.td", PRELUDE),
        (
            "t/Ops.td",
            "include \"Base.td\"\ndef : Op<T, \"load\">;\ninclude \"t/Piece.td\"",
        ),
        ("t/Piece.td", "def : Op<T, \"store\">;"),
        (
            "t/More.td",
            "include \"t/Base.td\"\ndef : Op<T, \"load\" # \"s\">;",
        ),
        (
            "far/Extension.td",
            "include \"t/Base.td\"\ndef : Op<T, \"stores\">;",
        ),
        (
            "u/Ops.td",
            "include \"mlir/IR/OpBase.td\"\ndef U : Dialect { let name = \"u\"; }\ndef : Op<U, \"good\">;",
        ),
        ("u/Broken.td", "include \"u/Ops.td\"\ndef : Missing;"),
    ] {
        write(folder.path(), name, text);
    }
    folder
}

fn load(include_dirs: &[&Path], path: &Path) -> Dialects {
    let mut dialects = Dialects::new([&[Path::new(INCLUDE)], include_dirs].concat());
    dialects.load(path).unwrap();
    dialects
}

fn names<'a>(dialects: &'a Dialects, dialect: &str) -> Vec<&'a str> {
    dialects.definitions(dialect).map(|it| it.name()).collect()
}

#[test]
fn a_definition_has_all_that_was_declared() {
    let t = dialect(
        "def : Op<T, \"op\"> {\r\n let summary = \"Does\";\r\n\
         let description = [{\r\n    Café\r\n\r\n      more\r\n  }];\r\n\
         let arguments = (ins F32:$a, OptionalAttr<AnyAttr>:$k, Variadic<I1>);\r\n\
         let assemblyFormat = [{\r\n\toperands\r\n\tattr-dict }]; }",
    );
    let op = t.definition("t.op").unwrap();
    assert_eq!([op.summary(), op.description()], ["Does", "Café\n\n  more"]);
    assert_eq!(op.assembly_format(), Some("operands attr-dict"));
    let parts = op.operands().iter().chain(op.attributes());
    let parts: Vec<_> = parts
        .map(|it| (it.name(), it.arity(), it.constraint()))
        .collect();
    assert_eq!(
        parts,
        [
            (Some("a"), Arity::Single, "32-bit float"),
            (None, Arity::Variadic, "1-bit signless integer"),
            (Some("k"), Arity::Optional, "any attribute"),
        ]
    );
}

#[test]
fn a_folder_gives_a_dialect_from_all_its_files_and_evaluates_no_others() {
    let folder = folder();
    let dialects = load(&[], folder.path());
    assert_eq!(
        names(&dialects, "t"),
        ["t.load", "t.loads", "t.store", "t.stores"]
    );
    assert_eq!(dialects.warnings().next(), None);
}

#[test]
fn a_broken_file_in_a_folder_gives_a_warning_and_may_hold_any_name() {
    let folder = folder();
    let dialects = load(&[], folder.path());
    assert_eq!(names(&dialects, "u"), ["u.good"]);
    let warnings: Vec<_> = dialects.warnings().collect();
    assert!(
        matches!(*warnings, [only] if only.contains("Broken.td:2: unknown class `Missing`")),
        "{warnings:?}"
    );
    assert_eq!(faults(&dialects, "u.goo %a"), [""; 0]);
}

#[test]
fn files_that_include_each_other_load() {
    let folder = tempfile::tempdir().unwrap();
    let guarded = |name, rest: &str| format!("#ifndef {name}\n#define {name}\n{rest}\n#endif\n");
    write(
        folder.path(),
        "A.td",
        &guarded("A", &format!("{PRELUDE} include \"B.td\"")),
    );
    write(
        folder.path(),
        "B.td",
        &guarded("B", "include \"A.td\"\ndef : Op<T, \"op\">;"),
    );
    assert_eq!(names(&load(&[], folder.path()), "t"), ["t.op"]);
}

#[test]
fn only_a_near_name_that_nothing_in_reach_defines_is_misspelt() {
    let folder = folder();
    let dialects = load(&[folder.path()], &folder.path().join("t/Ops.td"));
    assert_eq!(names(&dialects, "t"), ["t.load", "t.store"]);
    for name in ["t.loads", "t.stores", "t.only_in_cpp", "s.load"] {
        assert_eq!(faults(&dialects, &format!("{name} %a")), [""; 0], "{name}");
    }
    for (source, name, meant) in [
        ("t.laod %a", "t.laod", "t.load"),
        ("t.LOAD %a", "t.LOAD", "t.load"),
        ("\"t.stor\"() : () -> ()", "t.stor", "t.store"),
    ] {
        let message = format!("unknown operation `{name}`; did you mean `{meant}`?");
        assert_eq!(faults(&dialects, source), [message]);
    }
}

#[test]
fn a_file_that_loads_in_part_excuses_only_its_own_dialect() {
    let folder = folder();
    let mut dialects = load(&[folder.path()], &folder.path().join("t/Ops.td"));
    dialects.load(folder.path().join("u/Broken.td")).unwrap();
    assert_eq!(faults(&dialects, "u.goo %a"), [""; 0]);
    assert_eq!(faults(&dialects, "t.laod %a").len(), 1);
}

#[test]
fn a_guess_that_cannot_be_loaded_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let mut dialects = Dialects::new([INCLUDE]);
    assert!(dialects.load_guessed(folder.path()).is_err());
    let warnings: Vec<_> = dialects.warnings().collect();
    assert!(matches!(warnings[..], [only] if only.contains("is not loaded: found no dialect")));
}

#[test]
fn an_extensible_dialect_may_have_any_name() {
    let e = dialect(
        r#"def E : Dialect { let name = "e"; let isExtensible = 1; } def : Op<E, "load">;"#,
    );
    assert_eq!(faults(&e, "e.loads %a"), [""; 0]);
}

#[test]
fn what_cannot_be_loaded_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let mut dialects = Dialects::new([INCLUDE]);
    assert!(matches!(
        dialects.load(folder.path()),
        Err(Error::NoDialects(_))
    ));
    assert!(matches!(
        dialects.load(folder.path().join("None.td")),
        Err(Error::TableGen(_))
    ));
    dialects
        .load(write(folder.path(), "T.td", PRELUDE))
        .unwrap();
    assert!(
        dialects
            .warnings()
            .next()
            .unwrap()
            .ends_with("T.td defines no operations")
    );
}
