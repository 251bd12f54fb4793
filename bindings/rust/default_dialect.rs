//! The dialect of an operation that is written without one, like `return`.

use std::borrow::Cow;
use std::ops::Range;

use crate::guess;

pub(crate) const BUILTIN_NAMES: &[&str] = &["module", "unrealized_conversion_cast"];
pub(crate) const FUNC_NAMES: &[&str] = &["return", "call", "call_indirect", "constant"];

/// Whether MLIR's core dialects let an operation of this name go without its dialect.
pub(crate) fn is_core_name(name: &[u8]) -> bool {
    let mut all = BUILTIN_NAMES.iter().chain(FUNC_NAMES).chain(&["yield"]);
    all.any(|core| core.as_bytes() == name)
}

struct Enclosing {
    end: usize,
    dialect: Box<str>,
    in_func: bool,
}

/// Follows operations in source order, to complete their names.
#[derive(Default)]
pub struct DefaultDialects(Vec<Enclosing>);

impl DefaultDialects {
    fn around(&mut self, start: usize) -> Option<&Enclosing> {
        while self.0.pop_if(|outer| outer.end <= start).is_some() {}
        self.0.last()
    }

    /// The full name of the custom operation at `start`, which has no dialect in `written`.
    pub fn complete(&mut self, start: usize, written: &str) -> Cow<'static, str> {
        let dialect = match self.around(start) {
            _ if BUILTIN_NAMES.contains(&written) => "builtin",
            Some(outer) if outer.in_func && FUNC_NAMES.contains(&written) => "func",
            Some(outer) => &outer.dialect,
            None => "builtin",
        };
        Cow::Owned(format!("{dialect}.{written}"))
    }

    /// Goes into an operation with regions. `stated` is the default dialect in its definition.
    pub fn enter(&mut self, range: Range<usize>, name: &str, stated: Option<&str>) {
        let in_func = self.around(range.start).is_some_and(|outer| outer.in_func);
        if let Some(dialect) = stated.or_else(|| guess::default_dialect(name)) {
            let keeps_func = in_func && stated.is_none() && !guess::is_function(name);
            self.0.push(Enclosing {
                end: range.end,
                dialect: dialect.into(),
                in_func: dialect == "func" || keeps_func,
            });
        }
    }
}
