//! `isa<…>`: which C++ class a type or an attribute has.

use mlir_dialects::Classes;
use tree_sitter_mlir::Dimension;
use tree_sitter_mlir::ir::Answer;

use super::value::Val;
use crate::types::{Attr, AttrKind, Container, ElementsForm, Ty, TyKind};

/// `class` is written without `::mlir::`.
pub fn is_a(subject: &Val, class: &str, classes: &Classes) -> Answer {
    let declared = || classes.find(class).map(|it| it.spelled.as_deref());
    // In a dialect's own namespace, a bare name may be its own class.
    let is_shadowed = !class.contains("::") && classes.find(class).is_some();
    let (builtin, name) = match subject {
        Val::Type(ty) => (
            type_is_a(ty, class),
            match ty.kind() {
                TyKind::Dialect(dialect) if dialect.may_be_builtin => return Answer::Unknown,
                TyKind::Dialect(dialect) => Some((&*dialect.name, dialect.is_declared)),
                _ => None,
            },
        ),
        Val::Attr(attribute) => (
            attribute_is_a(attribute, class),
            match attribute.kind() {
                AttrKind::Unknown => return Answer::Unknown,
                AttrKind::Dialect(name) => Some((&**name, false)),
                _ => None,
            },
        ),
        _ => return Answer::Unknown,
    };
    let dialect = |name: &'_ str| name.split('.').next().map(str::to_owned);
    let own = || match (declared(), name) {
        (None, _) | (Some(None), Some(_)) => Answer::Unknown,
        (Some(_), None) => Answer::No,
        (Some(Some(spelled)), Some((name, _))) if spelled == name => Answer::Yes,
        (Some(Some(spelled)), Some((name, is_declared)))
            if is_declared || dialect(spelled) != dialect(name) =>
        {
            Answer::No
        }
        _ => Answer::Unknown,
    };
    match builtin {
        Some(answer) if is_shadowed && answer != own() => Answer::Unknown,
        Some(answer) => answer,
        None => own(),
    }
}

pub fn is_scalable(ty: &Ty) -> bool {
    let mut sizes = ty
        .shaped()
        .into_iter()
        .flat_map(|it| it.shape.iter().flatten());
    sizes.any(|size| matches!(size, Dimension::Scalable(_)))
}

/// The float that a class such as `Float8E5M2Type` stands for.
pub fn float_of_class(class: &str) -> Option<String> {
    let name = match class.strip_suffix("Type")? {
        "BFloat16" => "bf16".to_owned(),
        "FloatTF32" => "tf32".to_owned(),
        other => format!("f{}", other.strip_prefix("Float")?),
    };
    tree_sitter_mlir::float_width(name.as_bytes()).map(|_| name)
}

/// `None` unless it is one of MLIR's own classes.
fn type_is_a(ty: &Ty, class: &str) -> Option<Answer> {
    let is = |container, is_ranked: Option<bool>| {
        ty.shaped().is_some_and(|it| {
            it.container == container
                && is_ranked.is_none_or(|is_ranked| is_ranked == it.shape.is_some())
        })
    };
    let kind = ty.kind();
    Some(Answer::from(match class {
        "Type" => true,
        // These are interfaces, which a dialect's type may have.
        "ShapedType" | "FloatType" if !ty.is_builtin() => return Some(Answer::Unknown),
        "ShapedType" => ty.shaped().is_some(),
        "FloatType" => matches!(kind, TyKind::Float(_)),
        "IntegerType" => matches!(kind, TyKind::Integer(..)),
        "IndexType" => matches!(kind, TyKind::Index),
        "NoneType" => matches!(kind, TyKind::None),
        "ComplexType" => matches!(kind, TyKind::Complex(_)),
        "TupleType" => matches!(kind, TyKind::Tuple(_)),
        "FunctionType" => matches!(kind, TyKind::Function(..)),
        "VectorType" => is(Container::Vector, None),
        "FixedVectorType" | "vector::FixedVectorType" => {
            is(Container::Vector, None) && !is_scalable(ty)
        }
        "ScalableVectorType" | "vector::ScalableVectorType" => is_scalable(ty),
        "TensorType" => is(Container::Tensor, None),
        "RankedTensorType" => is(Container::Tensor, Some(true)),
        "UnrankedTensorType" => is(Container::Tensor, Some(false)),
        "BaseMemRefType" => is(Container::MemRef, None),
        "MemRefType" => is(Container::MemRef, Some(true)),
        "UnrankedMemRefType" => is(Container::MemRef, Some(false)),
        "quant::QuantizedType"
        | "quant::UniformQuantizedType"
        | "quant::UniformQuantizedPerAxisType"
            if ty.is_builtin() =>
        {
            false
        }
        _ => float_of_class(class)? == ty.text(),
    }))
}

