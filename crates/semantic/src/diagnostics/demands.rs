//! What an operation demands of the blocks, terminators and functions that it refers to. It is worked
//! out with the operation's types, and checked once all the others have theirs.

use mlir_dialects::{Arity, Kind, Slot, Traits};

use super::shapes;
use crate::eval::evaluate;
use crate::parts::{Item, Parts};
use crate::solve::Solution;
use crate::types::{Store, Ty};

/// Where a type is unknown, anything will do.
pub type Types = Vec<Option<Ty>>;

#[derive(Default)]
pub struct Demands {
    /// A successor, and the places among the operation's uses of the values that it passes to that.
    pub branches: Vec<(Slot, Vec<Option<usize>>)>,
    /// The index of a region's part, and the arguments that the label of its first block must have.
    pub entries: Vec<(usize, Types)>,
    /// The index of one of the definition's `yields`, and the types that that wants.
    pub yields: Vec<(usize, Types)>,
    /// For a call, the types that it gives its results.
    pub call: Option<Option<Vec<Ty>>>,
}

impl Demands {
    /// `None` if it demands nothing.
    pub fn of(parts: Parts<'_>, solution: &Solution, store: &mut Store<'_>) -> Option<Self> {
        let (definition, mut demands) = (parts.definition, Self::default());
        for &(successor, operands) in &definition.details.branches {
            if definition.signature().part(successor).arity() == Arity::Single
                && let Some(items) = parts.lists.whole(operands)
            {
                demands
                    .branches
                    .push((successor, items.iter().map(|it| it.place).collect()));
            }
        }
        for region in 0..definition.regions().len() {
            demands
                .entries
                .extend(entry_types(parts, region).map(|types| (region, types)));
        }
        demands
            .entries
            .extend(shapes::block_arguments(parts, store).map(|types| (0, types)));
        for (index, wanted) in definition.details.yields.iter().enumerate() {
            if let Some(items) = evaluate(&wanted.types, store, Some(parts), None).as_list() {
                demands
                    .yields
                    .push((index, items.iter().map(|it| it.ty().cloned()).collect()));
            }
        }
        if definition.has(Traits::DIRECT_CALL) && parts.data.ops[parts.op].fits() {
            demands.call = Some(solution.listed_results.clone());
        }
        let lists = demands.branches.len() + demands.entries.len() + demands.yields.len();
        (lists > 0 || demands.call.is_some()).then_some(demands)
    }
}

/// The arguments that an overlay declares for a region, unless the operation's header names them.
fn entry_types(parts: Parts<'_>, region: usize) -> Option<Types> {
    let signature = parts.definition.signature();
    let mut items: Option<Vec<&Item>> = None;
    for slot in signature.slots(Kind::Argument) {
        if signature.part(slot).details.region == Some(region) {
            items
                .get_or_insert_default()
                .extend(parts.lists.whole(slot)?);
        }
    }
    let items = items.filter(|all| all.iter().all(|item| item.place.is_none()))?;
    Some(items.iter().map(|it| it.trusted_type().cloned()).collect())
}
