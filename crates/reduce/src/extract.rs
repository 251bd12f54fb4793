//! One symbol or one value of a file, or all of it, with or without large constants and locations.

use std::ops::Range;

use mlir_project::{Project, Section};
use mlir_rewrite::{indent_of, line_ending};
use mlir_semantic::{Checked, Model, Value};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::{Diagnostic, Document, DocumentError, NameKind, Severity};

use crate::module::Module;
use crate::outline::{host_of, outline};
use crate::{elide, locations, slice};

/// What to take from a file.
#[derive(Clone, Debug, Default)]
pub enum Choice {
    /// All of it.
    #[default]
    Everything,
    /// A symbol such as `@f` or `@outer::@f`, with all that it needs.
    Symbol(String),
    /// A value such as `%x` or `%pair#1`, as a function of what it depends on.
    Value(String),
}

/// What [`extract`] is to do.
#[derive(Clone, Debug, Default)]
pub struct Extraction {
    /// What to take.
    pub choice: Choice,
    /// The bytes of a line. It picks the section, and among values of one name the one that it names.
    pub line: Option<Range<usize>>,
    /// Constants and resources whose text is longer get small stand-ins.
    pub elide_above: Option<usize>,
    /// Whether locations go.
    pub drops_locations: bool,
}

/// What a user should know of a result.
#[derive(Clone, Debug)]
pub enum Note {
    /// The file has this syntax error, so the result may be incomplete.
    Broken(Diagnostic),
    /// The type of this value is guessed from its spelling.
    GuessedType(String),
    /// The slice has this error, which the file does not have.
    NewFault(String),
    /// This many large constants stay, because no small one is known to be valid in their place.
    KeptConstants(usize),
}

/// The result of [`extract`].
#[derive(Clone, Debug, Default)]
pub struct Extracted {
    /// A file of its own.
    pub text: Vec<u8>,
    /// What may be wrong with it.
    pub notes: Vec<Note>,
}

/// Why nothing was extracted. Offsets count from the start of the file.
#[derive(Debug, thiserror::Error)]
pub enum ExtractError {
    /// The file does not define the name.
    #[error("it is not defined")]
    Missing,
    /// One section defines the symbol at these offsets.
    #[error("the symbol is defined several times")]
    SeveralSymbols(Vec<usize>),
    /// The sections that start at these offsets define the symbol.
    #[error("the symbol is defined in several sections")]
    SeveralSections(Vec<usize>),
    /// Values of that name are defined at these offsets.
    #[error("the value is defined several times")]
    SeveralValues(Vec<usize>),
    /// The slice must spell the type of this value, and nothing tells it.
    #[error("the type of `{0}` is unknown")]
    UnknownType(String),
    /// The value comes from an operation of this name, which cannot leave the one around it.
    #[error("`{0}` has no meaning outside the operation around it")]
    NeedsParent(String),
    /// The file cannot be read.
    #[error(transparent)]
    Document(#[from] DocumentError),
}

/// The values with this spelling: those that `line` names or, failing that, those in reach there.
fn values_named<'m>(
    module: &Module<'m>,
    spelling: &str,
    line: Option<Range<usize>>,
) -> Vec<Value<'m>> {
    let name = spelling.split('#').next().unwrap_or_default().as_bytes();
    let named_in = |range| {
        let ids = module
            .names
            .starting_in(range)
            .iter()
            .map(|id| &module.names[id]);
        let definitions = ids
            .filter(|it| &module.source[it.range()] == name)
            .filter_map(|it| it.definition);
        let mut starts = Vec::from_iter(definitions.map(|it| module.names[it].range().start));
        starts.sort_unstable();
        starts.dedup();
        Vec::from_iter(
            starts
                .into_iter()
                .filter_map(|at| module.model.value_at(at)),
        )
    };
    let Some(line) = line else {
        return named_in(0..module.source.len());
    };
    let mut found = named_in(line.clone());
    let indent = module.source[line.clone()]
        .iter()
        .take_while(|it| it.is_ascii_whitespace())
        .count();
    let mut around = module.model.operation_at(line.start + indent);
    while let Some(op) = around.filter(|_| found.is_empty()) {
        (found, around) = (named_in(op.range()), op.parent());
    }
    if found.is_empty() {
        named_in(0..module.source.len())
    } else {
        found
    }
}

