//! The set of loaded dialects.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use mlir_source::Files;
use tree_sitter_mlir::Operation;

use crate::definition::Definition;
use crate::format::{Language, Piece, template};
use crate::load::{Declared, Definitions, Folder, Loaded, dialect_of, folder_of, is_operation};
use crate::matching::Matched;
use crate::overlay::Overlays;

const MAX_OVERLAY_BYTES: usize = 16 << 20;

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
    /// An overlay file cannot be read, or is not valid.
    #[error("cannot load the overlay {}: {problem}", path.display())]
    Overlay {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

/// A number that no other set of dialects has had.
struct Version(u64);

impl Default for Version {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Worked out on first use, and forgotten when more is loaded.
#[derive(Default)]
struct Derived {
    version: Version,
    /// With their overlays, and their formats compiled.
    completed: FrozenMap<String, Arc<Definition>>,
    /// The `.td` files beside the loaded ones and in the include folders.
    in_reach: OnceLock<Folder>,
    as_if_certain: OnceLock<Box<Dialects>>,
}

/// Operations' definitions, by name. It is `Send` and `Sync`.
#[derive(Default)]
pub struct Dialects {
    disk: Files,
    include_dirs: Vec<PathBuf>,
    files: Vec<PathBuf>,
    /// The identities of the files and folders that were loaded as certain, and as guessed.
    certain_paths: Vec<PathBuf>,
    guessed_paths: Vec<PathBuf>,
    from_files: Definitions,
    from_guessed_files: Definitions,
    file_warnings: Vec<String>,
    /// The guessed ones come last.
    folders: Vec<Arc<Folder>>,
    /// The dialects with operations in a file that has faults, so that others may be missing.
    partial_dialects: BTreeSet<String>,
    trusts_guesses: bool,
    overlays: Arc<Overlays>,
    derived: Derived,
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
    #[must_use]
    pub fn with_files(mut self, files: Files) -> Self {
        self.disk = files;
        self
    }

    /// Adds the operations of a `.td` file, or of every `.td` file under a folder.
    ///
    /// A folder serves as an include folder for its own files. They are evaluated later, in parallel,
    /// and only for the dialects that are asked for; one that fails gives a [warning](Self::warnings).
    /// A fault in a file costs only the definitions that depend on it, as long as an operation is left.
    /// If a name is defined twice, a file wins over a folder, and otherwise the first one loaded wins.
    ///
    /// # Errors
    ///
    /// See [`Error`]. Nothing is added then.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.add(path.as_ref(), false)?;
        self.certain_paths.push(Files::identity(path.as_ref()));
        Ok(())
    }

    /// As [`load`](Self::load), for definitions that may be of another version than the text's. They
    /// name things, cause only warnings, and give way to any others. They stay guessed where another
    /// loaded file includes theirs.
    ///
    /// # Errors
    ///
    /// See [`Error`]. It is also kept among the [warnings](Self::warnings), as one can go on without a guess.
    pub fn load_guessed(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if let Err(error) = self.add(path, true) {
            let warning = format!("the guessed {} is not loaded: {error}", path.display());
            self.file_warnings.push(warning);
            return Err(error);
        }
        self.guessed_paths.push(Files::identity(path));
        Ok(())
    }

    /// Adds an overlay file, which says in TOML what a dialect leaves to C++.
    ///
    /// # Errors
    ///
    /// [`Error::Overlay`]. Nothing is added then.
    pub fn load_overlay(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let bytes = self
            .disk
            .read(path, MAX_OVERLAY_BYTES)
            .map_err(|error| error.to_string());
        let text =
            bytes.and_then(|bytes| String::from_utf8(bytes).map_err(|error| error.to_string()));
        self.derived = Derived::default();
        let overlays = Arc::get_mut(&mut self.overlays).expect("only what is derived shares them");
        text.and_then(|text| overlays.add(&text))
            .map_err(|problem| Error::Overlay {
                path: path.to_owned(),
                problem,
            })
    }

    fn add(&mut self, path: &Path, is_guessed: bool) -> Result<(), Error> {
        self.derived = Derived::default();
        if self.disk.is_dir(path) {
            let include_dirs = [&self.include_dirs[..], &[path.to_owned()]].concat();
            let folder = Folder::new(
                &[(path.to_owned(), usize::MAX)],
                include_dirs,
                &self.disk,
                is_guessed,
            );
            if folder.is_empty() {
                return Err(Error::NoDialects(path.to_owned()));
            }
            self.folders.push(Arc::new(folder));
            self.folders.sort_by_key(|folder| folder.is_guessed);
            return Ok(());
        }
        let loaded = Loaded::from_file(path, &self.include_dirs, &self.disk, is_guessed)?;
        self.file_warnings.extend_from_slice(loaded.warnings());
        (self.partial_dialects).extend(loaded.partial_dialects().map(str::to_owned));
        if !loaded.names().any(is_operation) {
            (self.file_warnings).push(format!("{} defines no operations", path.display()));
        }
        if is_guessed {
            self.from_guessed_files.add(&loaded, |_| true);
        } else {
            self.from_files.add(&loaded, |_| true);
        }
        self.files.push(path.to_owned());
        Ok(())
    }

    fn declared(&self, name: &str) -> Option<&Definition> {
        let in_folders = || self.folders.iter().find_map(|it| it.definition(name));
        (self.from_files.get(name).or_else(in_folders))
            .or_else(|| self.from_guessed_files.get(name))
    }

    /// Whether it was loaded as a guess, or the nearest loaded path that holds its file was.
    pub(crate) fn is_guessed(&self, declared: &Definition) -> bool {
        if declared.details.is_incomplete || self.trusts_guesses {
            return declared.details.is_incomplete;
        }
        if declared.details.is_guessed || self.guessed_paths.is_empty() {
            return declared.details.is_guessed;
        }
        let Some(location) = declared.location() else {
            return false;
        };
        let file = Files::identity(location.path());
        let nearest = |paths: &[PathBuf]| {
            let holders = paths.iter().filter(|path| file.starts_with(path));
            holders.map(|path| path.components().count()).max()
        };
        nearest(&self.guessed_paths) > nearest(&self.certain_paths)
    }

    /// The same definitions, with the guessed ones taken as certain. `None` if none is guessed.
    pub fn as_if_certain(&self) -> Option<&Self> {
        if self.guessed_paths.is_empty() {
            return None;
        }
        Some(self.derived.as_if_certain.get_or_init(|| {
            Box::new(Self {
                disk: self.disk.clone(),
                include_dirs: self.include_dirs.clone(),
                files: self.files.clone(),
                from_files: self.from_files.clone(),
                from_guessed_files: self.from_guessed_files.clone(),
                folders: self.folders.clone(),
                partial_dialects: self.partial_dialects.clone(),
                trusts_guesses: true,
                overlays: Arc::clone(&self.overlays),
                ..Self::default()
            })
        }))
    }

    /// Whether a file that was loaded by name has faults, so that only a part of it may be used.
    pub fn has_partial_file(&self) -> bool {
        !self.partial_dialects.is_empty()
    }

    /// Whether a loaded file declares anything for the dialect of this operation.
    pub fn declares_dialect_of(&self, name: &str) -> bool {
        self.declarations(dialect_of(name)).next().is_some()
    }

    /// Every operation, type and attribute that a loaded file declares for `dialect`.
    pub(crate) fn declarations<'a>(&'a self, dialect: &str) -> impl Iterator<Item = &'a Declared> {
        let from_files = self.from_files.iter().chain(self.from_guessed_files.iter());
        let in_folders = self
            .folders
            .iter()
            .flat_map(move |it| it.definitions(dialect));
        from_files
            .filter(move |it| dialect_of(it.name()) == dialect)
            .chain(in_folders)
    }

    /// The definition of the operation with this full name, if a `.td` file that is loaded has it.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.known(name)
            .filter(|it| it.location().is_some() && is_operation(name))
    }

    /// As [`definition`](Self::definition), but also of an operation that only an overlay defines,
    /// and of a type or an attribute such as `!llvm.ptr` and `#gpu.address_space`.
    pub fn known(&self, name: &str) -> Option<&Definition> {
        self.derived.completed.get(name).or_else(|| {
            let mut declared = self.declared(name).cloned();
            if let Some(declared) = &mut declared {
                declared.details.is_guessed = self.is_guessed(declared);
            }
            let made = self.overlays.complete(name, dialect_of(name), declared)?;
            if made.details.is_approximate && made.location().is_none() && self.is_absent(name) {
                return None;
            }
            Some(
                self.derived
                    .completed
                    .insert(name.to_owned(), Arc::new(made)),
            )
        })
    }

    /// Whether certain definitions of its dialect are loaded, and no file has this one. A shipped overlay
    /// may know it from another version.
    fn is_absent(&self, name: &str) -> bool {
        let mut declared = self.declarations(dialect_of(name));
        let is_certain = declared
            .next()
            .is_some_and(|it| !self.is_guessed(it.definition()));
        is_certain
            && !self.trusts_guesses
            && !self.is_loaded_in_part(dialect_of(name))
            && !self.exists_unloaded(name)
    }

    /// What is [`known`](Self::known), to keep.
    pub fn shared(&self, name: &str) -> Option<Arc<Definition>> {
        self.known(name)?;
        self.derived.completed.map_get(name, Arc::clone)
    }

    /// Every operation of a dialect in the loaded `.td` files, by name.
    pub fn definitions<'a>(
        &'a self,
        dialect: &str,
    ) -> impl Iterator<Item = &'a Definition> + use<'a> {
        let names: BTreeSet<_> = self.declarations(dialect).map(Declared::name).collect();
        names.into_iter().filter_map(|name| self.definition(name))
    }

    /// Every name of `dialect` that is [`known`](Self::known), in order.
    pub fn names_in<'a>(&'a self, dialect: &str) -> BTreeSet<&'a str> {
        let declared = self.declarations(dialect).map(Declared::name);
        declared.chain(self.overlays.names(dialect)).collect()
    }

    /// The names of the dialects, in order. Those from folders are not evaluated for this, so some
    /// may turn out to be other words, with no [`names_in`](Self::names_in).
    pub fn dialect_names(&self) -> BTreeSet<&str> {
        let from_files = self.from_files.iter().chain(self.from_guessed_files.iter());
        let in_folders = self.folders.iter().flat_map(|it| it.dialect_names());
        (from_files
            .map(|it| dialect_of(it.name()))
            .chain(in_folders)
            .chain(self.overlays.dialects()))
        .collect()
    }

    /// The usual way to write what follows its name, if its format is known.
    pub fn template(&self, definition: &Definition) -> Option<Vec<Piece>> {
        let (format, language) = match &definition.syntax.overlay_format {
            Some(format) => (format, Language::Overlay),
            None if is_operation(definition.name()) => {
                (definition.raw_format.as_ref()?, Language::Operation)
            }
            None => (definition.raw_format.as_ref()?, Language::Parameters),
        };
        let dialect = dialect_of(definition.name());
        let directives = |name: &str, count| self.overlays.directive(dialect, name, count);
        template(format, definition.signature(), language, &directives)
    }

    /// It differs between any two sets, and after each load.
    pub fn version(&self) -> u64 {
        self.derived.version.0
    }

    /// `operation` with its definition, if that is [`known`](Self::known).
    pub fn matched<'a>(&'a self, operation: Operation<'a>) -> Option<Matched<'a>> {
        Matched::new(operation, self.known(&operation.name())?)
    }

    /// The operation of the same dialect whose name is closest to `name`, if a slip of the hand
    /// would explain the difference.
    pub fn suggestion(&self, name: &str) -> Option<&Definition> {
        let dialect = dialect_of(name);
        let limit = ((name.len() - dialect.len()).saturating_sub(1) / 3).clamp(1, 2);
        let others = self
            .names_in(dialect)
            .into_iter()
            .filter(|other| is_operation(other));
        self.known(crate::spelling::closest(name, limit, others)?)
    }

    /// What has been left out so far, and why: formats that cannot be read, and files in folders that
    /// cannot be evaluated. The text may quote the input, control characters too.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let in_folders = self
            .folders
            .iter()
            .filter(|it| !it.is_guessed)
            .flat_map(|it| it.warnings());
        let mut seen = rustc_hash::FxHashSet::default();
        let warnings = self
            .file_warnings
            .iter()
            .chain(in_folders)
            .map(String::as_str);
        warnings.filter(move |warning| seen.insert(*warning))
    }

    /// Whether a fault in a file may have cost this dialect some of its operations.
    pub(crate) fn is_loaded_in_part(&self, dialect: &str) -> bool {
        self.partial_dialects.contains(dialect)
            || self.folders.iter().any(|it| it.has_failure(dialect))
    }

    /// A dialect may be spread over files, of which only some are loaded.
    pub(crate) fn exists_unloaded(&self, name: &str) -> bool {
        let in_reach = self.derived.in_reach.get_or_init(|| {
            let beside = self
                .files
                .iter()
                .map(|file| (folder_of(file).to_owned(), 1));
            let included = self
                .include_dirs
                .iter()
                .map(|dir| (dir.clone(), usize::MAX));
            Folder::new(
                &beside.chain(included).collect::<Vec<_>>(),
                self.include_dirs.clone(),
                &self.disk,
                true,
            )
        });
        in_reach.definition(name).is_some()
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
