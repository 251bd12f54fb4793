//! `mlir-syntax check`

use crate::{Folder, Run};

#[test]
fn a_valid_file_is_silent() {
    let run = Run::with_input(
        &["check", "-"],
        include_str!("../../../../examples/kernels.mlir"),
    );
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, "", ""));
}

#[test]
fn a_fault_is_shown_as_a_compiler_would() {
    let run = Folder::with(&[("a.mlir", b"%a = t.a\n%b = arith.addi %a %a : i32\n")])
        .run(&["check", "a.mlir"]);
    let wanted = "\
error[syntax]: expected `,`, found `%a`
 --> a.mlir:2:20
  |
2 | %b = arith.addi %a %a : i32
  |                    ^^

Checked 1 file: 1 fault
No definition for 1 of 1 operation (100%): t
";
    assert_eq!((run.status, &*run.stderr), (1, wanted));
}

#[test]
fn columns_count_characters() {
    let far = format!("t.a \"{}\" %x", "é".repeat(5000));
    for (source, place) in [
        ("\u{feff}t.a \"é\"\t%x\r\n", "-:1:9\n"),
        ("t.a\r\nt.a %x", "-:2:5\n"),
        (&far, "-:1:5008\n"),
    ] {
        Run::with_input(&["check", "-"], source).assert_fails(1, place);
    }
}

#[test]
fn a_note_shows_the_first_definition() {
    Run::with_input(&["check", "-"], "%a = t.a\n%a = t.b")
        .assert_fails(1, "note: it is first defined here\n --> -:1:1");
}

#[test]
fn quoted_source_cannot_drive_the_terminal() {
    let run = Folder::with(&[("\x1b[1m.mlir", b"t.a %x // \x1b]0;title\x07")]).run(&[
        "check",
        "--color=always",
        ".",
    ]);
    run.assert_fails(1, "␛]0;title␇");
    run.assert_fails(1, "␛[1m.mlir");
}

#[test]
fn very_many_faults_are_counted() {
    let run = Run::with_input(&["check", "-"], &"t.a %x\n".repeat(1002));
    run.assert_fails(1, "2 more faults not shown\n\nChecked 1 file: 1002 faults");
}

#[test]
fn an_empty_folder_is_mentioned() {
    Folder::with(&[])
        .run(&["check", "."])
        .assert_fails(0, "Checked 0 files");
}

#[test]
fn tablegen_is_evaluated_only_with_include_folders() {
    let folder = Folder::with(&[
        (
            "part.td",
            b"include \"op.td\"\n#ifdef OFF\nnot valid\n#endif\ndef Add : Op;",
        ),
        ("wrong.td", b"include \"op.td\"\ndef Add : Opp;"),
        ("broken.td", b"def Add : ;"),
        ("lib/op.td", b"class Op;"),
    ]);
    assert_eq!(folder.run(&["check", "part.td", "wrong.td"]).status, 0);
    assert_eq!(folder.run(&["check", "-Ilib", "part.td"]).status, 0);
    folder
        .run(&["check", "-Ilib", "wrong.td"])
        .assert_fails(1, "`Opp`");
    folder
        .run(&["check", "-DOFF", "part.td"])
        .assert_fails(1, "part.td:3:");
    folder.run(&["check", "."]).assert_fails(1, "broken.td:1:");
}
