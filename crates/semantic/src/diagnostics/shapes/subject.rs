//! An operation as a rule sees it: the same in custom and in generic form, and only what is certain.

use std::fmt::Display;

use mlir_dialects::{Dialects, Kind};
use tree_sitter_mlir::ir::{Answer, Span};
use tree_sitter_mlir::{Code, Diagnostic, Dimension};

use super::sizes::{Entry, positions, shown};
use crate::data::AttributeData;
use crate::parts::{Item, Parts};
use crate::types::{Attr, AttrKind, Ty};

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub parts: Parts<'a>,
    dialects: &'a Dialects,
}

/// The type of an operand or a result, and the place at which to change it.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub ty: &'a Ty,
    pub span: Span,
}

/// A list of numbers, and its place.
pub struct List<Number> {
    pub items: Vec<Number>,
    pub span: Span,
}

impl<'a> Value<'a> {
    pub fn shape(self) -> Option<&'a [Dimension]> {
        self.ty.shaped()?.shape.as_deref()
    }

    /// As [`shape`](Self::shape), but a builtin scalar has one too, with no dimensions.
    pub fn shape_or_scalar(self) -> Option<&'a [Dimension]> {
        match self.ty.shaped() {
            Some(_) => self.shape(),
            None => self.ty.is_builtin().then_some(&[]),
        }
    }

    pub fn rank(self) -> Option<usize> {
        Some(self.shape()?.len())
    }

    /// The type of its elements, or its own.
    pub fn element(self) -> &'a Ty {
        self.ty.shaped().map_or(self.ty, |it| &it.element)
    }
}

pub fn integer(attribute: &Attr) -> Option<i64> {
    match attribute.kind() {
        AttrKind::Integer(value) => (*value)?.try_into().ok(),
        _ => None,
    }
}

pub fn integers(attribute: &Attr) -> Option<Vec<i64>> {
    match attribute.kind() {
        AttrKind::Array(items) | AttrKind::DenseArray(_, items) => {
            items.iter().map(integer).collect()
        }
        _ => None,
    }
}

impl<'a> Subject<'a> {
    pub fn new(parts: Parts<'a>, dialects: &'a Dialects) -> Self {
        Self { parts, dialects }
    }

    pub fn name_span(self) -> Span {
        self.parts.data.ops[self.parts.op].name
    }

    pub fn is_generic(self) -> bool {
        self.parts.data.ops[self.parts.op].is_generic
    }

    fn value(self, item: &'a Item) -> Option<Value<'a>> {
        let typed = item.typed.as_ref().filter(|it| it.is_trusted)?;
        let written = typed.is_written.then_some(typed.origin);
        Some(Value {
            ty: &typed.ty,
            span: written.or(item.span).unwrap_or(self.name_span()),
        })
    }

    /// The items of the operand part with this name, if they are all of them.
    pub fn items(self, name: &str) -> Option<&'a [Item]> {
        let signature = self.parts.definition.signature();
        self.parts.lists.whole(signature.find(Kind::Operand, name)?)
    }

