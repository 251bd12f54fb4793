//! What follows an operation's name, taken apart with no knowledge of its dialect. Patterns and
//! operations are read alike.

use tree_sitter_mlir::float_width;
use tree_sitter_mlir::internal::unquote;
use tree_sitter_mlir::lexer::TokenKind;

use crate::tokens::{self, Token, group_end};

pub type Tokens<'t, 'a> = &'t [Token<'a>];

#[derive(Clone, Copy)]
pub enum Item<'t, 'a> {
    /// `%name` or `%name#1`
    Value(Tokens<'t, 'a>),
    /// With whether `=` follows it.
    Hole(Token<'a>, bool),
    /// What the brackets of `(dialect.name …)` hold, in a pattern.
    Nested(Tokens<'t, 'a>),
    /// A keyword, an attribute, a successor, or a type within brackets.
    Literal(Tokens<'t, 'a>),
    OpenSquare,
    CloseSquare,
}

#[derive(Default)]
pub struct Header<'t, 'a> {
    pub items: Vec<Item<'t, 'a>>,
    /// The keys and values of its dictionaries.
    pub entries: Vec<(Vec<u8>, Tokens<'t, 'a>)>,
    /// The last list of types outside brackets, with its `->` but without its `:`.
    pub types: Tokens<'t, 'a>,
    pub location: Tokens<'t, 'a>,
    pub has_parentheses: bool,
}

/// Whether `(` and these tokens start an operation.
pub fn starts_operation(tokens: Tokens<'_, '_>) -> bool {
    match tokens {
        [first, second, ..] if first.hole_name().is_some() && second.is("=") => {
            starts_operation(&tokens[2..])
        }
        [first, second, ..] if first.kind == TokenKind::String => second.is("("),
        [first, ..] if first.kind == TokenKind::Word => {
            first.text.contains(&b'.') || first.is("call")
        }
        [first, ..] => first.is("*"),
        [] => false,
    }
}

fn is_type_word(word: &[u8]) -> bool {
    let is_width = |digits: &[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    match word {
        b"index" | b"none" | b"tensor" | b"memref" | b"vector" | b"complex" | b"tuple" => true,
        [b'i', width @ ..] | [b's' | b'u', b'i', width @ ..] => is_width(width),
        _ => float_width(word).is_some(),
    }
}

struct Reader<'t, 'a> {
    tokens: Tokens<'t, 'a>,
    is_pattern: bool,
    /// After a `<` with no end, looking for more would take quadratic time.
    has_open_angle: bool,
    header: Header<'t, 'a>,
}

impl<'t, 'a> Header<'t, 'a> {
    /// `tokens` are without the operation's regions.
    pub fn of(tokens: Tokens<'t, 'a>, is_pattern: bool) -> Self {
        let mut reader = Reader {
            tokens,
            is_pattern,
            has_open_angle: false,
            header: Self::default(),
        };
        let (mut at, mut depth) = (0, 0);
        while at < tokens.len() {
            at = reader.read(at, &mut depth);
        }
        reader.header
    }
}

impl<'t, 'a> Reader<'t, 'a> {
    fn is(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    fn add(&mut self, item: Item<'t, 'a>, end: usize) -> usize {
        self.header.items.push(item);
        end
    }

    fn has_values(&self, start: usize, end: usize) -> bool {
        (self.tokens[start..end].iter()).any(|token| token.kind == TokenKind::Value)
    }

    /// The end of the group that opens at `at`, unless it holds a value.
    fn closed_group(&mut self, at: usize, bracket: &str) -> Option<usize> {
        if !self.is(at, bracket) || (bracket == "<" && self.has_open_angle) {
            return None;
        }
        let end = group_end(self.tokens, at);
        self.has_open_angle |= end.is_none();
        end.filter(|&end| !self.has_values(at, end))
    }

    /// Reads one thing, and gives the index after it.
    fn read(&mut self, at: usize, depth: &mut usize) -> usize {
        let (tokens, token) = (self.tokens, self.tokens[at]);
        match token.text {
            b":" | b"->" => return self.read_types(at, *depth),
            b"<" if self.is(at + 1, "{") => return at + 1,
            b"{" => {
                if let Some(end) = self.closed_group(at, "{") {
                    self.read_dictionary(&tokens[at + 1..end - 1]);
                    return end;
                }
            }
            b"(" if self.is_pattern && starts_operation(&tokens[at + 1..]) => {
                if let Some(end) = group_end(tokens, at) {
                    return self.add(Item::Nested(&tokens[at + 1..end - 1]), end);
                }
            }
            b"loc" => {
                if let Some(end) = self.closed_group(at + 1, "(") {
                    if *depth == 0 {
                        self.header.location = &tokens[at..end];
                    }
                    return end;
                }
            }
            b"attributes" if self.is(at + 1, "{") => return at + 1,
            _ => {}
        }
        match token.kind {
            TokenKind::Open => *depth += 1,
            TokenKind::Close => *depth = depth.saturating_sub(1),
            _ => {}
        }
        self.header.has_parentheses |= token.is("(");
        match token.text {
            b"[" => self.add(Item::OpenSquare, at + 1),
            b"]" => self.add(Item::CloseSquare, at + 1),
            b"(" | b")" | b"{" | b"}" | b"," | b"=" | b">" => at + 1,
            [b'%', ..] => {
                let is_index = |next: &Token<'_>| matches!(next.text, [b'#', b'0'..=b'9', ..]);
                let end = at + 1 + usize::from(tokens.get(at + 1).is_some_and(is_index));
                self.add(Item::Value(&tokens[at..end]), end)
            }
            _ if token.hole_name().is_some() => {
                self.add(Item::Hole(token, self.is(at + 1, "=")), at + 1)
            }
            _ => {
                let end = self.literal_end(at);
                self.add(Item::Literal(&tokens[at..end]), end)
            }
        }
    }

    fn literal_end(&mut self, at: usize) -> usize {
        let kind = |at: usize| self.tokens.get(at).map(|token| token.kind);
        match self.tokens[at].kind {
            TokenKind::Mark if self.is(at, "-") && kind(at + 1) == Some(TokenKind::Number) => {
                at + 2
            }
            TokenKind::Symbol => {
                let mut end = at + 1;
                while self.is(end, ":")
                    && self.is(end + 1, ":")
                    && kind(end + 2) == Some(TokenKind::Symbol)
                {
                    end += 3;
                }
                end
            }
            TokenKind::Mark => self.closed_group(at, "<").unwrap_or(at + 1),
            TokenKind::Word | TokenKind::BangName | TokenKind::HashName => {
                self.closed_group(at + 1, "<").unwrap_or(at + 1)
            }
            _ => at + 1,
        }
    }

    fn read_dictionary(&mut self, inside: Tokens<'t, 'a>) {
        for entry in tokens::split(inside, ",") {
            if matches!(entry[0].kind, TokenKind::Word | TokenKind::String) && !entry[0].is_rest() {
                let value = entry.get(2..).unwrap_or_default();
                self.header
                    .entries
                    .push((unquote(entry[0].text).into_owned(), value));
            }
        }
    }

    fn type_end(&mut self, at: usize) -> Option<usize> {
        let token = self.tokens.get(at)?;
        match token.text {
            b"(" => self.closed_group(at, "("),
            b"<" => self.closed_group(at, "<"),
            [b'!' | b'$', ..] => Some(self.literal_end(at)),
            word => is_type_word(word).then(|| self.literal_end(at)),
        }
    }

    /// `mark` is the index of the `:` or the `->` before them.
    fn read_types(&mut self, mark: usize, depth: usize) -> usize {
        let (mut start, mut end) = (mark + 1, mark + 1);
        while let Some(type_end) = self.type_end(start) {
            if depth > 0 {
                self.header
                    .items
                    .push(Item::Literal(&self.tokens[start..type_end]));
            }
            (start, end) = (type_end + 1, type_end);
            let separators: &[&str] = if depth > 0 {
                &[","]
            } else {
                &[",", "->", "to", "into", "from"]
            };
            // In `(%a : i32, $b : i32)` a value follows the comma.
            let is_next_item = self.is(start + 1, ":") && depth > 0;
            if is_next_item || !separators.iter().any(|separator| self.is(end, separator)) {
                break;
            }
        }
        if depth == 0 && end > mark + 1 {
            self.header.types = &self.tokens[mark + usize::from(self.is(mark, ":"))..end];
        }
        end
    }
}
