//! The set of loaded dialects.

mod folder;
mod index;
mod records;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use mlir_source::Files;
use rustc_hash::FxHashMap;
use tablegen_eval::{Options, evaluate_file};
use tree_sitter_mlir::Operation;

use crate::definition::Definition;
use crate::matching::Matched;
use folder::{Folder, tablegen_files};

/// Why [`Dialects::load`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read, or is not valid TableGen.
    #[error(transparent)]
    TableGen(#[from] tablegen_eval::Error),
    /// No `.td` file in this folder declares a dialect, or includes one that does.
    #[error("found no dialect in the .td files under {}", .0.display())]
    NoDialects(PathBuf),
}

/// Operations' definitions, by name. It is `Send` and `Sync`.
#[derive(Default)]
pub struct Dialects {
    disk: Files,
    include_dirs: Vec<PathBuf>,
    files: Vec<PathBuf>,
    from_files: Definitions,
    file_warnings: Vec<String>,
    folders: Vec<Folder>,
    /// The `.td` files beside the loaded ones and in the include folders.
    in_reach: OnceLock<Folder>,
}

/// What one file gave.
struct Loaded {
    definitions: Vec<Arc<Definition>>,
    warnings: Vec<String>,
}

/// The first definition of each name.
#[derive(Default)]
struct Definitions(FxHashMap<String, Arc<Definition>>);

fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or("", |(dialect, _)| dialect)
}

fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

impl Loaded {
    fn from_file(path: &Path, include_dirs: &[PathBuf]) -> Result<Self, tablegen_eval::Error> {
        let options = Options::new().include_dirs(include_dirs);
        // MLIR's build rules look beside the file too.
        let records = evaluate_file(path, &options.include_dirs([folder_of(path)]))?;
        let mut warnings = Vec::new();
        let definitions = records::definitions(&records, &mut warnings);
        Ok(Self {
            definitions: definitions.into_iter().map(Arc::new).collect(),
            warnings,
        })
    }

    fn of_dialect(&self, dialect: &str) -> impl Iterator<Item = &Arc<Definition>> {
        (self.definitions.iter()).filter(move |definition| dialect_of(definition.name()) == dialect)
    }
}

impl Definitions {
    fn add<'a>(&mut self, definitions: impl IntoIterator<Item = &'a Arc<Definition>>) {
        for definition in definitions {
            let entry = self.0.entry(definition.name().to_owned());
            entry.or_insert_with(|| Arc::clone(definition));
        }
    }

    fn get(&self, name: &str) -> Option<&Definition> {
        self.0.get(name).map(Arc::as_ref)
    }

    fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.0.values().map(Arc::as_ref)
    }
}

impl Dialects {
    /// No dialects yet. An `include` is looked for in the working directory, then in `include_dirs`,
    /// then beside the file that is loaded.
    pub fn new(include_dirs: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self {
            include_dirs: include_dirs.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Reads through `files` from now on.
    #[doc(hidden)]
    #[must_use]
    pub fn with_files(mut self, files: Files) -> Self {
        self.disk = files;
        self
    }

    /// As [`load`](Self::load), for definitions that may be of another version than the text's. They
    /// name things, and never cause an error.
    ///
    /// # Errors
    ///
    /// See [`Error`].
    pub fn load_guessed(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.load(path)
    }

    /// Adds an overlay file.
    ///
    /// # Errors
    ///
    /// See [`Error`].
    pub fn load_overlay(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.load(path)
    }

    /// Adds the operations of a `.td` file, or of every `.td` file under a folder.
    ///
    /// A folder serves as an include folder for its own files. They are evaluated later, in parallel,
    /// and only for the dialects that are asked for; one that fails gives a [warning](Self::warnings).
    /// If a name is defined twice, a file wins over a folder, and otherwise the first one loaded wins.
    ///
    /// # Errors
    ///
    /// See [`Error`]. Nothing is added then.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if path.is_dir() {
            let include_dirs = [&self.include_dirs[..], &[path.to_owned()]].concat();
            let folder = Folder::new(tablegen_files(path, usize::MAX).collect(), include_dirs);
            if folder.is_empty() {
                return Err(Error::NoDialects(path.to_owned()));
            }
            self.folders.push(folder);
            return Ok(());
        }
        let mut loaded = Loaded::from_file(path, &self.include_dirs)?;
        if loaded.definitions.is_empty() {
            let warning = format!("{} defines no operations", path.display());
            loaded.warnings.push(warning);
        }
        self.from_files.add(&loaded.definitions);
        self.file_warnings.append(&mut loaded.warnings);
        self.files.push(path.to_owned());
        self.in_reach.take();
        Ok(())
    }

