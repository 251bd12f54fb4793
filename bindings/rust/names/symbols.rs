//! The scopes of symbols. A symbol belongs to the operation around its definition.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{NameId, NameTable};

/// A search passes through no more scopes that hold symbols than this, which keeps resolution linear.
const MAX_SEARCH_DEPTH: usize = 32;

/// An index into `Symbols::scopes`. An outer scope has a lower one.
pub type ScopeId = usize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// `func.func`, `module`, `sym_name`, or what a definition says.
    Certain,
    /// A definition that another of the same name may stand beside.
    Tolerant,
    /// The symbol that leads a custom operation with a region.
    WithRegion,
    /// The symbol that leads any other custom operation that might define one.
    WithoutRegion,
}

pub struct Symbol<'s> {
    pub id: NameId,
    /// Without sigil, quotes or escapes.
    pub key: Cow<'s, [u8]>,
    pub scope: ScopeId,
    /// The name of the operation that spells it.
    pub operation: &'s str,
}

struct Scope {
    parent: Option<ScopeId>,
    /// What it holds stands apart from the symbols outside.
    is_module: bool,
    /// It is certain that no two of its symbols may have one name.
    is_strict: bool,
}

#[derive(Clone, Copy)]
struct Defined<'s> {
    id: NameId,
    scope: ScopeId,
    inner: Option<ScopeId>,
    operation: &'s str,
}

#[derive(Default)]
pub struct Symbols<'s> {
    scopes: Vec<Scope>,
    /// With the scope that the defining operation opens.
    claims: Vec<(Symbol<'s>, Claim, Option<ScopeId>)>,
    /// With whether it follows `::`, and so names something inside the use before it.
    uses: Vec<(Symbol<'s>, bool)>,
}

impl<'s> Symbols<'s> {
    pub fn open(&mut self, parent: Option<ScopeId>, is_module: bool, is_strict: bool) -> ScopeId {
        self.scopes.push(Scope {
            parent,
            is_module,
            is_strict,
        });
        self.scopes.len() - 1
    }

    pub fn claim(&mut self, symbol: Symbol<'s>, claim: Claim, inner: Option<ScopeId>) {
        self.claims.push((symbol, claim, inner));
    }

    pub fn refer(&mut self, symbol: Symbol<'s>, nested: bool) {
        self.uses.push((symbol, nested));
    }

    /// For each scope, the nearest one around it that may hold symbols.
    fn outer_scopes(&self) -> Vec<Option<ScopeId>> {
        let mut holds_symbols = vec![false; self.scopes.len()];
        self.claims
            .iter()
            .for_each(|(symbol, ..)| holds_symbols[symbol.scope] = true);
        let mut outer = Vec::with_capacity(self.scopes.len());
        for scope in &self.scopes {
            outer.push(scope.parent.and_then(|parent| {
                if holds_symbols[parent] {
                    Some(parent)
                } else {
                    outer[parent]
                }
            }));
        }
        // Aliases stand outside a file's one module, and refer to what is in it.
        let mut modules = (0..self.scopes.len())
            .filter(|&id| self.scopes[id].is_module && self.scopes[id].parent == Some(0));
        if let (Some(only), None) = (modules.next(), modules.next()) {
            outer[0] = Some(only);
        }
        outer
    }

    /// The keys that a path such as `@outer::@key` expects in each scope.
    fn members(&self) -> FxHashSet<(ScopeId, &[u8])> {
        let steps: FxHashSet<(&[u8], &[u8])> = (self.uses.windows(2))
            .filter(|pair| pair[1].1)
            .map(|pair| (&*pair[0].0.key, &*pair[1].0.key))
            .collect();
        let owners: FxHashMap<ScopeId, &[u8]> = (self.claims.iter())
            .filter_map(|(symbol, _, inner)| Some(((*inner)?, &*symbol.key)))
            .collect();
        (self.claims.iter())
            .map(|(symbol, ..)| (symbol.scope, &*symbol.key))
            .filter(|(scope, key)| {
                owners
                    .get(scope)
                    .is_some_and(|owner| steps.contains(&(owner, key)))
            })
            .collect()
    }

    pub fn finish(mut self, table: &mut NameTable) {
        self.claims
            .sort_by_key(|(symbol, claim, _)| (symbol.scope, *claim, symbol.id));
        let (outer, members) = (self.outer_scopes(), self.members());
        let mut defined = FxHashMap::<(ScopeId, &[u8]), Defined<'_>>::default();
        let outward =
            |from| std::iter::successors(Some(from), |&scope| outer[scope]).take(MAX_SEARCH_DEPTH);

        for (
            Symbol {
                id,
                key,
                scope,
                operation,
            },
            claim,
            inner,
        ) in &self.claims
        {
            let is_module = self.scopes[*scope].is_module;
            let is_member = members.contains(&(*scope, &**key));
            let reach = if is_module || is_member || *claim <= Claim::Tolerant {
                1
            } else {
                MAX_SEARCH_DEPTH
            };
            let earlier = (outward(*scope).take(reach))
                .find_map(|scope| defined.get(&(scope, &**key)))
                // Two operations of one name do the same thing, each in its own scope.
                .filter(|earlier| earlier.scope == *scope || earlier.operation != *operation);
            match earlier {
                Some(earlier) if *claim > Claim::Tolerant => {
                    table.link(*id, earlier.id);
                    table[*id].is_doubtful = *claim == Claim::WithRegion && earlier.scope != *scope;
                }
                Some(earlier) => {
                    table.link(*id, *id);
                    let is_certain = self.scopes[*scope].is_strict && *claim == Claim::Certain;
                    table.clash(earlier.id, *id, is_certain);
                }
                None => {
                    table.link(*id, *id);
                    let (id, scope, inner) = (*id, *scope, *inner);
                    defined.insert(
                        (scope, key),
                        Defined {
                            id,
                            scope,
                            inner,
                            operation,
                        },
                    );
                }
            }
        }

        // What seems to define a symbol of its own may instead refer to another of that name.
        let mut counts = FxHashMap::<&[u8], usize>::default();
        for (_, key) in defined.keys() {
            *counts.entry(key).or_default() += 1;
        }
        for (Symbol { id, key, scope, .. }, claim, _) in &self.claims {
            let is_guess = *claim == Claim::WithoutRegion && !members.contains(&(*scope, &**key));
            if is_guess && table[*id].definition == Some(*id) && counts[&**key] > 1 {
                table[*id].is_doubtful = true;
            }
        }

        let mut previous_inner = None;
        for (Symbol { id, key, scope, .. }, nested) in &self.uses {
            let found = match nested {
                true => previous_inner.and_then(|inner| defined.get(&(inner, &**key))),
                false => outward(*scope).find_map(|scope| defined.get(&(scope, &**key))),
            };
            table[*id].definition = found.map(|found| found.id);
            previous_inner = found.and_then(|found| found.inner);
        }
    }
}
