//! What a file's comments ask of its layout.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};
use mlir_source::LineIndex;

use crate::ranges::{BYTE_ORDER_MARK, RangeSet, line_start, next_line};

/// The stretches of a text that a test depends on, by their bytes.
#[derive(Clone, Debug, Default)]
pub struct Pins {
    /// Whole lines that stay as they are.
    pub fixed: Vec<Range<usize>>,
    /// Where no blank line may go.
    pub counted: Vec<Range<usize>>,
}

pub struct Comments {
    /// From the line of a `fmt off` through that of the next `fmt on`, and the lines that are pinned.
    pub switched_off: RangeSet,
    /// The lines that an `@+2` or a `@LINE-3` counts.
    pub counted: RangeSet,
    /// The CHECK lines that would fall out of line if each took the indent of its code.
    pub aligned: RangeSet,
}

/// From the first `//` of a line to its end. It may be in a string, which only makes us careful.
struct Comment<'a> {
    line: Range<usize>,
    before: &'a [u8],
    text: &'a [u8],
}

impl Comments {
    pub fn of(text: &[u8], pins: Pins) -> Self {
        Self {
            switched_off: RangeSet::of([switched_off(text), pins.fixed].concat()),
            counted: RangeSet::of([counted(text), pins.counted].concat()),
            aligned: aligned(text),
        }
    }
}

fn comments(text: &[u8]) -> impl Iterator<Item = Comment<'_>> {
    let (finder, mut from) = (memmem::Finder::new(b"//"), 0);
    std::iter::from_fn(move || {
        let at = from + finder.find(&text[from..])?;
        from = next_line(text, at);
        let line = line_start(text, at)..from;
        let before = &text[line.start..at];
        Some(Comment {
            before: before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before),
            text: &text[at..from],
            line,
        })
    })
}

fn switched_off(text: &[u8]) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), None);
    for comment in comments(text) {
        let Some(order) = comment.text[2..].trim_ascii().strip_prefix(b"mlir-syntax:") else {
            continue;
        };
        let mut words = (order.split(u8::is_ascii_whitespace)).filter(|word| !word.is_empty());
        match (words.next(), words.next()) {
            (Some(b"fmt"), Some(b"off")) => start = start.or(Some(comment.line.start)),
            (Some(b"fmt"), Some(b"on")) => {
                ranges.extend(start.take().map(|start| start..comment.line.end));
            }
            _ => {}
        }
    }
    ranges.extend(start.map(|start| start..usize::MAX));
    ranges
}

/// The `+2` of `@+2` or `@LINE + 2`, given what follows the `@`.
fn line_offset(text: &[u8]) -> Option<isize> {
    let text = text.strip_prefix(b"LINE").unwrap_or(text);
    let (sign, rest) = match text.trim_ascii_start() {
        [b'+', rest @ ..] => (1, rest.trim_ascii_start()),
        [b'-', rest @ ..] => (-1, rest.trim_ascii_start()),
        _ => return None,
    };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    Some(
        sign * str::from_utf8(&rest[..digits])
            .ok()?
            .parse::<isize>()
            .ok()?,
    )
}

fn counted(text: &[u8]) -> Vec<Range<usize>> {
    let (mut ranges, mut lines) = (Vec::new(), None);
    for comment in comments(text) {
        let signs = memchr_iter(b'@', comment.text);
        for offset in signs.filter_map(|at| line_offset(&comment.text[at + 1..])) {
            let lines = lines.get_or_insert_with(|| LineIndex::new(text));
            let here = lines.line_of(comment.line.start);
            let there = here.saturating_add_signed(offset);
            ranges.push(lines.range(here.min(there)).start..lines.range(here.max(there)).end);
        }
    }
    ranges
}

/// A line such as `// CHECK-NEXT: pattern`, with the columns of its parts.
struct Directive {
    line: Range<usize>,
    slashes: usize,
    name_length: usize,
    colon: usize,
    pattern: usize,
}

impl Directive {
    fn of(comment: Comment<'_>) -> Option<Self> {
        let colon = memchr(b':', comment.text)?;
        let name = comment.text[2..colon].trim_ascii_start();
        let is_name = name.first()?.is_ascii_uppercase()
            && !name
                .iter()
                .any(|byte| byte.is_ascii_lowercase() || *byte == b' ');
        let slashes = comment.before.len();
        let pattern = comment.text[colon + 1..].trim_ascii_start();
        (is_name && comment.before.trim_ascii().is_empty()).then(|| Self {
            slashes,
            name_length: name.len(),
            colon: slashes + colon,
            pattern: slashes + comment.text.len() - pattern.len(),
            line: comment.line,
        })
    }
}

fn aligned(text: &[u8]) -> RangeSet {
    let directives: Vec<_> = comments(text).filter_map(Directive::of).collect();
    let mut ranges = Vec::new();
    for chain in directives.chunk_by(|a, b| a.colon == b.colon || a.pattern == b.pattern) {
        let mut pairs = chain.iter().zip(&chain[1..]);
        let is_deliberate = pairs.clone().any(|(a, b)| a.name_length != b.name_length);
        let moves_as_one = pairs.all(|(a, b)| a.slashes == b.slashes && a.line.end == b.line.start);
        if is_deliberate && !moves_as_one {
            ranges.extend(chain.iter().map(|directive| directive.line.clone()));
        }
    }
    RangeSet::of(ranges)
}
