//! The lines and columns of its own file that a test spells, as in `[[@LINE+1]]:5` or `a.mlir:12:5`.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use mlir_source::LineIndex;
use regex::bytes::{Captures, Regex};

use super::directives::{Directive, Purpose};

fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the patterns here are valid")
}

static RELATIVE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"@LINE *(?:([+-]) *(\d+))? *\]\](:\d|, col(?:umn)?(?::| =) \d)?"));
static ABSOLUTE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?:^|:)(\d+)(:\d)|(?:\.mlir|<stdin>)"?:(\d+)(:\d)?"#,
        r"|\bline(?::| =) (\d+)(, col(?:umn)?(?::| =) \d)?"
    ))
});
static ANY_LINE: LazyLock<Regex> = LazyLock::new(|| regex(r":(?:\{\{[^}]*\}\}|\[\[[^@]*?\]\]):\d"));

/// A place in the file that a directive depends on.
#[derive(Clone, Debug)]
pub struct SpelledPlace {
    /// The bytes of the directive that spell it.
    pub spelling: Range<usize>,
    /// It holds while no line is added or taken away in these bytes.
    pub counted: Range<usize>,
    /// The lines in which nothing may move sideways. It is empty if no column is spelled.
    pub fixed: Range<usize>,
}

fn number(captures: &Captures<'_>, group: usize) -> Option<usize> {
    str::from_utf8(captures.get(group)?.as_bytes())
        .ok()?
        .parse()
        .ok()
}

/// The number of the line in a match of [`ABSOLUTE`], and whether a column follows.
fn line_and_column(captures: &Captures<'_>) -> Option<(usize, bool)> {
    let group = [1, 3, 5]
        .into_iter()
        .find(|&it| captures.get(it).is_some())?;
    Some((number(captures, group)?, captures.get(group + 1).is_some()))
}

/// The lines that the code itself spells, as in `loc("a.cc":12:5)`. A pattern that has one repeats it.
fn lines_in_code(text: &[u8], directives: &[Directive]) -> HashSet<usize> {
    let (mut lines, mut start) = (HashSet::new(), 0);
    let bodies = directives.iter().map(|it| it.body.clone());
    for body in bodies.chain(Some(text.len()..text.len())) {
        let found = ABSOLUTE.captures_iter(&text[start..body.start]);
        lines.extend(found.filter_map(|it| Some(line_and_column(&it)?.0)));
        start = body.end;
    }
    lines
}

/// The places that `directives` spell. `sections` has the bytes of each module, in order.
pub fn spelled_places(
    text: &[u8],
    directives: &[Directive],
    sections: &[Range<usize>],
) -> Vec<SpelledPlace> {
    let (mut places, mut in_code) = (Vec::new(), None);
    if directives.is_empty() {
        return places;
    }
    let lines = LineIndex::new(text);
    for directive in directives.iter().filter(|it| it.purpose != Purpose::Run) {
        let (body, start) = (&text[directive.body.clone()], directive.body.start);
        if !body.iter().any(u8::is_ascii_digit) && !body.contains(&b'@') {
            continue;
        }
        let started = sections.partition_point(|it| it.start <= start);
        let section = sections[..started].last().cloned().unwrap_or(0..text.len());
        let mut add = |counted: Range<usize>, fixed: Range<usize>| {
            let spelling = directive.body.clone();
            places.push(SpelledPlace {
                spelling,
                counted,
                fixed,
            });
        };
        for captures in RELATIVE.captures_iter(body) {
            let (here, distance) = (lines.line_of(start), number(&captures, 2).unwrap_or(0));
            let there = match captures.get(1).map(|sign| sign.as_bytes()) {
                Some(b"-") => here.saturating_sub(distance),
                _ => here.saturating_add(distance),
            };
            let fixed = captures.get(3).map(|_| lines.range(there));
            let counted = lines.range(here.min(there)).start..lines.range(here.max(there)).end;
            add(counted, fixed.unwrap_or_default());
        }
        for (line, has_column) in ABSOLUTE
            .captures_iter(body)
            .filter_map(|it| line_and_column(&it))
        {
            if in_code
                .get_or_insert_with(|| lines_in_code(text, directives))
                .contains(&line)
            {
                continue;
            }
            // Tools count from the start of the file, or from that of the section.
            for origin in [0, section.start] {
                let there = lines.range(lines.line_of(origin).saturating_add(line).wrapping_sub(1));
                if line > 0 && !there.is_empty() {
                    add(origin..there.end, if has_column { there } else { 0..0 });
                }
            }
        }
        if ANY_LINE.is_match(body) {
            add(0..0, section);
        }
    }
    places
}
