//! The dialect of an operation that is written without one, like `return`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::Document;
use crate::nodes::{Operation, TypedNode};

/// Their regions have no default dialect and no names of their own: they only nest code.
const NESTING_DIALECTS: &[&str] = &["affine", "linalg", "memref", "scf", "tensor", "vector"];

pub(crate) const BUILTIN_NAMES: &[&str] = &["module", "unrealized_conversion_cast"];
pub(crate) const FUNC_NAMES: &[&str] = &["return", "call", "call_indirect", "constant"];

pub(crate) fn only_nests(operation_name: &str) -> bool {
    operation_name
        .split_once('.')
        .is_some_and(|(dialect, _)| NESTING_DIALECTS.contains(&dialect))
}

/// Full names by the offset of the operation.
pub(crate) struct DefaultDialects(FxHashMap<usize, Box<str>>);

struct Enclosing {
    end: usize,
    dialect: Box<str>,
    in_func: bool,
}

impl DefaultDialects {
    /// MLIR asks the enclosing operation. We take that operation's own dialect, as nearly all answer.
    pub fn of(document: &Document) -> Self {
        let mut full_names = FxHashMap::default();
        let mut enclosing: Vec<Enclosing> = Vec::new();
        for operation in document.operations() {
            let range = operation.range();
            while enclosing.pop_if(|outer| outer.end <= range.start).is_some() {}
            if operation.is_arith_syntax() {
                continue;
            }
            let in_func = enclosing.last().is_some_and(|outer| outer.in_func);
            let mut name = operation.written_name();
            if !name.contains('.') && !matches!(operation, Operation::GenericOperation(_)) {
                let dialect = match enclosing.last() {
                    _ if BUILTIN_NAMES.contains(&&*name) => "builtin",
                    _ if in_func && FUNC_NAMES.contains(&&*name) => "func",
                    Some(outer) => &outer.dialect,
                    None => "builtin",
                };
                name = Cow::Owned(format!("{dialect}.{name}"));
                full_names.insert(range.start, name.as_ref().into());
            }
            if operation.bytes().contains(&b'{') && !only_nests(&name) {
                let dialect = name.split('.').next().unwrap_or_default();
                let in_func = dialect == "func" || (in_func && !name.ends_with("func"));
                enclosing.push(Enclosing {
                    end: range.end,
                    dialect: dialect.into(),
                    in_func,
                });
            }
        }
        Self(full_names)
    }

    pub fn full_name(&self, operation: Operation<'_>) -> Option<&str> {
        self.0.get(&operation.range().start).map(AsRef::as_ref)
    }
}
