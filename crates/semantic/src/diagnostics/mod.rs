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

use std::rc::Rc;

use tree_sitter_mlir::Diagnostic;

pub use demands::Demands;

use crate::data::{Data, OpId};
use crate::parts::Parts;
use crate::types::Store;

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

/// Adds the faults that only show across operations.
pub fn check_module(data: &mut Data, demanded: &[(OpId, Rc<Demands>)], source: &[u8]) {
    let (mut faults, mut undominated, mut mistyped) = (Vec::new(), Vec::new(), Vec::new());
    rayon::in_place_scope(|scope| {
        // These two visit every use, and take as long as all the others.
        scope.spawn(|_| {
            dominance::check(data, source, &mut undominated);
            use_type::check(data, source, &mut mistyped);
        });
        for (op, demands) in demanded {
            branch::check(data, *op, demands, source, &mut faults);
            entry_arguments::check(data, *op, demands, &mut faults);
            yields::check(data, *op, demands, &mut faults);
            faults.extend(call::check(data, *op, demands));
        }
        undefined_symbol::check(data, &mut faults);
        parent::check(data, &mut faults);
        public_declaration::check(data, source, &mut faults);
        empty_function::check(data, &mut faults);
        early_terminator::check(data, &mut faults);
        missing_terminator::check(data, &mut faults);
        entry_branch::check(data, &mut faults);
        affine_index::check(data, &mut faults);
        any_function::check(data, &mut faults);
        likely_type::check(data, source, &mut faults);
    });
    data.verifier_faults.certain.append(&mut faults);
    data.verifier_faults.certain.append(&mut undominated);
    // MLIR finds these as it parses.
    data.parser_faults.certain.append(&mut mistyped);
}
