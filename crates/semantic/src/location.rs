//! Where an operation came from, as its `loc(…)` says.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use tree_sitter_mlir::lexer::{self, Token, TokenKind, Tokens};

use crate::model::{Model, Op};

/// Of one location, with all that its aliases stand for, no more tokens are read.
const MAX_TOKENS: usize = 4096;

/// One place that a location names. It has a file, a name or both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The file, as it is spelled.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u64>,
    /// The column, as its producer counts.
    pub column: Option<u64>,
    /// The innermost name around it, as in `"relu"("model.py":3:1)`.
    pub name: Option<String>,
    /// It is a call on the way to the code, and not that code itself.
    pub is_caller: bool,
}

fn code(source: &[u8], range: Range<usize>) -> Tokens<'_> {
    lexer::tokens(&source[..range.end], range.start)
}

fn next_code(tokens: &mut Tokens<'_>) -> Option<Token> {
    tokens.find(|token| token.kind != TokenKind::Comment)
}

/// Passes over a `<…>` that starts at this offset.
fn skip_body(tokens: &mut Tokens<'_>, source: &[u8], offset: usize) {
    if let Some(length) = lexer::body_length(&source[offset..]) {
        tokens.resume_at(offset + length);
    }
}

/// Each `loc(…)` in this range that belongs to an operation or an argument, and is no attribute's value.
pub fn trailing_locations(source: &[u8], range: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if memchr::memmem::find(&source[range.clone()], b"loc").is_none() {
        return found;
    }
    let (source, mut tokens) = (&source[..range.end], code(source, range));
    let mut expects_value = false;
    while let Some(token) = next_code(&mut tokens) {
        let (text, rest) = (&source[token.range.clone()], &source[token.range.end..]);
        if text == b"loc" && rest.trim_ascii_start().starts_with(b"(") {
            let mut depth = 0;
            let closer = tokens.find(|it| {
                depth +=
                    i32::from(it.kind == TokenKind::Open) - i32::from(it.kind == TokenKind::Close);
                depth == 0 && it.kind == TokenKind::Close
            });
            if let Some(closer) = closer.filter(|_| !expects_value) {
                found.push(token.range.start..closer.range.end);
            }
        } else if matches!(token.kind, TokenKind::HashName | TokenKind::BangName) {
            skip_body(&mut tokens, source, token.range.end);
        }
        expects_value = matches!(text, b"=" | b"[" | b"(" | b"<" | b"," | b":");
    }
    found
}

/// What holds for the places between one pair of brackets.
#[derive(Clone, Default)]
struct Context {
    name: Option<Rc<str>>,
    is_caller: bool,
    /// How many places had been found when it opened.
    found_before: usize,
    /// Its brackets follow that name.
    gives_name: bool,
}

/// The number in the `:3` that comes next.
fn number_after_colon(tokens: &mut Tokens<'_>, source: &[u8]) -> Option<u64> {
    let mut ahead = tokens.clone();
    next_code(&mut ahead).filter(|it| &source[it.range.clone()] == b":")?;
    let number = str::from_utf8(&source[next_code(&mut ahead)?.range])
        .ok()?
        .parse()
        .ok()?;
    *tokens = ahead;
    Some(number)
}

impl Model<'_> {
    /// The bytes of an operation's own `loc(…)`.
    pub fn location_of(&self, op: Op<'_>) -> Option<Range<usize>> {
        let (source, end) = (self.document().source(), op.range().end);
        if !source[..end].ends_with(b")") {
            return None;
        }
        let start = op
            .regions()
            .last()
            .map_or(op.name_range().end, |it| it.range().end);
        trailing_locations(source, start..end)
            .pop()
            .filter(|it| it.end == end)
    }

    /// The places that the location in this range names, through aliases, names, call sites and fused
    /// locations. The code comes before its callers. Of a huge location it gives the first few hundred.
    pub fn origins(&self, location: Range<usize>) -> Vec<Origin> {
        let source = self.document().source();
        let (mut texts, mut followed) = (Vec::from([code(source, location)]), FxHashSet::default());
        let (mut origins, mut outer, mut context) = (Vec::new(), Vec::new(), Context::default());
        let mut pending_name = None;
        for _ in 0..MAX_TOKENS {
            let Some(tokens) = texts.last_mut() else {
                break;
            };
            let Some(token) = next_code(tokens) else {
                texts.pop();
                continue;
            };
            let text = &source[token.range.clone()];
            let origin = |name: Option<&str>, is_caller| Origin {
                name: name.map(str::to_owned),
                is_caller,
                ..Origin::default()
            };
            match token.kind {
                TokenKind::String => {
                    let string = String::from_utf8_lossy(&lexer::unquote(text)).into_owned();
                    if let Some(line) = number_after_colon(tokens, source) {
                        origins.push(Origin {
                            file: Some(string),
                            line: Some(line),
                            column: number_after_colon(tokens, source),
                            ..origin(context.name.as_deref(), context.is_caller)
                        });
                    } else if source[token.range.end..]
                        .trim_ascii_start()
                        .starts_with(b"(")
                    {
                        pending_name = Some(Rc::from(string));
                    } else {
                        origins.push(origin(Some(&string), context.is_caller));
                    }
                }
                TokenKind::Open => {
                    outer.push(context.clone());
                    (context.found_before, context.gives_name) =
                        (origins.len(), pending_name.is_some());
                    context.name = pending_name.take().or(context.name);
                }
                TokenKind::Close => {
                    if context.gives_name && origins.len() == context.found_before {
                        origins.push(origin(context.name.as_deref(), context.is_caller));
                    }
                    context = outer.pop().unwrap_or_default();
                }
                TokenKind::HashName => {
                    let value = self.names().alias_value(token.range.start);
                    let is_new =
                        |it: &_| followed.insert((*it, context.name.clone(), context.is_caller));
                    texts.extend(value.filter(is_new).map(|it| code(source, it.range())));
                }
                _ if text == b"at" => context.is_caller = true,
                _ if text == b"fused" => skip_body(tokens, source, token.range.end),
                _ => {}
            }
        }
        origins.dedup();
        origins
    }
}
