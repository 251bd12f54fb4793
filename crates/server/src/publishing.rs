//! Which documents get fresh diagnostics, and when. One that was edited gets them at once. Those that
//! something else has changed wait for a pause in the typing.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use lsp_types::{Diagnostic, MessageType};
use mlir_ide::Difference;
use mlir_project::Language;
use mlir_source::Files;

use crate::params::{Failure, Result};
use crate::projects::Wait;
use crate::workspace::{Cause, Standing, Workspace, not_open};

impl Workspace<'_> {
    /// The first document of this standing.
    pub fn next_that_is(&self, standing: Standing) -> Option<String> {
        let mut documents = self.documents.iter();
        let (uri, _) = documents.find(|(_, it)| it.standing == standing)?;
        Some(uri.clone())
    }

    /// Follows an unsaved edit to the `.td` file at `path`.
    pub fn definitions_edited(&mut self, path: &Path) {
        self.projects.generation += 1;
        self.needs_refresh = true;
        for document in self.documents.values_mut() {
            match document.file.language() {
                Language::Mlir => document.invalidate(Standing::Doubtful),
                Language::TableGen if document.file.may_read(path) => {
                    document.invalidate(Standing::Stale)
                }
                Language::TableGen => {}
            }
        }
    }

    /// Decides of each doubtful document whether a definition that it uses has changed.
    fn resolve_doubts(&mut self) {
        let mut projects = Vec::new();
        for (uri, document) in &mut self.documents {
            if document.standing != Standing::Doubtful {
                continue;
            }
            document.standing = Standing::Stale;
            if let Some(old) = document.checked_with.clone() {
                projects.push((uri.clone(), old, document.origin.clone()));
            }
        }
        for (_, _, origin) in &projects {
            self.projects.freshen(origin, &self.files, &mut self.client);
        }
        let mut differences = HashMap::new();
        for (uri, old, origin) in &projects {
            let new = self.projects.get(origin);
            let difference = differences
                .entry((old.dialects().version(), origin))
                .or_insert_with(|| Difference::between(old.dialects(), new.dialects()));
            if let Some(document) = self.documents.get_mut(uri)
                && !document.file.is_affected_by(difference)
            {
                document.standing = Standing::Published;
                document.checked_with = Some(Arc::clone(new));
            }
        }
    }

    /// Does one piece of the work that can wait. Says whether there was any.
    pub fn catch_up(&mut self) -> bool {
        if self.next_that_is(Standing::Doubtful).is_some() {
            // After a panic, they are all stale.
            drop(self.guarded(|workspace| {
                workspace.resolve_doubts();
                Ok(())
            }));
            return true;
        }
        if self.next_that_is(Standing::Stale).is_none() {
            // A dialect is loaded when it is first used, so only now are all the causes known.
            drop(self.guarded(|workspace| {
                workspace.tell_unloaded();
                Ok(())
            }));
        }
        if let Some(uri) = self.next_that_is(Standing::Stale) {
            self.publish(&uri);
            return true;
        }
        if std::mem::take(&mut self.needs_refresh) {
            self.client.refresh();
        }
        false
    }

    fn diagnostics(&mut self, uri: &str) -> Result<Vec<Diagnostic>> {
        self.place_in_project(uri);
        let document = self.documents.get(uri).ok_or_else(|| not_open(uri))?;
        let identity = Files::identity(document.file.path());
        let verdict = document.tool_runs.verdict();
        let mut list = self.ask(uri, Wait::Never, |file, out| {
            Ok(out.diagnostics(&verdict.merged_with(file.problems())))
        })?;
        let causes = self.unloaded.get(&identity).into_iter().flatten();
        list.extend(causes.map(Cause::to_diagnostic));
        Ok(list)
    }

    pub fn publish(&mut self, uri: &str) {
        let diagnostics = self.guarded(|workspace| workspace.diagnostics(uri));
        let Some(document) = self.documents.get_mut(uri) else {
            return;
        };
        document.standing = Standing::Published;
        document.checked_with = None;
        if diagnostics.is_ok() && document.file.language() == Language::Mlir {
            let project = self.projects.get(&document.origin);
            document.tool_runs.checked_with(project);
            document.checked_with = Some(Arc::clone(project));
        }
        let diagnostics = diagnostics.unwrap_or_else(|Failure(_, message)| {
            self.client
                .log(MessageType::Error, format!("cannot check {uri}: {message}"));
            Vec::new()
        });
        self.client
            .publish(uri.into(), document.version, diagnostics);
        self.advance_tool();
    }
}
