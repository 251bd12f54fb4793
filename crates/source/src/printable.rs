//! A user's text, made safe to show on a terminal.

use std::borrow::Cow;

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
