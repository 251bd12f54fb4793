//! Logs of `--mlir-print-ir-after-all` and its kin.

use std::io::{self, BufRead};
use std::ops::Range;

use memchr::{memchr, memmem};

use crate::lines::{blank, contains, line_end, lines, lines_with, trimmed};

const ESCAPE: u8 = 0x1b;
const HEADER_WORDS: &[u8] = b" IR Dump ";

/// When a dump was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Before its pass ran.
    Before,
    /// After its pass ran.
    After,
}

/// The line `// -----// IR Dump After CSE (cse) //----- //`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DumpHeader {
    /// Before or after.
    pub moment: Moment,
    /// The pass's name, such as `CSE`.
    pub pass: String,
    /// Its flag, such as `cse`, if the header has one.
    pub argument: Option<String>,
    /// With `--mlir-print-ir-module-scope`, what the pass ran on: `'func.func' operation: @f`.
    pub scope: Option<String>,
    /// Whether the pass failed.
    pub has_failed: bool,
}

/// The length of the terminal's control sequence at the start of `text`.
fn sequence_length(text: &[u8]) -> usize {
    let Some(rest) = text.strip_prefix(b"\x1b[") else {
        return 1;
    };
    let parameters = rest
        .iter()
        .take_while(|byte| matches!(byte, b'0'..=b'?'))
        .count();
    2 + parameters + usize::from(rest.get(parameters).is_some_and(u8::is_ascii_alphabetic))
}

fn without_colours(mut line: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    let mut plain = Vec::new();
    let whole = line;
    while let Some(at) = memchr(ESCAPE, line) {
        plain.extend(&line[..at]);
        line = &line[at + sequence_length(&line[at..])..];
    }
    if line.len() == whole.len() {
        return whole.into();
    }
    plain.extend(line);
    plain.into()
}

impl DumpHeader {
    fn parse(line: &[u8]) -> Option<Self> {
        let line = without_colours(line);
        let line = String::from_utf8_lossy(trimmed(&line));
        let (opening, title) = line.split_once(" IR Dump ")?;
        // A program's other output may lack its line break, but a comment is no header.
        let opening = ["// -----//", "// ***", "***"]
            .iter()
            .find_map(|o| opening.strip_suffix(o))?;
        if opening.contains("//") || opening.contains('"') {
            return None;
        }
        let title = title.trim_end_matches(['/', '-', '*', ' ']);
        let (moment, title) = match title.split_once(' ')? {
            ("Before", title) => (Moment::Before, title),
            ("After", title) => (Moment::After, title),
            _ => return None,
        };
        let (title, scope) = match title.split_once(" ('") {
            Some((title, scope)) => (title, Some(format!("'{}", scope.trim_end_matches(')')))),
            None => (title, None),
        };
        let has_failed = title.contains(" Failed");
        let title = title.replacen(" Failed", "", 1);
        let (pass, argument) = match title.split_once(": ").or(title.rsplit_once(" (")) {
            Some((pass, argument)) => (pass, Some(argument.trim_end_matches(')').to_owned())),
            None => (&*title, None),
        };
        Some(Self {
            moment,
            pass: pass.to_owned(),
            argument,
            scope,
            has_failed,
        })
    }
}

/// Where each header's line starts.
pub fn header_starts(text: &[u8]) -> Vec<usize> {
    let lines = lines_with(text, HEADER_WORDS).map(|(line, _)| line);
    let headers = lines.filter(|line| DumpHeader::parse(&text[line.clone()]).is_some());
    headers.map(|line| line.start).collect()
}

/// One piece of IR in a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dump {
    /// `None` for IR that has no header, such as the tool's final output.
    pub header: Option<DumpHeader>,
    /// The offset of `text` in the log.
    pub start: u64,
    /// The line on which `text` starts, from 1.
    pub line: u64,
    /// The log's bytes from the header on, with spaces in place of all that is not MLIR.
    pub text: Vec<u8>,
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

fn is_caret(line: &[u8]) -> bool {
    let line = without_colours(line);
    line.contains(&b'^') && line.iter().all(|byte| b"^~ \t\r".contains(byte))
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
}

enum Verdict {
    Code,
    Noise,
    StartsOtherIr,
}

impl Sieve {
    fn judge(&mut self, line: &[u8]) -> Verdict {
        let kept = |is_code| {
            if is_code {
                Verdict::Code
            } else {
                Verdict::Noise
            }
        };
        let line = line.trim_ascii_end();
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
pub fn sift(text: &mut [u8]) -> Vec<(Range<usize>, Option<DumpHeader>)> {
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
    let mut from = 0;
    while let Some(found) = memchr(ESCAPE, &text[from..]) {
        let sequence = from + found..from + found + sequence_length(&text[from + found..]);
        from = sequence.end;
        blank(&mut text[sequence]);
    }
    pieces
}

/// Reads a log dump by dump. It holds no more than the text from one header to the next.
pub struct Dumps<R> {
    reader: R,
    /// The header that ended the last stretch.
    next_header: Vec<u8>,
    start: u64,
    line: u64,
    ready: std::vec::IntoIter<Dump>,
}

impl<R: BufRead> Dumps<R> {
    /// Text without any header is one dump, if it has an operation.
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            next_header: Vec::new(),
            start: 0,
            line: 1,
            ready: Vec::new().into_iter(),
        }
    }

    fn read_stretch(&mut self) -> io::Result<Vec<u8>> {
        let finder = memmem::Finder::new(HEADER_WORDS);
        let mut text = std::mem::take(&mut self.next_header);
        loop {
            let start = text.len();
            if self.reader.read_until(b'\n', &mut text)? == 0 {
                return Ok(text);
            }
            let line = &text[start..];
            if start > 0 && finder.find(line).is_some() && DumpHeader::parse(line).is_some() {
                self.next_header = text.split_off(start);
                return Ok(text);
            }
        }
    }

    fn dumps_of(&mut self, mut text: Vec<u8>) -> Vec<Dump> {
        let count_lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count() as u64;
        let (mut dumps, mut counted) = (Vec::new(), 0);
        for (range, header) in sift(&mut text) {
            self.line += count_lines(&text[counted..range.start]);
            counted = range.start;
            dumps.push(Dump {
                header,
                start: self.start + range.start as u64,
                line: self.line,
                text: text[range].to_vec(),
            });
        }
        self.line += count_lines(&text[counted..]);
        self.start += text.len() as u64;
        dumps
    }
}

impl<R: BufRead> Iterator for Dumps<R> {
    type Item = io::Result<Dump>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(dump) = self.ready.next() {
                return Some(Ok(dump));
            }
            match self.read_stretch() {
                Ok(text) if text.is_empty() => return None,
                Ok(text) => self.ready = self.dumps_of(text).into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
