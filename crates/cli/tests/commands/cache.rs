//! Compiled definitions are kept on disk, and that never changes an answer.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use assert_cmd::Command;

use crate::{Folder, Run};

const DIALECT: &str = r#"
def ins; def outs;
class Dialect { string name = ?; }
class Op<Dialect owner, string mnemonic> {
  Dialect opDialect = owner;
  string opName = mnemonic;
  dag arguments = (ins);
  dag results = (outs);
  string assemblyFormat = ?;
}
include "Word.td"
def Bay : Dialect { let name = "bay"; }
def SayOp : Op<Bay, "say"> { let assemblyFormat = !strconcat("`", word, "` attr-dict"); }
"#;
const ARGUMENTS: &str = "check a.mlir --dialect td/Bay.td -I near -I far";
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// Only a file that has settled is kept. All get one time, so a change cannot be told by that.
fn write_settled(folder: &Folder, name: &str, text: &str) {
    let path = folder.path(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)
        .unwrap();
}

fn project() -> Folder {
    let folder = Folder::with(&[("a.mlir", b"bay.say hello\n"), ("near/other", b"")]);
    write_settled(&folder, "td/Bay.td", DIALECT);
    write_settled(&folder, "far/Word.td", "defvar word = \"hello\";");
    folder
}

fn check(folder: &Folder) -> Run {
    let mut command = folder.command(&ARGUMENTS.split(' ').collect::<Vec<_>>());
    Run::of(command.env("MLIR_SYNTAX_CACHE", folder.path("cache")))
}

/// Each entry, with the time at which it was written.
fn entries(folder: &Folder) -> Vec<(PathBuf, SystemTime)> {
    let listed = fs::read_dir(folder.path("cache")).unwrap().flatten();
    let mut entries: Vec<_> =
        (listed.map(|it| (it.path(), it.metadata().unwrap().modified().unwrap()))).collect();
    entries.sort();
    assert!(!entries.is_empty());
    entries
}

#[test]
fn a_second_run_takes_what_the_first_has_kept() {
    let folder = project();
    assert_eq!(check(&folder).status, 0);
    let kept = entries(&folder);
    fs::write(folder.path("a.mlir"), "bay.say howdy\n").unwrap();
    check(&folder).assert_fails(1, "expected `hello`");
    assert_eq!(entries(&folder), kept);
}

#[test]
fn an_include_that_changes_is_read_again() {
    let folder = project();
    assert_eq!(check(&folder).status, 0);
    write_settled(&folder, "far/Word.td", "defvar word = \"howdy\";");
    check(&folder).assert_fails(1, "expected `howdy`");
}

#[test]
fn a_new_include_that_hides_the_old_one_is_found() {
    let folder = project();
    assert_eq!(check(&folder).status, 0);
    write_settled(&folder, "near/Word.td", "defvar word = \"howdy\";");
    check(&folder).assert_fails(1, "expected `howdy`");
    fs::remove_file(folder.path("near/Word.td")).unwrap();
    assert_eq!(check(&folder).status, 0);
}

#[test]
#[cfg(unix)]
fn a_new_build_takes_nothing_from_the_one_that_it_replaces() {
    let folder = project();
    let mut kept = Vec::new();
    for _ in 0..2 {
        // `cp` holds the copy open in its own process, so that no other test's child inherits it.
        let mut copy = Command::new("cp");
        copy.arg(env!("CARGO_BIN_EXE_mlir-syntax"));
        copy.arg(folder.path("program")).assert().success();
        let mut command = Command::new(folder.path("program"));
        command.current_dir(&folder.0).args(ARGUMENTS.split(' '));
        command.env("MLIR_SYNTAX_CACHE", folder.path("cache"));
        command.assert().success();
        kept.push(entries(&folder));
    }
    assert_eq!(kept[0].len(), kept[1].len());
    assert_ne!(kept[0], kept[1]);
}

#[test]
fn a_damaged_entry_is_made_again() {
    let folder = project();
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().for_each(|it| *it ^= u8::from(*it == b'h')),
    ];
    assert_eq!(check(&folder).status, 0);
    for damage in damages {
        for (path, _) in entries(&folder) {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        let run = check(&folder);
        assert_eq!((run.status, &*run.stderr), (0, ""));
    }
}

#[test]
fn runs_at_once_all_give_the_answer() {
    let folder = project();
    fs::write(folder.path("a.mlir"), "bay.say howdy\n").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| check(&folder).assert_fails(1, "expected `hello`"));
        }
    });
    check(&folder).assert_fails(1, "expected `hello`");
}

#[test]
fn a_folder_that_cannot_be_written_costs_only_time() {
    let folder = project();
    // No user can make a folder where a file is, not even root.
    fs::write(folder.path("cache"), "").unwrap();
    let run = check(&folder);
    assert_eq!((run.status, &*run.stderr), (0, ""));
}
