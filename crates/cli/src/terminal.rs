//! Writing to the terminal, so that a user's text stays text.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

pub use mlir_source::{printable, printable_line};

pub fn printable_path(path: &Path) -> String {
    printable_line(&path.to_string_lossy())
}

pub fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Writes to standard output. If its reader has gone, as `head` does, the work goes on without it, so
/// that the status still tells the truth and no edit stops halfway.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes styled text to standard error. If that is closed, there is nobody left to tell.
pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn control_characters_become_pictures() {
        assert_eq!(printable("a\x1b[2J\u{9b}\x07\rb"), "a␛[2J\u{fffd}␇␍b");
    }

    #[test]
    fn layout_and_accents_stay() {
        assert_eq!(printable("é\tb\r\nc\n"), "é\tb\r\nc\n");
    }
}
