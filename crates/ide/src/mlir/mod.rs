//! The answers for an MLIR file.

// The layers, in order. Each sees only those above it.

mod pieces;
mod usage;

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

use mlir_project::{Project, sections};
use mlir_semantic::Cache;

use crate::answers::{Completions, Fold, Hint, Hover, Occurrence, Place, Problem, Signature, Symbol, Token};
use crate::features::Features;
use pieces::File;
use statement::Cursor;

#[derive(Default)]
pub struct State {
    sections: Vec<Range<usize>>,
    /// One for each section.
    caches: Vec<Cache>,
    /// `None` if the rest is of an older text.
    problems: Option<Vec<Problem>>,
}

pub struct View<'a> {
    file: File<'a>,
    problems: &'a [Problem],
}

impl State {
    pub fn invalidate(&mut self) {
        self.problems = None;
    }

    fn file<'a>(&'a self, text: &'a str, project: &'a Project) -> File<'a> {
        File {
            text,
            dialects: project.dialects(),
            sections: &self.sections,
            caches: &self.caches,
        }
    }

    pub fn view<'a>(&'a mut self, text: &'a str, project: &'a Project) -> View<'a> {
        if self.problems.is_none() {
            let sections = sections(text.as_bytes());
            let report = project.check_mlir(&sections, Some(&mut self.caches));
            self.sections = sections.iter().map(|it| it.range.clone()).collect();
            let mut problems: Vec<_> = report.findings.into_iter().map(Problem::from).collect();
            misspelt::offer(&mut problems, self.file(text, project));
            expectations::offer(&mut problems, &sections, text);
            self.problems = Some(problems);
        }
        View {
            file: self.file(text, project),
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
            None => (self.file.defined_at(offset)).and_then(|(_, it)| it.location().map(Place::elsewhere)),
        };
        place.into_iter().collect()
    }

    fn highlights(&self, offset: usize) -> Vec<Occurrence> {
        self.file.occurrences(offset)
    }

    fn renamed_range(&self, offset: usize) -> Option<Range<usize>> {
        self.file.renamed_range(offset)
    }

    fn rename(&self, offset: usize, name: &str) -> Result<Vec<(Place, String)>, String> {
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
}
