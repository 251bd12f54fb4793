//! Telling padding that lines tokens up from padding that is careless.

use rustc_hash::FxHashMap;

use super::tokens::{Kind, Token};

/// Tokens in one column belong together if no more lines with tokens than this lie between them.
const REACH: usize = 10;

/// Where a token stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    /// The count of lines before it on which a token is the first.
    pub line: usize,
    pub column: usize,
    /// The spaces before it on its line.
    pub spaces: usize,
}

/// What two tokens must share to be lined up.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Mark(&'a [u8]),
    Comment,
    /// The mark before a word, if there is one.
    WordAfter(&'a [u8]),
    NumberEnd,
}

/// For each token, whether it stands in a column with others that needed other padding to get there.
pub fn lined_up(tokens: &[Token<'_>], spots: &[Spot]) -> Vec<bool> {
    let mut columns: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, token) in tokens.iter().enumerate().skip(1) {
        let (previous, column) = (&tokens[index - 1], spots[index].column);
        let likeness = match token.kind {
            _ if token.starts_line || token.text == b";" => continue,
            Kind::LineComment | Kind::BlockComment => Likeness::Comment,
            _ if previous.text == b"," || previous.text == b"=" => {
                Likeness::WordAfter(previous.text)
            }
            Kind::Mark => Likeness::Mark(token.text),
            _ if previous.kind == Kind::Mark && previous.text != b">" => {
                Likeness::WordAfter(previous.text)
            }
            _ => Likeness::WordAfter(b""),
        };
        columns.entry((column, likeness)).or_default().push(index);
        if matches!(token.text, [b'0'..=b'9' | b'-', ..]) {
            let end = (column + token.text.len(), Likeness::NumberEnd);
            columns.entry(end).or_default().push(index);
        }
    }
    let mut is_lined_up = vec![false; tokens.len()];
    let is_near = |above: &usize, below: &usize| spots[*below].line - spots[*above].line <= REACH;
    for group in columns.values().flat_map(|column| column.chunk_by(is_near)) {
        let spaces = spots[group[0]].spaces;
        if group.iter().any(|&index| spots[index].spaces != spaces) {
            group.iter().for_each(|&index| is_lined_up[index] = true);
        }
    }
    is_lined_up
}
