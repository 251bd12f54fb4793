//! Reading a pattern.

use std::ops::Range;

use memchr::memmem;
use tree_sitter_mlir::FloatFormat;
use tree_sitter_mlir::lexer::{TokenKind, unquote};
use wildmatch::WildMatch;

use crate::canonical::Speller;
use crate::dictionaries;
use crate::header::{Header, Item, Tokens, terms};
use crate::text::lossy;
use crate::tokens::{self, Token};
use crate::wording::{Wording, words};

/// Matching recurses once for each token.
const MAX_TOKENS: usize = 400;

/// An operation with holes.
///
/// | Part | Matches |
/// |---|---|
/// | `vector.*` | A name, with `*` for any text |
/// | `$x` | One operand, type or attribute. A second `$x` must be the same |
/// | `$_` | Any one |
/// | `$$rest` | Any number |
/// | `(arith.constant 1)` | A value that such an operation gives |
///
/// What is left out matches anything. Custom and generic spellings, aliases and spacing make no difference.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) root: Shape,
    pub(crate) inside: Vec<Pattern>,
    pub(crate) ty: Option<Template>,
    pub(crate) is_unused: bool,
    pub(crate) holes: Vec<HoleName>,
}

/// What is wrong with a pattern or a replacement.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct PatternError {
    /// The place in its text, in bytes.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HoleName {
    /// It is empty for `$_`.
    pub name: Box<str>,
    pub is_rest: bool,
}

/// A canonical text, with the name of each hole in it.
#[derive(Clone, Debug)]
pub struct Template {
    pub text: Vec<u8>,
    pub holes: Vec<HoleName>,
    /// As it is written, if it has a number, whose value depends on the type that it is matched with.
    numbers: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Hole(HoleName),
    /// A hole before `=`, which stands for a value that the operation binds.
    Binding(HoleName),
    Value(Vec<u8>),
    Nested(Box<Shape>),
    Literal(Template),
    /// Arithmetic on values, by its terms.
    Expression(Vec<Piece>),
    /// A word before `(`, such as `ins`, which only the custom form has.
    Clause(Template),
    OpenSquare,
    CloseSquare,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    pub glob: WildMatch,
    pub is_generic: bool,
    pub results: Vec<Piece>,
    pub pieces: Vec<Piece>,
    /// Otherwise its operands are left out.
    pub has_operands: bool,
    pub entries: Vec<(Vec<u8>, Option<Template>)>,
    pub types: Option<Template>,
    pub wording: Wording,
    /// All of it, as [`words`] spells it.
    pub text: String,
}

pub fn error<T>(range: Range<usize>, message: impl Into<String>) -> Result<T, PatternError> {
    Err(PatternError {
        range,
        message: message.into(),
    })
}

impl HoleName {
    pub fn of(token: &Token<'_>) -> Option<Self> {
        let name = token.hole_name()?;
        Some(Self {
            name: if name == "_" { "" } else { name }.into(),
            is_rest: token.is_rest(),
        })
    }
}

impl Template {
    fn of(tokens: Tokens<'_, '_>) -> Self {
        let has_number = tokens.iter().any(|it| it.kind == TokenKind::Number);
        let sorted = dictionaries::sorted(tokens);
        Self {
            text: Speller::default().canonical(tokens),
            holes: sorted.iter().filter_map(HoleName::of).collect(),
            numbers: has_number.then(|| words(tokens)),
        }
    }

    /// Its text with its numbers read as this type, if it has any.
    pub fn as_float(&self, float: FloatFormat) -> Option<Vec<u8>> {
        let tokens = tokens::with_holes(self.numbers.as_ref()?);
        Some(Speller::default().canonical_as(&tokens, Some(float)))
    }
}

