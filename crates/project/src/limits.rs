//! Text that is refused before it is parsed.

use crate::language::Language;
use crate::lines::line_end;

/// Brackets within one another, in MLIR.
pub const MAX_NESTING: usize = 10_000;

/// The size of one text.
pub const MAX_GIBIBYTES: u64 = 1;

const LONG_BYTES: usize = 1 << 20;

/// Why a text is not analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// It starts as bytecode does.
    #[error("it is MLIR bytecode, not text; `mlir-opt FILE` prints it as text")]
    Bytecode,
    /// It starts with UTF-16's byte order mark.
    #[error("it is UTF-16; save it as UTF-8")]
    Utf16,
    /// It passes [`MAX_NESTING`] on this line, from 1.
    #[error("line {0} nests brackets deeper than the limit of {MAX_NESTING}")]
    TooDeep(usize),
    /// It passes [`MAX_GIBIBYTES`].
    #[error("it is larger than the limit of {MAX_GIBIBYTES} GiB")]
    TooLarge,
    /// What is made of it would not fit in memory.
    #[error(
        "its {what} would take about {needed} MiB, and the limit of memory here is {limit} MiB"
    )]
    TooHeavy {
        /// Its tree, or its tables.
        what: &'static str,
        /// In mebibytes.
        needed: u64,
        /// In mebibytes.
        limit: u64,
    },
}

/// Whether `text` is fit to be parsed.
///
/// # Errors
///
/// See [`Refusal`].
pub fn admit(text: &[u8], language: Language) -> Result<(), Refusal> {
    // A long text is scanned in two halves at once. Together they nest no deeper than their sum.
    let middle = line_end(text, text.len() / 2);
    if middle > LONG_BYTES
        && let (Ok(first), Ok(second)) = rayon::join(
            || admitted_depth(&text[..middle], language),
            || admitted_depth(&text[middle..], language),
        )
        && first + second <= MAX_NESTING
    {
        return Ok(());
    }
    admitted_depth(text, language).map(drop)
}

/// As [`admit`], with how deep the brackets that count do nest.
///
/// # Errors
///
/// See [`Refusal`].
pub fn admitted_depth(text: &[u8], language: Language) -> Result<usize, Refusal> {
    match text {
        [b'M', b'L', 0xEF, b'R', ..] => Err(Refusal::Bytecode),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Err(Refusal::Utf16),
        // TableGen's code blocks may hold any brackets, and its evaluator has limits of its own.
        _ if language == Language::TableGen => Ok(0),
        _ => check_nesting(text),
    }
}

/// By byte, whether it may be a bracket or hide one.
const MATTERS: [bool; 256] = {
    let (mut table, mut marks) = ([false; 256], b"\"/-()[]{}<>".as_slice());
    while let [mark, rest @ ..] = marks {
        (table[*mark as usize], marks) = (true, rest);
    }
    table
};

/// Counts brackets without parsing, so that a refusal comes at once.
fn check_nesting(text: &[u8]) -> Result<usize, Refusal> {
    let (mut open, mut deepest) = (Vec::new(), 0);
    let mut at = 0;
    while let Some(skipped) = (text[at..].iter()).position(|&it| MATTERS[usize::from(it)]) {
        at += skipped + 1;
        let (byte, rest) = (text[at - 1], &text[at..]);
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
        deepest = deepest.max(open.len());
        if deepest > MAX_NESTING {
            return Err(Refusal::TooDeep(
                memchr::memchr_iter(b'\n', &text[..at]).count() + 1,
            ));
        }
    }
    Ok(deepest)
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
        // A line's end stops the string even after a backslash.
        at += usize::from(text.get(at) != Some(&b'\n'));
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_is_allowed() {
        assert!(check_nesting("[".repeat(MAX_NESTING).as_bytes()).is_ok());
        assert!(check_nesting("[".repeat(MAX_NESTING + 1).as_bytes()).is_err());
    }

    #[test]
    fn the_halves_of_a_long_text_add_up() {
        let half = "[".repeat(MAX_NESTING / 2) + &"\n".repeat(LONG_BYTES * 2);
        let text = half.repeat(2);
        assert!(admit(text.as_bytes(), Language::Mlir).is_ok());
        assert!(admit((text + "[").as_bytes(), Language::Mlir).is_err());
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
