//! `mlir-syntax passes`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use mlir_dialects::Dialects;
use mlir_passes::{Effect, FirstMatch, Log, Row, Step, Timeline};
use mlir_project::Moment;
use mlir_rewrite::{Listing, Pattern};
use serde::Serialize;

use crate::diff::{self, Side};
use crate::{Outcome, dialects, input, limits, patch, query, terminal};

const OTHER_OPERATION: &str = "may be of two functions or inputs with one name";

#[derive(clap::Args)]
pub struct Arguments {
    /// What a tool printed under --mlir-print-ir-after-all or -before-all, the folder of
    /// --mlir-print-ir-tree-dir, or - for standard input
    log: PathBuf,
    /// Show what the pass of this dump did
    #[arg(long, value_name = "N", group = "task")]
    diff: Option<usize>,
    /// Print the IR of this dump
    #[arg(long, value_name = "N", group = "task")]
    show: Option<usize>,
    /// Say between which two dumps this pattern first matches
    #[arg(long, value_name = "PATTERN", group = "task")]
    first: Option<String>,
    /// List the dumps as one object a line
    #[arg(long, group = "task")]
    json: bool,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    number: usize,
    when: &'a str,
    pass: &'a str,
    argument: Option<&'a str>,
    options: Option<&'a str>,
    function: Option<&'a str>,
    operation: &'a str,
    operations: usize,
    changed: Option<bool>,
    failed: bool,
    file: String,
    line: u64,
}

fn when(row: &Row) -> &'static str {
    match row.header.moment {
        Moment::Before => "before",
        Moment::After => "after",
    }
}

fn pass(row: &Row) -> String {
    terminal::printable_line(&match &row.header.argument {
        Some(argument) => format!("{} ({argument})", row.header.pass),
        None => row.header.pass.clone(),
    })
}

fn function(row: &Row) -> String {
    let operation = row.operation().trim_start_matches("builtin.");
    terminal::printable_line(row.symbol().unwrap_or(operation))
}

fn title(rows: &[Row], index: usize) -> String {
    format!(
        "{} {} {} on {}",
        index + 1,
        when(&rows[index]),
        pass(&rows[index]),
        function(&rows[index])
    )
}

fn ensure_dumps(path: &Path, count: usize) -> Result<()> {
    ensure!(
        count > 0,
        "{} has no dump; they come from --mlir-print-ir-after-all, on standard error",
        terminal::printable_path(path)
    );
    Ok(())
}

fn no_dump(number: usize, count: usize) -> Result<Outcome> {
    bail!("there is no dump {number}; they go from 1 to {count}")
}

fn list_as_json(log: &Log, rows: &[Row]) -> Result<Outcome> {
    let mut out = terminal::stdout();
    for (number, row) in (1..).zip(rows) {
        let json = JsonRow {
            number,
            when: when(row),
            pass: &row.header.pass,
            argument: row.header.argument.as_deref(),
            options: row.header.options.as_deref(),
            function: row.symbol(),
            operation: row.operation(),
            operations: row.operations(),
            changed: match row.effect {
                Effect::Changed => Some(true),
                Effect::Same => Some(false),
                Effect::Unseen | Effect::Hidden | Effect::Doubtful => None,
            },
            failed: row.header.has_failed,
            file: log.path(row.position).to_string_lossy().into_owned(),
            line: row.position.line,
        };
        writeln!(out, "{}", serde_json::to_string(&json)?)?;
    }
    out.flush()?;
    Ok(Outcome::Clean)
}

