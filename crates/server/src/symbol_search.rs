//! `workspace/symbol`. It reads the projects on other threads, so that no other request waits for it.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lsp_server::{ErrorCode, RequestId};
use lsp_types::SymbolInformation;

use crate::params::{Failure, Result, reply};
use crate::projects::{Origin, Wait};
use crate::symbol_index::{Query, SymbolIndex, fits};
use crate::task;
use crate::workspace::Workspace;

const MAX_FOUND: usize = 1000;

type Found = Vec<SymbolInformation>;

#[derive(Default)]
pub struct SymbolSearches {
    index: Arc<Mutex<SymbolIndex>>,
    /// Each with its query. They start once the projects are known.
    waiting: Vec<(RequestId, String)>,
    running: Vec<(RequestId, Receiver<Found>)>,
}

impl SymbolSearches {
    pub fn add(&mut self, id: RequestId, query: &str) {
        self.waiting.push((id, query.to_lowercase()));
    }

    /// Starts those that can start, and answers those that have ended.
    pub fn advance(&mut self, workspace: &mut Workspace<'_>, wait: Wait) {
        for (id, query) in std::mem::take(&mut self.waiting) {
            match workspace.guarded(|workspace| self.start(&query, workspace, wait)) {
                Ok(Some(result)) => self.running.push((id, result)),
                Ok(None) => self.waiting.push((id, query)),
                Err(failure) => workspace.client.reply(id, Err(failure)),
            }
        }
        let timeout = if wait == Wait::ToTheEnd {
            Duration::MAX
        } else {
            Duration::ZERO
        };
        self.running.retain(|(id, result)| {
            let result = match result.recv_timeout(timeout) {
                Ok(found) => reply(found),
                Err(RecvTimeoutError::Timeout) => return true,
                Err(RecvTimeoutError::Disconnected) => {
                    let message = "a bug in mlir-syntax: the search for symbols failed";
                    Err(Failure(ErrorCode::InternalError, message.to_owned()))
                }
            };
            workspace.client.reply(id.clone(), result);
            false
        });
    }

    /// An empty query lists only the open files. `None` if dialects are still being looked for.
    fn start(
        &self,
        text: &str,
        workspace: &mut Workspace<'_>,
        wait: Wait,
    ) -> Result<Option<Receiver<Found>>> {
        let mut origins = BTreeSet::<Origin>::new();
        if !text.is_empty() {
            origins.extend(workspace.folders.iter().map(|it| workspace.origin_of(it)));
            origins.extend(workspace.projects.origins());
        }
        for origin in &origins {
            workspace.settle(origin, wait);
        }
        if origins.iter().any(|it| workspace.projects.is_searching(it)) {
            return Ok(None);
        }
        let mut found = in_open_files(text, workspace)?;
        let query = Query {
            text: text.to_owned(),
            projects: Vec::from_iter(origins.iter().map(|it| workspace.projects.get(it).clone())),
            skipped: workspace.uris.keys().cloned().collect(),
            abilities: workspace.client.abilities,
        };
        let index = Arc::clone(&self.index);
        Ok(Some(task::spawn(&workspace.events, move || {
            let mut index = index.lock().unwrap_or_else(PoisonError::into_inner);
            let index = &mut *index;
            found.extend(task::in_own_pool(|| index.search(query, MAX_FOUND)));
            found.truncate(MAX_FOUND);
            found
        })))
    }
}

fn in_open_files(query: &str, workspace: &mut Workspace<'_>) -> Result<Found> {
    let mut found = Vec::new();
    for uri in Vec::from_iter(workspace.documents.keys().cloned()) {
        workspace.ask(&uri, Wait::Never, |file, out| {
            let symbols = file.outline();
            let fitting = symbols.iter().filter(|it| fits(&it.name, it.kind, query));
            found.extend(fitting.map(|it| out.flat_symbol(it, out.abilities.search_kinds)));
            Ok(())
        })?;
    }
    Ok(found)
}
