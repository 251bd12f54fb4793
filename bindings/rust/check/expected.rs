//! Where parsing first went wrong in a statement, and what would have been right there.
//!
//! A tree keeps neither. So the statement is parsed again, with the parser's log telling how far it
//! gets, and then once more for each sort of token that might have come next.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use tree_sitter::LogType;

use super::Diagnostic;
use super::found::{ends_line, found_at, next_token};
use crate::document::parser;

/// How many bytes may be parsed again for one document. After that, messages say less.
const BUDGET: usize = 4 << 20;
/// A longer statement is not parsed again.
const MAX_STATEMENT: usize = 16 << 10;
/// How far past the error node the token that the parser refused may reach.
const LOOKAHEAD: usize = 256;

const REGION_OPENING: &str = "module {\n";
/// It fits only after a whole statement.
const NEXT_STATEMENT: &str = "\n%v = a.b %v";

/// A sample of a sort of token, its description, and the samples that it makes needless to mention.
#[rustfmt::skip]
const SAMPLES: &[(&str, &str, &[&str])] = &[
    ("\"a.b\"()", "an operation", &["%v", "\"s\"", "word", "i1", "unit", "unknown", "eq", "oeq", "nsw", "fast", "to", "at", "x"]),
    ("word", "a name", &["i1", "unit", "unknown", "eq", "oeq", "nsw", "fast", "to", "at", "x"]),
    ("unit", "an attribute", &["i1", "1", "1.5", "\"s\"", "@s", "(", "[", "{", "#-}"]),
    ("i1", "a type", &["("]),
    ("unknown", "a location", &["\"s\"", "#-}"]),
    ("eq", "an integer predicate, such as `eq` or `slt`", &["\"s\""]),
    ("oeq", "a float predicate, such as `oeq` or `olt`", &["\"s\""]),
    ("nsw", "a flag: `nsw`, `nuw` or `none`", &["\"s\""]),
    ("fast", "a fastmath flag, such as `fast` or `nnan`", &["\"s\""]),
    ("%v", "a value", &[]),
    ("@s", "a symbol", &[]),
    ("^b", "a block", &[]),
    ("1.5", "a number", &["1"]),
    ("1", "an integer", &[]),
    ("\"s\"", "a string", &[]),
];

const PUNCTUATION: &[&str] = &[
    "to", "at", "x", ",", ":", "=", "->", ">=", "(", "[", "{", "<", ")", "]", "}", ">", "#-}",
];
const CLOSERS: &[&str] = &[")", "]", "}", ">"];

/// Follows the parser's log up to the first error.
#[derive(Default)]
struct Progress {
    /// Row and column after the last token that was accepted.
    accepted: (usize, usize),
    last_was_text: bool,
    failed: bool,
}

impl Progress {
    fn read(&mut self, line: &str) -> Option<()> {
        if self.failed || line.starts_with("detect_error") {
            self.failed = true;
        } else if let Some(token) = line.strip_prefix("lexed_lookahead sym:") {
            self.last_was_text = !token.starts_with("comment,")
                && !token.starts_with("_chunk_")
                && !token.ends_with("size:0");
        } else if line.starts_with("process ") && self.last_was_text {
            let (row, column) = line.split_once("row:")?.1.split_once(", col:")?;
            self.accepted = (row.parse().ok()?, column.parse().ok()?);
        }
        Some(())
    }
}

#[derive(Default)]
pub struct Explainer {
    spent: usize,
}

impl Explainer {
    /// The length of what the parser accepts of `text`, or `None` if it finds no error.
    fn accepted_length(&mut self, text: &[u8]) -> Option<usize> {
        self.spent += text.len() + LOOKAHEAD;
        let progress = Arc::new(Mutex::new(Progress::default()));
        let shared = Arc::clone(&progress);
        let mut parser = parser();
        parser.set_logger(Some(Box::new(move |kind, line| {
            if let (LogType::Parse, Ok(mut progress)) = (kind, shared.lock()) {
                progress.read(line);
            }
        })));
        parser.parse(text, None);
        let (row, column) = progress
            .lock()
            .ok()
            .filter(|progress| progress.failed)?
            .accepted;
        let line_start = row
            .checked_sub(1)
            .and_then(|row| memchr::memchr_iter(b'\n', text).nth(row))
            .map_or(0, |end| end + 1);
        Some(line_start + column)
    }

    fn accepts(&mut self, prefix: &[u8], sample: &str) -> bool {
        let text = [prefix, b" ", sample.as_bytes()].concat();
        self.accepted_length(&text)
            .is_none_or(|length| length == text.len())
    }

    /// `None` if it would cost too much, or the error does not recur out of its context.
    pub fn explain(
        &mut self,
        source: &[u8],
        statement: Range<usize>,
        in_region: bool,
    ) -> Option<Diagnostic> {
        if self.spent > BUDGET {
            return None;
        }
        let opening = if in_region { REGION_OPENING } else { "" };
        let end = source
            .len()
            .min(statement.end.min(statement.start + MAX_STATEMENT) + LOOKAHEAD);
        let text = [opening.as_bytes(), &source[statement.start..end]].concat();
        let accepted = self.accepted_length(&text)?.max(opening.len());
        let offset = statement.start + accepted - opening.len();
        if offset > statement.end || offset > statement.start + MAX_STATEMENT {
            return None;
        }

        let prefix = &text[..accepted];
        let next = next_token(source, offset);
        if next < source.len() && ends_line(source, offset) && self.accepts(prefix, NEXT_STATEMENT)
        {
            let (range, found) = found_at(source, next);
            return Some(Diagnostic::new(
                range,
                format!("expected an operation, found {found}"),
            ));
        }
        let samples = SAMPLES
            .iter()
            .map(|&(sample, ..)| sample)
            .chain(PUNCTUATION.iter().copied());
        let fitting: Vec<_> = samples
            .filter(|sample| self.accepts(prefix, sample))
            .collect();
        let (range, found) = found_at(source, offset);
        let message = if !CLOSERS.iter().all(|closer| fitting.contains(closer)) {
            format!("expected {}, found {found}", describe(fitting)?)
        } else if source.get(offset) == Some(&b'\\') {
            // Only inside a string does every bracket fit.
            r#"expected an escape: `\n`, `\t`, `\"`, `\\` or two hexadecimal digits"#.to_owned()
        } else {
            "expected `\"`: a string must end on its line".to_owned()
        };
        Some(Diagnostic::new(range, message))
    }
}

fn describe(mut fitting: Vec<&str>) -> Option<String> {
    let is_free_form = ["word", "@s", "=", "->"]
        .iter()
        .all(|sample| fitting.contains(sample));
    if is_free_form {
        let closer = CLOSERS
            .iter()
            .find(|closer| fitting.contains(closer) && **closer != "}");
        let closer = closer.or(fitting.iter().find(|sample| **sample == "}"));
        return Some(
            closer.map_or("the rest of the operation".to_owned(), |closer| {
                format!("`{closer}`")
            }),
        );
    }
    let mut words = Vec::new();
    for (sample, description, covered) in SAMPLES {
        if fitting.contains(sample) {
            words.push((*description).to_owned());
            fitting.retain(|other| !covered.contains(other));
        }
    }
    words.extend(
        PUNCTUATION
            .iter()
            .filter(|mark| fitting.contains(mark))
            .map(|mark| format!("`{mark}`")),
    );
    let last = words.pop()?;
    Some(if words.is_empty() {
        last
    } else {
        format!("{} or {last}", words.join(", "))
    })
}