fn list(rows: &[Row]) -> Result<Outcome> {
    let mut out = terminal::stdout();
    let width = |text: fn(&Row) -> String| {
        rows.iter()
            .map(|row| text(row).len())
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let [passes, functions, counts] =
        [pass, function, |row: &Row| row.operations().to_string()].map(width);
    let digits = rows.len().to_string().len();
    for (number, row) in (1..).zip(rows) {
        let state = match row.effect {
            _ if row.header.has_failed => "failed",
            Effect::Changed => "changed",
            Effect::Same => "same",
            Effect::Doubtful => "?",
            Effect::Unseen | Effect::Hidden => "-",
        };
        let (when, pass, function, count) = (when(row), pass(row), function(row), row.operations());
        writeln!(
            out,
            "{number:digits$}  {when:6}  {pass:passes$}  {function:functions$}  {count:counts$} ops  {state}"
        )?;
    }
    out.flush()?;
    Ok(Outcome::Clean)
}

fn show(log: &Log, path: &Path, number: usize) -> Result<Outcome> {
    let mut count = 0;
    let found = log.find_map(|_, dump| {
        count += 1;
        Ok((count == number).then_some(dump))
    })?;
    ensure_dumps(path, count)?;
    let Some(dump) = found else {
        return no_dump(number, count);
    };
    // Blanks stand where the log had other output.
    let text = mlir_passes::body(&dump).trim_ascii();
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let lines = lines.filter(|line| !line.starts_with(b" ") || !line.trim_ascii().is_empty());
    patch::print_source(&[&Vec::from_iter(lines).concat()[..], b"\n"].concat())?;
    Ok(Outcome::Clean)
}

fn diff(log: &Log, timeline: &Timeline, number: usize) -> Result<Outcome> {
    let index = number.wrapping_sub(1);
    let Some(row) = timeline.rows.get(index) else {
        return no_dump(number, timeline.rows.len());
    };
    print_steps(log, &timeline.rows, &timeline.work_of(index))?;
    terminal::tell(&match row.effect {
        Effect::Changed => String::new(),
        Effect::Same => format!("{} changed nothing\n", pass(row)),
        Effect::Doubtful => format!("These dumps {OTHER_OPERATION}\n"),
        Effect::Hidden => format!("Dump {number} leaves out its regions\n"),
        Effect::Unseen => {
            format!("The log has nothing to compare dump {number} with; see --show {number}\n")
        }
    });
    Ok(Outcome::Clean)
}

fn print_steps(log: &Log, rows: &[Row], steps: &[Step]) -> Result<()> {
    let mut loaded: [(Option<usize>, Vec<u8>, Listing); 2] = Default::default();
    for step in steps {
        let places = [step.old, Some(step.new)];
        for (slot, place) in loaded.iter_mut().zip(places) {
            if let Some(place) = place.filter(|place| slot.0 != Some(place.dump)) {
                let dump = log.dump_at(rows[place.dump].position)?;
                let listing = log.list(&dump)?;
                *slot = (Some(place.dump), dump.text, listing);
            }
        }
        let units = [0, 1].map(|side| {
            places[side]
                .map(|it| loaded[side].2.own_units(it.scope))
                .unwrap_or_default()
        });
        let names =
            places.map(|place| place.map_or("nothing".to_owned(), |it| title(rows, it.dump)));
        let [old, new] = [0, 1].map(|side| Side {
            name: &names[side],
            text: &loaded[side].1,
            listing: &loaded[side].2,
            units: &units[side],
            first_line: places[side].map_or(0, |it| rows[it.dump].position.line as usize),
        });
        let changes = old.listing.changes_to(old.units, new.listing, new.units);
        patch::print(&diff::render([&old, &new], &changes))?;
    }
    Ok(())
}

/// Names the pass that a match came from, as far as the log shows that.
fn origin(timeline: &Timeline, found: &FirstMatch) -> String {
    let rows = &timeline.rows;
    let Some((step, since)) = found.step.and_then(|step| Some((step, step.since?))) else {
        return format!(
            "{}, the first dump of it, has it already",
            title(rows, found.dump)
        );
    };
    let between = format!("between dumps {} and {}", since + 1, found.dump + 1);
    if !step.is_certain {
        let title = title(rows, found.dump);
        return format!("{title} has it: it appears {between}, which {OTHER_OPERATION}");
    }
    let authors = timeline.authors(&step);
    let Some(&author) = authors.last() else {
        return format!("A pass that the log leaves out {between}");
    };
    let row = &rows[author];
    let named = format!("{} {} on {}", author + 1, pass(row), function(row));
    // Only the dumps before and after one pass leave no room for another.
    if authors.len() == 2 && pass(&rows[since]) == pass(row) {
        return format!("{named}, {between}");
    }
    format!("{named}, or any pass that the log leaves out {between}")
}

fn first(
    log: &Log,
    timeline: &Timeline,
    pattern: &Pattern,
    dialects: &Dialects,
) -> Result<Outcome> {
    let Some(found) = mlir_passes::first_match(log, timeline, pattern, dialects)? else {
        terminal::tell("No dump has a match\n");
        return Ok(Outcome::Faults);
    };
    let path = terminal::printable_path(log.path(timeline.rows[found.dump].position));
    let text = terminal::printable_line(&found.text);
    let mut out = terminal::stdout();
    writeln!(out, "{}", origin(timeline, &found))?;
    writeln!(out, "{path}:{}:{text}", found.line)?;
    out.flush()?;
    Ok(Outcome::Clean)
}

fn open(path: &Path) -> Result<Log> {
    let log = if input::is_stdin(path) {
        Log::from_reader(path, io::stdin())
    } else {
        Log::open(path)
    };
    let log = log.with_context(|| format!("cannot read {}", terminal::printable_path(path)))?;
    Ok(log.with_size_check(limits::check_memory))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let pattern = arguments.first.as_deref().map(query::pattern).transpose()?;
    let log = open(&arguments.log)?;
    if let Some(number) = arguments.show {
        return show(&log, &arguments.log, number);
    }
    let timeline = Timeline::of(&log)?;
    ensure_dumps(&arguments.log, timeline.rows.len())?;
    match (arguments.diff, pattern) {
        (Some(number), _) => diff(&log, &timeline, number),
        (_, Some(pattern)) => (arguments.dialects).with_near(&arguments.log, |dialects| {
            first(&log, &timeline, &pattern, dialects)
        }),
        _ if arguments.json => list_as_json(&log, &timeline.rows),
        _ => list(&timeline.rows),
    }
}
