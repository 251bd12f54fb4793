//! What the client tells.

use std::path::{Path, PathBuf};

use mlir_ide::OpenFile;
use mlir_project::{CONFIG_NAME, Language};
use mlir_source::Files;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::params::{DOCUMENT, Result, get};
use crate::positions::{Positions, Span};
use crate::projects::{Origin, Wait};
use crate::uri;
use crate::workspace::{Document, Workspace, not_open};

/// The `FileChangeType` of a file that was neither made nor deleted.
const CHANGED: u8 = 2;

#[derive(Deserialize)]
struct Change<'a> {
    range: Option<Span>,
    text: &'a str,
}

#[derive(Deserialize)]
struct FileEvent<'a> {
    uri: &'a str,
    #[serde(rename = "type")]
    kind: u8,
}

/// The paths in a list of workspace folders.
pub fn folders(list: &Value) -> Vec<PathBuf> {
    (list.as_array().into_iter().flatten())
        .filter_map(|folder| uri::to_path(folder["uri"].as_str()?))
        .collect()
}

impl Workspace<'_> {
    pub fn notified(&mut self, method: &str, params: &Value) -> Result<()> {
        match method {
            "initialized" => self.watch_files(),
            "textDocument/didOpen" => self.open(params)?,
            "textDocument/didChange" => self.change(params)?,
            "textDocument/didClose" => self.close(get(params, DOCUMENT)?),
            "textDocument/didSave" => self.saved(get(params, DOCUMENT)?),
            "workspace/didChangeWatchedFiles" => {
                self.files_changed(&get::<Vec<_>>(params, "/changes")?)
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed = folders(&params["event"]["removed"]);
                self.folders.retain(|folder| !removed.contains(folder));
                self.folders.extend(folders(&params["event"]["added"]));
                self.invalidate(|_| true);
            }
            _ => {}
        }
        Ok(())
    }

    fn watch_files(&mut self) {
        if self.client.abilities.watches_files {
            let registration = json!({
                "id": "definitions",
                "method": "workspace/didChangeWatchedFiles",
                "registerOptions": { "watchers": [{ "globPattern": "**/*.td" }, { "globPattern": "**/*.toml" }] },
            });
            self.client.request(
                "client/registerCapability",
                json!({ "registrations": [registration] }),
            );
        }
    }

    /// A buffer with no file counts as one in the first folder.
    fn path_of(&self, uri: &str) -> PathBuf {
        uri::to_path(uri).unwrap_or_else(|| {
            let name = uri.replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
            self.folders.first().cloned().unwrap_or_default().join(name)
        })
    }

    fn open(&mut self, params: &Value) -> Result<()> {
        let (uri, text): (&str, &str) =
            (get(params, DOCUMENT)?, get(params, "/textDocument/text")?);
        let path = self.path_of(uri);
        let language = match get::<Option<&str>>(params, "/textDocument/languageId")? {
            Some("mlir") => Language::Mlir,
            Some("tablegen") => Language::TableGen,
            _ => Language::of(&path),
        };
        self.uris.insert(Files::identity(&path), uri.to_owned());
        let document = Document {
            positions: Positions::new(text, self.client.abilities.encoding),
            version: get(params, "/textDocument/version")?,
            origin: self.origin_of(&path),
            file: OpenFile::new(path, language, text.to_owned()),
        };
        self.documents.insert(uri.to_owned(), document);
        self.text_changed(uri);
        Ok(())
    }

    fn change(&mut self, params: &Value) -> Result<()> {
        let (uri, changes): (&str, Vec<Change<'_>>) =
            (get(params, DOCUMENT)?, get(params, "/contentChanges")?);
        let Document {
            file,
            positions,
            version,
            ..
        } = self.documents.get_mut(uri).ok_or_else(|| not_open(uri))?;
        *version = get(params, "/textDocument/version")?;
        for change in changes {
            let range = change.range.map_or(0..file.text().len(), |span| {
                positions.range(file.text(), span)
            });
            file.edit(range.clone(), change.text);
            positions.edit(file.text(), range, change.text.len());
        }
        self.text_changed(uri);
        Ok(())
    }

    /// Other files read an open `.td` file as the editor has it.
    fn text_changed(&mut self, uri: &str) {
        self.mark_edited(uri);
        let file = &self.documents[uri].file;
        if file.language() == Language::TableGen && !holds(&self.files, file.path(), file.text()) {
            self.files.set_unsaved(file.path(), file.text().as_bytes());
            self.definitions_changed();
        }
    }

    fn close(&mut self, uri: &str) {
        let Some(Document { file, origin, .. }) = self.documents.remove(uri) else {
            return;
        };
        self.uris.retain(|_, other| other != uri);
        self.publish(uri, Vec::new());
        if matches!(origin, Origin::Loose(_)) {
            self.release(&origin);
        }
        if file.language() == Language::TableGen {
            self.files.forget_unsaved(file.path());
            if !holds(&self.files, file.path(), file.text()) {
                self.definitions_changed();
            }
        }
    }

    fn saved(&mut self, uri: &str) {
        match self
            .documents
            .get(uri)
            .map(|document| (document.file.language(), document.origin.clone()))
        {
            // It may include other files now, or be included.
            Some((Language::TableGen, origin)) => {
                self.settle(&origin, Wait::Never);
                self.projects
                    .freshen(&origin, &self.files, &mut self.client);
            }
            Some(_) => self.place_in_project(uri),
            None => self.files_changed(&[FileEvent { uri, kind: CHANGED }]),
        }
    }

    fn files_changed(&mut self, events: &[FileEvent<'_>]) {
        let (mut needs_search, mut needs_load) = (false, false);
        for event in events {
            let Some(path) = uri::to_path(event.uri) else {
                continue;
            };
            let is_tablegen = Language::named_by(&path) == Some(Language::TableGen);
            needs_search |= is_tablegen && event.kind != CHANGED;
            needs_load |= is_tablegen || path.ends_with(CONFIG_NAME) || self.is_overlay(&path);
        }
        if needs_load {
            // The editor's text stays the true one, whatever the disk holds now.
            let open = self.documents.values().map(|document| &document.file);
            for file in open.filter(|file| file.language() == Language::TableGen) {
                self.files.set_unsaved(file.path(), file.text().as_bytes());
            }
            self.definitions_changed();
        }
        if needs_search {
            self.projects.search_again(&self.files, &mut self.client);
        }
    }

    fn is_overlay(&self, path: &Path) -> bool {
        let origins = self.projects.origins();
        let mut overlays = origins
            .iter()
            .flat_map(|origin| &self.projects.get(origin).config().overlays);
        overlays.any(|overlay| Files::identity(overlay) == Files::identity(path))
    }
}

fn holds(files: &Files, path: &Path, text: &str) -> bool {
    files
        .read(path, text.len() + 1)
        .is_ok_and(|saved| saved == text.as_bytes())
}
