//! The tables of values and of uses. They are the largest, and need no resolved names, so they are
//! filled while those are resolved.

use std::mem::MaybeUninit;

use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::{Id, Ids, Ir, NameId, Role};

use crate::data::{BlockId, Data, OpId, Owner, UseData, ValueData};
use crate::readings::{OpReading, Readings};

/// Empty tables of about the size that are needed.
pub fn room_for_values(document: &Document) -> (Vec<ValueData>, Vec<UseData>) {
    let (mut values, mut uses) = (0, 0);
    for mention in &document.ir().mentions {
        match mention.role {
            Role::Result | Role::BlockArgument => values += 1,
            _ if document.source()[mention.span.start as usize] == b'%' => uses += 1,
            _ => {}
        }
    }
    (with_pages(values), with_pages(uses))
}

/// The system supplies each page at its first write, which takes longer than filling it. This has that
/// done early, on a core that would be idle.
fn with_pages<Row>(rows: usize) -> Vec<Row> {
    const PAGE_BYTES: usize = 4096;
    let mut table = Vec::with_capacity(rows);
    let spare = table.spare_capacity_mut().iter_mut();
    for row in spare.step_by(PAGE_BYTES / size_of::<Row>()) {
        *row = MaybeUninit::zeroed();
    }
    table
}

/// `blocks` has ours for each block of the IR. Afterwards `data.uses` also holds the values that headers
/// define, since only the names tell those apart.
pub fn add_values(
    data: &mut Data,
    document: &Document,
    readings: &Readings<'_>,
    blocks: &[Option<BlockId>],
) {
    let (ir, source) = (document.ir(), document.source());
    data.defined = vec![None; ir.mentions.len()];
    for (row, block) in ir.blocks.iter().zip(blocks) {
        let Some(block) = *block else { continue };
        let (first, mut near) = (data.values.len(), Id::new(0));
        for argument in &ir.arguments[row.arguments.range()] {
            if let Some(name) = ir.mention_starting_at(argument.name.start, near) {
                near = name;
                add_group(data, Owner::Argument(block), name, 1);
            }
        }
        data.blocks[block].arguments = (first..data.values.len()).into();
    }

    // A group such as `%r:9999999` must not take more memory than the text could.
    let mut spare_values = source.len() + 1024;
    for op in data.op_ids() {
        let (read, first) = (readings.of(op), data.values.len());
        for name in ir.results_of(read.syntax).iter() {
            let count = group_size(document, name).min(spare_values.max(1));
            spare_values = spare_values.saturating_sub(count - 1);
            add_group(data, Owner::Result(op), name, count as u32);
        }
        data.ops[op].results = (first..data.values.len()).into();
        data.ops[op].uses = add_uses(data, ir, op, read);
    }
}

/// How many results a name before an `=` stands for.
#[inline]
pub fn group_size(document: &Document, name: NameId) -> usize {
    let stated = document.ir().mentions[name].number(document.source());
    stated.unwrap_or(1).max(1)
}

fn add_group(data: &mut Data, owner: Owner, name: NameId, count: u32) {
    data.defined[name] = Some(Id::next_in(&data.values));
    data.values.extend((0..count).map(|index| ValueData {
        owner,
        name,
        index,
        count,
        typed: None,
    }));
}

fn add_uses(data: &mut Data, ir: &Ir, op: OpId, read: OpReading<'_, '_>) -> Ids<UseData> {
    let first = data.uses.len();
    for (placed, span, name) in read.values(ir) {
        data.uses.push(UseData {
            op,
            span,
            name,
            part: placed.part,
            role: placed.role,
            value: None,
            typed: None,
        });
    }
    (first..data.uses.len()).into()
}
