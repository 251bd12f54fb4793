//! The operations that one value depends on.

use mlir_dialects::Traits;
use mlir_semantic::{Container, Op, TyKind, Value};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::ir::Answer;

use crate::module::{Module, ancestors, has_trait, is_terminator};

/// An operation with one of these in its name may write to memory, although it has a result.
const WRITING_WORDS: &[&str] = &["call", "atomic", "xchg", "invoke"];

/// Whether the value may stand for memory, so that what is read from it depends on earlier writes.
fn may_be_memory(value: Value<'_>) -> bool {
    let Some(ty) = value.ty() else { return true };
    match ty.kind() {
        TyKind::Dialect(_) => true,
        TyKind::Shaped(shaped) => {
            shaped.container == Container::MemRef
                || matches!(shaped.element.kind(), TyKind::Dialect(_))
        }
        _ => false,
    }
}

fn may_write(op: Op<'_>) -> bool {
    let is_named_so = WRITING_WORDS.iter().any(|word| op.name().contains(word));
    is_terminator(op) != Answer::Yes && (op.results().len() == 0 || is_named_so)
}

/// Whether the operation has a meaning only inside the one around it, as `linalg.index` has.
pub fn needs_parent(op: Op<'_>) -> bool {
    let has_parents = op
        .definition()
        .is_some_and(|it| !it.details.parents.is_empty());
    let is_in_function = op.parent().is_none_or(|it| it.name().ends_with(".func"));
    has_trait(op, Traits::TERMINATOR)
        || op.name() == "linalg.index"
        || (has_parents && !is_in_function)
}

struct Slice<'a, 'm> {
    module: &'a Module<'m>,
    target: Op<'m>,
    /// The operations around the target. The slice is one pass through each.
    around: FxHashSet<Op<'m>>,
    chosen: FxHashSet<Op<'m>>,
    pending: Vec<Op<'m>>,
    searched_memory: FxHashSet<Value<'m>>,
}

impl<'m> Slice<'_, 'm> {
    fn add(&mut self, op: Op<'m>) {
        if !needs_parent(op) && !self.around.contains(&op) && self.chosen.insert(op) {
            self.pending.push(op);
        }
    }

    /// `op`, or the loop or branch around it, if that runs on the way to the target.
    fn on_the_way(&self, op: Op<'m>) -> Option<Op<'m>> {
        let mut outward = std::iter::once(op).chain(ancestors(op));
        let outer = outward.find(|it| it.parent().is_none_or(|it| self.around.contains(&it)))?;
        let start = self.target.range().start;
        let region = outer.block().map(|block| block.region().range());
        (outer.range().end <= start && region.is_none_or(|it| it.contains(&start))).then_some(outer)
    }

    /// Adds what may write to `memory` before the target, also through a view of it.
    fn add_writers(&mut self, memory: Value<'m>) {
        let mut views = Vec::from([memory]);
        while let Some(view) = views.pop() {
            if !may_be_memory(view) || !self.searched_memory.insert(view) {
                continue;
            }
            for user in self.module.users_of(view) {
                match self.on_the_way(user) {
                    Some(outer) if may_write(user) => self.add(outer),
                    Some(_) => views.extend(user.results().filter(|it| it.ty().is_some())),
                    None => {}
                }
            }
        }
    }

    /// In source order, but with each definition before its uses where there is no cycle.
    fn in_order(&self) -> Vec<Op<'m>> {
        let (mut order, mut started) = (Vec::new(), FxHashSet::default());
        let mut stack = Vec::from_iter(self.chosen.iter().map(|&op| (op, false)));
        stack.sort_by_key(|(op, _)| usize::MAX - op.range().start);
        while let Some((op, is_ready)) = stack.pop() {
            if is_ready {
                order.push(op);
            } else if started.insert(op) {
                stack.push((op, true));
                let sources = self
                    .module
                    .free_uses(op.range())
                    .filter_map(|it| it.value.result_of());
                stack.extend(
                    sources
                        .filter(|it| self.chosen.contains(it))
                        .map(|it| (it, false)),
                );
            }
        }
        order
    }
}

/// `target` and the operations that it depends on, in an order in which they can run.
pub fn dependencies<'m>(module: &Module<'m>, target: Op<'m>) -> Vec<Op<'m>> {
    let mut slice = Slice {
        module,
        target,
        around: ancestors(target).collect(),
        chosen: FxHashSet::default(),
        pending: Vec::new(),
        searched_memory: FxHashSet::default(),
    };
    slice.add(target);
    while let Some(op) = slice.pending.pop() {
        for used in module.free_uses(op.range()) {
            if let Some(source) = used.value.result_of() {
                slice.add(source);
            }
            slice.add_writers(used.value);
        }
    }
    slice.in_order()
}
