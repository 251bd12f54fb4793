//! Settings, with the dialects that they name.

use std::path::PathBuf;
use std::sync::OnceLock;

use mlir_dialects::{Dialects, PassFlag};
use mlir_source::{Files, IncludeGraph};

use crate::config::Config;
use crate::language::Language;
use crate::pass_flags::pass_flags;

/// All that a check needs besides a file's text. It is `Send` and `Sync`.
pub struct Project {
    config: Config,
    files: Files,
    dialects: Dialects,
    include_dirs: Vec<PathBuf>,
    neighbours: Vec<PathBuf>,
    graph: OnceLock<IncludeGraph>,
    pass_flags: OnceLock<Vec<PassFlag>>,
}

/// A dialect or an overlay that could not be loaded.
#[derive(Debug)]
pub struct LoadFailure {
    /// Its file or folder.
    pub path: PathBuf,
    /// The cause.
    pub error: mlir_dialects::Error,
}

impl Project {
    /// Loads all that can be loaded. A guessed dialect that fails is only among the dialects' warnings.
    pub fn load(config: Config, files: Files) -> (Self, Vec<LoadFailure>) {
        let folders = config.dialects.iter().chain(&config.guessed_dialects);
        let folders = folders.filter(|path| files.is_dir(path));
        let include_dirs: Vec<_> = config.includes.iter().chain(folders).cloned().collect();
        let mut dialects = Dialects::new(&include_dirs).with_files(files.clone());
        let mut failures = Vec::new();
        let mut note = |path: &PathBuf, result: Result<(), _>| {
            failures.extend(result.err().map(|error| LoadFailure {
                path: path.clone(),
                error,
            }));
        };
        config
            .dialects
            .iter()
            .for_each(|path| note(path, dialects.load(path)));
        config
            .guessed_dialects
            .iter()
            .for_each(|path| drop(dialects.load_guessed(path)));
        config
            .overlays
            .iter()
            .for_each(|path| note(path, dialects.load_overlay(path)));
        let project = Self {
            config,
            files,
            dialects,
            include_dirs,
            neighbours: Vec::new(),
            graph: OnceLock::new(),
            pass_flags: OnceLock::new(),
        };
        (project, failures)
    }

    /// Names more `.td` files that may include a fragment, besides those in the project's folder.
    #[must_use]
    pub fn with_neighbours(mut self, paths: Vec<PathBuf>) -> Self {
        self.neighbours = paths;
        self
    }

    /// The settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The files as they were when it was loaded.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The definitions.
    pub fn dialects(&self) -> &Dialects {
        &self.dialects
    }

    /// The include folders, then the dialects' folders.
    pub fn include_dirs(&self) -> &[PathBuf] {
        &self.include_dirs
    }

    /// The passes that its `.td` files and its include folders declare, in order of flag.
    pub fn pass_flags(&self) -> &[PassFlag] {
        (self.pass_flags).get_or_init(|| pass_flags(&self.config, &self.include_dirs, &self.files))
    }

    /// The pass with this flag, which may have its dashes.
    pub fn pass_flag(&self, flag: &str) -> Option<&PassFlag> {
        let mut passes = self.pass_flags().iter();
        passes.find(|pass| pass.flag == flag.trim_start_matches('-'))
    }

    /// The project's `.td` files, and what they include.
    pub fn include_graph(&self) -> &IncludeGraph {
        self.graph.get_or_init(|| {
            let paths = [
                self.config.files(Language::TableGen),
                self.neighbours.clone(),
            ]
            .concat();
            IncludeGraph::of(paths, &self.include_dirs, &self.files, |_, _| {})
        })
    }
}
