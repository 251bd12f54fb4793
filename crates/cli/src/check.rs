//! `mlir-syntax check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mlir_dialects::Dialects;
use tablegen_eval::{Options, check_syntax, evaluate_text};

use crate::input::{self, Language};
use crate::report::{self, counted};
use crate::{Outcome, batch, dialects, tablegen, terminal};

/// Only so many are printed for one file; the rest are counted.
const MAX_SHOWN: usize = 1000;

const INCLUDE_HELP: &str = "Look for included TableGen files in this folder. Without it, a .td file is checked only for syntax";

#[derive(clap::Args)]
#[command(mut_arg("include_dirs", |argument| argument.help(INCLUDE_HELP)))]
pub struct Arguments {
    /// MLIR files, TableGen files (.td), folders of them, or - for MLIR on standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    dialects: dialects::Arguments,
    /// Define this macro in the .td files that are checked
    #[arg(short = 'D', value_name = "NAME", value_parser = tablegen::macro_name)]
    defines: Vec<String>,
}

#[derive(Default)]
struct Findings {
    count: usize,
    text: String,
}

fn check_mlir(path: &Path, dialects: Option<&Dialects>) -> Result<Findings> {
    let document = input::document(path)?;
    let mut diagnostics = document.diagnostics();
    if let Some(dialects) = dialects {
        diagnostics.extend(dialects.diagnostics(&document));
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
        diagnostics.dedup_by_key(|diagnostic| diagnostic.range.start);
    }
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
        .include_dirs(&arguments.dialects.include_dirs)
        .defines(&arguments.defines);
    let result = match arguments.dialects.include_dirs.is_empty() {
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

fn check_all(arguments: &Arguments, dialects: Option<&Dialects>) -> Result<Outcome> {
    let check = |path: &Path| match Language::of(path) {
        Language::Mlir => check_mlir(path, dialects),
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

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let has_dialects = !arguments.dialects.sources.is_empty();
    (arguments.dialects).with(|dialects| check_all(arguments, has_dialects.then_some(dialects)))
}
