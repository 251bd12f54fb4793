//! Works out from their spans what holds what.

use super::draft::{Draft, Label};
use super::{Block, Id, Ir, Op, Region, Span};

/// An operation or a region that the next row may lie in.
struct Open {
    end: u32,
    holder: Holder,
}

#[derive(Clone, Copy)]
enum Holder {
    /// With its last region so far.
    Op(Id<Op>, Option<Id<Region>>),
    /// With its last block so far.
    Region(Id<Region>, Option<Id<Block>>),
    /// In broken text, a region of no operation. What it holds goes to the block around it.
    Stray(Option<Id<Block>>),
}

struct Nester {
    ir: Ir,
    open: Vec<Open>,
    next_argument: usize,
    next_mention: usize,
}

impl Draft {
    pub fn nested(self) -> Ir {
        let mut nester = Nester {
            ir: Ir {
                ops: self.ops,
                regions: Vec::with_capacity(self.regions.len()),
                arguments: self.arguments,
                mentions: self.mentions,
                aliases: self.aliases,
                literals: self.literals,
                errors: self.errors,
                broken: self.broken,
                faults: self.faults,
                ..Ir::default()
            },
            open: Vec::new(),
            next_argument: 0,
            next_mention: 0,
        };
        let (mut regions, mut labels) = (&self.regions[..], &self.labels[..]);
        for index in 0..=nester.ir.ops.len() {
            let next_op = (nester.ir.ops.get(index)).map_or(u32::MAX, |op| op.span.start);
            loop {
                let next_label = labels.first().map_or(u32::MAX, |label| label.span.start);
                if let Some(region) = regions.first()
                    && region.start < next_op.min(next_label)
                {
                    nester.add_region(*region);
                    regions = &regions[1..];
                } else if next_label < next_op {
                    nester.add_label(labels[0]);
                    labels = &labels[1..];
                } else {
                    break;
                }
            }
            if index < nester.ir.ops.len() {
                nester.add_op(Id::new(index));
            }
        }
        nester.ir
    }
}

impl Nester {
    fn holder_at(&mut self, offset: u32) -> Option<Holder> {
        while self.open.pop_if(|open| open.end <= offset).is_some() {}
        self.open.last().map(|open| open.holder)
    }

    fn set_holder(&mut self, holder: Holder) {
        if let Some(open) = self.open.last_mut() {
            open.holder = holder;
        }
    }

    /// The block that takes an operation with this span.
    fn block_for(&mut self, span: Span) -> Option<Id<Block>> {
        match self.holder_at(span.start)? {
            Holder::Op(op, _) => self.ir.ops[op].block,
            Holder::Stray(block) => block,
            Holder::Region(region, None) => Some(self.add_block(region, None, span)),
            Holder::Region(_, Some(block)) => {
                self.ir.blocks[block].span.end = span.end;
                Some(block)
            }
        }
    }

    fn add_op(&mut self, id: Id<Op>) {
        let span = self.ir.ops[id].span;
        let mentions = self.ir.mentions[self.next_mention..].iter();
        self.next_mention += mentions.take_while(|it| it.span.start < span.start).count();
        self.ir.ops[id].first_mention = Id::new(self.next_mention);
        self.ir.ops[id].block = self.block_for(span);
        self.open.push(Open {
            end: span.end,
            holder: Holder::Op(id, None),
        });
    }

    fn add_region(&mut self, span: Span) {
        let id = Id::next_in(&self.ir.regions);
        let (owner, holder) = match self.holder_at(span.start) {
            Some(Holder::Op(op, previous)) => {
                match previous {
                    Some(previous) => self.ir.regions[previous].next = Some(id),
                    None => self.ir.ops[op].first_region = Some(id),
                }
                self.set_holder(Holder::Op(op, Some(id)));
                (Some(op), Holder::Region(id, None))
            }
            _ => (None, Holder::Stray(self.block_for(span))),
        };
        self.ir.regions.push(Region {
            span,
            owner,
            first_block: None,
            next: None,
        });
        self.open.push(Open {
            end: span.end,
            holder,
        });
    }

    fn add_label(&mut self, label: Label) {
        let before = |end: u32| {
            let arguments = self.ir.arguments[self.next_argument..].iter();
            self.next_argument + arguments.take_while(|it| it.name.start < end).count()
        };
        let arguments = before(label.span.start)..before(label.span.end);
        self.next_argument = arguments.end;
        if let Some(Holder::Region(region, previous)) = self.holder_at(label.span.start) {
            let block = self.add_block(region, previous, label.span);
            self.ir.blocks[block].label = Some(label.name);
            self.ir.blocks[block].arguments = arguments.into();
        }
    }

    fn add_block(
        &mut self,
        region: Id<Region>,
        previous: Option<Id<Block>>,
        span: Span,
    ) -> Id<Block> {
        let id = Id::next_in(&self.ir.blocks);
        match previous {
            Some(previous) => self.ir.blocks[previous].next = Some(id),
            None => self.ir.regions[region].first_block = Some(id),
        }
        self.ir.blocks.push(Block {
            span,
            label: None,
            region,
            arguments: Default::default(),
            next: None,
        });
        self.set_holder(Holder::Region(region, Some(id)));
        id
    }
}
