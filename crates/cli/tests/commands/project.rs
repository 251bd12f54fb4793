//! `init`, `mlir-syntax.toml`, and `check` in a project's CI.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, Run};

const POND: &[u8] = include_bytes!("../../../../examples/pond/Pond.td");
const OP_BASE: &[u8] = include_bytes!("../../../../examples/pond/include/mlir/IR/OpBase.td");

fn project(more: &[(&str, &[u8])]) -> Folder {
    let files = [
        ("include/pond/Pond.td", POND),
        ("llvm/mlir/include/mlir/IR/OpBase.td", OP_BASE),
    ];
    let folder = Folder::with(&[&files, more].concat());
    assert_eq!(folder.run(&["init"]).status, 0);
    folder
}

fn rows(run: &Run) -> Vec<Value> {
    run.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn after_init_commands_need_no_flags() {
    let folder = project(&[
        ("test/a.mlir", b"pond.puor\n"),
        ("llvm/mlir/test/b.mlir", b"("),
    ]);
    let run = folder.run(&["check", "."]);
    run.assert_fails(1, "did you mean `pond.pour`?");
    run.assert_fails(1, "Checked 2 files: 1 fault\n");
    assert!(
        folder
            .run(&["explain", "pond"])
            .stdout
            .contains("pond.load")
    );
    assert_eq!(
        folder
            .run(&["tablegen", "--dump-json", "include/pond/Pond.td"])
            .status,
        0
    );
    // The nearest file counts, wherever the command runs.
    let far = folder.path("test/a.mlir");
    Folder::with(&[])
        .run(&["check", far.to_str().unwrap()])
        .assert_fails(1, "did you mean");
    Run::of(
        folder
            .command(&["check", "-"])
            .current_dir(folder.path("test"))
            .write_stdin("pond.puor"),
    )
    .assert_fails(1, "did you mean");
}

#[test]
fn each_file_is_read_under_its_own_settings() {
    // Only the overlay tells the type of `%r`.
    let overlay =
        "[op.\"t.each\"]\nresults = \"out\"\nformat = \"attr-dict\"\ntypes = { out = \"i8\" }\n";
    let text = b"func.func @f() {\n%r = t.each\nreturn\n}\n";
    let settings = b"overlays = [\"t.toml\"]\n[format]\nindent-width = 4\n";
    let folder = Folder::with(&[
        ("a/x.mlir", text),
        ("b/x.mlir", text),
        ("b/t.toml", overlay.as_bytes()),
        ("b/mlir-syntax.toml", settings),
    ]);
    for paths in [&["a", "b"][..], &["b", "a"], &["."]] {
        let run = |arguments: &[&str]| folder.run(&[arguments, paths].concat());
        for arguments in [
            &["find", "t.each", "--type", "i8"][..],
            &["rewrite", "t.each", "t.other", "--type", "i8"],
        ] {
            let Run { stdout, stderr, .. } = run(arguments);
            assert!(stdout.contains("b/x.mlir"), "{stderr}");
            assert!(!stdout.contains("a/x.mlir"), "{stdout}");
        }
        let formatted = run(&["fmt", "--diff"]).stdout;
        assert!(formatted.contains("\n+  return") && formatted.contains("\n+    return"));
    }
    // An overlay that does not load shows which settings the other commands read.
    fs::write(folder.path("b/t.toml"), "[op").unwrap();
    let broken = |arguments: &[&str]| folder.run(arguments).assert_fails(2, "t.toml");
    broken(&["migrate", "t", "u", "a", "b"]);
    broken(&["rename", "b/x.mlir", "%r", "s"]);
    assert_eq!(folder.run(&["rename", "a/x.mlir", "%r", "s"]).status, 0);
}

#[test]
fn init_overwrites_only_when_asked() {
    let folder = Folder::with(&[("mlir-syntax.toml", b"# mine")]);
    folder.run(&["init"]).assert_fails(2, "--force");
    assert_eq!(
        fs::read(folder.path("mlir-syntax.toml")).unwrap(),
        b"# mine"
    );
    assert!(
        folder
            .run(&["init", "--force"])
            .stdout
            .contains("Missing: no .td file")
    );
}

#[test]
fn flags_win_and_levels_apply() {
    let other = String::from_utf8_lossy(POND).replace("\"pour\"", "\"puor\"");
    let folder = project(&[("a.mlir", b"pond.puor\n"), ("b.mlir", b"t.a %x\n")]);
    fs::write(folder.path("Other.td"), other).unwrap();
    assert!(
        !folder
            .run(&["check", "a.mlir", "--dialect", "Other.td"])
            .stderr
            .contains("did you mean")
    );
    let settings = fs::read_to_string(folder.path("mlir-syntax.toml")).unwrap();
    let with_level = |level: &str| {
        fs::write(
            folder.path("mlir-syntax.toml"),
            format!("{settings}undefined-name = \"{level}\""),
        )
        .unwrap();
        folder.run(&["check", "b.mlir"])
    };
    with_level("warning").assert_fails(0, "warning[undefined-name]");
    assert!(
        with_level("off")
            .stderr
            .starts_with("Checked 1 file: 0 faults\n")
    );
    with_level("loud").assert_fails(2, "mlir-syntax.toml:");
}

#[test]
fn a_fragment_is_judged_through_its_includer() {
    let folder = project(&[
        (
            "td/Main.td",
            b"class Base { int width; }\ninclude \"Good.td\"\ninclude \"Bad.td\"\n",
        ),
        ("td/Good.td", b"def A : Base;"),
        (
            "td/Bad.td",
            b"def B : Base { let widht = 1; }\ndef C : Lost;",
        ),
    ]);
    let found = rows(&folder.run(&["check", "--json", "."]));
    let places: Vec<_> = found
        .iter()
        .map(|row| (row["file"].as_str().unwrap(), row["line"].as_u64().unwrap()))
        .collect();
    assert_eq!(places, [("./td/Bad.td", 1), ("./td/Bad.td", 2)]);
    assert!(
        found[0]["message"]
            .as_str()
            .unwrap()
            .ends_with("did you mean `width`?")
    );
    assert_eq!(folder.run(&["check", "td/Good.td"]).status, 0);
    folder
        .run(&["check", "td/Main.td"])
        .assert_fails(1, "in an included file");
}

#[test]
fn programs_get_json_or_annotations() {
    let folder = Folder::with(&[("a,b.MLIR", "// é\nt.a \"é\" %x".as_bytes())]);
    let run = folder.run(&["check", "--json", "."]);
    let row = &rows(&run)[0];
    let wanted = json!({"file": "./a,b.MLIR", "start": 15, "end": 17, "line": 2, "column": 9,
        "code": "undefined-name", "severity": "error", "message": row["message"]});
    assert_eq!((run.status, row), (1, &wanted));
    let annotation = folder.run(&["check", "--format", "github", "."]).stdout;
    assert!(annotation.starts_with("::error file=a%2Cb.MLIR,line=2,col=9,title=undefined-name::"));
    assert!(annotation.contains("`%25x`"));
}

#[test]
fn what_tests_expect_is_counted_and_can_be_shown() {
    let folder = Folder::with(&[
        (
            "a.mlir",
            b"// RUN: x-opt -verify-diagnostics %s\n// expected-error@+1 {{any}}\nt.a %x\n",
        ),
        ("b.mlir", b"// RUN: not x-opt %s\nt.a %y\n"),
    ]);
    folder.run(&["check", "."]).assert_fails(
        0,
        "Checked 2 files: 0 faults, 1 expected fault, 1 file passed over",
    );
    let run = folder.run(&["check", "--show-skipped", "."]);
    for shown in [
        "expected[undefined-name]",
        "b.mlir is passed over: a RUN line expects it to fail",
        "`%y`",
    ] {
        run.assert_fails(0, shown);
    }
}

#[test]
fn each_codes_example_has_that_fault() {
    let folder = project(&[]);
    for line in folder.run(&["explain"]).stdout.lines() {
        let code = line.split_whitespace().next().unwrap();
        // These take more than a file, and have tests of their own.
        if ["tool", "unchecked"].contains(&code) {
            continue;
        }
        let page = folder.run(&["explain", code]).stdout;
        let example = page.split_once("fault:\n\n").unwrap().1;
        let is_tablegen = example
            .lines()
            .any(|line| line.starts_with("    def ") || line.starts_with("    class "));
        let name = if is_tablegen {
            "example.td"
        } else {
            "example.mlir"
        };
        fs::write(folder.path(name), example).unwrap();
        let found = rows(&folder.run(&["check", "--strict", "--json", name]));
        assert!(
            found.iter().any(|row| row["code"] == code),
            "{code}: {found:?}"
        );
    }
}

#[test]
fn limits_give_status_2() {
    let chain = format!("#m = affine_map<(d0) -> (d0{})>", " + d0".repeat(70_000));
    let folder = Folder::with(&[
        ("a.mlir", chain.as_bytes()),
        ("a.td", b"foreach i = 0...999 in def;"),
    ]);
    folder
        .run(&["highlight", "--html", "a.mlir"])
        .assert_fails(2, "deeper than the limit");
    folder
        .run(&["tablegen", "--dump-json", "--work-limit", "99", "a.td"])
        .assert_fails(2, "limit of 99 steps");
}
