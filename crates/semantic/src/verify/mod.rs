//! What MLIR's verifier would reject. Only what is certain is reported.

mod attributes;
mod constraints;
mod dominance;
mod flow;
mod spelling;
mod structure;
mod uses;

use mlir_dialects::internal::Snippet;
use mlir_source::Diagnostic;
use rustc_hash::FxHashMap;

pub use spelling::{MAX_FIXES, fix_name, unknown_operations};

use crate::data::Data;
use crate::eval::{Val, evaluate};
use crate::parts::Parts;
use crate::types::Store;

/// Checks each operation as its types are worked out, and then the module as a whole.
#[derive(Default)]
pub struct Verifier {
    faults: Vec<Diagnostic>,
    /// Whether a predicate fails, by its address and that of a type or an attribute.
    /// The value keeps the second address from being used again.
    verdicts: FxHashMap<(*const Snippet, usize), (bool, Val)>,
    yields: Vec<flow::Expected>,
}

impl Verifier {
    pub fn inspect(&mut self, parts: Parts<'_>, store: &mut Store<'_>) {
        let before = self.faults.len();
        self.check_constraints(parts, store);
        self.check_attributes(parts, store);
        // A requirement takes it for granted that the constraints hold.
        if self.faults.len() == before {
            self.check_requirements(parts, store);
        }
        self.check_flow(parts, store);
    }

    pub fn finish(mut self, data: &mut Data, source: &[u8]) {
        flow::check_yields(data, &self.yields, &mut self.faults);
        flow::check_references(data, &mut self.faults);
        structure::check(data, source, &mut self.faults);
        dominance::check(data, source, &mut self.faults);
        data.verifier_faults.certain.append(&mut self.faults);
        uses::check(data, source, &mut self.faults);
        data.parser_faults.certain.append(&mut self.faults);
    }

    fn fails(
        &mut self,
        predicate: &Snippet,
        address: usize,
        subject: impl FnOnce() -> Val,
        store: &mut Store<'_>,
    ) -> bool {
        let verdict = self
            .verdicts
            .entry((predicate, address))
            .or_insert_with(|| {
                let subject = subject();
                (
                    evaluate(predicate, store, None, Some(subject.clone())).is_false(),
                    subject,
                )
            });
        verdict.0
    }
}
