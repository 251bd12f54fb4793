//! A file that is being edited, with what is kept from one question to the next.

use std::ops::Range;
use std::path::{Path, PathBuf};

use mlir_project::{Language, MAX_NESTING, Project, admitted_depth};
use mlir_source::Files;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::answers::{Problem, Symbol};
use crate::features::Features;
use crate::text::lines_around;
use crate::{mlir, tablegen};

/// A text and its analysis, which is brought up to date when it is asked for.
pub struct OpenFile {
    path: PathBuf,
    language: Language,
    text: String,
    /// How many more brackets certainly fit under the limit of nesting. It spares most edits a scan.
    headroom: Option<usize>,
    mlir: mlir::State,
    tablegen: Option<tablegen::State>,
}

struct Refused([Problem; 1]);

impl Features for Refused {
    fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl OpenFile {
    /// Nothing is analysed yet. There need be no file at `path`.
    pub fn new(path: PathBuf, language: Language, text: String) -> Self {
        Self {
            path,
            language,
            text,
            headroom: None,
            mlir: mlir::State::default(),
            tablegen: None,
        }
    }

    /// Its path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its language.
    pub fn language(&self) -> Language {
        self.language
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Puts `text` in place of `range`.
    ///
    /// # Panics
    ///
    /// If `range` is not one of whole characters.
    pub fn edit(&mut self, range: Range<usize>, text: &str) {
        let touched = &self.text[lines_around(&self.text, range.clone())];
        let brackets =
            (touched.bytes().chain(text.bytes())).filter(|byte| b"()[]{}<>".contains(byte));
        self.headroom = self
            .headroom
            .and_then(|room| room.checked_sub(brackets.count()));
        self.text.replace_range(range, text);
        self.invalidate();
    }

    /// Says that the project, or a file that this one includes, has changed.
    pub fn invalidate(&mut self) {
        self.mlir.invalidate();
        self.tablegen = None;
    }

    /// Whether the MLIR that was last analysed uses a definition that has changed.
    pub fn is_affected_by(&self, difference: &mut mlir::Difference<'_>) -> bool {
        self.mlir.is_affected_by(difference)
    }

    /// Whether the analysis of this TableGen file may depend on the file at `path`.
    pub fn may_read(&self, path: &Path) -> bool {
        self.tablegen.as_ref().is_none_or(|it| it.may_read(path))
    }

    /// Forgets all but the text.
    pub fn reset(&mut self) {
        (self.mlir, self.tablegen) = Default::default();
    }

    /// The answers for the present text. `files` holds the unsaved text of the others.
    pub fn analyze<'a>(
        &'a mut self,
        project: &'a Project,
        files: &'a Files,
    ) -> Box<dyn Features + 'a> {
        self.text_and_analysis(project, files).1
    }

    /// As [`analyze`](Self::analyze), with the text that the answers count in.
    pub fn text_and_analysis<'a>(
        &'a mut self,
        project: &'a Project,
        files: &'a Files,
    ) -> (&'a str, Box<dyn Features + 'a>) {
        let (path, text) = (&self.path, &self.text);
        if self.headroom.is_none() {
            match admitted_depth(self.text.as_bytes(), self.language) {
                Ok(depth) => self.headroom = Some(MAX_NESTING - depth),
                Err(refusal) => {
                    let message = format!("this file is not checked: {refusal}");
                    let fault = Diagnostic::error(Code::Limit, 0..0, message);
                    return (
                        text,
                        Box::new(Refused([mlir_project::Finding::from(fault).into()])),
                    );
                }
            }
        }
        match self.language {
            Language::Mlir => (text, Box::new(self.mlir.view(path, text, project, files))),
            Language::TableGen => {
                let state = self
                    .tablegen
                    .get_or_insert_with(|| tablegen::State::of(path, text, project, files));
                (
                    text,
                    Box::new(tablegen::View {
                        text,
                        project,
                        files,
                        state,
                    }),
                )
            }
        }
    }

    /// Its outline, at the least cost, for a search through many files.
    pub fn symbols(&mut self, project: &Project) -> Vec<Symbol> {
        match self.language {
            Language::Mlir => self.analyze(project, project.files()).outline(),
            Language::TableGen => tablegen::outline_of(&self.text),
        }
    }
}
