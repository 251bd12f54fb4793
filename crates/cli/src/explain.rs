//! `mlir-syntax explain`

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use mlir_dialects::{Arity, Definition, Dialects, Part, PassFlag, closest};
use mlir_project::Project;
use tree_sitter_mlir::Code;

use crate::{Outcome, dialects, report, settings, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// An operation's full name, such as arith.addi; a dialect's name, to list its operations; a pass's flag, without its dashes; or a fault's code. With none, the codes are listed
    name: Option<String>,
    #[command(flatten)]
    dialects: dialects::Arguments,
}

/// Indented lines of two columns.
fn table(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|row| row.0.chars().count()).max();
    let width = width.unwrap_or(0);
    let line = |(left, right): &(&str, String)| {
        format!("  {left:width$}  {right}").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

fn part_row(part: &Part) -> (&str, String) {
    let arity = match part.arity() {
        Arity::Optional => " (optional)",
        Arity::Variadic => " (any number)",
        Arity::VariadicOfVariadic => " (any number of lists)",
        _ => "",
    };
    let about = format!("{}{arity}", part.constraint());
    (part.name().unwrap_or("_"), about.trim_start().to_owned())
}

fn describe(definition: &Definition) -> Result<String> {
    let name = definition.name();
    let mut text = match definition.summary() {
        "" => format!("{name}\n"),
        summary => format!("{name}: {summary}\n"),
    };
    match definition.format() {
        Some(format) => writeln!(text, "\nSyntax:\n  {name} {format}")?,
        None => writeln!(text, "\nSyntax:\n  Generic, or defined in C++")?,
    }
    for (title, parts) in [
        ("Operands", definition.operands()),
        ("Attributes", definition.attributes()),
        ("Results", definition.results()),
        ("Regions", definition.regions()),
        ("Successors", definition.successors()),
    ] {
        if !parts.is_empty() {
            let rows: Vec<_> = parts.iter().map(part_row).collect();
            write!(text, "\n{title}:\n{}", table(&rows))?;
        }
    }
    if !definition.description().is_empty() {
        writeln!(text, "\n{}", definition.description())?;
    }
    Ok(text)
}

fn describe_pass(pass: &PassFlag) -> Result<String> {
    let mut text = format!("--{}: {}\n", pass.flag, pass.summary);
    writeln!(text, "\nDeclared in {}", pass.location.path().display())?;
    if !pass.options.is_empty() {
        let rows = pass.options.iter().map(|it| (&*it.flag, it.about.clone()));
        write!(text, "\nOptions:\n{}", table(&Vec::from_iter(rows)))?;
    }
    if !pass.description.is_empty() {
        writeln!(text, "\n{}", pass.description)?;
    }
    Ok(text)
}

fn explain(project: &Project, name: &str) -> Result<Outcome> {
    let dialects = project.dialects();
    let mut text = match dialects.known(name) {
        Some(definition) => describe(definition)?,
        None => {
            let operations = dialects.definitions(name);
            let rows = operations.map(|operation| (operation.name(), operation.summary().into()));
            table(&rows.collect::<Vec<_>>())
        }
    };
    if text.is_empty()
        && let Some(pass) = project.pass_flag(name)
    {
        text = describe_pass(pass)?;
    }
    if text.is_empty() {
        let flags = project.pass_flags().iter().map(|pass| &*pass.flag);
        let hint = (dialects.suggestion(name).map(Definition::name))
            .or_else(|| closest(name, 2, flags))
            .map(|meant| format!("; did you mean `{meant}`?"))
            .unwrap_or_default();
        let error = anyhow!("no operation or dialect `{name}` is loaded, and no such pass{hint}");
        terminal::tell(&report::failure(&error));
        return Ok(Outcome::Faults);
    }
    let mut out = terminal::stdout();
    out.write_all(terminal::printable(&text).as_bytes())?;
    out.flush()?;
    Ok(Outcome::Clean)
}

fn explain_code(code: Code) -> String {
    let example = code
        .example()
        .lines()
        .map(|line| format!("    {line}").trim_end().to_owned() + "\n");
    format!(
        "{code}: {}\n\nThis has the fault:\n\n{}",
        code.summary(),
        example.collect::<String>()
    )
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let has_flags = !arguments.dialects.sources.is_empty();
    let text = match &arguments.name {
        None => table(
            &Code::ALL
                .iter()
                .map(|code| (code.name(), code.summary().into()))
                .collect::<Vec<_>>(),
        ),
        Some(name) => match Code::named(name) {
            Some(code) => explain_code(code),
            None if !has_flags
                && Dialects::default().known(name).is_none()
                && settings::nearest(Path::new("."))?.root.is_none() =>
            {
                bail!(
                    "`{name}` is no fault's code. For an operation or a pass, give --dialect or run `mlir-syntax init`"
                )
            }
            None => {
                let work = |project: &Project| explain(project, name);
                return arguments.dialects.with_project_near(Path::new("."), work);
            }
        },
    };
    let mut out = terminal::stdout();
    out.write_all(text.as_bytes())?;
    out.flush()?;
    Ok(Outcome::Clean)
}
