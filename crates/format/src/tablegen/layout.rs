//! Choosing the spaces before each token.

use rustc_hash::FxHashMap;

use super::alignment::{Spot, lined_up};
use super::roles::Role;
use super::spacing::{is_body, spaces};
use super::tokens::{Kind, Token, is_line_break};
use super::width::Widths;
use crate::ranges::{RangeSet, width};

const TAB_STOP: usize = 8;
/// Taking out one padding can leave another with nothing to line up with.
const MAX_ROUNDS: usize = 16;

pub struct Layout<'a> {
    text: &'a [u8],
    tokens: &'a [Token<'a>],
    roles: &'a [Option<Role<'a>>],
    widths: Widths,
    /// Whether the blanks before a token on its line stay as they are.
    is_fixed: Vec<bool>,
    old: Vec<Spot>,
    /// For each token, the first at or after it that is no comment and no directive.
    next_code: Vec<usize>,
    /// For a token that starts a line, the one above that it is lined up with.
    anchors: Vec<Option<usize>>,
    /// For a statement's first token, the one whose column is the statement's indent.
    leaders: Vec<usize>,
    /// By a statement's first token, whether the author leaves the statements in it unindented.
    is_flat: FxHashMap<usize, bool>,
}

/// The column after `text`, which starts in `column`.
fn advance(mut column: usize, mut text: &[u8]) -> usize {
    if let Some(end) = text.iter().rposition(is_line_break) {
        (column, text) = (0, &text[end + 1..]);
    }
    for (index, piece) in text.split(|&byte| byte == b'\t').enumerate() {
        if index > 0 {
            column = (column + 1).next_multiple_of(TAB_STOP);
        }
        column += width(piece);
    }
    column
}

fn written_spots(text: &[u8], tokens: &[Token<'_>]) -> Vec<Spot> {
    let (mut line, mut end) = (0, 0);
    let spot = |token: &Token<'_>| {
        let column = advance(end, &text[token.gap.clone()]);
        let spaces = column - if token.starts_line { 0 } else { end };
        line += usize::from(token.starts_line);
        end = advance(column, token.text);
        Spot {
            line,
            column,
            spaces,
        }
    };
    tokens.iter().map(spot).collect()
}

