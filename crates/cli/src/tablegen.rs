//! `mlir-syntax tablegen`

use std::io;
use std::path::PathBuf;

use annotate_snippets::Level;
use anyhow::{Context, Result};
use tablegen_eval::{Diagnostic, Error, Location, Options, evaluate_file, evaluate_text};

use crate::report::{self, Remark, Source};
use crate::{Outcome, input, settings, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print every record as JSON, in the format of llvm-tblgen
    #[arg(long, required = true)]
    dump_json: bool,
    /// Look for included files in this folder, after the working directory
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define this macro for #ifdef and #ifndef
    #[arg(short = 'D', value_name = "NAME", value_parser = macro_name)]
    defines: Vec<String>,
    /// Give up after so many steps of evaluation, instead of 50 million
    #[arg(long, value_name = "STEPS")]
    work_limit: Option<u64>,
    /// A TableGen file, or - for standard input
    file: PathBuf,
}

pub fn macro_name(name: &str) -> Result<String, &'static str> {
    let is_word = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_word && name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Ok(name.to_owned());
    }
    Err("a macro is a name of letters, digits and `_`, and has no value")
}

pub fn remark(location: &Location, message: &str) -> Remark {
    Source::new(location.path(), location.source().as_bytes()).remark(location.span(), message)
}

/// A message of several lines, such as a dumped record, goes on below the quoted source.
fn render(level: Level<'_>, diagnostic: &Diagnostic) -> String {
    let (title, rest) = diagnostic
        .message
        .split_once('\n')
        .unwrap_or((&diagnostic.message, ""));
    let notes = diagnostic.notes.iter();
    let notes: Vec<_> = notes
        .map(|note| remark(&note.location, &note.message))
        .collect();
    let mut text = report::render(level, &remark(&diagnostic.location, title), &notes);
    if !rest.is_empty() {
        text += &format!("{}\n\n", terminal::printable(rest.trim_end()));
    }
    text
}

fn render_dumps(dumps: &[Diagnostic]) -> String {
    dumps.iter().map(|dump| render(Level::NOTE, dump)).collect()
}

/// What there is to say about a fault in the input. Any other error is passed on.
pub fn render_fault(error: Error) -> Result<String> {
    match error {
        Error::Invalid { diagnostic, dumps } => {
            Ok(render_dumps(&dumps) + &render(Level::ERROR, &diagnostic))
        }
        error => Err(error.into()),
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let config = settings::nearest(&arguments.file)?;
    let options = Options::new()
        .include_dirs(arguments.include_dirs.iter().chain(&config.includes))
        .defines(arguments.defines.iter().chain(&config.defines));
    let options = arguments
        .work_limit
        .into_iter()
        .fold(options, Options::work_limit);
    let result = if input::is_stdin(&arguments.file) {
        let text = io::read_to_string(io::stdin()).context("cannot read standard input")?;
        evaluate_text("<stdin>", text, &options)
    } else {
        evaluate_file(&arguments.file, &options)
    };
    let records = match result {
        Ok(records) => records,
        Err(error) => {
            let is_limit =
                matches!(&error, Error::Invalid { diagnostic, .. } if diagnostic.is_limit);
            terminal::tell(&render_fault(error)?);
            return Ok(if is_limit {
                Outcome::CouldNotRun
            } else {
                Outcome::Faults
            });
        }
    };
    terminal::tell(&render_dumps(records.dumps()));
    records.write_json(terminal::stdout())?;
    Ok(Outcome::Clean)
}
