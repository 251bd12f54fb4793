//! A file's report, for people and for programs.

use std::fmt::Write;
use std::path::Path;

use annotate_snippets::Level;
use anyhow::Result;
use mlir_project::{Coverage, Finding, Report};
use serde::Serialize;
use tree_sitter_mlir::{Diagnostic, Severity, counted};

use crate::report::{self, MAX_SHOWN, Source};
use crate::{Outcome, init, tablegen, terminal};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// As a compiler does, on standard error
    #[default]
    Human,
    /// One object a line, on standard output
    Json,
    /// Annotations for GitHub Actions, on standard output
    Github,
}

#[derive(Default)]
pub struct Tally {
    pub files: usize,
    errors: usize,
    warnings: usize,
    expected: usize,
    passed_over: usize,
    coverage: Coverage,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.files += other.files;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.expected += other.expected;
        self.passed_over += other.passed_over;
        self.coverage.add(&other.coverage);
    }

    pub fn is_worth_telling(&self) -> bool {
        self.errors + self.warnings + self.expected + self.passed_over > 0
            || !self.coverage.undefined.is_empty()
    }

    pub fn summary(&self, shows_skipped: bool) -> String {
        let mut text = format!(
            "Checked {}: {}",
            counted(self.files, "file"),
            counted(self.errors, "fault")
        );
        for (count, noun, after) in [
            (self.warnings, "warning", ""),
            (self.expected, "expected fault", ""),
            (self.passed_over, "file", " passed over"),
        ] {
            if count > 0 {
                text += &format!(", {}{after}", counted(count, noun));
            }
        }
        if self.expected + self.passed_over > 0 && !shows_skipped {
            text += " (see --show-skipped)";
        }
        text + "\n" + &self.without_definitions()
    }

    fn without_definitions(&self) -> String {
        let mut dialects: Vec<_> = self.coverage.undefined.iter().collect();
        let count: usize = dialects.iter().map(|it| it.1).sum();
        if count == 0 {
            return String::new();
        }
        dialects.sort_by_key(|it| std::cmp::Reverse(it.1));
        let line = format!(
            "No definition for {count} of {} ({}%): {}\n",
            counted(self.coverage.operations, "operation"),
            (count * 100).div_ceil(self.coverage.operations),
            init::listed(dialects.iter().map(|it| it.0))
        );
        terminal::printable(&line).into_owned()
    }
}

pub struct Printed {
    pub for_people: String,
    pub for_programs: String,
    pub tally: Tally,
    pub outcome: Outcome,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    start: usize,
    end: usize,
    line: usize,
    column: usize,
    code: &'a str,
    severity: &'a str,
    message: &'a str,
}

fn rows<'a>(
    file: &'a str,
    mut source: Source<'a>,
    findings: &'a [Finding],
) -> impl Iterator<Item = Row<'a>> {
    findings.iter().map(move |Finding { diagnostic, .. }| {
        let (line, column) = source.position(diagnostic.range.start);
        Row {
            file,
            start: diagnostic.range.start,
            end: diagnostic.range.end,
            line,
            column,
            code: diagnostic.code.name(),
            severity: if is_error(diagnostic) {
                "error"
            } else {
                "warning"
            },
            message: &diagnostic.message,
        }
    })
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}

/// The runner reads commands from the log, so no quoted text may start a line or end a property.
fn annotation(row: &Row<'_>) -> String {
    let escaped = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let file = escaped(row.file.trim_start_matches("./"))
        .replace(':', "%3A")
        .replace(',', "%2C");
    let Row {
        severity,
        line,
        column,
        code,
        ..
    } = row;
    let line = format!(
        "::{severity} file={file},line={line},col={column},title={code}::{}\n",
        escaped(row.message)
    );
    terminal::printable(&line).into_owned()
}

/// `level` stands for that of each finding.
fn render(path: &Path, text: &[u8], findings: &[Finding], level: Option<Level<'_>>) -> String {
    let (shown, rest) = findings.split_at(findings.len().min(MAX_SHOWN));
    let mut source = Source::new(path, text);
    // Related places are anywhere, so they are found in a pass of their own.
    let related = shown.iter().flat_map(|finding| &finding.diagnostic.related);
    let mut related: Vec<_> = related.enumerate().collect();
    related.sort_by_key(|(_, place)| place.range.start);
    let remarks = related
        .into_iter()
        .map(|(at, place)| (at, source.remark(place.range.clone(), &place.message)));
    let mut remarks: Vec<_> = remarks.collect();
    remarks.sort_by_key(|&(at, _)| at);
    let mut remarks = remarks.into_iter().map(|(_, remark)| remark);

    let mut rendered = String::new();
    for Finding {
        diagnostic, notes, ..
    } in shown
    {
        let elsewhere = notes
            .iter()
            .map(|note| tablegen::remark(&note.location, &note.message));
        let notes: Vec<_> = remarks
            .by_ref()
            .take(diagnostic.related.len())
            .chain(elsewhere)
            .collect();
        let remark = source
            .remark(diagnostic.range.clone(), &diagnostic.message)
            .with_code(diagnostic.code);
        let own_level = if is_error(diagnostic) {
            Level::ERROR
        } else {
            Level::WARNING
        };
        rendered += &report::render(level.clone().unwrap_or(own_level), &remark, &notes);
    }
    if !rest.is_empty() {
        let path = terminal::printable_path(path);
        rendered += &format!(
            "{path}: {} not shown\n\n",
            counted(rest.len(), "more fault")
        );
    }
    rendered
}

pub fn print(
    path: &Path,
    text: &[u8],
    report: &Report,
    format: Format,
    shows_skipped: bool,
) -> Result<Printed> {
    let (mut for_people, mut for_programs) = (String::new(), String::new());
    let file = path.to_string_lossy();
    let rows = rows(&file, Source::new(path, text), &report.findings);
    match format {
        Format::Human => for_people = render(path, text, &report.findings, None),
        Format::Github => for_programs.extend(rows.map(|row| annotation(&row))),
        Format::Json => {
            for row in rows {
                writeln!(for_programs, "{}", serde_json::to_string(&row)?)?;
            }
        }
    }
    if shows_skipped {
        for_people += &render(
            path,
            text,
            &report.expected,
            Some(Level::NOTE.with_name("expected")),
        );
        if let Some(excuse) = report.excuse {
            writeln!(
                for_people,
                "{} is passed over: {excuse}\n",
                terminal::printable_path(path)
            )?;
        }
        for_people += &render(
            path,
            text,
            &report.excused,
            Some(Level::NOTE.with_name("passed over")),
        );
    }
    let errors = report
        .findings
        .iter()
        .filter(|finding| is_error(&finding.diagnostic))
        .count();
    Ok(Printed {
        for_people,
        for_programs,
        outcome: match errors {
            1.. if report.is_past_limit => Outcome::CouldNotRun,
            _ => Outcome::faults_if(errors > 0),
        },
        tally: Tally {
            files: 1,
            errors,
            warnings: report.findings.len() - errors,
            expected: report.expected.len(),
            passed_over: usize::from(report.excuse.is_some()),
            coverage: report.coverage.clone(),
        },
    })
}
