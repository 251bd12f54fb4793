//! Dividing a flat list, such as the operands of a generic operation, among the declared parts.

use std::iter;
use std::ops::Range;

use tree_sitter_mlir::lexer::unquote;
use tree_sitter_mlir::{Document, Scalar, counted};

use super::subject::Subject;
use super::tokens::{Detail, TokenKind, Tokens};
use crate::signature::{Arity, Division, Kind, Part, Signature};

/// The index of the part that each item belongs to.
pub fn spread(sizes: &[usize]) -> impl Iterator<Item = usize> {
    (sizes.iter().enumerate()).flat_map(|(index, &size)| iter::repeat_n(index, size))
}

/// The attribute that holds the sizes, and what it was called in LLVM 16.
fn size_keys(kind: Kind) -> [&'static str; 2] {
    match kind {
        Kind::Result => ["resultSegmentSizes", "result_segment_sizes"],
        _ => ["operandSegmentSizes", "operand_segment_sizes"],
    }
}

fn singles(parts: &[Part]) -> usize {
    (parts.iter().filter(|part| part.arity == Arity::Single)).count()
}

/// Says why no operation with this signature has `count` items of a kind.
pub fn check_count(signature: &Signature, kind: Kind, count: usize) -> Result<(), String> {
    let parts = signature.parts(kind);
    let least = singles(parts);
    let is_bounded = parts.iter().all(|part| !part.arity.allows(2));
    let (bound, limit) = match count {
        _ if least == parts.len() && count != least => ("", least),
        _ if count < least => ("at least ", least),
        _ if is_bounded && count > parts.len() => ("at most ", parts.len()),
        _ => return Ok(()),
    };
    let expected = counted(limit, kind.noun());
    Err(format!("expected {bound}{expected}, found {count}"))
}

/// How many of `count` items each part has: `None` if that cannot be known, and an error if no
/// division is valid.
pub fn sizes(
    stated: Option<Stated<'_>>,
    signature: &Signature,
    kind: Kind,
    count: usize,
) -> Result<Option<Vec<usize>>, String> {
    check_count(signature, kind, count)?;
    let parts = signature.parts(kind);
    let (varying, spare) = (parts.len() - singles(parts), count - singles(parts));
    let names = size_keys(kind);
    if let Some(value) = stated.and_then(|it| it.value)
        && let Some(stated) = read_sizes(value, names, parts)?
    {
        return check_sizes(parts, kind, count, names[0], stated).map(Some);
    }
    let each = match signature.division(kind) {
        _ if spare == 0 || varying == 1 => spare,
        Division::Equal if spare % varying == 0 => spare / varying,
        Division::Equal => {
            return Err(format!(
                "expected {varying} lists of the same length, found {} for them",
                counted(spare, kind.noun())
            ));
        }
        Division::Sized | Division::Unstated => return Ok(None),
    };
    let size = |part: &Part| if part.arity == Arity::Single { 1 } else { each };
    Ok(Some(parts.iter().map(size).collect()))
}

/// Where an operation says how many items each part has.
pub struct Stated<'a> {
    /// The operation's own text that says so, or that would: the value, or an alias for all properties.
    pub written: Range<usize>,
    /// The value, with aliases followed.
    value: Option<&'a [u8]>,
}

/// MLIR lets the attribute dictionary, which comes last, override the properties.
pub fn stated<'a>(
    subject: Subject<'a>,
    dictionaries: &[Range<usize>],
    signature: &Signature,
    kind: Kind,
) -> Option<Stated<'a>> {
    if signature.division(kind) != Division::Sized {
        return None;
    }
    let (source, names) = (subject.source(), size_keys(kind));
    let resolved = |range: Range<usize>| match source.get(range.start) {
        Some(b'#') => Some(
            subject
                .document
                .name_table()
                .alias_value(range.start)?
                .range(),
        ),
        _ => Some(range),
    };
    for written in dictionaries.iter().rev() {
        let inside = written.start + usize::from(source[written.start] == b'<');
        let Some(dictionary) = resolved(inside..written.end) else {
            continue;
        };
        let entry = value_of_key(source, dictionary.clone(), names);
        let value = entry.clone().and_then(resolved).map(|it| &source[it]);
        if dictionary.start != inside {
            let written = written.clone();
            return Some(Stated { written, value });
        } else if let Some(written) = entry {
            return Some(Stated { written, value });
        }
    }
    None
}

fn value_of_key(source: &[u8], dictionary: Range<usize>, keys: [&str; 2]) -> Option<Range<usize>> {
    let detail = Detail {
        depth: 1,
        takes_regions: false,
        joins_builtins: true,
    };
    let tokens = Tokens::in_text(
        &source[..dictionary.end],
        dictionary.start,
        detail,
        Vec::new,
    );
    let mut key = 1;
    while matches!(tokens.kind(key)?, TokenKind::Word | TokenKind::String) {
        let end = tokens.next_comma(key);
        if end > key + 2
            && keys
                .iter()
                .any(|it| it.as_bytes() == &*unquote(tokens.text(key)))
        {
            return Some(tokens.span(key + 2..end));
        }
        key = end + 1;
    }
    None
}

fn read_sizes(
    value: &[u8],
    names: [&str; 2],
    parts: &[Part],
) -> Result<Option<Vec<usize>>, String> {
    let document = Document::parse([b"arith.constant ", value].concat()).ok();
    let constant = document
        .as_ref()
        .and_then(|it| it.operations().next()?.arith());
    let Some(elements) = constant.and_then(|it| it.value()?.elements()) else {
        return Ok(None);
    };
    if elements.len() != parts.len() {
        let expected = counted(parts.len(), "size");
        let found = elements.len();
        return Err(format!(
            "expected {expected} in `{}`, found {found}",
            names[0]
        ));
    }
    let size = |element| match element {
        Scalar::Integer(size) => usize::try_from(size).ok(),
        _ => None,
    };
    let sizes: Option<_> = elements.iter().map(size).collect();
    let invalid = || format!("expected only sizes of 0 or more in `{}`", names[0]);
    sizes.map(Some).ok_or_else(invalid)
}

fn check_sizes(
    parts: &[Part],
    kind: Kind,
    count: usize,
    attribute: &str,
    sizes: Vec<usize>,
) -> Result<Vec<usize>, String> {
    let total = (sizes.iter()).fold(0_usize, |total, &size| total.saturating_add(size));
    if total != count {
        let expected = counted(total, kind.noun());
        return Err(format!(
            "expected {expected}, as `{attribute}` says, found {count}"
        ));
    }
    match (parts.iter().zip(&sizes)).find(|(part, size)| !part.arity.allows(**size)) {
        Some((part, size)) => Err(format!(
            "`{attribute}` cannot give `{}` {}",
            part.name().unwrap_or(kind.noun()),
            counted(*size, kind.noun())
        )),
        None => Ok(sizes),
    }
}
