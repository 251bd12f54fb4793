//! Reading one message. lsp-server's own reader drops one that holds half a character, and the editor's
//! text and ours would differ from then on.

use std::io::{BufRead, Read};

use lsp_server::Message;

/// The next message's bytes, or `None` once the input has closed. They are empty if no length is given.
pub fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = 0;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if line.trim().is_empty() {
            break;
        }
        if let Some((_, number)) = line.split_once("content-length:") {
            length = number.trim().parse().unwrap_or(0);
        }
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    (body.len() as u64 == length).then_some(body)
}

pub fn parse(mut body: Vec<u8>) -> Option<Message> {
    if let Ok(message) = serde_json::from_slice(&body) {
        return Some(message);
    }
    replace_lone_surrogates(&mut body);
    serde_json::from_str(&String::from_utf8_lossy(&body)).ok()
}

/// The UTF-16 unit of the `\uXXXX` at `at`.
fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// The replacement character is as wide as a surrogate, so every position keeps its meaning.
fn replace_lone_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        match (escaped_unit(json, at), escaped_unit(json, at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => json[at..at + 6].copy_from_slice(br"\ufffd"),
            _ => {}
        }
        at += 2;
    }
}
