//! The questions.

use std::ops::Range;

use tree_sitter_mlir::Edit;

use crate::answers::{
    Completions, Edited, Fold, Hint, Hover, Occurrence, Place, Problem, Signature, Symbol, Token,
};

/// What can be asked of a file, however broken its text is. An offset must lie between two characters.
/// By default there is nothing to say.
pub trait Features {
    /// The faults, in source order.
    fn problems(&self) -> &[Problem];

    /// What is known of the name at `offset`.
    fn hover(&self, _offset: usize) -> Option<Hover> {
        None
    }

    /// Where the name at `offset` is defined.
    fn definition(&self, _offset: usize) -> Vec<Place> {
        Vec::new()
    }

    /// The mentions in this file of the name at `offset`, in source order.
    fn highlights(&self, _offset: usize) -> Vec<Occurrence> {
        Vec::new()
    }

    /// Its mentions in the whole project.
    fn references(&self, offset: usize) -> Vec<Occurrence> {
        self.highlights(offset)
    }

    /// The text that a rename at `offset` would replace.
    fn renamed_range(&self, _offset: usize) -> Option<Range<usize>> {
        None
    }

    /// What to write where, to rename the name at `offset`.
    ///
    /// # Errors
    ///
    /// The reason, if the meaning might change.
    fn rename(&self, _offset: usize, _name: &str) -> Result<Edited<(Place, String)>, String> {
        Err(NO_NAME.to_owned())
    }

    /// What may be written at `offset`.
    fn completions(&self, _offset: usize) -> Completions {
        Completions::default()
    }

    /// The syntax of what is being written at `offset`.
    fn signature(&self, _offset: usize) -> Option<Signature> {
        None
    }

    /// The hints within `range`, in source order.
    fn hints(&self, _range: Range<usize>) -> Vec<Hint> {
        Vec::new()
    }

    /// The names within `range`, in source order and without overlap.
    fn tokens(&self, _range: Range<usize>) -> Vec<Token> {
        Vec::new()
    }

    /// The definitions, each before those in it.
    fn outline(&self) -> Vec<Symbol> {
        Vec::new()
    }

    /// What can be folded, in order of start.
    fn folds(&self) -> Vec<Fold> {
        Vec::new()
    }

    /// Ever larger pieces of syntax around `offset`.
    fn selections(&self, _offset: usize) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// The names of included files, and the start of each of those.
    fn links(&self) -> Vec<(Range<usize>, Place)> {
        Vec::new()
    }

    /// The formatter's changes on the lines of `range`, in source order.
    ///
    /// # Errors
    ///
    /// The reason, if the formatter refuses.
    fn format(&self, _range: Range<usize>) -> Result<Edited<Edit>, String> {
        Ok(Vec::new().into())
    }

    /// Its changes to the line that the key before `offset` has completed.
    fn format_typed(&self, _offset: usize) -> Vec<Edit> {
        Vec::new()
    }
}

pub const NO_NAME: &str = "there is no name here to rename";
