//! Whether two types are the same, where that can be told.

use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Dimension, Signedness, float_width};

use super::ty::{DialectType, Parameter, Shaped, Ty, TyKind};

/// Whether every one holds.
pub fn all(answers: impl IntoIterator<Item = Answer>) -> Answer {
    answers.into_iter().fold(Answer::Yes, Answer::and)
}

/// The builtin type that is just this word.
pub fn scalar_kind(word: &[u8]) -> Option<TyKind> {
    let integer = |digits: &[u8], signedness| {
        let digits = str::from_utf8(digits).ok()?;
        Some(TyKind::Integer(digits.parse().ok()?, signedness))
    };
    match word {
        b"index" => Some(TyKind::Index),
        b"none" => Some(TyKind::None),
        [b'i', digits @ ..] => integer(digits, Signedness::Signless),
        [b's', b'i', digits @ ..] => integer(digits, Signedness::Signed),
        [b'u', b'i', digits @ ..] => integer(digits, Signedness::Unsigned),
        _ => float_width(word).map(TyKind::Float),
    }
}

fn same_lists(ours: &[Ty], theirs: &[Ty]) -> Answer {
    let each = ours.iter().zip(theirs).map(|(a, b)| a.is_same_as(b));
    all(each).and((ours.len() == theirs.len()).into())
}

impl Ty {
    /// Whether MLIR takes the two for one type.
    pub fn is_same_as(&self, other: &Self) -> Answer {
        if self.is_known() && self == other {
            return Answer::Yes;
        }
        match (self.kind(), other.kind()) {
            (TyKind::Unknown, _) | (_, TyKind::Unknown) => Answer::Unknown,
            (TyKind::Dialect(ours), TyKind::Dialect(theirs)) => same_dialect_types(ours, theirs),
            (TyKind::Dialect(one), _) | (_, TyKind::Dialect(one)) if one.may_be_builtin => {
                Answer::Unknown
            }
            (TyKind::Complex(ours), TyKind::Complex(theirs)) => ours.is_same_as(theirs),
            (TyKind::Tuple(ours), TyKind::Tuple(theirs)) => same_lists(ours, theirs),
            (TyKind::Function(a, b), TyKind::Function(c, d)) => {
                same_lists(a, c).and(same_lists(b, d))
            }
            (TyKind::Shaped(ours), TyKind::Shaped(theirs)) => all([
                (ours.container == theirs.container && ours.shape == theirs.shape).into(),
                ours.element.is_same_as(&theirs.element),
                same_layouts(ours.layout.as_deref(), theirs.layout.as_deref()),
                same_extras(ours, theirs),
            ]),
            _ => Answer::No,
        }
    }
}

fn same_extras(ours: &Shaped, theirs: &Shaped) -> Answer {
    if let (Some(ours), Some(theirs)) = (&ours.declared_extra, &theirs.declared_extra)
        && ours != theirs
    {
        return Answer::No;
    }
    match (&ours.extra, &theirs.extra) {
        (Some(ours), Some(theirs)) => same_texts(ours, theirs),
        (ours, theirs) => (ours == theirs).into(),
    }
}

/// Whether a parameter that both spell certainly differs.
fn has_other_parameter(ours: &DialectType, theirs: &DialectType) -> bool {
    ours.parameters.iter().any(|(name, value)| {
        let other = theirs.parameters.iter().find(|it| it.0 == *name);
        match (value, other.map(|it| &it.1)) {
            (Parameter::Type(a), Some(Parameter::Type(b))) => a.is_same_as(b) == Answer::No,
            (Parameter::Integer(a), Some(Parameter::Integer(b))) => a != b,
            _ => false,
        }
    })
}

/// MLIR simplifies an affine map, perhaps to the identity.
fn same_layouts(ours: Option<&str>, theirs: Option<&str>) -> Answer {
    let is_plain = |layout: Option<&str>| layout.is_none_or(|text| text.starts_with("strided<"));
    match () {
        () if ours == theirs => Answer::Yes,
        () if is_plain(ours) && is_plain(theirs) => Answer::No,
        () => Answer::Unknown,
    }
}

fn same_dialect_types(ours: &DialectType, theirs: &DialectType) -> Answer {
    let dialect = |name: &'_ str| name.split('.').next().map(str::to_owned);
    if ours.name == theirs.name {
        if has_other_parameter(ours, theirs) {
            return Answer::No;
        }
        return same_texts(&ours.body, &theirs.body);
    }
    let is_apart =
        dialect(&ours.name) != dialect(&theirs.name) || (ours.is_declared && theirs.is_declared);
    match is_apart && !ours.may_be_builtin && !theirs.may_be_builtin {
        true => Answer::No,
        false => Answer::Unknown,
    }
}

/// A size or a scalar type, or a run of those such as `x4xf32`, in its only spelling.
pub fn is_size_or_scalar(mut word: &[u8]) -> bool {
    loop {
        word = word.strip_prefix(b"x").unwrap_or(word);
        let digits = word.iter().take_while(|it| it.is_ascii_digit()).count();
        match word {
            [b'0', _, ..] => return false,
            _ if digits == 0 => return word.is_empty() || scalar_kind(word).is_some(),
            _ => word = &word[digits..],
        }
    }
}

/// Only its dialect knows which spellings mean the same. But another size is another type.
fn same_texts(ours: &str, theirs: &str) -> Answer {
    let tokens = |text| {
        let text = str::as_bytes(text);
        let all = lexer::tokens(text, 0).filter(|token| token.kind != TokenKind::Comment);
        all.map(move |token| &text[token.range]).collect::<Vec<_>>()
    };
    let (ours, theirs) = (tokens(ours), tokens(theirs));
    if ours == theirs {
        return Answer::Yes;
    }
    let mut pairs = ours.iter().zip(&theirs).filter(|(a, b)| a != b);
    match ours.len() == theirs.len()
        && pairs.all(|(a, b)| is_size_or_scalar(a) && is_size_or_scalar(b))
    {
        true => Answer::No,
        false => Answer::Unknown,
    }
}

/// Whether both are shaped or neither is, with no two sizes that differ.
pub fn compatible_shapes(ours: &Ty, theirs: &Ty) -> Answer {
    if !ours.is_builtin() || !theirs.is_builtin() {
        return Answer::Unknown;
    }
    let (Some(ours), Some(theirs)) = (ours.shaped(), theirs.shaped()) else {
        return (ours.shaped().is_none() && theirs.shaped().is_none()).into();
    };
    let size = |dimension: &Dimension| match *dimension {
        Dimension::Fixed(size) | Dimension::Scalable(size) => Some(size),
        _ => None,
    };
    let may_match = |(a, b)| size(a).zip(size(b)).is_none_or(|(a, b)| a == b);
    let shapes = ours.shape.as_ref().zip(theirs.shape.as_ref());
    (shapes.is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(may_match))).into()
}

/// Whether the two are the same but for sizes that one leaves open.
pub fn compatible(ours: &Ty, theirs: &Ty) -> Answer {
    match (ours.shaped(), theirs.shaped()) {
        _ if !ours.is_builtin() || !theirs.is_builtin() => Answer::Unknown,
        (Some(a), Some(b)) => compatible_shapes(ours, theirs).and(a.element.is_same_as(&b.element)),
        _ => ours.is_same_as(theirs),
    }
}