/// The tokens of a pattern or a replacement, if its brackets, strings and holes are whole.
pub fn read_tokens(text: &str) -> Result<Vec<Token<'_>>, PatternError> {
    let tokens = tokens::with_holes(text);
    if let Some(token) = tokens.get(MAX_TOKENS) {
        return error(
            token.range(),
            format!("a pattern may have {MAX_TOKENS} tokens"),
        );
    }
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let step = token.nesting(tokens.get(at + 1));
        match token.text {
            b"$" => {
                return error(
                    token.range(),
                    "a hole needs a name, as in `$x`, `$_` or `$$rest`",
                );
            }
            [b'"', rest @ ..] if !rest.ends_with(b"\"") => {
                return error(token.range(), "this string is not closed");
            }
            [first, ..] if !first.is_ascii() => return error(token.range(), "this is not MLIR"),
            b"," if !tokens.get(at + 1).is_some_and(|next| {
                !next.is(",") && !next.is(":") && next.kind != TokenKind::Close
            }) =>
            {
                return error(token.range(), "expected something after this `,`");
            }
            b":" | b"=" | b"->" if at + 1 == tokens.len() => {
                return error(
                    token.range(),
                    format!("expected something after this `{}`", lossy(token.text)),
                );
            }
            _ if step > 0 => open.push(token),
            [closer] if step < 0 => match open
                .pop()
                .map(|opener| (opener, [opener.text[0], *closer]))
            {
                Some((_, [b'(', b')'] | [b'[', b']'] | [b'{', b'}'] | [b'<', b'>'])) => {}
                Some((opener, _)) => return error(opener.range(), "this bracket is not closed"),
                None => return error(token.range(), "this bracket closes nothing"),
            },
            _ => {}
        }
    }
    match open.pop() {
        Some(opener) => error(opener.range(), "this bracket is not closed"),
        None => Ok(tokens),
    }
}

/// The results before an operation's `=`, and what follows that.
pub fn split_results<'t, 'a>(tokens: Tokens<'t, 'a>) -> (Tokens<'t, 'a>, Tokens<'t, 'a>) {
    let is_part = |token: &&Token<'_>| {
        matches!(token.kind, TokenKind::Value | TokenKind::Number)
            || matches!(token.text, [b'$', ..] | b"," | b":")
    };
    let count = tokens.iter().take_while(is_part).count();
    match tokens.get(count) {
        Some(next) if count > 0 && next.is("=") => (&tokens[..count], &tokens[count + 1..]),
        _ => (&[], tokens),
    }
}

/// An operation's name, and what follows it. `end` is the place of an error if there are no tokens.
pub fn split_name<'t, 'a>(
    tokens: Tokens<'t, 'a>,
    end: usize,
) -> Result<(String, Tokens<'t, 'a>), PatternError> {
    let is_part = |token: &Token<'_>| {
        token.hole_name().is_none()
            && (matches!(token.kind, TokenKind::Word | TokenKind::Number)
                || matches!(token.text, b"*" | b"?" | b"."))
    };
    match tokens {
        [first, rest @ ..] if first.kind == TokenKind::String => {
            Ok((lossy(&unquote(first.text)), rest))
        }
        [first, ..] if is_part(first) && first.kind != TokenKind::Number => {
            let touching = tokens
                .windows(2)
                .take_while(|pair| pair[0].end() == pair[1].start && is_part(&pair[1]));
            let (name, rest) = tokens.split_at(1 + touching.count());
            Ok((name.iter().map(|token| lossy(token.text)).collect(), rest))
        }
        _ => error(
            tokens.first().map_or(end..end, Token::range),
            "expected an operation's name, such as `arith.addi` or `vector.*`",
        ),
    }
}

impl Shape {
    fn of(tokens: Tokens<'_, '_>, end: usize) -> Result<Self, PatternError> {
        let (results, operation) = split_results(tokens);
        let (name, rest) = split_name(operation, end)?;
        if let Some(mark) = rest.iter().find(|token| token.is(";")) {
            return error(
                mark.range(),
                "a pattern is one operation; reach another through an operand, as in `(arith.constant 1)`",
            );
        }
        let header = Header::of(rest, true);
        let is_generic = operation[0].kind == TokenKind::String;
        let pieces = pieces(&header.items, rest, end)?;
        let is_operand = |piece: &Piece| {
            matches!(
                piece,
                Piece::Hole(_) | Piece::Value(_) | Piece::Nested(_) | Piece::Expression(_)
            )
        };
        let has_literal = pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Literal(_) | Piece::Clause(_)));
        let is_call = rest
            .windows(2)
            .any(|pair| pair[0].is("(") && pair[1].is(")"));
        let has_operands =
            pieces.iter().any(is_operand) || (header.has_parentheses && (is_call || !has_literal));
        let template = |tokens: Tokens<'_, '_>| (!tokens.is_empty()).then(|| Template::of(tokens));
        Ok(Self {
            wording: Wording::of(rest, &header),
            text: words(tokens),
            glob: WildMatch::new(&name),
            name,
            is_generic,
            results: (tokens::split(results, ",").iter())
                .map(|it| {
                    HoleName::of(&it[0])
                        .map_or_else(|| Piece::Value(it[0].text.to_vec()), Piece::Hole)
                })
                .collect(),
            pieces,
            has_operands,
            entries: (header.entries.into_iter())
                .map(|entry| (entry.key, template(entry.value)))
                .collect(),
            types: template(header.types),
        })
    }

    /// The text of each operation in brackets, at any depth.
    pub fn nested_texts(&self) -> Vec<&str> {
        let mut texts = Vec::new();
        for piece in &self.pieces {
            if let Piece::Nested(shape) = piece {
                texts.push(&*shape.text);
                texts.extend(shape.nested_texts());
            }
        }
        texts
    }

    fn may_match(&self, text: &[u8]) -> bool {
        // The dialect may be written only on an operation around it, and `builtin` nowhere.
        let words = self.name.split(['*', '?', '.']);
        let mut needed = words.filter(|word| !"builtin".contains(word));
        needed.all(|word| memmem::find(text, word.as_bytes()).is_some())
            && self.pieces.iter().all(|piece| match piece {
                Piece::Nested(shape) => shape.may_match(text),
                _ => true,
            })
    }
}

