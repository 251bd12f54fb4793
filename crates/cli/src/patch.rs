//! Unified diffs, which `git apply -p0` and `patch -p0` take.

use std::env;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::{Component, Path};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use mlir_rewrite::{Change, abridged, differences};
use mlir_source::Files;

use crate::{input, terminal};

const CONTEXT_LINES: usize = 3;
/// A longer line is context only where a patch cannot do without it.
const MAX_CONTEXT_BYTES: usize = 4096;

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// A file's name as both tools take it. They refuse a link, and a path with `.`, `..` or a root. So it
/// is the real file's path from the working directory or, if it is not under that, from the root.
fn name_of(path: &Path) -> String {
    if input::is_stdin(path) {
        return "-".to_owned();
    }
    let (real, here) = (
        Files::identity(path),
        env::current_dir().unwrap_or_default(),
    );
    let below = real.strip_prefix(Files::identity(&here)).unwrap_or(&real);
    let parts = below
        .components()
        .filter(|it| matches!(it, Component::Normal(_)));
    let name = Vec::from_iter(parts.map(|it| it.as_os_str().as_encoded_bytes())).join(&b'/');
    let is_plain = |text: &&str| {
        !text
            .chars()
            .any(|it| it.is_control() || matches!(it, '"' | '\\'))
            && text.trim() == *text
    };
    match str::from_utf8(&name).ok().filter(is_plain) {
        // Only a tab ends a name that has a blank.
        Some(name) if name.contains(' ') => format!("{name}\t"),
        Some(name) => name.to_owned(),
        None => {
            let escaped = name.iter().map(|&byte| match byte {
                b'"' | b'\\' | ..b' ' | 0x7F.. => format!("\\{byte:03o}"),
                _ => char::from(byte).to_string(),
            });
            format!("\"{}\"", String::from_iter(escaped))
        }
    }
}

/// The diff of a file, or nothing if it is the same.
pub fn of_file(path: &Path, old: &[u8], new: &[u8]) -> Vec<u8> {
    let path = &*name_of(path);
    let (old, new) = (lines(old), lines(new));
    let changes = differences(&old, &new);
    let line = |side: usize, at: usize| [&old, &new][side][at].to_vec();
    unified([path, path], old.len(), &changes, line, |_, at| at + 1)
}

/// `changes` are in order. `line` and `number` take a side, 0 for the old and 1 for the new, and the
/// index of a line there. The old side has `length` lines. The context is the new side's.
pub fn unified(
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

/// Prints a diff: byte for byte into a pipe or a file, and on a terminal as text, with large constants abridged.
pub fn print(patch: &[u8]) -> io::Result<()> {
    let shown;
    let mut patch = patch;
    if io::stdout().is_terminal() {
        shown = Vec::from_iter(lines(patch).into_iter().map(abridged)).concat();
        patch = &shown;
    }
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
        return print_source(patch);
    }
    let mut out = String::new();
    for (number, line) in terminal::printable(&String::from_utf8_lossy(patch))
        .lines()
        .enumerate()
    {
        let style = match line.bytes().next() {
            _ if number < 2 => Style::new().bold(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        out += &format!("{style}{line}{style:#}\n");
    }
    terminal::print(out.as_bytes())
}

/// Prints a file's text likewise.
pub fn print_source(text: &[u8]) -> io::Result<()> {
    if io::stdout().is_terminal() {
        return terminal::print(terminal::printable(&String::from_utf8_lossy(text)).as_bytes());
    }
    terminal::print(text)
}

#[cfg(test)]
mod tests {
    fn patch(old: &str, new: &str) -> String {
        String::from_utf8(super::of_file("f".as_ref(), old.as_bytes(), new.as_bytes())).unwrap()
    }

    #[test]
    fn a_huge_line_is_context_only_right_below_a_change() {
        let huge = "0".repeat(5000);
        let file = |a: &str, b: &str| format!("1\n2\n{a}\n3\n{huge}\n{b}\n{huge}\n4\n");
        assert_eq!(
            patch(&file("a", "b"), &file("A", "B")).replace(&huge, "huge"),
            "--- f\n+++ f\n@@ -2,3 +2,3 @@\n 2\n-a\n+A\n 3\n@@ -6,3 +6,3 @@\n-b\n+B\n huge\n 4\n"
        );
    }

    #[test]
    fn distant_changes_get_a_hunk_each() {
        assert_eq!(
            patch("a\n1\n2\n3\n4\n5\n6\n7\nb", "1\n2\n3\n4\n5\n6\n7\nc\n"),
            "--- f\n+++ f\n@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n\
             @@ -6,4 +5,4 @@\n 5\n 6\n 7\n-b\n\\ No newline at end of file\n+c\n"
        );
        assert_eq!(patch("", "a\n"), "--- f\n+++ f\n@@ -0,0 +1,1 @@\n+a\n");
        assert_eq!(patch("a\n", "a\n"), "");
    }
}
