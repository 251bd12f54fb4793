//! Which faults a test's `expected-error` lines account for.
//!
//! Our wording differs from MLIR's, so only places count. MLIR stops at the first error in its parser,
//! and at the first in each function in its verifier, so a passing test may have faults behind an
//! announced one.

use std::ops::Range;

use tree_sitter_mlir::ir::{Ids, Ir, OpSyntax};
use tree_sitter_mlir::{Code, Diagnostic};

use crate::lines::contains;

struct Extent {
    range: Range<usize>,
    parent: Option<usize>,
    is_module: bool,
    /// Its dialect's C++ parses it.
    is_custom: bool,
}

/// The operations of a section, in source order.
struct Extents(Vec<Extent>);

impl Extents {
    fn of(text: &[u8]) -> Self {
        let ir = Ir::read(text);
        let extent = |id| {
            let op: &tree_sitter_mlir::ir::Op = &ir.ops[id];
            Extent {
                range: op.span.range(),
                parent: ir.parent(id).map(|parent| parent.index()),
                is_module: op.syntax == OpSyntax::Module,
                is_custom: op.syntax == OpSyntax::Custom,
            }
        };
        Self(Ids::all_of(&ir.ops).iter().map(extent).collect())
    }

    /// The operations that hold `offset`, from the inside out.
    fn around(&self, offset: usize) -> impl Iterator<Item = usize> {
        let last = self
            .0
            .partition_point(|extent| extent.range.start <= offset)
            .checked_sub(1);
        let enclosing = std::iter::successors(last, |&at| self.0[at].parent);
        enclosing.skip_while(move |&at| self.0[at].range.end <= offset)
    }

    /// The outermost operation around `offset` that is no module.
    fn function(&self, offset: usize) -> Option<usize> {
        self.around(offset)
            .filter(|&at| !self.0[at].is_module)
            .last()
    }
}

/// For each of `faults`, whether the lines that are `announced` account for it.
pub fn accounted_for(text: &[u8], announced: &[Range<usize>], faults: &[Diagnostic]) -> Vec<bool> {
    if announced.is_empty() || faults.is_empty() {
        return vec![false; faults.len()];
    }
    let extents = Extents::of(text);
    let first_token = |line: &Range<usize>| line.end - text[line.clone()].trim_ascii_start().len();
    let line_at = |offset: usize| {
        let at = announced.partition_point(|line| line.end < offset);
        announced
            .get(at)
            .filter(|line| line.start <= offset)
            .map(|_| at)
    };
    let operations: Vec<_> = announced
        .iter()
        .map(|line| extents.around(first_token(line)).next())
        .collect();
    let announcer = |fault: &Diagnostic| {
        let operation = extents.around(fault.range.start).next();
        // What is missing at a line's end is found at the next token.
        let token_before =
            (fault.code == Code::Syntax).then(|| end_of_code_before(text, fault.range.start));
        let related = fault.related.iter().map(|related| related.range.start);
        let related = related.filter(|_| fault.code != Code::DuplicateName);
        let places = [fault.range.start]
            .into_iter()
            .chain(token_before)
            .chain(related);
        (places
            .chain(operation.map(|at| extents.0[at].range.start))
            .find_map(line_at))
        .or_else(|| {
            operations
                .iter()
                .position(|other| other.is_some() && *other == operation)
        })
    };
    let announcers: Vec<_> = faults.iter().map(announcer).collect();

    let is_of_parser = |code| {
        matches!(
            code,
            Code::Syntax | Code::Literal | Code::UndefinedName | Code::DuplicateName
        )
    };
    let (mut stops_parser_at, mut stopped) = (usize::MAX, Vec::new());
    for (at, line) in announced.iter().enumerate() {
        let found = faults
            .iter()
            .zip(&announcers)
            .find(|(_, announcer)| **announcer == Some(at));
        let code = found.map(|(fault, _)| fault.code);
        if line.is_empty() && line.start == text.len() {
            // An error with no place may be any of them.
            return vec![true; faults.len()];
        }
        if code.is_some_and(|code| is_of_parser(code) && code != Code::UndefinedName) {
            stops_parser_at = stops_parser_at.min(line.start);
        }
        let has_dialect_syntax = operations[at].is_some_and(|at| extents.0[at].is_custom)
            || contains(&text[line.clone()], "#")
            || contains(&text[line.clone()], "!");
        let may_stop_parser = code.map_or(has_dialect_syntax, |code| code != Code::UndefinedName);
        stopped.push((
            extents.function(first_token(line)),
            line.start,
            may_stop_parser,
        ));
    }
    let is_unreached = |fault: &Diagnostic| {
        let (start, function) = (fault.range.start, extents.function(fault.range.start));
        // Only a syntax error is sure to be seen as soon as it is read.
        let comes_after = |line: usize| line <= start || fault.code != Code::Syntax;
        (stops_parser_at != usize::MAX && comes_after(stops_parser_at))
            || stopped.iter().any(|&(other, line, may_stop_parser)| {
                match is_of_parser(fault.code) {
                    true => {
                        may_stop_parser
                            && comes_after(line)
                            && (other == function || other.is_none() || function.is_none())
                    }
                    false => may_stop_parser || other == function || other.is_none(),
                }
            })
    };
    faults
        .iter()
        .zip(announcers)
        .map(|(fault, announcer)| announcer.is_some() || is_unreached(fault))
        .collect()
}

/// The end of the last line of code before `offset`, or `offset` if code precedes it on its line.
fn end_of_code_before(text: &[u8], offset: usize) -> usize {
    let mut end = offset.min(text.len());
    for line in text[..end].rsplit(|&byte| byte == b'\n') {
        let code = line.trim_ascii();
        if !code.is_empty() && !code.starts_with(b"//") {
            return end;
        }
        end = end.saturating_sub(line.len() + 1);
    }
    offset
}
