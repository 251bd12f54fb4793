//! `mlir-syntax rename`

use std::fs;

use crate::{Folder, Run};

const TWO: &str = "t.a { %x = t.a } { %x = t.a }\nt.a {\n  %x = t.a\n  t.b %x\n}\n";

#[test]
fn every_other_byte_stays() {
    let before = b"\xEF\xBB\xBF%a = t.a // caf\xE9 %a \x1b\r\n\tt.b %a";
    let after = b"\xEF\xBB\xBF%new = t.a // caf\xE9 %a \x1b\r\n\tt.b %new";
    let folder = Folder::with(&[("a.mlir", before)]);
    let printed = folder
        .command(&["rename", "a.mlir", "%a", "new"])
        .output()
        .unwrap();
    assert_eq!(printed.stdout, after);
    assert_eq!(fs::read(folder.path("a.mlir")).unwrap(), before);

    let run = folder.run(&["rename", "--in-place", "a.mlir", "%a", "%new"]);
    assert_eq!((run.status, &*run.stdout), (0, ""));
    assert_eq!(fs::read(folder.path("a.mlir")).unwrap(), after);
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 1);
}

#[test]
fn an_ambiguous_name_needs_a_place() {
    let rename =
        |place: &[&str]| Run::with_input(&[&["rename", "-", "%x", "%y"], place].concat(), TWO);
    rename(&[]).assert_fails(2, "3 things are named `%x`, defined at 1:7, 1:20, 3:3");
    rename(&["--line=2"]).assert_fails(2, "there is no `%x` at that place");
    assert!(
        rename(&["--line=4"])
            .stdout
            .ends_with("%y = t.a\n  t.b %y\n}\n")
    );
    assert!(
        rename(&["--line=1", "--column=21"])
            .stdout
            .starts_with("t.a { %x = t.a } { %y = t.a }")
    );
}

#[test]
fn a_symbol_is_found_however_it_is_quoted() {
    let run = Run::with_input(&["rename", "-", "@f", "@g"], "t.a {sym_name = \"f\"}");
    assert_eq!(run.stdout, "t.a {sym_name = \"g\"}");
}

#[test]
fn a_refusal_leaves_the_file_alone() {
    for (source, old, new, status, message) in [
        (
            "%a = t.a\n%b = t.a",
            "%a",
            "%b",
            2,
            "this is the other\n --> a.mlir:2:1",
        ),
        (
            "%a = t.a",
            "%a",
            "0a",
            2,
            "`0a` is not a valid name for a value",
        ),
        ("%a = t.a", "a", "b", 2, "with its sigil"),
        ("%a = t.a", "%c", "b", 2, "there is no `%c` in a.mlir"),
        ("t.a %a", "%a", "b", 1, "not defined here"),
        ("%a = t.a\nt.b (%a", "%a", "b", 1, "expected `)`"),
    ] {
        let folder = Folder::with(&[("a.mlir", source.as_bytes())]);
        folder
            .run(&["rename", "--in-place", "a.mlir", old, new])
            .assert_fails(status, message);
        assert_eq!(fs::read_to_string(folder.path("a.mlir")).unwrap(), source);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real.mlir", b"%a = t.a")]);
    let real = folder.path("real.mlir");
    symlink(&real, folder.path("link.mlir")).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
    folder
        .run(&["rename", "--in-place", "link.mlir", "%a", "b"])
        .assert_fails(2, "read-only");

    fs::set_permissions(&real, PermissionsExt::from_mode(0o664)).unwrap();
    assert_eq!(
        folder
            .run(&["rename", "--in-place", "link.mlir", "%a", "b"])
            .status,
        0
    );
    assert!(folder.path("link.mlir").is_symlink());
    assert_eq!(fs::read(&real).unwrap(), b"%b = t.a");
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o664
    );
}

#[test]
fn each_symbol_table_has_symbols_of_its_own() {
    let source = "llvm.func @g()\ngpu.module @k {\nllvm.func @g()\n}\n";
    let run = Run::with_input(&["rename", "-", "@g", "@h", "--line=3"], source);
    assert_eq!(
        run.stdout,
        "llvm.func @g()\ngpu.module @k {\nllvm.func @h()\n}\n"
    );
}

#[test]
fn a_spelling_that_is_left_behind_gets_a_warning() {
    let source = "module {\nfunc.func private @f()\n}\nmodule {\nt.find %all named @f\n}\n";
    let run = Run::with_input(&["rename", "-", "@f", "@g"], source);
    assert_eq!(run.stdout, source.replacen("@f", "@g", 1));
    assert!(
        run.stderr.contains("it is not known what this refers to"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_syntax_error_in_another_section_is_no_obstacle() {
    let run = Run::with_input(&["rename", "-", "%a", "%b"], "t.a (\n// -----\n%a = t.a\n");
    assert_eq!(run.stdout, "t.a (\n// -----\n%b = t.a\n");
}
