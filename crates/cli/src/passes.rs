//! `mlir-syntax passes`

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use mlir_dialects::Dialects;
use mlir_passes::{Effect, Filter, Found, Log, Row, Timeline};
use mlir_project::Moment;
use mlir_rewrite::Pattern;
use serde::Serialize;

use crate::{Outcome, dialects, input, limits, patch, query, terminal};

const OTHER_OPERATION: &str = "may be of two functions or inputs with one name";
/// An error may quote an operation of any size.
const MAX_ERROR_CHARACTERS: usize = 400;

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
    /// Say between which two dumps this pattern stops matching
    #[arg(long, value_name = "PATTERN", group = "task")]
    last: Option<String>,
    /// Print the IR as it was before the pass of this dump, under a RUN line for that pass
    #[arg(long, value_name = "N", group = "task")]
    reproduce: Option<usize>,
    /// List the dumps as one object a line
    #[arg(long, conflicts_with = "task")]
    json: bool,
    /// List only the passes that changed something, may have, or failed
    #[arg(long, conflicts_with = "task")]
    changed: bool,
    /// List only the passes that ran on this function, or changed it with its module
    #[arg(long, value_name = "@NAME", conflicts_with = "task")]
    function: Option<String>,
    /// List only the passes with this in their name or their flag
    #[arg(long, value_name = "NAME", conflicts_with = "task")]
    pass: Option<String>,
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
    error: Option<Cow<'a, str>>,
    file: String,
    line: u64,
}

fn shortened(error: &str) -> Cow<'_, str> {
    match error.char_indices().nth(MAX_ERROR_CHARACTERS) {
        Some((end, _)) => format!("{}…", &error[..end]).into(),
        None => error.into(),
    }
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

fn list_as_json(log: &Log, rows: &[(usize, &Row)]) -> Result<()> {
    let mut out = terminal::stdout();
    for &(number, row) in rows {
        let json = JsonRow {
            number,
            when: row.when(),
            pass: &row.header.pass,
            argument: row.header.argument.as_deref(),
            options: row.header.options.as_deref(),
            function: row.symbol(),
            operation: row.operation(),
            operations: row.operations(),
            changed: row.has_changed(),
            failed: row.header.has_failed,
            error: row.error.as_deref().map(shortened),
            file: log.path(row.position).to_string_lossy().into_owned(),
            line: row.position.line,
        };
        writeln!(out, "{}", serde_json::to_string(&json)?)?;
    }
    Ok(out.flush()?)
}

fn list_as_table(rows: &[(usize, &Row)]) -> Result<()> {
    let mut out = terminal::stdout();
    let width = |text: fn(&Row) -> String| {
        rows.iter()
            .map(|(_, row)| text(row).len())
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let [passes, functions, counts] = [Row::pass_title, Row::subject_title, |row: &Row| {
        row.operations().to_string()
    }]
    .map(width);
    let digits = rows.last().map_or(0, |it| it.0.to_string().len());
    for &(number, row) in rows {
        let state = match row.effect {
            _ if row.header.has_failed => "failed",
            Effect::Changed => "changed",
            Effect::Same => "same",
            Effect::Doubtful => "?",
            Effect::Unseen | Effect::Hidden => "-",
        };
        let (when, pass, function, count) = (
            row.when(),
            row.pass_title(),
            row.subject_title(),
            row.operations(),
        );
        writeln!(
            out,
            "{number:digits$}  {when:6}  {pass:passes$}  {function:functions$}  {count:counts$} ops  {state}"
        )?;
        if let Some(error) = &row.error {
            writeln!(
                out,
                "{:digits$}  {}",
                "",
                terminal::printable_line(&shortened(error))
            )?;
        }
    }
    Ok(out.flush()?)
}

fn list(log: &Log, timeline: &Timeline, arguments: &Arguments) -> Result<Outcome> {
    let filter = Filter {
        is_changed: arguments.changed,
        function: arguments.function.clone(),
        pass: arguments.pass.clone(),
    };
    let chosen = filter.apply(timeline).into_iter();
    let rows = Vec::from_iter(chosen.map(|index| (index + 1, &timeline.rows[index])));
    if arguments.json {
        list_as_json(log, &rows)?;
    } else {
        list_as_table(&rows)?;
    }
    if rows.is_empty() {
        terminal::tell(&format!("None of the {} dumps fits\n", timeline.rows.len()));
    }
    if let Some(error) = &timeline.other_error {
        let error = terminal::printable_line(&shortened(error));
        terminal::tell(&format!(
            "The log also has this, of no pass that it lists: {error}\nWith --mlir-print-ir-before-all, it would show a pass that crashes\n"
        ));
    }
    Ok(Outcome::faults_if(rows.is_empty()))
}

fn reproduce(
    log: &Log,
    timeline: &Timeline,
    number: usize,
    dialects: &Dialects,
) -> Result<Outcome> {
    let (index, rows) = (number.wrapping_sub(1), &timeline.rows);
    if index >= rows.len() {
        return no_dump(number, rows.len());
    }
    let found = mlir_passes::reproduce(log, timeline, index, dialects)?;
    patch::print_source(&found.text)?;
    let source = &rows[found.source];
    if source.header.moment == Moment::After {
        let number = found.source + 1;
        terminal::tell(&format!(
            "This is the IR as of dump {number}, without the work of any pass that the log leaves out\n"
        ));
    }
    if !found.has_module {
        terminal::tell("The log does not show the module around it, so symbols may be missing\n");
    }
    if !found.has_options {
        terminal::tell(
            "The log gives no options; add any that the pass had, as in `pass{key=value}`\n",
        );
    }
    let command = terminal::printable_line(&found.command);
    terminal::tell(&format!(
        "To shrink it: mlir-syntax reduce FILE -- {command} {{}}\n"
    ));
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
    patch::print_source(&mlir_passes::as_file(mlir_passes::body(&dump)))?;
    Ok(Outcome::Clean)
}

fn diff(log: &Log, timeline: &Timeline, number: usize) -> Result<Outcome> {
    let index = number.wrapping_sub(1);
    let Some(row) = timeline.rows.get(index) else {
        return no_dump(number, timeline.rows.len());
    };
    for diff in mlir_passes::diffs(log, timeline, index)? {
        patch::print(&diff)?;
    }
    terminal::tell(&match row.effect {
        Effect::Changed => String::new(),
        Effect::Same => format!("{} changed nothing\n", row.pass_title()),
        Effect::Doubtful => format!("These dumps {OTHER_OPERATION}\n"),
        Effect::Hidden => format!("Dump {number} leaves out its regions\n"),
        Effect::Unseen => {
            format!("The log has nothing to compare dump {number} with; see --show {number}\n")
        }
    });
    Ok(Outcome::Clean)
}

/// The end of a pattern's matches that is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    First,
    Last,
}

