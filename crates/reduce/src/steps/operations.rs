//! Removing operations, from whole functions down.

use std::collections::BTreeMap;

use mlir_semantic::{Op, Value};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::NameKind;
use tree_sitter_mlir::ir::Answer;

use super::Targets;
use crate::module::{Module, ancestors, is_terminator};
use crate::surgery::Surgery;

/// A value of the same type is looked for among this many operations before the one that goes.
const NEIGHBOURHOOD: usize = 64;

/// What becomes of the uses of a result whose operation goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feed {
    /// They get a new parameter. What loses its last use is returned, lest a compiler take it for dead.
    ParameterAndReturn,
    /// They get a new parameter.
    Parameter,
    /// They get one of the operation's operands, or an earlier value of the same type.
    Neighbour,
    /// Their operations go too.
    Nothing,
}

struct Removal<'a, 'm> {
    module: &'a Module<'m>,
    surgery: Surgery<'a, 'm>,
    feed: Feed,
    /// For each operation, whether it goes, or one around it does.
    is_gone: Vec<bool>,
    gone: Vec<Op<'m>>,
}

/// A value of type `ty` that is in reach at `op`, and for which `is_available` holds.
pub fn neighbour<'m>(
    module: &Module<'m>,
    op: Op<'m>,
    ty: Option<&str>,
    is_available: impl Fn(Value<'m>) -> bool,
) -> Option<Value<'m>> {
    let (index, start) = (module.index_of(op), op.range().start);
    let has_type = |value| ty.is_some() && module.likely_type_of(value).as_deref() == ty;
    let operands = || {
        op.operands()
            .filter_map(|it| it.value())
            .filter(|&it| is_available(it))
    };
    let is_in_reach = |it: &&Op<'m>| {
        it.range().end <= start
            && it
                .block()
                .is_none_or(|block| block.range().contains(&start))
    };
    let earlier = module.ops[..index]
        .iter()
        .rev()
        .take(NEIGHBOURHOOD)
        .filter(is_in_reach);
    let outward = std::iter::once(op)
        .chain(ancestors(op))
        .take(NEIGHBOURHOOD)
        .filter_map(Op::block);
    let arguments = outward.flat_map(|it| {
        it.arguments()
            .chain(it.region().owner().bindings())
            .take(NEIGHBOURHOOD)
    });
    let mut others = earlier.flat_map(|it| it.results()).chain(arguments);
    (operands().find(|&it| has_type(it)))
        .or_else(|| others.find(|&it| is_available(it) && has_type(it)))
        // Where a type is unknown, only a run can tell.
        .or_else(|| operands().find(|&it| ty.is_none() || module.type_of(it).is_none()))
}

