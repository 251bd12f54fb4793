//! Where an operation may stand, and how a block must end.

use mlir_dialects::Definition;
use mlir_dialects::internal::Traits;
use mlir_source::{Code, Diagnostic};

use crate::data::{BlockData, Data, Id, RegionData};

pub fn check(data: &Data, source: &[u8], faults: &mut Vec<Diagnostic>) {
    for id in data.op_ids() {
        faults.extend(misplaced(data, id).or_else(|| public_declaration(data, id, source)));
    }
    for region in &data.regions {
        faults.extend(empty_body(data, region));
        for block in region.blocks.iter().map(|&id| data.block(id)) {
            faults.extend(
                early_terminator(data, block).or_else(|| no_terminator(data, region, block)),
            );
        }
    }
    for successor in &data.successors {
        let is_entry = |block: Id| data.region(data.block(block).region).blocks[0] == block;
        if successor.part.is_some() && successor.block.is_some_and(is_entry) {
            let message = "the first block of a region cannot be branched to";
            faults.push(Diagnostic::error(
                Code::Placement,
                successor.span.range(),
                message,
            ));
        }
    }
}

/// The definition of an operation, if it lists every trait.
fn exact(data: &Data, op: Id) -> Option<&Definition> {
    data.definition(op)
        .filter(|it| data.op(op).is_trusted && !it.details.is_approximate)
}

fn misplaced(data: &Data, id: Id) -> Option<Diagnostic> {
    let allowed = &data
        .definition(id)
        .filter(|_| data.op(id).is_trusted)?
        .details
        .parents;
    // A project may name a parent by a C++ alias or a base class.
    if allowed.is_empty()
        || !allowed
            .iter()
            .all(|it| it.ends_with("Op") || it.contains('.'))
    {
        return None;
    }
    // What stands at the top level may be a part of a larger module.
    let parent = data.parent(id)?;
    let around = data
        .definition(parent)
        .filter(|_| data.op(parent).is_trusted && data.op(parent).fits())?;
    let is_comparable = |name: &String| name.contains('.') || !around.details.class.is_empty();
    if allowed
        .iter()
        .any(|it| it == around.name() || *it == around.details.class || !is_comparable(it))
    {
        return None;
    }
    let message = format!(
        "`{}` must stand in `{}`, not in `{}`",
        data.name(id),
        allowed.join("` or `"),
        around.name()
    );
    let fault = Diagnostic::error(Code::Placement, data.op(id).name.range(), message);
    Some(fault.with_related(data.op(parent).name.range(), "it stands in this"))
}

fn public_declaration(data: &Data, id: Id, source: &[u8]) -> Option<Diagnostic> {
    let op = data.op(id);
    let has_body = |&region: &Id| !op.is_generic || !data.region(region).blocks.is_empty();
    if data.name(id) != "func.func" || op.regions.iter().any(has_body) || !op.has_all_attributes {
        return None;
    }
    let visibility = exact(data, id)?.signature().named("sym_visibility");
    let mut stated = data
        .attributes_of(id)
        .iter()
        .filter(|it| it.part == visibility);
    stated
        .all(|it| matches!(&source[it.span.range()], b"public" | b"\"public\""))
        .then(|| {
            Diagnostic::error(
                Code::Attribute,
                op.name.range(),
                "a function with no body must be `private` or `nested`",
            )
        })
}

fn empty_body(data: &Data, region: &RegionData) -> Option<Diagnostic> {
    let op = data.op(region.op);
    let needs_block =
        !op.is_generic && (data.name(region.op) == "func.func" || op.bindings.len() > 0);
    let is_function = exact(data, region.op).is_some_and(|it| {
        it.has(Traits::FUNCTION) && !it.has(Traits::NO_TERMINATOR | Traits::IMPLICIT_TERMINATOR)
    });
    (region.blocks.is_empty() && region.part.is_some() && op.fits() && is_function && needs_block)
        .then(|| {
            Diagnostic::error(
                Code::Terminator,
                region.span.range(),
                "the body of a function cannot be empty",
            )
        })
}

fn early_terminator(data: &Data, block: &BlockData) -> Option<Diagnostic> {
    let is_early = |pair: &&[Id]| {
        let (op, next) = (data.op(pair[0]), data.op(pair[1]));
        op.is_trusted && op.fits() && data.has(pair[0], Traits::TERMINATOR) && next.has_certain_name
    };
    let pair = block.ops.windows(2).find(is_early)?;
    let message = format!(
        "`{}` must be the last operation of its block",
        data.name(pair[0])
    );
    let fault = Diagnostic::error(Code::Terminator, data.op(pair[0]).name.range(), message);
    Some(fault.with_related(data.op(pair[1]).name.range(), "this follows it"))
}

fn no_terminator(data: &Data, region: &RegionData, block: &BlockData) -> Option<Diagnostic> {
    let (owner, op) = (exact(data, region.op)?, data.op(region.op));
    // A parser in C++ may add one.
    let is_as_written = op.is_generic
        || (!owner.has(Traits::IMPLICIT_TERMINATOR)
            && (owner.is_declarative() || owner.has(Traits::FUNCTION)));
    if region.part.is_none() || !op.fits() || !is_as_written || owner.has(Traits::NO_TERMINATOR) {
        return None;
    }
    let (place, message) = match block.ops.last() {
        Some(&last) if exact(data, last)?.has(Traits::TERMINATOR) => return None,
        Some(&last) => (
            data.op(last).name,
            format!(
                "a block must end with a terminator, and `{}` is none",
                data.name(last)
            ),
        ),
        None => (
            block.label?,
            "a block must end with a terminator, and this one is empty".to_owned(),
        ),
    };
    Some(
        Diagnostic::error(Code::Terminator, place.range(), message)
            .with_related(op.name.range(), "it is a block of this"),
    )
}
