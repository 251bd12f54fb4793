//! The methods and functions of MLIR's C++ that recur in `.td` files.

use mlir_dialects::{Call, Classes, Expression};
use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::{Dimension, Signedness};

use super::classes::{float_of_class, is_a, is_scalable};
use super::functions::{element, like, width};
use super::value::{DYNAMIC, Val};
use crate::types::{Attr, AttrKind, Container, Parameter, Shaped, Store, Ty, TyKind};

pub fn call(
    call: &Call,
    arguments: &[Val],
    store: &mut Store<'_>,
    classes: &Classes,
) -> Option<Val> {
    let name = &*call.name;
    match (name, arguments) {
        ("cast" | "static_cast" | "ArrayRef" | "SmallVector", [value]) => Some(value.clone()),
        ("dyn_cast", [value]) => match is_a(value, call.classes.first()?, classes) {
            Answer::Yes => Some(value.clone()),
            Answer::No => Some(Val::Absent),
            Answer::Unknown => None,
        },
        // Only a value has a type. After a cast, this asks a dialect's type for a parameter.
        ("getType" | "getTypes", [Val::Type(ty)]) if is_cast_to_type(&call.arguments[0]) => {
            of_type(name, ty, &[], store)
        }
        ("getType" | "getTypes", [value @ (Val::Type(_) | Val::List(_))]) => Some(value.clone()),
        ("getContext", [_]) => Some(Val::Builder),
        ("empty", [list]) => Some(list.items()?.is_empty().into()),
        ("front", [list]) => list.at(0),
        ("back", [list]) => list.items()?.pop(),
        ("equal", [ours, theirs]) => Some(ours.equals(theirs).into()),
        ("get", [Val::Builder, rest @ ..]) => constructed(&call.scope, rest, store, classes),
        ("getType", [Val::Builder, rest @ ..]) => {
            constructed(call.classes.first()?, rest, store, classes)
        }
        (_, [Val::Builder, rest @ ..]) => built(name, rest, store).map(Val::from),
        ("hasTrait", [Val::Type(ty)]) if call.classes.first()?.ends_with("ValueSemantics") => {
            let has_it = ty
                .shaped()
                .is_some_and(|it| it.container != Container::MemRef);
            ty.is_builtin().then(|| has_it.into())
        }
        (_, [Val::Type(ty), rest @ ..]) => {
            let of_shaped = ty
                .shaped()
                .and_then(|it| of_shaped(name, ty, it, rest, store));
            of_shaped.or_else(|| of_type(name, ty, rest, store))
        }
        (_, [Val::Attr(attribute)]) => of_attribute(name, attribute),
        (_, [Val::Int(value)]) => Some(match name {
            "getSExtValue" => (*value).into(),
            "getZExtValue" if *value >= 0 => (*value).into(),
            "isNegative" => (*value < 0).into(),
            "isNonNegative" => (*value >= 0).into(),
            "isStrictlyPositive" => (*value > 0).into(),
            "isPowerOf2" if *value >= 0 => (value.count_ones() == 1).into(),
            "isDynamic" => (*value == DYNAMIC).into(),
            _ => return None,
        }),
        _ => None,
    }
}

fn is_cast_to_type(expression: &Expression) -> bool {
    matches!(expression, Expression::Call(call) if call.classes.iter().any(|class| !class.contains("Value")))
}

/// `Class::get(context, …)`
fn constructed(
    class: &str,
    arguments: &[Val],
    store: &mut Store<'_>,
    classes: &Classes,
) -> Option<Val> {
    Some(Val::from(match (class, arguments) {
        ("IntegerType", [Val::Int(width)]) => store.integer((*width).try_into().ok()?),
        ("IndexType", []) => store.make(TyKind::Index),
        ("NoneType", []) => store.make(TyKind::None),
        (_, []) => match classes.find(class) {
            Some(class) if class.has_parameters => return None,
            Some(class) => store.bare_dialect_type(class.spelled.as_ref()?),
            None => store.scalar(&float_of_class(class)?)?,
        },
        _ => return None,
    }))
}

/// A method of `Builder`.
fn built(method: &str, arguments: &[Val], store: &mut Store<'_>) -> Option<Ty> {
    let name = method.strip_prefix("get")?.strip_suffix("Type")?;
    let (width, signedness) = match (name, arguments) {
        (_, []) => return store.scalar(&name.to_lowercase()),
        ("Integer", [Val::Int(width)]) => (width, Signedness::Signless),
        ("Integer", [Val::Int(width), Val::Bool(true)]) => (width, Signedness::Signed),
        ("Integer", [Val::Int(width), Val::Bool(false)]) => (width, Signedness::Unsigned),
        _ => return None,
    };
    Some(store.make(TyKind::Integer((*width).try_into().ok()?, signedness)))
}