/// A name for the slice that no symbol has.
fn fresh_symbol(module: &Module<'_>) -> String {
    let symbols = module
        .names
        .ids()
        .map(|id| &module.names[id])
        .filter(|it| it.kind == NameKind::Symbol);
    let taken: FxHashSet<_> = symbols
        .map(|it| module.text(it.range()).replace(['@', '"'], ""))
        .collect();
    let mut names =
        std::iter::once("slice".to_owned()).chain((2..).map(|it| format!("slice_{it}")));
    format!(
        "@{}",
        names.find(|it| !taken.contains(it)).unwrap_or_default()
    )
}

fn errors(checked: &Checked) -> impl Iterator<Item = &Diagnostic> {
    checked
        .faults()
        .iter()
        .filter(|it| it.severity == Severity::Error)
}

fn slice_of<'m>(
    module: &Module<'m>,
    first: Value<'m>,
    spelling: &str,
    section: &Section<'_>,
    project: &Project,
) -> Result<Extracted, ExtractError> {
    let returned = match spelling.split_once('#') {
        Some((_, index)) => {
            let member = index.parse().ok().and_then(|it| first.group().nth(it));
            Vec::from([member.ok_or(ExtractError::Missing)?])
        }
        None => Vec::from_iter(first.group()),
    };
    let ops = match first.result_of() {
        Some(op) if slice::needs_parent(op) => {
            return Err(ExtractError::NeedsParent(op.name().to_owned()));
        }
        Some(op) => slice::dependencies(module, op),
        None => Vec::new(),
    };
    let (host, symbol) = (host_of(module, first.owner()), fresh_symbol(module));
    let function = outline(module, host, &symbol, &ops, &returned)
        .map_err(|value| ExtractError::UnknownType(module.spelling(value)))?;

    // Once the function stands beside its host, it is extracted as any other symbol.
    let (before, after) = module.source.split_at(host.range().start);
    let indent = indent_of(module.source, before.len()).unwrap_or_default();
    let ending = line_ending(module.source).as_bytes();
    let document = Document::read([before, &function.text, ending, indent, after].concat())?;
    let text = mlir_rewrite::extract(&Model::of(&document, project.dialects()), &symbol)
        .map_err(|_| ExtractError::Missing)?;
    let text = mlir_project::format(&text, project.config()).map_or(text.clone(), |it| it.text);

    let guessed = function.guessed.iter().map(|&it| module.spelling(it));
    let mut notes = Vec::from_iter(guessed.map(Note::GuessedType));
    let check = |text: &[u8]| Checked::of(text, project.dialects(), &project.options_for(section));
    let after = check(&text)?;
    if errors(&after).next().is_some() {
        let before = check(module.source)?;
        let new = errors(&after).find(|it| errors(&before).all(|old| old.message != it.message));
        notes.extend(new.map(|it| Note::NewFault(it.message.clone())));
    }
    Ok(Extracted { text, notes })
}

fn note_syntax_error(document: &Document, start: usize, notes: &mut Vec<Note>) {
    if document.has_syntax_error()
        && let Some(fault) = document.syntax_errors().into_iter().next()
    {
        notes.push(Note::Broken(
            fault.moved(|range| start + range.start..start + range.end),
        ));
    }
}

