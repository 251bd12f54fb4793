//! The dialects in a set of `.td` files, each evaluated when it is first asked for.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use mlir_source::Files;
use rustc_hash::FxHashMap;

use super::file::{Declared, Definitions, Loaded, dialect_of};
use super::index::{FileId, Index};
use crate::definition::Definition;

/// Files that are evaluated together.
#[derive(Default)]
struct Batch {
    definitions: Definitions,
    has_failure: bool,
}

pub struct Folder {
    index: Index,
    disk: Files,
    /// Its definitions may be of another version than the text.
    pub is_guessed: bool,
    include_dirs: Vec<PathBuf>,
    files: Vec<OnceLock<Result<Loaded, String>>>,
    /// For each dialect, a batch for each list of [`Index::candidates`].
    dialects: FxHashMap<String, [OnceLock<Batch>; 2]>,
}

impl Folder {
    /// Of the `.td` files under each of `folders`, to the depth that is given with it.
    pub fn new(
        folders: &[(PathBuf, usize)],
        include_dirs: Vec<PathBuf>,
        disk: &Files,
        is_guessed: bool,
    ) -> Self {
        let index = Index::of(folders, &include_dirs, disk);
        let names = index.dialect_names();
        Self {
            files: (0..index.file_count()).map(|_| OnceLock::new()).collect(),
            dialects: names
                .map(|name| (name.to_owned(), <_>::default()))
                .collect(),
            index,
            disk: disk.clone(),
            is_guessed,
            include_dirs,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.dialects.is_empty()
    }

    fn file(&self, id: FileId) -> &Result<Loaded, String> {
        self.files[id].get_or_init(|| {
            let path = self.index.path(id);
            Loaded::or_cause(path, &self.include_dirs, &self.disk, self.is_guessed)
                .map_err(|cause| format!("{} is not loaded: {cause}", path.display()))
        })
    }

    /// These are threads of our own, because a pool that steals work could come to wait for a
    /// `OnceLock` that it is filling.
    fn evaluate(&self, files: &[FileId]) {
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(&id) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.file(id);
            }
        };
        let threads = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            for _ in 1..threads.min(files.len()) {
                scope.spawn(work);
            }
            work();
        });
    }

    /// Evaluates the outermost files, and in place of any that fails, those that it includes.
    fn batch(&self, dialect: &str, candidates: &[FileId]) -> Batch {
        let mut batch = Batch::default();
        let mut pending = candidates.to_vec();
        while !pending.is_empty() {
            let outermost = self.index.outermost(&pending);
            self.evaluate(&outermost);
            let mut succeeded = Vec::new();
            for &id in &outermost {
                match self.file(id) {
                    Ok(loaded) => {
                        batch
                            .definitions
                            .add(loaded, |name| dialect_of(name) == dialect);
                        batch.has_failure |= loaded.partial_dialects().any(|it| it == dialect);
                        succeeded.push(id);
                    }
                    Err(_) => batch.has_failure = true,
                }
            }
            let is_covered = self.index.covered_by(&succeeded);
            pending.retain(|id| !is_covered[*id] && !outermost.contains(id));
        }
        batch
    }

    fn batches(&self, dialect: &str) -> impl Iterator<Item = &Batch> {
        let found = self.dialects.get_key_value(dialect).into_iter();
        found.flat_map(move |(dialect, batches)| {
            batches.iter().enumerate().map(move |(number, batch)| {
                batch.get_or_init(|| self.batch(dialect, &self.index.candidates(dialect)[number]))
            })
        })
    }

    pub fn definition(&self, name: &str) -> Option<&Definition> {
        // Many types and attributes are C++ alone, and looking far for each would be slow.
        let reach = if name.starts_with(['!', '#']) {
            1
        } else {
            usize::MAX
        };
        (self.batches(dialect_of(name)).take(reach)).find_map(|batch| batch.definitions.get(name))
    }

    /// The words that are likely to be the names of its dialects.
    pub fn dialect_names(&self) -> impl Iterator<Item = &str> {
        self.index.likely_names.iter().map(String::as_str)
    }

    pub fn definitions(&self, dialect: &str) -> impl Iterator<Item = &Declared> {
        self.batches(dialect)
            .flat_map(|batch| batch.definitions.iter())
    }

    /// Whether a file that may define operations of `dialect` could not be evaluated.
    pub fn has_failure(&self, dialect: &str) -> bool {
        self.batches(dialect).any(|batch| batch.has_failure)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        let evaluated = self.files.iter().filter_map(OnceLock::get);
        evaluated.flat_map(|file| match file {
            Ok(loaded) => loaded.warnings(),
            Err(failure) => std::slice::from_ref(failure),
        })
    }
}
