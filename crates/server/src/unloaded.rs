//! Says what could not be loaded for the open MLIR files: once for each cause, where it is to be mended.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lsp_types::{self as lsp, DiagnosticSeverity, MessageType};
use mlir_project::{Language, Level};
use mlir_source::Files;
use tree_sitter_mlir::Code;

use crate::encode::diagnostic;
use crate::projects::{Origin, Wait};
use crate::uri;
use crate::workspace::{Cause, Causes, Standing, Workspace};

impl Cause {
    pub fn to_diagnostic(&self) -> lsp::Diagnostic {
        let start_of = |line| lsp::Position::new(line, 0);
        let range = lsp::Range::new(start_of(self.line), start_of(self.line.saturating_add(1)));
        lsp::Diagnostic {
            code: Some(Code::Unchecked.name().to_owned().into()),
            ..diagnostic(range, DiagnosticSeverity::Warning, &self.message)
        }
    }
}

/// Takes `path:line: message` apart. A column may follow the line.
fn placed(warning: &str, files: &Files) -> Option<(PathBuf, Cause)> {
    for (end, separator) in warning.match_indices(": ") {
        let (mut path, mut line) = (&warning[..end], None);
        while let Some((before, number)) = path.rsplit_once(':')
            && let Ok(number) = number.parse::<u32>()
        {
            (path, line) = (before, Some(number));
        }
        if let Some(line) = line
            && files.is_file(Path::new(path))
        {
            let cause = Cause {
                line: line.saturating_sub(1),
                message: warning[end + separator.len()..].to_owned(),
            };
            return Some((path.into(), cause));
        }
    }
    None
}

impl Workspace<'_> {
    /// Publishes what has changed since the last call. The projects of the open MLIR files must be fresh.
    pub fn tell_unloaded(&mut self) {
        let mut causes = self.causes();
        self.leave_out_what_is_shown(&mut causes);
        let former = std::mem::replace(&mut self.unloaded, causes);
        let paths = BTreeSet::from_iter(former.keys().chain(self.unloaded.keys()));
        for path in paths {
            let causes = self.unloaded.get(path);
            if causes == former.get(path) || self.projects.has_bad_settings_at(path) {
                continue;
            }
            let uri = self.uris.get(path);
            if let Some(document) = uri.and_then(|uri| self.documents.get_mut(uri)) {
                document.standing = document.standing.max(Standing::Stale);
                continue;
            }
            let list = causes.into_iter().flatten().map(Cause::to_diagnostic);
            self.client
                .publish(uri::from_path(path), None, list.collect());
        }
    }

    fn causes(&mut self) -> Causes {
        let mut origins = BTreeSet::new();
        for document in self.documents.values() {
            if document.file.language() == Language::Mlir && self.projects.has(&document.origin) {
                origins.insert(&document.origin);
            }
        }
        let mut causes = Causes::new();
        for origin in origins {
            let project = self.projects.get(origin);
            if project.config().levels.get(&Code::Unchecked) == Some(&Level::Off) {
                continue;
            }
            // Many editors list only the diagnostics of open files, so a notice points to the first.
            if let Some(first) = project.dialects().warnings().next()
                && !self.files.has_unsaved()
                && self.told_of_unloaded.insert(origin.clone())
            {
                let notice = format!("some definitions could not be loaded: {first}");
                self.client.show(MessageType::Warning, &notice);
            }
            let failures = self.projects.failures(origin).iter().map(String::as_str);
            for warning in failures.chain(project.dialects().warnings()) {
                let (path, cause) = match (placed(warning, &self.files), origin) {
                    (Some(placed), _) => placed,
                    (None, Origin::Settings(path)) => {
                        let message = warning.to_owned();
                        (path.clone(), Cause { line: 0, message })
                    }
                    // Without settings the files were guessed, and nobody asked for this one.
                    (None, _) => continue,
                };
                let in_file = causes.entry(Files::identity(&path)).or_default();
                in_file.insert(cause);
            }
        }
        causes
    }

    /// An open `.td` file shows its own faults, and a file of bad settings shows what is wrong with it.
    fn leave_out_what_is_shown(&mut self, causes: &mut Causes) {
        causes.retain(|path, in_file| {
            if let Some(uri) = self.uris.get(path).cloned() {
                let lines = self.ask(&uri, Wait::Never, |file, out| {
                    let starts = file.problems().iter().map(|it| it.range.start);
                    Ok(BTreeSet::from_iter(starts.map(|it| out.position(it).line)))
                });
                let lines = lines.unwrap_or_default();
                in_file.retain(|cause| !lines.contains(&cause.line));
            }
            !in_file.is_empty() && !self.projects.has_bad_settings_at(path)
        });
    }
}
