//! Every guess from spelling. They stand in where [`Facts`](crate::facts::Facts) has no answer.

use crate::ir::{Mention, Role};
use crate::lexer::number_after_value;

/// Their regions have no default dialect and no names of their own: they only nest code.
const NESTING_DIALECTS: &[&str] = &["affine", "linalg", "memref", "scf", "tensor", "vector"];

/// A resultless operation whose name holds one of these refers to the symbol that it starts with.
const CALLING_WORDS: &[&str] = &["call", "Call", "invoke", "launch"];

/// They stand before the name of a port, as in `@adder(in %a : i16)`.
const DIRECTIONS: &[&str] = &["in", "out", "inout", "input", "output", "ref"];

pub fn only_nests(operation_name: &str) -> bool {
    operation_name
        .split_once('.')
        .is_some_and(|(dialect, _)| NESTING_DIALECTS.contains(&dialect))
}

pub fn calls(operation_name: &str) -> bool {
    (CALLING_WORDS.iter()).any(|word| operation_name.contains(word))
}

/// MLIR asks the enclosing operation. Nearly all answer with their own dialect.
pub fn default_dialect(operation_name: &str) -> Option<&str> {
    (operation_name.split('.').next()).filter(|_| !only_nests(operation_name))
}

/// Whether `return` inside it is no longer that of a `func.func` around it.
pub fn is_function(operation_name: &str) -> bool {
    operation_name.ends_with("func")
}

/// Whether `before`, the text before a value, ends with an item's first word, and that is a direction.
fn ends_with_direction(before: &[u8]) -> bool {
    DIRECTIONS.iter().any(|word| {
        let rest = before.strip_suffix(word.as_bytes());
        rest.is_some_and(|rest| matches!(rest.last(), Some(b'(' | b',' | b' ' | b'\t' | b'\n')))
    })
}

/// What the text around a value in a custom operation says about whether it is being defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// In a `binding_group`.
    Listed,
    /// `@name(in %a : T)`
    Port,
    /// `%i = …`
    Assigned,
    /// `%a: T`, `-> %a`, `as %a` or `%a in`, as operands are sometimes written too.
    Suggestive,
    /// `(%a : T)`, as both operands and arguments are written.
    Typed,
    /// Like an operand, but its dialect may have its own way to define values.
    Plain,
    /// Like an operand, in a dialect that has no such way.
    Operand,
}

impl Spelling {
    /// `is_named`: the operation starts with a symbol, as a function does.
    pub fn of(value: Mention, source: &[u8], operation_name: &str, is_named: bool) -> Self {
        let before = source[..value.span.start as usize].trim_ascii_end();
        let mut end = value.span.end as usize;
        if value.has_number {
            end = number_after_value(source, end).1;
        }
        let after = &source[end..];
        let is_typed_item =
            value.role == Role::InParentheses && after.trim_ascii_start().starts_with(b":");
        let has_location = after.trim_ascii_start().starts_with(b"loc");
        let is_suggestive = after.starts_with(b":")
            || after.starts_with(b" in ")
            || before.ends_with(b"->")
            || before.ends_with(b" as")
            || (is_named && is_typed_item);
        let is_port = is_named
            && (is_typed_item || value.role == Role::Listed)
            && ends_with_direction(before)
            && !calls(operation_name);
        match value.role {
            _ if is_port => Self::Port,
            Role::Listed => Self::Listed,
            Role::Assigned => Self::Assigned,
            _ if is_suggestive => Self::Suggestive,
            _ if is_typed_item => Self::Typed,
            _ if only_nests(operation_name) && !has_location => Self::Operand,
            _ => Self::Plain,
        }
    }

    /// Whether it stands in a list of names, as a function's arguments do.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Listed | Self::Port)
    }

    pub fn may_declare(self) -> bool {
        self.is_listed() || self == Self::Suggestive
    }
}
