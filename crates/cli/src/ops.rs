//! `mlir-syntax ops`

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mlir_dialects::Dialects;
use mlir_rewrite::{MAX_SHOWN_CONSTANT_BYTES, dictionaries_of};
use mlir_semantic::{AttrKind, Model, Op, Origin, Ty};
use serde::Serialize;
use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::Ids;

use crate::dialects::Projects;
use crate::input::{self, Language};
use crate::terminal::{self, printable_line};
use crate::{Outcome, batch, dialects, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// MLIR files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print each operation as a JSON object on a line of its own
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

#[derive(Serialize)]
struct OperationRow<'a> {
    file: &'a str,
    name: &'a str,
    start: usize,
    end: usize,
    line: usize,
    results: Vec<ResultRow<'a>>,
    operands: Vec<OperandRow<'a>>,
    parent: Option<usize>,
    attributes: BTreeMap<Cow<'a, str>, AttributeRow<'a>>,
    location: Option<LocationRow>,
}

#[derive(Serialize)]
struct ResultRow<'a> {
    name: Cow<'a, str>,
    start: usize,
    count: usize,
    types: Vec<Option<&'a str>>,
}

#[derive(Serialize)]
struct OperandRow<'a> {
    name: Cow<'a, str>,
    start: usize,
    definition: Option<usize>,
    role: Option<&'a str>,
    #[serde(rename = "type")]
    ty: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum AttributeRow<'a> {
    Text(Cow<'a, str>),
    Huge { bytes: usize },
}

#[derive(Serialize)]
struct LocationRow {
    #[serde(flatten)]
    main: OriginRow,
    others: Vec<OriginRow>,
}

#[derive(Serialize)]
struct OriginRow {
    file: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
    name: Option<String>,
    caller: bool,
}

impl From<Origin> for OriginRow {
    fn from(origin: Origin) -> Self {
        Self {
            file: origin.file,
            line: origin.line,
            column: origin.column,
            name: origin.name,
            caller: origin.is_caller,
        }
    }
}

/// The main place is the first in a file, or else the first.
fn location(model: &Model<'_>, op: Op<'_>) -> Option<LocationRow> {
    let mut origins = Vec::from_iter(
        model
            .origins(model.location_of(op)?)
            .into_iter()
            .map(OriginRow::from),
    );
    let main = origins.iter().position(|it| it.file.is_some());
    let main = (!origins.is_empty()).then(|| origins.remove(main.unwrap_or(0)))?;
    Some(LocationRow {
        main,
        others: origins,
    })
}

fn attributes<'a>(source: &'a [u8], op: Op<'a>) -> BTreeMap<Cow<'a, str>, AttributeRow<'a>> {
    let row = |range: Range<usize>| match range.len() {
        0 => AttributeRow::Text("unit".into()),
        bytes if bytes > MAX_SHOWN_CONSTANT_BYTES => AttributeRow::Huge { bytes },
        _ => AttributeRow::Text(String::from_utf8_lossy(&source[range])),
    };
    let mut all = BTreeMap::new();
    // The model reads only the dictionaries that a definition accounts for.
    if !op.is_understood() {
        let own = dictionaries_of(source, op)
            .into_iter()
            .filter(|it| !it.is_nested);
        for entry in own.flat_map(|it| it.entries) {
            all.insert(
                String::from_utf8_lossy(&entry.key).into_owned().into(),
                row(entry.value),
            );
        }
    }
    for attribute in op.attributes() {
        let is_unit = matches!(attribute.value().kind(), AttrKind::Unit);
        let range = if is_unit { 0..0 } else { attribute.range() };
        all.extend(attribute.name().map(|name| (name.into(), row(range))));
    }
    all
}

/// `offset` is where the model's document starts in the file.
fn row<'a>(
    file: &'a str,
    model: &'a Model<'_>,
    op: Op<'a>,
    offset: usize,
    line: usize,
) -> OperationRow<'a> {
    let text = |range| String::from_utf8_lossy(&model.document().source()[range]);
    let results = op
        .results()
        .filter(|value| value.index() == 0)
        .map(|first| ResultRow {
            name: text(first.range()),
            start: offset + first.range().start,
            count: first.group().len(),
            types: first
                .group()
                .map(|value| value.ty().map(Ty::text))
                .collect(),
        });
    let names = model.names();
    let operands = op.operands().map(|operand| {
        let definition = names
            .at(operand.range().start)
            .and_then(|name| names[name].definition);
        OperandRow {
            name: text(operand.range()),
            start: offset + operand.range().start,
            definition: definition.map(|name| offset + names[name].range().start),
            role: operand.role(),
            ty: operand.ty().map(Ty::text),
        }
    });
    OperationRow {
        file,
        name: op.name(),
        start: offset + op.range().start,
        end: offset + op.range().end,
        line,
        results: results.collect(),
        operands: operands.collect(),
        parent: op.parent().map(|it| offset + it.range().start),
        attributes: attributes(model.document().source(), op),
        location: location(model, op),
    }
}

