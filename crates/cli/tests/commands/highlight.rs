//! `mlir-syntax highlight` and `mlir-syntax parse`

use std::io::Read;
use std::process::{Command, Stdio};

use crate::{Folder, Run};

const SOURCE: &str = "%c = arith.addi %a, %b : i32 // é\r\n";

#[test]
fn colour_is_added_only_where_it_is_wanted() {
    assert_eq!(Run::with_input(&["highlight", "-"], SOURCE).stdout, SOURCE);
    let coloured = Run::with_input(&["highlight", "--color=always", "-"], SOURCE).stdout;
    assert!(coloured.contains("\x1b[36mi32\x1b[0m"), "{coloured:?}");
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), SOURCE);

    let mut forced = Folder::with(&[]).command(&["highlight", "-"]);
    forced
        .current_dir(".")
        .env("CLICOLOR_FORCE", "1")
        .write_stdin(SOURCE);
    assert_eq!(Run::of(&mut forced).stdout, coloured);
    assert_eq!(Run::of(forced.env("NO_COLOR", "1")).stdout, SOURCE);
}

#[test]
fn source_stays_text() {
    let folder = Folder::with(&[("<i>.mlir", b"t.a \"</code><script>&\" // \x1b[2J")]);
    let page = folder.run(&["highlight", "--html", "<i>.mlir"]).stdout;
    assert!(
        page.contains("<span class=\"string\">\"&lt;/code&gt;&lt;script&gt;&amp;\"</span>"),
        "{page}"
    );
    assert!(page.contains("<title>&lt;i&gt;.mlir</title>"));
    for colour in ["--color=always", "--color=never"] {
        assert!(
            folder
                .run(&["highlight", colour, "<i>.mlir"])
                .stdout
                .contains("// ␛[2J")
        );
    }
}

#[test]
fn a_td_file_is_tablegen() {
    let folder = Folder::with(&[("a.td", b"def A;")]);
    assert!(
        folder
            .run(&["highlight", "--html", "a.td"])
            .stdout
            .contains("<span class=\"keyword\">def</span>")
    );
    assert!(
        folder
            .run(&["parse", "a.td"])
            .stdout
            .contains("(def_definition")
    );
    folder
        .run(&["ops", "a.td"])
        .assert_fails(2, "a.td is TableGen");
}

#[test]
fn parse_prints_the_tree_with_fields() {
    let run = Run::with_input(&["parse", "-"], "arith.negf %a : f32");
    let wanted = "\
(source_file [0, 0] - [0, 19]
  (arith_unary [0, 0] - [0, 19]
    name: (op_name [0, 0] - [0, 10])
    operand: (value_use [0, 11] - [0, 13])
    type: (float_type [0, 16] - [0, 19])))
";
    assert_eq!((run.status, &*run.stdout), (0, wanted));
    let broken = Run::with_input(&["parse", "-"], "module {\n  t.a\n");
    assert_eq!(
        (broken.status, broken.stdout.contains("MISSING")),
        (1, true)
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[(
        "a.mlir",
        format!("%a = t.a\n{}", SOURCE.repeat(10_000)).as_bytes(),
    )]);
    for arguments in [
        &["highlight"][..],
        &["highlight", "--html"],
        &["parse"],
        &["ops", "--json"],
    ] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_mlir-syntax"))
            .args(arguments)
            .arg(folder.path("a.mlir"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), vec![]),
            "{arguments:?}"
        );
    }
}
