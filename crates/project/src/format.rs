//! The one way to format a file, for the command and the server alike.

use std::borrow::Cow;
use std::ops::Range;

use mlir_format::{Error, Formatted, Options, Pins};
use tree_sitter_mlir::{Code, Diagnostic};

use crate::announced::accounted_for;
use crate::config::Config;
use crate::language::Language;
use crate::lit::{directives, spelled_places};
use crate::sections::{Section, sections};

/// Formats those of a file's [`sections`] that hold nothing but MLIR. The faults that a test expects
/// or excuses are not among the result's.
///
/// # Errors
///
/// Those of the formatter.
pub fn format<'a>(text: &'a [u8], config: &Config) -> Result<Formatted<'a>, Error> {
    format_mlir(text, config, &pins)
}

/// As [`format()`], in either language. If there are `runs` of whole lines, in order and apart, the
/// other lines stay as they are.
///
/// # Errors
///
/// Those of the formatter.
pub fn format_lines<'a>(
    text: &'a [u8],
    language: Language,
    runs: Option<&[Range<usize>]>,
    config: &Config,
) -> Result<Formatted<'a>, Error> {
    // With the other lines pinned, a line that follows one of them follows it where it really is.
    let all_pins = |version: &[u8]| {
        let mut pins = pins(version);
        if let Some(runs) = runs.filter(|_| version == text) {
            let starts = [0].into_iter().chain(runs.iter().map(|run| run.end));
            let ends = runs.iter().map(|run| run.start).chain([text.len()]);
            (pins.fixed).extend(starts.zip(ends).map(|(start, end)| start..end));
        }
        pins
    };
    let mut formatted = match language {
        Language::Mlir => format_mlir(text, config, &all_pins)?,
        Language::TableGen => {
            let mut formatted =
                mlir_format::format_tablegen(text, config.indent_width, all_pins(text))?;
            formatted.faults.extend(tablegen_fault(text, config));
            formatted
        }
    };
    if let Some(runs) = runs {
        formatted.keep_only(runs);
    }
    Ok(formatted)
}

/// The first syntax error, unless the file is a test that is meant to fail.
fn tablegen_fault(text: &[u8], config: &Config) -> Option<Diagnostic> {
    // Each byte that is not UTF-8 becomes one character, so that places stay right.
    let chunks = text.utf8_chunks();
    let source = chunks.map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len()));
    let options = tablegen_eval::Options::new().defines(&config.defines);
    let checked = tablegen_eval::check_syntax("", String::from_iter(source), &options);
    let Err(tablegen_eval::Error::Invalid { diagnostic, .. }) = checked else {
        return None;
    };
    if sections(text).first().is_some_and(|it| it.excuse.is_some()) {
        return None;
    }
    let place = diagnostic.location.span();
    Some(Diagnostic::error(Code::TableGen, place, diagnostic.message))
}

fn format_mlir<'a>(
    text: &'a [u8],
    config: &Config,
    pins: &dyn Fn(&[u8]) -> Pins,
) -> Result<Formatted<'a>, Error> {
    let mut options = Options::default();
    options.indent_width = config.indent_width.unwrap_or(options.indent_width);
    let sections = sections(text);
    let ranges = sections.iter().filter_map(|section| match &section.text {
        Cow::Borrowed(_) => Some(section.range.clone()),
        // A marker that is no comment takes the first line.
        Cow::Owned(sifted) => {
            let second = memchr::memchr(b'\n', sifted)? + 1;
            let rest = section.range.start + second..section.range.end;
            (sifted[second..] == text[rest.clone()]).then_some(rest)
        }
    });
    let mut formatted = mlir_format::format_sections(text, ranges.collect(), &options, pins)?;
    let section_of = |fault: &Diagnostic| {
        // What is missing at a section's end is placed where the next one starts.
        let at = fault.range.start + usize::from(!fault.range.is_empty());
        sections
            .partition_point(|section| section.range.start < at)
            .saturating_sub(1)
    };
    formatted.faults = (formatted
        .faults
        .chunk_by(|a, b| section_of(a) == section_of(b)))
    .flat_map(|faults| unexpected(&sections[section_of(&faults[0])], faults))
    .collect();
    Ok(formatted)
}

/// The lines and the columns that a test spells must not move.
fn pins(text: &[u8]) -> Pins {
    let (mut pins, directives) = (Pins::default(), directives(text));
    if directives.is_empty() {
        return pins;
    }
    let ranges = Vec::from_iter(sections(text).into_iter().map(|section| section.range));
    for place in spelled_places(text, &directives, &ranges) {
        pins.fixed.push(place.fixed);
        pins.counted.push(place.counted);
    }
    pins
}

fn unexpected(section: &Section<'_>, faults: &[Diagnostic]) -> Vec<Diagnostic> {
    let start = section.range.start;
    let local: Vec<_> = (faults.iter().cloned())
        .map(|fault| fault.moved(|range| range.start - start..range.end - start))
        .collect();
    let is_expected = accounted_for(&section.text, &section.announced_lines(), &local);
    (faults.iter().zip(is_expected))
        .filter(|(_, is_expected)| !is_expected && section.excuse.is_none())
        .map(|(fault, _)| fault.clone())
        .collect()
}
