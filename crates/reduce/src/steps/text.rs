//! The steps that see only text, and the last touch on names.

use std::ops::Range;

use mlir_semantic::Op;
use tree_sitter_mlir::lexer::{self, TokenKind};

use super::Targets;
use crate::module::{Module, is_symbol_table};
use crate::surgery::Surgery;

pub fn without(module: &Module<'_>, ranges: &[Range<usize>]) -> Vec<u8> {
    let mut surgery = Surgery::new(module);
    for range in ranges {
        surgery.remove(range.clone());
    }
    surgery.finish()
}

fn of_ranges<'a>(module: &'a Module<'a>, ranges: Vec<Range<usize>>) -> Targets<'a> {
    Targets::together(ranges, 1, |ranges, _| {
        let mut surgery = Surgery::new(module);
        for range in ranges {
            surgery.replace(range.clone(), "");
        }
        Some(surgery.finish())
    })
}

/// The comments that say how to run the file.
fn is_run_line(comment: &[u8]) -> bool {
    comment[2..].trim_ascii_start().starts_with(b"RUN:")
}

fn comment_ranges(source: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let comments = lexer::tokens(source, 0).filter(|it| it.kind == TokenKind::Comment);
    comments.map(|it| it.range.start..it.range.start + source[it.range].trim_ascii_end().len())
}

pub fn sections<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let source = module.source;
    let mut ranges = Vec::from_iter(
        mlir_project::sections(source)
            .into_iter()
            .map(|it| it.range),
    );
    if ranges.len() < 2 {
        ranges.clear();
    }
    // The RUN lines at the top hold for every section.
    if let Some(first) = ranges.first_mut() {
        let runs =
            comment_ranges(&source[..first.end]).filter(|it| is_run_line(&source[it.clone()]));
        let code = module.ops.first().map_or(first.end, |op| op.range().start);
        let after = runs
            .take_while(|it| it.end < code)
            .last()
            .map_or(0, |it| it.end);
        let line_end = memchr::memchr(b'\n', &source[after..first.end]).filter(|_| after > 0);
        first.start = first.start.max(line_end.map_or(0, |at| after + at + 1));
    }
    of_ranges(module, ranges)
}

pub fn comments<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let ranges =
        comment_ranges(module.source).filter(|it| !is_run_line(&module.source[it.clone()]));
    Targets::together(ranges.collect(), 1, |ranges, _| {
        Some(without(module, ranges))
    })
}

/// The lines of a text whose structure a syntax error hides.
pub fn lines<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    if module.model.document().has_syntax_error() {
        for line in module.source.split_inclusive(|&byte| byte == b'\n') {
            if !line.trim_ascii_start().starts_with(b"//") {
                ranges.push(start..start + line.len());
            }
            start += line.len();
        }
    }
    of_ranges(module, ranges)
}

/// The text with the names that are only numbers, such as `%17` and `%arg9`, counted from 0 again.
pub fn with_tidy_names(module: &Module<'_>) -> Vec<u8> {
    let mut surgery = Surgery::new(module);
    let is_top = |op: &&Op<'_>| !is_symbol_table(**op) && op.parent().is_none_or(is_symbol_table);
    let tops = Vec::from_iter(module.ops.iter().filter(is_top));
    // A value beside the functions may be in reach in all of them.
    let counts_on = tops.iter().any(|op| op.results().len() > 0);
    let mut counts = [0, 0];
    for op in tops {
        if !counts_on {
            counts = [0, 0];
        }
        for range in module.definitions_in(op.range()) {
            let name = &module.source[range.start + 1..range.end];
            let digits = name
                .strip_prefix(b"arg")
                .or(name.strip_prefix(b"v"))
                .unwrap_or(name);
            let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
            if let Some(value) = module.model.value_at(range.start).filter(|_| is_number) {
                let (stem, count) = match value.result_of() {
                    Some(_) => ("", &mut counts[0]),
                    None => ("arg", &mut counts[1]),
                };
                surgery.rename(value, &format!("%{stem}{count}"));
                *count += 1;
            }
        }
    }
    surgery.finish()
}
