//! `mlir-syntax rename`

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::Level;
use anyhow::{Context, Result, bail, ensure};
use mlir_dialects::Dialects;
use mlir_rewrite::internal::{edited, rename_symbol_in_checks};
use mlir_semantic::Model;
use tree_sitter_mlir::internal::{NameId, NameTable};
use tree_sitter_mlir::{Document, Edit, NameKind, RenameError};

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

/// A section of the file, with its names.
struct Module {
    start: usize,
    document: Document,
    names: NameTable,
}

fn resolve(document: &Document, dialects: &Dialects) -> NameTable {
    Model::of(document, dialects)
        .into_names()
        .expect("nothing else holds the model")
}

impl Module {
    fn range(&self, name: NameId) -> Range<usize> {
        self.in_file(self.names[name].range())
    }

    fn in_file(&self, range: Range<usize>) -> Range<usize> {
        self.start + range.start..self.start + range.end
    }

    fn text(&self, name: NameId) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.document.source()[self.names[name].range()])
    }

    /// `@f`, `@"f"` and the string in `sym_name = "f"` are one name.
    fn spelled(&self, wanted: &str) -> impl Iterator<Item = NameId> {
        self.names.ids().filter(move |&name| {
            let (sigil, text) = (self.names[name].kind.sigil(), self.text(name));
            let bare = text.strip_prefix(sigil).unwrap_or(&text);
            (wanted.strip_prefix(sigil))
                .is_some_and(|wanted| wanted.trim_matches('"') == bare.trim_matches('"'))
        })
    }

    fn is_definition(&self, name: NameId) -> bool {
        self.names[name].definition == Some(name)
    }
}

/// `None` if the file has no such name.
fn choose<'a>(
    modules: &'a [Module],
    source: &mut Source<'_>,
    arguments: &Arguments,
) -> Result<Option<(&'a Module, NameId)>> {
    let Arguments {
        old, line, column, ..
    } = arguments;
    let mut candidates = Vec::new();
    for module in modules {
        for name in module.spelled(old) {
            let (at_line, at_column) = source.position(module.range(name).start);
            let columns = at_column..at_column + module.text(name).chars().count();
            if line.is_none_or(|line| line == at_line)
                && column.is_none_or(|column| columns.contains(&column))
            {
                candidates.push((module, module.names[name].definition.unwrap_or(name)));
            }
        }
    }
    if candidates
        .iter()
        .any(|(module, name)| module.is_definition(*name))
    {
        candidates.retain(|(module, name)| module.is_definition(*name));
    } else {
        candidates.truncate(1);
    }
    candidates.sort_by_key(|(module, name)| module.range(*name).start);
    candidates.dedup_by_key(|(module, name)| module.range(*name).start);
    if candidates.len() <= 1 {
        return Ok(candidates.pop());
    }
    let places = candidates.iter().take(MAX_LISTED).map(|(module, name)| {
        let (line, column) = source.position(module.range(*name).start);
        format!("{line}:{column}")
    });
    let more = (candidates.len() > MAX_LISTED).then(|| "…".to_owned());
    bail!(
        "{} things are named `{old}`, defined at {}; choose one with --line, and --column if need be",
        candidates.len(),
        places.chain(more).collect::<Vec<_>>().join(", ")
    )
}

fn refuse(
    module: &Module,
    name: NameId,
    source: &mut Source<'_>,
    old: &str,
    error: &RenameError,
) -> Outcome {
    let notes = match error {
        RenameError::Collision { other } => {
            vec![source.remark(module.in_file(other.clone()), "this is the other")]
        }
        RenameError::Unsure { place } => {
            vec![source.remark(
                module.in_file(place.clone()),
                "load the dialect of this operation to settle it",
            )]
        }
        RenameError::SyntaxError => {
            let first = module.document.diagnostics().into_iter().take(1);
            first
                .map(|fault| source.remark(module.in_file(fault.range), &fault.message))
                .collect()
        }
        _ => Vec::new(),
    };
    let remark = source.remark(
        module.range(name),
        &format!("cannot rename `{old}`: {error}"),
    );
    terminal::tell(&report::render(Level::ERROR, &remark, &notes));
    match error {
        RenameError::SyntaxError | RenameError::Undefined => Outcome::Faults,
        _ => Outcome::CouldNotRun,
    }
}

/// A dialect may look a symbol up in a table of its own choice.
fn warn_of_leftovers(module: &Module, name: NameId, source: &mut Source<'_>, old: &str) {
    let is_symbol = module.names[name].kind == NameKind::Symbol;
    for other in module
        .spelled(old)
        .filter(|&it| is_symbol && module.names[it].definition.is_none())
    {
        let message =
            format!("this `{old}` is left as it is, since it is not known what it refers to");
        terminal::tell(&report::render(
            Level::WARNING,
            &source.remark(module.range(other), &message),
            &[],
        ));
    }
}

/// The edits to the FileCheck lines that can only mean the renamed symbol of `module`.
fn check_edits(
    text: &[u8],
    modules: &[Module],
    module: &Module,
    arguments: &Arguments,
) -> Vec<Edit> {
    let Arguments { old, new, .. } = arguments;
    let new = format!("@{}", new.strip_prefix('@').unwrap_or(new));
    let mut edits = rename_symbol_in_checks(text, &mlir_project::check_prefixes(text), old, &new);
    let definitions = |module: &Module| {
        module
            .spelled(old)
            .filter(|&it| module.is_definition(it))
            .count()
    };
    if modules.iter().filter(|it| definitions(it) > 0).count() > 1 {
        let own = module.in_file(0..module.document.source().len());
        edits.retain(|edit| own.contains(&edit.range.start));
    }
    if definitions(module) > 1 && !edits.is_empty() {
        let message = format!(
            "the CHECK lines are left as they are, since several symbols are named `{old}`"
        );
        terminal::tell(&report::warning(&message));
        edits.clear();
    }
    edits
}

fn rename(arguments: &Arguments, dialects: &Dialects) -> Result<Outcome> {
    let Arguments {
        file: path, old, ..
    } = arguments;
    let text = input::read_mlir(path)?;
    let mut modules = Vec::new();
    for section in mlir_project::sections(&text) {
        let document = Document::parse(section.text)?;
        let names = resolve(&document, dialects);
        modules.push(Module {
            start: section.range.start,
            document,
            names,
        });
    }
    let mut source = Source::new(path, &text);
    let Some((module, name)) = choose(&modules, &mut source, arguments)? else {
        match arguments.line {
            Some(_) => bail!("there is no `{old}` at that place"),
            None => bail!("there is no `{old}` in {}", path.display()),
        }
    };
    let mut edits = match module
        .names
        .rename(&module.document, name, &arguments.new, |it| {
            resolve(it, dialects)
        }) {
        Ok(edits) => edits,
        Err(error) => return Ok(refuse(module, name, &mut source, old, &error)),
    };
    warn_of_leftovers(module, name, &mut source, old);

    for edit in &mut edits {
        edit.range = module.in_file(edit.range.clone());
    }
    if module.names[name].kind == NameKind::Symbol && !edits.is_empty() {
        edits.extend(check_edits(&text, &modules, module, arguments));
        edits.sort_by_key(|edit| edit.range.start);
    }
    let renamed = edited(&text, &edits);
    if !arguments.in_place {
        patch::print_source(&renamed)?;
    } else if !edits.is_empty() {
        mlir_source::replace_file(path, &renamed)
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
    (arguments.dialects).with_near(&[file], |dialects| rename(arguments, dialects))
}
