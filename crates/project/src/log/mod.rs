//! Logs of `--mlir-print-ir-after-all` and its kin.

mod colours;
mod errors;
mod header;
mod places;
mod sieve;

use std::io::{self, BufRead};

use memchr::memmem;

pub use errors::{ErrorLine, is_caret};
use header::HEADER_WORDS;
pub use header::{DumpHeader, Moment, header_starts};
pub use sieve::sift;

/// One piece of IR in a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dump {
    /// `None` for IR that has no header, such as the tool's final output.
    pub header: Option<DumpHeader>,
    /// Whether it has `{...}` for its regions, as under `--mlir-print-skip-regions`.
    pub lacks_regions: bool,
    /// The offset of `text` in the log.
    pub start: u64,
    /// The line on which `text` starts, from 1.
    pub line: u64,
    /// The log's bytes from the header on, with spaces in place of all that is not MLIR.
    pub text: Vec<u8>,
    /// For the first dump of a log, the first error above its header.
    pub error_above: Option<ErrorLine>,
    /// The first error between its header and the next one.
    pub error_below: Option<ErrorLine>,
}

/// Reads a log dump by dump. It holds no more than the text from one header to the next.
pub struct Dumps<R> {
    reader: R,
    /// The header that ended the last stretch.
    next_header: Vec<u8>,
    start: u64,
    line: u64,
    /// The first error above the first header.
    early_error: Option<ErrorLine>,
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
            early_error: None,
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
        let mut error = None;
        let pieces = sieve::sift_with(&mut text, |line| {
            if error.is_none() {
                error = ErrorLine::or_crash(line);
            }
        });
        for piece in pieces {
            let (error_above, error_below) = match piece.header {
                Some(_) => (self.early_error.take(), error.take()),
                None => (None, None),
            };
            let range = piece.range;
            self.line += count_lines(&text[counted..range.start]);
            counted = range.start;
            dumps.push(Dump {
                header: piece.header,
                lacks_regions: piece.lacks_regions,
                start: self.start + range.start as u64,
                line: self.line,
                text: text[range].to_vec(),
                error_above,
                error_below,
            });
        }
        self.early_error = error;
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
