//! The lines on which `-verify-diagnostics` expects an error.

use std::ops::Range;

use crate::lines::{contains, lines};

enum Target {
    Relative(isize),
    Above,
    Below,
    Unknown,
}

struct Mark {
    is_error: bool,
    target: Target,
}

/// What follows `expected-`.
fn mark(rest: &str) -> Option<Mark> {
    let mut kinds = ["error", "warning", "note", "remark"].into_iter();
    let (kind, rest) = kinds.find_map(|kind| Some((kind, rest.strip_prefix(kind)?)))?;
    let (designator, _) = rest.strip_prefix("-re").unwrap_or(rest).split_once("{{")?;
    let target = match designator.trim() {
        "" => Target::Relative(0),
        "@above" => Target::Above,
        "@below" => Target::Below,
        "@unknown" => Target::Unknown,
        other => Target::Relative(other.strip_prefix('@')?.parse().ok()?),
    };
    let is_error = kind == "error";
    Some(Mark { is_error, target })
}

/// How many lines away the mark points that follows `expected-`, if it counts them.
pub fn distance(rest: &[u8]) -> Option<isize> {
    match mark(&String::from_utf8_lossy(rest))?.target {
        Target::Relative(distance) => Some(distance),
        _ => None,
    }
}

fn mark_in(line: &[u8]) -> Option<Mark> {
    let line = line.trim_ascii_end();
    if !line.ends_with(b"}}") {
        return None;
    }
    let line = String::from_utf8_lossy(line);
    line.split("expected-").skip(1).find_map(mark)
}

/// The lines of `text` that an `expected-error` points at, in order. One that names no line, or a
/// line that is not there, gives the empty range at the text's end.
pub fn announced_lines(text: &[u8]) -> Vec<Range<usize>> {
    if !contains(text, "expected-error") {
        return Vec::new();
    }
    let lines: Vec<_> = lines(text, 0).collect();
    let marks: Vec<_> = lines
        .iter()
        .map(|line| mark_in(&text[line.clone()]))
        .collect();
    let plain: Vec<_> = (0..lines.len()).filter(|&at| marks[at].is_none()).collect();
    let mut announced = Vec::new();
    for (at, mark) in marks.iter().enumerate() {
        let Some(mark) = mark.as_ref().filter(|mark| mark.is_error) else {
            continue;
        };
        let next_plain = plain.partition_point(|&line| line < at);
        let target = match mark.target {
            Target::Relative(distance) => at.checked_add_signed(distance),
            Target::Above => plain[..next_plain].last().copied(),
            Target::Below => plain.get(next_plain).copied(),
            Target::Unknown => None,
        };
        let line = target.and_then(|target| lines.get(target).cloned());
        announced.push(line.unwrap_or(text.len()..text.len()));
    }
    announced.sort_by_key(|line| line.start);
    announced.dedup();
    announced
}
