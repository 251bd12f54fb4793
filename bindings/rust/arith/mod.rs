//! The arith dialect, the same whether an operation is written in custom or in generic form.
//!
//! ```
//! use tree_sitter_mlir::{Document, TypedNode, arith::IntegerPredicate};
//!
//! let document = Document::parse(r#"
//!     %0 = arith.cmpi slt, %a, %b : i8
//!     %1 = "arith.cmpi"(%a, %b) <{predicate = 2}> : (i8, i8) -> i1
//! "#)?;
//! for comparison in document.operations().filter_map(|operation| operation.arith()) {
//!     assert_eq!(comparison.integer_predicate(), Some(IntegerPredicate::Slt));
//!     assert_eq!(comparison.rhs().unwrap().text(), "%b");
//!     assert_eq!(comparison.result_types()[0].to_string(), "i1");
//! }
//! # Ok::<(), tree_sitter_mlir::DocumentError>(())
//! ```

pub(crate) mod clauses;
mod kind;
mod value_type;

pub use clauses::{FastMath, FloatPredicate, IntegerPredicate, Overflow, RoundingMode};
pub use kind::Kind;
pub use value_type::ValueType;

use crate::nodes::{
    AnyNode, Attribute, Field, Flag, FunctionType, Operation, Type, TypedNode, ValueUse, Wrapper,
};
use clauses::{Keyword, flags_of_attribute, flags_spelled};
use kind::Shape;

/// An arith operation. An accessor gives `None`, or no flags, for a part that the operation lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arith<'a> {
    operation: Operation<'a>,
    kind: Kind,
}

impl<'a> Operation<'a> {
    /// The view of an arith operation, if it is one that we know.
    pub fn arith(self) -> Option<Arith<'a>> {
        if !self.is_arith_syntax() && !matches!(self, Self::GenericOperation(_)) {
            return None;
        }
        Some(Arith {
            operation: self,
            kind: Kind::named(&self.written_name())?,
        })
    }
}

