//! An operation's regions. The grammar has guessed which braces those are, and a format knows better.

use mlir_dialects::{Definition, Form, Slot};
use smallvec::SmallVec;
use tree_sitter_mlir::ir::{self, Id, Ids, Ir, Span};

use crate::data::{BlockData, BlockId, Data, OpId, RegionData, RegionId};
use crate::readings::OpReading;

struct Braces {
    span: Span,
    part: Option<Slot>,
    /// The region that the grammar makes of them, if it does.
    syntax: Option<Id<ir::Region>>,
}

/// Also notes in `blocks` which of ours each block of the IR in them becomes.
#[inline]
pub fn add_regions(
    data: &mut Data,
    blocks: &mut [Option<BlockId>],
    ir: &Ir,
    op: OpId,
    read: OpReading<'_, '_>,
    definition: Option<&Definition>,
) -> Ids<RegionData> {
    if read.reading.regions.is_empty() && ir.regions_of(read.syntax).next().is_none() {
        return Ids::default();
    }
    let first = data.regions.len();
    for Braces { span, part, syntax } in braces(ir, read, definition) {
        let (region, first_block) = (Id::next_in(&data.regions), data.blocks.len());
        for block in syntax.into_iter().flat_map(|it| ir.blocks_of(it)) {
            blocks[block.index()] = Some(add_block(data, &ir.blocks[block], region));
        }
        data.regions.push(RegionData {
            op,
            span,
            part,
            blocks: (first_block..data.blocks.len()).into(),
        });
    }
    (first..data.regions.len()).into()
}

fn braces(
    ir: &Ir,
    read: OpReading<'_, '_>,
    definition: Option<&Definition>,
) -> SmallVec<[Braces; 2]> {
    let reading = read.reading;
    let mut all = SmallVec::<[Braces; 2]>::new();
    for placed in &reading.regions {
        all.push(Braces {
            span: read.span(&placed.range),
            part: if reading.fits() { placed.part } else { None },
            syntax: None,
        });
    }
    let placed = all.len();
    for id in ir.regions_of(read.syntax) {
        let span = ir.regions[id].span;
        if let Ok(index) = all[..placed].binary_search_by_key(&span.start, |it| it.span.start) {
            all[index].syntax = Some(id);
            continue;
        }
        let spelled = reading.attributes.iter().map(|it| &it.range);
        let mut attributes = spelled.chain(&reading.dictionaries).map(|it| read.span(it));
        let is_something_else = definition.is_some_and(|it| it.regions().is_empty())
            || attributes.any(|it| it.start < span.end && span.start < it.end);
        if reading.form != Form::Format || !is_something_else {
            all.push(Braces {
                span,
                part: None,
                syntax: Some(id),
            });
        }
    }
    all.sort_by_key(|it| it.span.start);
    all
}

fn add_block(data: &mut Data, block: &ir::Block, region: RegionId) -> BlockId {
    let id = Id::next_in(&data.blocks);
    data.blocks.push(BlockData {
        region,
        span: block.span,
        label: block.label,
        arguments: Ids::default(),
        ops: Vec::new(),
    });
    id
}
