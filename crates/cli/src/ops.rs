//! `mlir-syntax ops`

use std::borrow::Cow;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use mlir_dialects::Dialects;
use serde::Serialize;
use tree_sitter_mlir::{Document, Operation, TypedNode};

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
    name: Cow<'a, str>,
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
}

#[derive(Serialize)]
struct OperandRow<'a> {
    name: Cow<'a, str>,
    start: usize,
    definition: Option<usize>,
    role: Option<&'a str>,
}

fn row<'a>(file: &'a str, operation: Operation<'a>, dialects: &'a Dialects) -> OperationRow<'a> {
    let matched = OnceCell::new();
    let results = operation.results().map(|group| ResultRow {
        name: group.name().map_or_else(|| group.text(), TypedNode::text),
        start: group.range().start,
        count: group.result_count(),
    });
    let operands = operation.operands().map(|value| {
        let start = value.range().start;
        let definition = operation
            .document()
            .name_at(start)
            .and_then(|name| name.definition());
        OperandRow {
            name: value.text(),
            start,
            definition: definition.map(|name| name.range().start),
            role: (matched.get_or_init(|| dialects.matched(operation)).as_ref())
                .and_then(|matched| matched.role(value)),
        }
    });
    let mut operands: Vec<_> = operands.collect();

    let roles = operation.arith().map(|arith| arith.kind().operand_names());
    if let Some(roles) = roles.filter(|roles| roles.len() == operands.len()) {
        operands
            .iter_mut()
            .zip(roles)
            .for_each(|(operand, role)| operand.role = operand.role.or(Some(role)));
    }
    OperationRow {
        file,
        name: operation.name(),
        start: operation.range().start,
        end: operation.range().end,
        line: operation.raw().start_position().row + 1,
        results: results.collect(),
        operands,
    }
}

fn json_lines(path: &Path, document: &Document, dialects: &Dialects) -> Result<Vec<u8>> {
    let file = path.to_string_lossy();
    let mut lines = Vec::new();
    for operation in document.operations() {
        serde_json::to_writer(&mut lines, &row(&file, operation, dialects))?;
        lines.push(b'\n');
    }
    Ok(lines)
}

type Counts = BTreeMap<String, usize>;

fn count(document: &Document) -> Counts {
    let mut counts = Counts::new();
    for operation in document.operations() {
        *counts.entry(operation.name().into_owned()).or_default() += 1;
    }
    counts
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
    paths: &[PathBuf],
    work: impl Fn(&Path, &Document) -> Result<T> + Sync,
    mut collect: impl FnMut(T) -> io::Result<()>,
) -> Result<Outcome> {
    let read = |path: &Path| {
        let document = input::document(path)?;
        let broken = document
            .tree()
            .root_node()
            .has_error()
            .then(|| terminal::printable_path(path));
        Ok((work(path, &document)?, broken))
    };
    batch::run(paths, &[Language::Mlir], read, |(result, broken)| {
        collect(result)?;
        if let Some(path) = &broken {
            terminal::tell(&report::warning(&format!(
                "{path} has a syntax error, so operations may be missing; `check` shows it"
            )));
        }
        Ok(Outcome::faults_if(broken.is_some()))
    })
}

fn list(arguments: &Arguments, dialects: &Dialects) -> Result<Outcome> {
    let mut out = terminal::stdout();
    if arguments.json {
        let work = |path: &Path, document: &Document| json_lines(path, document, dialects);
        return for_each_document(&arguments.paths, work, |lines| {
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
    let outcome = for_each_document(&arguments.paths, |_, document| Ok(count(document)), add)?;
    write_table(&mut out, &totals)?;
    out.flush()?;
    Ok(outcome)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    (arguments.dialects).with_near(&arguments.paths, |dialects| list(arguments, dialects))
}
