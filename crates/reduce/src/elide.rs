//! Small constants in place of large ones.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_rewrite::tokens::{self, Token, extent};
use mlir_rewrite::{Resource, covers, cuts_for_resources, resources};
use mlir_semantic::{Ty, TyKind, read_type};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::lexer::{self, TokenKind, unquote};

use crate::aliases;
use crate::lists::type_end;
use crate::module::Module;
use crate::surgery::Surgery;

/// A blob of a resource starts with its alignment, in this many hexadecimal digits.
const ALIGNMENT_DIGITS: usize = 8;
/// No element of a literal takes more tokens, with the brackets before it.
const MAX_ELEMENT_TOKENS: usize = 256;

/// A `dense<…>`, `sparse<…>` or `dense_resource<…>`, without its type.
pub struct Constant {
    pub range: Range<usize>,
    /// A short one that is valid for the same type.
    pub stand_in: Option<String>,
    /// Whether it is data, whose values no verifier looks at, rather than a table such as a permutation.
    pub is_data: bool,
    resource: Option<Vec<u8>>,
}

/// The type after the literal that ends at `end`.
fn type_after(module: &Module<'_>, end: usize, dialects: &Dialects) -> Option<Ty> {
    let after = tokens::code(module.source, end..module.source.len());
    let tokens = Vec::from_iter(after.take(MAX_ELEMENT_TOKENS));
    tokens.first().filter(|it| it.is(":"))?;
    let mut range = extent(&tokens[1..type_end(&tokens, 1)?]);
    if let Some(value) = module.names.alias_value(range.start) {
        range = value.range();
    }
    // An encoding may name an alias, and says nothing of the elements.
    let tokens = Vec::from_iter(tokens::code(module.source, range.clone()));
    let first = *tokens::split(tokens.get(2..tokens.len() - 1)?, ",").first()?;
    let text = [&module.source[range.start..extent(first).end], b">"].concat();
    read_type(&text, dialects)
}

/// How many bytes one element takes in a blob.
fn element_bytes(element: &Ty) -> Option<usize> {
    match element.kind() {
        TyKind::Index => Some(8),
        TyKind::Integer(bits, _) | TyKind::Float(bits) => Some(bits.div_ceil(8) as usize),
        TyKind::Complex(part) if !matches!(part.kind(), TyKind::Complex(_)) => {
            Some(2 * element_bytes(part)?)
        }
        _ => None,
    }
}

/// The splat of the first element among these hexadecimal digits.
fn splat_of_digits(digits: &[u8], ty: &Ty) -> Option<String> {
    let element = &ty.shaped()?.element;
    let first = str::from_utf8(digits.get(..2 * element_bytes(element)?)?).ok()?;
    match (element.text(), u32::from_str_radix(first, 16)) {
        // Versions of MLIR differ in whether they pack these.
        ("i1" | "si1" | "ui1", _) => return Some("dense<true>".to_owned()),
        // It is stored in more bytes than its bits need.
        ("tf32", _) => return None,
        _ if first.is_empty() => return None,
        ("f32", Ok(bits)) => {
            // The bytes are in little-endian order. MLIR reads no number such as `1e-7`.
            let number = f32::from_bits(bits.swap_bytes());
            if number == 0.0 || (1e-4..1e15).contains(&number.abs()) {
                return Some(format!("dense<{number:?}>"));
            }
        }
        _ => {}
    }
    Some(format!("dense<\"0x{first}\">"))
}

fn hex_digits(string: &[u8]) -> Option<&[u8]> {
    string.strip_prefix(b"\"0x")?.strip_suffix(b"\"")
}

/// The splat of the first element of a list.
fn splat_of_list(module: &Module<'_>, body: Range<usize>) -> Option<String> {
    let tokens = Vec::from_iter(tokens::code(module.source, body).take(MAX_ELEMENT_TOKENS));
    let start = tokens.iter().position(|it| !it.is("["))?;
    let ends_element = |it: &Token<'_>| it.is(",") || it.is("]");
    let end = match tokens[start].text {
        b"(" => tokens::group_end(&tokens, start)?,
        _ => start + tokens[start..].iter().position(ends_element)?,
    };
    (start > 0 && end > start)
        .then(|| format!("dense<{}>", module.text(extent(&tokens[start..end]))))
}

/// Whether what stands at this offset belongs only to operations without operands, as constants and globals are.
fn is_in_source_of_data(module: &Module<'_>, offset: usize) -> bool {
    let is_source = |at| (module.model.operation_at(at)).is_none_or(|op| op.operands().len() == 0);
    let all = &module.model.document().ir().aliases;
    let alias = all.get(all.partition_point(|it| it.value.range().end <= offset));
    match alias.filter(|it| it.value.contains(offset)) {
        Some(alias) => aliases::uses(module, alias)
            .iter()
            .all(|it| is_source(it.start)),
        None => is_source(offset),
    }
}

