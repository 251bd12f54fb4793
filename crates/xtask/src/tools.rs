//! Finding and running other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const TREE_SITTER_VERSION: &str = "0.27.1";

/// The folders that hold a `grammar.js`.
pub const GRAMMARS: [&str; 2] = [".", "tablegen"];

pub fn root() -> &'static Path {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.ancestors().nth(2).unwrap_or(manifest)
}

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

fn is_pinned_version(program: &Path) -> bool {
    Command::new(program)
        .arg("--version")
        .output()
        .is_ok_and(|output| {
            String::from_utf8_lossy(&output.stdout)
                .split_whitespace()
                .nth(1)
                == Some(TREE_SITTER_VERSION)
        })
}

/// The pinned CLI: the one on `PATH` if that is it, or else our own under `target/tools`.
pub fn tree_sitter() -> Result<PathBuf> {
    let name = format!("tree-sitter{}", env::consts::EXE_SUFFIX);
    let tools = root().join("target/tools");
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain([tools.join("bin")]);
    if let Some(found) = folders
        .map(|folder| folder.join(&name))
        .find(|cli| is_pinned_version(cli))
    {
        return Ok(found);
    }
    eprintln!(
        "Installing tree-sitter-cli {TREE_SITTER_VERSION} into {}; this takes some minutes.",
        tools.display()
    );
    run(cargo()
        .args([
            "install",
            "tree-sitter-cli",
            "--locked",
            "--force",
            "--version",
            TREE_SITTER_VERSION,
            "--root",
        ])
        .arg(&tools))?;
    Ok(tools.join("bin").join(name))
}
