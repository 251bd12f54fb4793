//! How far a body is indented. A code block cannot move, so unless the settings name a width, the
//! body follows the indent at which its blocks close.

use rustc_hash::FxHashMap;

use super::roles::Role;
use super::tokens::Token;

const USUAL: usize = 2;
const WIDE: usize = 4;

pub struct Widths {
    /// That of most code blocks in the file.
    common: usize,
    /// By the first token of a statement at the top level, that of its first code block.
    own: FxHashMap<usize, usize>,
}

impl Widths {
    pub fn all(width: usize) -> Self {
        Self {
            common: width,
            own: FxHashMap::default(),
        }
    }

    pub fn of_code_blocks(tokens: &[Token<'_>], roles: &[Option<Role<'_>>]) -> Self {
        let (mut widths, mut wide_lead) = (Self::all(USUAL), 0);
        for (pair, role) in tokens.windows(2).zip(roles) {
            let Some(record) = role.and_then(|role| role.outer) else {
                continue;
            };
            let is_top = roles[record].is_some_and(|role| role.outer.is_none());
            let (width, vote) = match pair[0].text {
                [.., b'\n', b' ', b' ', b'}', b']'] if is_top => (USUAL, -1),
                [.., b'\n', b' ', b' ', b' ', b' ', b'}', b']'] if is_top => (WIDE, 1),
                _ => continue,
            };
            // A block inside a list or an argument stands deeper than its field.
            if pair[1].text == b";" {
                widths.own.entry(record).or_insert(width);
                wide_lead += vote;
            }
        }
        if wide_lead > 0 {
            widths.common = WIDE;
        }
        widths
    }

    /// The width for the body of the statement with this first token.
    pub fn of(&self, statement: usize) -> usize {
        self.own.get(&statement).copied().unwrap_or(self.common)
    }
}