impl<'a> Arith<'a> {
    /// The operation itself.
    pub fn operation(self) -> Operation<'a> {
        self.operation
    }

    /// Which one it is.
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// The operand that has this name in [`Kind::operand_names`].
    pub fn operand(self, name: &str) -> Option<ValueUse<'a>> {
        let position = self
            .kind
            .operand_names()
            .iter()
            .position(|known| *known == name)?;
        match self.operation {
            Operation::GenericOperation(generic) => generic.operands().nth(position),
            custom => custom
                .syntax()
                .at(custom.raw().child_by_field_name(name)?)
                .present(),
        }
    }

    /// The first of two operands.
    pub fn lhs(self) -> Option<ValueUse<'a>> {
        self.operand("lhs")
    }

    /// The second of two operands.
    pub fn rhs(self) -> Option<ValueUse<'a>> {
        self.operand("rhs")
    }

    /// What a cast converts, or the only operand of `negf` or `flush_denormals`.
    pub fn input(self) -> Option<ValueUse<'a>> {
        self.operand("in").or_else(|| self.operand("operand"))
    }

    /// The scale of a scaling cast.
    pub fn scale(self) -> Option<ValueUse<'a>> {
        self.operand("scale")
    }

    /// What `select` tests.
    pub fn condition(self) -> Option<ValueUse<'a>> {
        self.operand("condition")
    }

    /// What `select` gives if the condition holds.
    pub fn true_value(self) -> Option<ValueUse<'a>> {
        self.operand("true_value")
    }

    /// What `select` gives otherwise.
    pub fn false_value(self) -> Option<ValueUse<'a>> {
        self.operand("false_value")
    }

    /// The value of a `constant`.
    pub fn value(self) -> Option<Attribute<'a>> {
        (self.kind == Kind::Constant)
            .then(|| self.field(Field::Value).or_else(|| self.attribute("value")))?
    }

    /// The predicate of `cmpi`.
    pub fn integer_predicate(self) -> Option<IntegerPredicate> {
        (self.kind == Kind::CmpI).then(|| self.keyword(Field::Predicate, "predicate"))?
    }

    /// The predicate of `cmpf`.
    pub fn float_predicate(self) -> Option<FloatPredicate> {
        (self.kind == Kind::CmpF).then(|| self.keyword(Field::Predicate, "predicate"))?
    }

    /// Its rounding mode, if it gives one.
    pub fn rounding_mode(self) -> Option<RoundingMode> {
        self.keyword(Field::Rounding, "roundingmode")
    }

    /// Its `overflow` flags.
    pub fn overflow(self) -> Overflow {
        self.flags(Field::Overflow, "overflowFlags")
            .unwrap_or_default()
    }

    /// Its `fastmath` flags.
    pub fn fastmath(self) -> FastMath {
        self.flags(Field::Fastmath, "fastmath").unwrap_or_default()
    }

    /// Whether a division or a shift is marked `exact`.
    pub fn is_exact(self) -> bool {
        self.is_marked(Field::Exact, "isExact")
    }

    /// Whether a cast is marked `nneg`.
    pub fn is_non_negative(self) -> bool {
        self.is_marked(Field::Nneg, "nonNeg")
    }

    /// The type of each operand. It is empty if broken code leaves one out.
    pub fn operand_types(self) -> Vec<ValueType<'a>> {
        if let Some(signature) = self.signature() {
            return signature.inputs().map(ValueType::of).collect();
        }
        let ty = |field| self.field(field).map(ValueType::of);
        let types = match self.kind.shape() {
            Shape::Cast => vec![ty(Field::InType)],
            Shape::ScalingCast => vec![ty(Field::InType), ty(Field::ScaleType)],
            Shape::Select => vec![
                ty(Field::ConditionType).or(Some(ValueType::scalar("i1"))),
                ty(Field::Type),
                ty(Field::Type),
            ],
            _ => vec![ty(Field::Type); self.kind.operand_names().len()],
        };
        types.into_iter().collect::<Option<_>>().unwrap_or_default()
    }

    /// The type of each result. It is empty if broken code leaves one out.
    pub fn result_types(self) -> Vec<ValueType<'a>> {
        if let Some(signature) = self.signature() {
            return signature.outputs().map(ValueType::of).collect();
        }
        let ty = |field| self.field(field).map(ValueType::of);
        let types = match self.kind.shape() {
            Shape::Constant => vec![self.value().and_then(constant_type)],
            Shape::Compare => vec![self.field(Field::Type).map(ValueType::booleans_like)],
            Shape::ExtendedSum => vec![ty(Field::Type), ty(Field::OverflowType)],
            _ => vec![ty(Field::Type); self.kind.result_count()],
        };
        types.into_iter().collect::<Option<_>>().unwrap_or_default()
    }

    fn signature(self) -> Option<FunctionType<'a>> {
        let Operation::GenericOperation(generic) = self.operation else {
            return None;
        };
        generic.ty().and_then(Type::resolve)?.cast()
    }

    fn field<T: TypedNode<'a>>(self, field: Field) -> Option<T> {
        self.operation.syntax().field(field)
    }

    fn attribute(self, key: &str) -> Option<Attribute<'a>> {
        self.operation.attribute(key)?.value()
    }

    fn keyword<K: Keyword>(self, field: Field, key: &str) -> Option<K> {
        match self.field::<AnyNode>(field) {
            Some(keyword) => K::spelled(keyword.bytes()),
            None => K::numbered(self.attribute(key)?),
        }
    }

    fn flags<F: bitflags::Flags>(self, field: Field, key: &str) -> Option<F> {
        let Some(clause) = self.field::<AnyNode>(field) else {
            return flags_of_attribute(self.attribute(key)?);
        };
        match clause.syntax().field(Field::Attribute) {
            Some(attribute) => flags_of_attribute(attribute),
            None => clause
                .children::<Flag>()
                .try_fold(F::empty(), |flags, flag| {
                    Some(flags.union(flags_spelled(&flag.text())?))
                }),
        }
    }

    fn is_marked(self, field: Field, key: &str) -> bool {
        let is_set =
            |value: Option<Attribute<'_>>| value.and_then(Attribute::integer) != Some(0.into());
        self.field::<Flag>(field).is_some()
            || self
                .operation
                .attribute(key)
                .is_some_and(|entry| is_set(entry.value()))
    }
}

fn constant_type(value: Attribute<'_>) -> Option<ValueType<'_>> {
    match value.resolve()? {
        Attribute::Integer(_) => Some(ValueType::scalar("i64")),
        Attribute::Float(_) => Some(ValueType::scalar("f64")),
        Attribute::Boolean(_) => Some(ValueType::scalar("i1")),
        typed => typed.ty().map(ValueType::of),
    }
}
