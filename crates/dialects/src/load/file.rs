//! The definitions in one `.td` file.

use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use mlir_source::Files;
use rustc_hash::FxHashMap;
use tablegen_eval::{Diagnostic, Options, Records, analyze, evaluate_file};

use super::archive::Archive;
use super::records;
use crate::definition::Definition;

const MAX_SALVAGED_BYTES: usize = 16 << 20;

/// What one file gave.
#[derive(Clone)]
pub struct Loaded {
    archive: Arc<Archive>,
    is_guessed: bool,
}

/// A definition that is unpacked when it is first asked for.
#[derive(Clone)]
pub struct Declared {
    file: Loaded,
    index: usize,
    unpacked: OnceLock<Definition>,
}

/// The first definition of each name.
#[derive(Clone, Default)]
pub struct Definitions(FxHashMap<String, Box<Declared>>);

pub fn dialect_of(name: &str) -> &str {
    let name = name.trim_start_matches(['!', '#']);
    name.split_once('.').map_or("", |(dialect, _)| dialect)
}

pub fn is_operation(name: &str) -> bool {
    !name.starts_with(['!', '#'])
}

pub fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

fn evaluate(
    path: &Path,
    include_dirs: &[PathBuf],
    disk: &Files,
) -> Result<Archive, tablegen_eval::Error> {
    let options = Options::new()
        .files(disk.clone())
        .include_dirs(include_dirs);
    // MLIR's build rules look beside the file too.
    let options = options.include_dirs([folder_of(path)]);
    match evaluate_file(path, &options) {
        Ok(records) => Ok(archived(&records, Vec::new())),
        Err(error) => salvage(path, options, disk).ok_or(error),
    }
}

fn archived(records: &Records, mut warnings: Vec<String>) -> Archive {
    let definitions = records::definitions(records, &mut warnings);
    Archive::of(definitions, warnings)
}

/// A file for a newer LLVM uses classes, arguments and includes that an older one lacks. Each costs only
/// the records that depend on it. `None` if no operation is left.
fn salvage(path: &Path, options: Options, disk: &Files) -> Option<Archive> {
    let text = disk.read(path, MAX_SALVAGED_BYTES).ok()?;
    let analysis = analyze(path, String::from_utf8_lossy(&text), &options.forgiving());
    analysis.records.derived_from("Op").next()?;
    let warning = |fault: &Diagnostic| {
        format!(
            "{}: {}; that part is left out",
            fault.location, fault.message
        )
    };
    let mut archive = archived(
        &analysis.records,
        analysis.faults.iter().map(warning).collect(),
    );
    archive.is_partial = true;
    Some(archive)
}

fn cause(error: &tablegen_eval::Error) -> String {
    match error {
        tablegen_eval::Error::Read { source, .. } => source.to_string(),
        tablegen_eval::Error::Invalid { diagnostic, .. } => {
            format!("{}: {}", diagnostic.location, diagnostic.message)
        }
    }
}

impl Loaded {
    /// The error says in words why the file cannot be evaluated.
    pub fn or_cause(
        path: &Path,
        include_dirs: &[PathBuf],
        disk: &Files,
        is_guessed: bool,
    ) -> Result<Self, String> {
        let key = ("definitions", path, path::absolute(path).ok(), include_dirs);
        let archive = disk.cached(&key, |disk| {
            evaluate(path, include_dirs, disk).map_err(|it| cause(&it))
        })?;
        Ok(Self {
            archive: Arc::new(archive),
            is_guessed,
        })
    }

    /// The cache keeps only the words of an error, so a file that fails is evaluated again.
    pub fn from_file(
        path: &Path,
        include_dirs: &[PathBuf],
        disk: &Files,
        is_guessed: bool,
    ) -> Result<Self, tablegen_eval::Error> {
        Self::or_cause(path, include_dirs, disk, is_guessed).or_else(|_| {
            Ok(Self {
                archive: Arc::new(evaluate(path, include_dirs, disk)?),
                is_guessed,
            })
        })
    }

    pub fn warnings(&self) -> &[String] {
        &self.archive.warnings
    }

    /// If it has faults, the dialect of each operation that it has, since others beside that may be missing.
    pub fn partial_dialects(&self) -> impl Iterator<Item = &str> {
        let is_partial = self.archive.is_partial;
        let names = self.names().take_while(move |_| is_partial);
        names.filter(|name| is_operation(name)).map(dialect_of)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        (0..self.archive.len()).map(|index| self.archive.name(index))
    }
}

impl Declared {
    pub fn name(&self) -> &str {
        self.file.archive.name(self.index)
    }

    pub fn definition(&self) -> &Definition {
        self.unpacked.get_or_init(|| {
            let mut definition = self.file.archive.unpack(self.index);
            definition.details.is_guessed = self.file.is_guessed;
            definition
        })
    }
}

impl Definitions {
    /// Adds those of a file's definitions whose names are wanted.
    pub fn add(&mut self, file: &Loaded, is_wanted: impl Fn(&str) -> bool) {
        for (index, name) in file.names().enumerate() {
            if is_wanted(name) && !self.0.contains_key(name) {
                let declared = Declared {
                    file: file.clone(),
                    index,
                    unpacked: OnceLock::new(),
                };
                self.0.insert(name.to_owned(), Box::new(declared));
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Definition> {
        Some(self.0.get(name)?.definition())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Declared> {
        self.0.values().map(Box::as_ref)
    }
}
