//! What follows an operation's name, taken apart with no knowledge of its dialect. Patterns and
//! operations are read alike.

use std::ops::Range;

use tree_sitter_mlir::lexer::{TokenKind, is_scalar_type, unquote};

use crate::tokens::{self, Token, extent, group_end};

/// Parentheses that are nested deeper are not searched for an expression, so that time stays linear.
const MAX_EXPRESSION_DEPTH: usize = 32;

pub type Tokens<'t, 'a> = &'t [Token<'a>];

#[derive(Clone, Copy)]
pub enum Item<'t, 'a> {
    /// `%name` or `%name#1`
    Value(Tokens<'t, 'a>),
    /// With whether `=` follows it.
    Hole(Token<'a>, bool),
    /// What the brackets of `(dialect.name …)` hold, in a pattern.
    Nested(Tokens<'t, 'a>),
    /// Arithmetic on values, such as `%i + 1` or `symbol(%n)`.
    Expression(Tokens<'t, 'a>),
    /// A keyword, an attribute, a successor, or a type within brackets.
    Literal(Tokens<'t, 'a>),
    OpenSquare,
    CloseSquare,
}

/// One `key = value` of a dictionary.
pub struct Entry<'t, 'a> {
    pub key: Vec<u8>,
    /// It is empty for a key that stands alone.
    pub value: Tokens<'t, 'a>,
    pub range: Range<usize>,
    /// It stands in `<{…}>`.
    pub is_property: bool,
}

pub struct Dictionary {
    /// With its brackets.
    pub range: Range<usize>,
    /// Its entries, as indices into [`Header::entries`].
    pub entries: Range<usize>,
    /// It is written `<{…}>`.
    pub holds_properties: bool,
    /// Brackets hold it, so it belongs to an argument or a clause and not to the whole operation.
    pub is_nested: bool,
}

#[derive(Default)]
pub struct Header<'t, 'a> {
    pub items: Vec<Item<'t, 'a>>,
    /// The bytes of each item.
    pub item_ranges: Vec<Range<usize>>,
    pub entries: Vec<Entry<'t, 'a>>,
    pub dictionaries: Vec<Dictionary>,
    /// The last list of types outside brackets, with its `->` but without its `:`.
    pub types: Tokens<'t, 'a>,
    /// The bytes of those types, with the `:`.
    pub types_range: Option<Range<usize>>,
    /// The bytes of every list of types, in order.
    pub type_lists: Vec<Range<usize>>,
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

pub fn is_operator(token: &Token<'_>) -> bool {
    matches!(
        token.text,
        b"+" | b"-" | b"*" | b"/" | b"floordiv" | b"ceildiv" | b"mod"
    )
}

/// The index after the value at `at`, which may have a `#1`.
fn value_end(tokens: Tokens<'_, '_>, at: usize) -> usize {
    let is_index = |next: &Token<'_>| matches!(next.text, [b'#', b'0'..=b'9', ..]);
    at + 1 + usize::from(tokens.get(at + 1).is_some_and(is_index))
}

/// The values, holes, numbers and marks of an [`Item::Expression`].
pub fn terms<'t, 'a>(expression: Tokens<'t, 'a>) -> Vec<Item<'t, 'a>> {
    let (mut terms, mut at) = (Vec::new(), 0);
    while let Some(&token) = expression.get(at) {
        let end = value_end(expression, at);
        terms.push(if token.kind == TokenKind::Value {
            Item::Value(&expression[at..end])
        } else if token.hole_name().is_some() {
            Item::Hole(token, false)
        } else {
            Item::Literal(&expression[at..end])
        });
        at = end;
    }
    terms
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

    fn add(&mut self, item: Item<'t, 'a>, start: usize, end: usize) -> usize {
        self.header.items.push(item);
        (self.header.item_ranges).push(extent(&self.tokens[start..end]));
        end
    }

    /// The end of the arithmetic on values that starts at `start`, if some does.
    fn expression_end(&self, start: usize) -> Option<usize> {
        let (mut at, mut depth, mut end) = (start, 0, None);
        let (mut has_value, mut computes) = (false, false);
        while let Some(token) = self.tokens.get(at) {
            if token.is("-") || (token.is("symbol") && self.is(at + 1, "(")) {
                computes |= depth == 0;
                at += 1;
                continue;
            }
            if token.is("(") && depth < MAX_EXPRESSION_DEPTH {
                (at, depth) = (at + 1, depth + 1);
                continue;
            }
            if token.kind == TokenKind::Value || (token.hole_name().is_some() && !token.is_rest()) {
                has_value = true;
            } else if token.kind != TokenKind::Number {
                break;
            }
            at = value_end(self.tokens, at);
            while depth > 0 && self.is(at, ")") {
                (at, depth) = (at + 1, depth - 1);
            }
            if depth == 0 && computes && has_value {
                end = Some(at);
            }
            // A long run of bare numbers would be read again from each of them.
            let is_hopeless = !has_value && at - start > MAX_EXPRESSION_DEPTH;
            if is_hopeless || !self.tokens.get(at).is_some_and(is_operator) {
                break;
            }
            computes |= depth == 0;
            at += 1;
        }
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
        let is_run_of_signs = token.is("-") && self.is(at + 1, "-");
        if !is_run_of_signs && let Some(end) = self.expression_end(at) {
            return self.add(Item::Expression(&tokens[at..end]), at, end);
        }
        match token.text {
            b":" | b"->" => return self.read_types(at, *depth),
            b"<" if self.is(at + 1, "{") => return at + 1,
            b"{" => {
                if let Some(end) = self.closed_group(at, "{") {
                    return self.read_dictionary(at..end, *depth);
                }
            }
            b"(" if self.is_pattern && starts_operation(&tokens[at + 1..]) => {
                if let Some(end) = group_end(tokens, at) {
                    return self.add(Item::Nested(&tokens[at + 1..end - 1]), at, end);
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
            b"[" => self.add(Item::OpenSquare, at, at + 1),
            b"]" => self.add(Item::CloseSquare, at, at + 1),
            b"(" | b")" | b"{" | b"}" | b"," | b"=" | b">" => at + 1,
            [b'%', ..] => {
                let end = value_end(tokens, at);
                self.add(Item::Value(&tokens[at..end]), at, end)
            }
            _ if token.hole_name().is_some() => {
                self.add(Item::Hole(token, self.is(at + 1, "=")), at, at + 1)
            }
            _ => {
                let end = self.compound_end(at);
                self.add(Item::Literal(&tokens[at..end]), at, end)
            }
        }
    }

    /// The end of a literal, with all that is joined to it, as in `read|write`, `2 * 4` and `4x4`.
    fn compound_end(&mut self, start: usize) -> usize {
        let tokens = self.tokens;
        let is_plain =
            |token: &Token<'_>| matches!(token.kind, TokenKind::Word | TokenKind::Number);
        let mut end = self.literal_end(start);
        while let Some(next) = tokens.get(end) {
            let last = tokens[end - 1];
            let is_after_number = last.kind == TokenKind::Number;
            // In `1 -1` the dash is a sign.
            let is_sign = next.start > last.end()
                && tokens.get(end + 1).is_some_and(|it| it.start == next.end());
            let joins = next.is("|") || (is_after_number && is_operator(next) && !is_sign);
            if joins && is_plain(&last) && tokens.get(end + 1).is_some_and(is_plain) {
                end = self.literal_end(end + 1);
            } else if is_after_number && next.kind == TokenKind::Word && next.start == last.end() {
                end = self.literal_end(end);
            } else {
                break;
            }
        }
        end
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

    /// `braces` has the indices of its tokens. Gives the index after it.
    fn read_dictionary(&mut self, braces: Range<usize>, depth: usize) -> usize {
        let (tokens, first) = (self.tokens, self.header.entries.len());
        let is_property =
            braces.start > 0 && self.is(braces.start - 1, "<") && self.is(braces.end, ">");
        let inside = &tokens[braces.start + 1..braces.end - 1];
        let mut is_dictionary = true;
        for entry in tokens::split(inside, ",") {
            let has_key = matches!(entry[0].kind, TokenKind::Word | TokenKind::String);
            is_dictionary &= has_key && entry.get(1).is_none_or(|next| next.is("="));
            if has_key && !entry[0].is_rest() {
                self.header.entries.push(Entry {
                    key: unquote(entry[0].text).into_owned(),
                    value: entry.get(2..).unwrap_or_default(),
                    range: extent(entry),
                    is_property,
                });
            }
        }
        let angle = usize::from(is_property);
        if is_dictionary {
            self.header.dictionaries.push(Dictionary {
                range: extent(&tokens[braces.start - angle..braces.end + angle]),
                entries: first..self.header.entries.len(),
                holds_properties: is_property,
                is_nested: depth > 0,
            });
        }
        braces.end + angle
    }

    fn type_end(&mut self, at: usize) -> Option<usize> {
        let token = self.tokens.get(at)?;
        match token.text {
            b"(" => self.closed_group(at, "("),
            b"<" => self.closed_group(at, "<"),
            [b'!' | b'$', ..] => Some(self.literal_end(at)),
            b"tensor" | b"memref" | b"vector" | b"complex" | b"tuple" => Some(self.literal_end(at)),
            word => is_scalar_type(word).then(|| self.literal_end(at)),
        }
    }

    /// `mark` is the index of the `:` or the `->` before them.
    fn read_types(&mut self, mark: usize, depth: usize) -> usize {
        let (mut start, mut end) = (mark + 1, mark + 1);
        while let Some(type_end) = self.type_end(start) {
            if depth > 0 {
                self.add(
                    Item::Literal(&self.tokens[start..type_end]),
                    start,
                    type_end,
                );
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
        if end > mark + 1 {
            (self.header.type_lists).push(extent(&self.tokens[mark..end]));
        }
        if depth == 0 && end > mark + 1 {
            self.header.types = &self.tokens[mark + usize::from(self.is(mark, ":"))..end];
            self.header.types_range = Some(extent(&self.tokens[mark..end]));
        }
        end
    }
}
