//! The open files and their projects.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use lsp_server::ErrorCode;
use lsp_types::MessageType;
use mlir_ide::{Features, OpenFile};
use mlir_project::{Config, Language, Project};
use mlir_source::Files;

use crate::client::Client;
use crate::encode::Encoder;
use crate::inbox::Event;
use crate::params::{Failure, Result};
use crate::positions::Positions;
use crate::projects::{Origin, Projects, Wait};
use crate::tool::{ToolRuns, ToolSettings};

/// How a document's diagnostics stand, from the least to the most urgent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Published,
    /// A `.td` file was edited, perhaps in a definition that it uses.
    Doubtful,
    /// Its project, or a file that it reads, has changed.
    Stale,
    Edited,
}

pub struct Document {
    pub file: OpenFile,
    pub positions: Positions,
    pub version: Option<i32>,
    pub origin: Origin,
    pub standing: Standing,
    /// For MLIR, the project that its published diagnostics hold for.
    pub checked_with: Option<Arc<Project>>,
    pub tool_runs: ToolRuns,
}

/// Why some definitions are missing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    /// It counts from 0.
    pub line: u32,
    pub message: String,
}

/// By the identity of the file that they are shown in.
pub type Causes = BTreeMap<PathBuf, BTreeSet<Cause>>;

impl Document {
    pub fn invalidate(&mut self, standing: Standing) {
        self.file.invalidate();
        self.standing = self.standing.max(standing);
    }
}

pub struct Workspace<'a> {
    pub client: Client<'a>,
    pub folders: Vec<PathBuf>,
    /// By their URIs.
    pub documents: BTreeMap<String, Document>,
    /// Their URIs, by the identities of their files.
    pub uris: HashMap<PathBuf, String>,
    /// The disk, under the `.td` files that are open.
    pub files: Files,
    pub projects: Projects,
    pub events: Sender<Event>,
    /// Whether an edit or a load has changed the answers for other files.
    pub needs_refresh: bool,
    pub tool: Option<ToolSettings>,
    /// Those that are published.
    pub unloaded: Causes,
    /// The projects that have had their one notice of it.
    pub told_of_unloaded: BTreeSet<Origin>,
}

pub fn not_open(uri: &str) -> Failure {
    Failure(ErrorCode::InvalidParams, format!("{uri} is not open"))
}

impl<'a> Workspace<'a> {
    pub fn new(client: Client<'a>, events: Sender<Event>) -> Self {
        Self {
            client,
            folders: Vec::new(),
            documents: BTreeMap::new(),
            uris: HashMap::new(),
            files: Files::default(),
            projects: Projects::default(),
            events,
            needs_refresh: false,
            tool: None,
            unloaded: Causes::new(),
            told_of_unloaded: BTreeSet::new(),
        }
    }

    pub fn origin_of(&self, path: &Path) -> Origin {
        let folders = self
            .folders
            .iter()
            .filter(|folder| path.starts_with(folder));
        match (
            Config::nearest(path, &self.files),
            folders.max_by_key(|folder| folder.as_os_str().len()),
        ) {
            (Some(settings), _) => Origin::Settings(settings),
            (None, Some(folder)) => Origin::Folder(folder.clone()),
            (None, None) => Origin::Loose(path.parent().unwrap_or(path).to_owned()),
        }
    }

