//! The functions that overlays add to C++. `docs/overlays.md` lists them.

use tree_sitter_mlir::Dimension;
use tree_sitter_mlir::ir::Answer;

use super::classes::is_scalable;
use super::value::Val;
use crate::types::{
    AttrKind, Container, ElementsForm, Shaped, Store, Ty, TyKind, all, compatible_shapes,
};

/// `repeat` makes no longer list.
const MAX_REPEATS: i128 = 1 << 16;

/// What a builtin type holds, or itself. A dialect's type may be shaped too.
pub fn element(ty: &Ty) -> Option<Ty> {
    match ty.shaped() {
        Some(shaped) => Some(shaped.element.clone()),
        None => ty.is_builtin().then(|| ty.clone()),
    }
}

/// `ty` with this element type, or that type itself for a scalar.
pub fn like(ty: &Ty, element: &Ty, store: &mut Store<'_>) -> Option<Ty> {
    match ty.shaped() {
        Some(shaped) => Some(store.make(shaped.with_element(element.clone()))),
        None => ty.is_builtin().then(|| element.clone()),
    }
}

pub fn width(ty: &Ty) -> Option<i128> {
    match ty.kind() {
        TyKind::Integer(width, _) | TyKind::Float(width) => Some((*width).into()),
        _ => None,
    }
}

fn flattened(values: &[Val]) -> Option<Vec<Val>> {
    let mut flat = Vec::new();
    for value in values {
        match value {
            Val::List(items) => flat.extend_from_slice(items),
            Val::Absent => {}
            // It may stand for a list of any length.
            Val::Unknown => return None,
            one => flat.push(one.clone()),
        }
    }
    Some(flat)
}

fn with_first(items: &[Val], relation: impl Fn(&Val, &Val) -> Answer) -> Val {
    let first = items.iter().find(|item| !matches!(item, Val::Unknown));
    all(items
        .iter()
        .map(|item| first.map_or(Answer::Unknown, |first| relation(first, item))))
    .into()
}

fn same_shape(ours: &Ty, theirs: &Ty) -> Option<bool> {
    let outline = |ty: &Ty| ty.shaped().map(|it| (it.container, it.shape.clone()));
    (ours.is_builtin() && theirs.is_builtin()).then(|| outline(ours) == outline(theirs))
}

fn reshaped(shaped: &Shaped, shape: Vec<Dimension>, store: &mut Store<'_>) -> Val {
    let shape = Some(shape);
    store
        .make(TyKind::Shaped(Shaped {
            shape,
            ..shaped.clone()
        }))
        .into()
}

pub fn call(name: &str, arguments: &[Val], store: &mut Store<'_>) -> Option<Val> {
    Some(match (name, arguments) {
        ("element", [Val::Type(ty)]) => element(ty).into(),
        ("element", [Val::List(items)]) => Val::List(
            items
                .iter()
                .map(|it| it.ty().and_then(element).into())
                .collect(),
        ),
        ("scalar", [Val::Type(ty)]) => match ty.shaped() {
            Some(shaped) if shaped.container == Container::MemRef => ty.clone().into(),
            _ => element(ty).into(),
        },
        ("width", [Val::Type(ty)]) => width(ty).into(),
        ("rank", [Val::Type(ty)]) => ty.shaped()?.shape.as_ref()?.len().into(),
        ("is_ranked", [Val::Type(ty)]) if ty.is_builtin() => {
            ty.shaped().is_none_or(|it| it.shape.is_some()).into()
        }
        ("size", [list]) => list.items()?.len().into(),
        ("at", [list, index]) => list.at(index.int()?)?,
        ("like", [Val::Type(ty), Val::Type(element)]) => like(ty, element, store).into(),
        ("same_shape", [Val::Type(ours), Val::Type(theirs)]) => same_shape(ours, theirs).into(),
        ("join", values) => Val::List(flattened(values)?),
        ("all_equal", [Val::List(items)]) => with_first(items, Val::equals),
        ("compatible_shapes", [Val::List(items)]) => with_first(items, |a, b| {
            (a.ty().zip(b.ty())).map_or(Answer::Unknown, |(a, b)| compatible_shapes(a, b))
        }),
        ("repeat", [item, Val::Int(count @ 0..=MAX_REPEATS)]) => {
            Val::List(vec![item.clone(); *count as usize])
        }
        ("tensors", values) => {
            let mut found = Vec::new();
            for value in flattened(values)? {
                let ty = value.ty().filter(|ty| ty.is_builtin())?;
                let is_tensor = ty
                    .shaped()
                    .is_some_and(|it| it.container == Container::Tensor);
                found.extend(is_tensor.then_some(value));
            }
            Val::List(found)
        }
        ("inputs" | "getInputs" | "outputs" | "getResults", [Val::Type(ty)]) => match ty.kind() {
            TyKind::Function(inputs, _) if name.ends_with("nputs") => inputs[..].into(),
            TyKind::Function(_, outputs) => outputs[..].into(),
            _ => return None,
        },
        ("outer", [Val::Type(left), Val::Type(right)]) => {
            let shaped = left.shaped()?;
            let more = match right.shaped() {
                Some(other) => other.shape.as_deref()?,
                None => right.is_builtin().then_some(&[][..])?,
            };
            reshaped(shaped, [shaped.shape.as_deref()?, more].concat(), store)
        }
        ("with_leading", [Val::Type(ty), Val::Int(size)]) => {
            let shaped = ty.shaped()?;
            let rest = shaped.shape.as_ref()?.iter().skip(1).copied();
            let first = Dimension::Fixed((*size).try_into().ok()?);
            reshaped(shaped, [first].into_iter().chain(rest).collect(), store)
        }
        ("is_splat", [Val::Attr(attribute)]) => match attribute.kind() {
            AttrKind::Elements(ElementsForm::Splat) => true.into(),
            // Only the items of a scalable vector are compared.
            AttrKind::Elements(ElementsForm::Dense) if is_scalable(attribute.ty()?) => false.into(),
            _ => return None,
        },
        _ => return None,
    })
}
