//! A terminal's control sequences, which a log has if it was printed in colour.

use memchr::memchr;

use crate::lines::blank;

const ESCAPE: u8 = 0x1b;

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

pub fn without_colours(mut line: &[u8]) -> std::borrow::Cow<'_, [u8]> {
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

pub fn blank_colours(text: &mut [u8]) {
    let mut from = 0;
    while let Some(found) = memchr(ESCAPE, &text[from..]) {
        let sequence = from + found..from + found + sequence_length(&text[from + found..]);
        from = sequence.end;
        blank(&mut text[sequence]);
    }
}
