//! Renaming an operation, a dialect, a dialect's type or attribute, or a key of one, in code and in its tests.

mod name;

mod code;
mod keys;

mod checks;

use memchr::memmem;
use mlir_dialects::Dialects;
use mlir_semantic::Model;
use tree_sitter_mlir::{Document, DocumentError};

use crate::changes::Changes;
use crate::stale::{warn_of_made_up_names, warn_of_stale_lines};
use crate::test_file::TestFile;
use code::{Coder, Found};
use keys::KeyMigration;
use name::{Kind, dialect, mnemonic};
pub use name::{Migration, MigrationError};

impl Migration {
    /// What it does to a file.
    ///
    /// # Errors
    ///
    /// A section is too large to parse.
    pub fn apply(&self, text: &[u8], dialects: &Dialects) -> Result<Changes, DocumentError> {
        if let Some((old, new)) = &self.keys {
            let owner = self;
            return KeyMigration { owner, old, new }.apply(text, dialects);
        }
        let (mut changes, mut found) = (Changes::default(), Found::default());
        let has = |text: &[u8], word: &str| memmem::find(text, word.as_bytes()).is_some();
        let may_be_in_code = self.old == "builtin" || has(text, mnemonic(&self.old));
        if !may_be_in_code && !has(text, dialect(&self.old)) {
            return Ok(changes);
        }
        let file = TestFile::of(text);
        if may_be_in_code {
            for section in &file.sections {
                let document = Document::read(&*section.text)?;
                let mut coder = Coder {
                    migration: self,
                    source: document.source(),
                    offset: section.range.start,
                    found: &mut found,
                    changes: &mut changes,
                };
                coder.migrate(&Model::of(&document, dialects));
            }
        }
        changes.sort();
        file.warn_of_added_faults(dialects, &mut changes);
        let in_code = changes.edits.clone();
        // An operation that exists beside the old one has a meaning of its own, which passes act on.
        let is_known = |name: &str| dialects.known(name).is_some();
        let changes_meaning = self.kind == Kind::Operation
            && (found.has_new_name || (is_known(&self.old) && is_known(&self.new)));
        checks::migrate_checks(self, &file, found, &mut changes);
        if changes_meaning && !file.commands.transforms {
            warn_of_made_up_names(&file, dialects, &in_code, &mut changes)?;
        } else if changes_meaning {
            let in_checks = changes.edits[in_code.len()..].iter();
            for range in Vec::from_iter(in_checks.map(|edit| edit.range.clone())) {
                changes.warn(range, "a pass may still give the old operation here");
            }
            warn_of_stale_lines(&file, dialects, &in_code, &mut changes)?;
        }
        Ok(file.finished(changes))
    }
}
