//! What the text around a value in a custom operation says about whether it is being defined.

use crate::default_dialect::only_nests;
use crate::nodes::{Kind, Syntax};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// In a `binding_group`.
    Listed,
    /// `%i = …`
    Assigned,
    /// `%a: T`, `-> %a`, `as %a` or `%a in`, as operands are sometimes written too.
    Suggestive,
    /// Like an operand, but its dialect may have its own way to define values.
    Plain,
    /// Like an operand, in a dialect that has no such way.
    Operand,
}

impl Spelling {
    /// `is_named`: the operation starts with a symbol, as a function does.
    pub fn of(value: Syntax<'_>, parent: Kind, operation_name: &str, is_named: bool) -> Self {
        let source = value.document.source();
        let before = source[..value.node.start_byte()].trim_ascii_end();
        let after = &source[value.node.end_byte()..];
        let is_typed_item =
            parent == Kind::ParenGroup && after.trim_ascii_start().starts_with(b":");
        let has_location = after.trim_ascii_start().starts_with(b"loc");
        let is_suggestive = after.starts_with(b":")
            || after.starts_with(b" in ")
            || before.ends_with(b"->")
            || before.ends_with(b" as")
            || (is_named && is_typed_item);
        match value.kind() {
            Kind::ValueDef if parent == Kind::BindingGroup => Self::Listed,
            Kind::ValueDef => Self::Assigned,
            _ if is_suggestive => Self::Suggestive,
            _ if only_nests(operation_name) && !is_typed_item && !has_location => Self::Operand,
            _ => Self::Plain,
        }
    }
}
