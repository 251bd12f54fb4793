//! Values that are passed on: to a block, to a function, or out of a region.

use std::ops::Range;

use mlir_dialects::Arity;
use mlir_dialects::internal::{Form, Kind, Slot, Traits, Yield, closest};
use mlir_source::{Code, Diagnostic, counted};
use tree_sitter_mlir::internal::Answer;

use super::Verifier;
use crate::data::{Data, Id, Span, Typed};
use crate::eval::evaluate;
use crate::parts::{Item, Parts};
use crate::symbols::Lookup;
use crate::types::{AttrKind, Store, Ty};

/// The types that an operation wants from the terminators of its regions, by one of its `yields`.
pub struct Expected {
    op: Id,
    index: usize,
    types: Vec<Option<Ty>>,
}

/// A value that is passed.
struct Given<'a> {
    ty: Option<&'a Ty>,
    span: Span,
}

fn trusted(typed: Option<&Typed>) -> Option<&Ty> {
    typed.filter(|it| it.is_trusted).map(|it| &it.ty)
}

fn uses(data: &Data, op: Id) -> Vec<Given<'_>> {
    data.uses_in(op)
        .iter()
        .map(|it| Given {
            ty: trusted(data.type_of(it)),
            span: it.span,
        })
        .collect()
}

fn values(data: &Data, ids: Span) -> Vec<Given<'_>> {
    data.values[ids.range()]
        .iter()
        .map(|it| Given {
            ty: trusted(it.typed.as_ref()),
            span: it.span,
        })
        .collect()
}

/// `wants` says who does, as in "`@f` takes".
fn compare<'a>(
    given: &[Given<'_>],
    wanted: impl ExactSizeIterator<Item = Option<&'a Ty>>,
    whole: Range<usize>,
    wants: impl FnOnce() -> String,
) -> Option<Diagnostic> {
    if given.len() != wanted.len() {
        let message = format!(
            "{} {}, found {}",
            wants(),
            counted(wanted.len(), "value"),
            given.len()
        );
        return Some(Diagnostic::error(Code::Count, whole, message));
    }
    let mut pairs = given
        .iter()
        .zip(wanted)
        .filter_map(|(given, wanted)| Some((given.span, given.ty?, wanted?)));
    let (span, found, wanted) =
        pairs.find(|(_, found, wanted)| found.is_same_as(wanted) == Answer::No)?;
    let message = format!("{} `{wanted}` here, found `{found}`", wants());
    Some(Diagnostic::error(Code::TypeMismatch, span.range(), message))
}

impl Verifier {
    pub(super) fn check_flow(&mut self, parts: Parts<'_>, store: &mut Store<'_>) {
        let details = &parts.definition.details;
        for &(successor, operands) in &details.branches {
            self.faults
                .extend(check_branch(parts, successor, operands, store.source()));
        }
        for (index, wanted) in details.yields.iter().enumerate() {
            if let Some(items) = evaluate(&wanted.types, store, Some(parts), None).as_list() {
                let types = items.iter().map(|it| it.ty().cloned()).collect();
                self.yields.push(Expected {
                    op: parts.op,
                    index,
                    types,
                });
            }
        }
        for &region in &parts.data.op(parts.op).regions {
            self.faults.extend(check_entry(parts, region));
        }
    }
}

fn check_branch(
    parts: Parts<'_>,
    successor: Slot,
    operands: Slot,
    source: &[u8],
) -> Option<Diagnostic> {
    let data = parts.data;
    parts
        .definition
        .signature()
        .part(successor)
        .arity()
        .eq(&Arity::Single)
        .then_some(())?;
    let target = data.successors[data.op(parts.op).successors.range()]
        .iter()
        .find(|it| it.part == Some(successor))?;
    let block = data.block(target.block?);
    let given = parts.lists.whole(operands)?.iter();
    let given: Vec<_> = given
        .map(|it| Given {
            ty: trusted(it.typed.as_ref()),
            span: it.span.unwrap_or(target.span),
        })
        .collect();
    let wanted = values(data, block.arguments);
    let wants = || {
        format!(
            "`{}` takes",
            String::from_utf8_lossy(&source[target.span.range()])
        )
    };
    let fault = compare(
        &given,
        wanted.iter().map(|it| it.ty),
        target.span.range(),
        wants,
    )?;
    Some(fault.with_related(block.label?.range(), "the block is here"))
}

/// The arguments that a label gives a region's first block, against those that an overlay declares.
fn check_entry(parts: Parts<'_>, region: Id) -> Option<Diagnostic> {
    let (data, signature) = (parts.data, parts.definition.signature());
    let (index, block) = (
        data.region(region).part?.index,
        data.block(*data.region(region).blocks.first()?),
    );
    let mut wanted: Option<Vec<&Item>> = None;
    for slot in signature
        .slots(Kind::Argument)
        .filter(|slot| signature.part(*slot).details.region == Some(index))
    {
        wanted
            .get_or_insert_default()
            .extend(parts.lists.whole(slot)?);
    }
    let wanted = wanted.filter(|all| all.iter().all(|item| item.id.is_none()))?;
    let place = block.label.map_or(parts.name_range(), Span::range);
    let wants = || format!("this region of `{}` takes", parts.definition.name());
    compare(
        &values(data, block.arguments),
        wanted.iter().map(|it| trusted(it.typed.as_ref())),
        place,
        wants,
    )
}

