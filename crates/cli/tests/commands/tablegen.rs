//! `mlir-syntax tablegen`

use serde_json::{Value, json};

use crate::{Folder, Run};

/// The exit status, standard output and standard error of a run in a folder with these files.
fn dump_json(arguments: &[&str], files: &[(&str, &[u8])], stdin: &str) -> (i32, String, String) {
    let folder = Folder::with(files);
    let mut command = folder.command(&["tablegen", "--dump-json"]);
    let run = Run::of(command.args(arguments).write_stdin(stdin));
    (run.status, run.stdout, run.stderr)
}

#[test]
fn prints_records_with_includes_and_macros() {
    let files: [(_, &[u8]); 2] = [
        (
            "main.td",
            b"include \"op.td\"\n#ifdef WIDE\ndef Add : Op<64>;\n#endif\n",
        ),
        ("lib/op.td", b"class Op<int n> { int width = n; }"),
    ];
    let (status, stdout, stderr) = dump_json(&["-Ilib", "-D", "WIDE", "main.td"], &files, "");
    assert_eq!((status, &*stderr), (0, ""));
    assert_eq!(
        serde_json::from_str::<Value>(&stdout).unwrap(),
        json!({
            "!instanceof": {"Op": ["Add"]},
            "!tablegen_json_version": 1,
            "Add": {
                "!anonymous": false, "!fields": [], "!locs": ["main.td:3"], "!name": "Add",
                "!superclasses": ["Op"], "width": 64,
            },
        })
    );
}

#[test]
fn a_fault_has_its_place_and_its_includes_and_no_json() {
    let files: [(_, &[u8]); 1] = [("bad.td", b"\ndef R { int a = !add(1, \"s\"); }")];
    let (status, stdout, stderr) = dump_json(&["-"], &files, "include \"bad.td\"");
    assert_eq!((status, &*stdout), (1, ""));
    for part in [
        "error: `!add` expects",
        "bad.td:2:25",
        "note: included from here",
        "<stdin>:1:9",
    ] {
        assert!(stderr.contains(part), "{part} in {stderr}");
    }
}

#[test]
fn dumps_go_to_standard_error_as_text() {
    let (status, stdout, stderr) =
        dump_json(&["-"], &[], "def R { string s = \"\x1b[2J\"; } dump R;");
    assert_eq!(status, 0);
    assert!(stdout.contains(r#""s":"\u001b[2J""#), "{stdout}");
    assert!(
        stderr.contains("note: R {") && stderr.contains("\n  string s = \"␛[2J\";\n"),
        "{stderr}"
    );
}

#[test]
fn what_stops_the_command_exits_with_2() {
    let files: [(_, &[u8]); 1] = [("latin1.td", b"// caf\xE9")];
    assert_eq!(dump_json(&["latin1.td"], &files, "").0, 0);
    for (arguments, cause) in [
        (&["missing.td"][..], "cannot read missing.td"),
        (&["-DA=1", "-"], "has no value"),
    ] {
        let (status, _, stderr) = dump_json(arguments, &files, "");
        assert_eq!(status, 2);
        assert!(stderr.contains(cause), "{stderr}");
    }
}
