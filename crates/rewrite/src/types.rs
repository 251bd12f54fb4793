//! The types that a new operation takes from the old one.

use std::ops::Range;

use mlir_semantic::{Op, Ty, Value};
use rustc_hash::FxHashMap;

use crate::canonical::{self, Speller};
use crate::header::Tokens;
use crate::text::lossy;
use crate::tokens::{self, extent, group_end};
use crate::view::Viewer;

/// An operand of the old or of the new operation.
#[derive(Clone, Copy, Default)]
pub struct Input<'m> {
    pub value: Option<Value<'m>>,
    pub ty: Option<&'m Ty>,
}

pub enum Inherited {
    /// The written types are right as they are.
    Same,
    Changed(String),
    /// They may be wrong for the new operands.
    Unsure,
}

pub fn inputs_of(op: Op<'_>) -> Vec<Input<'_>> {
    let operands = op.operands();
    Vec::from_iter(operands.map(|it| Input {
        value: it.value(),
        ty: it.ty(),
    }))
}

/// The type of its first result, or else of its first operand.
pub fn own_type(op: Op<'_>) -> Option<&Ty> {
    match op.results().next() {
        Some(result) => result.ty(),
        None => op.operands().next()?.ty(),
    }
}

/// Whether a replacement with this many operands can take the `types` that `op` writes. A constant has
/// one type whatever it replaces, and only a cast has two.
pub fn shares_types(op: Op<'_>, operands: usize, types: &str) -> bool {
    operands == op.operands().len() || (operands > 0 && !types.contains(" to "))
}

pub fn function_type<'t>(
    inputs: impl IntoIterator<Item = Option<&'t Ty>>,
    outputs: impl IntoIterator<Item = Option<&'t Ty>>,
) -> Option<String> {
    let inputs: Vec<_> = inputs
        .into_iter()
        .map(|ty| Some(ty?.text()))
        .collect::<Option<_>>()?;
    let outputs: Vec<_> = outputs
        .into_iter()
        .map(|ty| Some(ty?.text()))
        .collect::<Option<_>>()?;
    Some(match outputs[..] {
        [only] if !only.starts_with('(') => format!("({}) -> {only}", inputs.join(", ")),
        _ => format!("({}) -> ({})", inputs.join(", "), outputs.join(", ")),
    })
}

/// What becomes of the types that `op` has `written` after its `:`, if it gets the operands `new`.
/// `start` is where the source has that text, if it does.
pub fn inherit<'m>(
    viewer: &Viewer<'m>,
    op: Op<'m>,
    written: &str,
    start: Option<usize>,
    new: &[Input<'m>],
) -> Inherited {
    let old = inputs_of(op);
    let is_alike = |(old, new): (&Input<'m>, &Input<'m>)| {
        (old.value.is_some() && old.value == new.value) || (old.ty.is_some() && old.ty == new.ty)
    };
    if old.len() == new.len() && old.iter().zip(new).all(is_alike) {
        return Inherited::Same;
    }
    let tokens = Vec::from_iter(tokens::code(written.as_bytes(), 0..written.len()));
    let spell = |tokens: Tokens<'_, '_>| {
        let Some(start) = start else {
            return Speller::default().canonical(tokens);
        };
        let mut in_source = tokens.to_vec();
        for token in &mut in_source {
            token.start += start;
        }
        viewer.speller.canonical(&in_source)
    };
    if let Some((list, range)) = operand_types(spell, op, &tokens, &old) {
        let text_of = |tokens: Tokens<'_, '_>| lossy(&written.as_bytes()[extent(tokens)]);
        let key = |value: Value<'m>| (value.range().start, value.index());
        let by_value: FxHashMap<_, _> = (old.iter().zip(list))
            .filter_map(|(input, ty)| Some((key(input.value?), ty)))
            .collect();
        // The type of a new value is only a guess, so it is no ground for changing one that is written.
        let type_of = |input: &Input<'m>| match by_value.get(&key(input.value?)) {
            Some(ty) => Some(text_of(ty)),
            None => Some(input.ty?.text().to_owned()),
        };
        let Some(types) = new.iter().map(type_of).collect::<Option<Vec<_>>>() else {
            return Inherited::Unsure;
        };
        let (before, after) = (&written[..range.start], &written[range.end..]);
        return Inherited::Changed(format!("{before}{}{after}", types.join(", ")));
    }
    let mut known = old.iter().chain(new).filter_map(|input| input.ty);
    let first = known.next();
    let has_one_type =
        tokens::split(&tokens, ",").len() <= 1 && leading_list(&tokens).len() == tokens.len();
    let are_all_known = old.iter().chain(new).all(|input| input.ty.is_some());
    if known.all(|ty| Some(ty) == first)
        && (has_one_type || (are_all_known && old.len() == new.len()))
    {
        return Inherited::Same;
    }
    Inherited::Unsure
}

/// The types before any `to` or `->`.
fn leading_list<'t, 'a>(tokens: Tokens<'t, 'a>) -> Tokens<'t, 'a> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += token.nesting(tokens.get(at + 1));
        if depth == 0 && matches!(token.text, b"to" | b"into" | b"from" | b"->") {
            return &tokens[..at];
        }
    }
    tokens
}

/// The type of each of the `old` operands, and the bytes of that list, if the types start with one.
fn operand_types<'t, 'a, 'm>(
    spell: impl Fn(Tokens<'_, '_>) -> Vec<u8>,
    op: Op<'m>,
    tokens: Tokens<'t, 'a>,
    old: &[Input<'m>],
) -> Option<(Vec<Tokens<'t, 'a>>, Range<usize>)> {
    let leading = leading_list(tokens);
    let is_function = leading.first()?.is("(") && group_end(leading, 0) == Some(leading.len());
    if is_function {
        let list = tokens::split(&leading[1..leading.len() - 1], ",");
        let inside = leading[0].end()..leading[leading.len() - 1].start;
        return (list.len() == old.len()).then_some((list, inside));
    }
    let list = tokens::split(leading, ",");
    // A type that stands alone is most often the result's too.
    let is_alone = list.len() == 1 && leading.len() == tokens.len() && op.results().len() > 0;
    let is_its_type = |(written, input): (&Tokens<'_, '_>, &Input<'m>)| {
        input
            .ty
            .is_some_and(|ty| canonical::of_type(ty) == spell(written))
    };
    let fits = !is_alone && list.len() == old.len() && list.iter().zip(old).all(is_its_type);
    fits.then(|| (list, extent(leading)))
}
