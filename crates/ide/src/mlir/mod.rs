//! The answers for an MLIR file.

// The layers, in order. Each sees only those above it.

mod brackets;
mod reliance;
mod sections;
mod usage;

mod excerpt;
mod lit;
mod names;

mod scope;

mod statement;
mod structure;

mod check_variables;
mod complete_lit;
mod expectations;
mod hints;
mod hover;
mod misspelt;
mod operation_uses;
mod origins;
mod rename;
mod signature;

mod values;

mod complete;

use std::ops::Range;
use std::path::Path;

use mlir_project::{Analysis, Project};
use mlir_source::Files;
use tree_sitter_mlir::Edit;

use crate::answers::{
    Completions, Edited, Fold, Hint, Hover, Occurrence, Place, Problem, Signature, Symbol, Token,
};
use crate::features::Features;
use crate::text::line_at;
use origins::{Origins, Surroundings};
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
    path: &'a Path,
    project: &'a Project,
    files: &'a Files,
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

    pub fn view<'a>(
        &'a mut self,
        path: &'a Path,
        text: &'a str,
        project: &'a Project,
        files: &'a Files,
    ) -> View<'a> {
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
            path,
            project,
            files,
            problems: self.problems.as_deref().unwrap_or_default(),
        }
    }
}

impl Features for View<'_> {
    fn problems(&self) -> &[Problem] {
        self.problems
    }

    fn hover(&self, offset: usize) -> Option<Hover> {
        if let Some(variable) = self.file.check_variable_at(offset) {
            return variable.hover();
        }
        if let Some((range, pass)) = self.file.pass_at(offset, self.project) {
            let markup = lit::about_pass(pass);
            return Some(Hover { range, markup });
        }
        let hover = self.file.hover(offset);
        match Origins::at(self.file, offset) {
            Some(origins) => Some(origins.hover(hover)),
            None => hover,
        }
    }

    fn definition(&self, offset: usize) -> Vec<Place> {
        if let Some(variable) = self.file.check_variable_at(offset) {
            return variable.definitions();
        }
        if let Some((_, pass)) = self.file.pass_at(offset, self.project) {
            return vec![Place::elsewhere(&pass.location)];
        }
        let (path, files) = (self.path, self.files);
        let record = self.file.defined_at(offset).and_then(|it| it.1.location());
        let origins =
            Origins::at(self.file, offset).map(|it| it.places(Surroundings { path, files }));
        let mut places = origins.unwrap_or_default();
        match self.file.name_at(offset) {
            Some(_) if !places.is_empty() => {}
            Some(name) => places.extend(name.definition().map(|it| Place::here(it.range()))),
            None => places.extend(record.map(Place::elsewhere)),
        }
        places
    }

    fn highlights(&self, offset: usize) -> Vec<Occurrence> {
        match self.file.check_variable_at(offset) {
            Some(variable) => variable.occurrences(),
            None => self.file.occurrences(offset),
        }
    }

    fn references(&self, offset: usize) -> Vec<Occurrence> {
        let mentions = self.highlights(offset);
        if !mentions.is_empty() {
            return mentions;
        }
        let uses = self
            .file
            .operation_uses(offset, self.path, self.project, self.files);
        uses.unwrap_or_default()
    }

    fn renamed_range(&self, offset: usize) -> Option<Range<usize>> {
        match self.file.check_variable_at(offset) {
            Some(variable) => Some(variable.range),
            None => self.file.renamed_range(offset),
        }
    }

    fn rename(&self, offset: usize, name: &str) -> Result<Edited<(Place, String)>, String> {
        match self.file.check_variable_at(offset) {
            Some(variable) => variable.rename(name),
            None => self.file.rename(offset, name),
        }
    }

    fn completions(&self, offset: usize) -> Completions {
        if let Some(completions) = self.file.lit_completions(offset, self.project) {
            return completions;
        }
        Cursor::at(self.file, offset).map_or_else(Completions::default, |it| it.completions())
    }

    fn signature(&self, offset: usize) -> Option<Signature> {
        Cursor::at(self.file, offset)?.signature()
    }

    fn hints(&self, range: Range<usize>) -> Vec<Hint> {
        self.file.hints(range)
    }

    fn tokens(&self, range: Range<usize>) -> Vec<Token> {
        self.file
            .with_lit_tokens(self.file.tokens(range.clone()), range)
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
        let formatted = mlir_edit::format(self.file.text.as_bytes(), self.project.config());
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
