//! Where a project's files use an operation, in code and in FileCheck lines.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use memchr::memmem;
use mlir_dialects::Dialects;
use mlir_project::{Language, Project, admit, directives, sections};
use mlir_semantic::Model;
use mlir_source::Files;
use tree_sitter_mlir::Document;

use super::sections::File;
use crate::answers::{Occurrence, Place};
use crate::text::touches;

/// A larger file is searched only when the question is asked in it.
const MAX_BYTES: usize = 1 << 22;

impl File<'_> {
    /// The full name of the operation whose name is at `offset`, in code or in a pattern.
    fn operation_name_at(self, offset: usize) -> Option<String> {
        if let Some(range) = self.operation_in_pattern(offset) {
            return Some(self.slice(range).to_owned());
        }
        let (section, inner) = self.section_at(offset)?;
        let model = section.model();
        let around = [inner, inner.saturating_sub(1)].into_iter();
        let mut ops = around.filter_map(|at| model.operation_at(at));
        Some(
            ops.find(|op| touches(&op.name_range(), inner))?
                .name()
                .to_owned(),
        )
    }

    /// The uses in this file, which is at `path`, then those in the others, then the definition.
    pub fn operation_uses(
        self,
        offset: usize,
        path: &Path,
        project: &Project,
        files: &Files,
    ) -> Option<Vec<Occurrence>> {
        let name = self.operation_name_at(offset)?;
        let mut places = Vec::from_iter(
            uses_in(self.text, &name, self.dialects)
                .into_iter()
                .map(Place::here),
        );
        let own = Files::identity(path);
        for other in project.config().files(Language::Mlir) {
            let bytes = files.read(&other, MAX_BYTES).unwrap_or_default();
            if !may_use(&bytes, &name)
                || Files::identity(&other) == own
                || admit(&bytes, Language::Mlir).is_err()
            {
                continue;
            }
            let file = Arc::new((other, String::from_utf8_lossy(&bytes).into_owned()));
            let uses = uses_in(&file.1, &name, self.dialects).into_iter();
            places.extend(uses.map(|range| Place::in_text(Arc::clone(&file), range)));
        }
        let occurrence = |place, is_definition| Occurrence {
            place,
            is_definition,
        };
        let mut found = Vec::from_iter(places.into_iter().map(|it| occurrence(it, false)));
        let record = self.dialects.known(&name).and_then(|it| it.location());
        found.extend(record.map(|it| occurrence(Place::elsewhere(it), true)));
        Some(found)
    }
}

/// Code may leave out the dialect, where an operation of that dialect is around it.
fn may_use(text: &[u8], name: &str) -> bool {
    let has = |word: &str| memmem::find(text, word.as_bytes()).is_some();
    let (dialect, mnemonic) = name.split_once('.').unwrap_or(("", name));
    has(mnemonic) && (dialect == "builtin" || has(dialect))
}

fn uses_in(text: &str, name: &str, dialects: &Dialects) -> Vec<Range<usize>> {
    let (text, mut uses) = (text.as_bytes(), Vec::new());
    for section in sections(text).iter().filter(|it| may_use(&it.text, name)) {
        let Ok(document) = Document::read(&*section.text) else {
            continue;
        };
        let (model, start) = (Model::of(&document, dialects), section.range.start);
        let ranges = model
            .operations()
            .filter(|op| op.name() == name)
            .map(|op| op.name_range());
        uses.extend(ranges.map(|it| start + it.start..start + it.end));
    }
    for directive in directives(text).iter().filter(|it| it.is_check()) {
        let words = directive.words(text).into_iter();
        let words = words
            .filter(|it| it.may_be_operation(text) && text[it.range.clone()] == *name.as_bytes());
        uses.extend(words.map(|it| it.range));
    }
    uses.sort_by_key(|range| range.start);
    uses
}
