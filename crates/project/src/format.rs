//! The one way to format an MLIR file, for the command and the server alike.

use std::borrow::Cow;

use mlir_format::{Error, Formatted, Options, Pins};
use tree_sitter_mlir::Diagnostic;

use crate::announced::accounted_for;
use crate::config::Config;
use crate::lit::{directives, spelled_places};
use crate::sections::{Section, sections};

/// Formats those of a file's [`sections`] that hold nothing but MLIR. The faults that a test expects
/// or excuses are not among the result's.
///
/// # Errors
///
/// Those of the formatter.
pub fn format<'a>(text: &'a [u8], config: &Config) -> Result<Formatted<'a>, Error> {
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
    let mut formatted = mlir_format::format_sections(text, ranges.collect(), &options, &pins)?;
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
