//! The lines in which a compiler says that it has failed.

use std::sync::LazyLock;

use regex::Regex;

use super::colours::without_colours;

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(?i-u)\b\w*(error|exception): |\bassert(ion)?\b(?u:.)*\bfail|\bcheck failed|\bUNREACHABLE executed|\bpanicked at|\bterminate called";
    Regex::new(words).expect("the pattern is valid")
});

/// A line that reports an error or a failed assertion.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ErrorLine {
    /// The line, without colours.
    pub text: String,
    /// Where the word that says so starts, after any place or name of a program.
    pub start: usize,
}

impl ErrorLine {
    /// `None` if the line says something else.
    pub fn of(line: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(without_colours(line).trim_ascii()).into_owned();
        let start = OPENING.find(&text)?.start();
        let is_aside = ["warning: ", "note: ", "remark: "]
            .iter()
            .any(|it| text[..start].contains(it));
        (!is_aside).then_some(Self { text, start })
    }

    /// As [`of`](Self::of), or else the line with which LLVM starts to report a crash.
    pub(super) fn or_crash(line: &[u8]) -> Option<Self> {
        if line.starts_with(b"Stack dump") {
            let text = "the tool crashed, and printed a stack dump".to_owned();
            return Some(Self { text, start: 0 });
        }
        // The lines of an operation that a note quotes are indented.
        if line.starts_with(b" ") {
            None
        } else {
            Self::of(line)
        }
    }
}

/// Whether this line only points into the quoted line above it.
pub fn is_caret(line: &[u8]) -> bool {
    let line = without_colours(line);
    line.contains(&b'^') && line.iter().all(|byte| b"^~ \t\r".contains(byte))
}
