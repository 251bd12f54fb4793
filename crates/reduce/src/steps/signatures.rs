//! Removing parameters, operands and results.

use std::ops::Range;

use mlir_dialects::Arity;
use mlir_rewrite::tokens::{Token, cuts_in_list, extent, split};
use mlir_semantic::{Op, Value};
use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::lexer::TokenKind;

use super::Targets;
use super::operations::is_private;
use crate::function::Function;
use crate::lists::{Results, Signature, arrow_to, items_in, outermost};
use crate::module::{Module, blocks_of, is_terminator};
use crate::surgery::{Surgery, remove_places};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Input,
    Output,
}

fn cut_from_list(surgery: &mut Surgery<'_, '_>, items: &[Range<usize>], places: &[usize]) {
    for range in cuts_in_list(items, |it| places.binary_search(&it).is_ok()) {
        surgery.replace(range, "");
    }
}

/// The places of an operation's operands, if only commas stand between them.
fn operand_list(module: &Module<'_>, op: Op<'_>) -> Option<Vec<Range<usize>>> {
    let ranges = Vec::from_iter(op.operands().map(|it| it.range()));
    let is_comma =
        |pair: &[Range<usize>]| module.source[pair[0].end..pair[1].start].trim_ascii() == b",";
    ranges.windows(2).all(is_comma).then_some(ranges)
}

/// Removes the names of the results at these places, which nothing uses.
fn drop_result_names<'m>(surgery: &mut Surgery<'_, 'm>, op: Op<'m>, places: &[usize]) {
    let (mut kept, mut names) = (Vec::from_iter(op.results()), Vec::new());
    remove_places(&mut kept, places);
    for value in kept {
        if value.group().len() > 1 {
            let name = surgery.fresh_name("v");
            surgery.redirect(value, name);
        }
        names.push(surgery.spelling(value));
    }
    let text = if names.is_empty() {
        String::new()
    } else {
        names.join(", ") + " = "
    };
    surgery.replace(op.range().start..op.name_range().start, text);
}

/// Removes operands and results from an operation that ends in a function type, as a call does.
fn narrow_call<'m>(
    surgery: &mut Surgery<'_, 'm>,
    op: Op<'m>,
    inputs: &[usize],
    outputs: &[usize],
) -> Option<()> {
    let module = surgery.module;
    let signature = Signature::trailing(&module.header(op))?;
    if signature.inputs.len() != op.operands().len()
        || signature.results.items.len() != op.results().len()
    {
        return None;
    }
    if !inputs.is_empty() {
        cut_from_list(surgery, &operand_list(module, op)?, inputs);
        cut_from_list(surgery, &signature.inputs, inputs);
    }
    if !outputs.is_empty() {
        drop_result_names(surgery, op, outputs);
        surgery.replace(
            signature.results.range.clone(),
            arrow_to(&types_without(module, &signature.results, outputs)),
        );
    }
    Some(())
}

fn types_without(module: &Module<'_>, results: &Results, places: &[usize]) -> Vec<String> {
    let mut types = Vec::from_iter(results.items.iter().map(|it| module.text(it.clone())));
    remove_places(&mut types, places);
    types
}

/// The parameters that a function does not use, and the results that no caller does.
pub fn of_functions<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let mut ports = Vec::new();
    for function in module.ops.iter().filter_map(|&op| Function::of(module, op)) {
        let (op, callers) = (function.op, function.callers(module));
        let has_body = blocks_of(op).next().is_some();
        for (place, port) in function.parameters.iter().enumerate() {
            if port.value.map_or(!has_body, |it| !module.is_used(it)) {
                ports.push((op, Side::Input, place));
            }
        }
        for place in (0..function.results.len()).filter(|_| function.returns.is_some()) {
            if !callers
                .iter()
                .filter_map(|it| it.results().nth(place))
                .any(|it| module.is_used(it))
            {
                ports.push((op, Side::Output, place));
            }
        }
    }
    Targets::together(ports, 1, |ports, _| {
        let mut surgery = Surgery::new(module);
        for of_one in ports.chunk_by(|a, b| a.0 == b.0) {
            let places =
                |side| Vec::from_iter(of_one.iter().filter(|it| it.1 == side).map(|it| it.2));
            let (function, inputs, outputs) =
                (of_one[0].0, places(Side::Input), places(Side::Output));
            surgery.narrow(function, &inputs, &outputs);
            // What names the function in another way than a call may not depend on its type.
            for caller in module.referrers(function) {
                narrow_call(&mut surgery, caller, &inputs, &outputs);
            }
        }
        Some(surgery.finish())
    })
}

