//! What every command does with its input.

use std::fs::File;

use crate::Folder;

#[test]
fn input_that_cannot_be_read_is_explained() {
    let folder = Folder::with(&[
        ("byte.mlir", b"ML\xEFR\x0D"),
        ("wide.mlir", b"\xFF\xFEt\0"),
        (
            "deep.mlir",
            format!("#a = 1\n#b = {}", "[".repeat(100_000)).as_bytes(),
        ),
    ]);
    File::create(folder.path("vast.mlir"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    for command in ["highlight", "parse", "check", "ops"] {
        for (file, cause) in [
            ("absent.mlir", "cannot read absent.mlir"),
            ("byte.mlir", "MLIR bytecode"),
            ("wide.mlir", "UTF-16"),
            (
                "deep.mlir",
                "line 2 nests brackets deeper than the limit of 10000",
            ),
            ("vast.mlir", "limit of 1 GiB"),
        ] {
            folder.run(&[command, file]).assert_fails(2, cause);
        }
    }
}

#[test]
fn a_folder_gives_its_files_in_order_and_survives_a_bad_one() {
    let names: Vec<_> = (0..300)
        .map(|number| format!("d{}/{number:03}.mlir", number / 100))
        .collect();
    let mut files: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &b"t.a"[..])).collect();
    files.extend([
        ("d0/050b.mlir", &b"ML\xEFR"[..]),
        ("notes.txt", b"t.a"),
        (".hidden/a.mlir", b"t.a"),
    ]);
    let run = Folder::with(&files).run(&["ops", "--json", "."]);
    run.assert_fails(2, "050b.mlir: it is MLIR bytecode");
    let listed = run
        .stdout
        .lines()
        .map(|line| line.split('"').nth(3).unwrap().trim_start_matches("./"));
    assert_eq!(listed.collect::<Vec<_>>(), names);
}

#[cfg(unix)]
#[test]
fn links_cause_no_cycle_and_a_dead_one_is_reported() {
    let folder = Folder::with(&[("a.mlir", b"t.a")]);
    for (target, link) in [(".", "again"), ("a.mlir", "b.mlir"), ("gone", "c.mlir")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let run = folder.run(&["ops", "."]);
    run.assert_fails(2, "cannot read ./c.mlir");
    assert!(run.stdout.ends_with("2  total\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_tree_that_would_not_fit_in_memory_is_refused() {
    let folder = Folder::with(&[("big.mlir", "()\n".repeat(3_000_000).as_bytes())]);
    for command in ["check", "fmt"] {
        let mut capped = assert_cmd::Command::new("sh");
        capped.args(["-c", "ulimit -v 1000000; exec \"$@\"", "sh"]);
        capped.args([env!("CARGO_BIN_EXE_mlir-syntax"), command]);
        capped.arg(folder.path("big.mlir"));
        crate::Run::of(capped.env("RAYON_NUM_THREADS", "1")).assert_fails(2, "its tree would take");
    }
}
