//! One spelling for a type or an attribute, whatever its spacing, its aliases and its numbers' notation.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

use rustc_hash::FxHashMap;
use tree_sitter_mlir::Document;
use tree_sitter_mlir::lexer::{self, TokenKind};

use crate::tokens::{self, Token};

/// Aliases may add this many bytes for each of the source, so that time and memory stay linear.
/// After that, a digest stands for each.
const GROWTH: usize = 64;
const LEAST_GROWTH: usize = 1 << 20;

/// What stands for a hole in a canonical text. It is no byte of UTF-8.
pub const HOLE: u8 = 0xFF;

#[derive(Default)]
pub struct Aliases<'a> {
    values: FxHashMap<&'a [u8], (Vec<u8>, u64)>,
    spare_bytes: Cell<usize>,
}

pub fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Aliases<'a> {
    pub fn of(document: &'a Document) -> Self {
        let (source, root) = (document.source(), document.tree().root_node());
        let mut aliases = Self::default();
        let budget = source
            .len()
            .saturating_mul(GROWTH)
            .saturating_add(LEAST_GROWTH);
        aliases.spare_bytes.set(budget);
        for node in root.children(&mut root.walk()) {
            let field = |name| node.child_by_field_name(name).map(|it| it.byte_range());
            if node.kind().ends_with("alias_definition")
                && let (Some(name), Some(value)) = (field("name"), field("value"))
            {
                let text = aliases.canonical(&Vec::from_iter(tokens::compact(source, value)));
                let digest = digest(&text);
                aliases.values.insert(&source[name], (text, digest));
            }
        }
        aliases
    }

    pub fn of_text(&self, text: &[u8]) -> Vec<u8> {
        self.canonical(&Vec::from_iter(tokens::compact(text, 0..text.len())))
    }

    pub fn canonical(&self, tokens: &[Token<'_>]) -> Vec<u8> {
        let mut out = Vec::new();
        self.write(tokens, &mut out);
        out
    }

    pub fn write(&self, tokens: &[Token<'_>], out: &mut Vec<u8>) {
        for (at, token) in tokens.iter().enumerate() {
            let before = |count| at.checked_sub(count).map(|at| &tokens[at]);
            if before(1).is_some_and(|previous| needs_space(previous, token)) {
                out.push(b' ');
            }
            let has_body =
                || (tokens.get(at + 1)).is_some_and(|it| it.is("<") && it.start == token.end());
            // The `0xf32` of `tensor<0xf32>` is no number.
            let is_size =
                || before(2).is_some_and(|it| matches!(it.text, b"tensor" | b"memref" | b"vector"));
            match token.kind {
                TokenKind::Word if token.hole_name().is_some() => out.push(HOLE),
                TokenKind::Number if !is_size() => write_number(token.text, out),
                tokens::ELEMENTS => tokens::code(token.text, 0..token.text.len())
                    .for_each(|it| self.write(&[it], out)),
                TokenKind::Symbol => write_symbol(token.text, out),
                TokenKind::BangName | TokenKind::HashName if !has_body() => {
                    self.expand(token.text, out)
                }
                _ => out.extend_from_slice(token.text),
            }
        }
    }

    fn expand(&self, name: &[u8], out: &mut Vec<u8>) {
        let Some((text, digest)) = self.values.get(name) else {
            return out.extend_from_slice(name);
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

fn write_number(text: &[u8], out: &mut Vec<u8>) {
    let written = str::from_utf8(text).unwrap_or_default();
    let normal = match written.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16)
            .ok()
            .map(|it| it.to_string()),
        None if written.contains('.') => written.parse::<f64>().ok().map(|it| format!("{it:?}")),
        None => None,
    };
    out.extend_from_slice(normal.as_ref().map_or(text, |it| it.as_bytes()));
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
