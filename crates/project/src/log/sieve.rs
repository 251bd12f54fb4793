//! Telling the IR in a log from all else that a compiler prints.

use std::ops::Range;

use memchr::memmem;
use tree_sitter_mlir::lexer;

use super::colours::{blank_colours, without_colours};
use super::errors::is_caret;
use super::header::DumpHeader;
use super::places::blank_pretty_places;
use crate::lines::{blank, contains, line_end, lines, lines_with};

/// One piece of IR among the text from one header to the next.
pub struct Sifted {
    pub range: Range<usize>,
    pub header: Option<DumpHeader>,
    /// It has `{...}` for its regions.
    pub lacks_regions: bool,
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.$".contains(byte)
}

fn is_alias_definition(line: &[u8]) -> bool {
    let name = line
        .iter()
        .skip(1)
        .take_while(|byte| is_name_byte(byte) || **byte == b'-');
    matches!(line, [b'#' | b'!', ..])
        && line[1 + name.count()..]
            .trim_ascii_start()
            .starts_with(b"=")
}

fn is_module(line: &[u8]) -> bool {
    let openings = [
        "module {",
        "module @",
        "module attributes",
        "\"builtin.module\"",
        "builtin.module",
    ];
    openings
        .iter()
        .any(|opening| line.starts_with(opening.as_bytes()))
}

fn is_operation(line: &[u8]) -> bool {
    let is_quoted = line.starts_with(b"\"");
    let line = &line[usize::from(is_quoted)..];
    let (name, rest) = line.split_at(line.iter().take_while(|byte| is_name_byte(byte)).count());
    let is_name = name.first().is_some_and(u8::is_ascii_alphabetic)
        && name.contains(&b'.')
        && !name.ends_with(b".");
    match is_quoted {
        true => is_name && rest.starts_with(b"\"("),
        false => {
            line.starts_with(b"%")
                || (is_name && matches!(rest, [] | [b' ' | b'(' | b'<' | b'\r', ..]))
        }
    }
}

fn is_diagnostic(line: &[u8]) -> bool {
    let head = line.split(|&byte| byte == b'{').next().unwrap_or_default();
    let is_code = is_alias_definition(line) || is_operation(line) || is_module(line);
    !is_code
        && ["error: ", "warning: ", "note: ", "remark: "]
            .iter()
            .any(|word| contains(head, word))
}

/// Tells MLIR from noise by what stands in the first column, since the printer indents all else.
#[derive(Default)]
struct Sieve {
    is_in_code: bool,
    /// An operation's region, or the resources, have not been closed yet.
    is_open: bool,
    has_operation: bool,
    /// A blank line or noise has come since the operation ended.
    is_past_operation: bool,
    /// The last line was code that ended in an opening bracket or a comma, other than a region's brace.
    is_in_list: bool,
}

enum Verdict {
    Code,
    Noise,
    StartsOtherIr,
}

impl Sieve {
    fn judge(&mut self, line: &[u8]) -> Verdict {
        let line = line.trim_ascii_end();
        let verdict = self.judge_by_start(line);
        self.is_in_list = matches!(verdict, Verdict::Code)
            && matches!(line.last(), Some(b'[' | b'(' | b'<' | b','))
            && !line.starts_with(b"//");
        verdict
    }

    /// Whether a line at the margin goes on with an attribute. A dialect that prints one over several
    /// lines does not know how far its operation is indented.
    fn continues_attribute(&self, line: &[u8]) -> bool {
        let closes = matches!(line, [b']' | b'>', ..] | [b'}' | b')', b']' | b'>', ..]);
        let is_item = self.is_in_list && !line.starts_with(b"}") && !is_diagnostic(line);
        self.is_in_code && (is_item || (closes && (self.is_open || !self.is_past_operation)))
    }

