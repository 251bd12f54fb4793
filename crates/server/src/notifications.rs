//! What the client tells.

use std::path::{Path, PathBuf};

use lsp_types::{self as lsp, FileChangeType, FileEvent};
use mlir_ide::OpenFile;
use mlir_project::{CONFIG_NAME, Language};
use mlir_source::Files;
use serde_json::Value;

use crate::params::{DOCUMENT, Result, get, reply};
use crate::positions::Positions;
use crate::projects::{Origin, Wait};
use crate::tool::ToolRuns;
use crate::uri;
use crate::workspace::{Document, Standing, Workspace, not_open};

/// The paths in a list of workspace folders.
pub fn folders(list: &Value) -> Vec<PathBuf> {
    (list.as_array().into_iter().flatten())
        .filter_map(|folder| uri::to_path(folder["uri"].as_str()?))
        .collect()
}

impl Workspace<'_> {
    pub fn notified(&mut self, method: &str, params: &Value) -> Result<()> {
        match method {
            "initialized" if self.client.abilities.watches_files => self.watch_files()?,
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

    fn watch_files(&mut self) -> Result<()> {
        let watcher = |glob: &str, kind| lsp::FileSystemWatcher::new(glob.to_owned().into(), kind);
        let watchers = vec![
            watcher("**/*.td", None),
            watcher("**/*.toml", None),
            // When a folder is moved, editors tell of the folder and not of its files.
            watcher("**/*", Some(lsp::WatchKind::Create)),
            watcher("**/*", Some(lsp::WatchKind::Delete)),
        ];
        let registration = lsp::Registration {
            id: "definitions".into(),
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: Some(reply(lsp::DidChangeWatchedFilesRegistrationOptions {
                watchers,
            })?),
        };
        let params = lsp::RegistrationParams::new(vec![registration]);
        self.client.request::<lsp::RegistrationRequest>(params);
        Ok(())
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
            standing: Standing::Edited,
            checked_with: None,
            tool_runs: ToolRuns::default(),
        };
        self.documents.insert(uri.to_owned(), document);
        self.text_changed(uri);
        Ok(())
    }

    fn change(&mut self, params: &Value) -> Result<()> {
        let uri: &str = get(params, DOCUMENT)?;
        let changes: Vec<Value> = get(params, "/contentChanges")?;
        let document = self.documents.get_mut(uri).ok_or_else(|| not_open(uri))?;
        document.version = get(params, "/textDocument/version")?;
        document.standing = Standing::Edited;
        document.tool_runs.text_changed();
        let Document {
            file, positions, ..
        } = document;
        for change in &changes {
            let text: &str = get(change, "/text")?;
            let range = positions.range(file.text(), get(change, "/range")?);
            file.edit(range.clone(), text);
            positions.edit(file.text(), range, text.len());
        }
        self.text_changed(uri);
        Ok(())
    }

    /// Other files read an open `.td` file as the editor has it.
    fn text_changed(&mut self, uri: &str) {
        let file = &self.documents[uri].file;
        // Their lines may have moved. Those that still hold are told again at the next pause.
        self.unloaded.remove(&Files::identity(file.path()));
        if file.language() == Language::TableGen && !holds(&self.files, file.path(), file.text()) {
            let path = file.path().to_owned();
            self.files.set_unsaved(&path, file.text().as_bytes());
            self.definitions_edited(&path);
        }
    }

    fn close(&mut self, uri: &str) {
        let Some(Document { file, origin, .. }) = self.documents.remove(uri) else {
            return;
        };
        self.uris.retain(|_, other| other != uri);
        self.client.publish(uri.into(), None, Vec::new());
        self.unloaded.remove(&Files::identity(file.path()));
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
        let Some(document) = self.documents.get_mut(uri) else {
            return self.files_changed(&[FileEvent::new(uri.into(), FileChangeType::Changed)]);
        };
        if document.file.language() == Language::Mlir {
            document.tool_runs.saved();
            self.place_in_project(uri);
            return self.advance_tool();
        }
        // It may include other files now, or be included.
        let origin = document.origin.clone();
        self.settle(&origin, Wait::Never);
        self.projects
            .freshen(&origin, &self.files, &mut self.client);
        self.invalidate(|_| true);
    }

    fn files_changed(&mut self, events: &[FileEvent]) {
        let (mut needs_search, mut needs_load) = (false, false);
        for event in events {
            let Some(path) = uri::to_path(&event.uri.0) else {
                continue;
            };
            let is_tablegen = Language::named_by(&path) == Some(Language::TableGen);
            let is_new_folder =
                event.kind == FileChangeType::Created && self.holds_definitions(&path);
            needs_search |= is_new_folder || (is_tablegen && event.kind != FileChangeType::Changed);
            needs_load |= is_new_folder
                || is_tablegen
                || path.ends_with(CONFIG_NAME)
                || self.is_overlay(&path);
            needs_load |=
                event.kind == FileChangeType::Deleted && self.may_have_held_definitions(&path);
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
            for origin in self.projects.origins() {
                if matches!(origin, Origin::Folder(_)) {
                    self.search(&origin);
                }
            }
        }
    }

    fn holds_definitions(&self, folder: &Path) -> bool {
        let has = |extension| !self.files.list(folder, extension, usize::MAX).is_empty();
        folder.is_dir() && (has("td") || has("toml"))
    }

    /// What is gone cannot be looked into. In a folder of dialects, a name with no extension may have been a folder.
    fn may_have_held_definitions(&self, gone: &Path) -> bool {
        self.projects.origins().iter().any(|origin| {
            let config = self.projects.get(origin).config();
            let lists = [
                &config.dialects,
                &config.guessed_dialects,
                &config.includes,
                &config.overlays,
            ];
            lists.into_iter().flatten().any(|used| {
                used.starts_with(gone) || (gone.starts_with(used) && gone.extension().is_none())
            })
        })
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
