//! The names that may be used at a place.

use std::collections::{HashMap, HashSet};

use mlir_dialects::Traits;
use mlir_semantic::{Block, Model, Op, Region, Value};
use tree_sitter_mlir::NameKind;

use super::names::Name;
use super::sections::{Section, outward};

/// In a larger region, the blocks above count as those that dominate.
const MAX_TRACED_BLOCKS: usize = 100;

pub fn is_isolated(op: Op<'_>) -> bool {
    (op.definition()).map_or(op.name().ends_with(".func"), |it| it.has(Traits::ISOLATED))
}

/// The last byte before `inner` that is no blank. What is half typed may lie in no node, but that does.
pub fn anchor(source: &[u8], inner: usize) -> usize {
    source[..inner].trim_ascii_end().len().saturating_sub(1)
}

/// The innermost region that is open at `inner`.
pub fn region_at<'m>(model: &'m Model<'_>, inner: usize) -> Option<Region<'m>> {
    let source = model.document().source();
    let anchor = anchor(source, inner);
    let is_open = |region: &Region<'_>| {
        let range = region.range();
        range.contains(&anchor) && (anchor + 1 < range.end || source[anchor] != b'}')
    };
    outward(model.operation_at(anchor)).find_map(|op| op.regions().find(is_open))
}

/// Whether the entry block leads to `goal` without passing `avoided`.
fn reaches<'m>(entry: Block<'m>, goal: Block<'m>, avoided: Option<Block<'m>>) -> bool {
    let (mut pending, mut seen) = (vec![entry], HashSet::new());
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && seen.insert(block) {
            let last = block.operations().next_back();
            pending.extend(last.into_iter().flat_map(Op::successors).flatten());
        }
    }
    seen.contains(&goal)
}

/// The values of a region that are in scope at `inner`, the nearest first.
fn values_in(region: Region<'_>, inner: usize) -> Vec<Value<'_>> {
    let blocks: Vec<_> = region.blocks().collect();
    let Some(&own) = blocks.iter().rfind(|block| block.range().start <= inner) else {
        return Vec::new();
    };
    let is_traced = blocks.len() <= MAX_TRACED_BLOCKS && reaches(blocks[0], own, None);
    let dominates = |block: &&Block<'_>| match is_traced {
        true => !reaches(blocks[0], own, Some(**block)),
        false => block.range().start <= inner,
    };
    let mut values = Vec::new();
    for &block in blocks.iter().filter(dominates) {
        values.extend(block.arguments());
        let done = (block.operations()).filter(|op| block != own || op.range().end <= inner);
        values.extend(done.flat_map(Op::results));
    }
    values.reverse();
    // In a graph, a use may come before its definition.
    if (region.owner().definition()).is_some_and(|it| it.has(Traits::GRAPH)) {
        let later = own.operations().filter(|op| op.range().start > inner);
        values.extend(later.flat_map(Op::results));
    }
    values
}

/// The values that a statement that starts at `inner` may use, the nearest first.
pub fn values_at<'m>(model: &'m Model<'_>, inner: usize) -> Vec<Value<'m>> {
    let mut values = Vec::new();
    let around = |region: &Region<'m>| Some(region.owner().block()?.region());
    for region in std::iter::successors(region_at(model, inner), around) {
        values.extend(values_in(region, inner));
        values.extend(region.owner().bindings());
        if is_isolated(region.owner()) {
            return values;
        }
    }
    let done =
        (model.operations().rev()).filter(|op| op.block().is_none() && op.range().end <= inner);
    values.extend(done.flat_map(Op::results));
    values
}

impl<'a> Section<'a> {
    /// The labels that a branch at `inner` may name.
    pub fn labels_at(self, inner: usize) -> Vec<Name<'a>> {
        let model = self.model();
        let blocks = region_at(&model, inner)
            .into_iter()
            .flat_map(Region::blocks);
        let labels = blocks
            .skip(1)
            .filter_map(|it| self.name_at(it.range().start));
        labels.filter(|name| name.kind == NameKind::Block).collect()
    }

    /// The aliases of a kind, or the symbols that are in reach at `inner`, the nearest first.
    pub fn globals_at(self, kind: NameKind, inner: usize) -> Vec<Name<'a>> {
        let mut names = self.globals();
        names.retain(|name| name.kind == kind);
        if kind != NameKind::Symbol {
            return names;
        }
        let model = self.model();
        let around = region_at(&model, inner).map(Region::owner);
        // A lookup stops at the nearest table, but a table's own dialect may go further.
        let depths: HashMap<_, usize> = (outward(around)
            .map(|op| Some(op.range().start))
            .chain([None]))
        .zip(0..)
        .collect();
        let depth = |name: &Name<'_>| depths.get(&name.owners()[1]).copied();
        let mut ranked: Vec<_> = (names.into_iter())
            .filter_map(|name| Some((depth(&name)?, name)))
            .collect();
        ranked.sort_by_key(|(depth, _)| *depth);
        ranked.into_iter().map(|(_, name)| name).collect()
    }
}