    fn judge_by_start(&mut self, line: &[u8]) -> Verdict {
        let kept = |is_code| {
            if is_code {
                Verdict::Code
            } else {
                Verdict::Noise
            }
        };
        match line {
            [] => {
                self.is_past_operation |= self.has_operation && !self.is_open;
                return Verdict::Code;
            }
            [b' ' | b'\t', ..] => {
                let is_frame = matches!(line.trim_ascii_start(), [b'#', b'0'..=b'9', ..]);
                self.is_in_code &= !is_frame && (self.is_open || !self.is_past_operation);
                self.is_open |= self.is_in_code && line.ends_with(b"{");
                return kept(self.is_in_code);
            }
            [b'/', b'/', ..] => return Verdict::Code,
            _ if self.continues_attribute(line) => self.is_open |= line.ends_with(b"{"),
            [b'^', ..] => return kept(self.is_in_code),
            [b'{', b'-', b'#', ..] => (self.is_in_code, self.is_open) = (true, true),
            [b'}' | b')' | b'{', ..] | [b'#', b'-', b'}', ..] => {
                self.is_open = self.is_in_code && line.ends_with(b"{");
            }
            _ if is_alias_definition(line) || is_module(line) => {
                if self.is_past_operation {
                    return Verdict::StartsOtherIr;
                }
                self.is_in_code = true;
                self.has_operation |= is_module(line);
                self.is_open |= line.ends_with(b"{");
            }
            _ if is_operation(line) && (self.is_in_code || !self.has_operation) => {
                (self.is_in_code, self.has_operation) = (true, true);
                self.is_past_operation = false;
                self.is_open |= line.ends_with(b"{");
            }
            // Another thread's message may land in the middle of a dump.
            _ if self.is_open && is_diagnostic(line) && !line.ends_with(b"{") => {
                return Verdict::Noise;
            }
            _ => {
                (self.is_in_code, self.is_open) = (false, false);
                self.is_past_operation |= self.has_operation;
            }
        }
        kept(self.is_in_code)
    }
}

/// Blanks the noise in `text`, which runs from one header to the next, and gives its pieces of IR.
pub fn sift(text: &mut [u8]) -> Vec<Sifted> {
    sift_with(text, |_| {})
}

/// As [`sift`], and shows each line of noise to `notice` first.
pub fn sift_with(text: &mut [u8], mut notice: impl FnMut(&[u8])) -> Vec<Sifted> {
    let first_end = line_end(text, 0);
    let mut header = DumpHeader::parse(&text[..first_end]);
    let mut at = 0;
    if header.is_some() {
        // What is left of the line is a comment.
        let comment = memmem::find(&text[..first_end], b"// ").unwrap_or(first_end);
        blank(&mut text[..comment]);
        at = first_end + 1;
    }
    let (mut pieces, mut start, mut sieve) = (Vec::new(), 0, Sieve::default());
    while at < text.len() {
        let mut end = line_end(text, at);
        let line = without_colours(&text[at..end]);
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        match sieve.judge(line) {
            Verdict::Code => {}
            Verdict::StartsOtherIr => {
                pieces.push((start..at, header.take()));
                (start, sieve) = (at, Sieve::default());
                continue;
            }
            Verdict::Noise => {
                notice(line);
                // A message quotes a line of the input above its caret.
                if is_diagnostic(line) {
                    let caret = lines(text, end + 1)
                        .nth(1)
                        .filter(|line| is_caret(&text[line.clone()]));
                    end = caret.map_or(end, |caret| caret.end);
                }
                blank(&mut text[at..end]);
            }
        }
        at = end + 1;
    }
    if sieve.has_operation || header.is_some() {
        pieces.push((start..text.len(), header));
    }
    blank_colours(text);
    let finished = |(range, header): (Range<usize>, _)| {
        let piece = &mut text[range.clone()];
        blank_pretty_places(piece);
        Sifted {
            lacks_regions: blank_skipped_regions(piece),
            range,
            header,
        }
    };
    pieces.into_iter().map(finished).collect()
}

/// Empties each `{...}` that stands for a region of the outermost operation, and tells if there was one.
fn blank_skipped_regions(text: &mut [u8]) -> bool {
    let mut found = Vec::new();
    for (line, _) in lines_with(text, b"{...}") {
        let code = &text[line.clone()];
        if !is_operation(code) && !is_module(code) {
            continue;
        }
        let tokens = lexer::tokens(&text[..line.end], line.start);
        let braces = tokens.filter(|token| text[token.range.start..].starts_with(b"{...}"));
        found.extend(braces.map(|brace| brace.range.start + 1..brace.range.start + 4));
    }
    for dots in &found {
        blank(&mut text[dots.clone()]);
    }
    !found.is_empty()
}
