//! Formatting, with the lines of a test that read the file's own spacing.

use std::ops::Range;

use memchr::memmem;
use mlir_format::{Error, Formatted};
use mlir_project::{Commands, Config, Language, PartKind, Purpose};
use mlir_source::LineIndex;

use crate::changes::Warning;
use crate::test_file::TestFile;

/// A pattern that quotes a line of its own file is looked for so many lines above and below itself.
const QUOTED_LINES: usize = 40;

/// Formats a file, and lists the RUN and CHECK lines that may depend on the spacing that changes.
///
/// # Errors
///
/// Those of the formatter.
pub fn format<'a>(text: &'a [u8], config: &Config) -> Result<(Formatted<'a>, Vec<Warning>), Error> {
    format_lines(text, Language::Mlir, None, config)
}

/// As [`format()`], with the arguments of [`mlir_project::format_lines`].
///
/// # Errors
///
/// Those of the formatter.
pub fn format_lines<'a>(
    text: &'a [u8],
    language: Language,
    runs: Option<&[Range<usize>]>,
    config: &Config,
) -> Result<(Formatted<'a>, Vec<Warning>), Error> {
    let formatted = mlir_project::format_lines(text, language, runs, config)?;
    let mut warnings = Vec::new();
    if !formatted.is_changed() || memmem::find(text, b"RUN:").is_none() {
        return Ok((formatted, warnings));
    }
    let (old, new) = (TestFile::of(text), TestFile::of(&formatted.text));
    let (old_lines, new_lines) = (LineIndex::new(old.text), LineIndex::new(new.text));
    for (directive, moved) in old.directives.iter().zip(&new.directives) {
        let may_break = match directive.purpose {
            Purpose::Run => Commands::reads_as_text(old.slice(&directive.body)),
            Purpose::Check(_) if old.commands.shows_errors => {
                let before = text_around(old.text, &old_lines, directive.body.start);
                let after = text_around(new.text, &new_lines, moved.body.start);
                directive.parts(text).iter().any(|(kind, part)| {
                    let quote = squeezed(old.slice(part));
                    let count = |text: &[u8]| memmem::find_iter(text, &quote).count();
                    *kind == PartKind::Literal && quote.len() > 2 && count(&after) < count(&before)
                })
            }
            _ => false,
        };
        if may_break {
            warnings.push(Warning::new(
                directive.body.clone(),
                "this may depend on the spacing that changes",
            ));
        }
    }
    drop(new);
    Ok((formatted, warnings))
}

/// The lines around `offset` that have text, as FileCheck sees them.
fn text_around(text: &[u8], lines: &LineIndex, offset: usize) -> Vec<u8> {
    let line = |number: usize| &text[lines.range(number)];
    let has_text = |number: &usize| !line(*number).trim_ascii().is_empty();
    let here = lines.line_of(offset);
    let above = (0..here).rev().filter(has_text).take(QUOTED_LINES);
    let below = (here + 1..lines.count())
        .filter(has_text)
        .take(QUOTED_LINES);
    let near = above
        .chain(below)
        .map(|number| squeezed(line(number).trim_ascii()));
    Vec::from_iter(near).join(&b'\n')
}

/// With one space for each run of blanks.
fn squeezed(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::from_iter(
        text.iter()
            .map(|&byte| if byte == b'\t' { b' ' } else { byte }),
    );
    out.dedup_by(|next, kept| *next == b' ' && *kept == b' ');
    out
}
