//! Comparing two texts that should differ only between their tokens.

use tree_sitter_mlir::Edit;
use tree_sitter_mlir::lexer::{self, TokenKind};

use crate::words::blanks;

/// A longer body is compared token by token, so that many unclosed ones take linear time.
const MAX_BODY: usize = 4096;

/// The length of the dialect's body that both texts start with, after a token of this kind. It is passed
/// over whole, since `//` in it may start no comment.
fn shared_body(after: TokenKind, old: &[u8], new: &[u8]) -> usize {
    if !may_have_body(after) {
        return 0;
    }
    let length = lexer::body_length(&old[..old.len().min(MAX_BODY)]).unwrap_or(0);
    if new.starts_with(&old[..length]) {
        length
    } else {
        0
    }
}

fn may_have_body(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::BangName | TokenKind::HashName)
}

/// Where in `old` the first token stands that `new` does not have.
pub fn first_changed_token(old: &[u8], new: &[u8]) -> Option<usize> {
    if old == new {
        return None;
    }
    let (mut at, mut new_at) = (0, 0);
    loop {
        at += blanks(&old[at..]);
        new_at += blanks(&new[new_at..]);
        let (old, new) = (&old[at..], &new[new_at..]);
        let token = lexer::first_token(old);
        let Some((kind, length)) = token else {
            return (!new.is_empty()).then_some(at);
        };
        let has_body = |text: &[u8]| text.get(length) == Some(&b'<');
        if token != lexer::first_token(new)
            || old[..length] != new[..length]
            || (may_have_body(kind) && has_body(old) != has_body(new))
        {
            return Some(at);
        }
        let length = length + shared_body(kind, &old[length..], &new[length..]);
        at += length;
        new_at += length;
    }
}

/// The edits from `old` to `new`, which have the same tokens. None reaches over a line that stays.
pub fn edits(old: &[u8], new: &[u8]) -> Vec<Edit> {
    let mut edits = Vec::new();
    let (mut at, mut new_at) = (0, 0);
    loop {
        let gap = &old[at..at + blanks(&old[at..])];
        let new_gap = &new[new_at..new_at + blanks(&new[new_at..])];
        if gap != new_gap {
            edit_gap(at, gap, new_gap, &mut edits);
        }
        at += gap.len();
        new_at += new_gap.len();
        let Some((kind, length)) = lexer::first_token(&old[at..]) else {
            return edits;
        };
        let length = length + shared_body(kind, &old[at + length..], &new[new_at + length..]);
        at += length;
        new_at += length;
    }
}

/// Adds the edits that turn the blanks `old`, which start at `at`, into `new`.
pub fn edit_gap(mut at: usize, mut old: &[u8], mut new: &[u8], edits: &mut Vec<Edit>) {
    let line = |gap: &[u8]| memchr::memchr(b'\n', gap).map(|end| end + 1);
    while let (Some(length), Some(new_length)) = (line(old), line(new)) {
        edits.extend(least_edit(at, &old[..length], &new[..new_length]));
        (at, old, new) = (at + length, &old[length..], &new[new_length..]);
    }
    let dropped = memchr::memrchr(b'\n', old).map_or(0, |end| end + 1);
    edits.extend(least_edit(at, &old[..dropped], b""));
    edits.extend(least_edit(at + dropped, &old[dropped..], new));
}

fn least_edit(at: usize, old: &[u8], new: &[u8]) -> Option<Edit> {
    let same = |(a, b): &(&u8, &u8)| a == b;
    let tail = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(same)
        .count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    let head = old.iter().zip(new).take_while(same).count();
    (old != new).then(|| Edit {
        range: at + head..at + old.len(),
        text: String::from_utf8_lossy(&new[head..]).into_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::first_changed_token;

    #[test]
    fn a_token_that_is_joined_split_or_lost_is_found() {
        let changed = |old: &str, new: &str| first_changed_token(old.as_bytes(), new.as_bytes());
        assert_eq!(changed("a , b", "a,\n b "), None);
        assert_eq!(changed("x a b", "x ab"), Some(2));
        assert_eq!(changed("x ->", "x - >"), Some(2));
        assert_eq!(changed("x \"a  b\"", "x \"a b\""), Some(2));
        assert_eq!(changed("x // a\nb", "x // a b"), Some(2));
        assert_eq!(changed("x !d.t <a>", "x !d.t<a>"), Some(2));
        assert_eq!(changed("!a<\n!b<//>,c", "!a<\n!b<//>, c"), None);
        assert_eq!(changed("x y", "x"), Some(2));
        assert_eq!(changed("x", "x y"), Some(1));
    }
}
