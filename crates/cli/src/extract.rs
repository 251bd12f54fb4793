//! `mlir-syntax extract`

use std::path::PathBuf;

use annotate_snippets::Level;
use anyhow::{Result, bail};
use mlir_dialects::Dialects;
use mlir_rewrite::{ExtractError, extract};
use mlir_semantic::Model;

use crate::report::{self, Source};
use crate::{Outcome, dialects, input, patch, terminal};

/// How many of the candidates for an ambiguous name a message lists.
const MAX_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// An MLIR file, or - for standard input
    file: PathBuf,
    /// The symbol, such as @main or @kernels::@add
    symbol: String,
    /// Where several sections of the file define it, take the one that holds this line
    #[arg(long)]
    line: Option<usize>,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

fn print(arguments: &Arguments, dialects: &Dialects) -> Result<Outcome> {
    let Arguments { file, symbol, .. } = arguments;
    let text = input::read_mlir_in_sections(file)?;
    let mut source = Source::new(file, &text);
    let last_name = symbol
        .rsplit('@')
        .next()
        .unwrap_or_default()
        .trim_matches('"');
    let (mut found, mut lines) = (None, Vec::new());
    for section in mlir_project::sections(&text) {
        let first = source.position(section.range.start).0;
        let last = source.position(section.range.end.saturating_sub(1)).0;
        if arguments
            .line
            .is_some_and(|line| !(first..=last).contains(&line))
            || memchr::memmem::find(&section.text, last_name.as_bytes()).is_none()
        {
            continue;
        }
        let document = input::parse_section(file, &section)?;
        let result = extract(&Model::of(&document, dialects), symbol);
        match result {
            Ok(extracted) => {
                lines.push(first);
                found = Some((extracted, document, section.range.start));
            }
            Err(ExtractError::Missing) => {}
            Err(ExtractError::Ambiguous(places)) => {
                let lines = places
                    .iter()
                    .map(|at| source.position(section.range.start + at).0);
                bail!(
                    "`{symbol}` is defined on lines {}; name its module too, as in `@outer::{symbol}`",
                    listed(lines)
                );
            }
        }
    }
    if lines.len() > 1 {
        bail!(
            "`{symbol}` is defined in the sections from lines {}; choose one with --line",
            listed(lines)
        );
    }
    let Some((extracted, document, start)) = found else {
        bail!("{} does not define `{symbol}`", file.display());
    };
    patch::print_source(&extracted)?;
    if !document.has_syntax_error() {
        return Ok(Outcome::Clean);
    }
    if let Some(fault) = document.syntax_errors().first() {
        let message = format!("the result may be incomplete: {}", fault.message);
        let remark = source.remark(start + fault.range.start..start + fault.range.end, &message);
        terminal::tell(&report::render(Level::WARNING, &remark, &[]));
    }
    Ok(Outcome::Faults)
}

fn listed(lines: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(
        lines
            .into_iter()
            .take(MAX_LISTED)
            .map(|line| line.to_string()),
    )
    .join(", ")
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    (arguments.dialects).with_near(&arguments.file, |dialects| print(arguments, dialects))
}
