//! `mlir-syntax diff`

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use mlir_rewrite::{Listing, structural_diff};

use crate::{Outcome, input, patch, terminal};

#[derive(clap::Args)]
#[command(override_usage = "mlir-syntax diff <OLD> <NEW>")]
pub struct Arguments {
    /// Two MLIR files, of which one may be - for standard input; or the arguments that git gives to a diff driver
    #[arg(required = true, num_args = 1.., value_name = "FILE")]
    files: Vec<PathBuf>,
}

fn is_run_by_git() -> bool {
    env::var_os("GIT_DIFF_PATH_COUNTER").is_some()
}

/// git passes the name of a file as it is, even if it looks like a flag.
pub fn with_files_marked(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(command) = arguments.iter().position(|it| it == "diff") else {
        return arguments;
    };
    let mut first_file = command + 1;
    while let Some(flag) = arguments.get(first_file).and_then(|it| it.to_str()) {
        match flag {
            "--color" => first_file += 2,
            _ if flag.starts_with("--color=") => first_file += 1,
            _ => break,
        }
    }
    if is_run_by_git() && arguments.get(first_file).is_some_and(|it| it != "--") {
        arguments.insert(first_file, "--".into());
    }
    arguments
}

fn list(path: &Path) -> Result<(Vec<u8>, Listing)> {
    let (text, mut listing) = (input::read_mlir_in_sections(path)?, Listing::default());
    for section in mlir_project::sections(&text) {
        listing.add(&input::parse_section(path, &section)?, section.range.start);
    }
    Ok((text, listing))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (paths, names, is_driver) = match &arguments.files[..] {
        [old, new] if input::is_stdin(old) && input::is_stdin(new) => {
            bail!("only one file can be standard input")
        }
        // During a conflict, git has no two versions to give.
        [name] if is_run_by_git() => {
            let line = format!("* Unmerged path {}\n", terminal::printable_path(name));
            terminal::print(line.as_bytes())?;
            return Ok(Outcome::Clean);
        }
        [old, new] => ([old, new], [old, new], false),
        [name, old, _, _, new, _, _] => ([old, new], [name, name], true),
        [name, old, _, _, new, _, _, new_name, _] => ([old, new], [name, new_name], true),
        _ => bail!("diff compares two files"),
    };
    let (old, new) = (list(paths[0])?, list(paths[1])?);
    let names = names.map(|name| terminal::printable_path(name));
    let diff = structural_diff([&names[0], &names[1]], [&old.0, &new.0], [&old.1, &new.1]);
    patch::print(&diff)?;
    // git takes any other status for a crash.
    Ok(Outcome::faults_if(!diff.is_empty() && !is_driver))
}