impl<'m> Removal<'_, 'm> {
    fn is_gone(&self, op: Op<'m>) -> bool {
        self.is_gone[self.module.index_of(op)]
    }

    /// Marks `op`, and what cannot stay without it. `None` if that takes a terminator.
    fn mark(&mut self, op: Op<'m>) -> Option<()> {
        let (module, mut pending) = (self.module, Vec::from([op]));
        while let Some(op) = pending.pop() {
            if self.is_gone(op) {
                continue;
            }
            self.is_gone[module.indices_in(op.range())].fill(true);
            self.gone.push(op);
            // A call goes with its callee. A symbol that names another one may be the culprit itself.
            let referrers = module.referrers(op).into_iter();
            let is_plain = |it: &Op<'m>| module.symbol_of(*it).is_none() && it.regions().len() == 0;
            pending
                .extend(referrers.filter(|it| is_plain(it) && is_terminator(*it) != Answer::Yes));
            for value in op.results() {
                let has_no_feed = match self.feed {
                    Feed::Nothing => true,
                    Feed::Neighbour => false,
                    _ => module.likely_type_of(value).is_none(),
                };
                for user in module.users_of(value).take_while(|_| has_no_feed) {
                    if is_terminator(user) != Answer::Yes {
                        pending.push(user);
                    } else if self.feed == Feed::Nothing
                        && !self.is_gone(user)
                        && !self.surgery.is_free_return(user)
                    {
                        return None;
                    }
                }
            }
        }
        Some(())
    }

    /// Takes out of each function's results those that would come from an operation that goes.
    /// Gives the offsets of the returns that change.
    fn narrow_returns(&mut self) -> FxHashSet<usize> {
        let mut returns = BTreeMap::new();
        for value in self.gone.iter().flat_map(|op| op.results()) {
            returns.extend(self.module.users_of(value).map(|it| (it.range().start, it)));
        }
        let mut narrowed = FxHashSet::default();
        for op in returns.into_values() {
            if !self.is_gone(op) && self.surgery.is_free_return(op) {
                let sources = op
                    .operands()
                    .map(|it| it.value().and_then(Value::result_of));
                let lost = sources
                    .enumerate()
                    .filter(|it| it.1.is_some_and(|op| self.is_gone(op)));
                let places = Vec::from_iter(lost.map(|it| it.0));
                narrowed.insert(op.range().start);
                if let Some(function) = op.parent() {
                    self.surgery.narrow(function, &[], &places);
                }
            }
        }
        narrowed
    }

    fn feed_uses(&mut self, op: Op<'m>, value: Value<'m>) -> Option<()> {
        let ty = self.module.likely_type_of(value);
        if self.feed != Feed::Neighbour
            && let Some(ty) = &ty
            && self.surgery.feed_from_parameter(op, value, ty)
        {
            return Some(());
        }
        let stays = |it: Value<'m>| !self.is_gone(it.owner()) || self.surgery.is_redirected(it);
        let other = neighbour(self.module, op, ty.as_deref(), stays)?;
        self.surgery.redirect(value, self.surgery.spelling(other));
        Some(())
    }

    /// Lets each operation stay whose uses nothing could feed. To invent an operation for them might
    /// cause a failure of its own.
    fn spare_the_irreplaceable(&mut self) {
        let module = self.module;
        for op in std::mem::take(&mut self.gone).into_iter().rev() {
            let is_needed = !self.surgery.takes_parameters(op)
                && op.results().any(|value| {
                    let stays = |it: Value<'m>| !self.is_gone(it.owner());
                    module.users_of(value).any(|it| !self.is_gone(it))
                        && neighbour(module, op, module.likely_type_of(value).as_deref(), stays)
                            .is_none()
                });
            if is_needed {
                self.is_gone[module.indices_in(op.range())].fill(false);
            } else {
                self.gone.push(op);
            }
        }
        self.gone.reverse();
    }

    fn return_what_is_now_unused(&mut self) {
        let (module, mut seen) = (self.module, FxHashSet::default());
        for used in self.gone.iter().flat_map(|op| module.free_uses(op.range())) {
            let value = used.value;
            if value.result_of().is_some_and(|op| !self.is_gone(op))
                && seen.insert(value)
                && module.users_of(value).all(|it| self.is_gone(it))
            {
                self.surgery.add_result(value);
            }
        }
    }
}

/// The text without `ops`, none of which is inside another.
fn without<'m>(module: &Module<'m>, ops: &[Op<'m>], feed: Feed) -> Option<Vec<u8>> {
    let mut removal = Removal {
        module,
        surgery: Surgery::new(module),
        feed,
        is_gone: vec![false; module.ops.len()],
        gone: Vec::new(),
    };
    for &op in ops {
        removal.mark(op)?;
    }
    removal.gone.sort_by_key(|op| op.range().start);
    if matches!(feed, Feed::ParameterAndReturn | Feed::Parameter) {
        removal.spare_the_irreplaceable();
    }
    if removal.gone.is_empty() {
        return None;
    }
    let narrowed = match feed {
        Feed::Neighbour => FxHashSet::default(),
        _ => removal.narrow_returns(),
    };
    for op in removal.gone.clone() {
        for value in op.results() {
            let stays =
                |user: Op<'m>| !removal.is_gone(user) && !narrowed.contains(&user.range().start);
            if module.users_of(value).any(stays) {
                removal.feed_uses(op, value)?;
            } else if feed == Feed::Neighbour {
                // A later operation that goes may pass it on.
                removal.feed_uses(op, value);
            }
        }
        removal.surgery.remove(op.range());
    }
    if feed == Feed::ParameterAndReturn {
        removal.return_what_is_now_unused();
    }
    Some(removal.surgery.finish())
}