    /// After a panic, only the texts are trusted.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|panic| {
            for document in self.documents.values_mut() {
                document.file.reset();
                document.checked_with = None;
            }
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(panic.downcast_ref::<&str>().copied());
            let message = format!("a bug in mlir-syntax: {}", cause.unwrap_or("a panic"));
            Err(Failure(ErrorCode::InternalError, message))
        })
    }

    /// Has the documents that `is_affected` accepts analysed again.
    pub fn invalidate(&mut self, is_affected: impl Fn(&Document) -> bool) {
        for document in self.documents.values_mut().filter(|it| is_affected(it)) {
            document.invalidate(Standing::Stale);
            self.needs_refresh = true;
        }
    }

    /// Starts to look for the dialects of a folder that has no settings.
    pub fn search(&mut self, origin: &Origin) {
        let mut open = Vec::new();
        for Document { file, .. } in self.documents.values().filter(|it| it.origin == *origin) {
            if file.language() == Language::Mlir {
                open.push(OpenFile::new(
                    file.path().into(),
                    Language::Mlir,
                    file.text().into(),
                ));
            }
        }
        self.projects
            .search(origin, open, &self.files, &self.events, &mut self.client);
    }

    pub fn definitions_changed(&mut self) {
        self.projects.generation += 1;
        self.invalidate(|_| true);
    }

    /// Brings a project's settings up to date, and takes what a search has found.
    pub fn settle(&mut self, origin: &Origin, wait: Wait) {
        let is_new = !self.projects.has(origin);
        let has_new_settings = self.projects.update(origin, &self.files, &mut self.client);
        if is_new && !matches!(origin, Origin::Settings(_)) {
            self.search(origin);
        }
        let analysed = self.projects.adopt(origin, wait, &mut self.client);
        if analysed.is_some() || has_new_settings {
            self.invalidate(|document| document.origin == *origin);
        }
        for file in analysed.into_iter().flatten() {
            let is_same =
                |open: &OpenFile| open.path() == file.path() && open.text() == file.text();
            let mut documents = self.documents.values_mut();
            if let Some(document) = documents.find(|it| it.origin == *origin && is_same(&it.file)) {
                document.file = file;
                // Its sections are kept if the dialects are still the ones that it was analysed with.
                document.file.invalidate();
            }
        }
    }

    /// Not every client watches files, so the settings are looked for whenever a document has changed.
    pub fn place_in_project(&mut self, uri: &str) {
        let Some(document) = self.documents.get(uri) else {
            return;
        };
        let (former, origin) = (
            document.origin.clone(),
            self.origin_of(document.file.path()),
        );
        if former != origin
            && let Some(document) = self.documents.get_mut(uri)
        {
            document.origin = origin.clone();
            document.invalidate(Standing::Edited);
            self.needs_refresh = true;
            self.release(&former);
        }
        self.settle(&origin, Wait::Never);
    }

    /// Takes what the tool has found, and starts the runs that are due.
    pub fn advance_tool(&mut self) {
        let Some(settings) = &self.tool else {
            return;
        };
        for document in self.documents.values_mut() {
            if document.tool_runs.collect() {
                document.standing = document.standing.max(Standing::Stale);
            }
            if self.projects.has(&document.origin) {
                let (project, text) = (self.projects.get(&document.origin), document.file.text());
                (document.tool_runs).start_if_due(settings, project, text, &self.events);
            }
        }
    }

    /// Frees a project that no open file is in.
    pub fn release(&mut self, origin: &Origin) {
        if self.documents.values().all(|it| it.origin != *origin) {
            self.projects.forget(origin, &mut self.client);
        }
    }

    /// Runs `answer` on the present analysis of a document.
    pub fn ask<T>(
        &mut self,
        uri: &str,
        wait: Wait,
        answer: impl FnOnce(&dyn Features, &mut Encoder<'_>) -> Result<T>,
    ) -> Result<T> {
        let document = self.documents.get(uri).ok_or_else(|| not_open(uri))?;
        let origin = document.origin.clone();
        self.settle(&origin, wait);
        let document = self.documents.get_mut(uri).ok_or_else(|| not_open(uri))?;
        // A `.td` file is evaluated from `files`, and needs no dialect.
        if document.file.language() == Language::Mlir || wait == Wait::ToTheEnd {
            self.projects
                .freshen(&origin, &self.files, &mut self.client);
        }
        let (text, features) = document
            .file
            .text_and_analysis(self.projects.get(&origin), &self.files);
        let mut encoder = Encoder {
            uri,
            text,
            positions: &document.positions,
            abilities: self.client.abilities,
            open: &self.uris,
            others: HashMap::new(),
            notice: None,
        };
        let answered = answer(&*features, &mut encoder);
        if let Some(notice) = encoder.notice {
            self.client.show(MessageType::Warning, &notice);
        }
        answered
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::sync::mpsc;

    use super::{Client, Failure, Workspace};

    #[test]
    fn a_panic_becomes_an_error() {
        let mut workspace = Workspace::new(Client::new(io::sink()), mpsc::channel().0);
        let failure = workspace.guarded::<()>(|_| panic!("out of {}", "luck"));
        let Failure(code, message) = failure.unwrap_err();
        assert_eq!(code as i32, -32603);
        assert_eq!(message, "a bug in mlir-syntax: out of luck");
    }
}