    /// The definition of the operation with this full name.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        let in_folders = || {
            self.folders
                .iter()
                .find_map(|folder| folder.definition(name))
        };
        self.from_files.get(name).or_else(in_folders)
    }

    /// Every operation of a dialect, by name.
    pub fn definitions<'a>(
        &'a self,
        dialect: &str,
    ) -> impl Iterator<Item = &'a Definition> + use<'a> {
        let from_files = self.from_files.iter();
        let from_files = from_files.filter(|definition| dialect_of(definition.name()) == dialect);
        let in_folders = self
            .folders
            .iter()
            .flat_map(|folder| folder.definitions(dialect));
        let mut by_name = BTreeMap::new();
        for definition in from_files.chain(in_folders) {
            by_name.entry(definition.name()).or_insert(definition);
        }
        by_name.into_values()
    }

    /// `operation` with its definition, if that is loaded.
    pub fn matched<'a>(&'a self, operation: Operation<'a>) -> Option<Matched<'a>> {
        Some(Matched::new(operation, self.definition(&operation.name())?))
    }

    /// The operation of the same dialect whose name is closest to `name`, if a slip of the hand
    /// would explain the difference.
    pub fn suggestion(&self, name: &str) -> Option<&Definition> {
        let dialect = dialect_of(name);
        let limit = ((name.len() - dialect.len()).saturating_sub(1) / 3).clamp(1, 2);
        let lowercase = name.to_lowercase();
        let candidates = self.definitions(dialect);
        let candidates =
            candidates.filter(|other| other.name().len().abs_diff(name.len()) <= limit);
        let rated = candidates.map(|other| {
            let distance = strsim::osa_distance(&lowercase, &other.name().to_lowercase());
            let shared = name
                .bytes()
                .zip(other.name().bytes())
                .take_while(|(a, b)| a == b);
            ((distance, usize::MAX - shared.count()), other)
        });
        let ((distance, _), closest) = rated.min_by_key(|(rating, _)| *rating)?;
        (distance <= limit).then_some(closest)
    }

    /// What has been left out so far, and why: formats that cannot be read, and files in folders that
    /// cannot be evaluated. The text may quote the input, control characters too.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let in_folders = self.folders.iter().flat_map(Folder::warnings);
        let mut seen = rustc_hash::FxHashSet::default();
        let warnings = self
            .file_warnings
            .iter()
            .chain(in_folders)
            .map(String::as_str);
        warnings.filter(move |warning| seen.insert(*warning))
    }

    /// A dialect may be spread over files, of which only some are loaded.
    pub(crate) fn may_exist_unloaded(&self, name: &str) -> bool {
        let in_reach = self.in_reach.get_or_init(|| {
            let beside = (self.files.iter()).flat_map(|file| tablegen_files(folder_of(file), 1));
            let included =
                (self.include_dirs.iter()).flat_map(|dir| tablegen_files(dir, usize::MAX));
            Folder::new(beside.chain(included).collect(), self.include_dirs.clone())
        });
        (self.folders.iter()).any(|folder| folder.has_failure(dialect_of(name)))
            || in_reach.definition(name).is_some()
    }
}

impl fmt::Debug for Dialects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialects")
            .field("files", &self.files)
            .field("folders", &self.folders.len())
            .finish_non_exhaustive()
    }
}
