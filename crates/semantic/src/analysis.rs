//! The steps from a document to its meaning and its faults.

use std::fmt;
use std::sync::Arc;

use mlir_dialects::Dialects;
use tree_sitter_mlir::ir::{Answer, Damage, NameTable};
use tree_sitter_mlir::{Diagnostic, Document, DocumentError};

use crate::build::{Matched, add_values, link, list_symbols, match_operations, read_attributes};
use crate::data::Data;
use crate::diagnostics;
use crate::model::Model;
use crate::options::Options;
use crate::report::faults;
use crate::types::Store;
use crate::typing::{Demanded, assign_types};

/// Everything but the checks that go across operations, which only [`Checked`] needs.
pub(crate) fn analyse(document: &Document, dialects: &Dialects) -> (Data, Demanded) {
    let (ir, source) = (document.ir(), document.source());
    let Matched {
        mut data,
        readings,
        facts,
        blocks,
    } = match_operations(document, dialects);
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
    link(&mut data, ir, &mut store);
    read_attributes(&mut data, &readings, &mut store);
    list_symbols(&mut data, &readings, &facts, source);
    drop(facts);
    let demanded = assign_types(&mut data, &readings, &mut store);
    data.aliases = store.aliases;
    (data, demanded)
}

/// One module's text, with its meaning and its faults.
pub struct Checked {
    document: Document,
    data: Arc<Data>,
    faults: Vec<Diagnostic>,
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
        let document = Document::read(text)?;
        let (mut data, demanded) = analyse(&document, dialects);
        diagnostics::check_module(&mut data, &demanded, document.source());
        Ok(Self {
            faults: faults(&document, &data, dialects, options),
            document,
            data: Arc::new(data),
        })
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
