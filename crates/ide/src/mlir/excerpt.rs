//! The syntax tree of one statement. That of a large section would take a second to build.

use std::ops::Range;

use mlir_semantic::Op;
use tree_sitter::{Node, Parser, Point, Tree};

use super::sections::Section;
use crate::text::line_at;
use crate::tree::path_to;

/// The statement at some place, without the operations in its regions. Its nodes have their offsets in
/// the section.
pub struct Excerpt(Tree);

impl Excerpt {
    pub fn at(section: Section<'_>, inner: usize) -> Option<Self> {
        let (model, source) = (section.model(), section.source());
        let aliases = &model.document().ir().aliases;
        let started = aliases.partition_point(|it| it.name.range().start <= inner);
        let alias = aliases[..started].last();
        let alias = alias.map(|it| it.name.range().start..it.value.range().end);
        let stretches = if let Some(op) = model.operation_at(inner) {
            outside_regions(op, source, inner)
        } else {
            let alias = alias.filter(|it| it.contains(&inner));
            vec![alias.unwrap_or_else(|| line_at(source, inner))]
        };
        // Nothing asks for a node's line or column.
        let included = stretches.into_iter().map(|stretch| tree_sitter::Range {
            start_byte: stretch.start,
            end_byte: stretch.end,
            start_point: Point::new(0, stretch.start),
            end_point: Point::new(0, stretch.end),
        });
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_mlir::language()).ok()?;
        parser.set_included_ranges(&Vec::from_iter(included)).ok()?;
        parser.parse(source, None).map(Self)
    }

    /// The nodes around the character at `inner`, from the statement down.
    pub fn path_to(&self, inner: usize) -> Vec<Node<'_>> {
        path_to(self.0.root_node(), inner).split_off(1)
    }
}

/// The text of `op` with only the braces of each region, and the label of the block at `inner`.
fn outside_regions(op: Op<'_>, source: &[u8], inner: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut start = op.range().start;
    for region in op.regions() {
        let braces = region.range();
        stretches.push(start..braces.start + 1);
        if let Some(block) = region.blocks().find(|it| it.range().contains(&inner)) {
            let first = block.operations().next();
            let end = first.map_or(block.range().end, |it| it.range().start);
            stretches.push(block.range().start..end);
        }
        start = braces.end - usize::from(source[..braces.end].ends_with(b"}"));
    }
    stretches.push(start..op.range().end);
    stretches
}
