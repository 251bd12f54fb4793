//! The answers for a TableGen file.

mod meaning;
mod syntax;

mod names;
mod owner;

mod pattern;

mod complete;
mod hover;
mod outline;
mod rename;

use std::ops::Range;
use std::path::Path;

use mlir_project::{Evaluation, Language, Project};
use mlir_source::Files;
use tablegen_eval::{Location, Name, Records};
use tree_sitter_mlir::Edit;

use crate::answers::{
    Completions, Edited, Fold, Hover, Occurrence, Place, Problem, Signature, Symbol, Token,
};
use crate::features::Features;
use crate::text::{line_at, touches};
use crate::tree::{growing, path_to};
pub use outline::outline_of;
use syntax::Syntax;

pub struct State {
    syntax: Syntax,
    evaluation: Evaluation,
    /// Those in this file, in source order.
    names: Vec<Name>,
    problems: Vec<Problem>,
}

pub struct View<'a> {
    pub text: &'a str,
    pub project: &'a Project,
    pub files: &'a Files,
    pub state: &'a State,
}

impl State {
    /// A file with faults may be a fragment, which any other could come to include.
    pub fn may_read(&self, path: &Path) -> bool {
        let analysis = &self.evaluation.analysis;
        let mut read = analysis.includes.iter().flat_map(|(at, file)| [at, file]);
        let identity = Files::identity(path);
        !analysis.faults.is_empty() || read.any(|it| Files::identity(it.path()) == identity)
    }

    pub fn of(path: &Path, text: &str, project: &Project, files: &Files) -> Self {
        let evaluation = project.evaluate_tablegen(path, text, files);
        let judged = project.evaluates_tablegen().then_some(&evaluation);
        let report = project.check_tablegen(path, text, judged, &|_| false);
        let names = evaluation.analysis.names.iter();
        let mut names: Vec<_> = names
            .filter(|name| evaluation.holds(&name.location))
            .cloned()
            .collect();
        names.sort_by_key(|name| name.location.span().start);
        Self {
            syntax: Syntax::of(text),
            problems: report.findings.into_iter().map(Problem::from).collect(),
            evaluation,
            names,
        }
    }
}

impl<'a> View<'a> {
    fn records(&self) -> &'a Records {
        &self.state.evaluation.analysis.records
    }

    fn place(&self, location: &Location) -> Place {
        match self.state.evaluation.holds(location) {
            true => Place::here(location.span()),
            false => Place::elsewhere(location),
        }
    }
}

impl Features for View<'_> {
    fn problems(&self) -> &[Problem] {
        &self.state.problems
    }

    fn hover(&self, offset: usize) -> Option<Hover> {
        self.hover_on_name(offset)
            .or_else(|| self.hover_on_part(offset))
    }

    fn definition(&self, offset: usize) -> Vec<Place> {
        if let Some(name) = self.pattern_name_at(offset) {
            return vec![Place::here(name.binding)];
        }
        let named = self
            .names_at(offset)
            .map(|name| self.place(&name.definition));
        let links = self
            .links()
            .into_iter()
            .filter(|(range, _)| touches(range, offset));
        let part = self.part_at(offset).and_then(|(_, part)| part.place);
        named
            .chain(links.map(|(_, file)| file))
            .chain(part)
            .collect()
    }

    fn highlights(&self, offset: usize) -> Vec<Occurrence> {
        match self.pattern_name_at(offset) {
            Some(name) => name.occurrences(),
            None => self.occurrences(&self.mentions(offset, false)),
        }
    }

    fn references(&self, offset: usize) -> Vec<Occurrence> {
        match self.pattern_name_at(offset) {
            Some(name) => name.occurrences(),
            None => self.occurrences(&self.mentions(offset, true)),
        }
    }

    fn renamed_range(&self, offset: usize) -> Option<Range<usize>> {
        self.names_at(offset)
            .next()
            .map(|name| name.location.span())
            .or_else(|| Some(self.pattern_name_at(offset)?.range))
    }

    fn rename(&self, offset: usize, name: &str) -> Result<Edited<(Place, String)>, String> {
        let edits = match self.pattern_name_at(offset) {
            Some(old) => self.pattern_renaming(&old, name),
            None => self.renaming(offset, name),
        };
        edits.map(Edited::from)
    }

    fn completions(&self, offset: usize) -> Completions {
        Completions::of(self.candidates(offset), self.text)
    }

    fn signature(&self, offset: usize) -> Option<Signature> {
        self.class_signature(offset)
    }

    fn tokens(&self, range: Range<usize>) -> Vec<Token> {
        self.name_tokens(range)
    }

    fn format(&self, range: Range<usize>) -> Result<Edited<Edit>, String> {
        let first = line_at(self.text, range.start);
        let last = line_at(self.text, range.end.saturating_sub(1).max(range.start));
        let rest = &self.text[last.end..];
        let end = last.end + rest.find('\n').map_or(rest.len(), |at| at + 1);
        let (text, lines) = (self.text.as_bytes(), first.start..end);
        let runs = Some(std::slice::from_ref(&lines));
        let formatted =
            mlir_edit::format_lines(text, Language::TableGen, runs, self.project.config());
        let (formatted, warnings) = formatted.map_err(|error| error.to_string())?;
        let edits = formatted.edits();
        Ok(Edited { edits, warnings })
    }

    fn outline(&self) -> Vec<Symbol> {
        outline::outline(self.state.syntax.root(), self.text)
    }

    fn folds(&self) -> Vec<Fold> {
        outline::folds(self.state.syntax.root(), self.text)
    }

    fn selections(&self, offset: usize) -> Vec<Range<usize>> {
        growing(
            path_to(self.state.syntax.root(), offset)
                .iter()
                .rev()
                .map(|node| node.byte_range()),
        )
    }

    fn links(&self) -> Vec<(Range<usize>, Place)> {
        let evaluation = &self.state.evaluation;
        let includes = evaluation.analysis.includes.iter();
        let mut links: Vec<_> = (includes.filter(|(at, _)| evaluation.holds(at)))
            .map(|(at, file)| (at.span(), Place::elsewhere(file)))
            .collect();
        links.sort_by_key(|(range, _)| range.start);
        links.dedup_by_key(|(range, _)| range.start);
        links
    }
}
