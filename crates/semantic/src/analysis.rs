//! The steps from a document to its meaning and its faults.

use std::fmt;
use std::mem::take;
use std::sync::Arc;

use mlir_dialects::Dialects;
use tree_sitter_mlir::ir::{Answer, Damage, NameTable};
use tree_sitter_mlir::{Diagnostic, Document, DocumentError};

use crate::build::{
    Matched, add_bindings, add_symbols_in_attributes, add_values, link_successors, link_uses,
    list_symbols, match_operations, read_attributes, room_for_values,
};
use crate::data::{Data, Symbols};
use crate::diagnostics;
use crate::guesses::guesses;
use crate::model::Model;
use crate::options::Options;
use crate::report::{faults, one_for_each_place};
use crate::types::Store;
use crate::typing::{Demanded, assign_types};

/// Everything but the checks that go across operations, which only [`Checked`] needs.
pub(crate) fn analyse(document: &Document, dialects: &Dialects) -> (Data, Demanded) {
    let (ir, source) = (document.ir(), document.source());
    let mut room = Default::default();
    let Matched {
        mut data,
        readings,
        facts,
        blocks,
    } = rayon::in_place_scope(|scope| {
        scope.spawn(|_| room = room_for_values(document));
        match_operations(document, dialects)
    });
    (data.values, data.uses) = room;
    let (names, ()) = rayon::join(
        || Arc::new(NameTable::of(ir, source, &facts)),
        || add_values(&mut data, document, &readings, &blocks),
    );
    data.names = Arc::clone(&names);
    data.damage = Damage::of(ir, source, |op| {
        facts.operations[op].is_isolated == Answer::Yes
    });

    let mut store = Store::new(source, dialects).with_aliases(&ir.aliases, &names);
    for alias in &ir.aliases {
        store.define_next_alias();
        (data.parser_faults).take(!ir.has_error_in(alias.value), &mut store.faults);
    }
    add_bindings(&mut data, ir, &mut store);
    let (mut uses, mut successors) = (take(&mut data.uses), take(&mut data.successors));
    let mut symbols = Symbols::default();
    let attributes = rayon::in_place_scope(|scope| {
        scope.spawn(|_| link_uses(&mut uses, &data, document));
        scope.spawn(|_| link_successors(&mut successors, &data));
        scope.spawn(|_| symbols = list_symbols(&data, &readings, &facts, source));
        read_attributes(&data, &readings, &mut store)
    });
    drop(facts);
    (data.uses, data.successors, data.symbols) = (uses, successors, symbols);
    attributes.add_to(&mut data);
    add_symbols_in_attributes(&mut data);
    let demanded = assign_types(&mut data, &readings, &mut store);
    (data.aliases, data.misfit_bodies) = (store.aliases.into_owned(), store.misfit_bodies);
    (data, demanded)
}

pub(crate) fn verified(document: &Document, dialects: &Dialects) -> Data {
    let (mut data, demanded) = analyse(document, dialects);
    diagnostics::check_module(&mut data, &demanded, document);
    data
}

/// One module's text, with its meaning and its faults.
pub struct Checked {
    document: Document,
    data: Arc<Data>,
    faults: Vec<Diagnostic>,
    guessed_definitions: Vec<(usize, Box<str>)>,
}

impl Checked {
    /// Checks `text` as one module. A `// -----` line means nothing here.
    ///
    /// # Errors
    ///
    /// Only [`DocumentError::TooLarge`].
    pub fn of(
        text: impl Into<Vec<u8>>,
        dialects: &Dialects,
        options: &Options,
    ) -> Result<Self, DocumentError> {
        Ok(Self::of_document(Document::read(text)?, dialects, options))
    }

    /// As [`of`](Self::of), for a text that has been read.
    pub fn of_document(document: Document, dialects: &Dialects, options: &Options) -> Self {
        let data = verified(&document, dialects);
        let mut faults = faults(&document, &data, dialects, options);
        let guesses = guesses(&document, &data, dialects, options, &mut faults);
        let (known, mut guessed_definitions) = (faults.len(), Vec::new());
        for guess in guesses {
            let start = guess.warning.range.start;
            if (faults[..known].binary_search_by_key(&start, |it| it.range.start)).is_err() {
                guessed_definitions.push((start, guess.definition));
                faults.push(guess.warning);
            }
        }
        one_for_each_place(&mut faults);
        Self {
            faults,
            guessed_definitions,
            document,
            data: Arc::new(data),
        }
    }

    /// Its text.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Its meaning. This is cheap.
    pub fn model(&self) -> Model<'_> {
        Model {
            document: &self.document,
            data: Arc::clone(&self.data),
        }
    }

    /// Its faults, in source order.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// For each warning that rests on a guessed definition, its offset and the name of that definition.
    pub fn guessed_definitions(&self) -> &[(usize, Box<str>)] {
        &self.guessed_definitions
    }

    /// Each name that operations have, how many have it, and whether it has a definition.
    pub fn operation_counts(&self) -> impl Iterator<Item = (&str, usize, bool)> {
        let mut counts = vec![0; self.data.kinds.len()];
        for op in self.data.ops.iter().filter(|it| it.has_certain_name) {
            counts[op.kind] += 1;
        }
        let kinds = self.data.kinds.iter().zip(counts).filter(|it| it.1 > 0);
        kinds.map(|(kind, count)| (&*kind.name, count, kind.definition.is_some()))
    }
}

impl fmt::Debug for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checked")
            .field("faults", &self.faults.len())
            .finish_non_exhaustive()
    }
}

/// The faults in one module's text, in source order.
pub fn verify(text: &[u8], dialects: &Dialects, options: &Options) -> Vec<Diagnostic> {
    match Checked::of(text, dialects, options) {
        Ok(checked) => checked.faults,
        Err(error) => vec![Diagnostic::error(
            tree_sitter_mlir::Code::Limit,
            0..0,
            error.to_string(),
        )],
    }
}
