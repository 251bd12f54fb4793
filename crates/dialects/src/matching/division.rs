//! Dividing a flat list, such as the operands of a generic operation, among the declared parts.

use std::iter;

use mlir_source::counted;
use tree_sitter_mlir::{Operation, Scalar};

use crate::signature::{Arity, Division, Kind, Part, Signature};

/// The index of the part that each item belongs to.
pub fn spread(sizes: &[usize]) -> impl Iterator<Item = usize> {
    (sizes.iter().enumerate()).flat_map(|(index, &size)| iter::repeat_n(index, size))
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
    operation: Operation<'_>,
    signature: &Signature,
    kind: Kind,
    count: usize,
) -> Result<Option<Vec<usize>>, String> {
    check_count(signature, kind, count)?;
    let parts = signature.parts(kind);
    let (varying, spare) = (parts.len() - singles(parts), count - singles(parts));
    if let Division::Sized(names) = signature.division(kind)
        && let Some(stated) = stated_sizes(operation, names, parts)?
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
        Division::Sized(_) | Division::Unstated => return Ok(None),
    };
    let size = |part: &Part| if part.arity == Arity::Single { 1 } else { each };
    Ok(Some(parts.iter().map(size).collect()))
}

fn stated_sizes(
    operation: Operation<'_>,
    names: [&str; 2],
    parts: &[Part],
) -> Result<Option<Vec<usize>>, String> {
    // MLIR lets the attribute dictionary, which comes last, override the properties.
    let entries = operation.attributes();
    let entry = entries
        .filter(|entry| names.contains(&&*entry.name()))
        .last();
    let Some(elements) = entry.and_then(|entry| entry.value()?.elements()) else {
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