    pub fn operands(self, name: &str) -> Option<Vec<Value<'a>>> {
        self.items(name)?.iter().map(|it| self.value(it)).collect()
    }

    /// The one operand in the part with this name. Its type need not be written here.
    pub fn operand(self, name: &str) -> Option<Value<'a>> {
        let [item] = self.items(name)? else {
            return None;
        };
        self.value(item).or_else(|| {
            let data = self.parts.data;
            let operand = &data.uses_in(self.parts.op)[item.place?];
            Some(Value {
                ty: data.values[operand.value?].typed.as_ref()?.trusted()?,
                span: operand.span,
            })
        })
    }

    /// The operand in the part at this index. Versions of MLIR differ in its name.
    pub fn nth_operand(self, index: usize) -> Option<Value<'a>> {
        self.value(
            self.parts
                .lists
                .of_kind(Kind::Operand)
                .get(index)?
                .items
                .first()?,
        )
    }

    pub fn all_operands(self) -> Option<Vec<Value<'a>>> {
        (self
            .parts
            .lists
            .flat(Kind::Operand)?
            .map(|it| self.value(it)))
        .collect()
    }

    /// Its first result.
    pub fn result(self) -> Option<Value<'a>> {
        self.value(
            self.parts
                .lists
                .of_kind(Kind::Result)
                .first()?
                .items
                .first()?,
        )
    }

    pub fn attribute(self, name: &str) -> Option<&'a AttributeData> {
        let signature = self.parts.definition.signature();
        self.parts.attribute(signature.find(Kind::Attribute, name)?)
    }

    /// Whether it certainly does not have this attribute.
    pub fn lacks(self, name: &str) -> bool {
        let Parts { data, op, .. } = self.parts;
        let slot = (self.parts.definition.signature()).find(Kind::Attribute, name);
        let is_it = |it: &AttributeData| {
            (slot.is_some() && it.part == slot)
                || it.key.as_ref().is_some_and(|key| &*key.0 == name)
        };
        data.ops[op].has_all_attributes
            && !slot.is_some_and(|slot| self.parts.notes.is_open(slot))
            && !data.attributes_of(op).iter().any(is_it)
    }

    /// An attribute that is a list of integers.
    pub fn numbers(self, name: &str) -> Option<List<i64>> {
        let attribute = self.attribute(name)?;
        Some(List {
            items: integers(&attribute.value)?,
            span: attribute.span,
        })
    }

    /// A list such as `[0, %i]`, whose numbers and values are kept in these two parts.
    pub fn mixed(self, numbers: &str, values: &str) -> Option<List<Entry>> {
        if self.is_generic() {
            // The generic form has this number where a value stands.
            let List { items, span } = self.numbers(numbers)?;
            let items = items.into_iter().map(|it| (it != i64::MIN).then_some(it));
            let items = items.collect();
            return Some(List { items, span });
        }
        let slot = (self.parts.definition.signature()).find(Kind::Attribute, numbers)?;
        if self.parts.notes.is_open(slot) {
            return None;
        }
        let mut entries = Vec::new();
        for attribute in self.parts.data.attributes_of(self.parts.op) {
            if attribute.part == Some(slot) {
                entries.push((attribute.span, Some(integer(&attribute.value)?)));
            }
        }
        for item in self.items(values)? {
            entries.push((item.span?, None));
        }
        entries.sort_unstable();
        let ends = entries.first().zip(entries.last());
        Some(List {
            span: ends.map_or(self.name_span(), |(first, last)| Span {
                start: first.0.start,
                end: last.0.end,
            }),
            items: entries.into_iter().map(|it| it.1).collect(),
        })
    }

    pub fn fault(
        self,
        span: Span,
        expected: impl Display,
        found: impl Display,
    ) -> Option<Diagnostic> {
        let name = self.parts.definition.name();
        let message = format!("`{name}`: expected {expected}, found {found}");
        Some(Diagnostic::error(Code::Constraint, span.range(), message))
    }

    /// A fault by a rule that came with the release of MLIR in which the operation `removed` went.
    pub fn recent(self, fault: Option<Diagnostic>, removed: &str) -> Option<Diagnostic> {
        let fault = fault?;
        if self.dialects.definition(removed).is_some() {
            return None;
        }
        Some(fault.certain_if(!self.parts.definition.details.is_approximate))
    }

    /// `why` says what the shape follows from.
    pub fn expect_shape(
        self,
        value: Value<'_>,
        shape: &[Dimension],
        why: &str,
    ) -> Option<Diagnostic> {
        if value.shape_or_scalar()? == shape {
            return None;
        }
        let expected = format!("{}, {why}", shown(shape));
        self.fault(value.span, expected, format!("`{}`", value.ty))
    }

    pub fn expect_rank(self, value: Value<'_>, rank: usize, why: &str) -> Option<Diagnostic> {
        if value.rank()? == rank {
            return None;
        }
        self.fault(
            value.span,
            format!("rank {rank}, {why}"),
            format!("`{}`", value.ty),
        )
    }

    pub fn expect_element(self, value: Value<'_>, like: Value<'_>) -> Option<Diagnostic> {
        if value.element().is_same_as(like.element()) != Answer::No {
            return None;
        }
        let expected = format!("`{}`, as in `{}`", like.element(), like.ty);
        self.fault(value.span, expected, format!("`{}`", value.element()))
    }

    /// The list as distinct positions among `rank` dimensions.
    pub fn positions(
        self,
        list: &List<i64>,
        rank: usize,
    ) -> Result<Vec<usize>, Option<Diagnostic>> {
        positions(&list.items, rank).ok_or_else(|| {
            let expected = format!("distinct dimensions below {rank}");
            self.fault(list.span, expected, format!("{:?}", list.items))
        })
    }

    pub fn permutation(
        self,
        list: &List<i64>,
        rank: usize,
    ) -> Result<Vec<usize>, Option<Diagnostic>> {
        let order = positions(&list.items, rank).filter(|it| it.len() == rank);
        order.ok_or_else(|| {
            let expected = format!("a permutation of {rank} dimensions");
            self.fault(list.span, expected, format!("{:?}", list.items))
        })
    }
}

/// Gives the value of a `Result`, or else leaves the rule with the fault in it.
macro_rules! or_fault {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(fault) => return fault,
        }
    };
}
pub(super) use or_fault;
