//! The test's text with some checks taken out and others put in.

use std::collections::BTreeMap;
use std::ops::Range;

use mlir_project::CheckKind;
use mlir_rewrite::line_ending;
use tree_sitter_mlir::Edit;

use super::groups::Pairing;
use super::writer::Check;

/// What a line of a draft is.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The test's line with this number.
    Line(usize),
    /// A new check about this unit of the output.
    Unit(usize),
}

/// New checks, and the line before which they go.
pub struct Insertion {
    pub line: usize,
    pub unit: usize,
    pub checks: Vec<Check>,
}

/// How new lines are spelled.
#[derive(Clone, Copy)]
pub struct Style<'s> {
    pub prefix: &'s str,
    /// Whether blanks after the colon would be a part of the pattern.
    pub is_exact: bool,
}

impl Style<'_> {
    fn spell(self, check: &Check) -> String {
        let mut suffixes = CheckKind::SUFFIXES.into_iter();
        let suffix = suffixes.find(|it| it.0 == check.kind).map_or("", |it| it.1);
        let width = match check.kind {
            _ if self.is_exact => 0,
            CheckKind::Dag => "-DAG: ".len(),
            _ => "-LABEL: ".len(),
        };
        format!(
            "// {}{:width$}{}",
            self.prefix,
            format!("{suffix}:"),
            check.pattern
        )
    }
}

pub struct Draft {
    /// In order and apart.
    pub edits: Vec<Edit>,
    /// One for each line of the edited text.
    pub origins: Vec<Origin>,
}

impl Draft {
    /// `removed` has indices of directives, and both lists are in order.
    pub fn of(
        pairing: &Pairing<'_>,
        removed: &[usize],
        insertions: &[Insertion],
        style: Style<'_>,
    ) -> Self {
        let (source, text) = (&pairing.source, pairing.file.text);
        let ending = line_ending(text);
        let cuts = cuts(pairing, removed);
        let (mut edits, mut origins) = (Vec::new(), Vec::new());
        let mut insertions = insertions.iter().peekable();
        for line in 0..=source.lines.count() {
            let range = source.lines.range(line);
            let (mut new, mut start) = (String::new(), range.start);
            if line == source.lines.count() {
                start = text.len();
            } else if line == 0 && text.starts_with("\u{feff}".as_bytes()) {
                start += "\u{feff}".len();
            }
            while let Some(insertion) =
                insertions.next_if(|it| it.line.min(source.lines.count()) == line)
            {
                let indent = indent_at(pairing, insertion);
                for check in &insertion.checks {
                    new += &format!("{indent}{}{ending}", style.spell(check));
                    origins.push(Origin::Unit(insertion.unit));
                }
            }
            if !new.is_empty() {
                if start == text.len() && !text.ends_with(b"\n") {
                    new.insert_str(0, ending);
                }
                edits.push(Edit {
                    range: start..start,
                    text: new,
                });
            }
            let cut = cuts.get(&line);
            if !range.is_empty() && cut != Some(&range) {
                origins.push(Origin::Line(line));
            }
            edits.extend(cut.map(|cut| Edit {
                range: cut.clone(),
                text: String::new(),
            }));
        }
        Self { edits, origins }
    }
}

/// New lines are indented as the one that they go on from, or else as the one below them.
fn indent_at(pairing: &Pairing<'_>, insertion: &Insertion) -> String {
    let goes_on = insertion
        .checks
        .first()
        .is_some_and(|it| it.kind.follows_on());
    let line = pairing
        .source
        .line(insertion.line.saturating_sub(usize::from(goes_on)));
    String::from_utf8_lossy(&line[..line.len() - line.trim_ascii_start().len()]).into_owned()
}

/// The bytes to take out, by their lines. Code or prose before a directive stays.
fn cuts(pairing: &Pairing<'_>, removed: &[usize]) -> BTreeMap<usize, Range<usize>> {
    let (source, text) = (&pairing.source, pairing.file.text);
    let is_bare = |bytes: &[u8]| bytes.iter().all(|byte| b"/ \t".contains(byte));
    let (mut cuts, mut previous) = (BTreeMap::new(), None);
    for &index in removed {
        let (directive, line) = (&pairing.file.directives[index], pairing.line_of(index));
        let whole = source.lines.range(line);
        if !is_bare(&text[whole.start..directive.prefix.start]) {
            let has_prose = !is_bare(&text[directive.comment.start..directive.prefix.start]);
            let start = if has_prose {
                directive.prefix.start
            } else {
                directive.comment.start
            };
            cuts.insert(
                line,
                text[..start].trim_ascii_end().len()..directive.comment.end,
            );
            continue;
        }
        // Empty lines between two that go were only there to part them.
        let gap = previous.map_or(line, |previous: usize| previous + 1)..line;
        if gap.clone().all(|it| is_bare(source.line(it))) {
            cuts.extend(gap.map(|it| (it, source.lines.range(it))));
        }
        cuts.insert(line, whole);
        previous = Some(line);
    }
    cuts
}
