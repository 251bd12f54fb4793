//! The lines of a text, sorted by how they start, with the braces that its indentation pairs up.

use std::num::NonZeroU32;

use crate::default_dialect::is_core_name;
use crate::lexer::{self, TokenKind, gap_length};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// It starts an operation, whatever complete statement stands above it.
    Operation,
    /// It starts the definition of an alias, or the file's metadata.
    Definition,
    /// It is a block's label and nothing else.
    Label,
    /// It starts with a `}`.
    Close,
    /// Only the grammar can tell.
    Other,
}

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
pub struct Line {
    /// Its text, without the blanks around it.
    pub start: u32,
    pub end: u32,
    pub indent: u16,
    pub kind: LineKind,
    /// If it ends in a `{` with plain statements under it, the index of the line that closes that.
    pub closer: Option<NonZeroU32>,
}

/// A line that ends in a `{`, with the indentation at which its `}` is expected.
struct Opener {
    line: usize,
    indent: u16,
}

/// `None` if a line ends in a lone carriage return, or is indented without end.
pub fn lines(source: &[u8]) -> Option<Vec<Line>> {
    if memchr::memchr_iter(b'\r', source).any(|at| source.get(at + 1) != Some(&b'\n')) {
        return None;
    }
    let mut lines = Vec::<Line>::new();
    let (mut openers, mut statement_indent) = (Vec::new(), 0);
    // One search through the whole text is much quicker than one in each line.
    let mut slashes = memchr::memchr_iter(b'/', source).peekable();
    let mut follows_equals = false;
    let mut next_start = if source.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    for line_end in memchr::memchr_iter(b'\n', source).chain([source.len()]) {
        let line_start = std::mem::replace(&mut next_start, line_end + 1);
        let whole = &source[line_start..line_end];
        let indent = whole
            .iter()
            .take_while(|it| matches!(it, b' ' | b'\t'))
            .count();
        let trailing = whole[indent..].iter().rev();
        let end = line_end
            - trailing
                .take_while(|it| matches!(it, b' ' | b'\t' | b'\r'))
                .count();
        let start = line_start + indent;
        if start == end || source[start..end].starts_with(b"//") {
            continue;
        }
        let line = Line {
            start: start as u32,
            end: end as u32,
            indent: indent.try_into().ok()?,
            kind: kind_of(source, start..end, follows_equals),
            closer: None,
        };
        if let Some(label) = lines.last_mut().filter(|it| it.kind == LineKind::Label)
            && matches!(line.kind, LineKind::Other | LineKind::Definition)
        {
            // It may be a successor, with its type on the next line.
            label.kind = LineKind::Other;
        }
        close_braces(source, &mut lines, &mut openers, line);
        if matches!(line.kind, LineKind::Operation | LineKind::Close) {
            statement_indent = line.indent;
        }
        if source[end - 1] == b'{' {
            openers.push(Opener {
                line: lines.len(),
                indent: line.indent.min(statement_indent),
            });
        }
        lines.push(line);
        follows_equals = source[end - 1] == b'=';
        while let Some(slash) = slashes.next_if(|&at| at < end) {
            follows_equals |=
                slash > start && source[start..slash].trim_ascii_end().ends_with(b"=");
        }
    }
    Some(lines)
}

/// Pairs `line` with the brace that it closes, and gives up on those that it stands left of.
fn close_braces(source: &[u8], lines: &mut [Line], openers: &mut Vec<Opener>, line: Line) {
    while openers.pop_if(|it| it.indent > line.indent).is_some() {}
    let is_label = source[line.start as usize] == b'^';
    let Some(opener) = openers.pop_if(|it| it.indent == line.indent && !is_label) else {
        return;
    };
    if line.kind == LineKind::Close && is_plain_body(source, &lines[opener.line + 1..]) {
        lines[opener.line].closer = NonZeroU32::new(lines.len() as u32);
    }
}

/// Whether braces around these lines are a region wherever one can stand.
fn is_plain_body(source: &[u8], body: &[Line]) -> bool {
    let Some(first) = body.first() else {
        return false;
    };
    if first.kind != LineKind::Operation {
        return first.kind == LineKind::Label;
    }
    // A lone name may be a key. With a dictionary, it may be the short form of a region.
    let text = &source[first.start as usize..first.end as usize];
    let rest = after_name(text).unwrap_or_default();
    match rest.get(gap_length(rest)) {
        None => body.len() > 1,
        Some(b'{') => first.closer.is_some(),
        Some(_) => true,
    }
}