fn choose(
    text: &[u8],
    name: &str,
    extraction: &Extraction,
    project: &Project,
) -> Result<Extracted, ExtractError> {
    let last_name = name
        .rsplit('@')
        .next()
        .and_then(|it| it.split('#').next())
        .unwrap_or_default();
    let (mut found, mut starts) = (Err(ExtractError::Missing), Vec::new());
    for section in mlir_project::sections(text) {
        let Range { start, end } = section.range;
        let line = (extraction.line.as_ref())
            .map(|it| it.start.max(start) - start..it.end.min(end).saturating_sub(start));
        let is_named =
            memchr::memmem::find(&section.text, last_name.trim_matches('"').as_bytes()).is_some();
        if !is_named || line.as_ref().is_some_and(Range::is_empty) {
            continue;
        }
        let document = Document::read(&*section.text)?;
        let model = Model::of(&document, project.dialects());
        if matches!(extraction.choice, Choice::Value(_)) {
            let module = Module::of(&model);
            let values = values_named(&module, name, line);
            starts.extend(values.iter().map(|it| start + it.range().start));
            match values[..] {
                [only] if starts.len() == 1 => {
                    found = slice_of(&module, only, name, &section, project)
                }
                _ => continue,
            }
        } else {
            match mlir_rewrite::extract(&model, name) {
                Ok(text) => {
                    found = Ok(Extracted {
                        text,
                        notes: Vec::new(),
                    })
                }
                Err(mlir_rewrite::ExtractError::Missing) => continue,
                Err(mlir_rewrite::ExtractError::Ambiguous(places)) => {
                    return Err(ExtractError::SeveralSymbols(
                        places.iter().map(|at| start + at).collect(),
                    ));
                }
            }
            starts.push(start);
        }
        if let Ok(extracted) = &mut found {
            note_syntax_error(&document, start, &mut extracted.notes);
        }
    }
    match extraction.choice {
        _ if starts.len() < 2 => found,
        Choice::Value(_) => Err(ExtractError::SeveralValues(starts)),
        _ => Err(ExtractError::SeveralSections(starts)),
    }
}

/// `text` with each section put through `change`. What stands between sections stays.
fn map_sections(
    text: &[u8],
    project: &Project,
    mut change: impl FnMut(&Module<'_>) -> Vec<u8>,
) -> Result<Vec<u8>, DocumentError> {
    let (mut out, mut copied) = (Vec::new(), 0);
    for section in mlir_project::sections(text) {
        out.extend_from_slice(&text[copied..section.range.start]);
        copied = section.range.end;
        let document = Document::read(&*section.text)?;
        let changed = change(&Module::of(&Model::of(&document, project.dialects())));
        // A section has blanks for what is not MLIR, such as its marker. Up to the first change, that stays.
        let same = changed
            .iter()
            .zip(&*section.text)
            .take_while(|(new, old)| new == old)
            .count();
        out.extend_from_slice(&text[section.range.start..][..same]);
        out.extend_from_slice(&changed[same..]);
    }
    out.extend_from_slice(&text[copied..]);
    Ok(out)
}

/// A part of the file `text`, as a file of its own.
///
/// # Errors
///
/// See [`ExtractError`].
pub fn extract(
    text: &[u8],
    extraction: &Extraction,
    project: &Project,
) -> Result<Extracted, ExtractError> {
    let mut result = match &extraction.choice {
        Choice::Symbol(name) | Choice::Value(name) => choose(text, name, extraction, project)?,
        Choice::Everything => whole(text, extraction.line.as_ref())?,
    };
    if extraction.drops_locations {
        result.text = map_sections(&result.text, project, |it| {
            locations::without(it, &locations::all(it))
        })?;
    }
    if let Some(limit) = extraction.elide_above {
        let mut kept = 0;
        result.text = map_sections(&result.text, project, |module| {
            let all = elide::larger_than(module, limit, project.dialects());
            let chosen =
                Vec::from_iter(all.iter().filter(|it| it.is_data && it.stand_in.is_some()));
            kept += all.len() - chosen.len();
            elide::replace(module, &chosen, limit)
        })?;
        result
            .notes
            .extend((kept > 0).then_some(Note::KeptConstants(kept)));
    }
    Ok(result)
}

/// All of `text`, or the section that holds `line`.
fn whole(text: &[u8], line: Option<&Range<usize>>) -> Result<Extracted, ExtractError> {
    let (mut sections, mut result) = (mlir_project::sections(text), Extracted::default());
    result.text = match line {
        Some(line) => {
            sections.retain(|it| it.range.contains(&line.start));
            sections.first().ok_or(ExtractError::Missing)?.text.to_vec()
        }
        None => text.to_vec(),
    };
    for section in sections {
        if result.notes.is_empty() {
            note_syntax_error(
                &Document::read(section.text)?,
                section.range.start,
                &mut result.notes,
            );
        }
    }
    Ok(result)
}