/// The constants whose text is longer than `limit`, in source order.
pub fn larger_than(module: &Module<'_>, limit: usize, dialects: &Dialects) -> Vec<Constant> {
    let source = module.source;
    let blobs = resources(module.model.document()).into_iter();
    let blobs: FxHashMap<_, _> = blobs
        .filter(|it| !it.is_external)
        .map(|it| (it.name, it.value))
        .collect();
    let (mut constants, mut tokens) = (Vec::new(), lexer::tokens(source, 0));
    while let Some(token) = tokens.next() {
        let keyword = &source[token.range.clone()];
        if !matches!(keyword, b"dense" | b"sparse" | b"dense_resource") {
            continue;
        }
        let open = token.range.end + lexer::gap_length(&source[token.range.end..]);
        let Some(length) = lexer::body_length(&source[open..]) else {
            continue;
        };
        let (range, body) = (
            token.range.start..open + length,
            open + 1..open + length - 1,
        );
        tokens.resume_at(range.end);
        let inside = source[body.clone()].trim_ascii();
        let resource = (keyword == b"dense_resource").then(|| unquote(inside).into_owned());
        let blob = resource.as_ref().and_then(|name| blobs.get(name));
        let size = blob.map_or(body.len(), Range::len);
        if size <= limit || (resource.is_some() && blob.is_none()) {
            continue;
        }
        let ty = type_after(module, range.end, dialects);
        let stand_in = match (blob, hex_digits(inside)) {
            (Some(blob), _) => hex_digits(&source[blob.clone()])
                .and_then(|digits| splat_of_digits(digits.get(ALIGNMENT_DIGITS..)?, ty.as_ref()?))
                .or_else(|| Some("dense_resource<__elided__>".to_owned())),
            _ if keyword == b"sparse" => Some("sparse<>".to_owned()),
            (None, Some(digits)) => ty.as_ref().and_then(|ty| splat_of_digits(digits, ty)),
            (None, None) => splat_of_list(module, body),
        };
        // It is a splat already.
        let is_splat =
            keyword == b"dense" && !matches!(inside, [b'[', ..] | [b'"', b'0', b'x', ..]);
        if is_splat
            || (blob.is_none() && stand_in.as_ref().is_some_and(|it| it.len() >= range.len()))
        {
            continue;
        }
        let element = ty.as_ref().and_then(|ty| Some(ty.shaped()?.element.kind()));
        constants.push(Constant {
            is_data: matches!(element, Some(TyKind::Float(_)))
                || is_in_source_of_data(module, range.start),
            range,
            stand_in,
            resource,
        });
    }
    constants
}

/// The names that stand in the code but for `constants`, and so may be those of resources.
pub fn words_outside(module: &Module<'_>, constants: &[&Constant]) -> FxHashSet<Vec<u8>> {
    let ir = module.model.document().ir();
    let outermost = module
        .ops
        .iter()
        .filter(|op| op.block().is_none())
        .map(|op| op.range());
    let code = outermost.chain(ir.aliases.iter().map(|it| it.value.range()));
    let replaced = Vec::from_iter(constants.iter().map(|it| it.range.clone()));
    let mut words = FxHashSet::default();
    for token in code.flat_map(|range| tokens::compact(module.source, range)) {
        let is_name = matches!(token.kind, TokenKind::Word | TokenKind::String);
        if is_name && !token.text.starts_with(b"\"0x") && !covers(&replaced, token.start) {
            words.insert(unquote(token.text).into_owned());
        }
    }
    words
}

/// The text with stand-ins for `constants`, and without the resources that are then unused, if
/// they were theirs or are longer than `limit`.
pub fn replace(module: &Module<'_>, constants: &[&Constant], limit: usize) -> Vec<u8> {
    let mut surgery = Surgery::new(module);
    for constant in constants {
        if let Some(stand_in) = &constant.stand_in {
            surgery.replace(constant.range.clone(), stand_in);
        }
    }
    let document = module.model.document();
    if !resources(document).is_empty() {
        let theirs: FxHashSet<_> = constants
            .iter()
            .filter_map(|it| it.resource.as_ref())
            .collect();
        let words = words_outside(module, constants);
        let is_gone = |it: &Resource| {
            let may_go = it.value.len() > limit || theirs.contains(&it.name);
            may_go && !it.is_external && !words.contains(&it.name)
        };
        for range in cuts_for_resources(document, is_gone) {
            surgery.remove(range);
        }
    }
    surgery.finish()
}
