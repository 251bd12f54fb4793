//! `mlir-syntax rename`

use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::Level;
use anyhow::{Context, Result, bail, ensure};
use mlir_dialects::Dialects;
use mlir_edit::Refusal;
use tree_sitter_mlir::RenameError;

use crate::report::{self, Source};
use crate::{Outcome, dialects, input, patch, terminal};

/// How many of the candidates for an ambiguous name a message lists.
const MAX_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// An MLIR file, or - for standard input
    file: PathBuf,
    /// The present name with its sigil: %value, ^block, @symbol, !type or #attribute
    old: String,
    /// The new name, with or without the sigil
    new: String,
    /// Where several things have that name, take the one that this line defines or uses
    #[arg(long)]
    line: Option<usize>,
    /// With --line, take the name that covers this column
    #[arg(long, requires = "line")]
    column: Option<usize>,
    /// Replace the file instead of printing the result
    #[arg(long)]
    in_place: bool,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

/// The definition that the arguments pick.
fn choose(
    text: &[u8],
    dialects: &Dialects,
    source: &mut Source<'_>,
    arguments: &Arguments,
) -> Result<Range<usize>> {
    let Arguments {
        old, line, column, ..
    } = arguments;
    let is_meant = |name: Range<usize>| {
        let (at_line, at_column) = source.position(name.start);
        let columns = at_column..at_column + String::from_utf8_lossy(&text[name]).chars().count();
        line.is_none_or(|line| line == at_line)
            && column.is_none_or(|column| columns.contains(&column))
    };
    let candidates = mlir_edit::find_definitions(text, dialects, old, is_meant)?;
    match &candidates[..] {
        [only] => return Ok(only.clone()),
        [] if line.is_some() => bail!("there is no `{old}` at that place"),
        [] => bail!("there is no `{old}` in {}", arguments.file.display()),
        _ => {}
    }
    let places = candidates.iter().take(MAX_LISTED).map(|name| {
        let (line, column) = source.position(name.start);
        format!("{line}:{column}")
    });
    let more = (candidates.len() > MAX_LISTED).then(|| "…".to_owned());
    bail!(
        "{} things are named `{old}`, defined at {}; choose one with --line, and --column if need be",
        candidates.len(),
        places.chain(more).collect::<Vec<_>>().join(", ")
    )
}

fn refuse(name: Range<usize>, source: &mut Source<'_>, old: &str, refusal: Refusal) -> Outcome {
    let Refusal { error, note } = refusal;
    let notes = Vec::from_iter(note.map(|note| source.remark(note.range, &note.message)));
    let remark = source.remark(name, &format!("cannot rename `{old}`: {error}"));
    terminal::tell(&report::render(Level::ERROR, &remark, &notes));
    match error {
        RenameError::SyntaxError | RenameError::Undefined => Outcome::Faults,
        _ => Outcome::CouldNotRun,
    }
}

fn rename(arguments: &Arguments, dialects: &Dialects) -> Result<Outcome> {
    let path = &arguments.file;
    let text = input::read_mlir(path)?;
    let mut source = Source::new(path, &text);
    let name = choose(&text, dialects, &mut source, arguments)?;
    let changes = match mlir_edit::rename(&text, dialects, name.start, &arguments.new)? {
        Ok(changes) => changes,
        Err(refusal) => return Ok(refuse(name, &mut source, &arguments.old, refusal)),
    };
    terminal::tell(&report::warnings(path, &text, &changes.all_warnings()));
    let renamed = changes.applied_to(&text);
    if !arguments.in_place {
        patch::print_source(&renamed)?;
    } else if !changes.edits.is_empty() {
        mlir_source::replace_file(path, &text, &renamed)
            .with_context(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(Outcome::Clean)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { file, old, .. } = arguments;
    ensure!(
        !(arguments.in_place && input::is_stdin(file)),
        "--in-place needs a file, not standard input"
    );
    ensure!(
        old.starts_with(['%', '^', '@', '!', '#']),
        "write the present name with its sigil, as in `%{old}` or `@{old}`"
    );
    (arguments.dialects).with_near(file, |dialects| rename(arguments, dialects))
}
