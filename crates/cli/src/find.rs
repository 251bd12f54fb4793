//! `mlir-syntax find`

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use mlir_dialects::Dialects;
use mlir_project::Language;
use mlir_rewrite::{Match, Pattern, abridged};
use mlir_semantic::Model;
use serde::Serialize;

use crate::report::Source;
use crate::{Outcome, batch, dialects, input, query, terminal};

/// How much of a long line is shown on each side of a match's start.
const CONTEXT_BYTES: usize = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// An operation with holes, such as 'arith.muli $x, (arith.constant 1)' or 'vector.*'
    pattern: String,
    /// MLIR files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    filters: query::Filters,
    /// Print the number of matches: alone for one file, or else after the name of each file that has any
    #[arg(long, short)]
    count: bool,
    /// Print one object a line
    #[arg(long, conflicts_with = "count")]
    json: bool,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    start: usize,
    end: usize,
    line: usize,
    column: usize,
    name: &'a str,
    holes: BTreeMap<&'a str, String>,
}

/// The first line of a match, as ripgrep shows it.
fn line_of(text: &[u8], range: Range<usize>) -> String {
    let before = &text[range.start.saturating_sub(CONTEXT_BYTES)..range.start];
    let before = before
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let rest = &text[range.start..text.len().min(range.start + CONTEXT_BYTES)];
    let line = rest
        .split(|byte| b"\r\n".contains(byte))
        .next()
        .unwrap_or_default();
    let (inside, after) = line.split_at(range.len().min(line.len()));
    let [before, inside, after] = [before, inside, after].map(|part| {
        terminal::printable_line(&String::from_utf8_lossy(part)).replace('\u{feff}', "")
    });
    let style = AnsiColor::Red.on_default().bold();
    let more = if line.len() == CONTEXT_BYTES {
        "…"
    } else {
        ""
    };
    format!("{before}{style}{inside}{style:#}{after}{more}")
}

/// What to print for one file, and how many matches it has.
fn search(
    path: &Path,
    pattern: &Pattern,
    arguments: &Arguments,
    dialects: &Dialects,
) -> Result<(String, usize)> {
    let text = input::read_mlir_in_sections(path)?;
    let (mut out, mut count) = (String::new(), 0);
    let (file, name) = (path.to_string_lossy(), terminal::printable_path(path));
    let (for_file, for_line): (Style, Style) = (
        AnsiColor::Magenta.on_default(),
        AnsiColor::Green.on_default(),
    );
    let mut source = Source::new(path, &text);
    let mut print = |found: &Match<'_>, offset: usize| -> Result<()> {
        let op = found.operation();
        let range = offset + op.range().start..offset + op.range().end;
        let (line, column) = source.position(range.start);
        if !arguments.json {
            let shown = line_of(&text, range);
            return Ok(writeln!(
                out,
                "{for_file}{name}{for_file:#}:{for_line}{line}{for_line:#}:{shown}"
            )?);
        }
        let holes = found
            .holes()
            .iter()
            .map(|hole| {
                (
                    hole.name(),
                    String::from_utf8_lossy(&abridged(hole.text().as_bytes())).into_owned(),
                )
            })
            .collect();
        let row = Row {
            file: &file,
            start: range.start,
            end: range.end,
            line,
            column,
            name: op.name(),
            holes,
        };
        Ok(writeln!(out, "{}", serde_json::to_string(&row)?)?)
    };
    let sections = if pattern.may_match(&text) {
        mlir_project::sections(&text)
    } else {
        Vec::new()
    };
    for section in sections
        .iter()
        .filter(|section| pattern.may_match(&section.text))
    {
        let document = input::parse_section(path, section)?;
        let model = Model::of(&document, dialects);
        let matches = pattern.find(&model);
        count += matches.len();
        if arguments.count {
            continue;
        }
        for found in &matches {
            print(found, section.range.start)?;
        }
    }
    if arguments.count && arguments.paths == [path] {
        out = format!("{count}\n");
    } else if arguments.count && count > 0 {
        out = format!("{for_file}{name}{for_file:#}:{count}\n");
    }
    Ok((out, count))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let pattern = arguments.filters.apply_to(&arguments.pattern)?;
    let mut total = 0;
    let print = |(text, count): (String, usize)| {
        total += count;
        if arguments.json {
            std::io::stdout().write_all(text.as_bytes())?;
        } else {
            anstream::stdout().write_all(text.as_bytes())?;
        }
        Ok(Outcome::Clean)
    };
    let files = batch::list(&arguments.paths, &[Language::Mlir])?;
    let outcome =
        (arguments.dialects).with_projects(&arguments.paths, files, |files, projects| {
            let work =
                |path: &Path| search(path, &pattern, arguments, projects.near(path)?.dialects());
            batch::run_on(files, work, print)
        })?;
    Ok(outcome.max(Outcome::faults_if(total == 0)))
}
