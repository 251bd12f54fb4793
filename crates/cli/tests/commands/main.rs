//! The `mlir-syntax` command, run as a user would.

mod cache;
mod check;
mod chores;
mod dialects;
mod docs;
mod edits;
mod fmt;
mod guesses;
mod help;
mod highlight;
mod input;
mod ops;
mod passes;
mod project;
mod reduce;
mod rename;
mod tablegen;
mod tool;
mod update_checks;

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A temporary working directory.
struct Folder(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = cargo_bin_cmd!("mlir-syntax");
        command.current_dir(&self.0).args(arguments);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.env("MLIR_SYNTAX_CACHE", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn with_input(arguments: &[&str], input: &str) -> Self {
        Self::of(Folder::with(&[]).command(arguments).write_stdin(input))
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, message: &str) {
        assert!(self.stderr.contains(message), "{}", self.stderr);
        assert_eq!(self.status, status);
    }
}
