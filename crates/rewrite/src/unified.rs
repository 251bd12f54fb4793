//! Differences as the text of a unified diff.

use std::ops::Range;

use mlir_source::LineIndex;

use crate::align::{Change, differences};
use crate::diff::changes;
use crate::units::Listing;

const CONTEXT_LINES: usize = 3;
/// A longer line is context only where a patch cannot do without it.
const MAX_CONTEXT_BYTES: usize = 4096;

/// Some units of a text.
pub struct Side<'a> {
    /// What the diff's head calls it.
    pub name: &'a str,
    /// The text that `listing` was made from.
    pub text: &'a [u8],
    /// All of its units.
    pub listing: &'a Listing,
    /// The indices of those that are compared.
    pub units: &'a [usize],
    /// The number of the text's first line.
    pub first_line: usize,
}

/// A diff with a line for each unit. The head of each hunk has the numbers of the texts' own lines.
pub fn diff_of_units(sides: [&Side<'_>; 2], changes: &[Change]) -> Vec<u8> {
    let indices = sides.map(|side| LineIndex::new(side.text));
    unified(
        sides.map(|side| side.name),
        sides[0].units.len(),
        changes,
        |side, at| {
            sides[side]
                .listing
                .line(sides[side].units[at], sides[side].text)
        },
        |side, at| {
            let Side {
                listing,
                units,
                first_line,
                ..
            } = sides[side];
            units.get(at).map_or(0, |&unit| {
                first_line + indices[side].line_of(listing.units[unit].range.start)
            })
        },
    )
}

/// The structural diff of two texts with these names and listings. It is empty if they do not differ.
pub fn structural_diff(names: [&str; 2], texts: [&[u8]; 2], listings: [&Listing; 2]) -> Vec<u8> {
    let units = listings.map(|listing| Vec::from_iter(0..listing.units.len()));
    let [old, new] = [0, 1].map(|side| Side {
        name: names[side],
        text: texts[side],
        listing: listings[side],
        units: &units[side],
        first_line: 1,
    });
    diff_of_units([&old, &new], &changes(old.listing, new.listing))
}

/// The diff of the lines of a file, which `patch` takes. It is empty if they do not differ.
pub fn line_diff(name: &str, texts: [&[u8]; 2]) -> Vec<u8> {
    let lines = texts.map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    let changes = differences(&lines[0], &lines[1]);
    let line = |side: usize, at: usize| lines[side][at].to_vec();
    unified([name, name], lines[0].len(), &changes, line, |_, at| at + 1)
}

/// `changes` are in order. `line` and `number` take a side, 0 for the old and 1 for the new, and the
/// index of a line there. The old side has `length` lines. The context is the new side's.
fn unified(
    names: [&str; 2],
    length: usize,
    changes: &[Change],
    line: impl Fn(usize, usize) -> Vec<u8>,
    number: impl Fn(usize, usize) -> usize,
) -> Vec<u8> {
    if changes.is_empty() {
        return Vec::new();
    }
    let mut out = format!("--- {}\n+++ {}\n", names[0], names[1]).into_bytes();
    let is_short = |at: &usize| line(1, *at).len() <= MAX_CONTEXT_BYTES;
    let are_close = |a: &Change, b: &Change| {
        b.0.start - a.0.end <= 2 * CONTEXT_LINES && (a.1.end + 1..b.1.start).all(|at| is_short(&at))
    };
    for hunk in changes.chunk_by(are_close) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let above = first.0.start.min(first.1.start).min(CONTEXT_LINES);
        let below = (length - last.0.end).min(CONTEXT_LINES);
        // git takes a hunk with no line below it for the end of the file, and so does `patch` one with
        // fewer lines below than above.
        let after = below.min(
            1 + (last.1.end + 1..last.1.end + below)
                .take_while(is_short)
                .count(),
        );
        let before = (first.1.start - above..first.1.start)
            .rev()
            .take_while(is_short)
            .count();
        let before = match after {
            0 => before.max(above.min(1)),
            _ if after < below => before.min(after),
            _ => before,
        };
        let place = |side: usize, start: usize, end: usize| match end + after + before - start {
            0 => "0,0".to_owned(),
            count => format!("{},{count}", number(side, start - before)),
        };
        let places = [
            place(0, first.0.start, last.0.end),
            place(1, first.1.start, last.1.end),
        ];
        out.extend(format!("@@ -{} +{} @@\n", places[0], places[1]).bytes());
        let mut push = |sign: u8, lines: Range<usize>| {
            for at in lines {
                out.push(sign);
                out.extend(line(usize::from(sign != b'-'), at));
                if !out.ends_with(b"\n") {
                    out.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        };
        let mut at = first.1.start - before;
        for (gone, come) in hunk {
            push(b' ', at..come.start);
            push(b'-', gone.clone());
            push(b'+', come.clone());
            at = come.end;
        }
        push(b' ', at..at + after);
    }
    out
}