fn attribute_is_a(attribute: &Attr, class: &str) -> Option<Answer> {
    let kind = attribute.kind();
    let is_dense = matches!(
        kind,
        AttrKind::Elements(ElementsForm::Splat | ElementsForm::Dense)
    );
    let holds = |test: fn(&TyKind) -> bool| match attribute.ty().and_then(Ty::shaped) {
        _ if !is_dense => Answer::No,
        Some(shaped) if test(shaped.element.kind()) => Answer::Yes,
        Some(shaped)
            if matches!(
                shaped.element.kind(),
                TyKind::Integer(..) | TyKind::Float(_)
            ) =>
        {
            Answer::No
        }
        _ => Answer::Unknown,
    };
    let is_dialects = matches!(kind, AttrKind::Dialect(_));
    let answer = Answer::from(match class {
        "Attribute" => true,
        "ElementsAttr" | "TypedAttr" | "LocationAttr" | "MemRefLayoutAttrInterface"
            if is_dialects =>
        {
            return Some(Answer::Unknown);
        }
        "TypedAttr" => matches!(
            kind,
            AttrKind::Integer(_) | AttrKind::Float(_) | AttrKind::String(_) | AttrKind::Elements(_)
        ),
        "ElementsAttr" => matches!(kind, AttrKind::Elements(_)),
        "LocationAttr" => matches!(kind, AttrKind::Location),
        "IntegerAttr" => matches!(kind, AttrKind::Integer(_)),
        "BoolAttr" => matches!(kind, AttrKind::Integer(_)) && attribute.ty()?.text() == "i1",
        "FloatAttr" => matches!(kind, AttrKind::Float(_)),
        "StringAttr" => matches!(kind, AttrKind::String(_)),
        "UnitAttr" => matches!(kind, AttrKind::Unit),
        "TypeAttr" => matches!(kind, AttrKind::Type(_)),
        "ArrayAttr" => matches!(kind, AttrKind::Array(_)),
        "DictionaryAttr" => matches!(kind, AttrKind::Dictionary(_)),
        "SymbolRefAttr" => matches!(kind, AttrKind::Symbol(_)),
        "FlatSymbolRefAttr" => matches!(kind, AttrKind::Symbol(path) if path.len() == 1),
        "AffineMapAttr" => matches!(kind, AttrKind::AffineMap { .. }),
        "IntegerSetAttr" => matches!(kind, AttrKind::IntegerSet(_)),
        "StridedLayoutAttr" => matches!(kind, AttrKind::Strided),
        "DenseElementsAttr" => is_dense,
        "DenseIntElementsAttr" => {
            return Some(holds(|it| {
                matches!(it, TyKind::Integer(..) | TyKind::Index)
            }));
        }
        "DenseFPElementsAttr" => return Some(holds(|it| matches!(it, TyKind::Float(_)))),
        "DenseArrayAttr" => matches!(kind, AttrKind::DenseArray(..)),
        _ => {
            let element = class.strip_prefix("Dense")?.strip_suffix("ArrayAttr")?;
            let element = if element == "Bool" {
                "i1".to_owned()
            } else {
                element.to_lowercase()
            };
            match kind {
                AttrKind::DenseArray(ty, _) if !ty.is_known() => return Some(Answer::Unknown),
                AttrKind::DenseArray(ty, _) => ty.text() == element,
                _ => false,
            }
        }
    });
    Some(answer)
}
