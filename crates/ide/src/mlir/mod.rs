//! The answers for an MLIR file.

// The layers, in order. Each sees only those above it.

mod brackets;
mod reliance;
mod sections;
mod usage;

mod excerpt;
mod names;

mod scope;

mod statement;
mod structure;

mod expectations;
mod hints;
mod hover;
mod misspelt;
mod rename;
mod signature;

mod values;

mod complete;

use std::ops::Range;

use mlir_project::{Analysis, Config, Project};
use tree_sitter_mlir::Edit;

use crate::answers::{
    Completions, Edited, Fold, Hint, Hover, Occurrence, Place, Problem, Signature, Symbol, Token,
};
use crate::features::Features;
use crate::text::line_at;
pub use reliance::Difference;
use sections::File;
use statement::Cursor;

/// The formatter reads the whole file, which in a larger one would hold up a keystroke.
const MAX_BYTES_FOR_TYPING: usize = 512 << 10;

#[derive(Default)]
pub struct State {
    analysis: Analysis,
    /// `None` if the rest is of an older text.
    problems: Option<Vec<Problem>>,
}

pub struct View<'a> {
    file: File<'a>,
    config: &'a Config,
    problems: &'a [Problem],
}

impl State {
    pub fn invalidate(&mut self) {
        self.problems = None;
    }

    /// Whether the text that was last analysed uses a definition that has changed.
    pub fn is_affected_by(&self, difference: &mut Difference<'_>) -> bool {
        let mut modules = self.analysis.modules.iter();
        modules.any(|module| difference.affects(module))
    }

    fn file<'a>(&'a self, text: &'a str, project: &'a Project) -> File<'a> {
        File {
            text,
            dialects: project.dialects(),
            modules: &self.analysis.modules,
        }
    }

    pub fn view<'a>(&'a mut self, text: &'a str, project: &'a Project) -> View<'a> {
        if self.problems.is_none() {
            self.analysis = project.analyse(text.as_bytes(), std::mem::take(&mut self.analysis));
            let findings = self.analysis.report.findings.iter().cloned();
            let mut problems: Vec<_> = findings.map(Problem::from).collect();
            misspelt::offer(&mut problems, self.file(text, project));
            expectations::offer(&mut problems, self.file(text, project));
            self.problems = Some(problems);
        }
        View {
            file: self.file(text, project),
            config: project.config(),
            problems: self.problems.as_deref().unwrap_or_default(),
        }
    }
}

impl Features for View<'_> {
    fn problems(&self) -> &[Problem] {
        self.problems
    }

    fn hover(&self, offset: usize) -> Option<Hover> {
        self.file.hover(offset)
    }

    fn definition(&self, offset: usize) -> Vec<Place> {
        let place = match self.file.name_at(offset) {
            Some(name) => name.definition().map(|it| Place::here(it.range())),
            None => (self.file.defined_at(offset))
                .and_then(|(_, it)| it.location().map(Place::elsewhere)),
        };
        place.into_iter().collect()
    }

    fn highlights(&self, offset: usize) -> Vec<Occurrence> {
        self.file.occurrences(offset)
    }

    fn renamed_range(&self, offset: usize) -> Option<Range<usize>> {
        self.file.renamed_range(offset)
    }

    fn rename(&self, offset: usize, name: &str) -> Result<Edited<(Place, String)>, String> {
        self.file.rename(offset, name)
    }

    fn completions(&self, offset: usize) -> Completions {
        Cursor::at(self.file, offset).map_or_else(Completions::default, |it| it.completions())
    }

    fn signature(&self, offset: usize) -> Option<Signature> {
        Cursor::at(self.file, offset)?.signature()
    }

    fn hints(&self, range: Range<usize>) -> Vec<Hint> {
        self.file.hints(range)
    }

    fn tokens(&self, range: Range<usize>) -> Vec<Token> {
        self.file.tokens(range)
    }

    fn outline(&self) -> Vec<Symbol> {
        self.file.outline()
    }

    fn folds(&self) -> Vec<Fold> {
        self.file.folds()
    }

    fn selections(&self, offset: usize) -> Vec<Range<usize>> {
        self.file.selections(offset)
    }

    fn format(&self, range: Range<usize>) -> Result<Edited<Edit>, String> {
        let formatted = mlir_edit::format(self.file.text.as_bytes(), self.config);
        let (formatted, mut warnings) = formatted.map_err(|error| error.to_string())?;
        let edits = formatted.edits_within(range);
        if edits.is_empty() {
            warnings.clear();
        }
        Ok(Edited { edits, warnings })
    }

    fn format_typed(&self, offset: usize) -> Vec<Edit> {
        let text = self.file.text;
        let line = line_at(text, offset);
        // After a new line, the cursor's own is still to be written.
        let done = match text[line.start..offset].trim().is_empty() {
            true => line.start.checked_sub(1).map(|end| line_at(text, end)),
            false => Some(line),
        };
        let done = done.filter(|_| text.len() <= MAX_BYTES_FOR_TYPING);
        let Some(done) = done.filter(|line| !text[line.clone()].trim().is_empty()) else {
            return Vec::new();
        };
        let mut edits = self.format(done.clone()).map_or(Vec::new(), |it| it.edits);
        edits.retain(|edit| edit.range.end <= done.end && !edit.text.contains('\n'));
        edits
    }
}
