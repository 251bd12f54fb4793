//! Unified diffs, which `git apply -p0` and `patch -p0` take.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Component, Path};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use mlir_rewrite::{abridged, line_diff};
use mlir_source::Files;

use crate::{input, terminal};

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
    line_diff(&name_of(path), [old, new])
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
