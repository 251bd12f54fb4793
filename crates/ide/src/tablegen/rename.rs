//! Renaming across the project. Whatever is not certain is refused.

use std::ops::Range;
use std::path::Path;

use mlir_project::Evaluation;
use mlir_source::{Files, LineIndex};
use tablegen_eval::{Name, NameKind};

use super::View;
use super::meaning::first_difference;
use super::names::{Mentions, spelling};
use super::syntax::{Syntax, is_identifier};
use crate::answers::Place;
use crate::features::NO_NAME;
use crate::tree::path_to;

fn file_and_line(path: &Path, text: &str, offset: usize) -> String {
    let line = LineIndex::new(text.as_bytes()).line_of(offset) + 1;
    format!("{}:{line}", path.file_name().unwrap_or_default().display())
}

impl View<'_> {
    pub(super) fn renaming(
        &self,
        offset: usize,
        new: &str,
    ) -> Result<Vec<(Place, String)>, String> {
        let name = self.names_at(offset).next().ok_or(NO_NAME)?;
        let old = spelling(&name.location);
        if !is_identifier(new) {
            return Err(format!("`{new}` is not a TableGen identifier"));
        }
        if old != spelling(&name.definition) || !is_identifier(old) {
            return Err(format!(
                "the name `{old}` is put together at {}",
                name.definition
            ));
        }
        if old == new {
            return Ok(Vec::new());
        }
        let mentions = self.mentions(offset, true);
        let is_ours = |path: &Path| {
            mentions
                .searched
                .iter()
                .any(|(searched, _)| searched == path)
        };
        if let Some((_, location)) = mentions.found().find(|(key, _)| !is_ours(&key.0)) {
            return Err(format!(
                "`{old}` is also written outside the project, at {location}"
            ));
        }
        check_all_are_known(&mentions, old)?;
        self.check_is_free(name, &mentions, new)?;
        self.check_same_meaning(name, &mentions, new)?;
        Ok(mentions
            .found()
            .map(|(key, at)| (mentions.place(key, at), new.to_owned()))
            .collect())
    }

    /// No statement that mentions the name may have the new one, and no global of its kind may.
    fn check_is_free(&self, name: &Name, mentions: &Mentions, new: &str) -> Result<(), String> {
        let is_global = !matches!(
            name.kind,
            NameKind::Parameter | NameKind::Variable | NameKind::Field
        );
        let mut others = self.state.evaluation.analysis.names.iter();
        if let Some(other) = others
            .find(|other| is_global && other.kind == name.kind && spelling(&other.location) == new)
        {
            return Err(format!(
                "`{new}` is already defined, at {}",
                other.definition
            ));
        }
        for (path, text) in &mentions.searched {
            let syntax = Syntax::of(text);
            let starts: Vec<_> = mentions
                .found()
                .filter(|(key, _)| key.0 == *path)
                .map(|(key, _)| key.1)
                .collect();
            for token in syntax
                .tokens
                .iter()
                .filter(|&token| text[token.clone()] == *new)
            {
                let statement = path_to(syntax.root(), token.start)
                    .get(1)
                    .map(|node| node.byte_range());
                if statement.is_some_and(|range| starts.iter().any(|start| range.contains(start))) {
                    return Err(format!(
                        "`{new}` is already used at {}",
                        file_and_line(path, text, token.start)
                    ));
                }
            }
        }
        Ok(())
    }

    /// Evaluates the files again. A record may also be named by a string that is computed, and the new
    /// name may hide a field, or be hidden by one.
    fn check_same_meaning(
        &self,
        name: &Name,
        mentions: &Mentions,
        new: &str,
    ) -> Result<(), String> {
        let mut renamed = self.files.clone();
        let mut texts = Vec::new();
        for (path, text) in &mentions.searched {
            let ranges: Vec<Range<usize>> = mentions
                .found()
                .filter(|(key, _)| key.0 == *path)
                .map(|(_, at)| at.span())
                .collect();
            let mut changed = text.clone();
            ranges
                .into_iter()
                .rev()
                .for_each(|range| changed.replace_range(range, new));
            renamed.set_unsaved(path, changed.as_bytes());
            texts.push(changed);
        }
        let check = |path: &Path, before: &str, after: &str| {
            let evaluate = |text, files: &Files| self.project.evaluate_tablegen(path, text, files);
            compare(
                &evaluate(before, self.files),
                &evaluate(after, &renamed),
                spelling(&name.location),
                new,
            )
        };
        for ((path, before), after) in mentions.searched.iter().zip(&texts) {
            check(path, before, after)?;
        }
        // A record may inherit two fields in a file that names neither.
        if name.kind == NameKind::Field {
            for (path, text) in &mentions.silent_includers {
                check(path, text, text)?;
            }
        }
        Ok(())
    }
}

fn compare(before: &Evaluation, after: &Evaluation, old: &str, new: &str) -> Result<(), String> {
    let (before, after) = (&before.analysis, &after.analysis);
    if let Some(fault) = after.faults.first()
        && after.faults.len() > before.faults.len()
    {
        return Err(format!(
            "that would cause a fault at {}: {}",
            fault.location, fault.message
        ));
    }
    match first_difference(before, after, old, new) {
        Some(what) => Err(format!("that would change {what}")),
        None => Ok(()),
    }
}

/// An identifier that evaluation never reached, as under an `#ifdef`, may or may not be the same name.
fn check_all_are_known(mentions: &Mentions, old: &str) -> Result<(), String> {
    for (path, text) in &mentions.searched {
        let tokens = Syntax::of(text).tokens;
        let is_cast = |three: &&[Range<usize>]| {
            three
                .iter()
                .map(|it| &text[it.clone()])
                .eq([">", "(", &format!("\"{old}\"")])
        };
        if let Some(cast) = tokens.windows(3).find(is_cast) {
            return Err(format!(
                "a string names `{old}` at {}",
                file_and_line(path, text, cast[2].start)
            ));
        }
        let mut tokens = tokens.into_iter();
        let is_known = |start| mentions.known.contains_key(&(path.clone(), start));
        if let Some(token) =
            tokens.find(|token| text[token.clone()] == *old && !is_known(token.start))
        {
            return Err(format!(
                "what `{old}` means at {} is not known",
                file_and_line(path, text, token.start)
            ));
        }
    }
    Ok(())
}
