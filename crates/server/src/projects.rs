//! The projects of the open files: read from their settings, or else found in the background.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use lsp_server::RequestId;
use lsp_types::{DiagnosticSeverity, MessageType};
use mlir_ide::OpenFile;
use mlir_project::{Config, ConfigError, Project, discover, installed_llvm};
use mlir_source::{Cache, Files};

use crate::client::Client;
use crate::encode::diagnostic;
use crate::inbox::Event;
use crate::positions::Positions;
use crate::{task, uri};

const MAX_SETTINGS_BYTES: usize = 1 << 24;
/// How long after its start a search may hold up a request that can do without it.
const PATIENCE: Duration = Duration::from_secs(2);

/// What a file's project is made from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// This `mlir-syntax.toml`.
    Settings(PathBuf),
    /// What `init` would find in this folder of the editor's.
    Folder(PathBuf),
    /// The installed LLVM and the files in this folder, which is too unsure a root to walk.
    Loose(PathBuf),
}

struct Search {
    result: Receiver<(Arc<Project>, Vec<OpenFile>)>,
    started: Instant,
    generation: u64,
    progress: Option<RequestId>,
}

struct Entry {
    project: Arc<Project>,
    /// That of the files which it was loaded from.
    generation: u64,
    /// The text of its settings file.
    settings: Option<Vec<u8>>,
    has_bad_settings: bool,
    search: Option<Search>,
    /// The failures that were shown, so that none is shown at each keystroke.
    told: Vec<String>,
}

#[derive(Default)]
pub struct Projects {
    entries: BTreeMap<Origin, Entry>,
    /// It grows whenever a definition may have changed.
    pub generation: u64,
}

fn load(origin: &Origin, config: Config, files: &Files) -> (Arc<Project>, Vec<String>) {
    let (project, failures) = Project::load(config, files.clone().with_cache(Cache::of_user()));
    let neighbours = match origin {
        Origin::Loose(folder) => files.list(folder, "td", 1),
        _ => Vec::new(),
    };
    let failures = failures
        .iter()
        .map(|it| format!("cannot load {}: {}", it.path.display(), it.error));
    (
        project.with_neighbours(neighbours).into(),
        failures.collect(),
    )
}

fn publish_settings_fault(
    path: &Path,
    text: &[u8],
    fault: Option<&ConfigError>,
    client: &mut Client<'_>,
) {
    let text = String::from_utf8_lossy(text);
    let positions = Positions::of_saved(&text, client.abilities.encoding);
    let encode = |it: &ConfigError| {
        diagnostic(
            positions.span(&text, &it.range),
            DiagnosticSeverity::Error,
            &it.message,
        )
    };
    client.publish(
        uri::from_path(path),
        None,
        Vec::from_iter(fault.map(encode)),
    );
}

impl Entry {
    /// Settings with a fault leave the last good ones in force.
    fn read_settings(
        &mut self,
        path: &Path,
        files: &Files,
        client: &mut Client<'_>,
    ) -> Option<Config> {
        let text = files
            .is_file(path)
            .then(|| files.read(path, MAX_SETTINGS_BYTES).unwrap_or_default())?;
        let is_new = self.settings.as_ref() != Some(&text);
        // A folder that was missing may be there now.
        if !is_new && !self.has_bad_settings {
            return None;
        }
        let config = Config::read(path, files);
        match &config {
            Err(fault) if is_new => {
                client.show(MessageType::Error, &fault.to_string());
                publish_settings_fault(path, &text, Some(fault), client);
            }
            Ok(_) if self.has_bad_settings => publish_settings_fault(path, &text, None, client),
            _ => {}
        }
        (self.settings, self.has_bad_settings) = (Some(text), config.is_err());
        config.ok()
    }

    fn load(&mut self, origin: &Origin, config: Config, files: &Files, client: &mut Client<'_>) {
        let failures;
        (self.project, failures) = load(origin, config, files);
        for failure in failures.iter().filter(|it| !self.told.contains(it)) {
            if self.told.is_empty() && !files.has_unsaved() {
                client.show(MessageType::Warning, failure);
            } else {
                client.log(MessageType::Warning, failure.clone());
            }
        }
        self.told = failures;
    }
}

impl Projects {
    pub fn has(&self, origin: &Origin) -> bool {
        self.entries.contains_key(origin)
    }

    pub fn is_searching(&self, origin: &Origin) -> bool {
        self.entries
            .get(origin)
            .is_some_and(|it| it.search.is_some())
    }

