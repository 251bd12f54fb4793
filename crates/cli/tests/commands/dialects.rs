//! `--dialect`, and `explain`.

use serde_json::Value;

use crate::{Folder, ROOT, Run};

const POND: &str = include_str!("../../../../examples/pond/Pond.td");
const LOAD: &str = "%v = pond.load %t[%i] else %f if %m : memref<8xf32> -> f32\n";

fn run(files: &[(&str, &str)], arguments: &str) -> Run {
    let files: Vec<_> = files.iter().map(|(a, b)| (*a, b.as_bytes())).collect();
    let include = format!("-I{ROOT}/examples/pond/include");
    let arguments: Vec<_> = arguments.split(' ').chain([&*include]).collect();
    Folder::with(&files).run(&arguments)
}

fn roles(run: &Run) -> String {
    assert_eq!((run.status, &*run.stderr), (0, ""));
    let rows = run.stdout.lines();
    let rows = rows.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let operands = rows.flat_map(|row| row["operands"].as_array().unwrap().clone());
    let roles = operands.map(|operand| operand["role"].as_str().unwrap_or("?").to_owned());
    roles.collect::<Vec<_>>().join(" ")
}

#[test]
fn files_and_folders_of_dialects_give_roles() {
    let source = format!("{LOAD}lake.pour %a into %t[] : memref<f32>\n");
    let lake = POND.replace("pond", "lake");
    let files = [
        ("a.mlir", &*source),
        ("td/Pond.td", POND),
        ("td/deep/Lake.td", &lake),
    ];
    let both = "tank indices fallback mask amount tank";
    for (flags, expected) in [
        ("", "? ? ? ? ? ?"),
        (" --dialect td/Pond.td", "tank indices fallback mask ? ?"),
        (" --dialect td/Pond.td --dialect td/deep/Lake.td", both),
        (" --dialect td", both),
    ] {
        let run = run(&files, &format!("ops --json a.mlir{flags}"));
        assert_eq!(roles(&run), expected, "{flags}");
    }
}

#[test]
fn files_as_windows_saves_them_give_the_same_roles() {
    let saved = |text: &str| format!("\u{FEFF}{}", text.trim_end().replace('\n', "\r\n"));
    let source = saved(&LOAD.replace(" if", " // é\n\tif"));
    let files = [("a.mlir", &*source), ("td/Pond.td", &saved(POND))];
    for place in ["td", "td/Pond.td"] {
        let run = run(&files, &format!("ops --json a.mlir --dialect {place}"));
        assert_eq!(roles(&run), "tank indices fallback mask");
    }
}

#[test]
fn check_finds_a_dialects_faults_only_when_it_is_loaded() {
    let files = [("a.mlir", "pond.puor\n"), ("Pond.td", POND)];
    assert_eq!(run(&files, "check a.mlir").status, 0);
    run(&files, "check a.mlir --dialect Pond.td").assert_fails(1, "did you mean `pond.pour`?");
}

#[test]
fn a_dialect_that_cannot_be_loaded_stops_the_command() {
    let files = [
        ("a.mlir", LOAD),
        ("Bad.td", "def A : Missing;"),
        ("x/y", ""),
    ];
    for (place, cause) in [
        ("Bad.td", "Bad.td:1:9"),
        ("None.td", "cannot read None.td"),
        ("x", "found no dialect"),
    ] {
        let run = run(&files, &format!("ops a.mlir --dialect {place}"));
        run.assert_fails(2, cause);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn explain_lists_a_dialect_and_suggests_a_name() {
    let files = [("Pond.td", POND)];
    assert_eq!(
        run(&files, "explain pond --dialect Pond.td").stdout,
        "  pond.load  Reads one cell of a tank\n  pond.pour  Adds to one cell of a tank\n"
    );
    run(&files, "explain pond.lod --dialect Pond.td").assert_fails(1, "did you mean `pond.load`?");
    run(&files, "explain pond.load").assert_fails(2, "--dialect");
}

#[test]
fn a_definition_cannot_send_escapes_to_the_terminal() {
    let pond = POND
        .replace("the mask", "\x1b[31m")
        .replace("one", "\x1b[2J");
    for name in ["pond", "pond.load"] {
        let arguments = format!("explain {name} --color always --dialect Pond.td");
        let printed = run(&[("Pond.td", &pond)], &arguments).stdout;
        assert!(printed.contains("[2J") && !printed.contains('\x1b'));
    }
}
