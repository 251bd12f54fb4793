//! The scopes of values. A definition is visible until its region ends, and to earlier uses within it.

use rustc_hash::FxHashMap;

use super::table::{NameId, NameTable};
use crate::facts::HeaderRole;
use crate::guess::Spelling;

#[derive(Clone, Copy)]
pub struct Value<'s> {
    pub text: &'s [u8],
    pub id: NameId,
}

/// A value in a custom operation, outside its regions. The grammar cannot tell if it is being defined.
#[derive(Clone, Copy)]
pub struct HeaderValue<'s> {
    pub value: Value<'s>,
    pub spelling: Spelling,
    pub role: Option<HeaderRole>,
}

struct Live<'s> {
    value: Value<'s>,
    /// Where in `live` the definition that it hides is, not counting other bindings of its operation.
    hides: Option<usize>,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Certain,
    /// Which of its operation's regions it reaches is not known.
    Binding,
    /// It is an outer definition, unless the operation's header defines its name again.
    MaybeHidden,
}

struct Scope {
    first_live: usize,
    first_id: NameId,
    /// Definitions from here on certainly may not be shadowed.
    first_exclusive: usize,
    may_shadow: bool,
}

#[derive(Default)]
pub struct Values<'s> {
    live: Vec<Live<'s>>,
    innermost: FxHashMap<&'s [u8], usize>,
    scopes: Vec<Scope>,
    /// Uses that wait for a definition, in source order.
    forward: FxHashMap<&'s [u8], Vec<NameId>>,
    /// Header values that are bindings unless a definition turns up, and whether anything suggests so.
    tentative: FxHashMap<NameId, bool>,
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
            may_shadow,
        });
    }

    pub fn close(&mut self) {
        let first_live = self.scopes.pop().map_or(0, |scope| scope.first_live);
        // Emptying the table at once is quicker than a look-up for each name, unless it is mostly unused.
        if first_live == 0 && self.live.len() * 8 >= self.innermost.capacity() {
            self.live.clear();
            self.innermost.clear();
        }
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

    fn link(&mut self, table: &mut NameTable, id: NameId, index: usize) {
        let live = &self.live[index];
        table.link(id, live.value.id);
        table[id].is_doubtful = live.standing == Standing::MaybeHidden;
        if live.standing == Standing::Binding
            && let Some(suggested) = self.tentative.get_mut(&live.value.id)
        {
            *suggested = true;
        }
    }

    fn is_exclusive(&self, index: usize) -> bool {
        let first = self.scopes.last().map_or(0, |scope| scope.first_exclusive);
        index >= first && self.live[index].standing == Standing::Certain
    }

    /// A result, or an argument of a block or of `func.func`.
    pub fn define(&mut self, table: &mut NameTable, value: Value<'s>) {
        table.link(value.id, value.id);
        let first_id = (self.scopes.last()).map_or(NameId::new(0), |scope| scope.first_id);
        let hides = self.innermost.insert(value.text, self.live.len());
        if let Some(index) = hides {
            table.clash(
                self.live[index].value.id,
                value.id,
                self.is_exclusive(index),
            );
        }
        self.live.push(Live {
            value,
            hides,
            standing: Standing::Certain,
        });

        if self.forward.is_empty() {
            return;
        }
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
        if waiting.is_empty() {
            self.forward.remove(value.text);
        }
    }

    /// An argument such as `%x#1`. Its block may have others of that name, so a use may mean any.
    pub fn define_member(&mut self, table: &mut NameTable, value: Value<'s>) {
        self.define(table, value);
        if let Some(live) = self.live.last_mut() {
            live.standing = Standing::MaybeHidden;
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
        let may_shadow = self.scopes.last().is_some_and(|scope| scope.may_shadow);
        let mut parameters = FxHashMap::default();
        // In a declaration's `(%a[%from for %size]: T)`, one typed item vouches for the others.
        let declares = !before_region && header.iter().any(|item| item.spelling.is_listed());
        for &HeaderValue {
            value,
            spelling,
            role,
        } in header
        {
            let visible = self.outside_bindings(value.text);
            let is_binding = match (role, spelling) {
                (Some(HeaderRole::Parameter), _) => {
                    let first = *parameters.entry(value.text).or_insert(value.id);
                    table.link(value.id, first);
                    if first != value.id {
                        continue;
                    }
                    true
                }
                (Some(HeaderRole::Binding), _) => true,
                (Some(HeaderRole::Use), _) => false,
                (_, Spelling::Listed | Spelling::Port | Spelling::Assigned) => before_region,
                (_, Spelling::Suggestive) => before_region && visible.is_none(),
                (_, Spelling::Typed | Spelling::Plain | Spelling::Operand) => false,
            };
            let is_operand =
                role == Some(HeaderRole::Use) || (role.is_none() && spelling == Spelling::Operand);
            let mut live = Live {
                value,
                hides: visible,
                standing: Standing::Binding,
            };
            match visible {
                _ if is_binding => {
                    table.link(value.id, value.id);
                    let is_certain = role == Some(HeaderRole::Binding);
                    if is_certain {
                        live.standing = Standing::Certain;
                    }
                    if let Some(&index) = self.innermost.get(value.text).filter(|_| before_region) {
                        let is_certain = is_certain && self.is_exclusive(index);
                        table.clash(self.live[index].value.id, value.id, is_certain);
                    }
                }
                Some(index) => {
                    self.link(table, value.id, index);
                    // Among code, a port may be an operand as well as a name in a declaration.
                    table[value.id].is_doubtful |= role.is_none() && spelling == Spelling::Port;
                    let may_bind = matches!(spelling, Spelling::Suggestive | Spelling::Typed);
                    if is_operand || !(before_region && may_shadow && may_bind) {
                        continue;
                    }
                    table[value.id].is_doubtful = true;
                    (live.value, live.standing) = (self.live[index].value, Standing::MaybeHidden);
                }
                None => {
                    self.forward.entry(value.text).or_default().push(value.id);
                    if is_operand {
                        continue;
                    }
                    if before_region || declares || spelling.may_declare() || role.is_some() {
                        let is_suggested = spelling.is_listed();
                        self.tentative.insert(value.id, is_suggested);
                        table[value.id].needs_definition = false;
                        table[value.id].is_doubtful = before_region || is_suggested;
                    }
                }
            }
            if before_region {
                self.innermost.insert(value.text, self.live.len());
                self.live.push(live);
            }
        }
    }

    /// Settles the tentative bindings. `first_id` is the first name of the section.
    pub fn finish(self, table: &mut NameTable, first_id: NameId) {
        if self.tentative.is_empty() {
            return;
        }
        for (&id, &suggested) in &self.tentative {
            if suggested && table[id].definition.is_none() {
                table.link(id, id);
                table[id].is_doubtful = false;
            }
        }
        for id in table.ids().skip(first_id.index()) {
            if let Some(through) = table[id]
                .definition
                .filter(|through| self.tentative.contains_key(through))
            {
                table[id].definition = table[through].definition;
                table[id].is_doubtful |= table[through].is_doubtful;
            }
        }
    }
}