/// Removes an operand from a terminator such as `yield %a, %b : T, U`.
fn narrow_terminator<'m>(surgery: &mut Surgery<'_, 'm>, op: Op<'m>, place: usize) -> Option<()> {
    if op.is_generic() {
        return narrow_call(surgery, op, &[place], &[]);
    }
    let (module, operands) = (surgery.module, operand_list(surgery.module, op)?);
    let header = module.header(op);
    let colon = outermost(&header)
        .into_iter()
        .rfind(|&at| header[at].is(":"))?;
    let end = header
        .iter()
        .position(|it| it.is("loc"))
        .unwrap_or(header.len());
    let types = Vec::from_iter(
        split(header.get(colon + 1..end)?, ",")
            .into_iter()
            .map(extent),
    );
    if let ([operand], [ty]) = (&operands[..], &types[..]) {
        surgery.replace(operand.start..ty.end, "");
    } else {
        cut_from_list(surgery, &operands, &[place]);
        cut_from_list(surgery, &types, &[place]);
    }
    Some(())
}

/// Removes one result from a loop or a branch, with what its regions yield and carry for it.
fn narrow_loop<'m>(surgery: &mut Surgery<'_, 'm>, op: Op<'m>, place: usize) -> Option<()> {
    let (module, count) = (surgery.module, op.results().len());
    let header = module.header(op);
    let arrow = outermost(&header)
        .into_iter()
        .find(|&at| at > 0 && header[at].is("->"))?;
    let results = Results::at(&header, arrow).filter(|it| it.items.len() == count)?;
    let types = types_without(module, &results, &[place]);
    let list = if types.is_empty() {
        String::new()
    } else {
        format!(" -> ({})", types.join(", "))
    };
    surgery.replace(results.range, list);
    drop_result_names(surgery, op, &[place]);
    for last in blocks_of(op).filter_map(|it| it.operations().next_back()) {
        if last.operands().len() != count {
            return None;
        }
        narrow_terminator(surgery, last, place)?;
    }
    // As in `iter_args(%sum = %zero)`.
    let is_assignment =
        |it: &[Token<'_>]| it[0].is("(") && it[1].kind == TokenKind::Value && it[2].is("=");
    if let Some(open) = header[..arrow].windows(3).rposition(is_assignment) {
        let (items, end) = items_in(&header, open).filter(|it| it.0.len() == count)?;
        let carried = module.model.value_at(items[place].start)?;
        let start = module.free_uses(items[place].clone()).next()?;
        surgery.redirect(carried, module.spelling(start.value));
        if count == 1 {
            surgery.replace(extent(&header[open.checked_sub(1)?..end]), "");
        } else {
            cut_from_list(surgery, &items, &[place]);
        }
    }
    Some(())
}

/// The operands and the unused results of the operations that may have any number of them.
pub fn of_operations<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let mut parts = Vec::new();
    for &op in &module.ops {
        let is_open =
            |parts: &[mlir_dialects::Part]| parts.iter().any(|it| it.arity() != Arity::Single);
        let has_many = op.operands().len() > 1 || op.is_generic();
        if op
            .definition()
            .map_or(has_many, |it| is_open(it.operands()))
            && is_terminator(op) != Answer::Yes
        {
            parts.extend((0..op.operands().len()).map(|place| (op, Side::Input, place)));
        }
        let has_many = op.results().len() > 1 || op.is_generic() || op.regions().len() > 0;
        if op.definition().map_or(has_many, |it| is_open(it.results())) {
            let unused = op
                .results()
                .enumerate()
                .filter(|it: &(_, Value<'_>)| !module.is_used(it.1));
            parts.extend(unused.map(|(place, _)| (op, Side::Output, place)));
        }
    }
    Targets::singly(parts, 1, |&(op, side, place), _| {
        let mut surgery = Surgery::new(module);
        match side {
            Side::Input => narrow_call(&mut surgery, op, &[place], &[])?,
            Side::Output if op.regions().len() > 0 && !op.is_generic() => {
                narrow_loop(&mut surgery, op, place)?
            }
            Side::Output => narrow_call(&mut surgery, op, &[], &[place])?,
        }
        Some(surgery.finish())
    })
}

/// The `private` of functions with a body. A compiler keeps a public one without its callers.
pub fn privacy<'a>(module: &'a Module<'a>) -> Targets<'a> {
    let is_target = |op: &&Op<'a>| {
        !op.is_generic() && blocks_of(**op).next().is_some() && is_private(module, **op)
    };
    let keyword = |op: &Op<'a>| {
        let word = *module.header(*op).first().filter(|it| it.is("private"))?;
        Some(op.name_range().end..word.end())
    };
    let keywords = Vec::from_iter(module.ops.iter().filter(is_target).filter_map(keyword));
    Targets::together(keywords, 1, |ranges, _| {
        Some(super::text::without(module, ranges))
    })
}
