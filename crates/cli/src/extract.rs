//! `mlir-syntax extract`

use std::path::PathBuf;

use annotate_snippets::Level;
use anyhow::{Result, anyhow, ensure};
use mlir_project::Project;
use mlir_reducer::{Choice, ExtractError, Extraction, Note};
use mlir_source::LineIndex;
use tree_sitter_mlir::counted;

use crate::report::{self, Source};
use crate::{Outcome, dialects, input, limits, patch, terminal};

/// How many of the candidates for an ambiguous name a message lists.
const MAX_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// An MLIR file, or - for standard input
    file: PathBuf,
    /// A symbol such as @main or @kernels::@add, or a value such as %sum. Without one, the whole file
    #[arg(value_name = "@SYMBOL|%VALUE", required_unless_present_any = ["elide", "no_locations", "graph"])]
    name: Option<String>,
    /// Among several of that name, take the one on this line, or in its function or its section
    #[arg(long)]
    line: Option<usize>,
    /// Replace each constant and resource whose text is longer than this with a small one
    #[arg(long, value_name = "BYTES")]
    elide: Option<usize>,
    /// Drop the locations
    #[arg(long)]
    no_locations: bool,
    /// Print the flow of data for Graphviz, instead of MLIR
    #[arg(long)]
    graph: bool,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

fn explain(error: ExtractError, arguments: &Arguments, source: &mut Source<'_>) -> anyhow::Error {
    let name = arguments.name.as_deref().unwrap_or_default();
    let mut lines = |places: &[usize]| {
        let listed = places.iter().take(MAX_LISTED);
        let more = if places.len() > MAX_LISTED {
            " and more"
        } else {
            ""
        };
        Vec::from_iter(listed.map(|&at| source.position(at).0.to_string())).join(", ") + more
    };
    match &error {
        ExtractError::Missing if name.is_empty() => anyhow!("that line is in no section of MLIR"),
        ExtractError::Missing => anyhow!("{} does not define `{name}`", arguments.file.display()),
        ExtractError::SeveralSymbols(places) => anyhow!(
            "`{name}` is defined on lines {}; name its module too, as in `@outer::{name}`",
            lines(places)
        ),
        ExtractError::SeveralSections(places) => anyhow!(
            "`{name}` is defined in the sections from lines {}; choose one with --line",
            lines(places)
        ),
        ExtractError::SeveralValues(places) => {
            anyhow!(
                "`{name}` is defined on lines {}; choose one with --line",
                lines(places)
            )
        }
        ExtractError::UnknownType(_) => anyhow!("{error}; load its dialect with --dialect"),
        ExtractError::NeedsParent(_) | ExtractError::Document(_) => error.into(),
    }
}

fn tell(note: &Note, source: &mut Source<'_>) -> Outcome {
    let warning = match note {
        Note::Broken(fault) => {
            let message = format!("the result may be incomplete: {}", fault.message);
            report::render(
                Level::WARNING,
                &source.remark(fault.range.clone(), &message),
                &[],
            )
        }
        Note::GuessedType(name) => report::warning(&format!(
            "the type of `{name}` is a guess from its spelling; load its dialect with --dialect"
        )),
        Note::NewFault(message) => {
            report::warning(&format!("the result is not valid by itself: {message}"))
        }
        Note::KeptConstants(count) => report::warning(&format!(
            "kept {}, for which no small stand-in is known to be valid",
            counted(*count, "large constant")
        )),
    };
    terminal::tell(&warning);
    Outcome::faults_if(matches!(note, Note::Broken(_) | Note::NewFault(_)))
}

fn print(arguments: &Arguments, project: &Project) -> Result<Outcome> {
    let text = input::read_mlir_in_sections(&arguments.file)?;
    input::admit_sections(&arguments.file, &text, limits::check_memory)?;
    let mut extraction = Extraction {
        choice: match arguments.name.clone() {
            Some(name) if name.starts_with('%') => Choice::Value(name),
            Some(name) => Choice::Symbol(name),
            None => Choice::Everything,
        },
        line: None,
        elide_above: arguments.elide,
        drops_locations: arguments.no_locations,
    };
    if let Some(line) = arguments.line {
        let range = LineIndex::new(&text).range(line.saturating_sub(1));
        ensure!(
            line > 0 && !range.is_empty(),
            "{} has no line {line}",
            arguments.file.display()
        );
        extraction.line = Some(range);
    }
    let mut source = Source::new(&arguments.file, &text);
    let extracted = mlir_reducer::extract(&text, &extraction, project)
        .map_err(|error| explain(error, arguments, &mut source))?;
    if arguments.graph {
        terminal::print(mlir_reducer::graph(&extracted.text, project.dialects())?.as_bytes())?;
    } else {
        patch::print_source(&extracted.text)?;
    }
    let outcomes = extracted.notes.iter().map(|note| tell(note, &mut source));
    Ok(outcomes.max().unwrap_or(Outcome::Clean))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    (arguments.dialects).with_project_near(&arguments.file, |project| print(arguments, project))
}