impl<'a> Layout<'a> {
    pub fn new(
        text: &'a [u8],
        tokens: &'a [Token<'a>],
        roles: &'a [Option<Role<'a>>],
        switched_off: &RangeSet,
        widths: Widths,
    ) -> Self {
        let mut next_code = Vec::from_iter(0..tokens.len());
        for index in (0..tokens.len() - 1).rev() {
            if !tokens[index].is_code() {
                next_code[index] = next_code[index + 1];
            }
        }
        let is_fixed = tokens.iter().enumerate().map(|(index, token)| {
            let is_long_comment =
                token.kind == Kind::BlockComment && token.text.iter().any(is_line_break);
            roles[next_code[index]].is_none()
                || token.kind == Kind::Directive
                || is_long_comment
                || switched_off.contains(token.start)
        });
        let mut layout = Self {
            text,
            tokens,
            roles,
            widths,
            is_fixed: is_fixed.collect(),
            old: written_spots(text, tokens),
            next_code,
            anchors: vec![None; tokens.len()],
            leaders: Vec::from_iter(0..tokens.len()),
            is_flat: FxHashMap::default(),
        };
        layout.read_statements();
        layout.find_anchors();
        layout
    }

    fn read_statements(&mut self) {
        for (index, role) in self.roles.iter().enumerate() {
            let Some(outer) = role
                .filter(|it| it.statement == index)
                .and_then(|it| it.outer)
            else {
                continue;
            };
            let leader = self.leaders[outer];
            if !self.tokens[index].starts_line {
                self.leaders[index] = leader;
            } else if matches!(
                self.tokens[outer].text,
                b"let" | b"foreach" | b"if" | b"defset"
            ) {
                let is_flat = self.old[index].column <= self.old[leader].column;
                self.is_flat.entry(outer).or_insert(is_flat);
            }
        }
    }

    fn find_anchors(&mut self) {
        // The last token of each statement in each column.
        let mut seen = FxHashMap::default();
        for (index, token) in self.tokens.iter().enumerate().skip(1) {
            let (previous, column) = (&self.tokens[index - 1], self.old[index].column);
            let continues_comment = token.kind == Kind::LineComment
                && previous.kind == Kind::LineComment
                && self.old[index - 1].column == column
                && (!previous.starts_line || self.anchors[index - 1].is_some());
            if continues_comment {
                self.anchors[index] = Some(index - 1);
                continue;
            }
            let code = self.next_code[index];
            let Some(role) = self.roles[code].filter(|role| role.statement != code) else {
                continue;
            };
            if token.starts_line && !is_body(role) {
                self.anchors[index] = seen.get(&(role.statement, column)).copied();
            }
            // A line that is indented by four only happens to stand under the name after `def`.
            if index != role.statement + 1 {
                seen.insert((role.statement, column), index);
            }
        }
    }

    /// The indent of the statements that stand directly in `outer`.
    fn inner_indent(&self, outer: Option<usize>, new: &[Spot]) -> usize {
        let Some(outer) = outer else { return 0 };
        let indent = new[self.leaders[outer]].column;
        if self.is_flat.get(&outer) == Some(&true) {
            return indent;
        }
        indent + self.widths.of(outer)
    }

    /// The column of a token that starts a line. `new` has the spots of those before it.
    fn indent(&self, index: usize, role: Role<'_>, new: &[Spot]) -> usize {
        let (code, written) = (self.next_code[index], self.old[index].column);
        let is_comment = code != index;
        if let Some(anchor) = self.anchors[index].filter(|_| self.tokens[index].text != b"else") {
            return new[anchor].column;
        }
        // Code that is commented out often has its `//` in the margin.
        if is_comment && written == 0 {
            return 0;
        }
        if role.statement == code {
            return self.inner_indent(role.outer, new);
        }
        let leader = self.leaders[role.statement];
        match self.tokens[code].text {
            b"}" if is_body(role) && is_comment => self.inner_indent(Some(role.statement), new),
            b"{" | b"}" if is_body(role) => new[leader].column,
            b"else" => new[leader].column,
            _ => (written + new[leader].column).saturating_sub(self.old[leader].column),
        }
    }

    /// The spaces that the style puts before a token that does not start a line.
    fn usual_spaces(&self, index: usize) -> usize {
        let written = self.old[index].spaces;
        match (self.roles[index - 1], self.roles[index]) {
            (Some(left), Some(right)) => spaces(
                (&self.tokens[index - 1], left),
                (&self.tokens[index], right),
                written,
            ),
            _ => written,
        }
    }

    fn place(&self, keeps_padding: &[bool], keeps_column: &[bool]) -> Vec<Spot> {
        let mut new: Vec<Spot> = Vec::with_capacity(self.tokens.len());
        let (mut end, mut first) = (0, 0);
        for (index, token) in self.tokens.iter().enumerate() {
            let old = self.old[index];
            if token.starts_line {
                (end, first) = (0, index);
            }
            let spaces = match self.roles[self.next_code[index]] {
                Some(role) if !self.is_fixed[index] && token.starts_line => {
                    self.indent(index, role, &new)
                }
                _ if self.is_fixed[index] => {
                    advance(end, &self.text[token.gap.clone()]).saturating_sub(end)
                }
                _ if keeps_padding[index] && keeps_column[index] => {
                    let column =
                        (old.column + new[first].column).saturating_sub(self.old[first].column);
                    let needed = column.saturating_sub(end).max(1);
                    // Only a comment is moved out to its column; code never gains padding.
                    if token.is_code() {
                        needed.min(old.spaces)
                    } else {
                        needed
                    }
                }
                _ if keeps_padding[index] => old.spaces,
                _ => self.usual_spaces(index),
            };
            let column = end + spaces;
            end = advance(column, token.text);
            // After a token of several lines, columns count from the margin.
            if !token.starts_line && token.text.iter().any(is_line_break) {
                first = 0;
            }
            new.push(Spot {
                line: old.line,
                column,
                spaces,
            });
        }
        new
    }

    /// The spaces before each token on its line, or `None` where its blanks stay as they are.
    pub fn spaces(&self) -> Vec<Option<usize>> {
        let is_padded = |index: usize| {
            let (token, written) = (&self.tokens[index], self.old[index].spaces);
            let is_comment = token.kind == Kind::LineComment;
            if token.starts_line || is_comment {
                return !token.starts_line;
            }
            let follows_keyword = matches!(self.tokens[index - 1].text, b"let" | b"def" | b"class");
            written > self.usual_spaces(index) && !follows_keyword
        };
        let mut keeps_padding = Vec::from_iter((0..self.tokens.len()).map(is_padded));
        let keeps_column = lined_up(self.tokens, &self.old);
        let mut new = self.place(&keeps_padding, &keeps_column);
        for _ in 0..MAX_ROUNDS {
            let mut is_settled = true;
            for (index, is_lined_up) in lined_up(self.tokens, &new).into_iter().enumerate() {
                if keeps_padding[index] && !is_lined_up && self.tokens[index].is_code() {
                    (keeps_padding[index], is_settled) = (false, false);
                }
            }
            if is_settled {
                break;
            }
            new = self.place(&keeps_padding, &keeps_column);
        }
        let chosen = |(spot, &is_fixed): (&Spot, &bool)| (!is_fixed).then_some(spot.spaces);
        new.iter().zip(&self.is_fixed).map(chosen).collect()
    }
}
