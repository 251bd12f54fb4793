//! `mlir-syntax rename`

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;
use tree_sitter_mlir::{Document, Name, RenameError};

use crate::report::{self, Source};
use crate::{Outcome, input, terminal};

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
}

/// `@f`, `@"f"` and the string in `sym_name = "f"` are one name.
fn is_spelled(name: Name<'_>, wanted: &str) -> bool {
    let sigil = name.kind().sigil();
    let text = name.text();
    let bare = text.strip_prefix(sigil).unwrap_or(&text);
    wanted
        .strip_prefix(sigil)
        .is_some_and(|wanted| wanted.trim_matches('"') == bare.trim_matches('"'))
}

fn choose<'a>(document: &'a Document, arguments: &Arguments) -> Result<Name<'a>> {
    let Arguments {
        file,
        old,
        line,
        column,
        ..
    } = arguments;
    ensure!(
        old.starts_with(['%', '^', '@', '!', '#']),
        "write the present name with its sigil, as in `%{old}` or `@{old}`"
    );
    let mut source = Source::new(file, document.source());
    let mut candidates = Vec::new();
    for name in document.names().filter(|name| is_spelled(*name, old)) {
        let (at_line, at_column) = source.position(name.range().start);
        let columns = at_column..at_column + name.text().chars().count();
        if line.is_none_or(|line| line == at_line)
            && column.is_none_or(|column| columns.contains(&column))
        {
            candidates.push(name.definition().unwrap_or(name));
        }
    }
    if candidates.iter().any(|name| name.is_definition()) {
        candidates.retain(|name| name.is_definition());
    } else {
        candidates.truncate(1);
    }
    candidates.sort_by_key(|name| name.range().start);
    candidates.dedup();

    match candidates[..] {
        [only] => Ok(only),
        [] if line.is_some() => bail!("there is no `{old}` at that place"),
        [] => bail!("there is no `{old}` in {}", file.display()),
        _ => {
            let places = candidates.iter().take(MAX_LISTED).map(|name| {
                let (line, column) = source.position(name.range().start);
                format!("{line}:{column}")
            });
            let more = (candidates.len() > MAX_LISTED).then(|| "…".to_owned());
            bail!(
                "{} things are named `{old}`, defined at {}; choose one with --line, and --column if need be",
                candidates.len(),
                places.chain(more).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

/// A reader sees the old contents or the new, never a part. A link to the file stays a link.
fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(contents)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only some users may give a file away. For the others it becomes their own.
        let _ = fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

fn print(contents: &[u8]) -> io::Result<()> {
    let mut out = terminal::stdout();
    if io::stdout().is_terminal() {
        out.write_all(terminal::printable(&String::from_utf8_lossy(contents)).as_bytes())?;
    } else {
        out.write_all(contents)?;
    }
    out.flush()
}

fn refuse(
    name: Name<'_>,
    document: &Document,
    arguments: &Arguments,
    error: &RenameError,
) -> Outcome {
    let mut source = Source::new(&arguments.file, document.source());
    let message = format!("cannot rename `{}`: {error}", arguments.old);
    let notes = match error {
        RenameError::Collision { other } => vec![source.remark(other.clone(), "this is the other")],
        RenameError::SyntaxError => {
            let first = document.diagnostics().into_iter().take(1);
            first
                .map(|fault| source.remark(fault.range, &fault.message))
                .collect()
        }
        _ => Vec::new(),
    };
    terminal::tell(&report::render(
        Level::ERROR,
        &source.remark(name.range(), &message),
        &notes,
    ));
    match error {
        RenameError::SyntaxError | RenameError::Undefined => Outcome::Faults,
        _ => Outcome::CouldNotRun,
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let path = &arguments.file;
    ensure!(
        !(arguments.in_place && input::is_stdin(path)),
        "--in-place needs a file, not standard input"
    );
    let mut document = input::document(path)?;
    let name = choose(&document, arguments)?;
    let edits = match name.rename(&arguments.new) {
        Ok(edits) => edits,
        Err(error) => return Ok(refuse(name, &document, arguments, &error)),
    };
    document.edit(&edits)?;
    if !arguments.in_place {
        print(document.source())?;
    } else if !edits.is_empty() {
        replace_file(path, document.source())
            .with_context(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(Outcome::Clean)
}
