//! `mlir-syntax.toml`, and finding out what belongs in it.

use std::fs;
use std::path::{Path, PathBuf};

use mlir_project::{CONFIG_NAME, Config, Discovery, Level, discover};
use mlir_source::Files;
use tree_sitter_mlir::Code;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");

#[test]
fn the_first_format_is_read_whole() {
    let (root, files) = (Path::new(STORED), Files::default());
    let config = Config::read(
        &Config::nearest(&root.join("include/a.mlir"), &files).unwrap(),
        &files,
    )
    .unwrap();
    assert_eq!(
        [&config.dialects, &config.guessed_dialects],
        [&[root.join("include")]; 2]
    );
    assert_eq!(
        (&*config.includes[0], &config.overlays[0]),
        (root, &root.join("overlays"))
    );
    assert_eq!(
        (config.strict, config.indent_width, &*config.defines[0]),
        (true, Some(4), "GPU")
    );
    assert_eq!(
        (config.levels.len(), config.levels[&Code::UnknownOperation]),
        (7, Level::Off)
    );
    let excluded = ["build", "a/build", "a/b.golden.mlir", "test/Inputs"]
        .map(|path| config.excludes(&root.join(path), true));
    assert_eq!(excluded, [true, false, true, true]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, wanted) in [
        (
            "\u{feff}strict = true\r\ndialect = []",
            ":2: unknown key `dialect`",
        ),
        ("\nincludes = [\"gone\"]", ":2: there is no folder `gone`"),
        ("[levels]\nsyntx = \"off\"", ":2: unknown code `syntx`"),
        ("[format]\nindent-width = 0", ":2: the indent width must be"),
        ("dialects = \"a\"", ":1: invalid type"),
    ] {
        let (mut files, path) = (Files::default(), Path::new(STORED).join(CONFIG_NAME));
        files.set_unsaved(&path, text.as_bytes());
        let error = Config::read(&path, &files).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}

fn dialect(name: &str) -> String {
    format!("include \"mlir/IR/OpBase.td\"\ndef D : Dialect {{ let name = \"{name}\"; }}")
}

fn ops(include: &str) -> String {
    format!("include \"{include}\"\ndef A : Op<D, \"a\">;")
}

/// `ROOT` in a text stands for the project's folder.
fn found(files: &[(&str, String)]) -> Discovery {
    let folder = tempfile::tempdir().unwrap();
    let root = Files::identity(folder.path());
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(
            root.join(name),
            text.replace("ROOT", root.to_str().unwrap()),
        )
        .unwrap();
    }
    let found = discover(&root, None, &Files::default());
    fs::write(root.join(CONFIG_NAME), found.to_toml()).unwrap();
    Config::read(&root.join(CONFIG_NAME), &Files::default()).unwrap();
    found
}

fn paths(paths: &[PathBuf]) -> String {
    paths
        .iter()
        .map(|path| path.to_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn roots_come_from_include_lines_and_submodules_are_not_checked() {
    let found = found(&[
        (
            ".gitmodules",
            "[submodule \"x\"]\n\tpath = third_party/hlo".into(),
        ),
        ("compiler/src/me/A/A.td", dialect("a")),
        ("compiler/src/me/A/Ops.td", ops("me/A/A.td")),
        (
            "compiler/src/me/B/B.td",
            dialect("b") + "\ninclude \"gone/X.td\"\n// include \"no.td\"",
        ),
        ("third_party/hlo/hlo/H.td", dialect("h")),
        ("third_party/hlo/hlo/Ops.td", ops("hlo/H.td")),
        (
            "third_party/llvm-project/mlir/include/mlir/IR/OpBase.td",
            String::new(),
        ),
        (
            "third_party/llvm-project/mlir/include/mlir/Dialect/S.td",
            dialect("s"),
        ),
        ("third_party/llvm-project/mlir/test/T.td", dialect("test")),
    ]);
    assert_eq!(found.dialect_names, ["a", "b", "h"]);
    assert_eq!(
        paths(&found.dialects),
        "compiler/src/me third_party/hlo/hlo third_party/llvm-project/mlir/include/mlir"
    );
    assert_eq!(
        paths(&found.includes),
        "compiler/src third_party/hlo third_party/llvm-project/mlir/include"
    );
    assert_eq!(
        paths(&found.excludes),
        "third_party/hlo third_party/llvm-project"
    );
    assert_eq!(found.missing_includes, ["gone/X.td"]);
}

#[test]
fn a_build_names_its_llvm() {
    for (name, text) in [
        (
            "build/CMakeCache.txt",
            "MLIR_DIR:PATH=ROOT/.sdk/lib/cmake/mlir",
        ),
        (
            "build/tablegen_compile_commands.yml",
            "--- !FileInfo:\n  includes: \"ROOT/x;ROOT/.sdk/include\"",
        ),
    ] {
        let found = found(&[
            (name, text.into()),
            (".sdk/include/mlir/IR/OpBase.td", String::new()),
            ("A.td", dialect("a")),
        ]);
        assert_eq!(
            (&*paths(&found.includes), &*paths(&found.dialects)),
            (".sdk/include", "A.td")
        );
        assert!(found.llvm.unwrap().named_by.is_some());
    }
}

#[test]
fn a_dialect_that_is_declared_twice_is_only_guessed() {
    let found = found(&[
        ("ch/1/Toy.td", dialect("toy")),
        ("ch/2/Toy.td", dialect("toy")),
        ("ch/3/A.td", dialect("a")),
    ]);
    assert_eq!(
        (&*paths(&found.dialects), &*paths(&found.guessed_dialects)),
        ("ch/3", "ch")
    );
}