/// Names the pass that a match came from or went in, as far as the log shows that.
fn culprit(timeline: &Timeline, found: &Found, end: End) -> String {
    let (rows, title) = (&timeline.rows, timeline.title(found.dump));
    let Some((step, since)) = found.step.and_then(|step| Some((step, step.since?))) else {
        return match end {
            End::First => format!("{title}, the first dump of it, has it already"),
            End::Last => format!("{title}, the last dump of it, still has it"),
        };
    };
    let between = format!("between dumps {} and {}", since + 1, step.new.dump + 1);
    if !step.is_certain {
        let verb = if end == End::First {
            "appears"
        } else {
            "disappears"
        };
        return format!("{title} has it: it {verb} {between}, which {OTHER_OPERATION}");
    }
    let authors = timeline.authors(&step);
    let Some(&author) = authors.last() else {
        return format!("A pass that the log leaves out {between}");
    };
    let row = &rows[author];
    let named = format!(
        "{} {} on {}",
        author + 1,
        row.pass_title(),
        row.subject_title()
    );
    // Only the dumps before and after one pass leave no room for another.
    if authors.len() == 2 && rows[since].pass_title() == row.pass_title() {
        return format!("{named}, {between}");
    }
    format!("{named}, or any pass that the log leaves out {between}")
}

fn search(
    log: &Log,
    timeline: &Timeline,
    (pattern, end): (&Pattern, End),
    dialects: &Dialects,
) -> Result<Outcome> {
    let found = match end {
        End::First => mlir_passes::first_match(log, timeline, pattern, dialects)?,
        End::Last => mlir_passes::last_match(log, timeline, pattern, dialects)?,
    };
    let Some(found) = found else {
        terminal::tell("No dump has a match\n");
        return Ok(Outcome::Faults);
    };
    let path = terminal::printable_path(log.path(timeline.rows[found.dump].position));
    let text = terminal::printable_line(&found.text);
    let mut out = terminal::stdout();
    writeln!(out, "{}", culprit(timeline, &found, end))?;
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
    let end = if arguments.last.is_some() {
        End::Last
    } else {
        End::First
    };
    let pattern = arguments.first.as_deref().or(arguments.last.as_deref());
    let pattern = pattern.map(query::pattern).transpose()?;
    let log = open(&arguments.log)?;
    if let Some(number) = arguments.show {
        return show(&log, &arguments.log, number);
    }
    let timeline = Timeline::of(&log)?;
    ensure_dumps(&arguments.log, timeline.rows.len())?;
    let (dialects, path) = (&arguments.dialects, &arguments.log);
    if let Some(number) = arguments.diff {
        diff(&log, &timeline, number)
    } else if let Some(number) = arguments.reproduce {
        dialects.with_near(path, |it| reproduce(&log, &timeline, number, it))
    } else if let Some(pattern) = &pattern {
        dialects.with_near(path, |it| search(&log, &timeline, (pattern, end), it))
    } else {
        list(&log, &timeline, arguments)
    }
}
