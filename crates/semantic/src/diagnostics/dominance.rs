//! A value is not defined on every path to a use, or is defined outside an isolated operation.

use mlir_dialects::Traits;
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::ir::HeaderRole;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::{BlockId, Data, OpId, Owner, RegionData, RegionId, UseData};

/// For each reachable block, its span in a walk of the tree of dominators.
type Order = FxHashMap<BlockId, (usize, usize)>;

fn order_of(data: &Data, region: &RegionData) -> Option<Order> {
    let mut graph = DiGraph::<(), ()>::new();
    region.blocks.iter().for_each(|_| _ = graph.add_node(()));
    for (from, block) in region.blocks.iter().enumerate() {
        for &op in &data.blocks[block].ops {
            for successor in &data.successors[data.ops[op].successors.range()] {
                let to = successor
                    .block?
                    .index()
                    .checked_sub(region.blocks.range().start)?;
                region.blocks.get(to)?;
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
    }
    let dominators = simple_fast(&graph, NodeIndex::new(0));
    let mut children = vec![Vec::new(); region.blocks.len()];
    for node in graph.node_indices() {
        dominators
            .immediate_dominator(node)
            .into_iter()
            .for_each(|parent| children[parent.index()].push(node.index()));
    }
    let (mut order, mut pending) = (Order::default(), vec![0]);
    while let Some(&index) = pending.last() {
        let count = order.len();
        order
            .entry(region.blocks.get(index)?)
            .or_insert((count, count))
            .1 = count;
        match children[index].pop() {
            Some(child) => pending.push(child),
            None => _ = pending.pop(),
        }
    }
    Some(order)
}

struct Walk<'a> {
    data: &'a Data,
    /// The present operation and those around it, by depth.
    around: Vec<OpId>,
    /// By depth, the innermost isolated one so far.
    isolated: Vec<Option<OpId>>,
    orders: FxHashMap<RegionId, Option<Order>>,
}

pub fn check(data: &Data, source: &[u8], faults: &mut Vec<Diagnostic>) {
    let mut walk = Walk {
        data,
        around: Vec::new(),
        isolated: Vec::new(),
        orders: FxHashMap::default(),
    };
    for (id, op) in data.op_ids().zip(&data.ops) {
        walk.around.truncate(op.depth as usize);
        walk.isolated.truncate(op.depth as usize);
        walk.around.push(id);
        let is_operand =
            |it: &&UseData| op.is_generic || (op.is_trusted && it.role == Some(HeaderRole::Use));
        for operand in data.uses_in(id).iter().filter(is_operand) {
            let Some(value) = operand.value else { continue };
            if let Some(problem) = walk.problem(data.values[value].owner) {
                let message = format!(
                    "`{}` {problem}",
                    String::from_utf8_lossy(&source[operand.span.range()])
                );
                let fault = Diagnostic::error(Code::Dominance, operand.span.range(), message);
                faults.push(fault.with_related(data.span_of(value).range(), "it is defined here"));
            }
        }
        let own = (op.is_trusted && data.has(id, Traits::ISOLATED)).then_some(id);
        walk.isolated
            .push(own.or(walk.isolated.last().copied().flatten()));
    }
}

impl Walk<'_> {
    fn problem(&mut self, owner: Owner) -> Option<String> {
        let data = self.data;
        let depth = match owner {
            Owner::Result(op) => data.ops[op].depth,
            Owner::Binding(op, _) => data.ops[op].depth + 1,
            Owner::Argument(block) => data.ops[data.holder(block)].depth + 1,
        };
        if let Some(wall) = self
            .isolated
            .last()
            .copied()
            .flatten()
            .filter(|&op| data.ops[op].depth >= depth)
        {
            return Some(format!(
                "is defined outside `{}`, which is isolated",
                data.name(wall)
            ));
        }
        let (home, result_of) = match owner {
            Owner::Result(op) => (data.ops[op].block?, Some(op)),
            Owner::Argument(block) => (block, None),
            Owner::Binding(..) => return None,
        };
        let region_id = data.blocks[home].region;
        let (region, holder) = (&data.regions[region_id], &data.ops[data.holder(home)]);
        let user = *self.around.get(holder.depth as usize + 1)?;
        let block = data.ops[user]
            .block
            .filter(|&block| data.blocks[block].region == region_id)?;
        if block == home && result_of.is_none_or(|op| op < user) {
            return None;
        }
        let is_ordered = holder.is_trusted
            && holder.fits()
            && region.part.is_some()
            && !data.has(region.op, Traits::GRAPH);
        is_ordered.then_some(())?;
        let order = self
            .orders
            .entry(region_id)
            .or_insert_with(|| order_of(data, region))
            .as_ref()?;
        // Nothing is asked of code that cannot run.
        let (at, _) = *order.get(&block)?;
        match order.get(&home) {
            _ if block == home => Some("is used before it is defined".to_owned()),
            Some(&(first, end)) if (first..end).contains(&at) => None,
            _ => Some("is not defined on every path to here".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_use_before_its_definition() {
        assert_faults(
            "
            func.func @f(%x: i32) {
              %two = arith.addi %one, %x : i32
              //                ^^^^ error[dominance]: used before it is defined
              %one = arith.constant 1 : i32
              return
            }
            ",
        );
    }

    #[test]
    fn a_path_that_skips_the_definition() {
        assert_faults(
            "
            func.func @f(%flag: i1) -> i32 {
              cf.cond_br %flag, ^left, ^join
            ^left:
              %one = arith.constant 1 : i32
              cf.br ^join
            ^join:
              return %one : i32
              //     ^^^^ error[dominance]: not defined on every path
            }
            ",
        );
    }

    #[test]
    fn a_value_from_outside_a_function() {
        assert_faults(
            "
            %one = arith.constant 1 : i32
            func.func @f() -> i32 {
              return %one : i32
              //     ^^^^ error[dominance]: `func.func`, which is isolated
            }
            ",
        );
    }

    #[test]
    fn a_module_has_no_order() {
        assert_faults(
            "
            %two = arith.addi %one, %one : i32
            %one = arith.constant 1 : i32
            ",
        );
    }
}
