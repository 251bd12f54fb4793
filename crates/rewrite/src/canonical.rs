//! One spelling for a type or an attribute, whatever its spacing, its aliases and its numbers' notation.

use std::borrow::Cow;
use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use mlir_dialects::Dialects;
use mlir_semantic::Ty;
use rustc_hash::FxHashMap;
use tree_sitter_mlir::ir::NameTable;
use tree_sitter_mlir::lexer::{self, TokenKind, unquote};
use tree_sitter_mlir::{Document, FloatFormat};

use crate::dictionaries;
use crate::numbers::{self, float_in};
use crate::tokens::{self, Token, group_end};

/// Aliases may add this many bytes for each of the source, so that time and memory stay linear.
/// After that, a digest stands for each.
const GROWTH: usize = 64;
const LEAST_GROWTH: usize = 1 << 20;

/// What stands for a hole in a canonical text. It is no byte of UTF-8.
pub const HOLE: u8 = 0xFF;

/// Spells the tokens of one document. The default one knows no alias, and takes tokens of any text.
#[derive(Default)]
pub struct Speller<'a> {
    names: Option<&'a NameTable>,
    /// The canonical text of each of the IR's aliases, with its digest.
    aliases: Vec<(Vec<u8>, u64)>,
    spare_bytes: Cell<usize>,
}

/// What the innermost brackets say about the words and numbers in them.
#[derive(Clone, Copy, Default)]
struct Context {
    /// Only a dialect knows what its text means: `1.10` may be a version, and not `1.1`.
    is_opaque: bool,
    /// The type of the numbers that have none of their own.
    float: Option<FloatFormat>,
    /// A `: type` after a number is that number's, and not its operation's.
    is_in_dictionary: bool,
    /// Where a `memref` starts in the output, if these brackets are its.
    memref_start: Option<usize>,
}

/// Brackets that are nested deeper get no look at what follows them, so that time stays linear.
const MAX_STUDIED_DEPTH: usize = 16;

pub fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn of_type(ty: &Ty) -> Vec<u8> {
    let text = ty.text().as_bytes();
    Speller::default().canonical(&Vec::from_iter(tokens::compact(text, 0..text.len())))
}

impl<'a> Speller<'a> {
    pub fn of(document: &Document, names: &'a NameTable) -> Self {
        let source = document.source();
        let budget = source.len().saturating_mul(GROWTH);
        let mut speller = Self {
            names: Some(names),
            aliases: Vec::new(),
            spare_bytes: budget.saturating_add(LEAST_GROWTH).into(),
        };
        for alias in &document.ir().aliases {
            let value = Vec::from_iter(tokens::compact(source, alias.value.range()));
            let text = speller.canonical(&value);
            let digest = digest(&text);
            speller.aliases.push((text, digest));
        }
        speller
    }

    fn alias(&self, name: &Token<'_>) -> Option<&(Vec<u8>, u64)> {
        if !matches!(name.kind, TokenKind::BangName | TokenKind::HashName) {
            return None;
        }
        self.aliases.get(self.names?.alias_index(name.start)?)
    }

