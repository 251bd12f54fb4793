//! `mlir-syntax ops`

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use mlir_dialects::Dialects;
use mlir_semantic::{Model, Op, Ty};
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
    }
}

/// Also says whether there is a syntax error.
fn json_lines(path: &Path, dialects: &Dialects) -> Result<(Vec<u8>, bool)> {
    let (file, text) = (path.to_string_lossy(), input::read_mlir(path)?);
    let (mut lines, mut is_broken) = (Vec::new(), false);
    let (mut counted, mut line) = (0, 1);
    for section in mlir_project::sections(&text) {
        let document = Document::read(section.text)?;
        is_broken |= document.has_syntax_error();
        let model = Model::of(&document, dialects);
        for op in model.operations() {
            let start = section.range.start + op.range().start;
            line += memchr::memchr_iter(b'\n', &text[counted..start]).count();
            counted = start;
            serde_json::to_writer(
                &mut lines,
                &row(&file, &model, op, section.range.start, line),
            )?;
            lines.push(b'\n');
        }
    }
    Ok((lines, is_broken))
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
fn for_each_document<T: Send>(
    files: Vec<Result<PathBuf>>,
    work: impl Fn(&Path) -> Result<(T, bool)> + Sync,
    mut collect: impl FnMut(T) -> io::Result<()>,
) -> Result<Outcome> {
    let read = |path: &Path| {
        let (result, is_broken) = work(path)?;
        Ok((result, is_broken.then(|| terminal::printable_path(path))))
    };
    batch::run_on(files, read, |(result, broken)| {
        collect(result)?;
        if let Some(path) = &broken {
            terminal::tell(&report::warning(&format!(
                "{path} has a syntax error, so operations may be missing; `check` shows it"
            )));
        }
        Ok(Outcome::faults_if(broken.is_some()))
    })
}

fn list(
    arguments: &Arguments,
    files: Vec<Result<PathBuf>>,
    projects: &Projects,
) -> Result<Outcome> {
    let mut out = terminal::stdout();
    if arguments.json {
        let work = |path: &Path| json_lines(path, projects.near(path)?.dialects());
        return for_each_document(files, work, |lines| {
            out.write_all(&lines)?;
            out.flush()
        });
    }
    let mut totals = Counts::new();
    let add = |counts: Counts| {
        counts
            .into_iter()
            .for_each(|(name, count)| *totals.entry(name).or_default() += count);
        Ok(())
    };
    let outcome = for_each_document(files, count, add)?;
    write_table(&mut out, &totals)?;
    out.flush()?;
    Ok(outcome)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let files = batch::list(&arguments.paths, &[Language::Mlir])?;
    (arguments.dialects).with_projects(&arguments.paths, files, |files, projects| {
        list(arguments, files, projects)
    })
}
