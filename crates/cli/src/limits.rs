//! The largest and the deepest input that the command takes.

use anyhow::{Result, ensure};

const MAX_GIBIBYTES: u64 = 1;
pub const MAX_BYTES: u64 = MAX_GIBIBYTES << 30;
const MAX_NESTING: usize = 10_000;

pub fn help() -> String {
    format!(
        "Exit status: 0 if all is well, 1 for faults in the input, 2 if the command could not run.\n\
         Limits: a file may hold {MAX_GIBIBYTES} GiB, and nest brackets {MAX_NESTING} deep."
    )
}

pub fn check_size(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MAX_BYTES,
        "it is larger than the limit of {MAX_GIBIBYTES} GiB"
    );
    Ok(())
}

/// Counts brackets without parsing, so that a refusal comes at once.
pub fn check_nesting(text: &[u8]) -> Result<()> {
    let mut open = Vec::new();
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        at += 1;
        let rest = &text[at..];
        match byte {
            b'"' => at += string_length(rest),
            b'/' if rest.starts_with(b"/") => {
                at += memchr::memchr(b'\n', rest).unwrap_or(rest.len())
            }
            b'-' if rest.starts_with(b">") => at += 1,
            b'<' if rest.starts_with(b"=")
                || rest.starts_with(b"- ")
                || rest.starts_with(b" %") => {}
            b'(' | b'[' | b'{' | b'<' => open.push(byte),
            b'>' => drop(open.pop_if(|last| *last == b'<')),
            // A `<` that is still open here was no bracket.
            b')' | b']' | b'}' => while open.pop() == Some(b'<') {},
            _ => continue,
        }
        ensure!(
            open.len() <= MAX_NESTING,
            "line {} nests brackets deeper than the limit of {MAX_NESTING}",
            memchr::memchr_iter(b'\n', &text[..at]).count() + 1
        );
    }
    Ok(())
}

/// From after the opening quote through the closing one, or the end of the line.
fn string_length(text: &[u8]) -> usize {
    let mut at = 0;
    while let Some(found) = text
        .get(at..)
        .and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest))
    {
        at += found + 1;
        if text[at - 1] != b'\\' {
            return at;
        }
        at += 1;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::{MAX_NESTING, check_nesting};

    #[test]
    fn the_limit_itself_is_allowed() {
        assert!(check_nesting("[".repeat(MAX_NESTING).as_bytes()).is_ok());
        assert!(check_nesting("[".repeat(MAX_NESTING + 1).as_bytes()).is_err());
    }

    #[test]
    fn only_real_brackets_count() {
        for line in [
            "// ((\n",
            "\"(\\\"(\"\n",
            "(a) -> b\n",
            "(i <= 1)\n",
            "a <- b\n",
            "(a <b)\n",
        ] {
            assert!(
                check_nesting(line.repeat(MAX_NESTING + 1).as_bytes()).is_ok(),
                "{line}"
            );
        }
    }
}
