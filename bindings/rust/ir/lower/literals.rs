//! Where a tree has literals. Their digits are judged later, on the IR.

use super::field_span;
use crate::ir::{Literal, LiteralKind, Span};
use crate::nodes::{AnyNode, Attribute, Field, TypedNode, Wrapper};

/// A shorter integer fits the `i64` that it has where no type is written.
pub const LONG_INTEGER: usize = 18;

pub fn collect(node: AnyNode<'_>, literals: &mut Vec<Literal>) {
    match node {
        AnyNode::NamedAttribute(_)
        | AnyNode::Array(_)
        | AnyNode::ArithConstant(_)
        | AnyNode::AttributeAliasDefinition(_)
            if node.range().len() > LONG_INTEGER =>
        {
            let is_long = |it: &Attribute<'_>| {
                matches!(it, Attribute::Integer(_)) && it.range().len() > LONG_INTEGER
            };
            literals.extend(node.children().filter(is_long).filter_map(Literal::of));
        }
        AnyNode::TypedAttribute(_)
        | AnyNode::DenseElements(_)
        | AnyNode::SparseElements(_)
        | AnyNode::DenseResource(_)
        | AnyNode::DenseArray(_) => literals.extend(node.cast().and_then(Literal::of)),
        _ => {}
    }
}

impl Literal {
    /// `None` for an attribute of another sort, one with a syntax error, and elements with no type.
    pub fn of(attribute: Attribute<'_>) -> Option<Self> {
        let (node, span) = (attribute.syntax(), Span::from(attribute.range()));
        let (ty, value) = (field_span(node, Field::Type), || {
            field_span(node, Field::Value)
        });
        let is_number = |it| matches!(it, Attribute::Integer(_) | Attribute::Float(_));
        let (kind, value) = match attribute {
            _ if node.node.has_error() => return None,
            Attribute::Integer(_) | Attribute::Float(_) | Attribute::Boolean(_) => {
                (LiteralKind::Number, span)
            }
            _ if ty.range().is_empty() => return None,
            Attribute::TypedAttribute(typed) if typed.value().is_some_and(is_number) => {
                (LiteralKind::Number, value())
            }
            Attribute::DenseElements(dense) => match dense.value() {
                Some(value) if value.range().start > ty.start as usize => {
                    (LiteralKind::TypeFirstDense, value.range().into())
                }
                _ => (LiteralKind::Dense, value()),
            },
            Attribute::SparseElements(_) => {
                let end = field_span(node, Field::Values).end;
                let both = Span {
                    end,
                    ..field_span(node, Field::Indices)
                };
                (LiteralKind::Sparse, both)
            }
            Attribute::DenseResource(_) => (LiteralKind::Resource, value()),
            Attribute::DenseArray(_) => (
                LiteralKind::Array,
                Span {
                    start: ty.end,
                    ..span
                },
            ),
            _ => return None,
        };
        Some(Self {
            span,
            kind,
            value,
            ty,
        })
    }
}
