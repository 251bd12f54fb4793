//! Making a test's FileCheck lines match what the compiler printed. FileCheck alone says what passes.

// The layers, in order. Each sees only those above it.

mod outline;

mod groups;
mod names;

mod writer;

mod draft;

mod repair;

mod placing;

mod one_call;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use mlir_dialects::Dialects;
use mlir_project::{FedCall, FileCheckCall, RunError, Verdict};
use mlir_rewrite::edited;
use tree_sitter_mlir::DocumentError;

use crate::changes::Warning;
use one_call::Step;

/// Holds an input, the last argument, against the patterns in a text.
pub type Judge<'j> = &'j dyn Fn(&FileCheckCall, &[u8], &[u8]) -> Result<Verdict, RunError>;

/// Why a test's checks stay as they are.
#[derive(Debug, thiserror::Error)]
pub enum UpdateError {
    /// FileCheck could not be asked.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A text is too large.
    #[error(transparent)]
    Document(#[from] DocumentError),
    /// The output has no operation.
    #[error("the checks fail, and the output has no operation to write new ones from")]
    EmptyOutput,
    /// The output does not parse, in the section that starts at this line.
    #[error("the checks fail, and the output is not MLIR in the part that starts at its line {0}")]
    NotMlir(usize),
    /// FileCheck says this of the best checks that were found.
    #[error("found no checks that pass; FileCheck says: {0}")]
    StillFails(String),
    /// The checks under this prefix cannot fit two outputs.
    #[error(
        "RUN lines with different outputs share the prefix `{0}`; give each a prefix of its own"
    )]
    SharedPrefix(String),
}

/// A request to bring one test up to date.
pub struct Update<'u> {
    /// Each call of FileCheck in the test, with its input if that is known.
    pub calls: &'u [FedCall],
    /// Only the calls that read this prefix count, and new checks get it.
    pub prefix: Option<&'u str>,
    /// Whether a test that passes gets checks for its functions that have none.
    pub adds_missing: bool,
    /// What the code and the output are read with.
    pub dialects: &'u Dialects,
    /// The user's FileCheck.
    pub judge: Judge<'u>,
}

/// A test that passes.
#[derive(Debug, Default)]
pub struct Updated {
    /// Its text.
    pub text: Vec<u8>,
    /// How many functions have new checks.
    pub functions: usize,
    /// What the user must look at, each list with the text in which its ranges count.
    pub warnings: Vec<(Vec<u8>, Vec<Warning>)>,
    /// If it stays as it was, the names of its functions that have no checks.
    pub unchecked: BTreeSet<String>,
}

impl Update<'_> {
    /// The calls that count and have an input, by their indices.
    fn chosen(&self) -> impl Iterator<Item = (usize, &FileCheckCall, &[u8])> {
        let calls = self.calls.iter().enumerate();
        let calls =
            calls.filter_map(|(index, (call, input))| Some((index, call, input.as_deref()?)));
        calls.filter(|(_, call, _)| self.prefix.is_none_or(|it| call.reads(it.as_bytes())))
    }

    /// Whether any call counts and has an input.
    pub fn has_work(&self) -> bool {
        self.chosen().next().is_some()
    }

    /// The other calls that read a prefix, and whose input may differ from that of the call `index`.
    fn rivals<'a>(&'a self, index: usize, prefix: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        (0..self.calls.len()).filter(move |&other| {
            self.calls[other].0.reads(prefix) && self.calls[other].1 != self.calls[index].1
        })
    }

    fn prefix_for(&self, index: usize) -> &str {
        let prefixes = &self.calls[index].0.prefixes;
        let own = prefixes
            .iter()
            .find(|it| self.rivals(index, it.as_bytes()).next().is_none());
        self.prefix.unwrap_or(own.unwrap_or(&prefixes[0]))
    }

    /// What becomes of the test `text`.
    ///
    /// # Errors
    ///
    /// See [`UpdateError`].
    pub fn apply(&self, text: &[u8]) -> Result<Updated, UpdateError> {
        let mut updated = Updated {
            text: text.to_vec(),
            ..Updated::default()
        };
        // For each call, the functions whose checks another call took away with its own.
        let mut owed = vec![BTreeSet::new(); self.calls.len()];
        let mut has_run = vec![false; self.calls.len()];
        let checked = OnceCell::new();
        for _ in 0..2 {
            for (index, call, input) in self.chosen() {
                if std::mem::replace(&mut has_run[index], true) && owed[index].is_empty() {
                    continue;
                }
                // A prefix may get its first lines only in a later step.
                let call = &call.clone().with("allow-unused-prefixes");
                let step = Step {
                    update: self,
                    index,
                    call,
                    input,
                    checked: &checked,
                };
                let changes = step.take(&mut updated, &mut owed)?;
                let new = edited(&updated.text, &changes.edits);
                let old = std::mem::replace(&mut updated.text, new);
                updated.functions += changes.count;
                if !changes.warnings.is_empty() {
                    updated.warnings.push((old, changes.warnings));
                }
            }
        }
        if updated.text != text {
            updated.unchecked.clear();
        }
        for (index, call, input) in self.chosen() {
            if self.calls.len() > 1 || call.prefixes.len() > 1 {
                let verdict = (self.judge)(call, &updated.text, input)?;
                if !verdict.failures.is_empty() {
                    return Err(UpdateError::SharedPrefix(self.prefix_for(index).to_owned()));
                } else if !verdict.passes {
                    return Err(UpdateError::StillFails(verdict.complaint));
                }
            }
        }
        Ok(updated)
    }
}