fn pieces(
    items: &[Item<'_, '_>],
    all: Tokens<'_, '_>,
    end: usize,
) -> Result<Vec<Piece>, PatternError> {
    let is_before_paren =
        |word: &Token<'_>| all.iter().any(|it| it.is("(") && it.start == word.end());
    let piece = |item: &Item<'_, '_>| {
        Ok(match *item {
            Item::Value(tokens) => Piece::Value(Template::of(tokens).text),
            Item::Hole(token, is_binding) => {
                let name = HoleName::of(&token).expect("the header says that it is a hole");
                if is_binding {
                    Piece::Binding(name)
                } else {
                    Piece::Hole(name)
                }
            }
            Item::Nested(tokens) => Piece::Nested(Box::new(Shape::of(tokens, end)?)),
            Item::Expression(tokens) => Piece::Expression(pieces(&terms(tokens), &[], end)?),
            Item::Literal(tokens @ [word])
                if word.kind == TokenKind::Word && is_before_paren(word) =>
            {
                Piece::Clause(Template::of(tokens))
            }
            Item::Literal(tokens) => Piece::Literal(Template::of(tokens)),
            Item::OpenSquare => Piece::OpenSquare,
            Item::CloseSquare => Piece::CloseSquare,
        })
    };
    items.iter().map(piece).collect()
}

impl Pattern {
    /// Reads a pattern.
    ///
    /// # Errors
    ///
    /// The error points into `text`.
    pub fn parse(text: &str) -> Result<Self, PatternError> {
        let tokens = read_tokens(text)?;
        let mut holes: Vec<HoleName> = Vec::new();
        for token in &tokens {
            let Some(hole) = HoleName::of(token).filter(|hole| !hole.name.is_empty()) else {
                continue;
            };
            match holes.iter().find(|other| other.name == hole.name) {
                Some(other) if *other != hole => {
                    return error(
                        token.range(),
                        format!("`${0}` and `$${0}` cannot both be holes", hole.name),
                    );
                }
                Some(_) => {}
                None => holes.push(hole),
            }
        }
        Ok(Self {
            root: Shape::of(&tokens, text.len())?,
            inside: Vec::new(),
            ty: None,
            is_unused: false,
            holes,
        })
    }

    /// Matches only within an operation that `outer` matches, at any depth. The two share no holes.
    #[must_use]
    pub fn inside(mut self, outer: Self) -> Self {
        self.inside.push(outer);
        self
    }

    /// Matches only an operation with a result of this type, which may have holes. Where there is no
    /// result, an operand counts.
    ///
    /// # Errors
    ///
    /// The error points into `ty`.
    pub fn of_type(mut self, ty: &str) -> Result<Self, PatternError> {
        let tokens = read_tokens(ty)?;
        if tokens.is_empty() {
            return error(0..ty.len(), "expected a type");
        }
        self.ty = Some(Template::of(&tokens));
        Ok(self)
    }

    /// Matches only an operation that has results, none of which is used.
    #[must_use]
    pub fn unused(mut self) -> Self {
        self.is_unused = true;
        self
    }

    /// If this is false, `text` has no match and need not be parsed.
    pub fn may_match(&self, text: &[u8]) -> bool {
        self.root.may_match(text) && self.inside.iter().all(|outer| outer.may_match(text))
    }
}
