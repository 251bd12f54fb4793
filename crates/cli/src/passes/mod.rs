//! `mlir-syntax passes`

mod log;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use mlir_dialects::Dialects;
use mlir_project::Moment;
use mlir_rewrite::Pattern;
use mlir_rewrite::internal::{Listing, Step};
use mlir_semantic::Model;
use serde::Serialize;

use crate::diff::{self, Side};
use crate::{Outcome, dialects, patch, query, terminal};
use log::{Log, Row, Tracker};

#[derive(clap::Args)]
pub struct Arguments {
    /// What a tool printed under --mlir-print-ir-after-all or -before-all, or - for standard input
    log: PathBuf,
    /// Show what the pass of this dump did
    #[arg(long, value_name = "N", group = "task")]
    diff: Option<usize>,
    /// Print the IR of this dump
    #[arg(long, value_name = "N", group = "task")]
    show: Option<usize>,
    /// Name the pass after which this pattern first matches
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
    function: Option<&'a str>,
    operations: usize,
    changed: Option<bool>,
    failed: bool,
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
    terminal::printable_line(if row.symbol.is_empty() {
        "module"
    } else {
        &row.symbol
    })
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

fn no_dump(log: &Log, number: usize, count: usize) -> Result<Outcome> {
    ensure!(
        count > 0,
        "{} has no dump; they come from --mlir-print-ir-after-all, on standard error",
        log.name
    );
    bail!("there is no dump {number}; they go from 1 to {count}")
}

fn list(log: &Log, as_json: bool) -> Result<Outcome> {
    let mut tracker = Tracker::default();
    log.dumps(0)?
        .try_for_each(|dump| tracker.add(&dump?).map(drop))?;
    let (rows, mut out) = (&tracker.rows, terminal::stdout());
    if rows.is_empty() {
        return no_dump(log, 0, 0);
    }
    let width = |text: fn(&Row) -> String| {
        rows.iter()
            .map(|row| text(row).len())
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let [passes, functions, counts] =
        [pass, function, |row: &Row| row.operations.to_string()].map(width);
    let digits = rows.len().to_string().len();
    for (number, row) in (1..).zip(rows) {
        if as_json {
            let json = JsonRow {
                number,
                when: when(row),
                pass: &row.header.pass,
                argument: row.header.argument.as_deref(),
                function: Some(&*row.symbol).filter(|symbol| !symbol.is_empty()),
                operations: row.operations,
                changed: row.changed,
                failed: row.header.has_failed,
                line: row.line,
            };
            writeln!(out, "{}", serde_json::to_string(&json)?)?;
            continue;
        }
        let state = match row.changed {
            _ if row.header.has_failed => "failed",
            Some(true) => "changed",
            Some(false) => "same",
            None => "-",
        };
        let (when, pass, function, count) = (when(row), pass(row), function(row), row.operations);
        writeln!(
            out,
            "{number:digits$}  {when:6}  {pass:passes$}  {function:functions$}  {count:counts$} ops  {state}"
        )?;
    }
    out.flush()?;
    Ok(Outcome::Clean)
}

fn show(log: &Log, number: usize) -> Result<Outcome> {
    let mut count = 0;
    for dump in log.dumps(0)? {
        let dump = dump?;
        count += 1;
        if count == number {
            // Blanks stand where the log had other output.
            let lines = log::body(&dump)
                .trim_ascii()
                .split_inclusive(|&byte| byte == b'\n');
            let lines =
                lines.filter(|line| !line.starts_with(b" ") || !line.trim_ascii().is_empty());
            patch::print_source(&[&Vec::from_iter(lines).concat()[..], b"\n"].concat())?;
            return Ok(Outcome::Clean);
        }
    }
    no_dump(log, number, count)
}

fn diff(log: &Log, number: usize) -> Result<Outcome> {
    let (mut tracker, mut steps) = (Tracker::default(), Vec::new());
    let index = number.wrapping_sub(1);
    // The functions of the dump that no later one has shown yet.
    let mut awaited = None;
    for dump in log.dumps(0)? {
        let new = tracker.add(&dump?)?;
        steps.extend(
            new.iter()
                .filter(|step| step.differs && tracker.authors(step).any(|row| row == index)),
        );
        if tracker.rows.len() == number {
            let is_before = tracker.rows[index].header.moment == Moment::Before;
            awaited = Some(if is_before { tracker.scope_count } else { 0 });
        }
        let shown = new
            .iter()
            .filter(|step| step.old.is_some_and(|old| old.dump == index));
        awaited = awaited.map(|count| count - shown.count());
        if awaited == Some(0) {
            break;
        }
    }
    let Some(row) = tracker.rows.get(index) else {
        return no_dump(log, number, tracker.rows.len());
    };
    match row.changed {
        Some(true) => print_steps(log, &tracker.rows, &steps)?,
        Some(false) => terminal::tell(&format!("{} changed nothing\n", pass(row))),
        None => terminal::tell(&format!(
            "The log has nothing to compare dump {number} with; see --show {number}\n"
        )),
    }
    Ok(Outcome::Clean)
}

fn print_steps(log: &Log, rows: &[Row], steps: &[Step]) -> Result<()> {
    let mut loaded: [(Option<usize>, Vec<u8>, Listing); 2] = Default::default();
    for step in steps {
        let places = [step.old, Some(step.new)];
        for (slot, place) in loaded.iter_mut().zip(places) {
            if let Some(place) = place.filter(|place| slot.0 != Some(place.dump)) {
                let dump = log.dump_of(&rows[place.dump])?;
                let listing = log::list(&dump)?;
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
            first_line: places[side].map_or(0, |it| rows[it.dump].line as usize),
        });
        let changes = old.listing.changes_to(old.units, new.listing, new.units);
        patch::print(&diff::render([&old, &new], &changes))?;
    }
    Ok(())
}

fn first(log: &Log, pattern: &Pattern, dialects: &Dialects) -> Result<Outcome> {
    let mut tracker = Tracker::default();
    for dump in log.dumps(0)? {
        let dump = dump?;
        let steps = tracker.add(&dump)?;
        let is_old =
            !steps.is_empty() && steps[0].new.scope == 0 && steps.iter().all(|step| !step.differs);
        if is_old || !pattern.may_match(log::body(&dump)) {
            continue;
        }
        let document = log::parse(&dump)?;
        let model = Model::of(&document, dialects);
        let Some(start) = pattern
            .find(&model)
            .first()
            .map(|found| found.operation().range().start)
        else {
            continue;
        };
        let listing = log::list(&dump)?;
        let step = steps
            .iter()
            .find(|step| Some(step.new.scope) == listing.scope_at(start));
        let (rows, last) = (&tracker.rows, tracker.rows.len() - 1);
        // A function that is new came from the pass that changed its module.
        let steps = step.into_iter().chain(steps.first());
        let author = steps.flat_map(|step| tracker.authors(step).last()).next();
        let line = dump.line + memchr::memchr_iter(b'\n', &dump.text[..start]).count() as u64;
        let unit = listing
            .units
            .partition_point(|unit| unit.range.end <= start);
        let text = terminal::printable_line(
            String::from_utf8_lossy(&listing.line(unit, &dump.text)).trim(),
        );
        let mut out = terminal::stdout();
        match author {
            Some(row) => writeln!(
                out,
                "{} {} on {}",
                row + 1,
                pass(&rows[row]),
                function(&rows[row])
            )?,
            None => writeln!(
                out,
                "{}, the first dump of it, has it already",
                title(rows, last)
            )?,
        }
        writeln!(out, "{}:{line}:{text}", log.name)?;
        out.flush()?;
        return Ok(Outcome::Clean);
    }
    if tracker.rows.is_empty() {
        return no_dump(log, 0, 0);
    }
    terminal::tell("No dump has a match\n");
    Ok(Outcome::Faults)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let pattern = arguments.first.as_deref().map(query::pattern).transpose()?;
    let log = Log::open(&arguments.log)?;
    match (arguments.diff, arguments.show, pattern) {
        (Some(number), ..) => diff(&log, number),
        (_, Some(number), _) => show(&log, number),
        (.., Some(pattern)) => (arguments.dialects).with_near(&[&arguments.log], |dialects| {
            first(&log, &pattern, dialects)
        }),
        _ => list(&log, arguments.json),
    }
}
