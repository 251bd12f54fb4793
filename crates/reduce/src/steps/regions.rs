//! Removing the regions around operations.

use mlir_semantic::{Block, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::ir::Answer;

use super::Targets;
use super::operations::{is_private, neighbour};
use crate::function::Function;
use crate::module::{Module, blocks_of, is_symbol_table, is_terminator};
use crate::outline::{host_of, outline};
use crate::surgery::Surgery;

/// An operation is not tried alone in a function that is still this large, as it would rarely be enough.
const MAX_OPERATIONS_TO_TRY_ALONE: usize = 40;

/// The operations of a block but for its terminator, and that terminator.
fn split_terminator(block: Block<'_>) -> (Vec<Op<'_>>, Option<Op<'_>>) {
    let mut ops = Vec::from_iter(block.operations());
    let terminator = ops.pop_if(|last| is_terminator(*last) == Answer::Yes);
    (ops, terminator)
}

/// A function of just one operation, or of one block's, in place of all that is around them.
pub fn outlines<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let mut groups = Vec::new();
    for &op in module.ops.iter().filter(|&&op| !is_symbol_table(op)) {
        let (host, is_last) = (host_of(module, op), is_terminator(op) == Answer::Yes);
        let is_small = module.indices_in(host.range()).len() <= MAX_OPERATIONS_TO_TRY_ALONE;
        if host != op && !is_last && is_small {
            groups.push((host, Vec::from([op])));
        }
        for block in blocks_of(op).filter(|_| host != op || blocks_of(op).nth(1).is_some()) {
            groups.push((host, split_terminator(block).0));
        }
    }
    groups.retain(|(_, ops)| !ops.is_empty());
    Targets::singly(groups, 2, |(host, ops), way| {
        let range = ops[0].range().start..ops[ops.len() - 1].range().end;
        let is_last_value =
            |it: &Value<'a>| module.uses_of(*it).all(|at| !range.contains(&at.start));
        let results = ops.iter().flat_map(|op| op.results()).filter(is_last_value);
        let returned = if way == 0 {
            results.collect()
        } else {
            Vec::new()
        };
        let symbol = module
            .symbol_of(*host)
            .map(|it| module.text(module.names[it].range()));
        let symbol = format!(
            "@{}",
            symbol.as_deref().unwrap_or("f").trim_start_matches('@')
        );
        let function = outline(module, *host, &symbol, ops, &returned).ok()?;
        let (source, range) = (module.source, host.range());
        Some([&source[..range.start], &function.text, &source[range.end..]].concat())
    })
}

/// Gives new names to the results of `ops` whose names recur in the function that they move up in.
pub fn rename_clashes<'m>(surgery: &mut Surgery<'_, 'm>, around: Op<'m>, ops: &[Op<'m>]) {
    let module = surgery.module;
    let host = host_of(module, around);
    let scope = if host == around {
        host.parent().map_or(0..module.source.len(), Op::range)
    } else {
        host.range()
    };
    let mut counts = FxHashMap::<&[u8], usize>::default();
    for range in module.definitions_in(scope) {
        *counts.entry(&module.source[range]).or_default() += 1;
    }
    for value in ops
        .iter()
        .flat_map(|op| op.results())
        .filter(|it| it.index() == 0)
    {
        if counts
            .get(&module.source[value.range()])
            .is_some_and(|&count| count > 1)
        {
            let name = surgery.fresh_name("v");
            surgery.rename(value, &name);
        }
    }
}

/// Feeds the uses of a value that `op` gives or binds, from the best source that there is.
fn feed<'m>(surgery: &mut Surgery<'_, 'm>, op: Op<'m>, value: Value<'m>) -> Option<()> {
    let module = surgery.module;
    let ty = module.likely_type_of(value);
    if ty
        .as_ref()
        .is_some_and(|ty| surgery.feed_from_parameter(op, value, ty))
    {
        return Some(());
    }
    let other = neighbour(module, op, ty.as_deref(), |_| true)?;
    surgery.redirect(value, module.spelling(other));
    Some(())
}

/// The text with the operations of `block` in place of the operation around them.
fn unwrapped<'m>(module: &Module<'m>, block: Block<'m>, drops_last: bool) -> Option<Vec<u8>> {
    let (op, mut surgery) = (block.region().owner(), Surgery::new(module));
    let (mut ops, mut terminator) = split_terminator(block);
    if drops_last {
        terminator = Some(ops.pop_if(|last| is_terminator(*last) == Answer::Unknown)?);
    }
    let body = ops.first()?.range().start..ops.last()?.range().end;
    let yielded = Vec::from_iter(
        terminator
            .iter()
            .flat_map(|it| it.operands())
            .map(|it| it.value()),
    );
    let (mut fed, inside) = (FxHashSet::default(), op.range());
    for used in module.free_uses(body.clone()) {
        if inside.contains(&used.value.range().start) && fed.insert(used.value) {
            feed(&mut surgery, op, used.value)?;
        }
    }
    if !is_symbol_table(op) {
        rename_clashes(&mut surgery, op, &ops);
    }
    for (place, result) in op.results().enumerate().filter(|it| module.is_used(it.1)) {
        let is_fit = |it: &Value<'m>| {
            let types = [*it, result].map(|value| module.type_of(value));
            let start = it.range().start;
            let stays = body.contains(&start) || !inside.contains(&start) || fed.contains(it);
            stays && (types[0] == types[1] || types.contains(&None))
        };
        match yielded.get(place).copied().flatten().filter(is_fit) {
            Some(value) => surgery.redirect(result, surgery.spelling(value)),
            None => feed(&mut surgery, op, result)?,
        }
    }
    for &inner in &ops {
        surgery.qualify(inner);
    }
    surgery.replace(inside.start..body.start, "");
    surgery.replace(body.end..inside.end, "");
    Some(surgery.finish())
}

/// The blocks that could take the place of their loop, branch or module.
pub fn wrappers<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let owners = module
        .ops
        .iter()
        .filter(|&&op| op.regions().len() > 0 && Function::of(module, op).is_none());
    let blocks = Vec::from_iter(owners.flat_map(|&op| blocks_of(op)));
    Targets::singly(blocks, 2, |&block, way| unwrapped(module, block, way == 1))
}

/// The regions that an operation may do without: an `else`, or the body of a function that is called.
pub fn bodies<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let has_spare_region = |op: &Op<'a>| match op.regions().len() {
        0 => false,
        1 => Function::of(module, *op).is_some_and(|it| !it.callers(module).is_empty()),
        _ => true,
    };
    let ops = Vec::from_iter(module.ops.iter().copied().filter(has_spare_region));
    Targets::singly(ops, 1, |&op, _| {
        let (mut surgery, regions) = (
            Surgery::new(module),
            Vec::from_iter(op.regions().map(|it| it.range())),
        );
        match &regions[..] {
            [.., last] if op.is_generic() => surgery.replace(last.clone(), "{}"),
            [.., before, last] => surgery.replace(before.end..last.end, ""),
            [body] => surgery.replace(body.clone(), ""),
            [] => return None,
        }
        // A declaration cannot be public.
        if regions.len() == 1 && !is_private(module, op) && op.name() != "llvm.func" {
            let symbol = module.names[module.symbol_of(op)?].range();
            if op.is_generic() {
                surgery.replace(symbol.end..symbol.end, ", sym_visibility = \"private\"");
            } else {
                surgery.replace(op.name_range().end..symbol.start, " private ");
            }
        }
        Some(surgery.finish())
    })
}