    pub fn canonical(&self, tokens: &[Token<'_>]) -> Vec<u8> {
        self.canonical_as(tokens, None)
    }

    /// `float` is the type of the numbers that have none of their own.
    pub fn canonical_as(&self, tokens: &[Token<'_>], float: Option<FloatFormat>) -> Vec<u8> {
        let (mut out, mut context) = (Vec::new(), Context::default());
        context.float = float;
        self.write_in(&dictionaries::sorted(tokens), context, &mut out);
        out
    }

    pub fn write(&self, tokens: &[Token<'_>], out: &mut Vec<u8>) {
        self.write_in(&dictionaries::sorted(tokens), Context::default(), out);
    }

    /// The float type of a literal, if `after` starts with a `:` and such a type or a container of it.
    pub fn float_after(&self, after: &[Token<'_>]) -> Option<FloatFormat> {
        let [colon, name, rest @ ..] = after else {
            return None;
        };
        if !colon.is(":") {
            return None;
        }
        if let Some((aliased, _)) = self.alias(name) {
            return float_in(aliased);
        }
        if !matches!(name.text, b"tensor" | b"vector" | b"memref") {
            return FloatFormat::named(name.text);
        }
        let shape = rest.iter().take_while(|it| !it.is(">") && !it.is(","));
        let element = shape.take(numbers::MAX_SHAPE_TOKENS).last()?;
        float_in(self.alias(element).map_or(element.text, |it| &it.0))
    }

    /// What holds inside the bracket at `open`.
    fn inside(&self, tokens: &[Token<'_>], open: usize, outer: Context, depth: usize) -> Context {
        let mut inner = Context {
            memref_start: None,
            ..outer
        };
        inner.is_in_dictionary |= tokens[open].is("{");
        if !tokens[open].is("<") || outer.is_opaque {
            return inner;
        }
        let keyword = open.checked_sub(1).map_or(&b""[..], |at| tokens[at].text);
        match keyword {
            b"dense" | b"sparse" if depth < MAX_STUDIED_DEPTH => {
                let after = group_end(tokens, open).map_or(&[][..], |end| &tokens[end..]);
                inner.float = self.float_after(after).or(outer.float);
            }
            b"array" => inner.float = tokens.get(open + 1).and_then(|it| float_in(it.text)),
            b"tensor" | b"vector" | b"memref" | b"complex" | b"tuple" | b"strided"
            | b"affine_map" | b"affine_set" => inner.float = None,
            [b'#' | b'!', ..] => inner.is_opaque = true,
            _ => inner.is_opaque = !tokens.get(open + 1).is_some_and(|next| next.is("{")),
        }
        inner
    }

    fn write_in(&self, tokens: &[Token<'_>], mut context: Context, out: &mut Vec<u8>) {
        let (mut outer, mut variables, mut next) = (Vec::new(), AffineVariables::default(), 0);
        while let Some(token) = tokens.get(next) {
            let (at, rest) = (next, &tokens[next + 1..]);
            next += 1;
            let before = |count| at.checked_sub(count).map(|at| &tokens[at]);
            if before(1).is_some_and(|previous| needs_space(previous, token)) {
                out.push(b' ');
            }
            let has_body =
                || (rest.first()).is_some_and(|it| it.is("<") && it.start == token.end());
            // The `0xf32` of `tensor<0xf32>` is no number.
            let is_size =
                || before(2).is_some_and(|it| matches!(it.text, b"tensor" | b"memref" | b"vector"));
            match token.kind {
                TokenKind::Word if token.hole_name().is_some() => out.push(HOLE),
                TokenKind::Word => variables.write(token, rest, out),
                TokenKind::Number if !is_size() && !context.is_opaque => {
                    next += self.write_number(token, before(1), rest, context, out);
                }
                tokens::ELEMENTS => {
                    for element in tokens::code(token.text, 0..token.text.len()) {
                        match element.kind {
                            TokenKind::Number => numbers::write(element.text, context.float, out),
                            _ => out.extend_from_slice(element.text),
                        }
                    }
                }
                TokenKind::Symbol => write_symbol(token.text, out),
                TokenKind::String if !context.is_opaque => write_string(token.text, out),
                TokenKind::BangName | TokenKind::HashName if !has_body() => self.expand(token, out),
                _ => out.extend_from_slice(token.text),
            }
            let step = token.nesting(rest.first());
            if step > 0 {
                outer.push(context);
                context = self.inside(tokens, at, context, outer.len());
                if before(1).is_some_and(|it| it.is("memref")) && outer.len() < MAX_STUDIED_DEPTH {
                    context.memref_start = out.len().checked_sub("memref<".len());
                }
            } else if step < 0
                && let Some(enclosing) = outer.pop()
            {
                if let Some(start) = context.memref_start {
                    drop_memref_defaults(out, start);
                }
                if token.is(">") {
                    variables.0.clear();
                }
                context = enclosing;
            }
        }
    }

    /// Gives how many of the tokens after it spell a type that goes without saying.
    fn write_number(
        &self,
        number: &Token<'_>,
        previous: Option<&Token<'_>>,
        rest: &[Token<'_>],
        context: Context,
        out: &mut Vec<u8>,
    ) -> usize {
        let (is_hex, has_point) = (number.text.starts_with(b"0x"), number.text.contains(&b'.'));
        // An operation's type may be narrower than its attribute, so a decimal is not rounded to it.
        let mut float = context.float;
        if is_hex || context.is_in_dictionary {
            float = self.float_after(rest).or(float);
        }
        let start = out.len();
        numbers::write(number.text, float, out);
        let ty = match rest {
            [colon, ty, ..] if colon.is(":") && context.is_in_dictionary => ty.text,
            _ => return 0,
        };
        let truth: &[u8] = match (ty, &out[start..]) {
            (b"i64", _) if !has_point => return 2,
            (b"f64", written) if written.contains(&b'.') => return 2,
            _ if previous.is_some_and(|it| it.is("-")) => return 0,
            (b"i1", b"0") => b"false",
            (b"i1", b"1") => b"true",
            _ => return 0,
        };
        out.splice(start.., truth.iter().copied());
        2
    }

    fn expand(&self, name: &Token<'_>, out: &mut Vec<u8>) {
        let Some((text, digest)) = self.alias(name) else {
            return out.extend_from_slice(name.text);
        };
        match self.spare_bytes.get().checked_sub(text.len()) {
            Some(rest) => {
                self.spare_bytes.set(rest);
                out.extend_from_slice(text);
            }
            None => _ = write!(out, "#{digest}"),
        }
    }
}

fn needs_space(previous: &Token<'_>, token: &Token<'_>) -> bool {
    let is_wordlike = |it: &Token<'_>| {
        !matches!(
            it.kind,
            TokenKind::Open | TokenKind::Close | TokenKind::Mark
        )
    };
    let is_sizes = |text: &[u8]| {
        text.iter()
            .all(|byte| *byte == b'x' || byte.is_ascii_digit())
    };
    let is_in_shape = (previous.text.ends_with(b"x") && is_sizes(previous.text))
        || (token.text.starts_with(b"x")
            && (is_sizes(previous.text) || previous.hole_name().is_some()));
    is_wordlike(token)
        && (is_wordlike(previous) || previous.is(">") || previous.is(")"))
        && !is_in_shape
}

/// The names that an affine map or set gives to its dimensions and symbols, with those that MLIR prints.
#[derive(Default)]
struct AffineVariables<'a>(FxHashMap<&'a [u8], String>);

impl<'a> AffineVariables<'a> {
    /// Writes a word, which `rest` follows.
    fn write(&mut self, word: &Token<'a>, rest: &[Token<'a>], out: &mut Vec<u8>) {
        if matches!(word.text, b"affine_map" | b"affine_set") {
            self.declare(rest);
        }
        out.extend_from_slice(self.0.get(word.text).map_or(word.text, String::as_bytes));
    }

    fn declare(&mut self, body: &[Token<'a>]) {
        self.0.clear();
        let (mut letter, mut count) = ('d', 0);
        for token in body.iter().skip(1) {
            match token.text {
                b"[" => (letter, count) = ('s', 0),
                b"(" | b")" | b"]" => {}
                b"," => count += 1,
                _ if token.kind != TokenKind::Word || token.is_rest() => return,
                name => _ = self.0.insert(name, format!("{letter}{count}")),
            }
        }
    }
}

/// Takes the default layout and memory space off the `memref<…>` that `out` ends with, as `check` does.
fn drop_memref_defaults(out: &mut Vec<u8>, start: usize) {
    static NO_DIALECTS: LazyLock<Dialects> = LazyLock::new(Dialects::default);
    let read = |text: &[u8]| mlir_semantic::read_type(text, &NO_DIALECTS);
    let inside = start + "memref<".len();
    let commas = outer_offsets(&out[inside..]).filter(|at| out.get(inside + at) == Some(&b','));
    let commas: Vec<_> = commas.map(|at| inside + at).collect();
    let Some(&first) = commas.first() else {
        return;
    };
    // A pattern may have holes in its shape, which has no bearing on the memory space.
    let ty = read(&out[start..]).or_else(|| read(&[b"memref<f32", &out[first..]].concat()));
    let Some(shaped) = ty.as_ref().and_then(|ty| ty.shaped()) else {
        return;
    };
    let end = out.len() - 1;
    let defaults = match (&shaped.layout, &shaped.extra, commas.get(1)) {
        (None, None, _) => first..end,
        (None, Some(_), Some(&second)) => first..second,
        (Some(_), None, Some(&second)) => second..end,
        _ => return,
    };
    out.drain(defaults);
}

/// `"\41"` is `"A"`.
fn write_string(text: &[u8], out: &mut Vec<u8>) {
    if text.is_ascii() && !text.contains(&b'\\') {
        return out.extend_from_slice(text);
    }
    out.push(b'"');
    for &byte in unquote(text).iter() {
        match byte {
            b'"' | b'\\' | ..b' ' | 0x7F.. => _ = write!(out, "\\{byte:02X}"),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}

/// `@"f"` is `@f`.
fn write_symbol(text: &[u8], out: &mut Vec<u8>) {
    match text {
        [b'@', b'"', name @ .., b'"'] if name.iter().all(|byte| lexer::is_word_byte(*byte)) => {
            out.push(b'@');
            out.extend_from_slice(name);
        }
        _ => out.extend_from_slice(text),
    }
}

/// The offsets in a canonical text that no bracket and no string holds, through its end. They stop
/// at a bracket that closes none.
pub fn outer_offsets(text: &[u8]) -> impl Iterator<Item = usize> {
    let (mut depth, mut is_in_string, mut is_escaped) = (0_isize, false, false);
    let offsets = (0..=text.len()).map_while(move |at| {
        let is_outer = (depth >= 0).then_some(depth == 0 && !is_in_string)?;
        let is_arrow_or_comparison =
            || text[..at].ends_with(b"-") || text.get(at + 1) == Some(&b'=');
        match text.get(at) {
            _ if is_escaped => is_escaped = false,
            Some(b'\\') => is_escaped = true,
            Some(b'"') => is_in_string = !is_in_string,
            _ if is_in_string => {}
            Some(b'<' | b'>') if is_arrow_or_comparison() => {}
            Some(b'(' | b'[' | b'{' | b'<') => depth += 1,
            Some(b')' | b']' | b'}' | b'>') => depth -= 1,
            _ => {}
        }
        Some(is_outer.then_some(at))
    });
    offsets.flatten()
}

/// `1` for `1:i32`.
pub fn without_type(text: &[u8]) -> &[u8] {
    let is_colon = |at: usize| text.get(at) == Some(&b':');
    let colon = outer_offsets(text)
        .find(|&at| is_colon(at) && !is_colon(at + 1) && !text[..at].ends_with(b":"));
    &text[..colon.unwrap_or(text.len())]
}

/// A canonical text with `dense<1>` for `dense<[1,1]>`, as MLIR prints it.
pub fn with_splats(text: &[u8]) -> Cow<'_, [u8]> {
    static LISTS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(b"dense<["));
    let (mut out, mut copied) = (Vec::new(), 0);
    for found in LISTS.find_iter(text) {
        let start = found + "dense<".len();
        let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b"[],.+-".contains(byte);
        let list = &text[start..start + text[start..].iter().take_while(is_plain).count()];
        let mut elements = list
            .split(|byte| b"[],".contains(byte))
            .filter(|it| !it.is_empty());
        let is_typed = text[start + list.len()..].starts_with(b">:");
        if let Some(first) = elements.next()
            && is_typed
            && elements.all(|element| element == first)
        {
            out.extend_from_slice(&text[copied..start]);
            out.extend_from_slice(first);
            copied = start + list.len();
        }
    }
    if copied == 0 {
        return text.into();
    }
    out.extend_from_slice(&text[copied..]);
    out.into()
}
