//! Simplifying the flow of control between blocks.

use std::ops::Range;

use mlir_rewrite::tokens::{extent, group_end};
use mlir_semantic::{Block, Op};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::lexer::TokenKind;

use super::Targets;
use crate::module::Module;
use crate::surgery::Surgery;

fn successors(block: Block<'_>) -> impl Iterator<Item = Block<'_>> {
    let last = block.operations().next_back();
    last.into_iter().flat_map(Op::successors).flatten()
}

/// Removes the blocks that cannot be reached once `from` leads only to `target`.
fn remove_unreachable<'m>(
    surgery: &mut Surgery<'_, 'm>,
    from: Block<'m>,
    target: Option<Block<'m>>,
) {
    let (mut reached, mut pending) = (
        FxHashSet::default(),
        Vec::from_iter(from.region().blocks().next()),
    );
    while let Some(block) = pending.pop() {
        if !reached.insert(block) {
            continue;
        }
        if block == from {
            pending.extend(target);
        } else {
            pending.extend(successors(block));
        }
    }
    for block in from.region().blocks().filter(|it| !reached.contains(it)) {
        surgery.remove(block.range());
    }
}

/// Each successor of a branch, with the list of arguments that follows it.
fn successor_ranges(module: &Module<'_>, op: Op<'_>) -> Vec<Range<usize>> {
    let (header, mut ranges) = (module.header(op), Vec::new());
    for at in (0..header.len()).filter(|&at| header[at].kind == TokenKind::Successor) {
        let has_list = header.get(at + 1).is_some_and(|it| it.is("("));
        let end = if has_list {
            group_end(&header, at + 1)
        } else {
            None
        };
        ranges.push(extent(&header[at..end.unwrap_or(at + 1)]));
    }
    ranges
}

/// Each way out of a branch, which could be its only one. The blocks that nothing leads to go too.
pub fn branches<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let ways = module
        .ops
        .iter()
        .flat_map(|&op| op.successors().enumerate().map(move |it| (op, it)));
    let mut ways =
        Vec::from_iter(ways.filter_map(|(op, (place, block))| Some((op, Some((place, block?))))));
    // A function may also have blocks that nothing leads to, and no branch.
    for region in module
        .ops
        .iter()
        .flat_map(|op| op.regions())
        .filter(|it| it.blocks().len() > 1)
    {
        let last = region
            .blocks()
            .next()
            .and_then(|it| it.operations().next_back());
        ways.extend(
            last.filter(|it| it.successors().next().is_none())
                .map(|it| (it, None)),
        );
    }
    Targets::singly(ways, 1, |&(op, way), _| {
        let mut surgery = Surgery::new(module);
        if let Some((place, target)) = way.filter(|_| op.successors().nth(1).is_some()) {
            let mut successor = module.text(successor_ranges(module, op).get(place)?.clone());
            // The generic form does not show which operands go to which block.
            if op.is_generic() && target.arguments().len() > 0 {
                let (mut names, mut types) = (Vec::new(), Vec::new());
                for argument in target.arguments() {
                    let ty = module.type_of(argument)?;
                    let mut values = op.operands().filter_map(|it| it.value());
                    names
                        .push(module.spelling(
                            values.find(|&it| module.type_of(it).as_ref() == Some(&ty))?,
                        ));
                    types.push(ty);
                }
                successor = format!("{successor}({} : {})", names.join(", "), types.join(", "));
            }
            let name = match op.name().split('.').next() {
                Some("llvm") => "llvm.br",
                Some("spirv") => "spirv.Branch",
                _ => "cf.br",
            };
            surgery.replace(op.range(), format!("{name} {successor}"));
        }
        remove_unreachable(&mut surgery, op.block()?, way.map(|it| it.1));
        Some(surgery.finish())
    })
}

/// The plain branches to a block that nothing else leads to. The two blocks could be one.
pub fn joints<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let joint = |&op: &Op<'a>| {
        let [Some(target)] = Vec::from_iter(op.successors())[..] else {
            return None;
        };
        let label = module.names.at(target.range().start)?;
        let is_only_way =
            module.names.uses_of(label).nth(1).is_none() && op.block() != Some(target);
        (is_only_way && op.operands().len() == target.arguments().len()).then_some((op, target))
    };
    Targets::singly(
        module.ops.iter().filter_map(joint).collect(),
        1,
        |&(op, target), _| {
            let mut surgery = Surgery::new(module);
            for (argument, operand) in target.arguments().zip(op.operands()) {
                surgery.redirect(argument, module.text(operand.range()));
            }
            let body = target.operations().next()?.range().start..target.range().end;
            let moved = surgery.preview(body);
            surgery.replace(op.range(), String::from_utf8(moved).ok()?);
            surgery.remove(target.range());
            Some(surgery.finish())
        },
    )
}
