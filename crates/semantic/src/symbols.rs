//! Which operation a symbol refers to.

use mlir_dialects::internal::Traits;

use crate::data::{Data, FunctionType, Id};
use crate::types::{Attr, AttrKind};

#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    /// It may be in the tables of the outline.
    Found(&'a Data, Id),
    /// The table of this operation, or that of the top level, certainly lacks it.
    Missing(&'a Data, Option<Id>),
    Unknown,
}

impl<'a> Lookup<'a> {
    pub fn function(self) -> Option<&'a FunctionType> {
        match self {
            Self::Found(data, op) => data.functions.get(&op),
            _ => None,
        }
    }
}

impl Data {
    /// Looks in the nearest table around `op`.
    pub fn look_up(&self, op: Id, symbol: &Attr) -> Lookup<'_> {
        let AttrKind::Symbol(path) = symbol.kind() else {
            return Lookup::Unknown;
        };
        let Some((data, table)) = self.table_around(op) else {
            return Lookup::Unknown;
        };
        let mut found = data.look_in(table, &path[0]);
        for name in &path[1..] {
            found = match found {
                Lookup::Found(_, outer) if data.is_table(outer) => data.look_in(Some(outer), name),
                Lookup::Missing(..) => break,
                _ => return Lookup::Unknown,
            };
        }
        found
    }

    fn is_table(&self, op: Id) -> bool {
        self.op(op).is_trusted && self.has(op, Traits::SYMBOL_TABLE)
    }

    fn table_around(&self, op: Id) -> Option<(&Self, Option<Id>)> {
        match (self.op(op).table, &self.outer) {
            (Some(table), _) => self.is_table(table).then_some((self, Some(table))),
            (None, Some((outline, stub))) => outline.table_around(*stub),
            (None, None) => Some((self, None)),
        }
    }

    fn look_in(&self, table: Option<Id>, name: &[u8]) -> Lookup<'_> {
        let key = (table, name.into());
        match self.symbols.get(&key) {
            Some(&op) => Lookup::Found(self, op),
            None if self.possible_symbols.contains(&key) || !self.damage.is_none() => {
                Lookup::Unknown
            }
            None => Lookup::Missing(self, table),
        }
    }
}