pub fn check_yields(data: &Data, all: &[Expected], faults: &mut Vec<Diagnostic>) {
    for expected in all {
        let Some(definition) = data.definition(expected.op) else {
            continue;
        };
        let Yield {
            region, terminator, ..
        } = &definition.details.yields[expected.index];
        let owner = data.op(expected.op);
        let regions = owner
            .regions
            .iter()
            .map(|&id| data.region(id))
            .filter(|it| it.part == Some(*region));
        for last in regions
            .flat_map(|it| &it.blocks)
            .filter_map(|&block| data.block(block).ops.last().copied())
        {
            let op = data.op(last);
            let wanted = expected.types.iter().map(Option::as_ref);
            let wants = || format!("`{}` needs `{terminator}` to pass on", definition.name());
            let is_left_out = || {
                definition.has(Traits::IMPLICIT_TERMINATOR)
                    && owner.form == Form::Format
                    && !data.has(last, Traits::TERMINATOR)
            };
            if op.is_trusted && op.fits() && data.name(last) == terminator {
                let fault = compare(&uses(data, last), wanted, op.name.range(), wants);
                faults
                    .extend(fault.map(|it| {
                        it.with_related(owner.name.range(), "its types are stated here")
                    }));
            } else if op.is_trusted && is_left_out() {
                faults.extend(compare(&[], wanted, owner.name.range(), wants));
            }
        }
    }
}

pub fn check_references(data: &Data, faults: &mut Vec<Diagnostic>) {
    for id in data.op_ids().filter(|&id| data.op(id).is_trusted) {
        let references = data
            .definition(id)
            .map_or(&[][..], |it| &it.details.references);
        let attributes = data.attributes_of(id).iter();
        for attribute in
            attributes.filter(|it| it.part.is_some_and(|slot| references.contains(&slot)))
        {
            let AttrKind::Symbol(path) = attribute.value.kind() else {
                continue;
            };
            let spelled = || {
                path.iter()
                    .map(|it| format!("@{}", String::from_utf8_lossy(it)))
                    .collect::<Vec<_>>()
                    .join("::")
            };
            match data.look_up(id, &attribute.value) {
                Lookup::Missing(home, table) => {
                    let message = format!("the symbol `{}` is not defined", spelled());
                    let fault =
                        Diagnostic::error(Code::UndefinedSymbol, attribute.span.range(), message);
                    let others = home
                        .symbols
                        .keys()
                        .filter(|key| key.0 == table)
                        .filter_map(|key| str::from_utf8(&key.1).ok());
                    // Each function that is cut out counts its own faults, and all may search.
                    let is_worth_it = path.len() == 1
                        && faults.len() < super::spelling::MAX_FIXES
                        && home.symbols.len() <= super::spelling::MAX_FIXES;
                    faults.push(
                        match is_worth_it
                            .then(|| closest(&spelled()[1..], 2, others))
                            .flatten()
                        {
                            Some(meant) => {
                                fault.with_replacement(attribute.span.range(), format!("@{meant}"))
                            }
                            None => fault,
                        },
                    );
                }
                Lookup::Found(home, callee)
                    if data.has(id, Traits::DIRECT_CALL) && data.op(id).fits() =>
                {
                    let fault = check_call(data, id, home, callee, &spelled);
                    let is_here = std::ptr::eq(home, data);
                    let place = home.op(callee).name.range();
                    faults.extend(fault.map(|it| {
                        if is_here {
                            it.with_related(place, "it is defined here")
                        } else {
                            it
                        }
                    }));
                }
                _ => {}
            }
        }
    }
}

fn check_call(
    data: &Data,
    id: Id,
    home: &Data,
    callee: Id,
    spelled: &dyn Fn() -> String,
) -> Option<Diagnostic> {
    let op = data.op(id);
    let Some([inputs, outputs]) = home.functions.get(&callee) else {
        let is_other = home.op(callee).is_trusted
            && home.has(callee, Traits::SYMBOL_TABLE)
            && !home.has(callee, Traits::FUNCTION);
        let message = || {
            format!(
                "`{}` is a `{}`, not a function",
                spelled(),
                home.name(callee)
            )
        };
        return is_other
            .then(|| Diagnostic::error(Code::UndefinedSymbol, op.name.range(), message()));
    };
    let given = uses(data, id);
    compare(
        &given,
        inputs.iter().map(Option::as_ref),
        op.name.range(),
        || format!("`{}` takes", spelled()),
    )
    .or_else(|| {
        let results = data.result_types.get(&id)?.iter().zip(0..);
        let span = |index| {
            if index < op.results.len() as Id {
                data.value(op.results.start + index).span
            } else {
                op.name
            }
        };
        let given: Vec<_> = results
            .map(|(ty, index)| Given {
                ty: Some(ty),
                span: span(index),
            })
            .collect();
        compare(
            &given,
            outputs.iter().map(Option::as_ref),
            op.name.range(),
            || format!("`{}` gives", spelled()),
        )
    })
}
