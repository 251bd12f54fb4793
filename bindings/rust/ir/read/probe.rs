//! Asks the grammar about one statement, with a stand-in for each of its bodies.

use std::iter;
use std::ops::Range;

use super::lines::Line;
use super::statement::Statement;
use crate::Document;
use crate::ir::draft::Draft;
use crate::ir::{Span, lower};
use crate::lexer::{self, TokenKind};

const STAND_IN: &[u8] = b"%v = a.b";

/// All that the grammar's answer depends on, besides the statement's own text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surroundings {
    /// Not even a line break comes before it.
    FileStart,
    TopLevel,
    Region,
    /// A region at any depth in a `func.func`.
    Function,
}

impl Surroundings {
    /// The text to put before a statement, and after it.
    fn wrapping(self) -> [&'static [u8]; 2] {
        match self {
            Self::FileStart => [b"", b"\n"],
            Self::TopLevel => [b"\n", b"\n"],
            Self::Region => [b"module {\n", b"\n}"],
            Self::Function => [b"func.func @f() {\n", b"\n}"],
        }
    }

    pub fn is_top_level(self) -> bool {
        matches!(self, Self::FileStart | Self::TopLevel)
    }
}

/// A stretch of the probe that is copied from the source.
struct Copied {
    in_probe: Range<usize>,
    in_source: usize,
}

/// The rows of `statement` outside its bodies, at their offsets in `source`. `None` if the lines are
/// not what their layout suggests.
pub fn ask_grammar(
    source: &[u8],
    lines: &[Line],
    statement: &Statement,
    surroundings: Surroundings,
) -> Option<Draft> {
    let [opening, closing] = surroundings.wrapping();
    let (mut text, mut copies) = (opening.to_vec(), Vec::new());
    let first_lines =
        iter::once(statement.lines.start).chain(statement.bodies.iter().map(|it| it.end));
    for (stretch, first_line) in statement.stretches(lines).zip(first_lines) {
        let indent = || iter::repeat_n(b' ', lines[first_line].indent.into());
        if !copies.is_empty() {
            text.extend(iter::once(b'\n').chain(indent()).chain([b' ']));
            text.extend(STAND_IN.iter().chain(b"\n"));
        }
        text.extend(indent());
        copies.push(Copied {
            in_probe: text.len()..text.len() + stretch.len(),
            in_source: stretch.start,
        });
        text.extend_from_slice(&source[stretch]);
    }
    text.extend_from_slice(closing);

    let probe = Document::parse(text).ok()?;
    let mut draft = lower::lower(&probe);
    // With an odd brace, the error may only be that the statement reaches further than it seemed to.
    if !draft.errors.is_empty() && !is_self_contained(probe.source()) {
        return None;
    }
    if !surroundings.is_top_level() {
        remove_wrapping(&mut draft, opening.len(), probe.source().len())?;
    }
    remove_stand_ins(&mut draft, &copies)?;
    Some(draft.moved(|offset| in_source(&copies, offset as usize) as u32))
}

/// An offset that is in no copy, as that of a missing token may be, goes to the nearest one before it.
fn in_source(copies: &[Copied], offset: usize) -> usize {
    let started = copies.partition_point(|copy| copy.in_probe.start <= offset);
    let Copied {
        in_probe,
        in_source,
    } = &copies[started.saturating_sub(1)];
    in_source + offset.clamp(in_probe.start, in_probe.end) - in_probe.start
}

/// Whether the braces pair up, so that nothing reaches past the text's end.
fn is_self_contained(text: &[u8]) -> bool {
    let mut depth = 0_usize;
    for token in lexer::tokens(text, 0) {
        match &text[token.range] {
            b"{" => depth += 1,
            b"}" if depth == 0 => return false,
            b"}" => depth -= 1,
            // The scanner looks past such slashes in a dialect's body as it would past a comment.
            b"//" if token.kind != TokenKind::Comment => return false,
            _ => {}
        }
    }
    depth == 0
}

fn remove_wrapping(draft: &mut Draft, opening: usize, end: usize) -> Option<()> {
    let (wrapper, region) = (draft.ops.first()?, draft.regions.first()?);
    let is_whole = wrapper.span.range() == (0..end) && region.range() == (opening - 2..end);
    if !is_whole || wrapper.is_broken {
        return None;
    }
    let is_own = |start: usize| start >= opening;
    draft.ops.remove(0);
    draft.regions.remove(0);
    draft.mentions.retain(|it| is_own(it.span.start as usize));
    draft.faults.retain(|it| is_own(it.range.start));
    Some(())
}

fn remove_stand_ins(draft: &mut Draft, copies: &[Copied]) -> Option<()> {
    for pair in copies.windows(2) {
        let braces = Span::from(pair[0].in_probe.end - 1..pair[1].in_probe.start + 1);
        draft.regions.binary_search(&braces).ok()?;
    }
    let is_copied = |span: Span| {
        let started = copies.partition_point(|copy| copy.in_probe.start <= span.start as usize);
        started > 0
            && copies[started - 1]
                .in_probe
                .contains(&(span.start as usize))
    };
    let operations = draft.ops.len();
    draft.ops.retain(|op| is_copied(op.span));
    draft.mentions.retain(|mention| is_copied(mention.span));
    (operations - draft.ops.len() == copies.len() - 1).then_some(())
}