fn of_type(method: &str, ty: &Ty, arguments: &[Val], store: &mut Store<'_>) -> Option<Val> {
    let kind = ty.kind();
    if let TyKind::Dialect(dialect) = kind {
        let is_asked = |name: &str| {
            (method.strip_prefix("get"))
                .is_some_and(|it| it.eq_ignore_ascii_case(&name.replace('_', "")))
        };
        match dialect.parameters.iter().find(|it| is_asked(&it.0)) {
            Some((_, Parameter::Type(ty))) => return Some(ty.clone().into()),
            Some((_, Parameter::Integer(value))) => return Some((*value).into()),
            // It may be a float, by an interface.
            None if dialect.may_be_builtin || method.contains("Float") => return None,
            None => {}
        }
    }
    let has_width = match arguments {
        [] => true,
        [Val::Int(asked)] => width(ty) == Some(*asked),
        _ => return None,
    };
    let signedness = match kind {
        TyKind::Integer(_, signedness) => Some(*signedness),
        _ => None,
    };
    let (is_index, is_float) = (
        matches!(kind, TyKind::Index),
        matches!(kind, TyKind::Float(_)),
    );
    let is = |asked| signedness == Some(asked) && has_width;
    Some(Val::from(match (method, kind) {
        ("isInteger", _) => signedness.is_some() && has_width,
        ("isSignlessInteger", _) | ("isSignless", TyKind::Integer(..)) => is(Signedness::Signless),
        ("isSignedInteger", _) | ("isSigned", TyKind::Integer(..)) => is(Signedness::Signed),
        ("isUnsignedInteger", _) | ("isUnsigned", TyKind::Integer(..)) => is(Signedness::Unsigned),
        ("isIndex", _) => is_index,
        ("isFloat", _) => is_float && has_width,
        ("isIntOrIndex", _) => signedness.is_some() || is_index,
        ("isIntOrFloat", _) => signedness.is_some() || is_float,
        ("isIntOrIndexOrFloat", _) => signedness.is_some() || is_index || is_float,
        ("isSignlessIntOrIndex", _) => is(Signedness::Signless) || is_index,
        ("isSignlessIntOrFloat", _) => is(Signedness::Signless) || is_float,
        ("isSignlessIntOrIndexOrFloat", _) => is(Signedness::Signless) || is_index || is_float,
        ("isF16" | "isBF16" | "isTF32" | "isF32" | "isF64" | "isF80" | "isF128", _) => {
            method[2..].eq_ignore_ascii_case(ty.text())
        }
        ("isScalable", _) if ty.is_builtin() => false,
        ("getWidth" | "getIntOrFloatBitWidth", _) => return width(ty).map(Val::from),
        ("getElementTypeOrSelf", _) => return element(ty).map(Val::from),
        ("getElementType", TyKind::Complex(part)) => return Some(part.clone().into()),
        ("getNumInputs", TyKind::Function(inputs, _)) => return Some(inputs.len().into()),
        ("getNumResults", TyKind::Function(_, outputs)) => return Some(outputs.len().into()),
        ("getI1SameShape", _) => {
            // Several dialects have a function of this name, and all agree on these.
            let is_plain = ty
                .shaped()
                .is_none_or(|it| it.container == Container::Vector);
            let flag = store.integer(1);
            return like(ty, &flag, store).filter(|_| is_plain).map(Val::from);
        }
        _ => return None,
    }))
}

fn of_shaped(
    method: &str,
    ty: &Ty,
    shaped: &Shaped,
    arguments: &[Val],
    store: &mut Store<'_>,
) -> Option<Val> {
    let size = |dimension: &Dimension| match *dimension {
        Dimension::Fixed(size) | Dimension::Scalable(size) => i128::from(size),
        _ => DYNAMIC,
    };
    let shape = shaped.shape.as_deref();
    let dynamic = shape.map(|shape| shape.iter().filter(|it| size(it) == DYNAMIC).count());
    Some(match (method, arguments) {
        ("getElementType", []) => shaped.element.clone().into(),
        ("getElementTypeBitWidth", []) => width(&shaped.element).into(),
        ("hasRank", []) => shape.is_some().into(),
        ("getRank", []) => shape?.len().into(),
        ("getShape", []) => Val::List(shape?.iter().map(|it| size(it).into()).collect()),
        ("getDimSize", [Val::Int(index)]) => {
            size(shape?.get(usize::try_from(*index).ok()?)?).into()
        }
        ("hasStaticShape", []) => (dynamic == Some(0)).into(),
        ("getNumDynamicDims", []) => dynamic.into(),
        ("getNumElements", []) if dynamic == Some(0) => shape?
            .iter()
            .map(size)
            .try_fold(1, i128::checked_mul)
            .into(),
        ("isScalable", []) => is_scalable(ty).into(),
        ("allDimsScalable", []) => shape?
            .iter()
            .all(|it| matches!(it, Dimension::Scalable(_)))
            .into(),
        ("getScalableDims", []) => Val::List(
            shape?
                .iter()
                .map(|it| matches!(it, Dimension::Scalable(_)).into())
                .collect(),
        ),
        ("clone", [Val::Type(element)]) => like(ty, element, store).into(),
        _ => return None,
    })
}

fn of_attribute(method: &str, attribute: &Attr) -> Option<Val> {
    Some(match (method, attribute.kind()) {
        ("getType", _) => attribute.ty().cloned().into(),
        ("getElementTypeOrSelf", _) => attribute.ty().and_then(element).into(),
        ("getValue", AttrKind::Type(ty)) => ty.clone().into(),
        ("getValue" | "asArrayRef", AttrKind::Array(_) | AttrKind::DenseArray(..)) => {
            Val::List(Val::Attr(attribute.clone()).items()?)
        }
        ("getValue" | "getInt" | "getSInt" | "getUInt", AttrKind::Integer(value)) => {
            // Past half its range, what a number means depends on who reads it.
            let bits = attribute.ty().and_then(width).unwrap_or(64).clamp(1, 127);
            value.filter(|value| *value < 1 << (bits - 1)).into()
        }
        ("getValue" | "getAffineMap", AttrKind::AffineMap { .. }) => Val::Attr(attribute.clone()),
        (
            "getNumInputs",
            AttrKind::AffineMap {
                dimensions,
                symbols,
                ..
            },
        ) => (dimensions + symbols).into(),
        ("getNumDims", AttrKind::AffineMap { dimensions, .. }) => (*dimensions).into(),
        ("getNumResults", AttrKind::AffineMap { results, .. }) => (*results).into(),
        ("getNumInputs", AttrKind::IntegerSet(inputs)) => (*inputs).into(),
        _ => return None,
    })
}