/// After an `=`, with or without a comment, a statement goes on with whatever the next line holds.
fn kind_of(source: &[u8], range: std::ops::Range<usize>, follows_equals: bool) -> LineKind {
    let text = &source[range.clone()];
    let (is_kind, kind) = match text[0] {
        b'%' => (starts_with_results(text), LineKind::Operation),
        b'}' => (true, LineKind::Close),
        b'^' => (is_label(text), LineKind::Label),
        b'#' | b'!' => (defines_alias(text), LineKind::Definition),
        b'{' => (text.starts_with(b"{-#"), LineKind::Definition),
        b'"' => (starts_generic(text), LineKind::Operation),
        _ => (
            starts_with_name(&source[range.start..]),
            LineKind::Operation,
        ),
    };
    if is_kind && (kind == LineKind::Close || !follows_equals) {
        kind
    } else {
        LineKind::Other
    }
}

/// The rest of `text` after its first token, which must have more than a sigil.
fn after_name(text: &[u8]) -> Option<&[u8]> {
    let (_, length) = lexer::first_token(text).filter(|token| token.1 > 1)?;
    Some(&text[length..])
}

/// `%a, %b:2 = name` or `%a = "name"(`
fn starts_with_results(mut text: &[u8]) -> bool {
    loop {
        let Some(mut rest) = after_name(text) else {
            return false;
        };
        if let [b':', b'0'..=b'9', count @ ..] = rest {
            rest = &count[count.iter().take_while(|it| it.is_ascii_digit()).count()..];
        }
        match rest.trim_ascii_start() {
            [b'=', name @ ..] => return is_name_after_results(name.trim_ascii_start()),
            [b',', b' ', b'%', ..] => text = &rest.trim_ascii_start()[2..],
            _ => return false,
        }
    }
}

fn is_name_after_results(text: &[u8]) -> bool {
    match text.first() {
        Some(b'"') => starts_generic(text),
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => {
            let stem = text
                .iter()
                .take_while(|&&it| it != b'.' && lexer::is_word_byte(it));
            let (stem, rest) = text.split_at(stem.count());
            let is_a_value = matches!(
                stem,
                b"true" | b"false" | b"unit" | b"affine_map" | b"affine_set"
            );
            rest.starts_with(b".") || !is_a_value
        }
        _ => false,
    }
}

/// `"dialect.name"(%a, %b#1)`
fn starts_generic(text: &[u8]) -> bool {
    const MAX_NAME: usize = 256;
    let length = text[1..]
        .iter()
        .take_while(|&&it| lexer::is_word_byte(it))
        .count();
    let (name, rest) = text[1..].split_at(length);
    let Some(mut operands) = rest.strip_prefix(b"\"(") else {
        return false;
    };
    loop {
        operands = match operands {
            [b'%' | b'#', ..] => after_name(operands).unwrap_or_default(),
            [b',' | b' ', rest @ ..] => rest,
            _ => return length <= MAX_NAME && name.contains(&b'.') && operands.starts_with(b")"),
        };
    }
}

/// An operation without results. `text` goes on past the line, since a key's `=` may be on the next.
fn starts_with_name(text: &[u8]) -> bool {
    let Some((TokenKind::Word, length)) = lexer::first_token(text) else {
        return false;
    };
    let (name, rest) = text.split_at(length);
    if matches!(rest.first(), Some(b'/' | b'-' | b'\\')) {
        return false;
    }
    match rest.get(gap_length(rest)) {
        Some(b':' | b'=' | b',' | b')' | b']' | b'>' | b'/') => false,
        Some(b'(') => name.contains(&b'.'),
        _ => name.contains(&b'.') || is_core_name(name),
    }
}

/// `^name:` or `^name(…):`, and at most a comment after it.
fn is_label(text: &[u8]) -> bool {
    let Some(mut rest) = after_name(text) else {
        return false;
    };
    if rest.starts_with(b"(") {
        let Some(close) = memchr::memmem::rfind(rest, b"):") else {
            return false;
        };
        rest = &rest[close + 1..];
    }
    (rest.strip_prefix(b":")).is_some_and(|rest| gap_length(rest) == rest.len())
}

/// A name of digits alone could be the `#1` of a value on the line above.
fn defines_alias(text: &[u8]) -> bool {
    after_name(text).is_some_and(|rest| rest.trim_ascii_start().starts_with(b"="))
        && !text[1].is_ascii_digit()
}
