//! How far the effects of syntax errors reach.

use std::ops::Range;

use crate::ir::{Id, Ids, Ir, Op, OpSyntax};

/// Where a document with syntax errors can still be trusted.
#[derive(Debug, Default)]
pub struct Damage {
    /// Each error with the lines next to it, in order and apart.
    near_errors: Vec<Range<usize>>,
    /// The functions that no error touches, in order and apart.
    sound: Vec<Range<usize>>,
}

fn line_start(source: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &source[..at]).map_or(0, |end| end + 1)
}

fn line_end(source: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &source[at..]).map_or(source.len(), |end| at + end)
}

/// A lost `{` lets an inner `}` close a function early, and only the layout shows that.
fn closes_in_line(source: &[u8], range: Range<usize>) -> bool {
    let Some(last_break) = memchr::memrchr(b'\n', &source[range.clone()]) else {
        return true;
    };
    let last_line = &source[range.start + last_break + 1..range.end];
    last_line.len() - last_line.trim_ascii_start().len()
        <= range.start - line_start(source, range.start)
}

impl Damage {
    /// `is_isolated` says whether a custom operation is known to stand alone.
    pub fn of(ir: &Ir, source: &[u8], is_isolated: impl Fn(Id<Op>) -> bool) -> Self {
        let mut damage = Self::default();
        for error in &ir.errors {
            damage.add_error(source, error.range());
        }
        if damage.is_none() {
            return damage;
        }
        // What lies in an operation without an error is sound or not with it.
        let mut judged_until = 0;
        for id in Ids::all_of(&ir.ops).iter() {
            let op = &ir.ops[id];
            if op.span.start < judged_until || ir.has_error_in(op.span) {
                continue;
            }
            judged_until = op.span.end;
            let stands_alone =
                matches!(op.syntax, OpSyntax::Function | OpSyntax::Module) || is_isolated(id);
            if stands_alone
                && ir.regions_of(id).next().is_some()
                && closes_in_line(source, op.span.range())
            {
                damage.sound.push(op.span.range());
            }
        }
        damage
    }

    fn add_error(&mut self, source: &[u8], range: Range<usize>) {
        let reached = self.near_errors.last().map_or(0, |last| last.end);
        if !self.near_errors.is_empty() && range.end <= reached {
            return;
        }
        let before = source[..line_start(source, range.start)]
            .trim_ascii_end()
            .len();
        let end = line_end(source, range.end);
        let end = line_end(
            source,
            source.len() - source[end..].trim_ascii_start().len(),
        );
        match self.near_errors.last_mut() {
            Some(last) if before <= last.end => last.end = end,
            _ => self.near_errors.push(line_start(source, before)..end),
        }
    }

    /// Whether there is no syntax error at all.
    pub fn is_none(&self) -> bool {
        self.near_errors.is_empty()
    }

    /// Whether the scopes and blocks around this byte are certainly as their author meant.
    pub fn is_sound(&self, at: usize) -> bool {
        self.is_none() || holds(&self.sound, at)
    }

    /// Whether the operation at this byte has certainly lost no part, and gained none.
    pub fn is_intact(&self, at: usize) -> bool {
        self.is_sound(at) || !holds(&self.near_errors, at)
    }
}

fn holds(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end < at));
    next.is_some_and(|range| range.start <= at)
}
