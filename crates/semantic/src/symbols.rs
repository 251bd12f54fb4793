//! Which operation a symbol refers to.

use mlir_dialects::Traits;

use crate::data::{AttributeData, Data, OpId};
use crate::types::{Attr, AttrKind};

#[derive(Clone, Copy)]
pub enum Lookup {
    Found(OpId),
    /// The table of this operation, or that of the top level, certainly lacks it.
    Missing(Option<OpId>),
    Unknown,
}

/// `@outer::@inner`, for a message.
pub fn spelled(symbol: &Attr) -> String {
    let AttrKind::Symbol(path) = symbol.kind() else {
        return String::new();
    };
    let names: Vec<_> = path
        .iter()
        .map(|it| format!("@{}", String::from_utf8_lossy(it)))
        .collect();
    names.join("::")
}

impl Data {
    /// Looks in the nearest table around `op`.
    pub fn look_up(&self, op: OpId, symbol: &Attr) -> Lookup {
        let (AttrKind::Symbol(path), table) = (symbol.kind(), self.ops[op].table) else {
            return Lookup::Unknown;
        };
        if table.is_some_and(|table| !self.is_table(table)) {
            return Lookup::Unknown;
        }
        let mut found = self.look_in(table, &path[0]);
        for name in &path[1..] {
            found = match found {
                Lookup::Found(outer) if self.is_table(outer) => self.look_in(Some(outer), name),
                Lookup::Missing(_) => break,
                _ => return Lookup::Unknown,
            };
        }
        found
    }

    /// The attributes of a trusted operation whose symbols must exist.
    pub fn references(&self, op: OpId) -> impl Iterator<Item = &AttributeData> {
        let parts = (self.trusted_definition(op)).map_or(&[][..], |it| &it.details.references);
        let attributes = if parts.is_empty() {
            &[]
        } else {
            self.attributes_of(op)
        };
        (attributes.iter()).filter(|it| it.part.is_some_and(|slot| parts.contains(&slot)))
    }

    fn is_table(&self, op: OpId) -> bool {
        self.ops[op].is_trusted && self.has(op, Traits::SYMBOL_TABLE)
    }

    fn look_in(&self, table: Option<OpId>, name: &[u8]) -> Lookup {
        let key = (table, name.into());
        match self.symbols.defined.get(&key) {
            Some(&op) => Lookup::Found(op),
            None if self.symbols.possible.contains(&key) || !self.damage.is_none() => {
                Lookup::Unknown
            }
            None => Lookup::Missing(table),
        }
    }
}