/// Each operation, with how many are around it.
fn with_depths<'m>(module: &Module<'m>) -> impl Iterator<Item = (Op<'m>, usize)> {
    let mut open_ends = Vec::new();
    module.ops.iter().map(move |&op| {
        open_ends.truncate(open_ends.partition_point(|&end| end > op.range().start));
        open_ends.push(op.range().end);
        (op, open_ends.len() - 1)
    })
}

pub fn depth_of_deepest(module: &Module<'_>) -> usize {
    with_depths(module).map(|it| it.1).max().unwrap_or(0)
}

pub fn at_depth<'a>(module: &'a Module<'a>, depth: usize) -> Targets<'a> {
    const FEEDS: &[Feed] = &[Feed::ParameterAndReturn, Feed::Parameter];
    let ops = with_depths(module)
        .filter(|it| it.1 == depth)
        .map(|it| it.0);
    let is_removable = |op: &Op<'_>| is_terminator(*op) == Answer::No;
    let mut ops = Vec::from_iter(ops.filter(is_removable));
    // A lone operation most likely holds the culprit, so what is in it goes first. That spares a run
    // for each level of nesting.
    if let [only] = ops[..]
        && module.ops[module.indices_in(only.range())]
            .iter()
            .skip(1)
            .any(is_removable)
    {
        ops.clear();
    }
    Targets::together(ops, FEEDS.len(), |ops, way| {
        without(module, ops, FEEDS[way])
    })
}

/// The operations whose results are used.
pub fn with_users<'a>(module: &'a Module<'a>, feeds: &'static [Feed]) -> Targets<'a> {
    let ops = module
        .ops
        .iter()
        .filter(|op| op.results().any(|it| module.is_used(it)));
    Targets::singly(ops.copied().collect(), feeds.len(), |&op, way| {
        without(module, &[op], feeds[way])
    })
}

pub fn possible_terminators<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let ops = module
        .ops
        .iter()
        .filter(|&&op| is_terminator(op) == Answer::Unknown);
    Targets::singly(ops.copied().collect(), 1, |&op, _| {
        without(module, &[op], Feed::Parameter)
    })
}

pub fn is_private(module: &Module<'_>, op: Op<'_>) -> bool {
    let visibility = op.attribute("sym_visibility").map(|it| it.range());
    let after_name = module.source[op.name_range().end..].trim_ascii_start();
    let spelled = visibility.map_or(after_name, |range| &module.source[range]);
    spelled
        .strip_prefix(b"\"")
        .unwrap_or(spelled)
        .starts_with(b"private")
}

/// The private symbols to which no chain of references leads from the rest.
pub fn unreachable_symbols<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let mut private: Vec<Op<'_>> = Vec::new();
    for &op in &module.ops {
        let is_outermost = private
            .last()
            .is_none_or(|it| it.range().end <= op.range().start);
        if is_outermost && is_private(module, op) && module.symbol_of(op).is_some() {
            private.push(op);
        }
    }
    let holder = |at: usize| {
        let index = private.partition_point(|it| it.range().end <= at);
        private
            .get(index)
            .filter(|it| it.range().contains(&at))
            .map(|_| index)
    };
    let (mut needs, mut pending) = (vec![Vec::new(); private.len()], Vec::new());
    let names = module.names;
    for name in names
        .ids()
        .map(|id| &names[id])
        .filter(|it| it.kind == NameKind::Symbol)
    {
        let target = name
            .definition
            .and_then(|it| holder(names[it].range().start));
        match holder(name.range().start) {
            Some(user) => needs[user].extend(target),
            None => pending.extend(target),
        }
    }
    let mut is_reached = vec![false; private.len()];
    while let Some(index) = pending.pop() {
        is_reached[index] = true;
        pending.append(&mut needs[index]);
    }
    let unreached = private
        .iter()
        .zip(is_reached)
        .filter(|it| !it.1)
        .map(|it| *it.0);
    // If they cannot all go at once, the search among all operations finds those that can.
    Targets::all_or_none(unreached.collect(), |ops| {
        without(module, ops, Feed::Parameter)
    })
}
