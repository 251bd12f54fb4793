//! Text that is refused because it would not fit in memory. A failed allocation would end the process.

use std::fs::File;
use std::io::{self, Read};

use crate::limits::{MAX_GIBIBYTES, Refusal};

const MAX_BYTES: u64 = MAX_GIBIBYTES << 30;
/// A file below this size needs no thought about memory.
const SMALL_BYTES: usize = 1 << 20;
/// What a tree takes for each bracket, sigil, `:`, `=` and line, measured on generic operations.
const TREE_BYTES_PER_MARK: u64 = 140;
/// What the tables of an analysis take for each line and each `%`, measured on arith and on mixed dialects.
const TABLE_BYTES_PER_LINE: u64 = 200;
const TABLE_BYTES_PER_VALUE: u64 = 90;
const STRETCH_BYTES: usize = 4096;

/// Refuses a text that passes [`MAX_GIBIBYTES`].
pub fn check_size(bytes: u64) -> Result<(), Refusal> {
    if bytes > MAX_BYTES {
        return Err(Refusal::TooLarge);
    }
    Ok(())
}

/// All of a file, unless it is too large.
pub fn read_file(file: File) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    read_input(file, size)
}

/// All that `reader` gives, unless that is too much. It is expected to be `size` bytes.
pub fn read_input(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    check_size(size).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64).map_err(io::Error::other)?;
    Ok(bytes)
}

fn memory_limit() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let installed = system
        .cgroup_limits()
        .map_or(system.total_memory(), |limits| limits.total_memory);
    let limit = Some(installed + system.total_swap())
        .filter(|_| installed > 0)
        .unwrap_or(u64::MAX);
    #[cfg(unix)]
    let limit = limit.min(rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX));
    limit
}

/// Counting takes a while, and is of no use if even a text of nothing but marks would fit.
fn surely_fits(text: &[u8]) -> bool {
    text.len() < SMALL_BYTES || text.len() as u64 * (1 + TREE_BYTES_PER_MARK) <= memory_limit()
}

/// Refuses a text whose tree would not fit. Rows of numbers and strings, as in weights, cost little.
pub fn check_memory(text: &[u8]) -> Result<(), Refusal> {
    if surely_fits(text) {
        return Ok(());
    }
    let is_mark = |byte: &&u8| {
        matches!(
            byte,
            b'%' | b'('
                | b')'
                | b'{'
                | b'}'
                | b'<'
                | b'>'
                | b':'
                | b'='
                | b'#'
                | b'!'
                | b'@'
                | b'^'
                | b'\n'
        )
    };
    // With no branch, the test for a stretch of a blob takes vector instructions.
    let is_blob = |stretch: &[u8]| {
        stretch
            .iter()
            .fold(true, |all, byte| all & byte.is_ascii_hexdigit())
    };
    let code = text
        .chunks(STRETCH_BYTES)
        .filter(|stretch| !is_blob(stretch));
    let marks: usize = code
        .map(|stretch| stretch.iter().filter(is_mark).count())
        .sum();
    let needed = text.len() as u64 + TREE_BYTES_PER_MARK * marks as u64;
    check_needed("tree", needed)
}

/// Refuses a text whose tables would not fit, or the tree of one function, which an odd layout needs.
pub fn check_memory_for_tables(text: &[u8]) -> Result<(), Refusal> {
    if surely_fits(text) {
        return Ok(());
    }
    let (mut function_start, mut line_start) = (0, 0);
    for end in memchr::memchr_iter(b'\n', text) {
        let line = text[line_start..end].trim_ascii();
        if line.ends_with(b"{") && (line.contains(&b'@') || line.starts_with(b"\"")) {
            check_memory(&text[function_start..line_start])?;
            function_start = line_start;
        }
        line_start = end + 1;
    }
    check_memory(&text[function_start..])?;
    let count = |byte| memchr::memchr_iter(byte, text).count() as u64;
    let needed = 2 * text.len() as u64
        + TABLE_BYTES_PER_LINE * count(b'\n')
        + TABLE_BYTES_PER_VALUE * count(b'%');
    check_needed("tables", needed)
}

fn check_needed(what: &'static str, needed: u64) -> Result<(), Refusal> {
    let limit = memory_limit();
    if needed <= limit {
        return Ok(());
    }
    Err(Refusal::TooHeavy {
        what,
        needed: needed >> 20,
        limit: limit >> 20,
    })
}
