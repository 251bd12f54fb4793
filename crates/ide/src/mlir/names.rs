//! What a name refers to.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use tree_sitter_mlir::NameKind;
use tree_sitter_mlir::ir::NameId;
use tree_sitter_mlir::lexer::unquote;

use super::sections::{File, Section, outward};
use crate::answers::{Occurrence, Place};

/// One place where a name is defined or used.
#[derive(Clone)]
pub struct Name<'a> {
    pub section: Section<'a>,
    pub id: NameId,
    pub kind: NameKind,
    pub inner: Range<usize>,
    definition: Option<NameId>,
}

/// How many tables a search outwards passes through.
const MAX_TABLES: usize = 32;

/// A name's kind and key, and where the operation that holds it starts.
type Address<'a> = (NameKind, Cow<'a, [u8]>, Option<usize>);

/// The symbols and aliases that a section defines.
pub struct Globals<'a>(HashMap<Address<'a>, Name<'a>>);

impl<'a> Section<'a> {
    fn name(self, id: NameId) -> Name<'a> {
        let model = self.model();
        let found = &model.names()[id];
        Name {
            section: self,
            id,
            kind: found.kind,
            inner: found.range(),
            definition: found.definition,
        }
    }

    pub fn name_at(self, inner: usize) -> Option<Name<'a>> {
        Some(self.name(self.model().names().at(inner)?))
    }

    /// The names that reach into `inner`.
    pub fn names_in(self, inner: Range<usize>) -> impl Iterator<Item = Name<'a>> {
        let first = self.name_at(inner.start);
        let start = first.map_or(inner.start, |it| it.inner.start);
        let ids = self.model().names().starting_in(start..inner.end);
        ids.iter().map(move |id| self.name(id))
    }

    /// The symbols and aliases that it defines.
    pub fn globals(self) -> Vec<Name<'a>> {
        let model = self.model();
        let table = model.names();
        let is_global = |&id: &NameId| table.is_definition(id) && !is_local(table[id].kind);
        table
            .ids()
            .filter(is_global)
            .map(|id| self.name(id))
            .collect()
    }
}

pub fn is_local(kind: NameKind) -> bool {
    matches!(kind, NameKind::Value | NameKind::Block)
}

/// Without sigil, quotes or escapes.
fn key(spelling: &[u8]) -> Cow<'_, [u8]> {
    unquote(match spelling {
        [b'"', ..] | [] => spelling,
        [_, bare @ ..] => bare,
    })
}

impl<'a> Name<'a> {
    pub fn range(&self) -> Range<usize> {
        self.section.outer(self.inner.clone())
    }

    pub fn text(&self) -> &'a str {
        self.section.slice(self.inner.clone())
    }

    pub fn key(&self) -> Cow<'a, [u8]> {
        key(self.text().as_bytes())
    }

    pub fn is_definition(&self) -> bool {
        self.definition == Some(self.id)
    }

    pub fn definition(&self) -> Option<Self> {
        Some(self.section.name(self.definition?))
    }

    /// Its definition and every use, in source order.
    pub fn mentions(&self) -> Vec<Self> {
        let Some(definition) = self.definition() else {
            return Vec::new();
        };
        let model = self.section.model();
        let ids = model.names().uses_of(definition.id).chain([definition.id]);
        let mut found: Vec<_> = ids.map(|id| self.section.name(id)).collect();
        found.sort_by_key(|name| name.range().start);
        found
    }

    /// Where the operation that spells it starts, and where the one around that does.
    pub fn owners(&self) -> [Option<usize>; 2] {
        let model = self.section.model();
        let op = model.operation_at(self.inner.start);
        [op, op.and_then(|op| op.parent())].map(|op| Some(op?.range().start))
    }
}

impl<'a> Globals<'a> {
    pub fn of(section: Section<'a>) -> Self {
        let mut all = HashMap::new();
        for name in section.globals() {
            let address = (name.kind, name.key(), name.owners()[1]);
            all.entry(address).or_insert(name);
        }
        Self(all)
    }

    /// The symbol that the operation at `table` holds, or the module itself.
    fn member(&self, key: &[u8], table: Option<usize>) -> Option<Name<'a>> {
        let address = (NameKind::Symbol, key.to_vec().into(), table);
        self.0.get(&address).cloned()
    }

    /// The nearest symbol around this offset of the section.
    pub fn symbol(&self, section: Section<'a>, key: &[u8], inner: usize) -> Option<Name<'a>> {
        let model = section.model();
        let tables = outward(model.operation_at(inner)).map(|op| Some(op.range().start));
        (tables.take(MAX_TABLES).chain([None])).find_map(|it| self.member(key, it))
    }
}

impl<'a> File<'a> {
    /// The name that holds the cursor, or ends at it. A `#1` counts as part of its value.
    pub fn name_at(self, offset: usize) -> Option<Name<'a>> {
        let (section, inner) = self.section_at(offset)?;
        let digits = section.source()[..inner].iter().rev();
        let start = inner - digits.take_while(|byte| byte.is_ascii_digit()).count();
        let before_index = (start.checked_sub(2)).filter(|at| section.source()[at + 1] == b'#');
        let places = [Some(inner), inner.checked_sub(1), before_index];
        places.into_iter().find_map(|at| section.name_at(at?))
    }

    pub fn occurrences(self, offset: usize) -> Vec<Occurrence> {
        let Some(name) = self.name_at(offset) else {
            return Vec::new();
        };
        let definition = name.definition().map(|it| it.range());
        let occurrence = |name: &Name<'_>| Occurrence {
            place: Place::here(name.range()),
            is_definition: Some(name.range()) == definition,
        };
        name.mentions().iter().map(occurrence).collect()
    }
}
