//! How far the effects of syntax errors reach.

use std::ops::Range;

use crate::Document;
use crate::nodes::{Operation, Syntax};

/// Where a document with syntax errors can still be trusted. It is no part of the stable API.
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
fn closes_in_line(node: Syntax<'_>) -> bool {
    let (source, start) = (node.document.source(), node.node.start_position());
    let end = node.node.end_position();
    start.row == end.row || {
        let last = &source[node.node.end_byte() - end.column..node.node.end_byte()];
        last.len() - last.trim_ascii_start().len() <= start.column
    }
}

impl Damage {
    /// `is_isolated` says whether the custom operation at an offset is known to stand alone.
    pub fn of(document: &Document, is_isolated: impl Fn(usize) -> bool) -> Self {
        let (mut damage, source) = (Self::default(), document.source());
        if !document.tree().root_node().has_error() {
            return damage;
        }
        for node in document.root().0.walk(|node| node.node.has_error()) {
            let range = node.node.byte_range();
            let is_innermost = || !node.children().any(|(child, _)| child.node.has_error());
            if node.node.is_error() || (node.node.has_error() && is_innermost()) {
                damage.add_error(source, range);
            } else if let Some(operation) = node.present::<Operation>()
                && !node.node.has_error()
                && operation.regions().next().is_some()
                && (matches!(
                    operation,
                    Operation::FuncOperation(_) | Operation::ModuleOperation(_)
                ) || is_isolated(range.start))
                && closes_in_line(node)
            {
                damage.sound.push(range);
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
