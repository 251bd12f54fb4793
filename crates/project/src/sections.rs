//! The stretches of a file that MLIR reads one at a time.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use memchr::memmem;

use crate::lines::{blank, lines_with, trimmed};
use crate::lit::{Excuse, Reading, Script, announced_lines};
use crate::log::{self, DumpHeader};

/// A stretch of a file that is one module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section<'a> {
    /// Its place in the file. Offset `n` of `text` is offset `range.start + n` of the file.
    pub range: Range<usize>,
    /// The bytes of `range`. They are owned only where spaces stand in for what is not MLIR.
    pub text: Cow<'a, [u8]>,
    /// In a pass log, the dump's header. A dump may be one function of a larger module.
    pub dump: Option<DumpHeader>,
    /// Why its faults are not to be reported, if they are not.
    pub excuse: Option<Excuse>,
    /// Whether a `RUN` line reads it with `-verify-diagnostics`.
    pub verifies_diagnostics: bool,
    /// Whether a `RUN` line turns MLIR's verifier off.
    pub skips_verifier: bool,
}

impl Section<'_> {
    /// The lines that an `expected-error` points at, in order, as ranges of `text`. One that names no
    /// line gives the empty range at the end. There are none without `-verify-diagnostics`.
    pub fn announced_lines(&self) -> Vec<Range<usize>> {
        match self.verifies_diagnostics {
            true => announced_lines(&self.text),
            false => Vec::new(),
        }
    }
}

/// The sections of a file, in order and without overlap. A marker belongs to the section after it.
/// They cover the whole file, but for the parts of a `split-file` test that are not MLIR and the
/// stretches of a log that hold no IR.
///
/// ```
/// let text = b"// RUN: mlir-opt -split-input-file %s\nmodule {}\n// -----\nmodule {}\n";
/// let sections = mlir_project::sections(text);
/// assert_eq!(&*sections[1].text, b"// -----\nmodule {}\n");
/// ```
pub fn sections(text: &[u8]) -> Vec<Section<'_>> {
    let script = Script::of(text);
    if script.pipelines.is_empty() {
        let headers = log::header_starts(text);
        if !headers.is_empty() {
            return dumps(text, &headers);
        }
    }
    let mut words = script.pipelines.iter().flatten().flatten();
    let parts = if script.pipelines.is_empty() {
        Vec::new()
    } else {
        parts(text)
    };
    if parts.is_empty() || !words.any(|word| word.ends_with("split-file")) {
        let mut reading = Reading::of(&script, |word| {
            matches!(word, "%s" | "%/s") || word.ends_with("=%s")
        });
        // Some other program takes the parts, and only it knows how they are put together.
        let names_file = |name: &str| name.ends_with(".mlir") && !name.contains(' ');
        if !reading.is_fed_to_opt && parts.iter().any(|(name, _)| names_file(name)) {
            reading.excuse.get_or_insert(Excuse::Template);
        }
        return split(text, 0..text.len(), &reading);
    }
    let mut sections = Vec::new();
    for (name, range) in parts {
        let names_part = |word: &str| {
            let folder = word.strip_suffix(&*name);
            folder.is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', '}']))
        };
        let reading = Reading::of(&script, names_part);
        let extension = Path::new(&*name).extension();
        if extension.map_or(reading.is_fed_to_opt, |extension| {
            extension.eq_ignore_ascii_case("mlir")
        }) {
            sections.extend(split(text, range, &reading));
        }
    }
    sections
}

/// Each stretch from one of `starts` to the next, or to `end`.
fn stretches(starts: &[usize], end: usize) -> impl Iterator<Item = Range<usize>> + '_ {
    let ends = starts.iter().skip(1).copied().chain([end]);
    starts.iter().zip(ends).map(|(&start, end)| start..end)
}

fn dumps<'a>(text: &'a [u8], headers: &[usize]) -> Vec<Section<'a>> {
    let mut sections = Vec::new();
    for stretch in stretches(&[&[0], headers].concat(), text.len()) {
        let mut sifted = text[stretch.clone()].to_vec();
        for piece in log::sift(&mut sifted) {
            let range = stretch.start + piece.range.start..stretch.start + piece.range.end;
            let (written, sifted) = (&text[range.clone()], &sifted[piece.range]);
            let excuse = if piece.header.as_ref().is_some_and(|it| it.has_failed) {
                Some(Excuse::FailedPass)
            } else {
                piece.lacks_regions.then_some(Excuse::SkippedRegions)
            };
            sections.push(Section {
                text: if written == sifted {
                    written.into()
                } else {
                    sifted.to_vec().into()
                },
                range,
                excuse,
                dump: piece.header,
                verifies_diagnostics: false,
                skips_verifier: false,
            });
        }
    }
    sections
}

/// The parts that `split-file` makes: a name, and the text below its `//--- name`.
fn parts(text: &[u8]) -> Vec<(Cow<'_, str>, Range<usize>)> {
    let headings: Vec<_> = lines_with(text, b"--- ")
        .filter(|(line, at)| matches!(&text[line.start..*at], b"//" | [_]))
        .collect();
    let starts: Vec<_> = headings.iter().map(|(line, _)| line.start).collect();
    let parts = headings.iter().zip(stretches(&starts, text.len()));
    parts
        .map(|((line, at), stretch)| {
            let name = String::from_utf8_lossy(text[at + 4..line.end].trim_ascii());
            (name, (line.end + 1).min(stretch.end)..stretch.end)
        })
        .collect()
}

/// Where sections start. `mlir-opt` reads the rest of a marker's line as code, so a marker works only
/// before a comment or the line's end.
fn cuts(text: &[u8], marker: &[u8]) -> Vec<usize> {
    let cut_in = |(line, _): (Range<usize>, usize)| {
        let found = memmem::find_iter(&text[line.clone()], marker).find(|at| {
            let rest = text[line.start + at + marker.len()..line.end].trim_ascii_start();
            rest.is_empty() || rest.starts_with(b"//")
        })?;
        let before = trimmed(&text[line.start..line.start + found]);
        let is_after_code = !before.is_empty() && !before.starts_with(b"//");
        Some(line.start + if is_after_code { found } else { 0 })
    };
    lines_with(text, marker).filter_map(cut_in).collect()
}

fn split<'a>(file: &'a [u8], range: Range<usize>, reading: &Reading) -> Vec<Section<'a>> {
    let text = &file[range.clone()];
    let marker = reading.marker.as_deref().map(str::as_bytes);
    let mut starts = vec![0];
    starts.extend(marker.map(|marker| cuts(text, marker)).unwrap_or_default());
    starts.dedup();
    let section = |stretch: Range<usize>| {
        let mut text = Cow::from(&text[stretch.clone()]);
        if let Some(marker) = marker.filter(|marker| !marker.starts_with(b"//")) {
            let indent = text.len() - text.trim_ascii_start().len();
            if text[indent..].starts_with(marker) {
                blank(&mut text.to_mut()[indent..indent + marker.len()]);
            }
        }
        Section {
            range: range.start + stretch.start..range.start + stretch.end,
            text,
            dump: None,
            excuse: reading.excuse,
            verifies_diagnostics: reading.verifies_diagnostics,
            skips_verifier: reading.skips_verifier,
        }
    };
    stretches(&starts, text.len()).map(section).collect()
}
