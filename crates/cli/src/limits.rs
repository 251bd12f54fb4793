//! The largest input that the command takes.

use std::path::Path;

use anyhow::Result;
use mlir_project::{MAX_GIBIBYTES, MAX_NESTING};

pub fn help() -> String {
    format!(
        "Exit status: 0 if all is well, 1 for faults in the input, 2 if the command could not run.\n\
         Limits: a file may hold {MAX_GIBIBYTES} GiB, if its tree fits in memory, and nest brackets {MAX_NESTING} deep."
    )
}

/// Refuses a text whose tree would not fit.
pub fn check_memory(text: &[u8]) -> Result<()> {
    Ok(mlir_project::check_memory(text)?)
}

/// Refuses a text whose tables would not fit.
pub fn check_memory_for_tables(text: &[u8]) -> Result<()> {
    Ok(mlir_project::check_memory_for_tables(text)?)
}

/// From now on a failed allocation, which aborts in Rust and in tree-sitter alike, names the largest
/// file so far and exits with 2.
#[cfg(unix)]
#[expect(unsafe_code, reason = "only a signal handler runs after an abort")]
pub fn blame_for_abort(path: &Path, size: usize) {
    use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

    /// A smaller file is not what fills the memory.
    const SMALL_BYTES: usize = 1 << 20;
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
