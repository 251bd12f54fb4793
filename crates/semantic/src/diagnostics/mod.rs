//! One module for each thing that can be wrong, with its fix and its tests. Only what is certain is
//! an error.
//!
//! A check of one operation is called by [`Inspector::inspect`], and one across operations by
//! [`check_module`].

mod demands;
#[cfg(test)]
mod marked;
mod passing;

mod affine_index;
mod any_function;
mod attribute_constraint;
mod branch;
mod call;
mod dominance;
mod early_terminator;
mod elementwise;
mod empty_function;
mod entry_arguments;
mod entry_branch;
mod enum_case;
mod likely_type;
mod missing_attribute;
mod missing_terminator;
mod parent;
mod public_declaration;
mod requirement;
mod shapes;
mod type_constraint;
pub mod undefined_name;
mod undefined_symbol;
pub mod unknown_operation;
mod use_type;
mod yields;

use rayon::prelude::*;
use tree_sitter_mlir::{Diagnostic, Document};

pub use demands::Demands;

use crate::data::Data;
use crate::parts::Parts;
use crate::types::Store;
use crate::typing::Demanded;

/// Each fix is a search through the names in reach, so only the first faults of a kind get one.
const MAX_FIXES: usize = 100;

/// Checks one operation at a time, while the types of its parts are at hand.
#[derive(Default)]
pub struct Inspector {
    verdicts: type_constraint::Verdicts,
}

impl Inspector {
    pub fn inspect(&mut self, parts: Parts<'_>, store: &mut Store<'_>) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        faults.extend(type_constraint::check(parts, store, &mut self.verdicts));
        missing_attribute::check(parts, &mut faults);
        attribute_constraint::check(parts, store, &mut faults);
        enum_case::check(parts, store.source(), &mut faults);
        // The rest take it for granted that the constraints hold.
        if faults.is_empty() {
            let fault = requirement::check(parts, store).or_else(|| elementwise::check(parts));
            faults.extend(fault.or_else(|| shapes::check(parts, store)));
        }
        faults
    }
}

/// One check of a whole module.
type Check<'a> = &'a (dyn Fn(&mut Vec<Diagnostic>) + Sync);

/// Adds the faults that only show across operations, and those that need no definitions.
pub fn check_module(data: &mut Data, demanded: &Demanded, document: &Document) {
    let (module, source) = (&*data, document.source());
    let of_verifier: &[Check<'_>] = &[
        &|faults| {
            for (op, demands) in demanded.iter() {
                branch::check(module, op, demands, source, faults);
                entry_arguments::check(module, op, demands, faults);
                yields::check(module, op, demands, faults);
                faults.extend(call::check(module, op, demands));
            }
        },
        &|faults| undefined_symbol::check(module, faults),
        &|faults| parent::check(module, faults),
        &|faults| public_declaration::check(module, source, faults),
        &|faults| empty_function::check(module, faults),
        &|faults| early_terminator::check(module, faults),
        &|faults| missing_terminator::check(module, faults),
        &|faults| entry_branch::check(module, faults),
        &|faults| affine_index::check(module, faults),
        &|faults| any_function::check(module, faults),
        &|faults| dominance::check(module, source, faults),
        &|faults| likely_type::check(module, source, faults),
    ];
    let (mut verified, mut mistyped, mut plain) = (Vec::new(), Vec::new(), Vec::new());
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| plain = document.ir().faults(source, &module.names, &module.damage));
        scope.spawn(|_| use_type::check(module, source, &mut mistyped));
        verified = of_verifier.par_iter().flat_map_iter(run).collect();
    });
    data.verifier_faults.certain.append(&mut verified);
    // MLIR finds these as it parses.
    data.parser_faults.certain.append(&mut mistyped);
    data.plain_faults = plain;
}

fn run(check: &Check<'_>) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    check(&mut faults);
    faults
}
