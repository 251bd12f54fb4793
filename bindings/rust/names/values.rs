//! The scopes of values. A definition is visible until its region ends, and to earlier uses within it.

use rustc_hash::FxHashMap;

use super::spelling::Spelling;
use super::table::{Id, NameTable};

#[derive(Clone, Copy)]
pub struct Value<'s> {
    pub text: &'s [u8],
    pub id: Id,
}

/// A value in a custom operation, outside its regions. The grammar cannot tell if it is being defined.
#[derive(Clone, Copy)]
pub struct HeaderValue<'s> {
    pub value: Value<'s>,
    pub spelling: Spelling,
}

struct Live<'s> {
    value: Value<'s>,
    /// Where in `live` the definition that it hides is, not counting other bindings of its operation.
    hides: Option<usize>,
    is_binding: bool,
}

struct Scope {
    first_live: usize,
    first_id: Id,
    /// Definitions from here on certainly may not be shadowed.
    first_exclusive: usize,
}

#[derive(Default)]
pub struct Values<'s> {
    live: Vec<Live<'s>>,
    innermost: FxHashMap<&'s [u8], usize>,
    scopes: Vec<Scope>,
    /// Uses that wait for a definition, in source order.
    forward: FxHashMap<&'s [u8], Vec<Id>>,
    /// Header values that are bindings unless a definition turns up, and whether anything suggests so.
    tentative: FxHashMap<Id, bool>,
}

impl<'s> Values<'s> {
    /// `may_shadow`: the operation may be one that isolates its regions from the names outside.
    pub fn open(&mut self, table: &NameTable, may_shadow: bool) {
        let inherited = self.scopes.last().map_or(0, |scope| scope.first_exclusive);
        self.scopes.push(Scope {
            first_live: self.live.len(),
            first_id: table.next_id(),
            first_exclusive: if may_shadow {
                self.live.len()
            } else {
                inherited
            },
        });
    }

    pub fn close(&mut self) {
        let first_live = self.scopes.pop().map_or(0, |scope| scope.first_live);
        for live in self.live.drain(first_live..).rev() {
            match live.hides {
                Some(outer) => self.innermost.insert(live.value.text, outer),
                None => self.innermost.remove(live.value.text),
            };
        }
    }

    pub fn refer(&mut self, table: &mut NameTable, value: Value<'s>) {
        match self.innermost.get(value.text) {
            Some(&index) => self.link(table, value.id, index),
            None => self.forward.entry(value.text).or_default().push(value.id),
        }
    }

    fn link(&mut self, table: &mut NameTable, id: Id, index: usize) {
        let live = &self.live[index];
        table.link(id, live.value.id);
        if live.is_binding
            && let Some(suggested) = self.tentative.get_mut(&live.value.id)
        {
            *suggested = true;
        }
    }

    /// A result, or an argument of a block or of `func.func`.
    pub fn define(&mut self, table: &mut NameTable, value: Value<'s>) {
        table.link(value.id, value.id);
        let (first_id, first_exclusive) = self
            .scopes
            .last()
            .map_or((0, 0), |scope| (scope.first_id, scope.first_exclusive));
        let hides = self.innermost.insert(value.text, self.live.len());
        if let Some(index) = hides {
            // Which of its operation's regions a binding reaches is not known.
            let certain = index >= first_exclusive && !self.live[index].is_binding;
            table.clash(self.live[index].value.id, value.id, certain);
        }
        self.live.push(Live {
            value,
            hides,
            is_binding: false,
        });

        let Some(waiting) = self.forward.get_mut(value.text) else {
            return;
        };
        while let Some(id) = waiting.pop_if(|id| *id >= first_id) {
            table.link(id, value.id);
        }
        // MLIR would hand this definition to a use that waits in an outer region, and then fail.
        if let Some(&outer) = waiting.last().filter(|id| !self.tentative.contains_key(id)) {
            table.clash(outer, value.id, false);
        }
    }

    /// The definition that is visible outside the innermost scope, which holds an operation's bindings.
    fn outside_bindings(&self, text: &[u8]) -> Option<usize> {
        let index = *self.innermost.get(text)?;
        let is_own = self
            .scopes
            .last()
            .is_some_and(|scope| index >= scope.first_live);
        if is_own {
            self.live[index].hides
        } else {
            Some(index)
        }
    }

    /// Sorts the header values before a region, or after the last. The operation's scope must be open.
    ///
    /// MLIR lets no name be defined twice, so a name that is already visible is being used, and one
    /// that is never defined is being bound.
    pub fn settle_header(
        &mut self,
        table: &mut NameTable,
        header: &[HeaderValue<'s>],
        before_region: bool,
    ) {
        for &HeaderValue { value, spelling } in header {
            let visible = self.outside_bindings(value.text);
            let is_binding = before_region
                && match spelling {
                    Spelling::Listed | Spelling::Assigned => true,
                    Spelling::Suggestive => visible.is_none(),
                    Spelling::Plain | Spelling::Operand => false,
                };
            match visible {
                _ if is_binding => {
                    table.link(value.id, value.id);
                    let earlier = self
                        .innermost
                        .get(value.text)
                        .map(|&index| self.live[index].value.id);
                    earlier.inspect(|&earlier| table.clash(earlier, value.id, false));
                }
                Some(index) => {
                    self.link(table, value.id, index);
                    continue;
                }
                None if spelling == Spelling::Operand => {
                    self.forward.entry(value.text).or_default().push(value.id);
                    continue;
                }
                None => {
                    self.forward.entry(value.text).or_default().push(value.id);
                    let is_declared = matches!(spelling, Spelling::Listed | Spelling::Suggestive);
                    if before_region || is_declared {
                        self.tentative
                            .insert(value.id, spelling == Spelling::Listed);
                        table[value.id].needs_definition = false;
                    }
                }
            }
            if before_region {
                self.innermost.insert(value.text, self.live.len());
                self.live.push(Live {
                    value,
                    hides: visible,
                    is_binding: true,
                });
            }
        }
    }

    /// Settles the tentative bindings. `first_id` is the first name of the section.
    pub fn finish(self, table: &mut NameTable, first_id: Id) {
        if self.tentative.is_empty() {
            return;
        }
        for (&id, &suggested) in &self.tentative {
            if suggested && table[id].definition.is_none() {
                table.link(id, id);
            }
        }
        for id in first_id..table.next_id() {
            if let Some(through) = table[id]
                .definition
                .filter(|through| self.tentative.contains_key(through))
            {
                table[id].definition = table[through].definition;
            }
        }
    }
}
