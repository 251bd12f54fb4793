//! The largest input that the command takes.

use std::path::Path;

use anyhow::{Result, ensure};
use mlir_project::MAX_NESTING;

const MAX_GIBIBYTES: u64 = 1;
pub const MAX_BYTES: u64 = MAX_GIBIBYTES << 30;

/// A file below this size needs no thought about memory.
const SMALL_BYTES: usize = 1 << 20;
/// What a tree takes for each bracket, sigil, `:`, `=` and line, measured on generic operations.
const TREE_BYTES_PER_MARK: u64 = 140;
/// What the tables of an analysis take for each line and each `%`, measured on arith and on mixed dialects.
const TABLE_BYTES_PER_LINE: u64 = 200;
const TABLE_BYTES_PER_VALUE: u64 = 90;
const STRETCH_BYTES: usize = 4096;

pub fn help() -> String {
    format!(
        "Exit status: 0 if all is well, 1 for faults in the input, 2 if the command could not run.\n\
         Limits: a file may hold {MAX_GIBIBYTES} GiB, if its tree fits in memory, and nest brackets {MAX_NESTING} deep."
    )
}

pub fn check_size(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MAX_BYTES,
        "it is larger than the limit of {MAX_GIBIBYTES} GiB"
    );
    Ok(())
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
pub fn check_memory(text: &[u8]) -> Result<()> {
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
pub fn check_memory_for_tables(text: &[u8]) -> Result<()> {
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

fn check_needed(what: &str, needed: u64) -> Result<()> {
    let limit = memory_limit();
    ensure!(
        needed <= limit,
        "its {what} would take about {} MiB, and the limit of memory here is {} MiB",
        needed >> 20,
        limit >> 20
    );
    Ok(())
}

/// From now on a failed allocation, which aborts in Rust and in tree-sitter alike, names the largest
/// file so far and exits with 2.
#[cfg(unix)]
#[expect(unsafe_code, reason = "only a signal handler runs after an abort")]
pub fn blame_for_abort(path: &Path, size: usize) {
    use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

    static LARGEST: AtomicUsize = AtomicUsize::new(SMALL_BYTES);
    static MESSAGE: AtomicPtr<String> = AtomicPtr::new(std::ptr::null_mut());

    extern "C" fn on_abort(_: libc::c_int) {
        // SAFETY: the message is set before this handler, and never freed. Both calls are safe in a handler.
        unsafe {
            let message = &*MESSAGE.load(Ordering::Acquire);
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(crate::Outcome::CouldNotRun as i32);
        }
    }

    if LARGEST.fetch_max(size, Ordering::Relaxed) < size {
        let path = crate::terminal::printable_path(path);
        let message = format!("error: gave up on {path}, most likely for lack of memory\n");
        MESSAGE.store(Box::leak(Box::new(message)), Ordering::Release);
        // SAFETY: the handler has the signature that `signal` wants.
        unsafe {
            libc::signal(
                libc::SIGABRT,
                on_abort as extern "C" fn(_) as libc::sighandler_t,
            )
        };
    }
}

#[cfg(not(unix))]
pub fn blame_for_abort(_: &Path, _: usize) {}