/// Also says whether there is a syntax error.
fn write_json(out: &mut impl Write, path: &Path, dialects: &Dialects) -> Result<bool> {
    let (file, text) = (path.to_string_lossy(), input::read_mlir(path)?);
    let (mut is_broken, mut counted, mut line) = (false, 0, 1);
    let mut json = Vec::new();
    for section in mlir_project::sections(&text) {
        let document = Document::read(section.text)?;
        is_broken |= document.has_syntax_error();
        let model = Model::of(&document, dialects);
        for op in model.operations() {
            let start = section.range.start + op.range().start;
            line += memchr::memchr_iter(b'\n', &text[counted..start]).count();
            counted = start;
            json.clear();
            serde_json::to_writer(
                &mut json,
                &row(&file, &model, op, section.range.start, line),
            )?;
            json.push(b'\n');
            out.write_all(&json)?;
        }
    }
    Ok(is_broken)
}

type Counts = BTreeMap<String, usize>;

fn count(path: &Path) -> Result<(Counts, bool)> {
    let (mut counts, mut is_broken) = (Counts::new(), false);
    for section in mlir_project::sections(&input::read_mlir(path)?) {
        let document = Document::read(section.text)?;
        is_broken |= document.has_syntax_error();
        for op in Ids::all_of(&document.ir().ops).iter() {
            let name = document.operation_name(op);
            match counts.get_mut(&*name) {
                Some(count) => *count += 1,
                None => _ = counts.insert(name.into_owned(), 1),
            }
        }
    }
    Ok((counts, is_broken))
}

/// Dialects, and the operations of each, with the most frequent first.
fn write_table(out: &mut impl Write, counts: &Counts) -> io::Result<()> {
    let mut dialects = BTreeMap::<&str, (usize, Vec<_>)>::new();
    for (name, &count) in counts {
        let dialect = name
            .split_once('.')
            .map_or("(no dialect)", |(dialect, _)| dialect);
        let (total, operations) = dialects.entry(dialect).or_default();
        *total += count;
        operations.push((Reverse(count), name));
    }
    let mut dialects: Vec<_> = dialects.into_iter().collect();
    dialects.sort_by_key(|(_, (total, _))| Reverse(*total));

    let all: usize = counts.values().sum();
    let width = all.to_string().len();
    for (dialect, (total, mut operations)) in dialects {
        writeln!(out, "{total:width$}  {}", printable_line(dialect))?;
        operations.sort();
        for (Reverse(count), name) in operations {
            writeln!(out, "{count:width$}    {}", printable_line(name))?;
        }
    }
    writeln!(out, "{all}  total")
}

/// A file with a syntax error still gives the operations that it has, and a warning.
fn outcome_of(path: &Path, is_broken: bool) -> Outcome {
    if is_broken {
        terminal::tell(&report::warning(&format!(
            "{} has a syntax error, so operations may be missing; `check` shows it",
            terminal::printable_path(path)
        )));
    }
    Outcome::faults_if(is_broken)
}

fn print_json(files: Vec<Result<PathBuf>>, projects: &Projects) -> Result<Outcome> {
    let mut out = terminal::stdout();
    // The rows are several times the size of their file, and those of a lone file need not wait.
    if let [Ok(path)] = &files[..] {
        let is_broken = write_json(&mut out, path, projects.near(path)?.dialects())?;
        out.flush()?;
        return Ok(outcome_of(path, is_broken));
    }
    let work = |path: &Path| {
        let mut lines = Vec::new();
        let is_broken = write_json(&mut lines, path, projects.near(path)?.dialects())?;
        Ok((path.to_owned(), lines, is_broken))
    };
    batch::run_on(files, work, |(path, lines, is_broken)| {
        out.write_all(&lines)?;
        out.flush()?;
        Ok(outcome_of(&path, is_broken))
    })
}

fn print_table(files: Vec<Result<PathBuf>>) -> Result<Outcome> {
    let mut totals = Counts::new();
    let work = |path: &Path| Ok((path.to_owned(), count(path)?));
    let outcome = batch::run_on(files, work, |(path, (counts, is_broken))| {
        for (name, count) in counts {
            *totals.entry(name).or_default() += count;
        }
        Ok(outcome_of(&path, is_broken))
    })?;
    let mut out = terminal::stdout();
    write_table(&mut out, &totals)?;
    out.flush()?;
    Ok(outcome)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let files = batch::list(&arguments.paths, &[Language::Mlir])?;
    (arguments.dialects).with_projects(&arguments.paths, files, |files, projects| {
        if arguments.json {
            print_json(files, projects)
        } else {
            print_table(files)
        }
    })
}