    /// Adds a project that is new, and reads settings that have changed. Says whether they have.
    pub fn update(&mut self, origin: &Origin, files: &Files, client: &mut Client<'_>) -> bool {
        let is_new = !self.has(origin);
        let entry = self.entries.entry(origin.clone()).or_insert_with(|| Entry {
            project: Project::load(Config::default(), files.clone()).0.into(),
            generation: self.generation,
            settings: None,
            has_bad_settings: false,
            search: None,
            told: Vec::new(),
        });
        if let Origin::Settings(path) = origin
            && let Some(config) = entry.read_settings(path, files, client)
        {
            entry.load(origin, config, files, client);
            entry.generation = self.generation;
            return !is_new;
        }
        false
    }

    /// Looks for dialects in the background. A dialect is evaluated when it is first used, so `open` is
    /// analysed there too, or the next key would wait for that.
    pub fn search(
        &mut self,
        origin: &Origin,
        mut open: Vec<OpenFile>,
        files: &Files,
        events: &Sender<Event>,
        client: &mut Client<'_>,
    ) {
        let Some(entry) = self.entries.get_mut(origin) else {
            return;
        };
        let (origin, files) = (origin.clone(), files.clone());
        let result = task::spawn(events, move || {
            let config = match &origin {
                Origin::Folder(root) => {
                    discover(root, installed_llvm(), &files).to_guessed_config(&files)
                }
                _ => installed_llvm()
                    .map(|llvm| llvm.to_guessed_config())
                    .unwrap_or_default(),
            };
            let (project, _) = load(&origin, config, &files);
            for file in &mut open {
                file.analyze(&project, &files);
            }
            (project, open)
        });
        let progress = entry.search.take().map_or_else(
            || client.begin_progress("Looking for dialects"),
            |it| it.progress,
        );
        entry.search = Some(Search {
            result,
            started: Instant::now(),
            generation: self.generation,
            progress,
        });
    }

    /// Takes the result of a search if it has ended, or does within `wait`. Gives the files that it analysed.
    pub fn adopt(
        &mut self,
        origin: &Origin,
        wait: Wait,
        client: &mut Client<'_>,
    ) -> Option<Vec<OpenFile>> {
        let entry = self.entries.get_mut(origin)?;
        let search = entry.search.take()?;
        let timeout = match wait {
            Wait::Never => Duration::ZERO,
            Wait::Briefly => PATIENCE.saturating_sub(search.started.elapsed()),
            Wait::ToTheEnd => Duration::MAX,
        };
        let analysed = match search.result.recv_timeout(timeout) {
            Ok((project, analysed)) => {
                (entry.project, entry.generation) = (project, search.generation);
                analysed
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {
                entry.search = Some(search);
                return None;
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                client.show(MessageType::Error, "the search for dialects failed");
                Vec::new()
            }
        };
        client.end_progress(search.progress);
        Some(analysed)
    }

    /// Loads the definitions again if they may have changed.
    pub fn freshen(&mut self, origin: &Origin, files: &Files, client: &mut Client<'_>) {
        if let Some(entry) = self
            .entries
            .get_mut(origin)
            .filter(|entry| entry.generation != self.generation)
        {
            entry.load(origin, entry.project.config().clone(), files, client);
            entry.generation = self.generation;
        }
    }

    /// # Panics
    ///
    /// Unless [`update`](Self::update) has seen `origin`.
    pub fn get(&self, origin: &Origin) -> &Arc<Project> {
        &self.entries[origin].project
    }

    /// The dialects and overlays that could not be loaded at all, each with its cause.
    pub fn failures(&self, origin: &Origin) -> &[String] {
        self.entries.get(origin).map_or(&[], |entry| &entry.told)
    }

    /// Whether the file of this identity holds settings with a fault.
    pub fn has_bad_settings_at(&self, identity: &Path) -> bool {
        self.entries.iter().any(|(origin, entry)| {
            entry.has_bad_settings
                && matches!(origin, Origin::Settings(path) if Files::identity(path) == identity)
        })
    }

    pub fn origins(&self) -> Vec<Origin> {
        self.entries.keys().cloned().collect()
    }

    pub fn forget(&mut self, origin: &Origin, client: &mut Client<'_>) {
        let Some(entry) = self.entries.remove(origin) else {
            return;
        };
        client.end_progress(entry.search.and_then(|search| search.progress));
        if let (Origin::Settings(path), true) = (origin, entry.has_bad_settings) {
            publish_settings_fault(path, &[], None, client);
        }
    }
}

/// How long a search may hold up an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Never,
    Briefly,
    /// For an answer that must be complete.
    ToTheEnd,
}
