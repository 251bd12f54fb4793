//! `mlir-syntax check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tablegen_eval::{Options, check_syntax, evaluate_text};

use crate::input::{self, Language};
use crate::report::{self, counted};
use crate::{Outcome, batch, tablegen, terminal};

/// Only so many are printed for one file; the rest are counted.
const MAX_SHOWN: usize = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// MLIR files, TableGen files (.td), folders of them, or - for MLIR on standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Look for included TableGen files in this folder. Without it, a .td file is checked only for syntax
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define this macro in the .td files that are checked
    #[arg(short = 'D', value_name = "NAME", value_parser = tablegen::macro_name)]
    defines: Vec<String>,
}

#[derive(Default)]
struct Findings {
    count: usize,
    text: String,
}

fn check_mlir(path: &Path) -> Result<Findings> {
    let document = input::document(path)?;
    let diagnostics = document.diagnostics();
    let (shown, rest) = diagnostics.split_at(diagnostics.len().min(MAX_SHOWN));
    let mut text = report::diagnostics(path, document.source(), shown);
    if !rest.is_empty() {
        let path = terminal::printable_path(path);
        text += &format!(
            "{path}: {} not shown\n\n",
            counted(rest.len(), "more fault")
        );
    }
    Ok(Findings {
        count: diagnostics.len(),
        text,
    })
}

fn check_tablegen(path: &Path, arguments: &Arguments) -> Result<Findings> {
    let text = String::from_utf8(input::read(path)?)
        .with_context(|| format!("cannot read {}", terminal::printable_path(path)))?;
    let options = Options::new()
        .include_dirs(&arguments.include_dirs)
        .defines(&arguments.defines);
    let result = match arguments.include_dirs.is_empty() {
        true => check_syntax(path, text, &options),
        false => evaluate_text(path, text, &options).map(drop),
    };
    Ok(match result {
        Ok(()) => Findings::default(),
        Err(error) => Findings {
            count: 1,
            text: tablegen::render_fault(error)?,
        },
    })
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let check = |path: &Path| match Language::of(path) {
        Language::Mlir => check_mlir(path),
        Language::TableGen => check_tablegen(path, arguments),
    };
    let (mut files, mut faults) = (0, 0);
    let languages = [Language::Mlir, Language::TableGen];
    let outcome = batch::run(&arguments.paths, &languages, check, |findings| {
        terminal::tell(&findings.text);
        files += 1;
        faults += findings.count;
        Ok(Outcome::faults_if(findings.count > 0))
    })?;
    // Silence means that there were files, and that all is well with them.
    if faults > 0 || (files == 0 && outcome == Outcome::Clean) {
        terminal::tell(&format!(
            "Checked {}: {}\n",
            counted(files, "file"),
            counted(faults, "fault")
        ));
    }
    Ok(outcome)
}
