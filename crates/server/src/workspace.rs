//! The open files, their projects, and which of them have diagnostics to publish.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_server::ErrorCode;
use mlir_ide::{Features, OpenFile};
use mlir_project::{Config, Language};
use mlir_source::Files;
use serde_json::{Value, json};
use tree_sitter_mlir::counted;

use crate::client::{Client, Level};
use crate::encode::Encoder;
use crate::inbox::Event;
use crate::params::{Failure, Result};
use crate::positions::Positions;
use crate::projects::{Origin, Projects, Wait};

/// More would slow an editor down, and tell its user nothing.
const MAX_DIAGNOSTICS: usize = 1000;

pub struct Document {
    pub file: OpenFile,
    pub positions: Positions,
    pub version: Option<i64>,
    pub origin: Origin,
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
    /// The documents whose diagnostics are out of date, the one that was last edited first.
    pub unpublished: VecDeque<String>,
    /// Whether an edit or a load has changed the answers for other files.
    pub needs_refresh: bool,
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
            projects: Projects::new(events),
            unpublished: VecDeque::new(),
            needs_refresh: false,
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

    pub fn mark_edited(&mut self, uri: &str) {
        self.unpublished.retain(|other| other != uri);
        self.unpublished.push_front(uri.to_owned());
    }

    /// Has the documents that `is_affected` accepts analysed again.
    pub fn invalidate(&mut self, is_affected: impl Fn(&Document) -> bool) {
        for (uri, document) in self
            .documents
            .iter_mut()
            .filter(|(_, document)| is_affected(document))
        {
            document.file.invalidate();
            if !self.unpublished.contains(uri) {
                self.unpublished.push_back(uri.clone());
                self.needs_refresh = true;
            }
        }
    }

    pub fn definitions_changed(&mut self) {
        self.projects.generation += 1;
        self.invalidate(|_| true);
    }

    /// Brings a project's settings up to date, and takes what a search has found.
    pub fn settle(&mut self, origin: &Origin, wait: Wait) {
        let has_new_settings = self.projects.update(origin, &self.files, &mut self.client);
        if self.projects.adopt(origin, wait, &mut self.client) || has_new_settings {
            self.invalidate(|document| document.origin == *origin);
        }
    }

    /// Not every client watches files, so the settings are looked for whenever a document has changed.
    pub fn place_in_project(&mut self, uri: &str) {
        let Some(origin) = self
            .documents
            .get(uri)
            .map(|document| self.origin_of(document.file.path()))
        else {
            return;
        };
        self.settle(&origin, Wait::Never);
        let Some(document) = self
            .documents
            .get_mut(uri)
            .filter(|document| document.origin != origin)
        else {
            return;
        };
        let former = std::mem::replace(&mut document.origin, origin);
        document.file.invalidate();
        self.mark_edited(uri);
        self.needs_refresh = true;
        self.release(&former);
    }

    /// Frees a project that no open file is in.
    pub fn release(&mut self, origin: &Origin) {
        if self
            .documents
            .values()
            .all(|document| document.origin != *origin)
        {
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
        let origin = self
            .documents
            .get(uri)
            .ok_or_else(|| not_open(uri))?
            .origin
            .clone();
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
            self.client.show(Level::Warning, &notice);
        }
        answered
    }

    pub fn diagnostics(&mut self, uri: &str) -> Result<Vec<Value>> {
        self.place_in_project(uri);
        self.ask(uri, Wait::Never, |features, encoder| {
            let problems = features.problems();
            let mut list: Vec<_> = problems.iter().take(MAX_DIAGNOSTICS).map(|it| encoder.problem(it)).collect();
            if let Some(next) = problems.get(MAX_DIAGNOSTICS) {
                let message = format!("not shown, from here on: {}", counted(problems.len() - MAX_DIAGNOSTICS, "more fault"));
                list.push(json!({ "range": encoder.span(&next.range), "severity": 3, "source": "mlir-syntax", "message": message }));
            }
            Ok(list)
        })
    }

    pub fn publish(&mut self, uri: &str, diagnostics: Vec<Value>) {
        self.unpublished.retain(|other| other != uri);
        let mut params = json!({ "uri": uri });
        params["diagnostics"] = diagnostics.into();
        if let Some(version) = self
            .documents
            .get(uri)
            .and_then(|document| document.version)
        {
            params["version"] = version.into();
        }
        self.client
            .notify("textDocument/publishDiagnostics", params);
    }
}
