//! `mlir-syntax init`

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use mlir_project::{CONFIG_NAME, Discovery, discover, installed_llvm};
use mlir_source::{Cache, Files, replace_file};
use tree_sitter_mlir::counted;

use crate::{Outcome, report, terminal};

/// How many names a line lists.
const MAX_LISTED: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Replace an mlir-syntax.toml that is there
    #[arg(long)]
    force: bool,
}

pub fn listed(names: impl IntoIterator<Item: ToString>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    if names.len() > MAX_LISTED + 1 {
        let rest = names.split_off(MAX_LISTED);
        return format!("{} and {} more", names.join(", "), rest.len());
    }
    names.join(", ")
}

fn account(found: &Discovery) -> Result<String> {
    let paths = |paths: &[PathBuf]| listed(paths.iter().map(|path| path.display()));
    let mut text = format!(
        "Found {} and {}\n",
        counted(found.mlir_file_count, ".mlir file"),
        counted(found.tablegen_file_count, ".td file")
    );
    match found.dialect_names.len() {
        0 => writeln!(text, "Missing: no .td file here declares a dialect")?,
        count => writeln!(
            text,
            "Found {}: {}",
            counted(count, "dialect"),
            listed(&found.dialect_names)
        )?,
    }
    if !found.ambiguous_names.is_empty() {
        writeln!(
            text,
            "Only guessed, since two files declare each: {}",
            listed(&found.ambiguous_names)
        )?;
    }
    if !found.includes.is_empty() {
        writeln!(
            text,
            "Found {}: {}",
            counted(found.includes.len(), "include folder"),
            paths(&found.includes)
        )?;
    }
    match found
        .llvm
        .as_ref()
        .map(|llvm| (llvm.includes[0].display(), &llvm.named_by))
    {
        Some((folder, Some(source))) => writeln!(
            text,
            "Found the project's LLVM in {folder}, through {source}"
        )?,
        Some((folder, None)) => writeln!(
            text,
            "Found an installed LLVM in {folder}. The project's may be newer, so its dialects are only guessed"
        )?,
        None if found
            .missing_includes
            .iter()
            .any(|name| name.starts_with("mlir/")) =>
        {
            writeln!(
                text,
                "Missing: MLIR's own .td files. Install them or set MLIR_DIR, then run `mlir-syntax init --force`"
            )?
        }
        None => {}
    }
    if !found.missing_includes.is_empty() {
        let count = counted(found.missing_includes.len(), "included file");
        writeln!(text, "Missing {count}: {}", listed(&found.missing_includes))?;
    }
    if !found.outdated.is_empty() {
        let count = counted(found.outdated.len(), "guessed definition");
        writeln!(
            text,
            "The tests contradict {count}: {}",
            listed(&found.outdated)
        )?;
    }
    for tool in found.built_tools() {
        writeln!(
            text,
            "Found a compiler. To hear its faults too: mlir-syntax check --tool {}",
            tool.display()
        )?;
    }
    if !found.excludes.is_empty() {
        writeln!(text, "Left out of checks: {}", paths(&found.excludes))?;
    }
    Ok(text)
}

pub fn run(Arguments { folder, force }: &Arguments) -> Result<Outcome> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let path = folder.join(CONFIG_NAME);
    let exists = path.symlink_metadata().is_ok();
    ensure!(
        *force || !exists,
        "{} is there already; --force replaces it",
        path.display()
    );
    let files = Files::default().with_cache(Cache::of_user());
    let mut found = discover(folder, installed_llvm(), &files);
    for cause in found.learn_from_tests(&files) {
        terminal::tell(&report::unchecked(&cause));
    }
    let text = found.to_toml();
    let written = match exists {
        true => fs::read(&path).and_then(|old| replace_file(&path, &old, text.as_bytes())),
        false => fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())),
    };
    written.with_context(|| format!("cannot write {}", path.display()))?;
    let mut out = terminal::stdout();
    let account = format!(
        "{}Wrote {}. Next: mlir-syntax check {}\n",
        account(&found)?,
        path.display(),
        folder.display()
    );
    out.write_all(terminal::printable(&account).as_bytes())?;
    out.flush()?;
    Ok(Outcome::Clean)
}
