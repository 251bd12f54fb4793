//! Writing to the terminal, so that a user's text stays text.

use std::borrow::Cow;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

const CONTROL_PICTURES: u32 = 0x2400;

/// `text` with a visible stand-in for each control character but tabs and line breaks.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |(at, c): (usize, char)| {
        c.is_control() && !matches!(c, '\t' | '\n') && !text[at..].starts_with("\r\n")
    };
    if !text.char_indices().any(is_unsafe) {
        return text.into();
    }
    let stand_in = |c: char| {
        char::from_u32(CONTROL_PICTURES + c as u32)
            .filter(|_| c < ' ')
            .unwrap_or(char::REPLACEMENT_CHARACTER)
    };
    text.char_indices()
        .map(|(at, c)| if is_unsafe((at, c)) { stand_in(c) } else { c })
        .collect()
}

/// [`printable`], for text that must keep to one line.
pub fn printable_line(text: &str) -> String {
    printable(&text.replace('\n', "␊")).into_owned()
}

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
